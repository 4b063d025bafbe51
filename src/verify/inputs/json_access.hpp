#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "value/function.hpp"

namespace mergelint::verify {

/// Steps into JSON: a member's key, or nullopt for any element of an array.
using PathPattern = std::vector<std::optional<std::string>>;

/// Reads `a.b[0]."c d"`, with or without a leading `$`.
PathPattern parse_json_path(std::string_view text);

/// JSON that has `inner` at the path. Each array on the way holds so many `copies`.
Value nested_at(const PathPattern& path, Value inner, size_t copies);

/// The part of its first argument that a function returns, given these other arguments; an empty path for one that
/// only parses or converts it. Found by calling the function. Nullopt if it does something else.
std::optional<PathPattern> accessed_part(const Function& function, std::span<const Value> other_arguments,
                                         Dialect dialect);

}  // namespace mergelint::verify
