#include "report/patch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <vector>

namespace mergelint::report {
namespace {

using Lines = std::vector<std::string_view>;

constexpr size_t context = 3;

/// With their line ends.
Lines lines_of(std::string_view text) {
  Lines lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

struct Change {
  size_t old_begin = 0;
  size_t old_end = 0;
  size_t new_begin = 0;
  size_t new_end = 0;
};

/// The fewest lines to drop from the two sides until they agree again.
Change change_at(const Lines& before, size_t old_at, const Lines& after, size_t new_at) {
  const size_t old_left = before.size() - old_at;
  const size_t new_left = after.size() - new_at;
  for (size_t dropped = 1; dropped < old_left + new_left; ++dropped) {
    for (size_t old_count = 0; old_count <= dropped && old_count < old_left; ++old_count) {
      const size_t new_count = dropped - old_count;
      if (new_count < new_left && before[old_at + old_count] == after[new_at + new_count]) {
        return {old_at, old_at + old_count, new_at, new_at + new_count};
      }
    }
  }
  return {old_at, before.size(), new_at, after.size()};
}

std::vector<Change> changes_between(const Lines& before, const Lines& after) {
  std::vector<Change> changes;
  for (size_t old_at = 0, new_at = 0; old_at < before.size() || new_at < after.size(); ++old_at, ++new_at) {
    if (old_at < before.size() && new_at < after.size() && before[old_at] == after[new_at]) continue;
    const Change& change = changes.emplace_back(change_at(before, old_at, after, new_at));
    old_at = change.old_end;
    new_at = change.new_end;
  }
  return changes;
}

void append_lines(std::string& patch, char sign, const Lines& lines, size_t begin, size_t end) {
  for (size_t at = begin; at < end; ++at) {
    patch.append(1, sign).append(lines[at]);
    if (!lines[at].ends_with('\n')) patch += "\n\\ No newline at end of file\n";
  }
}

std::string range(size_t begin, size_t end) {
  return fmt::format("{},{}", begin < end ? begin + 1 : begin, end - begin);
}

std::string hunk(std::span<const Change> changes, const Lines& before, const Lines& after) {
  const size_t lead = std::min(context, changes.front().old_begin);
  const size_t trail = std::min(context, before.size() - changes.back().old_end);
  size_t at = changes.front().old_begin - lead;
  std::string text = fmt::format("@@ -{} +{} @@\n", range(at, changes.back().old_end + trail),
                                 range(changes.front().new_begin - lead, changes.back().new_end + trail));
  for (const Change& change : changes) {
    append_lines(text, ' ', before, at, change.old_begin);
    append_lines(text, '-', before, change.old_begin, change.old_end);
    append_lines(text, '+', after, change.new_begin, change.new_end);
    at = change.old_end;
  }
  append_lines(text, ' ', before, at, at + trail);
  return text;
}

/// As git writes it.
std::string header_name(std::string_view prefix, std::string_view path) {
  std::string name(prefix);
  for (const char c : path) {
    const auto byte = static_cast<unsigned char>(c);
    name += byte < ' ' || c == '"' || c == '\\' ? fmt::format("\\{:03o}", byte) : std::string(1, c);
  }
  if (name.size() > prefix.size() + path.size()) return fmt::format("\"{}\"", name);
  return path.find(' ') == std::string_view::npos ? name : name + "\t";
}

}  // namespace

std::string render_patch(std::string_view path, std::string_view before, std::string_view after) {
  const Lines old_lines = lines_of(before);
  const Lines new_lines = lines_of(after);
  const std::vector<Change> changes = changes_between(old_lines, new_lines);
  if (changes.empty()) return {};
  std::string patch = fmt::format("--- {}\n+++ {}\n", header_name("a/", path), header_name("b/", path));
  for (size_t first = 0, end = 1; first < changes.size(); first = end++) {
    while (end < changes.size() && changes[end].old_begin - changes[end - 1].old_end <= 2 * context) ++end;
    patch += hunk(std::span(changes).subspan(first, end - first), old_lines, new_lines);
  }
  return patch;
}

}  // namespace mergelint::report
