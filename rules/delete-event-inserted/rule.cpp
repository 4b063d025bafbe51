#include <fmt/format.h>

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/on_condition.hpp"
#include "analysis/source_shape.hpp"
#include "lint/new_sql.hpp"
#include "lint/row_faults.hpp"
#include "lint/spelling.hpp"
#include "lint/witness.hpp"
#include "plan/walk.hpp"

namespace mergelint::rules::delete_event_inserted {
namespace {

using analysis::Conditions;
using analysis::Side;
using plan::ExprPtr;

/// How many pairs of an INSERT and a delete are examined. Each may take a witness search.
constexpr size_t most_pairs = 64;

/// The conditions that mark a source row as a delete, such as `s.op = 'D'`.
struct DeleteEvent {
  Conditions marks;
  Span span;
  /// A condition that is true of the source rows that are not deletes.
  ast::ExprPtr others_sql;
};

Conditions on_source(const plan::Merge& merge, Conditions conditions) {
  std::erase_if(conditions,
                [&](const ExprPtr& condition) { return analysis::side_of(*condition, merge) != Side::Source; });
  return conditions;
}

/// Oracle's DELETE WHERE reads the updated row, so a target column there is what the UPDATE gave it.
std::optional<DeleteEvent> trailing_delete(const lint::Context& context, const plan::Clause& update) {
  const plan::Merge& merge = context.merge();
  const ExprPtr condition = analysis::substitute(update.delete_where, [&](const ExprPtr& reference) {
    const std::optional<size_t> column = analysis::target_column_of(*reference, merge);
    const plan::Assignment* set = column ? analysis::assignment_to(update, *column) : nullptr;
    return set ? set->value : reference;
  });
  if (!condition || analysis::side_of(*condition, merge) != Side::Source) return std::nullopt;
  const bool as_written = analysis::side_of(*update.delete_where, merge) == Side::Source;
  return DeleteEvent{
      {condition}, update.delete_where->span, as_written ? lint::not_true_sql(context, {condition}) : nullptr};
}

std::optional<DeleteEvent> delete_event(const lint::Context& context, size_t index) {
  const plan::Merge& merge = context.merge();
  const plan::Clause& clause = merge.clauses[index];
  if (clause.delete_where) return trailing_delete(context, clause);
  if (clause.match != plan::Match::Matched || clause.action != plan::Action::Delete) return std::nullopt;
  if (clause.guard) {
    const Conditions marks = on_source(merge, plan::conjuncts(clause.guard));
    if (marks.empty()) return std::nullopt;
    return DeleteEvent{marks, clause.guard->span, lint::not_true_sql(context, marks)};
  }
  // The DELETE has no guard of its own: it takes the rows that the one clause before it does not.
  const std::vector<size_t> before = analysis::clauses_before(merge, index, context.dialect());
  const ExprPtr others = before.size() == 1 ? merge.clauses[before[0]].guard : nullptr;
  if (!others || analysis::side_of(*others, merge) != Side::Source) return std::nullopt;
  return DeleteEvent{{analysis::not_true(others)}, clause.head, lint::written_sql(context, *others)};
}

/// Whether the INSERT's guard may exclude the deletes in a way that we cannot follow, such as by another flag.
bool may_tell_deletes(const ExprPtr& guard, const ExprPtr& marks, const ExprPtr& on) {
  if (plan::has_node<plan::Parameter>(*guard) || plan::has_node<plan::Subquery>(*guard)) return true;
  if (analysis::share_a_column(*guard, *marks)) return plan::has_node<plan::Opaque>(*guard);
  const std::optional<analysis::Bound> bound = analysis::as_bound(*guard);
  const bool is_range = bound && bound->op != plan::CompareOp::Equal && bound->op != plan::CompareOp::NotEqual;
  return !is_range && !analysis::share_a_column(*guard, *on);
}

void check_insert(const lint::Context& context, size_t insert, const DeleteEvent& event, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  const ExprPtr marks = analysis::joined(plan::Logical::Op::And, event.marks);
  Conditions conditions = analysis::conditions_to_reach(merge, insert, context.dialect());
  const auto is_hidden = [&](const ExprPtr& guard) {
    return analysis::side_of(*guard, merge) == Side::Unknown || may_tell_deletes(guard, marks, merge.on);
  };
  if (std::ranges::any_of(conditions, is_hidden)) return;
  // If only one of the two guards calls a function, only running them can tell whether they test the same thing.
  const bool needs_rows =
      analysis::source_reads_target(merge) ||
      std::ranges::any_of(conditions, [](const ExprPtr& guard) { return plan::has_node<plan::Call>(*guard); }) ||
      (!conditions.empty() && plan::has_node<plan::Call>(*marks));
  conditions = analysis::both(std::move(conditions), context.source_conditions());
  conditions.push_back(marks);
  if (!analysis::can_hold(conditions, context.dialect())) return;

  const auto is_delete = [&](const lint::TrialRow& row) {
    const auto is_null = [&](const analysis::KeyPair& key) { return row.value(*key.source).is_null(); };
    const auto is_set = [&](plan::ColumnId id) {
      return !row.source[*plan::find_position(merge.source->columns, id)].is_null();
    };
    const bool marked = plan::has_node<plan::IsNull>(*marks) || std::ranges::any_of(plan::columns_read(*marks), is_set);
    return marked && row.value(*marks).is_true() && std::ranges::none_of(context.on().keys, is_null);
  };
  const verify::Search search =
      lint::find_witness(context, lint::inserted_goal(insert, {marks}, is_delete, lint::long_search));
  if (needs_rows ? !search.found() : lint::is_refuted(search)) return;

  lint::Finding& finding = findings.emplace_back(lint::Finding{
      .message =
          fmt::format("a delete for a row that {} does not hold is inserted as a new row", lint::target_name(context)),
      .span = merge.clauses[insert].head,
      .label = "takes the deletes too",
      .notes = {{"these rows are deletes", event.span}},
      .help = context.found().derived ? "leave the deletes out of the model"
              : !event.others_sql
                  ? "keep the deletes out of the INSERT"
                  : fmt::format("guard the INSERT with {}", lint::sql_text(context, event.others_sql))});
  finding.witness =
      lint::make_witness(context, search, fmt::format("{} inserts the row that was to be deleted.", context.engine()));
  lint::offer_fix(context, search, "keep the deletes out of the INSERT",
                  lint::guard_with(context, insert, event.others_sql), finding);
}

void check(const lint::Context& context, lint::Findings& findings) {
  const std::vector<size_t> inserts = analysis::insert_clauses(context.merge());
  std::vector<DeleteEvent> events;
  for (size_t i = 0; !inserts.empty() && i < context.merge().clauses.size(); ++i) {
    if (std::optional<DeleteEvent> event = delete_event(context, i)) events.push_back(std::move(*event));
  }
  size_t weighed = 0;
  for (const size_t insert : inserts) {
    const size_t reported = findings.size();
    for (const DeleteEvent& event : events) {
      if (++weighed > most_pairs) return;
      check_insert(context, insert, event, findings);
      if (findings.size() > reported) break;
    }
  }
}

}  // namespace

extern const lint::Rule rule{
    .name = "delete-event-inserted",
    .summary = "rows that a MATCHED clause treats as deletes reach the INSERT",
    .check = check,
};

}  // namespace mergelint::rules::delete_event_inserted
