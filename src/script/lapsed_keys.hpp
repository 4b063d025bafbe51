#pragma once

#include <map>
#include <string>
#include <vector>

#include "script/ddl_statement.hpp"

namespace mergelint::script {

class NameIndex;

/// The statements that may undo a key without naming its table as their object: DROP INDEX, ALTER INDEX, and
/// CREATE TABLE ... INHERITS, whose rows the parent shows and does not check.
std::vector<Position> key_hazards_in(const Script& script);

/// The words after INDEX or INHERITS in such a statement, without quotes.
std::vector<std::string> endangered_names(Position hazard);

/// Takes away the keys that such statements undo.
class LapsedKeys {
 public:
  explicit LapsedKeys(const NameIndex& names) : names_(names) {}

  void remove(catalog::Table& table, std::string_view table_name, Position reader);

 private:
  /// Those that the reader may come after, in its own script and in those that hold the word.
  std::vector<Position> hazards_for(Position reader, const std::string& word);

  const NameIndex& names_;
  std::map<const Script*, std::vector<Position>> own_;
};

}  // namespace mergelint::script
