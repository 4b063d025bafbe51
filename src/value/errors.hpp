#pragma once

#include <string>
#include <string_view>

#include "value/value.hpp"

namespace mergelint {

/// Throws SqlError(Conversion): the engine fails on these values.
[[noreturn]] void throw_bad_value(const std::string& message, bool bad_json = false);
[[noreturn]] void throw_out_of_range(TypeKind kind);
[[noreturn]] void throw_division_by_zero();
/// Throws SqlError(Unsupported), saying that `what` is not modelled.
[[noreturn]] void throw_unmodelled(std::string_view what);
/// The same, about one value: "the date format 'Qq'".
[[noreturn]] void throw_unmodelled(std::string_view what, std::string_view text);

/// In quotes, and cut short enough for a message.
std::string quoted_excerpt(std::string_view text);

}  // namespace mergelint
