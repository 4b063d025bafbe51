#include "syntax/parse/json_columns.hpp"

#include <cstdlib>

#include "syntax/scan/scanner.hpp"
#include "text/ascii.hpp"

namespace mergelint::syntax {

std::vector<JsonColumn> parse_json_columns(Span list, Dialect dialect) {
  const std::vector<Token> tokens = scan(list, dialect);
  auto at = tokens.begin();
  const auto take = [&](std::string_view word) {
    const bool is_there = at->kind != TokenKind::End && at->spells(word);
    if (is_there) ++at;
    return is_there;
  };
  std::vector<JsonColumn> columns;
  if (!take("columns") || !take("(")) return {};
  do {
    if (at->kind != TokenKind::Word && at->kind != TokenKind::QuotedName) return {};
    std::vector<ast::Name> names;
    append_names(names, *at++, dialect);
    JsonColumn& column = columns.emplace_back(JsonColumn{names.back()});
    column.is_ordinality = take("for") && take("ordinality");
    if (column.is_ordinality) continue;
    if (at->kind != TokenKind::Word) return {};
    column.type.name = to_lower(at++->span.text());
    std::vector<int>& sizes = column.type.arguments;
    for (bool more = take("("); more; more = take(",")) {
      if (at->kind != TokenKind::Number || at->span.text().size() > 5) return {};
      sizes.push_back(static_cast<int>(std::strtol(std::string(at++->span.text()).c_str(), nullptr, 10)));
    }
    if (!sizes.empty() && !take(")")) return {};
    column.is_json = take("format") && take("json");
    if (!take("path") || at->kind != TokenKind::String) return {};
    column.path = string_value(*at++, dialect);
  } while (take(","));
  return take(")") && at->kind == TokenKind::End ? columns : std::vector<JsonColumn>();
}

}  // namespace mergelint::syntax
