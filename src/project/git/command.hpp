#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mergelint::project {

/// Runs git in the repository whose work tree is `root`, and gives what it prints; nullopt if it fails. Throws
/// InputError if it cannot be started.
std::optional<std::string> run_git(const std::string& root, std::vector<std::string> arguments,
                                   std::string_view input = {});

}  // namespace mergelint::project
