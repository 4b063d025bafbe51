#pragma once

#include <cstddef>

namespace mergelint::syntax::limits {

// Limits on one statement. Past any of these the parser throws a SqlError of code Limit.
inline constexpr size_t statement_bytes = size_t{16} << 20;
inline constexpr size_t statement_tokens = 4'000'000;
/// Brackets, CASEs or queries inside one another.
inline constexpr size_t nesting = 256;
inline constexpr size_t list_items = 100'000;
/// Operators, joins or UNIONs in a row.
inline constexpr size_t chain_links = 10'000;
/// Expressions, relations and queries on one path through the syntax tree. Later passes may recurse this deep.
inline constexpr size_t tree_depth = 1'200;

// Past these, `outline` gives up on the whole text.
inline constexpr size_t file_statements = 2'000'000;
inline constexpr size_t file_comments = 10'000'000;
/// Unclosed quotes in one file. Each costs a scan to the end of the text.
inline constexpr size_t open_quotes = 100;

}  // namespace mergelint::syntax::limits
