#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/command.hpp"
#include "project/options.hpp"

namespace mergelint::cli {

/// --dialect, --schema, --config and --format.
struct SharedFlags {
  project::Options options;
  std::string format = "text";

  void declare(Flags& flags, const std::vector<std::string_view>& formats = {"text", "json"});
};

/// Takes `:LINE` off the path, unless a file has that very name.
std::optional<int> take_line(std::string& path);

/// A flag that takes a dialect's name.
void declare_dialect(Flags& flags, const char* name, std::optional<Dialect>& target, const std::string& help);

}  // namespace mergelint::cli
