#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/declaration.hpp"
#include "dialect/dialect.hpp"
#include "lint/finding.hpp"
#include "project/index/file_set.hpp"
#include "project/patterns.hpp"

namespace mergelint::project {

inline constexpr std::string_view config_name = "mergelint.toml";

/// A mergelint.toml. A default one says nothing. The paths that it is asked about are absolute.
struct Config {
  using Levels = std::map<std::string, lint::Severity, std::less<>>;
  struct Override {
    Patterns paths;
    std::optional<Dialect> dialect;
    std::optional<catalog::SearchPath> search_path;
    Levels levels;
  };

  /// Null in a default one.
  FilePtr file;
  std::string location;
  /// The folders that patterns start from: the first that a path lies under.
  std::vector<std::string> bases;
  std::optional<Dialect> dialect;
  /// It says so, or names such an engine for some of its files.
  bool older_runtime = false;
  catalog::SearchPath search_path;
  Levels levels;
  /// Later ones win.
  std::vector<Override> overrides;
  /// Absolute.
  std::vector<std::string> schema;
  Patterns include;
  Patterns exclude;
  std::vector<catalog::Declaration> declarations;
  /// All that it says but its declarations, in one spelling, to tell whether that has changed.
  std::string settings;

  bool covers(const Patterns& patterns, std::string_view path, bool is_folder = false) const;
  std::optional<Dialect> dialect_of(std::string_view path) const;
  catalog::SearchPath search_path_of(std::string_view path) const;
  /// What the overrides say, without `levels`.
  Levels overridden_levels(std::string_view path) const;
};

/// Throws InputError, with the place, for anything that it does not understand.
Config read_config(const FileSet& files, const std::string& location, const std::vector<std::string_view>& rule_names);

}  // namespace mergelint::project
