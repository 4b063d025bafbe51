#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <utility>

namespace mergelint {

/// Formats by a form that is known only at run time, such as one from a dialect's table.
template <class... Arguments>
std::string fill_in(std::string_view form, Arguments&&... arguments) {
  return fmt::format(fmt::runtime(form), std::forward<Arguments>(arguments)...);
}

}  // namespace mergelint
