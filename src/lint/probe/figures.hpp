#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

namespace mergelint::lint {

/// "1 row", "1,250 rows"
inline std::string figure(long long count, std::string_view noun) {
  return fmt::format("{} {}{}", fmt::group_digits(static_cast<unsigned long long>(count)), noun, count == 1 ? "" : "s");
}

}  // namespace mergelint::lint
