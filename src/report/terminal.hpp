#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "text/counts.hpp"

namespace mergelint::report {

enum class Tone { Error, Warning, Info, Good, Strong, Faint, Gutter };

struct Palette {
  bool colour = false;

  std::string paint(Tone tone, std::string_view text) const;
};

/// Users' text, made safe for one line of a terminal: control characters, changes of direction and bytes that are not
/// UTF-8 are spelled out, as \n, \x1b or \u202e.
std::string printable(std::string_view text);

/// The text with `form` in place of each of the `special` characters. The form gets the byte's value, as in "%{:02X}".
std::string escaped(std::string_view text, std::string_view special, std::string_view form);

/// The terminal cells that printable text takes.
size_t display_width(std::string_view text);

struct Table {
  /// May be empty.
  std::string title;
  std::vector<std::string> columns;
  std::vector<std::vector<std::string>> rows;
};

/// Aligned columns, each line indented and ended. Tables stand side by side as far as they fit. Cells are made
/// printable.
std::string render_tables(const std::vector<Table>& tables, size_t indent, const Palette& palette);

}  // namespace mergelint::report
