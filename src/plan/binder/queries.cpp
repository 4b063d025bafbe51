// Binds whole queries and their CTEs, recursive ones too.

#include <fmt/format.h>

#include <algorithm>

#include "plan/binder/binder.hpp"
#include "plan/walk.hpp"
#include "text/overloaded.hpp"
#include "text/ranges.hpp"

namespace mergelint::plan {
namespace {

Bound bind_values(Binder& binder, const Scope* outer, const ast::Values& syntax, Span span) {
  const Scope scope(outer);
  Values values;
  const size_t width = syntax.rows.empty() ? 0 : syntax.rows.front().size();
  for (const auto& row : syntax.rows) {
    values.rows.push_back(bind_exprs(binder, scope, row));
    if (row.size() == width) continue;
    binder.invalid(fmt::format("this row has {} values, but the first has {}", row.size(), width),
                   row.empty() ? span : row.front()->span);
    values.rows.back().resize(width, make_constant(binder, Value()));
  }
  Bound bound{.placed = width};
  bound.columns.reserve(width);
  std::vector<ExprPtr*> cells(values.rows.size());
  for (size_t i = 0; i < width; ++i) {
    for (size_t row = 0; row < cells.size(); ++row) cells[row] = &values.rows[row][i];
    const Unified unified = unify(binder, cells, Purpose::Combine);
    const std::string name =
        std::string(binder.facts.values_prefix) + std::to_string(static_cast<int>(i) + binder.facts.values_first);
    const bool known = unified.known && unified.type.kind != TypeKind::Unknown;
    const ColumnId id = binder.add_column({name, name, unified.type, known, false, (*cells[0])->span}, unified.slot);
    bound.columns.emplace_back(name, name, id);
  }
  return with_rel(std::move(bound), std::move(values), span);
}

std::vector<Bound> bind_inputs(Binder& binder, const Scope* outer, std::span<const ast::QueryPtr> queries) {
  return transformed(queries, [&](const ast::QueryPtr& query) { return bind_query(binder, outer, *query); });
}

/// Binds a CTE that is a UNION whose last input may read the CTE itself.
Bound bind_recursive(Binder& binder, const Scope* outer, const ast::Cte& syntax, const ast::SetOperation& operation) {
  const std::span<const ast::QueryPtr> queries = operation.inputs;
  std::vector<Bound> inputs = bind_inputs(binder, outer, queries.first(1));
  Cte self{.key = syntax.name.key, .bound = inputs.front(), .recursion = binder.recursions++};
  if (self.bound.is_fully_placed()) rename_columns(binder, self.bound, syntax.columns, syntax.name.span);
  const size_t position = binder.ctes.size();
  binder.ctes.push_back(self);
  std::vector<Bound> steps;
  for (const ast::QueryPtr& query : queries.subspan(1)) {
    binder.ctes[position].read_itself = false;
    Bound input = bind_query(binder, outer, *query);
    (binder.ctes[position].read_itself ? steps : inputs).push_back(std::move(input));
  }
  binder.ctes.pop_back();
  if (steps.empty()) return combine(binder, operation, std::move(inputs));

  const auto as_one = [&](std::vector<Bound>& parts) {
    return parts.size() == 1 ? parts.front() : combine(binder, operation, std::move(parts));
  };
  std::vector<Bound> halves{as_one(inputs), as_one(steps)};
  Bound bound = align(binder, operation, halves);
  if (bound.columns.size() != self.bound.columns.size()) binder.unmodelled("this recursion", syntax.name.span);
  return with_rel(std::move(bound), Recursion{*self.recursion, halves[0].rel, halves[1].rel, operation.all},
                  operation.keyword);
}

Bound bind_cte_body(Binder& binder, const Scope* outer, const ast::Cte& syntax, bool recursive) {
  if (!syntax.query) return read_unmodelled(binder, "a CTE that changes a table", syntax.name.span);
  const ast::Query& query = *syntax.query;
  const auto* operation = std::get_if<ast::SetOperation>(&query.body);
  if (!recursive || operation == nullptr || operation->op != ast::SetOperation::Op::Union || !query.with.ctes.empty()) {
    return bind_query(binder, outer, query);
  }
  return bind_ordering(binder, outer, query, bind_recursive(binder, outer, syntax, *operation));
}

}  // namespace

void project(Binder& binder, Bound& bound, std::vector<ExprPtr> values, Span span) {
  for (size_t i = 0; i < values.size(); ++i) {
    Visible& column = bound.columns[i];
    column.id = binder.add_column(*values[i], column.name, column.key, binder.result.columns[column.id].span);
  }
  bound.rel = make_rel(Project{bound.rel, std::move(values)}, bound.column_ids(), span);
}

void rename_columns(Binder& binder, Bound& bound, std::span<const ast::Name> names, Span span) {
  if (names.size() > bound.placed) {
    if (bound.is_fully_placed()) {
      binder.invalid(fmt::format("{} names are given for {} columns", names.size(), bound.columns.size()), span);
    }
    bound =
        read_unmodelled(binder, "a list of names for columns that are not known", span, Problem::Cause::UnknownColumns);
    for (const ast::Name& name : names) binder.inference.add_column(*bound.star_sources[0][0], name, false);
    return;
  }
  if (names.empty()) return;
  for (size_t i = 0; i < names.size(); ++i) bound.columns[i].rename(names[i]);
  project(binder, bound, binder.read_all(bound.column_ids()), span);
}

void bind_with(Binder& binder, const Scope* outer, const ast::With& with) {
  for (const ast::Cte& syntax : with.ctes) {
    const size_t mark = binder.outer_reads.size();
    Cte cte{.key = syntax.name.key};
    cte.bound = bind_cte_body(binder, outer, syntax, with.recursive || binder.facts.implicit_recursion);
    rename_columns(binder, cte.bound, syntax.columns, syntax.name.span);
    if (outer != nullptr) {
      std::copy_if(binder.outer_reads.begin() + static_cast<std::ptrdiff_t>(mark), binder.outer_reads.end(),
                   std::back_inserter(cte.outer_reads), [&](const auto& read) { return read.second <= outer->depth; });
    }
    const auto is_being_bound = [](const Cte& each) { return each.recursion.has_value(); };
    const bool reads_last_round =
        std::ranges::any_of(binder.ctes, is_being_bound) && has_node<Previous>(*cte.bound.rel);
    cte.define({.kind = Definition::Kind::Cte,
                .name = syntax.name.text,
                .correlated = !cte.outer_reads.empty() || reads_last_round,
                .span = syntax.query ? syntax.query->span : syntax.name.span});
    binder.ctes.push_back(std::move(cte));
  }
}

Bound read_cte(Binder& binder, Cte& cte, Span span) {
  Bound bound = cte.bound;
  binder.limits.read(bound.height);
  for (Visible& column : bound.columns) {
    const Column& old = binder.result.columns[column.id];
    column.id = binder.add_column({column.name, column.key, old.type, old.type_known, old.rest, old.span},
                                  binder.slots[column.id]);
  }
  binder.outer_reads.insert(binder.outer_reads.end(), cte.outer_reads.begin(), cte.outer_reads.end());
  cte.read_itself = cte.recursion.has_value();
  if (cte.recursion) return with_rel(std::move(bound), Previous{*cte.recursion}, span);
  return with_rel(std::move(bound), Shared{cte.definition}, span);
}

Bound bind_query(Binder& binder, const Scope* outer, const ast::Query& query) {
  for (const ast::Unparsed& part : query.unparsed) binder.result.unparsed.push_back(&part);
  const size_t visible_ctes = binder.ctes.size();
  const SizeLimits::Level around = binder.limits.enter_query(query.span);
  bind_with(binder, outer, query.with);
  const auto ordered = [&](Bound input) { return bind_ordering(binder, outer, query, std::move(input)); };
  Bound bound =
      std::visit(Overloaded{
                     [&](const ast::Select& select) { return bind_select(binder, outer, query, select); },
                     [&](const ast::Values& values) { return ordered(bind_values(binder, outer, values, query.span)); },
                     [](const ast::Verbatim&) -> Bound { throw std::logic_error("only parsed SQL can be bound"); },
                     [&](const ast::SetOperation& operation) {
                       return ordered(combine(binder, operation, bind_inputs(binder, outer, operation.inputs)));
                     },
                     [&](const ast::QueryPtr& inner) { return ordered(bind_query(binder, outer, *inner)); },
                 },
                 query.body);
  binder.ctes.resize(visible_ctes);
  bound.height = binder.limits.leave_query(around, query.span);
  return bound;
}

}  // namespace mergelint::plan
