#include <fmt/format.h>

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/copies.hpp"
#include "analysis/names.hpp"
#include "analysis/naming_hints.hpp"
#include "lint/merge_edits.hpp"
#include "lint/row_faults.hpp"
#include "lint/spelling.hpp"
#include "lint/witness.hpp"
#include "text/ranges.hpp"

namespace mergelint::rules::insert_misses_column {
namespace {

using Copies = std::vector<const plan::Assignment*>;

/// Whether the column records something that happens to a row only after its insert.
bool is_for_later(const catalog::Column& column) {
  return analysis::names_last_write(column.name) || analysis::names_audit_column(column.name) ||
         analysis::names_deletion(column.name) || analysis::names_version_end(column.name) != analysis::Hint::None;
}

/// The UPDATE's copies of a namesake that the INSERT has no use for. Empty unless the two lists mostly agree.
Copies left_out(const lint::Context& context, const plan::Clause& update, const plan::Clause& insert) {
  const plan::Merge& merge = context.merge();
  size_t shared = 0;
  size_t own = 0;
  Copies missing;
  for (const plan::Assignment* set : analysis::copies_in(context.lineage(), update)) {
    if (analysis::is_written_by(merge, plan::Match::NotMatched, set->column)) {
      ++shared;
      continue;
    }
    const catalog::Column& column = merge.target.table->columns[set->column];
    // An INSERT that takes only certain rows may know that the event has not happened to them.
    if (is_for_later(column) || (insert.guard && analysis::names_time(column.name))) continue;
    ++own;
    const std::optional<plan::ColumnId> copied = analysis::copied_column(*set->value, merge);
    const auto uses_it = [&](const plan::Assignment& other) { return analysis::reads_column(other.value, *copied); };
    if (copied && context.column(*copied).key == column.key && !column.identity &&
        !analysis::reads_column(insert.guard, *copied) && std::ranges::none_of(insert.assignments, uses_it))
      missing.push_back(set);
  }
  return shared >= 2 * own ? missing : Copies();
}

void report(const lint::Context& context, size_t insert, const Copies& missing, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  const auto column_of = [&](const plan::Assignment* set) { return context.target_column(set->column); };
  const std::string names =
      analysis::listed(transformed(missing, [&](const plan::Assignment* set) { return column_of(set).name; }));
  lint::Finding finding{
      .message = fmt::format("the UPDATE stores {} in {}, and the INSERT does not", names, lint::target_name(context)),
      .span = merge.clauses[insert].head,
      .label = fmt::format("a new row has {} there until it is merged again",
                           column_of(missing[0]).default_value ? "the default" : "NULL"),
      .notes = {{"the UPDATE takes it from the source", missing[0]->span}},
      .help = fmt::format("add {} to the INSERT", names)};
  const plan::ExprPtr& value = missing[0]->value;
  const plan::Assignment* preset = analysis::assignment_to(merge.clauses[insert], missing[0]->column);
  const auto is_lost = [&](const lint::TrialRow& row) {
    const Value given = row.value(*value);
    return !given.is_null() && (!preset || to_text(row.value(*preset->value)) != to_text(given));
  };
  const verify::Search search = lint::show_rows(
      context, lint::inserted_goal(insert, {value, lint::target_value(context, missing[0]->column)}, is_lost),
      fmt::format("The new row lacks the source's {}.", column_of(missing[0]).name), finding);
  if (lint::is_refuted(search)) return;
  std::vector<Replacement> edits;
  for (const plan::Assignment* set : missing)
    std::ranges::copy(lint::add_assignment(context, insert, set->column, lint::written_sql(context, *set->value)),
                      std::back_inserter(edits));
  lint::offer_fix(context, search, finding.help, std::move(edits), finding);
  lint::excuse_if_set_elsewhere(context, missing[0]->column, finding);
  findings.push_back(std::move(finding));
}

void check(const lint::Context& context, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  const std::vector<size_t> inserts = analysis::insert_clauses(merge);
  if (inserts.size() != 1 || !analysis::lists_all_writes(merge) || context.found().derived ||
      !context.closings().empty())
    return;
  for (const size_t update : analysis::update_clauses(merge)) {
    const Copies missing = left_out(context, merge.clauses[update], merge.clauses[inserts[0]]);
    if (!missing.empty()) return report(context, inserts[0], missing, findings);
  }
}

}  // namespace

extern const lint::Rule rule{
    .name = "insert-misses-column",
    .summary = "the UPDATE stores a column of the source that the INSERT leaves out",
    .check = check,
};

}  // namespace mergelint::rules::insert_misses_column
