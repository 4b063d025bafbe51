#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace mergelint {

/// Runs a program on this input, and gives its standard output; nullopt if it fails. The first word is looked up on the
/// PATH unless it has a slash. `unset` names variables to withhold, each with its `=`. Throws InputError if it cannot
/// be started.
std::optional<std::string> run_program(std::vector<std::string> words, std::string_view input,
                                       std::span<const std::string_view> unset = {});

}  // namespace mergelint
