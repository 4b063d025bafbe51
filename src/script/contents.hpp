#pragma once

#include <optional>
#include <span>

#include "script/script.hpp"

namespace mergelint::ast {
struct Query;
}

namespace mergelint::script {

/// The one query whose rows a table holds when a statement runs.
struct Filling {
  size_t statement = 0;
  /// The statement that created or emptied the table; it may be `statement` itself.
  size_t emptied_by = 0;
  const ast::Query* query = nullptr;
  /// As catalog::Contents::columns.
  std::vector<std::string> columns;
};

/// `naming` lists the statements of the script that name the table, in order. Gives nothing unless the table is surely
/// created or emptied, filled by one query, and then left alone until `reader`. Rows written out as VALUES do not
/// count: in a script they are samples.
std::optional<Filling> find_filling(const Script& script, std::span<const size_t> naming, const catalog::Table& table,
                                    size_t reader);

}  // namespace mergelint::script
