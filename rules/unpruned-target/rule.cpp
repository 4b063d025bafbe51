#include <fmt/format.h>

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/expression.hpp"
#include "analysis/layout.hpp"
#include "analysis/naming_hints.hpp"
#include "analysis/on_condition.hpp"
#include "dialect/advice.hpp"
#include "dialect/execution.hpp"
#include "lint/facts.hpp"
#include "lint/new_sql.hpp"
#include "lint/spelling.hpp"
#include "plan/walk.hpp"

namespace mergelint::rules::unpruned_target {
namespace {

using analysis::LayoutKey;

bool is_time(const catalog::Column& column) {
  return column.type_known ? is_datetime(column.type.kind) : analysis::names_time(column.name);
}

/// Engines that keep the range of every column also prune by a time that merely moves with the layout's.
bool may_prune_by_another_time(const lint::Context& context, const LayoutKey& key) {
  const plan::Merge& merge = context.merge();
  const std::vector<catalog::Column>& columns = merge.target.table->columns;
  if (!advice(context.dialect()).ranges_of_all_columns || !is_time(columns[key.column])) return false;
  return std::ranges::any_of(analysis::target_columns_read(*merge.on, merge), [&](size_t column) {
    const LayoutKey other{column, analysis::reference_to(context.statement(), merge.target.scan->columns[column])};
    return column != key.column && is_time(columns[column]) &&
           analysis::prunes_on(*merge.on, merge, other, context.dialect());
  });
}

/// Unless the engine is known not to prune by them, guards on the column may do so.
bool may_prune_by_guards(const lint::Context& context, const LayoutKey& key, plan::Match match) {
  const plan::Merge& merge = context.merge();
  const Pruning& facts = pruning(context.dialect());
  if ((match == plan::Match::Matched ? facts.matched_guards : facts.by_source_guards) == Prunes::No) return false;
  const auto is_bounded = [&](const plan::Clause& clause) {
    if (clause.match != match) return match != plan::Match::Matched;
    return clause.guard && analysis::prunes_on(*clause.guard, merge, key, context.dialect());
  };
  return std::ranges::all_of(merge.clauses, is_bounded);
}

bool may_prune_by(const lint::Context& context, const LayoutKey& key) {
  const plan::Merge& merge = context.merge();
  if (analysis::has_clause(merge, plan::Match::NotMatchedBySource))
    return may_prune_by_guards(context, key, plan::Match::NotMatchedBySource);
  const auto moves_with_key = [&](const analysis::KeyPair& pair) {
    return advice(context.dialect()).join_columns &&
           analysis::is_derived_from(key, *pair.source, merge, lint::lineage_of(context));
  };
  return analysis::prunes_on(*merge.on, merge, key, context.dialect()) ||
         may_prune_by_guards(context, key, plan::Match::Matched) || may_prune_by_another_time(context, key) ||
         std::ranges::any_of(lint::on_of(context).keys, moves_with_key);
}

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
    return analysis::contains<plan::Subquery>(*condition) &&
           analysis::reads_target_column(*condition, merge, key.column);
  });
  const std::vector<analysis::KeyPair>& keys = lint::on_of(context).keys;
  const auto equated = std::ranges::find_if(keys, [&](const analysis::KeyPair& pair) {
    return analysis::reads_target_column(*pair.target, merge, key.column);
  });
  if (by_source != merge.clauses.end()) {
    finding.notes.push_back({"this clause must see every row that the source lacks", by_source->head});
    finding.help =
        pruning(context.dialect()).by_source_guards == Prunes::Yes
            ? fmt::format("if the source covers only a range of {}, give that range both in ON and in this clause",
                          column)
            : fmt::format(
                  "if the source covers only a range of {}, move this clause to a statement of its own on that range",
                  column);
  } else if (subquery != conditions.end()) {
    finding.notes.push_back({"the engine chooses partitions before it runs a subquery", (*subquery)->span});
    finding.help = "compute the bound first, and put it in ON as a variable or a literal";
  } else if (equated != keys.end()) {
    finding.label = fmt::format("{} cannot be relied on to skip partitions by a join", engine_name(context.dialect()));
    finding.help = fmt::format(
        "find the batch's values of {} first, and repeat them in ON as literals: a list, or their range", column);
  } else if (const Span change = change_of(merge, key)) {
    finding.notes.push_back(
        {fmt::format("{} changes when a row is updated, so the batch does not tell where the old row lies", column),
         change});
    finding.help = "lay the table out by its key, or by a column that never changes for a row";
  } else {
    finding.help = fmt::format(
        "if {} is never NULL and never changes for a row, bound it in {} by a range that covers every row of a batch\n"
        "otherwise lay the table out by its key",
        column, context.found().derived ? "incremental_predicates" : "ON");
  }
}

void check(const lint::Context& context, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  const std::vector<LayoutKey> keys = analysis::layout_keys(merge);
  if (keys.empty() || !merge.has_on_condition || !may_prune(pruning(context.dialect()).constants)) return;
  // Without a key, or with columns whose table is a guess, the scan is not the first thing to mend.
  if (lint::on_of(context).keys.empty() || lint::on_of(context).never ||
      analysis::side_of(*merge.on, merge) == analysis::Side::Unknown)
    return;
  if (std::ranges::any_of(keys, [&](const LayoutKey& key) { return may_prune_by(context, key); })) return;
  const LayoutKey& key = keys.front();
  lint::Finding finding{
      .severity = lint::Severity::Info,
      .message = fmt::format("{} {} {}, but nothing here is sure to prune by it", lint::target_name(context),
                             analysis::layout_verb(*key.layout), lint::spell_target_column(context, key.column)),
      .span = merge.on->span,
      .label = "a matching row can be in any partition"};
  add_remedy(context, key, finding);
  findings.push_back(std::move(finding));
}

}  // namespace

extern const lint::Rule rule{
    .name = "unpruned-target",
    .level = lint::Severity::Info,
    .summary = "the target's layout is known, nothing prunes by it, and no rewrite follows from the statement",
    .check = check,
    .yields_to = "missing-pruning-bound missing-pruning-column pruning-defeated",
};

}  // namespace mergelint::rules::unpruned_target
