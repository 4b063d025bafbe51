#include "engine/lookup.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "plan/constants.hpp"
#include "plan/walk.hpp"
#include "text/error.hpp"
#include "value/collation.hpp"

namespace mergelint::engine {
namespace {

constexpr size_t pairs_worth_indexing = 256;

bool fits(TypeKind family, const Value& value) {
  return value.is_null() || family == TypeKind::Unknown || family == family_of(value.kind());
}

}  // namespace

Lookup::Lookup(Planner& planner, const plan::Rel& rel, const plan::ExprPtr& condition) : condition_(condition.get()) {
  planner.need(condition_);
  columns_ = planner.needed_of(rel.columns);
  input_ = planner.build(rel);

  Columns sorted = columns_;
  std::ranges::sort(sorted);
  const auto is_inner = [&](plan::ColumnId id) { return std::ranges::binary_search(sorted, id); };
  for (const plan::ExprPtr& conjunct : plan::conjuncts(condition)) {
    const auto* comparison = conjunct->as<plan::Compare>();
    if (!comparison || !plan::is_equality(comparison->op) || !is_repeatable(*conjunct)) continue;
    Key key{comparison->left.get(), comparison->right.get(),
            &comparison_type(comparison->left->type, comparison->right->type), plan::is_null_safe(comparison->op)};
    if (!only_reads(*key.inner, is_inner)) std::swap(key.inner, key.outer);
    if (only_reads(*key.inner, is_inner) && only_reads(*key.outer, std::not_fn(is_inner)))
      keys_.push_back(std::move(key));
  }
}

void Lookup::fill(Context& context) {
  collect(context, input_, columns_, rows_);
  pairs_offered_ = 0;
  state_ = keys_.empty() || context.probe() ? Index::Unusable : Index::Unbuilt;
}

bool Lookup::use_index(Context& context, size_t probes) {
  if (state_ == Index::Unbuilt) {
    pairs_offered_ += probes * size();
    if (pairs_offered_ >= pairs_worth_indexing && pairs_offered_ > size()) build_index(context);
  }
  return state_ == Index::Built;
}

void Lookup::build_index(Context& context) {
  index_.reset(size());
  indexed_rows_.clear();
  for (Key& key : keys_) {
    key.family = TypeKind::Unknown;
    key.values.reset(size());
  }
  try {
    // Backwards, as the index gives the latest item first.
    for (size_t row = size(); row-- > 0;) {
      load(context, row);
      uint64_t hash = 0;
      bool can_match = true;
      for (Key& key : keys_) {
        const Value value = context.key_of(context.evaluate(*key.inner), *key.type);
        can_match = can_match && (key.null_safe || !value.is_null());
        widen_family(key.family, value);
        key.values.add(value);
        hash = hash_combine(hash, value);
      }
      if (!can_match) continue;
      index_.add(hash);
      indexed_rows_.push_back(static_cast<uint32_t>(row));
    }
    state_ = Index::Built;
  } catch (const SqlError&) {
    context.forget_failure();
    // The rest of the condition might have kept that row from evaluating the key, so fall back to testing every pair.
    state_ = Index::Unusable;
  }
}

std::optional<uint32_t> Lookup::first_candidate(Context& context) const {
  uint64_t hash = 0;
  try {
    for (const Key& key : keys_) {
      const Value value = context.key_of(context.evaluate(*key.outer), *key.type);
      if (!fits(key.family, value)) return std::nullopt;
      hash = hash_combine(hash, value);
    }
  } catch (const SqlError&) {
    context.forget_failure();
    return std::nullopt;
  }
  spend(probe_cost(size()));
  return index_.latest(hash);
}

bool Lookup::for_each_match(Context& context, Callback<bool(size_t)> visit) {
  const auto offer = [&](size_t index) {
    take_steps();
    load(context, index);
    return !context.holds(condition_) || visit(index);
  };
  if (const auto first = use_index(context, 1) ? first_candidate(context) : std::nullopt) {
    for (uint32_t item = *first; item != HashIndex::none; item = index_.before(item)) {
      if (!offer(indexed_rows_[item])) return false;
    }
    return true;
  }
  for (size_t index = 0; index < size(); ++index) {
    if (!offer(index)) return false;
  }
  return true;
}

void Lookup::sift(Context& context, const Partition& partition, const Columns& columns,
                  std::vector<uint32_t>& candidates) {
  candidates.resize(size() == 0 ? 0 : partition.size());
  std::iota(candidates.begin(), candidates.end(), 0U);
  if (!use_index(context, partition.size())) return;
  for (const Key& key : keys_) {
    const auto* column = key.outer->as<plan::ColumnRef>();
    const auto position = column ? plan::find_position(columns, column->id) : std::nullopt;
    if (!position || !text_comparison(context.dialect(), *key.type).is_exact()) continue;
    key.values.sift(partition.column(*position), candidates);
  }
}

}  // namespace mergelint::engine
