#pragma once

#include <string>
#include <utility>
#include <vector>

#include "cli/command.hpp"
#include "text/error.hpp"

namespace mergelint::cli {

class UsageError : public InputError {
 public:
  UsageError(const std::string& cause, std::string command_name)
      : InputError(cause), command(std::move(command_name)) {}

  /// The command whose help applies; empty for the overview.
  std::string command;
};

/// Sets the chosen command's flags and returns it. Returns null once it has printed the help or the version.
Command* parse_command_line(int argc, const char* const* argv, const std::vector<NamedCommand>& commands);

}  // namespace mergelint::cli
