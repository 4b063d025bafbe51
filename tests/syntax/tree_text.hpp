#pragma once

#include <string>

#include "dialect/dialect.hpp"
#include "syntax/ast/statement.hpp"

/// Parses SQL and writes its syntax tree as nested lists, for tests to compare.
namespace mergelint::test {

std::string expression_tree(const std::string& text, Dialect dialect = Dialect::Snowflake);
std::string statement_tree(const std::string& text, Dialect dialect = Dialect::Snowflake);
/// Equal for two statements that differ only in spelling.
std::string exact_tree(const ast::Statement& statement);

}  // namespace mergelint::test
