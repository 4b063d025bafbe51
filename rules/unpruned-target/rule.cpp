#include <fmt/format.h>

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/layout.hpp"
#include "analysis/on_condition.hpp"
#include "dialect/execution.hpp"
#include "lint/pruning.hpp"
#include "lint/spelling.hpp"
#include "plan/walk.hpp"

namespace mergelint::rules::unpruned_target {
namespace {

using analysis::LayoutKey;

/// Where a matched row gets a new value of the column, and not only because every column is copied.
Span change_of(const plan::Merge& merge, const LayoutKey& key) {
  if (analysis::reads_target_column(*merge.on, merge, key.column)) return {};
  for (const plan::Clause& clause : merge.clauses) {
    const plan::Assignment* set =
        clause.action == plan::Action::Update ? analysis::assignment_to(clause, key.column) : nullptr;
    if (set == nullptr || clause.shorthand) continue;
    const bool orders_versions = clause.guard && analysis::reads_target_column(*clause.guard, merge, key.column);
    if (orders_versions || analysis::is_fixed(*set->value)) return set->span;
  }
  return {};
}

void add_remedy(const lint::Context& context, const LayoutKey& key, lint::Finding& finding) {
  const plan::Merge& merge = context.merge();
  const std::string column = lint::spell_target_column(context, key.column);
  const auto by_source = std::ranges::find(merge.clauses, plan::Match::NotMatchedBySource, &plan::Clause::match);
  const std::vector<plan::ExprPtr> conditions = plan::conjuncts(merge.on);
  const auto subquery = std::ranges::find_if(conditions, [&](const plan::ExprPtr& condition) {
    return plan::has_node<plan::Subquery>(*condition) && analysis::reads_target_column(*condition, merge, key.column);
  });
  const std::vector<analysis::KeyPair>& keys = context.on().keys;
  const auto equated = std::ranges::find_if(keys, [&](const analysis::KeyPair& pair) {
    return analysis::reads_target_column(*pair.target, merge, key.column);
  });
  if (by_source != merge.clauses.end()) {
    finding.notes.push_back({"this clause must see every row that the source lacks", by_source->head});
    finding.help = fmt::format("if the source covers only a range of {}, {}", column,
                               pruning(context.dialect()).by_source_guards == Prunes::Yes
                                   ? "give that range both in ON and in this clause"
                                   : "move this clause to a statement of its own on that range");
  } else if (subquery != conditions.end()) {
    finding.notes.push_back({"the engine chooses partitions before it runs a subquery", (*subquery)->span});
    finding.help = "compute the bound first, and put it in ON as a variable or a literal";
  } else if (equated != keys.end()) {
    finding.label = fmt::format("{} cannot be relied on to skip partitions by a join", context.engine());
    finding.help = fmt::format(
        "find the batch's values of {} first, and repeat them in ON as literals: a list, or their range", column);
  } else if (const Span change = change_of(merge, key)) {
    finding.notes.push_back(
        {fmt::format("{} changes when a row is updated, so the batch does not tell where the old row lies", column),
         change});
    finding.help =
        "lay the table out by its key, or by a column that never changes for a row, such as the time it was made\n"
        "looking the batch's keys up first would be exact too, but reads the key and this column of every partition";
  } else {
    finding.help = fmt::format(
        "if {} is never NULL and never changes for a row, bound it in {} by a range that covers every row of a batch\n"
        "otherwise lay the table out by its key",
        column, context.found().derived ? "incremental_predicates" : "ON");
  }
}

void check(const lint::Context& context, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  const std::vector<LayoutKey> keys = lint::prunable_keys(context);
  // A placeholder, or a column whose table is a guess, may be the very bound that is missing.
  if (keys.empty() || analysis::side_of(*merge.on, merge) == analysis::Side::Unknown) return;
  if (std::ranges::any_of(keys, [&](const LayoutKey& key) { return lint::may_prune_by(context, key); })) return;
  const LayoutKey& key = keys.front();
  lint::Finding finding =
      lint::scan_finding(context, lint::layout_phrase(context, key) + ", but nothing here is sure to prune by it",
                         "a matching row can be in any partition");
  add_remedy(context, key, finding);
  lint::illustrate_scan(context, {}, finding);
  findings.push_back(std::move(finding));
}

}  // namespace

extern const lint::Rule rule{
    .name = "unpruned-target",
    .level = lint::Severity::Info,
    .summary = "the target's layout is known, nothing prunes by it, and no rewrite follows from the statement",
    .check = check,
    .yields_to = "missing-pruning-bound missing-pruning-column pruning-defeated pruning-required",
    .topic = lint::Topic::Scans,
    .tells_of_unknown_layouts = true,
};

}  // namespace mergelint::rules::unpruned_target
