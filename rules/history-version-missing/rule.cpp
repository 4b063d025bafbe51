#include <fmt/format.h>

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/history.hpp"
#include "analysis/naming_hints.hpp"
#include "analysis/on_condition.hpp"
#include "analysis/source_shape.hpp"
#include "lint/row_faults.hpp"
#include "lint/script_rows.hpp"
#include "lint/spelling.hpp"
#include "lint/witness.hpp"
#include "plan/walk.hpp"
#include "syntax/ast/statement.hpp"

namespace mergelint::rules::history_version_missing {
namespace {

using analysis::Closing;
using syntax::StatementKind;

/// Whether the source may repeat a changed row under a key that does not match, to insert its new version.
bool may_be_staged(const lint::Context& context) {
  const plan::Merge& merge = context.merge();
  const analysis::OnCondition& on = context.on();
  const auto tells_rows_apart = [&](const analysis::KeyPair& pair) {
    const plan::ExprPtr stored = pair.column ? analysis::opening_value(merge, *pair.column) : nullptr;
    const std::string name = pair.column ? context.target_column(*pair.column).name : "";
    return (stored && !analysis::same_value(context.lineage(), *stored, *pair.source)) ||
           analysis::names_version_start(name) || analysis::names_state(name) ||
           (!stored && !analysis::insert_clauses(merge).empty());
  };
  const bool has_union = plan::has_node<plan::SetOperation>(
      *merge.source, [](const plan::SetOperation& set) { return set.op == plan::SetOperation::Op::Union; });
  return (has_union && analysis::source_reads_target(merge)) || !on.source_filters.empty() || !on.rest.empty() ||
         std::ranges::any_of(on.keys, tells_rows_apart);
}

/// Whether the clause closes versions because they changed, and not because the source marks them as deleted.
bool closes_for_change(const plan::Merge& merge, const Closing& closing) {
  const auto guard_has = [&](analysis::Side side) {
    return analysis::has_conjunct_of(side, merge.clauses[closing.clause].guard, merge);
  };
  return closing.on_change || (!guard_has(analysis::Side::Source) && !guard_has(analysis::Side::Unknown) &&
                               !analysis::insert_clauses(merge).empty());
}

/// Whether another statement of the file may insert the new versions. An earlier INSERT ... VALUES does not count.
bool is_filled_elsewhere(const lint::Context& context) {
  const std::vector<syntax::FoundStatement>& statements = context.script().statements();
  for (size_t i = 0; i < statements.size(); ++i) {
    const syntax::FoundStatement& other = statements[i];
    if (other.kind == StatementKind::Call && i > context.index()) return true;
    const bool adds =
        other.kind == StatementKind::Insert || other.kind == StatementKind::Merge || other.kind == StatementKind::Load;
    if (i == context.index() || !adds || !analysis::may_name(other.objects, context.target())) continue;
    const auto* insert = context.script().try_parse_as<ast::Insert>(i);
    const bool literal_rows = insert && insert->rows && std::holds_alternative<ast::Values>(insert->rows->body);
    const bool repeats_this = other.span.text() == context.found().span.text();
    if (!repeats_this && (i > context.index() || !literal_rows)) return true;
  }
  return false;
}

/// Looks for a single source row that closes a live version while no new version is inserted.
verify::Goal no_successor_goal(const lint::Context& context, const Closing& closing) {
  const size_t mark = (closing.flag ? closing.flag : closing.end)->column;
  const auto ends_key = [mark, open = analysis::opening_value(context.merge(), mark)](const lint::TrialRow& row) {
    const verify::Run& run = row.trial.first();
    return run.result.inserted == 0 && !engine::same_rows(run.before, run.after) &&
           (!open || !analysis::is_fixed(*open) || to_text(row.value(*open)) == to_text(row.target[mark]));
  };
  return lint::matched_goal(closing.clause, {lint::target_value(context, mark)}, ends_key, lint::long_search);
}

void check(const lint::Context& context, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  const std::vector<Closing>& closings = context.closings();
  const auto closing =
      std::ranges::find_if(closings, [&](const Closing& any) { return closes_for_change(merge, any); });
  if (closing == closings.end() || merge.returning || merge.incomplete) return;
  // A MERGE that only closes is one step of a load, and the next may be in another file.
  const bool self_contained = lint::is_defined_in_file(context, context.target());
  if (analysis::insert_clauses(merge).empty() && !self_contained) return;
  if (may_be_staged(context) || is_filled_elsewhere(context)) return;

  const verify::Search search = lint::find_witness(context, no_successor_goal(context, *closing));
  if (lint::is_refuted(search)) return;
  findings.push_back(
      {.message = fmt::format("a changed row's version in {} is closed, and nothing adds the next one",
                              lint::target_name(context)),
       .span = closing->mark().span,
       .label = "the row matched, so it never reaches an INSERT",
       .help = "stage a second source row with a NULL key for each change, or follow the MERGE with an INSERT",
       .witness = lint::make_witness(context, search,
                                     fmt::format("{} leaves the key with no live version.", context.engine()))});
}

}  // namespace

extern const lint::Rule rule{
    .name = "history-version-missing",
    .summary = "a version is closed, and nothing adds the next",
    .check = check,
};

}  // namespace mergelint::rules::history_version_missing
