#include <fmt/format.h>

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/expression.hpp"
#include "analysis/history.hpp"
#include "analysis/naming_hints.hpp"
#include "analysis/on_condition.hpp"
#include "analysis/source_shape.hpp"
#include "lint/new_sql.hpp"
#include "lint/row_faults.hpp"
#include "lint/spelling.hpp"
#include "lint/witness.hpp"
#include "plan/walk.hpp"

namespace mergelint::rules::history_rewritten {
namespace {

using analysis::Closing;
using analysis::Hint;
using plan::ExprPtr;

/// Whether ON or a guard may single out one version of a key, as by its live flag or its dates.
bool picks_version(const lint::Context& context, const Closing& closing) {
  const plan::Merge& merge = context.merge();
  analysis::Conditions conditions = analysis::both(
      analysis::conditions_to_reach(merge, closing.clause, context.dialect()), plan::conjuncts(merge.on));
  // An UPDATE may keep the end that a version already has.
  if (closing.end) conditions.push_back(closing.end->value);
  const auto tells_versions = [&](size_t column) {
    const std::string& name = context.target_column(column).name;
    const plan::Assignment* set = analysis::assignment_to(merge.clauses[closing.clause], column);
    return (set && analysis::is_fixed(*set->value)) || column == closing.mark().column ||
           (closing.flag && column == closing.flag->column) || analysis::names_live_flag(name) != Hint::None ||
           analysis::names_version_end(name) != Hint::None;
  };
  return std::ranges::any_of(conditions, [&](const ExprPtr& condition) {
    return analysis::side_of(*condition, merge) == analysis::Side::Unknown ||
           plan::has_node<plan::Subquery>(*condition) ||
           std::ranges::any_of(analysis::target_columns_read(*condition, merge), tells_versions);
  });
}

/// Whether ON matches just one version: by a key of the target, its start date, or an id that the source looked up.
bool matches_one_version(const lint::Context& context) {
  const plan::Merge& merge = context.merge();
  const catalog::Table& table = context.target();
  std::vector<std::string> compared;
  for (const analysis::KeyPair& pair : context.on().keys) {
    for (const size_t index : analysis::target_columns_read(*pair.target, merge)) {
      const catalog::Column& column = table.columns[index];
      const ExprPtr stored = analysis::opening_value(merge, index);
      const bool made_up = stored ? analysis::may_be_volatile(*stored) : analysis::names_surrogate_key(column.name);
      const bool looked_up = analysis::comes_from_target(context.lineage(), *pair.source);
      const bool of_contents = analysis::names_digest(column.name) && !analysis::names_hash_key(column.name);
      if (analysis::names_version_start(column.name) || column.key == "metadata$row_id" || of_contents ||
          (made_up && (looked_up || stored)) || (looked_up && analysis::names_key_of(column.name, table.name))) {
        return true;
      }
      compared.push_back(column.key);
    }
  }
  return compared.empty() || std::ranges::any_of(table.keys, [&](const catalog::Key& key) {
           return std::ranges::all_of(key.columns,
                                      [&](const std::string& part) { return std::ranges::count(compared, part) > 0; });
         });
}

/// The condition that a live version meets; null where the statement does not show it.
ast::ExprPtr live_sql(const lint::Context& context, const Closing& closing) {
  const plan::Assignment& mark = closing.flag ? *closing.flag : *closing.end;
  const ast::ExprPtr column = lint::target_column_sql(context, mark.column);
  const ExprPtr open = analysis::opening_value(context.merge(), mark.column);
  const std::optional<Value> value = open ? plan::constant_value(*open, context.dialect()) : std::nullopt;
  if (value && !value->is_null() && open->span) return build::equal(column, lint::written_sql(context, *open));
  if (closing.flag) {
    const ast::ExprPtr closed = lint::written_sql(context, *mark.value);
    return closed ? build::compare(column, ast::CompareOp::NotEqual, closed) : nullptr;
  }
  const bool opens_with_null = value || (!open && !analysis::insert_clauses(context.merge()).empty());
  return opens_with_null ? build::is_null(column) : nullptr;
}

/// Looks for rows on which the clause closes an already closed version again, and so overwrites its end date.
verify::Goal closed_again_goal(const lint::Context& context, const Closing& closing) {
  std::vector<ExprPtr> about;
  for (const plan::Assignment* mark : {closing.flag, closing.end}) {
    if (mark) about.push_back(lint::target_value(context, mark->column));
  }
  if (closing.end) about.push_back(closing.end->value);
  const ExprPtr open = closing.end ? analysis::opening_value(context.merge(), closing.end->column) : nullptr;
  const auto is_closed = [&closing, open](const lint::TrialRow& row) {
    const verify::Run& run = row.trial.first();
    const auto shows = [&](const plan::Expr& value, size_t column) {
      return to_text(row.value(value)) == to_text(row.target[column]);
    };
    if (run.result.inserted > 0 || (closing.flag && !shows(*closing.flag->value, closing.flag->column))) return false;
    if (!closing.end) return true;
    const size_t end = closing.end->column;
    return !row.target[end].is_null() && !(open && shows(*open, end)) && !shows(*closing.end->value, end) &&
           !engine::same_rows(run.before, run.after) && !row.value(*closing.end->value).is_null();
  };
  return lint::matched_goal(closing.clause, about, is_closed, lint::long_search);
}

/// Whether closing a version twice does harm. It does not if the UPDATE only clears the live flag.
bool changes_old_versions(const plan::Merge& merge, const Closing& closing) {
  return closing.end || merge.clauses[closing.clause].assignments.size() > 1;
}

/// Whether all that an old version loses is the record of when or by whom it was last touched.
bool changes_only_audit_columns(const plan::Merge& merge, const Closing& closing) {
  return !closing.end &&
         std::ranges::all_of(merge.clauses[closing.clause].assignments, [&](const plan::Assignment& set) {
           return &set == closing.flag || analysis::names_audit_column(merge.target.table->columns[set.column].name);
         });
}

void check(const lint::Context& context, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  for (const Closing& closing : context.closings()) {
    if (context.target().kind != catalog::Table::Kind::Table || !changes_old_versions(merge, closing)) continue;
    if (picks_version(context, closing) || matches_one_version(context)) continue;
    const verify::Search search = lint::find_witness(context, closed_again_goal(context, closing));
    if (lint::is_refuted(search)) continue;
    const ast::ExprPtr guard = live_sql(context, closing);
    const std::string live = lint::sql_text(context, guard);
    lint::Finding& finding = findings.emplace_back(lint::Finding{
        .severity = changes_only_audit_columns(merge, closing) ? lint::Severity::Info : lint::Severity::Warning,
        .message = fmt::format("the UPDATE that closes a version in {} also rewrites the versions closed before",
                               lint::target_name(context)),
        .span = merge.clauses[closing.clause].head,
        .label = "takes every version of the key, not only the live one",
        .help = live.empty() ? "limit ON or the clause to the live version"
                             : fmt::format("add {} to ON or to the clause", live)});
    finding.witness =
        lint::make_witness(context, search, fmt::format("{} closes the old version a second time.", context.engine()));
    lint::offer_fix(context, search, fmt::format("add {} to the clause", live),
                    lint::guard_with(context, closing.clause, guard), finding);
  }
}

}  // namespace

extern const lint::Rule rule{
    .name = "history-rewritten",
    .summary = "the UPDATE that closes a version is not limited to the live one",
    .check = check,
};

}  // namespace mergelint::rules::history_rewritten
