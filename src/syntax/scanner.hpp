#pragma once

#include <string>
#include <vector>

#include "dialect/dialect.hpp"
#include "syntax/name.hpp"
#include "syntax/token.hpp"

namespace mergelint::syntax {

/// The tokens of `sql` without its comments, closed by an End token. Never fails.
std::vector<Token> scan(Span sql, Dialect dialect);

/// A String token's value, with its escapes resolved.
std::string string_value(const Token& token, Dialect dialect);

/// Appends the name that a Word or QuotedName spells; several for BigQuery's `a.b.c`.
void append_names(std::vector<ast::Name>& names, const Token& token, Dialect dialect);

/// Reads a dotted name out of plain text, as in IDENTIFIER('a."b"'). Each part gets the span `origin`.
ast::QualifiedName parse_name(std::string_view text, Dialect dialect, Span origin = {});

}  // namespace mergelint::syntax
