#pragma once

#include <functional>
#include <string>

#include "syntax/ast/statement.hpp"
#include "verify/witness/example.hpp"

namespace mergelint::verify {

/// The name, as SQL, under which a table is created.
using TableNamer = std::function<std::string(const catalog::Table&)>;

/// Creates and fills the example's tables, and gives each stream a history that leads to its rows.
std::string create_tables_sql(const Example& example, const TableNamer& name_of, Dialect dialect);

/// Takes the tables from the rows of `before` to those of `after`.
std::string change_tables_sql(const Example& before, const Example& after, const TableNamer& name_of, Dialect dialect);

/// With its semicolon and line break, on one line if it is short.
std::string statement_sql(const ast::Statement& statement, Dialect dialect);

/// A sequence whose next value is the one that the executor gave. The dialect has sequences.
std::string create_sequence_sql(std::string_view name, long long start, long long step, Dialect dialect);

/// The letters, digits and underscores of a name, as one that needs no quotes.
std::string plain_name(std::string_view name);

}  // namespace mergelint::verify
