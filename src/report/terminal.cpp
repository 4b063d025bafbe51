#include "report/terminal.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>

#include "text/fill_in.hpp"

namespace mergelint::report {
namespace {

constexpr size_t page_width = 110;
constexpr size_t column_gap = 2;
constexpr size_t table_gap = 6;

struct CodePoint {
  /// Negative for a byte that is not UTF-8.
  utf8proc_int32_t value = -1;
  std::string_view bytes;
};

CodePoint take_code_point(std::string_view& text) {
  CodePoint point;
  const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                     static_cast<utf8proc_ssize_t>(text.size()), &point.value);
  if (size <= 0) point.value = -1;
  point.bytes = text.substr(0, size > 0 ? static_cast<size_t>(size) : 1);
  text.remove_prefix(point.bytes.size());
  return point;
}

/// C1 controls, line and paragraph separators, and the marks that reorder text.
bool moves_the_cursor(utf8proc_int32_t value) {
  return (value >= 0x80 && value <= 0x9f) || (value >= 0x2028 && value <= 0x202e) ||
         (value >= 0x2066 && value <= 0x2069);
}

std::string_view escape_code(Tone tone) {
  switch (tone) {
    case Tone::Error: return "1;31";
    case Tone::Warning: return "1;33";
    case Tone::Info: return "1;36";
    case Tone::Good: return "32";
    case Tone::Strong: return "1";
    case Tone::Faint: return "2";
    case Tone::Gutter: return "34";
  }
  return {};
}

struct Line {
  std::string text;
  size_t width = 0;

  void put(size_t column, const Line& more) {
    text.append(column - width, ' ').append(more.text);
    width = column + more.width;
  }
};

Line plain_line(std::string_view raw) {
  std::string text = printable(raw);
  const size_t width = display_width(text);
  return {std::move(text), width};
}

Line row_line(const std::vector<std::string>& cells, const std::vector<size_t>& widths) {
  Line line;
  size_t column = 0;
  for (size_t i = 0; i < cells.size(); ++i) {
    if (!cells[i].empty()) line.put(column, plain_line(cells[i]));
    column += widths[i] + column_gap;
  }
  return line;
}

std::vector<Line> table_lines(const Table& table, const Palette& palette) {
  std::vector<size_t> widths;
  const auto widen = [&](const std::vector<std::string>& cells) {
    widths.resize(std::max(widths.size(), cells.size()));
    for (size_t i = 0; i < cells.size(); ++i) widths[i] = std::max(widths[i], plain_line(cells[i]).width);
  };
  widen(table.columns);
  std::ranges::for_each(table.rows, widen);

  std::vector<Line> lines;
  const auto add_painted = [&](Tone tone, const Line& line) {
    lines.push_back({palette.paint(tone, line.text), line.width});
  };
  if (!table.title.empty()) add_painted(Tone::Strong, plain_line(table.title));
  if (!table.columns.empty()) add_painted(Tone::Faint, row_line(table.columns, widths));
  for (const auto& row : table.rows) lines.push_back(row_line(row, widths));
  if (table.rows.empty()) add_painted(Tone::Faint, plain_line("(no rows)"));
  return lines;
}

size_t widest(const std::vector<Line>& lines) {
  size_t width = 0;
  for (const Line& line : lines) width = std::max(width, line.width);
  return width;
}

}  // namespace

std::string Palette::paint(Tone tone, std::string_view text) const {
  if (!colour || text.empty()) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", escape_code(tone), text);
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const CodePoint point = take_code_point(text);
    if (point.value == '\n') {
      result += "\\n";
    } else if (point.value == '\r') {
      result += "\\r";
    } else if (point.value == '\t') {
      result += "\\t";
    } else if (point.value < ' ' || point.value == 0x7f) {
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(point.bytes[0]));
    } else if (moves_the_cursor(point.value)) {
      result += fmt::format("\\u{:04x}", point.value);
    } else {
      result += point.bytes;
    }
  }
  return result;
}

std::string escaped(std::string_view text, std::string_view special, std::string_view form) {
  std::string result;
  for (const char c : text)
    result += special.find(c) != std::string_view::npos ? fill_in(form, int{c}) : std::string(1, c);
  return result;
}

size_t display_width(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) {
    const CodePoint point = take_code_point(text);
    width += point.value < 0x80 ? 1 : static_cast<size_t>(utf8proc_charwidth(point.value));
  }
  return width;
}

std::string render_tables(const std::vector<Table>& tables, size_t indent, const Palette& palette) {
  std::vector<Line> page;
  size_t top = 0;
  size_t left = indent;
  for (const Table& table : tables) {
    const std::vector<Line> lines = table_lines(table, palette);
    if (left > indent && left + widest(lines) > page_width) {
      top = page.size() + 1;
      left = indent;
    }
    page.resize(std::max(page.size(), top + lines.size()));
    for (size_t i = 0; i < lines.size(); ++i) page[top + i].put(left, lines[i]);
    left += widest(lines) + table_gap;
  }
  std::string text;
  for (const Line& line : page) text.append(line.text).append("\n");
  return text;
}

}  // namespace mergelint::report
