#include "catalog/declaration.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "syntax/scan/scanner.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "text/ranges.hpp"

namespace mergelint::catalog {
namespace {

std::string_view keyword_of(Declaration::Kind kind) {
  if (kind == Declaration::Kind::Immutable) return "immutable";
  return kind == Declaration::Kind::Cluster ? "cluster" : "unique";
}

/// The first of `wanted` that is outside quotes and template braces.
size_t find_unquoted(std::string_view text, std::string_view wanted) {
  char closing = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (closing != 0) {
      if (c == closing) closing = 0;
    } else if (wanted.find(c) != std::string_view::npos) {
      return i;
    } else if (c == '"' || c == '`') {
      closing = c;
    } else if (c == '[' || c == '{') {
      closing = c == '[' ? ']' : '}';
    }
  }
  return std::string_view::npos;
}

}  // namespace

std::optional<Declaration> parse_declaration(std::string_view text, Dialect dialect, Span origin,
                                             const SearchPath& search_path) {
  text = trim(text);
  const std::string word = to_lower(text.substr(0, text.find_first_of(" \t(")));
  Declaration declaration{.origin = origin};
  if (word == "immutable") {
    declaration.kind = Declaration::Kind::Immutable;
  } else if (word == "cluster") {
    declaration.kind = Declaration::Kind::Cluster;
  } else if (word == "determines") {
    declaration.kind = Declaration::Kind::Determines;
  } else if (word != "unique") {
    return std::nullopt;
  }
  const bool has_arrow = declaration.kind == Declaration::Kind::Determines;
  const auto malformed = [&](std::string_view cause) {
    const std::string_view columns = has_arrow ? "column, ... -> column, ..." : "column, ...";
    return SqlError(ErrorCode::Syntax, fmt::format("{}: write `{} table({})`", cause, word, columns), origin);
  };
  text.remove_prefix(word.size());
  const size_t open = find_unquoted(text, "(");
  if (open == std::string_view::npos) throw malformed("the declaration has no column list");
  declaration.table = syntax::parse_name(trim(text.substr(0, open)), dialect, origin);
  if (declaration.table.empty()) throw malformed("the declaration names no table");
  declaration.path = search_path.complete(declaration.table);
  text.remove_prefix(open + 1);
  for (bool closed = false; !closed;) {
    const size_t end = find_unquoted(text, has_arrow && declaration.determinants == 0 ? ",()-" : ",()");
    if (end == std::string_view::npos) throw malformed("the declaration's column list is not closed");
    const ast::QualifiedName column = syntax::parse_name(trim(text.substr(0, end)), dialect, origin);
    if (column.parts.size() != 1 || text[end] == '(') throw malformed("a declaration lists plain column names");
    declaration.columns.push_back(column.last());
    closed = text[end] == ')';
    const bool at_arrow = text.substr(end).starts_with("->");
    if (text[end] == '-' && !at_arrow) throw malformed("a declaration lists plain column names");
    if (at_arrow) declaration.determinants = declaration.columns.size();
    text.remove_prefix(end + (at_arrow ? 2 : 1));
  }
  if (has_arrow && declaration.determinants == 0) throw malformed("the declaration has no arrow");
  return declaration;
}

std::string declaration_comment(Declaration::Kind kind, std::string_view table,
                                const std::vector<std::string>& columns) {
  return fmt::format("-- mergelint: {} {}({})", keyword_of(kind), table, fmt::join(columns, ", "));
}

void apply(const Declaration& declaration, Table& table) {
  using Kind = Declaration::Kind;
  const Kind kind = declaration.kind;
  const std::vector<std::string> keys = transformed(declaration.columns, &ast::Name::key);
  // A fact about a column that the table lacks is about another table of this name, or is out of date.
  if (!table.open && !table.find_columns(keys)) return;
  for (const ast::Name& name : declaration.columns) {
    Column& column = table.infer_column(name.text, name.key);
    if (kind == Kind::Immutable) column.immutable = declaration.origin;
    const bool not_null = kind == Kind::Unique || kind == Kind::Immutable || kind == Kind::NotNull;
    if (not_null) column.declared_not_null = declaration.origin;
    if (not_null && column.not_null != Trust::Enforced) column.not_null = Trust::Declared;
  }
  if (kind == Kind::Unique || kind == Kind::UniqueOrNull) {
    table.keys.push_back({.columns = keys,
                          .trust = Trust::Declared,
                          .nulls_repeat = kind == Kind::UniqueOrNull,
                          .origin = declaration.origin});
  } else if (kind == Kind::Determines) {
    const auto arrow = keys.begin() + static_cast<ptrdiff_t>(declaration.determinants);
    table.dependencies.push_back({{keys.begin(), arrow}, {arrow, keys.end()}, declaration.origin});
  } else if (kind == Kind::Cluster) {
    Layout layout{.kind = Layout::Kind::Declared, .origin = declaration.origin};
    for (const std::string& key : keys) layout.parts.push_back({.column = key});
    table.layouts = {layout};
  }
}

}  // namespace mergelint::catalog
