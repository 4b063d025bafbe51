#pragma once

#include <memory>

#include "dialect/dialect.hpp"
#include "syntax/ast/statement.hpp"

namespace mergelint::syntax {

/// Parses one statement, without its semicolon. Throws SqlError (Syntax or Limit) with the place and the cause.
/// Safe to call from several threads.
std::unique_ptr<ast::Statement> parse_statement(Span sql, Dialect dialect);

/// The same for one expression.
ast::ExprPtr parse_expression(Span sql, Dialect dialect);

}  // namespace mergelint::syntax
