#pragma once

#include <string>
#include <string_view>

namespace mergelint {

/// For messages: each run of spaces and line ends becomes one space, and long text ends in "..." after a whole
/// character.
std::string on_one_line(std::string_view text, size_t most_bytes = 48);

}  // namespace mergelint
