// Binds INSERT, UPDATE and DELETE.

#include <fmt/format.h>

#include <algorithm>

#include "plan/binder/binder.hpp"
#include "plan/lowering.hpp"

namespace mergelint::plan {
namespace {

using Columns = std::vector<std::optional<size_t>>;

/// Literal rows take their types from the columns that they fill, not from each other.
Bound bind_inserted_values(Binder& binder, const BoundTarget& target, const Columns& columns, const ast::Values& syntax,
                           Span span) {
  const Scope scope;
  Values values;
  for (const auto& row : syntax.rows) {
    if (row.size() != columns.size()) {
      binder.invalid(fmt::format("{} values are given for {} columns", row.size(), columns.size()),
                     row.empty() ? span : row.front()->span);
      continue;
    }
    std::vector<ExprPtr>& cells = values.rows.emplace_back();
    for (size_t i = 0; i < row.size(); ++i) {
      cells.push_back(bind_written_value(binder, scope, target, columns[i], *row[i]));
      if (columns[i]) expect_column(binder, *cells.back(), target.target.scan->columns[*columns[i]]);
    }
  }
  Bound bound{.placed = columns.size()};
  for (size_t i = 0; i < columns.size(); ++i) bound.columns.push_back({.id = binder.add_column(Column{.span = span})});
  return with_rel(std::move(bound), std::move(values), span);
}

Columns implied_columns(Binder& binder, const BoundTarget& target, size_t count, Span span) {
  const auto implicit = implicit_columns(binder, target, count, span);
  return implicit ? Columns(implicit->begin(), implicit->end()) : Columns(count);
}

/// Pairs a query's columns with the target's by name: for BY NAME, and as a guess where a `*` without DDL hides their
/// order. A name that does not fit a guess is no mistake.
Columns columns_by_name(Binder& binder, const BoundTarget& target, const Bound& rows, Span span, bool is_guess) {
  Columns columns;
  for (const Visible& column : rows.columns) {
    const Range::Matches found = target.range.find(column.key);
    std::optional<size_t> index;
    if (!found.empty()) {
      index = found.first;
    } else if (column.key != "*" && !column.key.empty() && (!is_guess || target.target.table->open)) {
      index = written_column(binder, target, {{{.text = column.name, .key = column.key, .span = span}}, span}).index;
    }
    columns.push_back(is_guess && std::ranges::count(columns, index) > 0 ? std::nullopt : index);
  }
  return columns;
}

Insert insert_rows(Binder& binder, const BoundTarget& target, Columns columns, const ast::Query* query, bool by_name) {
  binder.inference.postpone_types();
  Insert insert{.target = target.target};
  if (query != nullptr) {
    const auto* values = std::get_if<ast::Values>(&query->body);
    Bound rows;
    const bool is_sliced = query->limit.count || query->limit.offset;
    if (values != nullptr && !values->rows.empty() && query->with.ctes.empty() && !is_sliced) {
      if (columns.empty()) columns = implied_columns(binder, target, values->rows.front().size(), query->span);
      rows = bind_inserted_values(binder, target, columns, *values, query->span);
    } else {
      rows = bind_query(binder, nullptr, *query);
      if (by_name || !rows.is_fully_placed()) {
        if (!by_name)
          binder.unmodelled("an INSERT of columns whose order is not known", query->span, true,
                            Problem::Cause::UnknownOrder);
        columns = columns_by_name(binder, target, rows, query->span, !by_name);
      } else if (columns.empty()) {
        columns = implied_columns(binder, target, rows.columns.size(), query->span);
      }
    }
    if (columns.size() != rows.columns.size()) {
      binder.invalid(fmt::format("{} values are given for {} columns", rows.columns.size(), columns.size()),
                     query->span);
      columns.clear();
    }
    insert.rows = rows.rel;
    for (size_t i = 0; i < columns.size(); ++i) {
      if (columns[i]) assign(binder, target, insert.assignments, {*columns[i], binder.read(rows.columns[i].id)});
    }
  }
  add_defaults(binder, target, insert.assignments);
  return insert;
}

}  // namespace

Joined bind_joined(Binder& binder, const ast::With& with, const ast::Relation& target, const ast::RelationPtr& from) {
  bind_with(binder, nullptr, with);
  Joined joined;
  const auto [repeated, is_plain, tables, conditions] = repeated_target(target, from, binder.dialect);
  const bool is_taken_out = repeated != nullptr && is_plain;
  joined.target = bind_target(binder, is_taken_out ? *repeated : target);
  if (is_taken_out) {
    joined.conditions = conditions;
    if (binder.request.from_items != nullptr)
      binder.request.from_items->push_back({joined.target.target.scan, repeated});
    Join join;
    std::vector<ColumnId> columns;
    for (const ast::Relation* table : tables) {
      if (table == repeated) continue;
      const RelPtr rel = bind_relation(binder, joined.scope, nullptr, *table);
      columns.insert(columns.end(), rel->columns.begin(), rel->columns.end());
      if (join.first) join.steps.push_back({.kind = Join::Kind::Inner, .right = rel, .span = table->span});
      if (!join.first) join.first = rel;
    }
    joined.from = join.steps.empty() ? join.first : make_rel(std::move(join), std::move(columns), from->span);
  } else {
    if (from) joined.from = bind_relation(binder, joined.scope, nullptr, *from);
    if (repeated != nullptr) binder.unmodelled("this join to the target of an UPDATE or DELETE", from->span);
  }
  joined.scope.ranges.insert(joined.scope.ranges.begin(), joined.target.range);
  return joined;
}

ExprPtr bind_where(Binder& binder, const Joined& joined, const ast::ExprPtr& where) {
  std::vector<ExprPtr> tests;
  tests.reserve(joined.conditions.size() + 1);
  for (const ast::ExprPtr& on : joined.conditions) tests.push_back(bind_condition(binder, joined.scope, on));
  if (where) tests.push_back(bind_condition(binder, joined.scope, where));
  return tests.empty() ? nullptr : make_logical(Logical::Op::And, tests, tests.back()->span);
}

Clause insert_clause(const ast::Merge& syntax, const Insert& insert, bool incomplete) {
  const bool lists_columns = !syntax.insert->columns.empty() || syntax.insert->by_name;
  return {.match = Match::NotMatched,
          .action = Action::Insert,
          .assignments = insert.assignments,
          .incomplete = incomplete,
          .column_list = lists_columns ? Clause::ColumnList::Written : Clause::ColumnList::Omitted,
          .span = syntax.keyword.through(syntax.target.span),
          .head = syntax.keyword};
}

Insert bind_inserted_rows(Binder& binder, const BoundTarget& target, const ast::Insert& syntax) {
  bind_with(binder, nullptr, syntax.with);
  if (!syntax.unmodelled.empty()) binder.unmodelled(syntax.unmodelled, syntax.table.span);
  Columns columns;
  for (const ast::Name& name : syntax.columns)
    columns.push_back(written_column(binder, target, {{name}, name.span}).index);
  Insert insert = insert_rows(binder, target, std::move(columns), syntax.rows.get(), syntax.by_name);
  if (!insert.rows) insert.rows = make_rel(Values{{{}}}, {}, {});
  insert.overwrite = syntax.overwrite;
  return insert;
}

Insert bind_insert(Binder& binder, const ast::Insert& syntax) {
  const BoundTarget target = bind_target(binder, syntax.table);
  Insert insert = bind_inserted_rows(binder, target, syntax);
  insert.returning = bind_returning(binder, Scope(target.range), target, syntax.returning);
  return insert;
}

Insert bind_fill(Binder& binder, const catalog::TablePtr& table, const ast::Query* query) {
  // In a running script the query may read the table that this one replaces, which has the same id but other columns.
  const auto keep_apart = [&] {
    if (!binder.catalog->is_partial()) binder.inference.forget(table->id);
  };
  keep_apart();
  const BoundTarget target = bind_target(binder, table, {}, std::nullopt);
  keep_apart();
  return insert_rows(binder, target, {}, query, false);
}

Update bind_update(Binder& binder, const ast::Update& syntax) {
  const Joined joined = bind_joined(binder, syntax.with, syntax.target, syntax.from);
  Update update{.target = joined.target.target, .from = joined.from};
  update.assignments = bind_assignments(binder, joined.scope, joined.target, syntax.assignments);
  update.where = bind_where(binder, joined, syntax.where);
  update.returning = bind_returning(binder, joined.scope, joined.target, syntax.returning);
  return update;
}

Delete bind_delete(Binder& binder, const ast::Delete& syntax) {
  const Joined joined = bind_joined(binder, syntax.with, syntax.target, syntax.from);
  Delete deletion{.target = joined.target.target, .from = joined.from};
  deletion.where = bind_where(binder, joined, syntax.where);
  deletion.returning = bind_returning(binder, joined.scope, joined.target, syntax.returning);
  return deletion;
}

}  // namespace mergelint::plan
