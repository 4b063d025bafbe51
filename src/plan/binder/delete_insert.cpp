// Binds a DELETE and the INSERT that follows it as one MERGE, and a further INSERT as a MERGE that matches nothing.

#include <algorithm>

#include "plan/binder/binder.hpp"
#include "plan/walk.hpp"
#include "text/error.hpp"
#include "text/ranges.hpp"

namespace mergelint::plan {
namespace {

/// A query that only filters one table, view or CTE, and computes values from its rows.
struct Selection {
  RelPtr input;
  std::vector<ExprPtr> tests;
  std::vector<ExprPtr> values;
};

/// `as_set` where only which rows there are matters, not how often.
Selection selection_of(RelPtr rel, bool as_set) {
  if (as_set && rel->as<Distinct>()) rel = RelPtr(rel->as<Distinct>()->input);
  Selection found{rel};
  if (const auto* project = rel->as<Project>()) found = {project->input, {}, project->values};
  if (const auto* filter = found.input->as<Filter>()) {
    found.tests = conjuncts(filter->condition);
    found.input = RelPtr(filter->input);
  }
  return found;
}

bool give_same_rows(const Rel& a, const Rel& b) {
  if (a.as<Scan>() && b.as<Scan>())
    return a.as<Scan>()->table->id == b.as<Scan>()->table->id && a.columns.size() == b.columns.size();
  return a.as<Shared>() && b.as<Shared>() && a.as<Shared>()->definition == b.as<Shared>()->definition &&
         is_repeatable(a);
}

/// Turns an IN or EXISTS over these rows into the tests of a join, and gives the subquery's table. Else null.
RelPtr take_subquery(const Rel& rows, std::vector<ExprPtr>& tests) {
  for (size_t at = 0; at < tests.size(); ++at) {
    const ExprPtr test = tests[at];
    const auto* subquery = test->as<Subquery>();
    if (subquery == nullptr || (subquery->kind != Subquery::Kind::Any && subquery->kind != Subquery::Kind::Exists))
      continue;
    const Selection found = selection_of(subquery->query, true);
    if (!give_same_rows(*found.input, rows) || found.values.size() < subquery->operands.size()) continue;
    tests.erase(tests.begin() + static_cast<ptrdiff_t>(at));
    tests.insert(tests.end(), found.tests.begin(), found.tests.end());
    for (size_t i = 0; i < subquery->operands.size(); ++i)
      tests.push_back(make_condition(Compare{subquery->op, subquery->operands[i], found.values[i]}, test->span));
    return found.input;
  }
  return nullptr;
}

/// Where the DELETE matches against the very table that the INSERT reads, that table becomes the source.
bool match_by_keys(Binder& binder, Merge& merge, const RelPtr& from, std::vector<ExprPtr> tests) {
  const Selection inserted = selection_of(merge.source, false);
  const RelPtr source = from ? from : take_subquery(*inserted.input, tests);
  const auto is_plain = [](const ExprPtr& value) { return !has_node<Subquery>(*value); };
  if (!source || tests.empty() || inserted.values.empty() || !give_same_rows(*source, *inserted.input) ||
      !std::ranges::all_of(inserted.values, is_plain) || !std::ranges::all_of(inserted.tests, is_plain))
    return false;
  const std::vector<ExprPtr> columns = binder.read_all(source->columns);
  const auto of_source = [&](const ExprPtr& value) { return substituted(value, inserted.input->columns, columns); };
  Clause& clause = merge.clauses.back();
  for (Assignment& each : clause.assignments)
    each.value = of_source(substituted(each.value, merge.source->columns, inserted.values));
  if (!inserted.tests.empty())
    clause.guard = make_logical(Logical::Op::And, transformed(inserted.tests, of_source), inserted.tests.back()->span);
  merge.source = source;
  merge.on = make_logical(Logical::Op::And, tests, merge.deletion);
  merge.inserts_matched = true;
  return true;
}

/// Whether a DELETE with this FROM and WHERE removes the target's row; null if it removes all.
ExprPtr deletes_row(const Merge& merge, const RelPtr& from, const ExprPtr& where) {
  if (!from) return where;
  Subquery joins{.kind = Subquery::Kind::Exists, .query = make_filter(from, where)};
  for (const ColumnId id : where ? columns_read(*where) : std::vector<ColumnId>()) {
    if (find_position(merge.target.scan->columns, id)) joins.correlated.push_back(id);
  }
  return make_condition(std::move(joins), merge.deletion);
}

/// The INSERT alone, as a MERGE in which nothing matches.
Merge bind_append(Binder& binder, const ast::Merge& syntax, const BoundTarget& target) {
  const Insert insert = bind_inserted_rows(binder, target, *syntax.insert);
  Merge merge = merge_head(syntax, target.target);
  merge.source = insert.rows;
  merge.on = make_constant(binder, Value::boolean(false), syntax.deletion ? merge.deletion : merge.keyword);
  merge.clauses = {insert_clause(syntax, insert, insert.assignments.empty())};
  return merge;
}

}  // namespace

ExprPtr substituted(const ExprPtr& expr, const std::vector<ColumnId>& columns, const std::vector<ExprPtr>& values) {
  const auto* read = expr->as<ColumnRef>();
  if (read == nullptr)
    return map_operands(expr, [&](const ExprPtr& operand) { return substituted(operand, columns, values); });
  const std::optional<size_t> at = find_position(columns, read->id);
  if (!at) return expr;
  return with_span(*values[*at], values[*at]->span ? values[*at]->span : expr->span);
}

Merge bind_delete_insert(Binder& binder, const ast::Merge& syntax) {
  if (!syntax.deletion) return bind_append(binder, syntax, bind_target(binder, syntax.insert->table));
  const Joined joined = bind_joined(binder, syntax.deletion->with, syntax.deletion->target, syntax.deletion->from);
  const ExprPtr where = bind_where(binder, joined, syntax.deletion->where);
  binder.ctes.clear();
  const std::string& table = joined.target.target.table->id;
  if (binder.find(syntax.insert->table)->id != table)
    throw SqlError(ErrorCode::Unsupported, "the DELETE may be of another table", syntax.deletion_span);
  binder.result.table_mentions.push_back({table, syntax.insert->table.span});
  Merge merge = bind_append(binder, syntax, joined.target);
  if (has_node<Scan>(*merge.source, [&](const Scan& scan) { return scan.table->id == table; }))
    throw SqlError(ErrorCode::Unsupported, "its rows depend on what the DELETE leaves", syntax.source.span);

  Clause deletion{.match = Match::Matched, .action = Action::Delete, .span = merge.deletion, .head = merge.deletion};
  if (!match_by_keys(binder, merge, joined.from, conjuncts(where))) {
    deletion.match = Match::NotMatchedBySource;
    deletion.guard = deletes_row(merge, joined.from, where);
  }
  merge.clauses.insert(merge.clauses.begin(), std::move(deletion));
  return merge;
}

}  // namespace mergelint::plan
