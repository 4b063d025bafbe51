#include "syntax/parse/json_columns.hpp"

#include <cstdlib>

#include "syntax/outline/cursor.hpp"
#include "text/ascii.hpp"

namespace mergelint::syntax {

std::vector<JsonColumn> parse_json_columns(Span list, Dialect dialect) {
  Cursor words(list, dialect);
  std::vector<JsonColumn> columns;
  if (!words.accept("columns") || !words.accept("(")) return {};
  do {
    if (!words.at_name()) return {};
    JsonColumn& column = columns.emplace_back(JsonColumn{name_of(words.take(), dialect)});
    column.is_ordinality = words.accept("for") && words.accept("ordinality");
    if (column.is_ordinality) continue;
    if (words.token().kind != TokenKind::Word) return {};
    column.type.name = to_lower(words.take().span.text());
    std::vector<int>& sizes = column.type.arguments;
    for (bool more = words.accept("("); more; more = words.accept(",")) {
      if (words.token().kind != TokenKind::Number || words.token().span.text().size() > 5) return {};
      sizes.push_back(static_cast<int>(std::strtol(std::string(words.take().span.text()).c_str(), nullptr, 10)));
    }
    if (!sizes.empty() && !words.accept(")")) return {};
    column.is_json = words.accept("format") && words.accept("json");
    if (!words.accept("path") || words.token().kind != TokenKind::String) return {};
    column.path = string_value(words.take(), dialect);
  } while (words.accept(","));
  return words.accept(")") && words.at_end() ? columns : std::vector<JsonColumn>();
}

}  // namespace mergelint::syntax
