#pragma once

#include <optional>
#include <string_view>

#include "dialect/dialect.hpp"

namespace mergelint {

/// The dialect that a file's syntax clearly points to; nothing when it is unclear. Reads a bounded part of the text.
std::optional<Dialect> detect_dialect(std::string_view text);

}  // namespace mergelint
