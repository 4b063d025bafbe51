#include "analysis/deduplication.hpp"

#include <algorithm>
#include <unordered_set>

#include "analysis/expression.hpp"
#include "analysis/names.hpp"
#include "analysis/naming_hints.hpp"
#include "analysis/source_key.hpp"
#include "analysis/source_shape.hpp"
#include "plan/walk.hpp"

namespace mergelint::analysis {
namespace {

using plan::ColumnId;
using plan::ExprPtr;

/// The `rn` of a test such as `rn = 1` or `rn < 2`, which keeps only the first row; else null.
const plan::Expr* kept_at_one(const plan::Expr& condition, Dialect dialect) {
  const auto* compare = condition.as<plan::Compare>();
  if (!compare || tests_difference(compare->op)) return nullptr;
  const std::optional<Value> left = constant_value(*compare->left, dialect);
  const std::optional<Value> right = constant_value(*compare->right, dialect);
  if (left.has_value() == right.has_value()) return nullptr;
  const auto passes = [&](int number) {
    const Value value = Value::integer(number);
    return plan::compare_constants(compare->op, left.value_or(value), right.value_or(value), dialect) ==
           Value::boolean(true);
  };
  return passes(1) && !passes(2) ? (left ? compare->right : compare->left).get() : nullptr;
}

void note_condition(const Lineage& lineage, const ExprPtr& condition, std::vector<Deduplication>& found) {
  for (const ExprPtr& conjunct : plan::conjuncts(condition)) {
    const plan::Expr* number = kept_at_one(*conjunct, lineage.statement().dialect);
    if (!number) continue;
    for (const Origin& origin : lineage.origins(*number)) {
      const plan::WindowCall* call =
          origin.rel ? lineage.window_call_of(origin.rel->columns[origin.position]) : nullptr;
      if (call && call->kind == plan::WindowCall::Kind::RowNumber &&
          std::ranges::count(found, call, &Deduplication::call) == 0)
        found.push_back({origin.rel, call, origin.position});
    }
  }
}

/// The table columns that the values come from. Nullopt if any comes from no table, or its origin is unknown.
std::optional<std::vector<Origin>> table_columns(const Lineage& lineage, std::span<const ExprPtr> values) {
  std::vector<Origin> all;
  for (const ExprPtr& value : values) {
    const std::optional<std::vector<Origin>> columns = lineage.table_columns(*value);
    if (!columns || may_be_volatile(*value)) return std::nullopt;
    for (const Origin& origin : *columns) {
      const catalog::Column& column = origin.column();
      if (names_surrogate_key(column.name) || column.source == catalog::Column::Source::Rest) return std::nullopt;
      all.push_back(origin);
    }
  }
  return all.empty() ? std::nullopt : std::optional(std::move(all));
}

bool is_unrelated(const Lineage& lineage, const Deduplication& deduplication, const std::vector<ExprPtr>& key) {
  const std::vector<ExprPtr>& partition = deduplication.call->partition_by;
  const auto key_columns = table_columns(lineage, key);
  const auto partition_columns = table_columns(lineage, partition);
  if (!key_columns || !partition_columns ||
      std::ranges::find_first_of(*key_columns, *partition_columns, &Origin::is_same_column) != key_columns->end())
    return false;
  const Agreement constant = agreement(lineage, *deduplication.window, {}, key, Certainty::Certain);
  const Agreement implied = agreement(lineage, *deduplication.window, partition, key, Certainty::Likely);
  for (size_t i = 0; i < key.size(); ++i) {
    if (implied.agrees[i] && !constant.agrees[i]) return false;
  }
  return std::ranges::count(constant.agrees, false) > 0;
}

}  // namespace

std::vector<Deduplication> deduplications(const Lineage& lineage) {
  const plan::Merge& merge = lineage.merge();
  std::vector<Deduplication> found;
  note_condition(lineage, merge.on, found);
  for (const plan::Clause& clause : merge.clauses) note_condition(lineage, clause.guard, found);
  for (const ExprPtr& condition : conditions_in(*merge.source)) note_condition(lineage, condition, found);
  return found;
}

std::vector<ExprPtr> inputs_behind(const Lineage& lineage, const Deduplication& deduplication,
                                   std::span<const ExprPtr> values, Reach reach) {
  const std::vector<ColumnId>& columns = deduplication.window->columns;
  std::unordered_set<ColumnId> inputs(columns.begin(), columns.end());
  inputs.erase(columns[deduplication.position]);
  std::vector<ExprPtr> found;
  std::vector<ExprPtr> pending(values.rbegin(), values.rend());
  std::unordered_set<ColumnId> followed;
  const auto follow = [&](const ExprPtr& value) { pending.push_back(value); };
  while (!pending.empty()) {
    const ExprPtr next = std::move(pending.back());
    pending.pop_back();
    const std::vector<ColumnId> read = plan::columns_read(*next);
    const auto* reference = next->as<plan::ColumnRef>();
    if (!read.empty() && std::ranges::all_of(read, [&](ColumnId id) { return inputs.contains(id); })) {
      found.push_back(next);
    } else if (!reference) {
      plan::for_each_operand(*next, follow);
    } else if (const auto [rel, position] = lineage.producer(reference->id);
               rel && followed.insert(reference->id).second &&
               (reach == Reach::ThroughGroups || !rel->as<plan::Group>())) {
      const Lineage::Copied copied = lineage.copied_from(reference->id);
      for (const ExprPtr& value : copied.values) follow(value);
      for (const ColumnId id : copied.columns) follow(reference_to(lineage.statement(), id));
      const plan::AggregateCall* call = reach == Reach::ThroughGroups ? lineage.call_of(reference->id) : nullptr;
      if (call) std::ranges::for_each(call->arguments, follow);
    }
  }
  return found;
}

std::optional<UnrelatedDeduplication> unrelated_deduplication(const Lineage& lineage,
                                                              std::span<const Deduplication> all,
                                                              const OnCondition& on) {
  if (all.empty()) return std::nullopt;
  std::vector<ExprPtr> key;
  for (const KeyPair& pair : on.keys) {
    if (names_surrogate_key(name_of(lineage.statement(), *pair.source))) return std::nullopt;
    key.push_back(pair.source);
  }
  std::optional<UnrelatedDeduplication> only;
  for (const Deduplication& deduplication : all) {
    std::vector<ExprPtr> behind = inputs_behind(lineage, deduplication, key, Reach::RowByRow);
    if (behind.empty()) continue;
    if (only) return std::nullopt;
    only = UnrelatedDeduplication{deduplication, std::move(behind)};
  }
  if (!only) return std::nullopt;
  // A lookup, as of each key's live version in the target, drops the other rows on purpose.
  const auto is_stored_key = [&](const ExprPtr& value) { return comes_from_target(lineage, *value); };
  if (placement_of(*only->deduplication.window, *lineage.merge().source) == Placement::LookedUp ||
      std::ranges::all_of(only->key, is_stored_key))
    return std::nullopt;
  return is_unrelated(lineage, only->deduplication, only->key) ? only : std::nullopt;
}

}  // namespace mergelint::analysis
