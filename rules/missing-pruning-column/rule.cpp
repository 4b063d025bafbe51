#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/on_condition.hpp"
#include "candidate.hpp"
#include "catalog/declaration.hpp"
#include "dialect/advice.hpp"
#include "lint/facts.hpp"
#include "lint/merge_edits.hpp"
#include "lint/new_sql.hpp"
#include "lint/pruning_fix.hpp"
#include "lint/spelling.hpp"
#include "lint/verified_fix.hpp"

namespace mergelint::rules::missing_pruning_column {
namespace {

using pruning_column::Candidate;

struct Rewrite {
  std::vector<Candidate> columns;
  ast::ExprPtr condition;
  std::vector<Replacement> replacements;
  std::optional<lint::ScanCounts> counts;
};

Rewrite extended(const lint::Context& context, Rewrite rewrite, const Candidate& candidate,
                 const ast::ExprPtr& condition) {
  rewrite.columns.push_back(candidate);
  rewrite.condition = build::all_of({rewrite.condition, condition});
  rewrite.replacements.clear();
  for (const Candidate& column : rewrite.columns) {
    rewrite.replacements.insert(rewrite.replacements.end(), column.passes_on.begin(), column.passes_on.end());
  }
  const auto in_on = lint::add_to_on(context, *rewrite.condition);
  rewrite.replacements.insert(rewrite.replacements.end(), in_on.begin(), in_on.end());
  return rewrite;
}

/// Each condition is kept only if the executor then scans less. Where it cannot count, the leading column is trusted.
Rewrite pruning_rewrite(const lint::Context& context, const std::vector<Candidate>& candidates) {
  Rewrite best;
  for (const Candidate& candidate : candidates) {
    for (const ast::ExprPtr& condition : candidate.conditions) {
      Rewrite tried = extended(context, best, candidate, condition);
      tried.counts = lint::count_scans(context, tried.replacements);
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
  lint::Proposal proposal{fmt::format("add {} to ON", lint::sql_text(context, rewrite.condition)),
                          rewrite.replacements};
  std::vector<std::string> undeclared;
  for (const Candidate& column : rewrite.columns) {
    proposal.immutable.push_back(context.merge().target.table->columns[column.key.column].key);
    if (!column.declared) undeclared.push_back(lint::spell_target_column(context, column.key.column));
    if (!proposal.doubt) proposal.doubt = column.doubt;
  }
  if (!undeclared.empty()) {
    if (context.wants_evidence()) finding.witness = lint::rows_that_break(context, rewrite.replacements);
    proposal.awaited_declarations.push_back(catalog::declaration_comment(
        catalog::Declaration::Kind::Immutable, context.merge().target.table->qualified_name, undeclared));
  }
  if (lint::copies_file_text(context, *rewrite.condition)) lint::add_checked_fix(context, std::move(proposal), finding);
}

lint::Finding describe(const lint::Context& context, const Rewrite& rewrite) {
  std::vector<std::string> names;
  names.reserve(rewrite.columns.size());
  for (const Candidate& column : rewrite.columns)
    names.push_back(lint::spell_target_column(context, column.key.column));
  const std::string listed = fmt::format("{}", fmt::join(names, " and "));
  const catalog::Layout& layout = *rewrite.columns.front().key.layout;
  lint::Finding finding{.severity = lint::Severity::Info,
                        .message = fmt::format("{} {} {}, which ON does not compare", lint::target_name(context),
                                               analysis::layout_verb(layout), listed),
                        .span = context.merge().on->span,
                        .label = "a matching row can be in any partition",
                        .notes = {{fmt::format("the layout is {}", layout.kind == catalog::Layout::Kind::Declared
                                                                       ? "declared"
                                                                       : "from the table's definition"),
                                   layout.origin}},
                        .partitions = rewrite.counts};
  if (std::ranges::all_of(rewrite.columns, &Candidate::declared)) {
    finding.help =
        fmt::format("compare {} too, so that the engine skips the partitions that hold other values", listed);
  } else {
    finding.help = fmt::format("compare {} too, but only if it is never NULL and never changes for a row", listed);
  }
  if (context.found().derived) finding.help += fmt::format("\nin the model's config, add {} to unique_key", listed);
  return finding;
}

void check(const lint::Context& context, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  if (!advice(context.dialect()).join_columns || !merge.has_on_condition) return;
  const std::vector<analysis::LayoutKey> keys = analysis::layout_keys(merge);
  if (keys.empty() || analysis::has_clause(merge, plan::Match::NotMatchedBySource)) return;
  const analysis::OnCondition& on = lint::on_of(context);
  if (on.never || on.keys.empty()) return;

  std::vector<Candidate> candidates;
  bool compares_any = false;
  for (const analysis::LayoutKey& key : keys) {
    // If ON already compares the column without pruning, pruning-defeated reports it.
    const bool compared = analysis::reads_target_column(*merge.on, merge, key.column);
    const auto moves_with_key = [&](const analysis::KeyPair& pair) {
      return !pair.null_safe && pair.target->as<plan::ColumnRef>() != nullptr &&
             analysis::is_derived_from(key, *pair.source, merge, lint::lineage_of(context));
    };
    // The join prunes by any column whose values lie in order.
    if (key.leads && (compared || std::ranges::any_of(on.keys, moves_with_key))) return;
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

}  // namespace

extern const lint::Rule rule{
    .name = "missing-pruning-column",
    .level = lint::Severity::Info,
    .summary = "the target is laid out by a column that the source carries and ON does not compare",
    .check = check,
};

}  // namespace mergelint::rules::missing_pruning_column
