#include <algorithm>

#include "syntax/outline/finder.hpp"
#include "text/ascii.hpp"

namespace mergelint::syntax {
namespace {

constexpr std::string_view cell_mark = "-- COMMAND ----------";
constexpr std::string_view magic_mark = "-- MAGIC";

bool starts_line(std::string_view text, size_t at) { return at == 0 || text[at - 1] == '\n' || text[at - 1] == '\r'; }

size_t find_line(std::string_view text, std::string_view mark, size_t from) {
  size_t at = text.find(mark, from);
  while (at != std::string_view::npos && !starts_line(text, at)) at = text.find(mark, at + 1);
  return at;
}

Span part(Span text, size_t begin, size_t end) {
  return {text.fragment, text.begin + static_cast<uint32_t>(begin),
          text.begin + static_cast<uint32_t>(std::min<size_t>(end, text.end - text.begin))};
}

/// A cell in another language than the notebook's is saved as comments, with the language first: %python, %sql.
void read_magic(Outline& outline, Span cell, size_t scope) {
  const std::string_view text = cell.text();
  FragmentBuilder builder;
  for (size_t at = find_line(text, magic_mark, 0); at != std::string_view::npos;
       at = find_line(text, magic_mark, at + 1)) {
    const size_t line_end = std::min(text.find_first_of("\r\n", at), text.size());
    builder.copy_locked(part(cell, at + magic_mark.size(), line_end + 1));
  }
  const auto code = builder.finish();
  const std::string_view start = trim(code->text());
  const std::string_view language = start.substr(0, start.find_first_of(" \t\r\n"));
  if (language != "%sql" && language != "%python" && language != "%scala" && language != "%run") return;
  outline.fragments.push_back(code);
  Finder finder(outline, part(code->whole(), code->text().find('%') + language.size(), std::string_view::npos), scope);
  if (language == "%sql") {
    finder.read_sql();
  } else {
    finder.read_program(language == "%scala" ? HostLanguage::Jvm : HostLanguage::Python);
  }
}

}  // namespace

void read_cells(Outline& outline, Span text, size_t scope) {
  const std::string_view all = text.text();
  for (size_t begin = 0; begin != std::string_view::npos;) {
    const size_t end = find_line(all, cell_mark, begin + 1);
    const Span cell = part(text, begin, end);
    if (find_line(cell.text(), magic_mark, 0) != std::string_view::npos) read_magic(outline, cell, scope);
    Finder(outline, cell, scope).read_sql();
    begin = end;
  }
}

}  // namespace mergelint::syntax
