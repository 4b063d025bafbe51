#pragma once

#include <map>
#include <vector>

#include "script/ddl_statement.hpp"
#include "script/library.hpp"

namespace mergelint::script {

/// Takes away the keys that a statement undoes without naming the table as its object: DROP INDEX, ALTER INDEX, and
/// CREATE TABLE ... INHERITS, whose rows the parent shows and does not check.
class LapsedKeys {
 public:
  explicit LapsedKeys(const Library& library) : library_(library) {}

  void remove(catalog::Table& table, std::string_view table_name, Position reader);

 private:
  /// For each script, the statements that are worth reading closely.
  using Suspects = std::map<const Script*, std::vector<size_t>>;
  /// Whether a statement passes both tests, in a script that holds the word.
  template <class IsSuspect, class Test>
  bool any_of(Suspects& suspects, IsSuspect is_suspect, Position reader, std::string_view word, Test test);

  const Library& library_;
  Suspects inheriting_;
  Suspects changing_an_index_;
};

}  // namespace mergelint::script
