#include "project/patterns.hpp"

#include <fnmatch.h>

#include <ranges>

#include "project/paths.hpp"
#include "text/split.hpp"

namespace mergelint::project {
namespace {

constexpr std::string_view any_folders = "**";

std::vector<std::string> segments_of(std::string_view path) {
  std::vector<std::string> segments;
  for (const std::string_view segment : split(path, "/")) {
    if (segment != ".") segments.emplace_back(segment);
  }
  return segments;
}

bool segment_matches(const std::string& pattern, const std::string& name) {
  return ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

/// On a mismatch, only the latest `**` need take one more name, so there is no backtracking to blow up.
bool matches(const std::vector<std::string>& pattern, const std::vector<std::string>& names) {
  if (pattern.size() == 2 && pattern[0] == any_folders && pattern[1] != any_folders && !names.empty())
    return segment_matches(pattern[1], names.back());
  size_t at = 0;
  std::optional<size_t> after_star;
  size_t star_end = 0;
  for (size_t name = 0; name < names.size();) {
    if (at < pattern.size() && pattern[at] == any_folders) {
      after_star = ++at;
      star_end = name;
    } else if (at < pattern.size() && segment_matches(pattern[at], names[name])) {
      ++at;
      ++name;
    } else if (after_star) {
      at = *after_star;
      name = ++star_end;
    } else {
      return false;
    }
  }
  return at == pattern.size();
}

}  // namespace

void Patterns::add(std::string_view line) {
  while (line.ends_with(' ') && !line.ends_with("\\ ")) line.remove_suffix(1);
  if (line.starts_with('#')) return;
  Pattern pattern{.negated = line.starts_with('!'), .folders_only = line.ends_with('/')};
  if (pattern.negated) line.remove_prefix(1);
  if (pattern.folders_only) line.remove_suffix(1);
  pattern.segments = segments_of(line);
  if (pattern.segments.empty()) return;
  if (line.find('/') == std::string_view::npos) pattern.segments.emplace(pattern.segments.begin(), any_folders);
  patterns_.push_back(std::move(pattern));
}

std::optional<bool> Patterns::verdict(std::string_view path, bool is_folder) const {
  if (patterns_.empty()) return std::nullopt;
  const std::vector<std::string> names = segments_of(path);
  for (const Pattern& pattern : std::views::reverse(patterns_)) {
    if ((is_folder || !pattern.folders_only) && matches(pattern.segments, names)) return !pattern.negated;
  }
  return std::nullopt;
}

bool Patterns::cover(std::string_view path, bool is_folder) const {
  for (; !path.empty(); path = parent_of(path), is_folder = true) {
    if (const auto said = verdict(path, is_folder)) return *said;
  }
  return false;
}

}  // namespace mergelint::project
