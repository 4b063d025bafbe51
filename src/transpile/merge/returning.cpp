// RETURNING and OUTPUT.

#include <algorithm>
#include <iterator>

#include <fmt/format.h>
#include "dialect/execution.hpp"
#include "plan/walk.hpp"
#include "syntax/print/print.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/ranges.hpp"
#include "transpile/merge/change.hpp"

namespace mergelint::transpile {
namespace {

/// Makes the row as it was and as it is readable, as far as the engine shows them.
void bind_changed_rows(Writer& writer, const ast::Statement& change, const Destination& destination,
                       const plan::Returning& returning) {
  const auto* merge = change.as<ast::Merge>();
  const bool may_delete = merge != nullptr
                              ? std::ranges::count(merge->clauses, ast::Action::Delete, &ast::MergeClause::action) > 0
                              : change.as<ast::Delete>() != nullptr;
  const bool always_deletes = may_delete && merge == nullptr;
  const bool is_output = has_form(writer.to, "output");
  const Sql action = merge != nullptr ? phrase(writer.to, "merge action") : Sql{};
  writer.bindings[returning.action] = {action};
  for (size_t i = 0; i < destination.range.columns.size(); ++i) {
    Binding& own = writer.bindings[destination.range.columns[i]];
    if (own.name.empty()) continue;
    const auto of_row = [&](std::string_view row) {
      return has_form(writer.to, row) ? column_sql(phrase(writer.to, row), own.name) : Sql{};
    };
    const Sql before = change.as<ast::Insert>() != nullptr ? Sql{"NULL"} : of_row("old row");
    const Sql after = always_deletes ? Sql{"NULL"} : of_row("new row");
    if (is_output) {
      own.sql = always_deletes ? before : may_delete ? when(infix(action, "=", "'DELETE'"), before, after) : after;
      own.bare_at = -1;
    } else if (change.as<ast::Insert>() != nullptr) {
      own.sql = column_sql(own.name);
    }
    writer.bindings[returning.old_row[i]] = {always_deletes ? own.sql : before};
    writer.bindings[returning.new_row[i]] = {may_delete ? after : own.sql};
  }
}

/// The columns of its table that OUTPUT INTO fills.
std::vector<catalog::Column> filled_columns(const Writer& writer, const catalog::Table& table,
                                            const ast::Returning& syntax) {
  std::vector<catalog::Column> columns;
  for (const syntax::Token& token :
       syntax::scan({syntax.span.fragment, syntax.into.span.end, syntax.span.end}, writer.from)) {
    if (token.spells("output")) refuse(token.span, "a second OUTPUT is not translated");
    if (token.kind != syntax::TokenKind::Word && token.kind != syntax::TokenKind::QuotedName) continue;
    const ast::Name name = syntax::parse_name(token.span.text(), writer.from).last();
    const std::optional<size_t> index = table.find_column(name.key);
    if (!index && !table.open) refuse(token.span, "{} has no column {}", table.name, name.text);
    columns.push_back(index ? table.columns[*index] : catalog::Column{.name = name.text, .key = name.key});
  }
  if (!columns.empty()) return columns;
  if (table.open) refuse({syntax.into.span, help::give_ddl}, "the columns of {} are not known", table.name);
  std::ranges::copy_if(table.columns, std::back_inserter(columns),
                       [](const catalog::Column& column) { return !column.identity && column.computed == nullptr; });
  return columns;
}

void set_returning(ast::Statement& change, const ast::Returning& written) {
  std::visit(
      [&](auto& node) {
        if constexpr (requires { node.returning = written; }) node.returning = written;
      },
      change.node);
}

/// WITH changed AS (the change, RETURNING its rows) INSERT INTO the table.
ast::Statement insert_returned(Writer& writer, ast::Statement change, const plan::Returning& returning,
                               const ast::Returning& syntax) {
  Job& job = writer.job;
  const catalog::TablePtr table = job.catalog_before(job.index).find(syntax.into);
  const std::vector<catalog::Column> columns = filled_columns(writer, *table, syntax);
  if (columns.size() != returning.values.size())
    refuse(syntax.span, "OUTPUT gives {} values for {} columns", returning.values.size(), columns.size());
  ast::Returning written;
  std::vector<std::string> names;
  for (const catalog::Column& column : columns) {
    Sql sql = stored(writer, *returning.values[names.size()], column.type_known ? column.type : Type{});
    // A bare NULL would leave the CTE as a text.
    if (sql.is_null() && column.type_known) sql = cast_to(writer, sql, column.type, syntax.span);
    written.items.push_back(select_item(sql, names.emplace_back(spell(column.name, column.key, writer.to))));
  }
  set_returning(change, written);
  std::vector<std::string> taken = writer.with != nullptr ? writer.with->names : std::vector<std::string>();
  for (const catalog::TablePtr& each : writer.statement.tables) taken.push_back(each->name);
  const std::string name = unused_name("changed", taken);
  const std::vector<syntax::PrintedLine> lines = within_length(job, [&] {
    return syntax::print_lines(change, writer.to, [](Span) { return syntax::Anchor::None; }, job.most_bytes);
  });
  const std::string body = fmt::format("{}", fmt::join(transformed(lines, &syntax::PrintedLine::text), "\n  "));
  ast::Insert insert{.table = object_name(job.tables.write(syntax.into, table)),
                     .columns = name_list(names),
                     .rows = build::select({{build::star()}}, table_sql(name))};
  insert.with.ctes.push_back({build::verbatim_name(name), {}, build::verbatim_query(body)});
  return {std::move(insert)};
}

}  // namespace

void add_returning(Writer& writer, Statements& change, const Destination& destination, const plan::Returning& returning,
                   const ast::Returning& syntax) {
  const bool is_output = has_form(writer.to, "output");
  if (!is_output && !has_form(writer.to, "returning")) writer.lacks(syntax.span, "RETURNING or OUTPUT");
  if (!syntax.into.empty() && !syntax.output) refuse(syntax.span, "returning rows into variables is not translated");
  if (!syntax.into.empty() && !writer.offers(Construct::ChangeInWith))
    writer.lacks(syntax.span, "way to store the rows that a change returns");
  if (change.size() != 1)
    refuse(syntax.span, "this change must become several statements, which cannot return its rows");
  bind_changed_rows(writer, change.front(), destination, returning);
  const auto is_foreign = [&](const plan::ColumnRef& column) {
    return column.id != returning.action && !plan::find_position(destination.range.columns, column.id) &&
           !plan::find_position(returning.old_row, column.id) && !plan::find_position(returning.new_row, column.id);
  };
  for (const plan::ExprPtr& item : returning.values) {
    if (execution(writer.to).returns_only_target &&
        (plan::has_node<plan::Subquery>(*item) || plan::has_node<plan::ColumnRef>(*item, is_foreign)))
      writer.lacks(item->span, "way to return a subquery, or a column of another table than the one that changes");
  }
  if (!syntax.into.empty()) {
    // The executor can compare the rows, but not store them.
    writer.job.needs_stand_ins = true;
    if (!writer.job.writes_stand_ins) {
      change.front() = insert_returned(writer, change.front(), returning, syntax);
      return;
    }
  }
  ast::Returning written{.output = is_output};
  for (size_t i = 0; i < returning.values.size(); ++i) {
    const Sql sql = value(writer, *returning.values[i]);
    const std::string name = returning.names[i].empty() ? "" : spell(returning.names[i], {}, writer.to);
    const std::string text = writer.text(sql);
    const bool is_named = sql.as<ast::Reference>() != nullptr && (text == name || text.ends_with("." + name));
    written.items.push_back(select_item(sql, is_named ? "" : name));
  }
  set_returning(change.front(), written);
}

}  // namespace mergelint::transpile
