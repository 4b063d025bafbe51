#pragma once

#include <map>
#include <string>
#include <vector>

#include "script/ddl_statement.hpp"

namespace mergelint::script {

class NameIndex;

/// The statements that may undo what DDL says of a table, and that are not replayed:
/// - DROP INDEX and ALTER INDEX, and CREATE TABLE ... INHERITS, whose rows the parent shows and does not check;
/// - those that give a name to another object, such as sp_rename, SET SCHEMA, SELECT ... INTO, a synonym, or DROP
/// SCHEMA.
std::vector<Position> hazards_in(const Script& script);

/// The indexes, tables or schemas that such a statement may be about, without quotes.
std::vector<std::string> endangered_names(Position hazard);

/// Removes from a table the keys, and the certainty, that such statements may have undone.
class Hazards {
 public:
  explicit Hazards(const NameIndex& names) : names_(names) {}

  void apply(catalog::Table& table, const catalog::Path& path, Position reader);

 private:
  /// The hazards that may have run before the reader: in its own script, and in those that hold the words.
  std::vector<Position> hazards_for(Position reader, const std::string& words);
  void drop_lapsed_keys(catalog::Table& table, const std::string& name, Position reader);
  bool may_be_another_table(const catalog::Table& table, const catalog::Path& path, Position reader);

  const NameIndex& names_;
  std::map<const Script*, std::vector<Position>> own_;
};

}  // namespace mergelint::script
