#pragma once

#include <optional>
#include <string_view>

#include "dialect/dialect.hpp"

namespace mergelint {

/// The dialect that a file's syntax clearly points to; nothing when it is unclear. Reads a bounded part of the text.
std::optional<Dialect> detect_dialect(std::string_view text);
/// The engine whose syntax passes for `detected`, if a folder on the path has its name.
std::optional<Dialect> lookalike_by_folder(Dialect detected, std::string_view path);

}  // namespace mergelint
