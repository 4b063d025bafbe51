#pragma once

#include <cstddef>

/// What one statement may hold. Past any of these the parser throws a SqlError of code Limit.
namespace mergelint::syntax::limits {

inline constexpr size_t statement_bytes = size_t{16} << 20;
inline constexpr size_t statement_tokens = 4'000'000;
/// Brackets, CASEs or queries inside one another.
inline constexpr size_t nesting = 256;
inline constexpr size_t list_items = 100'000;
/// Operators, joins or UNIONs in a row.
inline constexpr size_t chain_links = 10'000;
/// Expressions, relations and queries on one path through the syntax tree. Later passes may recurse this deep.
inline constexpr size_t tree_depth = 1'200;

}  // namespace mergelint::syntax::limits
