#include "lint/pruning.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/naming_hints.hpp"
#include "dialect/advice.hpp"
#include "dialect/execution.hpp"
#include "dialect/word_list.hpp"
#include "lint/facts.hpp"
#include "lint/row_faults.hpp"
#include "lint/scan_counts.hpp"
#include "lint/spelling.hpp"
#include "lint/witness.hpp"
#include "text/ascii.hpp"
#include "text/split.hpp"

namespace mergelint::lint {
namespace {

using analysis::LayoutKey;

bool holds_time(const catalog::Column& column) {
  const auto is_period = [](std::string_view word) { return is_listed("year month week day hour minute", word); };
  if (is_datetime(column.type.kind)) return true;
  // A period may be stored as a number or a text too.
  return std::ranges::any_of(split(to_lower(column.name), "_"), is_period) ||
         (!column.type_known && analysis::names_time(column.name));
}

bool prunes_on_column(const Context& context, const plan::Expr& condition, size_t column) {
  return analysis::prunes_on(condition, context.merge(), {column, target_value(context, column)}, context.dialect());
}

/// Two times of one row mostly move together, and some engines keep the range of both.
bool prunes_by_another_time(const Context& context, const LayoutKey& key, const plan::Expr& condition) {
  const std::vector<catalog::Column>& columns = context.target().columns;
  if (!advice(context.dialect()).ranges_of_all_columns || !holds_time(columns[key.column])) return false;
  return std::ranges::any_of(analysis::target_columns_read(condition, context.merge()), [&](size_t column) {
    return column != key.column && holds_time(columns[column]) && prunes_on_column(context, condition, column);
  });
}

/// Unless the engine is known not to prune by them, guards on the column may do so.
bool may_prune_by_guards(const Context& context, const LayoutKey& key, plan::Match match) {
  const plan::Merge& merge = context.merge();
  const Pruning& facts = pruning(context.dialect());
  if ((match == plan::Match::Matched ? facts.matched_guards : facts.by_source_guards) == Prunes::No) return false;
  const auto is_bounded = [&](const plan::Clause& clause) {
    if (clause.match != match) return match != plan::Match::Matched;
    return clause.guard && analysis::prunes_on(*clause.guard, merge, key, context.dialect());
  };
  return std::ranges::all_of(merge.clauses, is_bounded);
}

}  // namespace

std::vector<LayoutKey> prunable_keys(const Context& context) {
  if (!context.merge().has_on_condition || !may_prune(pruning(context.dialect()).constants)) return {};
  return analysis::layout_keys(context.merge());
}

std::string layout_phrase(const Context& context, const LayoutKey& key) {
  return fmt::format("{} {} {}", target_name(context), analysis::layout_verb(*key.layout),
                     spell_target_column(context, key.column));
}

Finding scan_finding(const Context& context, std::string message, std::string label) {
  return {.severity = Severity::Info,
          .message = std::move(message),
          .span = context.merge().on->span,
          .label = std::move(label)};
}

bool prunes_indirectly(const Context& context, const LayoutKey& key) {
  if (model_of(context).hides_predicates) return true;
  const auto prunes = [&](size_t column) { return prunes_on_column(context, *context.merge().on, column); };
  const auto bounds_time = [&](const plan::ExprPtr& filter) { return prunes_by_another_time(context, key, *filter); };
  return std::ranges::any_of(context.on().target_filters, bounds_time) ||
         std::ranges::any_of(analysis::companions_of(key, context.lineage(), context.on()), prunes);
}

bool may_prune_by(const Context& context, const LayoutKey& key) {
  const plan::Merge& merge = context.merge();
  if (analysis::has_clause(merge, plan::Match::NotMatchedBySource))
    return may_prune_by_guards(context, key, plan::Match::NotMatchedBySource);
  return context.on().never || analysis::prunes_on(*merge.on, merge, key, context.dialect()) ||
         may_prune_by_guards(context, key, plan::Match::Matched) || prunes_by_another_time(context, key, *merge.on) ||
         prunes_indirectly(context, key);
}

bool lacks_layout(const Context& context) {
  const catalog::Table& target = context.target();
  const Advice engine = advice(context.dialect());
  // Elsewhere a definition without a layout says that there is none.
  const bool is_known = target.statistics.origin || (target.defined && !engine.has_natural_order);
  return engine.needs_layout && target.layouts.empty() && !is_known && !target.temporary;
}

void illustrate_scan(const Context& context, const std::vector<Replacement>& change, Finding& finding) {
  if (defers_evidence(context, finding)) return;
  std::optional<ScanCounts> counts = count_scans(context, change);
  if (counts && (change.empty() ? counts->before == counts->total : counts->after < counts->before))
    finding.partitions = std::move(counts);
}

}  // namespace mergelint::lint
