#include <fmt/format.h>

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/expression.hpp"
#include "analysis/on_condition.hpp"
#include "analysis/source_shape.hpp"
#include "lint/facts.hpp"
#include "lint/key_finding.hpp"
#include "lint/new_sql.hpp"
#include "lint/replay.hpp"
#include "lint/row_faults.hpp"
#include "lint/spelling.hpp"
#include "lint/witness.hpp"
#include "plan/walk.hpp"

namespace mergelint::rules::overwrite_window_mismatch {
namespace {

using plan::Expr;
using plan::ExprPtr;

bool comes_from_outside(const Expr& condition) {
  return plan::has_node<plan::Parameter>(condition) || plan::has_node<plan::Subquery>(condition);
}

/// The guard of the only NOT MATCHED BY SOURCE DELETE, which is the window that is overwritten; null if unclear.
ExprPtr deleted_window(const plan::Merge& merge) {
  const std::vector<size_t> deletes =
      analysis::clauses_of(merge, plan::Match::NotMatchedBySource, plan::Action::Delete);
  const ExprPtr guard = deletes.size() == 1 ? merge.clauses[deletes[0]].guard : nullptr;
  const bool readable =
      guard && !comes_from_outside(*guard) && analysis::side_of(*guard, merge) == analysis::Side::Target;
  return readable ? guard : nullptr;
}

/// The window's condition, with the INSERT's values in place of the target's columns. Null if it has no text.
ast::ExprPtr window_sql(const lint::Context& context, const plan::Clause& insert, const Expr& window) {
  return lint::with_columns(context, window, [&](const Expr& column) {
    const plan::Assignment* written =
        analysis::assignment_to(insert, *analysis::target_column_of(column, context.merge()));
    return written ? lint::operand_sql(context, *written->value) : nullptr;
  });
}

/// Whether the source is bounded by something that the window bounds too.
bool has_own_range(const analysis::Conditions& known, const Expr& stored) {
  return std::ranges::any_of(known, [&](const ExprPtr& condition) {
    const std::optional<analysis::Bound> bound = analysis::as_bound(*condition);
    return bound && plan::any_expr(stored, [&](const Expr& part) {
             const std::optional<analysis::Bound> edge = analysis::as_bound(part);
             return edge && plan::same_expr(*edge->subject, *bound->subject);
           });
  });
}

/// A filter that the analysis could not relate to the window may still keep the source inside it.
bool may_be_kept_inside(const lint::Context& context, const analysis::Conditions& known, const Expr& stored) {
  return plan::has_node<plan::Opaque>(stored) ||
         (!has_own_range(known, stored) &&
          analysis::is_filtered_by(context.lineage(), stored, [](const Expr&) { return true; }));
}

/// A DELETE before an INSERT may just purge old rows. It is meant to make room only if the two ranges overlap.
bool is_purge(const lint::Context& context, analysis::Conditions known, const ExprPtr& stored) {
  if (!context.merge().deletion) return false;
  if (!has_own_range(known, *stored)) return true;
  known.push_back(stored);
  return !analysis::can_hold(known, context.dialect());
}

/// Whether the window lists recent days by the clock, and the row is later than all of them, as no real row is.
bool lies_ahead(const Expr& stored, const lint::TrialRow& row) {
  const auto* days = stored.as<plan::InList>();
  return days && std::ranges::all_of(days->items, [&](const ExprPtr& day) {
           return analysis::reads_clock(*day) &&
                  row.value(*analysis::compared(plan::CompareOp::Greater, days->operand, day)).is_true();
         });
}

void check_insert(const lint::Context& context, size_t insert, const ExprPtr& window, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  const plan::Clause& clause = merge.clauses[insert];
  const ExprPtr stored = analysis::on_inserted_row(merge, clause, window);
  if (!stored || comes_from_outside(*stored) || (clause.guard && comes_from_outside(*clause.guard))) return;
  const analysis::Conditions known = lint::conditions_in_clause(context, insert);
  if (analysis::implies(known, stored, context.dialect()) || is_purge(context, known, stored)) return;
  if (context.found().derived && lint::follows_a_slice(context, *stored)) return;
  if (analysis::is_filtered_by(context.lineage(), *stored, comes_from_outside)) return;

  const auto is_outside = [&](const lint::TrialRow& row) {
    return row.value(*stored) == Value::boolean(false) && !lies_ahead(*stored, row);
  };
  const verify::Search search =
      lint::find_witness(context, lint::inserted_goal(insert, {stored}, is_outside, lint::long_search));
  if (lint::is_refuted(search) || (!search.found() && may_be_kept_inside(context, known, *stored))) return;

  lint::Finding& finding = findings.emplace_back(lint::Finding{
      .message = fmt::format("rows are inserted into {} outside the range that is deleted, and pile up with each run",
                             lint::target_name(context)),
      .span = window->span,
      .label = "only these rows are replaced, but the source is not limited to them",
      .help = context.merge().form == LoadForm::Microbatch
                  ? "set event_time on the model or source that it reads, and keep that time as the model's own"
                  : "give the source the same range, or widen the range that is deleted"});
  if (context.merge().deletion && context.source_scans().empty())
    lint::excuse("the rows are written out, as in a correction that runs once", finding);
  finding.witness = lint::inserted_again_witness(context, search);
  lint::offer_fix(context, search, "insert only inside the range",
                  lint::guard_with(context, insert, window_sql(context, clause, *window)), finding);
}

void check(const lint::Context& context, lint::Findings& findings) {
  const ExprPtr window = deleted_window(context.merge());
  if (!window || !context.on().never) return;
  for (const size_t insert : analysis::insert_clauses(context.merge())) check_insert(context, insert, window, findings);
}

}  // namespace

extern const lint::Rule rule{
    .name = "overwrite-window-mismatch",
    .summary = "ON FALSE inserts outside the range that it deletes",
    .check = check,
    .takes_replacing_loads = true,
};

}  // namespace mergelint::rules::overwrite_window_mismatch
