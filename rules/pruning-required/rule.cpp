#include <fmt/format.h>

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/layout.hpp"
#include "analysis/on_condition.hpp"
#include "lint/pruning.hpp"
#include "lint/pruning_remedies.hpp"
#include "lint/spelling.hpp"
#include "plan/walk.hpp"

namespace mergelint::rules::pruning_required {
namespace {

/// Any test of the column alone may pass for a filter, even one that every row passes.
bool may_filter(const plan::Expr& condition, const plan::Merge& merge, size_t column) {
  const analysis::Side side = analysis::side_of(condition, merge);
  if (const auto* logical = condition.as<plan::Logical>(); logical != nullptr && side == analysis::Side::Both) {
    return std::ranges::any_of(logical->operands,
                               [&](const plan::ExprPtr& operand) { return may_filter(*operand, merge, column); });
  }
  return side == analysis::Side::Unknown ||
         (side == analysis::Side::Target && !plan::has_node<plan::Subquery>(condition) &&
          analysis::reads_target_column(condition, merge, column));
}

void check(const lint::Context& context, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  const catalog::Table& table = context.target();
  if (!table.requires_partition_filter || merge.incomplete) return;
  const std::vector<analysis::LayoutKey> keys = analysis::layout_keys(merge);
  if (keys.empty() || keys[0].layout->kind != catalog::Layout::Kind::Partition) return;
  const analysis::LayoutKey& key = keys[0];
  const analysis::OnCondition& on = context.on();
  const auto has_filter = [&](const plan::Clause& clause) {
    return clause.guard && may_filter(*clause.guard, merge, key.column);
  };
  if (may_filter(*merge.on, merge, key.column) || std::ranges::any_of(merge.clauses, has_filter) ||
      (on.never && !analysis::has_clause(merge, plan::Match::NotMatchedBySource)))
    return;
  // The planner may carry the source's filter over an equality by itself.
  const auto inherits_filter = [&](const analysis::KeyPair& pair) {
    return analysis::reads_target_column(*pair.target, merge, key.column) &&
           lint::carry_filter(context, {key, pair.target, pair.source, pair.null_safe});
  };
  if (std::ranges::any_of(on.keys, inherits_filter)) return;

  const std::string column = lint::spell_target_column(context, key.column);
  lint::Finding finding{
      .severity = table.uncertain || table.inexact ? lint::Severity::Warning : lint::Severity::Error,
      .message = fmt::format("{} requires a filter on {}, and this MERGE has none", lint::target_name(context), column),
      .span = merge.on->span,
      .label = fmt::format("{} rejects the statement", context.engine()),
      .notes = {{"the table's options ask for it", table.requires_partition_filter}},
      .help =
          fmt::format("bound {} in ON by literals or script variables; a join or a subquery does not count", column)};
  lint::illustrate_scan(context, {}, finding);
  findings.push_back(std::move(finding));
}

}  // namespace

extern const lint::Rule rule{
    .name = "pruning-required",
    .level = lint::Severity::Error,
    .summary = "the target requires a partition filter, and the MERGE has none",
    .check = check,
    .topic = lint::Topic::Scans,
};

}  // namespace mergelint::rules::pruning_required
