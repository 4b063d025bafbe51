#include "report/excerpt.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "text/ascii.hpp"
#include "text/source_file.hpp"

namespace mergelint::report {
namespace {

/// In code points.
constexpr size_t window = 110;
constexpr size_t longest_mark = 80;
constexpr size_t least_context = 15;
/// A span of more lines shows only its first.
constexpr int most_lines = 3;
constexpr size_t tab_stop = 4;
constexpr std::string_view ellipsis = "...";

std::string_view first_points(std::string_view text, size_t count) {
  size_t end = 0;
  for (; end < text.size(); ++end) {
    if (!is_continuation_byte(text[end]) && count-- == 0) break;
  }
  return text.substr(0, end);
}

std::string_view last_points(std::string_view text, size_t count) {
  size_t begin = text.size();
  while (begin > 0 && count > 0) {
    if (!is_continuation_byte(text[--begin])) --count;
  }
  return text.substr(begin);
}

void append_shown(std::string& shown, std::string_view text) {
  for (size_t tab = 0; (tab = text.find('\t')) != std::string_view::npos; text.remove_prefix(tab + 1)) {
    shown += printable(text.substr(0, tab));
    shown.append(tab_stop - display_width(shown) % tab_stop, ' ');
  }
  shown += printable(text);
}

struct MarkedLine {
  std::string text;
  /// In terminal cells.
  size_t mark_start = 0;
  size_t mark_width = 0;
};

MarkedLine mark(std::string_view before, std::string_view marked, std::string_view after) {
  while (!after.empty() && is_space(after.back())) after.remove_suffix(1);
  const bool fits = count_code_points(before) + count_code_points(marked) + count_code_points(after) <= window;
  const std::string_view shown_mark = fits ? marked : first_points(marked, longest_mark);
  const std::string_view rest(shown_mark.end(), after.end());
  const size_t room = window - count_code_points(shown_mark);
  const std::string_view shown_before =
      fits ? before : last_points(before, room - std::min(least_context, count_code_points(rest)));
  const std::string_view shown_after = first_points(rest, room - count_code_points(shown_before));

  MarkedLine line{std::string(shown_before.size() < before.size() ? ellipsis : "")};
  append_shown(line.text, shown_before);
  line.mark_start = display_width(line.text);
  append_shown(line.text, shown_mark);
  line.mark_width = std::max<size_t>(1, display_width(line.text) - line.mark_start);
  append_shown(line.text, shown_after);
  if (shown_after.size() < rest.size()) line.text += ellipsis;
  return line;
}

MarkedLine mark_line(const Place& place, int number) {
  const std::string_view line = place.file->line(number);
  const auto start = static_cast<size_t>(line.data() - place.file->text().data());
  size_t begin = std::min(std::max<size_t>(place.begin, start) - start, line.size());
  size_t end = std::clamp<size_t>(place.end - start, begin, line.size());
  while (begin < end && is_space(line[begin])) ++begin;
  while (end > begin && is_space(line[end - 1])) --end;
  return mark(line.substr(0, begin), line.substr(begin, end - begin), line.substr(end));
}

int last_line_shown(const Place& place) {
  const int last = place.end_column == 1 ? std::max(place.line, place.end_line - 1) : place.end_line;
  return last - place.line < most_lines ? last : place.line;
}

}  // namespace

std::string shortened(std::string_view text, size_t limit) {
  const std::string_view start = first_points(text, limit);
  return std::string(start).append(start.size() < text.size() ? ellipsis : "");
}

size_t gutter_width(const Place& place) {
  return std::max<size_t>(2, std::to_string(last_line_shown(place)).size()) + 1;
}

std::string render_place(Span span, std::string_view label, Tone tone, const Palette& palette) {
  if (!span) return {};
  const Place place = span.place();
  const size_t digits = gutter_width(place) - 1;
  const auto gutter = [&](const std::string& number) {
    return palette.paint(Tone::Gutter, fmt::format("{:>{}} |", number, digits));
  };
  std::string text = fmt::format("{}{} {}:{}:{}\n{}\n", std::string(digits, ' '), palette.paint(Tone::Gutter, "-->"),
                                 printable(place.file->path()), place.line, place.column, gutter(""));
  const int last = last_line_shown(place);
  for (int number = place.line; number <= last; ++number) {
    const MarkedLine line = mark_line(place, number);
    if (number < last && trim(line.text).empty()) continue;
    std::string carets(line.mark_width, '^');
    if (number == last && !label.empty()) carets.append(" ").append(printable(label));
    text += fmt::format("{} {}\n{} {}{}\n", gutter(std::to_string(number)), line.text, gutter(""),
                        std::string(line.mark_start, ' '), palette.paint(tone, carets));
  }
  return text;
}

}  // namespace mergelint::report
