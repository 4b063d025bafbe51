#include "generate/tables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "generate/request.hpp"
#include "syntax/ast/ast.hpp"
#include "syntax/print/names.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "text/ranges.hpp"
#include "transpile/job.hpp"

namespace mergelint::generate {
namespace {

bool is_dotted_name(std::string_view typed, Dialect dialect) {
  FragmentBuilder builder;
  builder.generate(typed, {});
  const auto fragment = builder.finish();
  uint32_t end = 0;
  for (const syntax::Token& token : syntax::scan(fragment->whole(), dialect)) {
    if (token.kind == syntax::TokenKind::End) break;
    const bool is_part = token.kind == syntax::TokenKind::Word || token.kind == syntax::TokenKind::QuotedName;
    if (token.span.begin != end || !(is_part || token.span.text() == ".")) return false;
    end = token.span.end;
  }
  return end == typed.size() && !typed.empty() && typed.front() != '.' && typed.back() != '.';
}

/// A column keeps what is declared of it.
void take_view_columns(catalog::Table& view, Dialect dialect) {
  const catalog::Table queried = transpile::view_as_table(view, *view.contents.catalog, dialect);
  const std::vector<catalog::Column> declared = std::exchange(view.columns, {});
  view.open = queried.open;
  for (const catalog::Column& column : queried.columns) {
    if (column.key.empty()) continue;
    const auto own = std::ranges::find(declared, column.key, &catalog::Column::key);
    view.columns.push_back(own != declared.end() ? *own : catalog::Column{.name = column.name, .key = column.key});
    view.columns.back().type = column.type;
    view.columns.back().type_known = column.type_known;
  }
}

}  // namespace

std::optional<size_t> NamedTable::find(std::string_view typed, Dialect dialect) const {
  const auto exact = std::ranges::find(table.columns, typed, &catalog::Column::name);
  if (exact != table.columns.end()) return static_cast<size_t>(exact - table.columns.begin());
  return find_like(typed_column(typed, dialect));
}

size_t NamedTable::require(std::string_view typed, std::string_view flag, Dialect dialect) const {
  if (const std::optional<size_t> index = find(typed, dialect)) return *index;
  const std::vector<std::string> names = transformed(table.columns, &catalog::Column::name);
  throw Refusal("{} names {}, but the columns of {} are {}", flag, typed, sql, fmt::join(names, ", "));
}

std::optional<size_t> NamedTable::find_like(const catalog::Column& other) const {
  if (const std::optional<size_t> index = table.find_column(other.key)) return index;
  const auto is_alike = [&](const catalog::Column& column) { return equals_ignoring_case(column.name, other.name); };
  if (std::ranges::count_if(table.columns, is_alike) != 1) return std::nullopt;
  return static_cast<size_t>(std::ranges::find_if(table.columns, is_alike) - table.columns.begin());
}

std::string object_sql(std::string_view typed, std::string_view flag, Dialect dialect) {
  typed = trim(typed);
  if (!is_dotted_name(typed, dialect)) {
    throw InputError(fmt::format("{}: '{}' is not a name on {}; a part with blanks or signs needs quotes, as in {}",
                                 flag, typed, engine_name(dialect), syntax::quote_name("a b", dialect)));
  }
  const ast::QualifiedName name = syntax::parse_name(typed, dialect);
  std::vector<std::string> parts;
  bool is_reserved = false;
  for (const ast::Name& part : name.parts) {
    parts.push_back(part.placeholder ? part.text : syntax::spell_name(part.text, part.key, dialect));
    is_reserved = is_reserved || (!part.quoted && parts.back() != part.text);
  }
  return is_reserved ? fmt::format("{}", fmt::join(parts, ".")) : std::string(typed);
}

NamedTable find_table(const catalog::Catalog& catalog, std::string_view typed, std::string_view flag, Dialect dialect) {
  const auto look_up = [&](const std::string& sql) {
    return NamedTable{sql, *catalog.find(syntax::parse_name(sql, dialect))};
  };
  NamedTable found = look_up(object_sql(typed, flag, dialect));
  // A shell takes the quotes off "Orders".
  if (!found.table.defined && typed.find_first_of("\"`[") == std::string_view::npos) {
    const size_t last = typed.rfind('.') + 1;
    const std::string name(typed.substr(last));
    NamedTable exact = look_up(std::string(typed.substr(0, last)) + syntax::quote_name(name, dialect));
    if (exact.table.defined) found = std::move(exact);
  }
  if (found.table.kind == catalog::Table::Kind::View && found.table.contents.query != nullptr) {
    take_view_columns(found.table, dialect);
  }
  return found;
}

catalog::Column typed_column(std::string_view typed, Dialect dialect) {
  typed = trim(typed);
  if (typed.empty()) throw InputError("a column's name is empty");
  const ast::QualifiedName name = syntax::parse_name(typed, dialect);
  if (is_dotted_name(typed, dialect) && name.parts.size() == 1)
    return {.name = name.last().text, .key = name.last().key};
  const bool keeps_case = lexicon(dialect).name_case != Lexicon::NameCase::Ignored;
  return {.name = std::string(typed), .key = keeps_case ? '"' + std::string(typed) : to_lower(typed)};
}

std::string column_sql(const catalog::Column& column, Dialect dialect) {
  const std::string_view written = column.origin ? column.origin.text() : "";
  const bool was_quoted = written.find_first_of("\"`[") == 0 && written.substr(1, written.size() - 2) == column.name;
  return was_quoted ? syntax::quote_name(column.name, dialect) : syntax::spell_name(column.name, column.key, dialect);
}

const ast::Expr* uncast_default(const catalog::Column& column) {
  const ast::Expr* value = column.default_value;
  while (value != nullptr && value->as<ast::Cast>() != nullptr) value = value->as<ast::Cast>()->operand.get();
  return value;
}

}  // namespace mergelint::generate
