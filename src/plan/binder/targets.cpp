// Binds the table that a statement writes: its assignments, defaults, checks and RETURNING.

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "plan/binder/binder.hpp"
#include "text/ranges.hpp"

namespace mergelint::plan {
namespace {

/// Binds a default, check or computed column over the target's columns. Its problems are not the statement's.
ExprPtr bind_over_target(Binder& binder, const Range& range, const ast::Expr& expr) {
  const size_t mentions = binder.result.table_mentions.size();
  ++binder.expansion_depth;
  const Dialect own = std::exchange(binder.dialect, binder.request.ddl_dialect.value_or(binder.dialect));
  ExprPtr value = bind_expr(binder, Scope(range), expr);
  binder.dialect = own;
  --binder.expansion_depth;
  binder.result.table_mentions.resize(mentions);
  return value;
}

/// A layout may name a pseudo-column, such as BigQuery's _PARTITIONDATE, which must not make the table uncertain.
ExprPtr bind_layout_part(Binder& binder, const Range& range, const ast::Expr& expr) {
  Range columns = range;
  if (!range.is_open()) columns.star_sources.clear();
  const size_t problems = binder.result.problems.size();
  ExprPtr value = bind_over_target(binder, columns, expr);
  binder.result.problems.resize(problems);
  return value;
}

ExprPtr default_value(Binder& binder, const BoundTarget& target, size_t index) {
  const catalog::Table& table = *target.target.table;
  const catalog::Column& column = table.columns[index];
  if (column.identity) {
    const NextValue next{table.id + "." + column.key, column.identity->start, column.identity->step};
    return make_expr(next, column.type, column.type_known, {});
  }
  return column.default_value != nullptr ? bind_over_target(binder, Range(), *column.default_value) : nullptr;
}

/// `(a, b) = (SELECT ...)` reads the one subquery once for each column.
std::vector<ExprPtr> columns_of_subquery(Binder& binder, const Scope& scope, const ast::Query& syntax, Span span) {
  std::vector<ExprPtr> values;
  for (size_t i = 0, width = 1; i < width; ++i) {
    const size_t mark = binder.outer_reads.size();
    Bound query = bind_query(binder, &scope, syntax);
    width = query.columns.size();
    if (width == 0) break;
    const ExprPtr column = binder.read(query.columns[i].id);
    query.columns = {query.columns[i]};
    project(binder, query, {column}, span);
    Subquery subquery{.query = query.rel, .correlated = binder.outer_reads_since(mark, scope.depth)};
    values.push_back(make_expr(std::move(subquery), column->type, column->type_known, span));
  }
  return values;
}

bool qualifies(Binder& binder, const Range& target, std::span<const ast::Name> qualifier) {
  Scope scope(make_range({}, target.name));
  scope.ranges.front().table_id = target.table_id;
  return find_range(binder, scope, qualifier).first != nullptr;
}

Range copy_of_row(Binder& binder, const Range& row, const std::string& name, std::vector<ColumnId>& ids) {
  Range copy = row;
  copy.name = {name};
  copy.table_id.clear();
  copy.qualified_only = true;
  for (Visible& column : copy.columns) {
    column.id = binder.copy_column(column.id);
    ids.push_back(column.id);
  }
  return copy;
}

}  // namespace

BoundTarget bind_target(Binder& binder, const catalog::TablePtr& table, const ast::QualifiedName& name,
                        const std::optional<ast::Name>& alias) {
  binder.inference.mark_written(table->id);
  if (name.span) binder.result.table_mentions.push_back({table->id, name.span});
  if (table->kind == catalog::Table::Kind::View) binder.unmodelled("writing to a view", name.span, true);
  Bound scan = scan_table(binder, table, name.span);
  BoundTarget bound{.target = {.table = scan.rel->as<Scan>()->table, .scan = scan.rel}};
  bound.range = make_range(std::move(scan), alias ? path_of(*alias) : catalog::path_of(name));
  bound.range.is_target = true;
  if (!alias) bound.range.table_id = table->id;

  Target& target = bound.target;
  for (const catalog::Check& check : target.table->checks) {
    if (!check.enforced) continue;
    target.checks.push_back(as_condition(binder, bind_over_target(binder, bound.range, *check.condition)));
  }
  target.computed.reserve(target.table->columns.size());
  for (const catalog::Column& column : target.table->columns) {
    target.computed.push_back(column.computed != nullptr ? bind_over_target(binder, bound.range, *column.computed)
                                                         : nullptr);
  }
  for (const catalog::Layout& layout : target.table->layouts) {
    std::vector<ExprPtr>& parts = target.layouts.emplace_back();
    for (const catalog::Layout::Part& part : layout.parts) {
      ExprPtr value = part.expression != nullptr ? bind_layout_part(binder, bound.range, *part.expression)
                                                 : column_in(binder, bound.range, {part.column, part.column});
      parts.push_back(value ? value : make_opaque(part.column, {}, true, layout.origin));
    }
  }
  return bound;
}

BoundTarget bind_target(Binder& binder, const ast::QualifiedName& name, const std::optional<ast::Name>& alias) {
  return bind_target(binder, binder.find(name), name, alias);
}

BoundTarget bind_target(Binder& binder, const ast::Relation& relation) {
  const auto* ref = std::get_if<ast::TableRef>(&relation.node);
  const auto is_named = [&](const Cte& cte) { return ref->name.parts.size() == 1 && cte.key == ref->name.last().key; };
  if (ref == nullptr || std::ranges::any_of(binder.ctes, is_named)) {
    const Bound rows = read_unmodelled(binder, "writing to a query", relation.span);
    return bind_target(binder, rows.star_sources[0][0]->found, ref != nullptr ? ref->name : ast::QualifiedName{},
                       relation.alias);
  }
  binder.note_placeholders(ref->name.parts);
  return bind_target(binder, ref->name, relation.alias);
}

WrittenColumn written_column(Binder& binder, const BoundTarget& target, const ast::QualifiedName& name) {
  const std::span<const ast::Name> parts = name.parts;
  if (parts.size() > 1 && !qualifies(binder, target.range, parts.first(parts.size() - 1)) &&
      binder.facts.struct_fields) {
    binder.unmodelled("setting a field of a struct", name.span, true);
    return {};
  }
  const ast::Name& column = name.last();
  binder.has_placeholders |= column.placeholder;
  const Range::Matches found = target.range.find(column.key);
  if (found.count == 1 && !target.range.columns[found.first].guessed) return {found.first};
  const ExprPtr value = column_in(binder, target.range, column);
  if (!value) missing_column(binder, &target.range, column);
  if (!found.empty()) return {found.first};
  return {.slot = value ? slot_of(binder, *value) : std::nullopt};
}

void assign(Binder& binder, const BoundTarget& target, std::vector<Assignment>& assignments, Assignment assignment) {
  const ColumnId id = target.target.scan->columns[assignment.column];
  binder.assigned_at.resize(target.target.scan->columns.size());
  size_t& place = binder.assigned_at[assignment.column];
  if (place < assignments.size() && assignments[place].column == assignment.column) {
    binder.invalid(fmt::format("{} is given a value twice", binder.result.columns[id].name), assignment.span);
    return;
  }
  expect_column(binder, *assignment.value, id);
  place = assignments.size();
  assignments.push_back(std::move(assignment));
}

void assign(Binder& binder, const BoundTarget& target, std::vector<Assignment>& assignments,
            const WrittenColumn& column, ExprPtr value, Span span) {
  if (column.slot) inform(binder, *column.slot, *value);
  if (column.index) assign(binder, target, assignments, {*column.index, std::move(value), false, span});
}

ExprPtr bind_written_value(Binder& binder, const Scope& scope, const BoundTarget& target, std::optional<size_t> column,
                           const ast::Expr& value) {
  if (value.as<ast::Default>() == nullptr) return bind_expr(binder, scope, value);
  ExprPtr fallback = column ? default_value(binder, target, *column) : nullptr;
  if (!fallback && target.target.table->open) return make_opaque("default", {}, false, value.span);
  return fallback ? fallback : make_constant(binder, Value(), value.span);
}

std::vector<Assignment> bind_assignments(Binder& binder, const Scope& scope, const BoundTarget& target,
                                         const std::vector<ast::Assignment>& syntax) {
  std::vector<Assignment> assignments;
  assignments.reserve(syntax.size());
  std::vector<WrittenColumn> columns;
  std::vector<ExprPtr> values;
  for (const ast::Assignment& written : syntax) {
    if (const ast::Name& first = written.columns.front().last(); !first.quoted && first.text.starts_with('@')) {
      binder.unmodelled("setting a variable in an UPDATE", written.span, true);
      continue;
    }
    columns.clear();
    values.clear();
    for (const ast::QualifiedName& name : written.columns) columns.push_back(written_column(binder, target, name));
    const auto* row = row_items(*written.value);
    const auto* subquery = written.value->as<ast::Subquery>();
    if (columns.size() > 1 && subquery != nullptr) {
      values = columns_of_subquery(binder, scope, *subquery->query, written.value->span);
    } else if (columns.size() > 1 && row != nullptr) {
      for (const ast::ExprPtr& item : *row) {
        const auto column = values.size() < columns.size() ? columns[values.size()].index : std::nullopt;
        values.push_back(bind_written_value(binder, scope, target, column, *item));
      }
    } else {
      values.push_back(bind_written_value(binder, scope, target, columns.front().index, *written.value));
    }
    if (values.size() != columns.size()) {
      binder.invalid(fmt::format("{} columns are set from {} values", columns.size(), values.size()), written.span,
                     written.value->as<ast::Operation>() != nullptr);
      continue;
    }
    for (size_t i = 0; i < columns.size(); ++i) {
      assign(binder, target, assignments, columns[i], std::move(values[i]), written.columns[i].span);
    }
  }
  return assignments;
}

std::optional<std::vector<size_t>> implicit_columns(Binder& binder, const BoundTarget& target, size_t count,
                                                    Span span) {
  const catalog::Table& table = *target.target.table;
  if (table.open) {
    binder.unmodelled("an INSERT without a column list into a table without DDL", span, true,
                      Problem::Cause::UnknownOrder);
    return std::nullopt;
  }
  std::vector<size_t> columns;
  const bool fills_all = count == table.columns.size();
  for (size_t i = 0; i < table.columns.size(); ++i) {
    const catalog::Column& column = table.columns[i];
    const bool skipped = column.computed != nullptr || (column.identity && binder.facts.inserts_skip_identity);
    if (fills_all || !skipped || binder.facts.short_inserts) columns.push_back(i);
  }
  if (count > columns.size() || (count < columns.size() && !binder.facts.short_inserts)) {
    binder.invalid(fmt::format("{} values are given for the {} columns of {}", count, columns.size(), table.name), span,
                   !table.uncertain);
    return std::nullopt;
  }
  columns.resize(count);
  return columns;
}

void add_defaults(Binder& binder, const BoundTarget& target, std::vector<Assignment>& assignments) {
  std::vector<bool> given(target.target.table->columns.size());
  for (const Assignment& assignment : assignments) given[assignment.column] = true;
  for (size_t i = 0; i < given.size(); ++i) {
    if (given[i]) continue;
    if (ExprPtr value = default_value(binder, target, i)) assignments.push_back({i, std::move(value), true, {}});
  }
}

std::optional<Returning> bind_returning(Binder& binder, const Scope& visible, const BoundTarget& target,
                                        const std::optional<ast::Returning>& syntax) {
  if (!syntax) return std::nullopt;
  Returning returning;
  Scope scope = visible;
  std::rotate(scope.ranges.begin(), scope.ranges.begin() + 1, scope.ranges.end());
  for (Range& range : scope.ranges) {
    range.qualified_only = !range.is_target && !binder.facts.returning_star_has_source && !syntax->output;
  }
  scope.ranges.push_back(copy_of_row(binder, target.range, syntax->output ? "deleted" : "old", returning.old_row));
  scope.ranges.push_back(copy_of_row(binder, target.range, syntax->output ? "inserted" : "new", returning.new_row));
  returning.action = binder.add_column(
      {"merge_action", "merge_action", default_type(binder.dialect, TypeKind::Text), true, false, syntax->span});
  if (binder.in_merge) binder.merge_action = returning.action;
  Items items;
  bind_items(binder, scope, syntax->items, items);
  binder.merge_action = std::nullopt;
  returning.values = transformed(items.list, &Item::value);
  returning.names = transformed(items.list, &Item::name);
  return returning;
}

}  // namespace mergelint::plan
