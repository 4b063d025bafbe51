#include "syntax/print/layout.hpp"

#include <algorithm>
#include <charconv>

namespace mergelint::syntax::layout {
namespace {

/// Leaves room for indentation and a keyword on a line of 100.
constexpr size_t longest_run = 80;

/// A mark is this byte, a Mark, perhaps a number, and a semicolon.
constexpr char escape = '\xFF';
enum class Mark : char { Byte = 'b', Anchor = 'a', OwnLine = 'l', Place = 'p' };

std::string mark(Mark kind, size_t number = 0) {
  return std::string{escape, static_cast<char>(kind)} + std::to_string(number) + ';';
}

}  // namespace

std::string protect(std::string_view text) {
  std::string safe;
  safe.reserve(text.size());
  for (const char c : text) {
    if (c == '\n' || c == escape) {
      safe += mark(Mark::Byte, static_cast<unsigned char>(c));
    } else {
      safe += c;
    }
  }
  return safe;
}

std::string anchor(uint32_t offset) { return mark(Mark::Anchor, offset); }

std::string own_line() { return mark(Mark::OwnLine); }

std::string place(size_t number) { return mark(Mark::Place, number); }

bool is_one_line(std::string_view text) {
  return text.find('\n') == std::string_view::npos && text.find(own_line()) == std::string_view::npos;
}

bool fits_on_a_line(std::string_view text) {
  size_t width = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool is_mark = text[at] == escape;
    if (text[at] == '\n' || (is_mark && Mark{text[at + 1]} == Mark::OwnLine)) return false;
    if ((!is_mark || Mark{text[at + 1]} == Mark::Byte) && ++width > longest_run) return false;
    if (is_mark) at = text.find(';', at);
  }
  return true;
}

std::string joined(const Texts& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (!text.empty() && !part.empty()) text += separator;
    text += part;
  }
  return text;
}

std::string hanging(std::string_view text) {
  std::string moved;
  moved.reserve(text.size());
  for (size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
    moved.append(text.substr(0, end + 1)).append("  ");
    text.remove_prefix(end + 1);
  }
  return moved.append(text);
}

std::string indented(std::string_view text) { return "  " + hanging(text); }

std::string clause(std::string_view head, const Texts& items) {
  if (items.empty()) return {};
  std::string line = std::string(head) + " " + joined(items, ", ");
  return fits_on_a_line(line) ? line : std::string(head) + "\n" + indented(joined(items, ",\n"));
}

std::string bracketed(const Texts& items) {
  const std::string line = joined(items, ", ");
  return fits_on_a_line(line) ? "(" + line + ")" : block(joined(items, ",\n"));
}

std::string block(std::string_view text) { return "(\n" + indented(text) + "\n)"; }

std::string nested(std::string_view query) {
  constexpr size_t keyword_room = 15;
  std::string line(query);
  std::ranges::replace(line, '\n', ' ');
  const bool is_simple = query.find("\n ") == std::string_view::npos && query.find("\nUNION") == std::string_view::npos;
  return is_simple && fits_on_a_line(line + std::string(keyword_room, ' ')) ? "(" + line + ")" : block(query);
}

std::string on_one_line(std::string_view text) {
  std::string line;
  for (size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
    line += text.substr(0, end);
    text.remove_prefix(std::min(text.find_first_not_of(' ', end + 1), text.size()));
    if (!line.ends_with('(') && !text.starts_with(')')) line += ' ';
  }
  return line.append(text);
}

std::string Finished::text() const {
  std::string whole;
  for (const PrintedLine& line : lines) whole.append(&line == lines.data() ? "" : "\n").append(line.text);
  return whole;
}

Finished finish(std::string_view text) {
  Finished done{std::vector<PrintedLine>(1), {}};
  size_t line_start = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    PrintedLine& line = done.lines.back();
    if (text[at] == '\n') {
      line_start += line.text.size() + 1;
      done.lines.emplace_back();
    } else if (text[at] != escape) {
      line.text += text[at];
    } else {
      const Mark kind{text[at + 1]};
      uint32_t number = 0;
      at = static_cast<size_t>(std::from_chars(&text[at + 2], text.data() + text.size(), number).ptr - text.data());
      if (kind == Mark::Byte) line.text += static_cast<char>(number);
      if (kind == Mark::Anchor) line.anchors.push_back(number);
      if (kind == Mark::Place) done.places.emplace_back(number, line_start + line.text.size());
    }
  }
  return done;
}

}  // namespace mergelint::syntax::layout
