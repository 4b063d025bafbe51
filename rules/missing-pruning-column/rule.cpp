#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/on_condition.hpp"
#include "candidate.hpp"
#include "catalog/declaration.hpp"
#include "dialect/advice.hpp"
#include "dialect/execution.hpp"
#include "lint/pruning.hpp"
#include "lint/pruning_remedies.hpp"
#include "lint/row_faults.hpp"
#include "lint/scan_counts.hpp"
#include "lint/spelling.hpp"
#include "lint/verified_fix.hpp"
#include "plan/walk.hpp"
#include "text/ranges.hpp"

namespace mergelint::rules::missing_pruning_column {
namespace {

using pruning_column::Candidate;

struct Rewrite {
  std::vector<Candidate> columns;
  ast::ExprPtr condition;
  lint::Proposal proposal;
  std::optional<lint::ScanCounts> counts;
};

/// The columns' names, if each is compared as a dbt model's unique_key would compare it.
std::vector<std::string> as_key_columns(const lint::Context& context, const Rewrite& rewrite) {
  std::vector<std::string> names;
  build::Exprs tests;
  for (const Candidate& column : rewrite.columns) {
    const ast::Name name =
        build::verbatim_name(names.emplace_back(lint::spell_target_column(context, column.key.column)));
    tests.push_back(build::equal(lint::target_column_sql(context, column.key.column),
                                 build::column(build::verbatim_name(context.merge().source_qualifier), name)));
  }
  const bool is_all = lint::sql_text(context, build::all_of(tests)) == lint::sql_text(context, rewrite.condition);
  return is_all ? names : std::vector<std::string>();
}

Rewrite extended(const lint::Context& context, Rewrite rewrite, const Candidate& candidate,
                 const ast::ExprPtr& condition) {
  rewrite.columns.push_back(candidate);
  rewrite.condition = build::all_of({rewrite.condition, condition});
  rewrite.proposal =
      lint::extend_on(context, rewrite.condition,
                      context.found().derived ? as_key_columns(context, rewrite) : std::vector<std::string>());
  for (const Candidate& column : rewrite.columns) {
    std::ranges::copy(column.passes_on, std::back_inserter(rewrite.proposal.replacements));
    if (rewrite.proposal.written && !column.passes_on.empty()) rewrite.proposal.written->clear();
  }
  return rewrite;
}

/// Each condition is kept only if the executor then scans less. Where it cannot count, the leading column is trusted.
Rewrite pruning_rewrite(const lint::Context& context, const std::vector<Candidate>& candidates) {
  Rewrite best;
  for (const Candidate& candidate : candidates) {
    for (const ast::ExprPtr& condition : candidate.conditions) {
      Rewrite tried = extended(context, best, candidate, condition);
      tried.counts = lint::count_scans(context, tried.proposal.replacements);
      const bool gains =
          tried.counts ? tried.counts->after < (best.counts ? best.counts->after : tried.counts->before)
                       : candidate.key.leads && best.columns.empty() && &condition == &candidate.conditions.back();
      if (!gains) continue;
      best = std::move(tried);
      break;
    }
  }
  return best;
}

bool is_safe(const Candidate& candidate) { return candidate.declared && !candidate.doubt; }

void add_fix(const lint::Context& context, const Rewrite& rewrite, lint::Finding& finding) {
  lint::Proposal proposal = rewrite.proposal;
  std::vector<std::string> undeclared;
  for (const Candidate& column : rewrite.columns) {
    proposal.immutable.push_back(context.target_column(column.key.column).key);
    if (!column.declared) undeclared.push_back(lint::spell_target_column(context, column.key.column));
    if (column.doubt) proposal.doubt = column.doubt;
  }
  if (!undeclared.empty()) {
    if (context.wants_evidence()) finding.witness = lint::rows_that_break(context, proposal.replacements);
    proposal.awaited_declarations.push_back(catalog::declaration_comment(catalog::Declaration::Kind::Immutable,
                                                                         context.target().qualified_name, undeclared));
  }
  lint::add_checked_fix(context, std::move(proposal), finding);
}

std::string_view origin_phrase(const catalog::Layout& layout) {
  if (layout.kind == catalog::Layout::Kind::Ordered) return "the rows were written or measured in this order";
  return layout.kind == catalog::Layout::Kind::Declared ? "the layout is declared"
                                                        : "the layout is from the table's definition";
}

lint::Finding describe(const lint::Context& context, const Rewrite& rewrite) {
  const std::vector<std::string> names = transformed(
      rewrite.columns, [&](const Candidate& column) { return lint::spell_target_column(context, column.key.column); });
  const std::string listed = fmt::format("{}", fmt::join(names, " and "));
  const catalog::Layout& layout = *rewrite.columns.front().key.layout;
  lint::Finding finding =
      lint::scan_finding(context,
                         fmt::format("{} {} {}, which ON does not compare", lint::target_name(context),
                                     analysis::layout_verb(layout), listed),
                         "a matching row can be in any partition");
  finding.notes = {{std::string(origin_phrase(layout)), layout.origin}};
  finding.partitions = rewrite.counts;
  if (std::ranges::all_of(rewrite.columns, &Candidate::declared)) {
    finding.help =
        fmt::format("compare {} too, so that the engine skips the partitions that hold other values", listed);
  } else {
    finding.help = fmt::format("compare {} too, but only if it is never NULL and never changes for a row", listed);
  }
  if (context.found().derived) finding.help += fmt::format("\nin the model's config, add {} to unique_key", listed);
  return finding;
}

/// For an engine that prunes only by constants and variables.
void bound_layout_column(const lint::Context& context, const std::vector<analysis::LayoutKey>& keys,
                         lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  const auto is_settled = [&](const analysis::LayoutKey& key) {
    return lint::may_prune_by(context, key) ||
           (key.leads && analysis::reads_target_column(*merge.on, merge, key.column));
  };
  const analysis::LayoutKey& key = keys.front();
  // On BigQuery a cluster key in ON is no reason to read every partition.
  if (key.layout->kind == catalog::Layout::Kind::Partition ? is_settled(key) : std::ranges::any_of(keys, is_settled))
    return;
  const std::optional<Candidate> candidate = pruning_column::candidate_for(context, key);
  if (!candidate || !candidate->passes_on.empty()) return;
  const lint::LayoutMatch match{key, lint::target_value(context, key.column),
                                plan::carried_value(context.statement(), merge, key.column)};
  std::optional<lint::Remedy> remedy = lint::carry_filter(context, match);
  if (!remedy) remedy = lint::bound_by_variables(context, match);
  if (!remedy) return;

  const Rewrite rewrite{.columns = {*candidate}, .proposal = std::move(remedy->proposal)};
  lint::Finding finding = describe(context, rewrite);
  finding.notes.push_back(std::move(remedy->reason));
  finding.help = std::move(remedy->help);
  if (!candidate->declared) {
    finding.help += fmt::format("\nbut only if {} is never NULL and never changes for a row",
                                lint::spell_target_column(context, key.column));
  }
  lint::illustrate_scan(context, rewrite.proposal.replacements, finding);
  add_fix(context, rewrite, finding);
  findings.push_back(std::move(finding));
}

void compare_layout_columns(const lint::Context& context, const std::vector<analysis::LayoutKey>& keys,
                            lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  std::vector<Candidate> candidates;
  bool compares_any = false;
  for (const analysis::LayoutKey& key : keys) {
    // If ON already compares the column without pruning, pruning-defeated reports it.
    const bool compared = analysis::reads_target_column(*merge.on, merge, key.column);
    if (key.leads && (compared || lint::prunes_indirectly(context, key))) return;
    compares_any = compares_any || compared;
    if (auto candidate = compared ? std::nullopt : pruning_column::candidate_for(context, key)) {
      candidates.push_back(std::move(*candidate));
    }
  }
  if (std::ranges::any_of(candidates, is_safe)) std::erase_if(candidates, std::not_fn(is_safe));
  // Comparing the layout's first column is sure to help if nothing prunes yet, so the count can be put off.
  const bool must_gain = !compares_any && !candidates.empty() && candidates.front().key.column == keys.front().column;
  Rewrite rewrite = must_gain && !context.wants_evidence() ? Rewrite() : pruning_rewrite(context, candidates);
  if (rewrite.columns.empty() && must_gain)
    rewrite = extended(context, {}, candidates.front(), candidates.front().conditions.back());
  if (rewrite.columns.empty()) return;
  lint::Finding finding = describe(context, rewrite);
  add_fix(context, rewrite, finding);
  findings.push_back(std::move(finding));
}

void check(const lint::Context& context, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  const std::vector<analysis::LayoutKey> keys = lint::prunable_keys(context);
  if (keys.empty() || analysis::has_clause(merge, plan::Match::NotMatchedBySource)) return;
  const analysis::OnCondition& on = context.on();
  if (on.never || on.keys.empty()) return;
  if (advice(context.dialect()).join_columns) {
    compare_layout_columns(context, keys, findings);
  } else if (analysis::side_of(*merge.on, merge) != analysis::Side::Unknown) {
    bound_layout_column(context, keys, findings);
  }
}

}  // namespace

extern const lint::Rule rule{
    .name = "missing-pruning-column",
    .level = lint::Severity::Info,
    .summary = "the target is laid out by a column that the source carries and ON does not compare",
    .check = check,
    .topic = lint::Topic::Scans,
    .generate_help = "if it never changes for a key, pass it as --prune-by",
};

}  // namespace mergelint::rules::missing_pruning_column
