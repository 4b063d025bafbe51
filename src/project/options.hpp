#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "dialect/dialect.hpp"

namespace mergelint::project {

/// What the command line says about reading files.
struct Options {
  std::optional<Dialect> dialect;
  /// See duplicate_policy().
  bool older_runtime = false;
  std::vector<std::string> schema;
  /// Empty to use the nearest mergelint.toml.
  std::string config;
  std::string stdin_filename = "<stdin>";
  /// The paths may name any kind of file, as a hook's do. Otherwise one that is named is SQL, whatever its extension.
  bool paths_of_any_kind = false;
  /// The rules that a configuration may name.
  std::vector<std::string_view> rule_names;
};

}  // namespace mergelint::project
