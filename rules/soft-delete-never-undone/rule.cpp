#include <fmt/format.h>

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/conditions.hpp"
#include "analysis/copies.hpp"
#include "analysis/naming_hints.hpp"
#include "lint/row_faults.hpp"
#include "lint/spelling.hpp"
#include "lint/witness.hpp"
#include "plan/constants.hpp"

namespace mergelint::rules::soft_delete_never_undone {
namespace {

/// The assignment by which the clause marks a row as gone: a flag if it has one, else a time. Null if it has neither.
const plan::Assignment* mark_of(const lint::Context& context, const plan::Clause& clause) {
  const plan::Assignment* mark = nullptr;
  for (const plan::Assignment& set : clause.assignments) {
    const std::string& name = context.target_column(set.column).name;
    if (!analysis::is_fixed(*set.value) || analysis::names_last_write(name)) continue;
    const bool is_literal = plan::constant_value(*set.value, context.dialect()).has_value();
    if (is_literal && (analysis::names_deletion(name) || analysis::names_live_flag(name) != analysis::Hint::None))
      return &set;
    if (analysis::names_deletion(name) && !mark) mark = &set;
  }
  return mark;
}

void check(const lint::Context& context, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  if (!analysis::lists_all_writes(merge) || analysis::insert_clauses(merge).empty() ||
      context.target().kind != catalog::Table::Kind::Table || !merge.target_name || !context.closings().empty())
    return;
  for (const size_t index : analysis::clauses_of(merge, plan::Match::NotMatchedBySource, plan::Action::Update)) {
    const plan::Clause& clause = merge.clauses[index];
    const plan::Assignment* mark = mark_of(context, clause);
    if (!mark) continue;
    // If ON or a guard reads any of what the clause sets, it may tell a marked row from a live one.
    const auto is_read_by = [&](const plan::ExprPtr& condition) {
      return std::ranges::any_of(clause.assignments, [&](const plan::Assignment& set) {
        return analysis::reads_column(condition, merge.target.scan->columns[set.column]);
      });
    };
    const auto sees_mark = [&](const plan::Clause& other) {
      const bool needs_no_change = !other.guard || analysis::side_of(*other.guard, merge) == analysis::Side::Source;
      return other.match == plan::Match::Matched &&
             (is_read_by(other.guard) || (needs_no_change && analysis::assignment_to(other, mark->column)));
    };
    if (is_read_by(merge.on) || std::ranges::any_of(merge.clauses, sees_mark)) continue;

    const std::string& name = context.target_column(mark->column).name;
    const bool is_reset = analysis::is_written_by(merge, plan::Match::Matched, mark->column);
    lint::Finding finding{
        .message = fmt::format("a row that comes back to the source stays marked as gone in {}{}",
                               lint::target_name(context), is_reset ? ", unless something else in it changed" : ""),
        .span = mark->span,
        .label =
            is_reset ? "the condition of WHEN MATCHED does not look at this" : "no WHEN MATCHED clause sets this back",
        .help = is_reset ? fmt::format("let WHEN MATCHED also take the rows in which {} is set", name)
                         : fmt::format("set {} back when a row matches", name)};
    const plan::ExprPtr stored = lint::target_value(context, mark->column);
    const std::optional<Value> literal = plan::constant_value(*mark->value, context.dialect());
    const auto is_marked = [&](const Value& value) {
      const auto as_digit = [](const Value& any) {
        return any.kind() == TypeKind::Boolean ? std::string(any.is_true() ? "1" : "0") : to_text(any);
      };
      return !value.is_null() && (!literal || as_digit(value) == as_digit(*literal));
    };
    const auto holds = [&](verify::Trial& trial) {
      const verify::Run& run = trial.first();
      return !run.result.error && run.before.size() == 1 && run.after.size() == 1 && !run.trace.pairs.empty() &&
             is_marked(run.before[0][mark->column]) && is_marked(run.after[0][mark->column]);
    };
    verify::Goal goal{.holds = holds, .about = {stored}, .budget = lint::short_search};
    if (literal) goal.values = {*literal};
    lint::show_rows(context, goal, fmt::format("The source has the row again, and {} stays as it was.", name), finding);
    lint::excuse_if_set_elsewhere(context, mark->column, finding);
    findings.push_back(std::move(finding));
  }
}

}  // namespace

extern const lint::Rule rule{
    .name = "soft-delete-never-undone",
    .summary = "NOT MATCHED BY SOURCE marks a row as gone, and nothing clears the mark when it comes back",
    .check = check,
};

}  // namespace mergelint::rules::soft_delete_never_undone
