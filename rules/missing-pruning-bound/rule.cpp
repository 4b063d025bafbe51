#include <fmt/format.h>

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/on_condition.hpp"
#include "dialect/advice.hpp"
#include "dialect/execution.hpp"
#include "lint/pruning.hpp"
#include "lint/pruning_remedies.hpp"
#include "plan/walk.hpp"

namespace mergelint::rules::missing_pruning_bound {
namespace {

using analysis::Bound;
using analysis::LayoutKey;

/// Bounds that the guards ask of every target row on which the MERGE acts.
std::optional<lint::Remedy> from_guards(const lint::Context& context, const LayoutKey& key) {
  const plan::Merge& merge = context.merge();
  const auto is_guarded_match = [](const plan::Clause& c) { return c.match == plan::Match::Matched && c.guard; };
  if (may_prune(pruning(context.dialect()).matched_guards) || !std::ranges::all_of(merge.clauses, is_guarded_match))
    return std::nullopt;
  std::vector<Bound> bounds;
  for (const plan::Clause& clause : merge.clauses) {
    for (const plan::ExprPtr& condition : plan::conjuncts(clause.guard)) {
      std::optional<Bound> bound = analysis::as_bound(*condition);
      if (!bound || bound->op == plan::CompareOp::NotDistinct || !lint::can_be_copied(context, *bound) ||
          analysis::target_column_of(*bound->subject, merge) != key.column) {
        continue;
      }
      const auto asks_for_it = [&](const plan::Clause& other) {
        return analysis::implies({other.guard}, condition, context.dialect());
      };
      if (std::ranges::all_of(merge.clauses, asks_for_it)) bounds.push_back(std::move(*bound));
    }
    if (!bounds.empty()) break;
  }
  if (bounds.empty()) return std::nullopt;
  const plan::Expr& subject = *bounds.back().subject;
  auto remedy = lint::repeat_bounds(context, subject, bounds, "every clause asks for it, but only after the join");
  if (remedy && (subject.as<plan::ColumnRef>() == nullptr || !subject.type_known)) {
    remedy->proposal.doubt = {
        "in ON the test runs on rows that it never saw, and without the column's type it may fail there"};
  }
  return remedy;
}

lint::Finding about(const lint::Context& context, const LayoutKey& key) {
  return lint::scan_finding(context, lint::layout_phrase(context, key) + ", but ON gives it no constant bound",
                            fmt::format("{} reads every partition for this", context.engine()));
}

lint::Finding offer(const lint::Context& context, lint::Finding finding, lint::Remedy remedy) {
  finding.notes.push_back(std::move(remedy.reason));
  finding.help = std::move(remedy.help);
  lint::add_checked_fix(context, std::move(remedy.proposal), finding);
  return finding;
}

std::optional<lint::Finding> report_bound(const lint::Context& context, const LayoutKey& key, lint::Remedy remedy) {
  lint::Finding finding = about(context, key);
  if (!lint::add_scan_counts(context, remedy.proposal.replacements, finding)) {
    // The executor always prunes by the join where the engine only sometimes does, so it cannot show that gain.
    if (pruning(context.dialect()).join_equality != Prunes::Sometimes) return std::nullopt;
    finding.partitions.reset();
    finding.label = fmt::format("{} prunes by a join only in some plans", context.engine());
  }
  return offer(context, std::move(finding), std::move(remedy));
}

std::optional<lint::Finding> report_variables(const lint::Context& context, const lint::LayoutMatch& match) {
  const auto prunes = [&](const LayoutKey& key) { return lint::may_prune_by(context, key); };
  const bool is_partitioned = match.key.layout->kind == catalog::Layout::Kind::Partition;
  if (advice(context.dialect()).batch_script == nullptr ||
      (is_partitioned ? prunes(match.key) : std::ranges::any_of(analysis::layout_keys(context.merge()), prunes)))
    return std::nullopt;
  std::optional<lint::Remedy> remedy = lint::bound_by_variables(context, match);
  if (!remedy && !is_partitioned) return std::nullopt;
  lint::Finding finding = about(context, match.key);
  lint::illustrate_scan(context, remedy ? remedy->proposal.replacements : std::vector<Replacement>(), finding);
  if (remedy) return offer(context, std::move(finding), std::move(*remedy));
  finding.help = context.found().derived
                     ? "bound it in the model's incremental_predicates, with a range that covers every row of a batch"
                     : "find the batch's values first, and repeat them in ON as script variables or literals\n"
                       "a subquery in their place does not prune";
  return finding;
}

std::optional<lint::Finding> check_key(const lint::Context& context, const LayoutKey& key) {
  const plan::Merge& merge = context.merge();
  const auto is_bound = [&](const plan::ExprPtr& filter) {
    return analysis::reads_target_column(*filter, merge, key.column);
  };
  if (std::ranges::any_of(context.on().target_filters, is_bound) || lint::prunes_indirectly(context, key))
    return std::nullopt;
  const auto pair = std::ranges::find_if(context.on().keys, [&](const analysis::KeyPair& candidate) {
    return analysis::sees_through(*candidate.target, merge, key, context.dialect());
  });
  std::optional<lint::LayoutMatch> match;
  if (pair != context.on().keys.end()) match = {key, pair->target, pair->source, pair->null_safe};
  if (match && !match->null_safe && pruning(context.dialect()).join_equality == Prunes::Yes) return std::nullopt;

  std::optional<lint::Remedy> remedy = match ? lint::carry_filter(context, *match) : std::nullopt;
  if (!remedy) remedy = from_guards(context, key);
  if (remedy) return report_bound(context, key, std::move(*remedy));
  return match ? report_variables(context, *match) : std::nullopt;
}

void check(const lint::Context& context, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  const std::vector<LayoutKey> keys = lint::prunable_keys(context);
  if (keys.empty() || analysis::has_clause(merge, plan::Match::NotMatchedBySource)) return;
  // A condition on columns of unknown tables may already be the bound that we would ask for.
  if (context.on().never || analysis::side_of(*merge.on, merge) == analysis::Side::Unknown) return;
  for (const LayoutKey& key : keys) {
    if (std::optional<lint::Finding> finding = check_key(context, key)) return findings.push_back(std::move(*finding));
  }
}

}  // namespace

extern const lint::Rule rule{
    .name = "missing-pruning-bound",
    .level = lint::Severity::Info,
    .summary = "a bound on the target follows from the statement or its batch, but is not in ON",
    .check = check,
    .topic = lint::Topic::Scans,
};

}  // namespace mergelint::rules::missing_pruning_bound
