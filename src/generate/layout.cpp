#include "generate/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace mergelint::generate {
namespace {

using transpile::joined;

/// Leaves room for the indentation around it.
constexpr size_t width = 90;

bool is_short(std::string_view line) { return line.size() <= width && line.find('\n') == std::string_view::npos; }

/// The first condition stays on the line that has begun. What each holds stands further in.
std::string on_lines(const std::vector<std::string>& conditions, std::string_view word) {
  std::string text = transpile::hanging(conditions.front());
  for (const std::string& condition : std::span(conditions).subspan(1))
    text += "\n" + indented(fmt::format("{} {}", word, condition));
  return text;
}

}  // namespace

std::string listing(const std::vector<std::string>& items, std::string_view last_word) {
  constexpr size_t most = 30;
  if (items.size() < 2) return joined(items, "");
  const size_t shown = std::min(items.size() - 1, most);
  const std::string last = items.size() > most + 1 ? fmt::format("{} more", items.size() - most) : items.back();
  return fmt::format("{} {} {}", joined(std::span(items).first(shown), ", "), last_word, last);
}

std::string nested(std::string_view query) { return fmt::format("(\n{}\n)", indented(query)); }

std::string stacked(std::string_view head, const std::vector<std::string>& items) {
  const std::string line = fmt::format("{} {}", head, joined(items, ", "));
  return is_short(line) ? line : fmt::format("{}\n{}", head, indented(joined(items, ",\n")));
}

std::string bracketed(std::string_view head, const std::vector<std::string>& items) {
  std::string line = fmt::format("{} ({})", head, joined(items, ", "));
  if (is_short(line)) return line;
  std::vector<std::string> lines;
  for (const std::string& item : items) {
    if (!lines.empty() && lines.back().size() + item.size() <= width) {
      lines.back() += ", " + item;
    } else {
      lines.push_back(item);
    }
  }
  return fmt::format("{} (\n{}\n)", head, indented(joined(lines, ",\n")));
}

std::string all_of(const std::vector<std::string>& conditions) {
  const std::string line = joined(conditions, " AND ");
  return is_short(line) ? line : on_lines(conditions, "AND");
}

std::string any_of(const std::vector<std::string>& conditions) {
  if (conditions.size() == 1) return conditions.front();
  const std::string line = joined(conditions, " OR ");
  return fmt::format("({})", is_short(line) ? line : on_lines(conditions, "OR"));
}

}  // namespace mergelint::generate
