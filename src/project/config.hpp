#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/declaration.hpp"
#include "dialect/dialect.hpp"
#include "lint/finding.hpp"
#include "project/index/file_set.hpp"
#include "project/patterns.hpp"
#include "transpile/difference.hpp"

namespace mergelint::project {

inline constexpr std::string_view config_name = "mergelint.toml";

/// A parsed mergelint.toml; a default one sets nothing. Its functions take absolute paths.
struct Config {
  using Levels = std::map<std::string, lint::Severity, std::less<>>;
  struct Override {
    Patterns paths;
    std::optional<Dialect> dialect;
    std::optional<catalog::SearchPath> search_path;
    Levels levels;
    bool implies_older_runtime = false;
  };

  /// Null in a default one.
  FilePtr file;
  std::string location;
  /// The folders that patterns are relative to. The first that holds a path is used for it.
  std::vector<std::string> bases;
  std::optional<Dialect> dialect;
  /// See duplicate_policy(). It is set for all paths, or implied by the name of a path's dialect.
  bool older_runtime = false;
  bool implies_older_runtime = false;
  catalog::SearchPath search_path;
  Levels levels;
  /// Later ones win.
  std::vector<Override> overrides;
  /// Absolute.
  std::vector<std::string> schema;
  Patterns include;
  Patterns exclude;
  std::vector<catalog::Declaration> declarations;
  std::set<transpile::Difference> accepted;
  /// All its settings but the declarations, in a canonical form, to tell whether they have changed.
  std::string settings;

  bool covers(const Patterns& patterns, std::string_view path, bool is_folder = false) const;
  std::optional<Dialect> dialect_of(std::string_view path) const;
  bool has_older_runtime(std::string_view path) const;
  catalog::SearchPath search_path_of(std::string_view path) const;
  /// The levels that the overrides give for this path, without the general `levels`.
  Levels overridden_levels(std::string_view path) const;
};

/// Adds the difference of this name, or each for `all`. Throws InputError for any other name.
void accept_difference(std::set<transpile::Difference>& accepted, std::string_view name);

/// Throws InputError, with the place, for anything that it does not understand.
Config read_config(const FileSet& files, const std::string& location, const std::vector<std::string_view>& rule_names);

}  // namespace mergelint::project
