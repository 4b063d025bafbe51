#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mergelint::project {

/// Patterns as .gitignore writes them. Paths are relative to the folder that the patterns belong to.
class Patterns {
 public:
  /// Blank lines and comments add nothing.
  void add(std::string_view line);
  bool empty() const { return patterns_.empty(); }

  /// What the last pattern that matches the path itself says: false after a `!`. Nullopt if none matches.
  std::optional<bool> verdict(std::string_view path, bool is_folder) const;
  /// The verdict on the path, or else on the nearest folder above it that has one.
  bool cover(std::string_view path, bool is_folder) const;

 private:
  struct Pattern {
    std::vector<std::string> segments;
    bool negated = false;
    bool folders_only = false;
  };
  std::vector<Pattern> patterns_;
};

}  // namespace mergelint::project
