#include "analysis/slices.hpp"

#include <algorithm>
#include <unordered_set>

#include "analysis/expression.hpp"
#include "analysis/naming_hints.hpp"
#include "analysis/source_shape.hpp"
#include "plan/walk.hpp"
#include "text/ranges.hpp"
#include "value/aggregate.hpp"
#include "value/function.hpp"

namespace mergelint::analysis {
namespace {

using plan::CompareOp;

/// Reads a bound into a slice, and tells whether it has one value for a whole run, or for each key of the target.
class BoundReader {
 public:
  BoundReader(const Lineage& lineage, Slice& slice, std::vector<const plan::Rel*>& target_scans)
      : lineage_(lineage), slice_(slice), target_scans_(target_scans) {}

  /// `is_single` holds within a scalar subquery or an aggregate of all rows. `is_bare` holds while a NULL would pass
  /// up.
  bool read(const plan::Expr& value, bool is_single, bool is_bare) {
    if (--steps_left_ < 0) return false;
    if (const auto* column = value.as<plan::ColumnRef>()) return read(column->id, is_single, is_bare);
    if (const auto* subquery = value.as<plan::Subquery>())
      return read(subquery->query->columns.front(), true, is_bare && subquery->correlated.empty());
    slice_.reads_clock = slice_.reads_clock || is_clock(value);
    slice_.reads_unknown = slice_.reads_unknown || value.as<plan::Parameter>() || value.as<plan::Opaque>();
    const bool passes_null =
        value.as<plan::Cast>() ||
        (value.as<plan::Call>() && !value.calls(Fn::ZeroIfNull, Fn::GreatestSkippingNulls, Fn::LeastSkippingNulls));
    bool is_fixed = true;
    plan::for_each_operand(value, [&](const plan::ExprPtr& operand) {
      is_fixed = is_fixed && read(*operand, is_single, is_bare && passes_null);
    });
    return is_fixed;
  }

 private:
  bool read(plan::ColumnId column, bool is_single, bool is_bare) {
    const plan::Rel* rel = lineage_.producer(column).rel;
    if (rel == nullptr || --steps_left_ < 0) return false;
    if (const auto* scan = rel->as<plan::Scan>()) {
      const bool is_target = lineage_.is_target(*scan->table);
      (is_target ? slice_.reads_target : slice_.reads_unknown) = true;
      if (is_target) target_scans_.push_back(rel);
      return is_target || is_single;
    }
    if (const plan::AggregateCall* call = lineage_.call_of(column)) {
      const auto* group = rel->as<plan::Group>();
      const bool is_total = group != nullptr && group->keys.empty();
      const size_t scans = target_scans_.size();
      if (call->arguments.empty() || !read(*call->arguments.front(), is_single || is_total, false)) return false;
      if (is_bare && is_total && target_scans_.size() > scans && is_call_of(call, Agg::Max))
        slice_.bare_watermark = call;
      return true;
    }
    const Lineage::Copied copied = lineage_.copied_from(column);
    const bool is_only = copied.values.size() + copied.columns.size() == 1;
    return (!copied.values.empty() || !copied.columns.empty()) &&
           std::ranges::all_of(copied.values,
                               [&](const auto& each) { return read(*each, is_single, is_bare && is_only); }) &&
           std::ranges::all_of(copied.columns, [&](auto each) { return read(each, is_single, is_bare && is_only); });
  }

  const Lineage& lineage_;
  Slice& slice_;
  std::vector<const plan::Rel*>& target_scans_;
  int steps_left_ = 200;
};

/// The ways to read a condition as a lower bound or an equality.
std::vector<Slice> readings_of(const plan::Expr& condition) {
  if (const auto* list = condition.as<plan::InList>())
    return {{.subject = list->operand, .op = CompareOp::Equal, .bound = list->items.front()}};
  const auto* compare = condition.as<plan::Compare>();
  if (compare == nullptr) return {};
  std::vector<Slice> readings{{.subject = compare->left, .op = compare->op, .bound = compare->right},
                              {.subject = compare->right, .op = plan::mirrored(compare->op), .bound = compare->left}};
  std::erase_if(readings, [](const Slice& each) {
    return each.op != CompareOp::Greater && each.op != CompareOp::GreaterOrEqual && each.op != CompareOp::Equal;
  });
  return readings;
}

size_t occurrences(std::string_view text, std::string_view part) {
  size_t count = 0;
  for (size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + part.size())) ++count;
  return count;
}

/// As path_read, through copies.
std::optional<std::string> field_read(const Lineage& lineage, const plan::Expr& value) {
  const std::vector<Origin> origins = lineage.origins(value);
  if (origins.size() != 1 || !origins[0].value) return std::nullopt;
  return path_read(*origins[0].value);
}

/// Whether the rows of `rel` flow into `above`, as those of a subquery do not.
bool feeds(const plan::Rel& rel, const plan::Rel& above, std::unordered_set<const plan::Rel*>& seen) {
  bool is_input = &rel == &above;
  if (!is_input && seen.insert(&above).second)
    plan::for_each_input(above, [&](const plan::RelPtr& input) { is_input = is_input || feeds(rel, *input, seen); });
  return is_input;
}

}  // namespace

Slices::Slices(const Lineage& lineage, std::string_view full_build) : lineage_(lineage) {
  const plan::Rel& source = *lineage.merge().source;
  plan::walk(source, {.rel = [&](const plan::Rel& rel) {
               if (!rel.as<plan::Filter>() && !rel.as<plan::Join>()) return;
               plan::for_each_expr(rel, [&](const plan::ExprPtr& filter) {
                 for (const plan::ExprPtr& condition : plan::conjuncts(filter)) read(rel, condition, full_build);
               });
             }});
  looks_up_target_ = std::ranges::any_of(rels_of<plan::Scan>(source), [&](const plan::Rel* scan) {
    return lineage.is_target(table_of(*scan)) && std::ranges::count(watermark_scans_, scan) == 0;
  });
}

void Slices::read(const plan::Rel& rel, const plan::ExprPtr& condition, std::string_view full_build) {
  const plan::Merge& merge = lineage_.merge();
  const auto* either = condition->as<plan::Logical>();
  for (const plan::ExprPtr& test : either != nullptr ? either->operands : std::vector{condition}) {
    for (Slice& slice : readings_of(*test)) {
      std::vector<const plan::Rel*> scans;
      if (!condition->span || !BoundReader(lineage_, slice, scans).read(*slice.bound, false, true)) continue;
      const bool moves = slice.reads_target || slice.reads_clock || slice.reads_unknown;
      // An equality with the target's column is a join to it.
      if (slice.op == CompareOp::Equal && !plan::columns_read(*slice.bound).empty()) continue;
      if ((!moves && full_build.empty()) || plan::columns_read(*slice.subject).empty()) continue;
      if (!lineage_.table_columns(*slice.subject) || comes_from_target(lineage_, *slice.subject)) continue;
      slice.time = time_value(lineage_, *slice.subject);
      if (slice.time.columns.empty() || (!slice.time.is_time && !slice.reads_target && !slice.reads_clock)) continue;
      const std::string_view text = condition->span.text();
      slice.is_permanent =
          !merge.source_span.contains(condition->span) ||
          (!full_build.empty() && occurrences(merge.source_span.text(), text) <= occurrences(full_build, text));
      if (slice.is_permanent && !moves) continue;
      slice.rel = &rel;
      slice.condition = condition;
      slice.has_alternatives = either != nullptr;
      if (slice.has_alternatives) slice.bare_watermark = nullptr;
      watermark_scans_.insert(watermark_scans_.end(), scans.begin(), scans.end());
      slices_.push_back(std::move(slice));
      return;
    }
  }
}

const std::vector<Slices::Reach>& Slices::reach(const plan::Rel& rel) const {
  if (const auto known = reaches_.find(&rel); known != reaches_.end()) return known->second;
  std::vector<Reach> found;
  const auto take = [&](const plan::RelPtr& input) {
    for (const Reach& each : reach(*input)) {
      if (std::ranges::count(found, each.slice, &Reach::slice) == 0) found.push_back(each);
    }
  };
  std::vector<plan::ExprPtr> conditions;
  if (slices_.empty() || rel.as<plan::Recursion>()) return reaches_[&rel];
  if (const auto* group = rel.as<plan::Group>()) {
    found = through_keys(*group->input, group->keys);
  } else if (const auto* distinct = rel.as<plan::Distinct>()) {
    found = through_keys(*distinct->input,
                         transformed(rel.columns, [&](auto id) { return reference_to(lineage_.statement(), id); }));
  } else if (const auto* join = rel.as<plan::Join>()) {
    using Kind = plan::Join::Kind;
    take(join->first);
    for (const plan::Join::Step& step : join->steps) {
      if (step.kind == Kind::Right) found.clear();
      if (step.kind == Kind::Inner || step.kind == Kind::Right || step.kind == Kind::Full) take(step.right);
      if (step.kind == Kind::Inner) std::ranges::copy(plan::conjuncts(step.condition), std::back_inserter(conditions));
    }
  } else {
    plan::for_each_input(rel, take);
    if (const auto* filter = rel.as<plan::Filter>()) conditions = plan::conjuncts(filter->condition);
  }
  for (size_t i = 0; i < slices_.size(); ++i) {
    const Slice& slice = slices_[i];
    if (slice.is_permanent || std::ranges::count(conditions, slice.condition) == 0) continue;
    const std::optional<Grain> bound = time_value(lineage_, *slice.bound).grain;
    const Grain own = slice.time.grain.value_or(Grain::Instant);
    const bool is_on_bound = slice.op == CompareOp::GreaterOrEqual && bound && falls_on(*bound, own);
    const bool is_given = slice.reads_unknown && !slice.reads_clock && !slice.reads_target;
    found.push_back({i, is_on_bound ? *bound : own, !bound || !slice.time.grain || is_given});
  }
  return reaches_[&rel] = std::move(found);
}

/// A slice outlasts a GROUP BY or a DISTINCT only if a key keeps its time.
std::vector<Slices::Reach> Slices::through_keys(const plan::Rel& input, std::span<const plan::ExprPtr> keys) const {
  std::vector<Reach> kept;
  for (Reach each : reach(input)) {
    std::optional<Grain> bucket;
    for (const plan::ExprPtr& key : keys) {
      const TimeValue time = time_value(lineage_, *key);
      if (time.grain && time.shares_column(slices_[each.slice].time))
        bucket = finer(bucket.value_or(*time.grain), *time.grain);
    }
    if (!bucket) continue;
    if (!falls_on(each.edge, *bucket)) each.edge = *bucket;
    kept.push_back(each);
  }
  return kept;
}

std::vector<const Slice*> Slices::of(const plan::Rel& rel) const {
  return transformed(reach(rel), [&](const Reach& each) { return &slices_[each.slice]; });
}

std::optional<Grain> bucket_of(const Lineage& lineage, const TimeValue& time, std::span<const plan::ExprPtr> keys,
                               KeyNames names) {
  const bool is_change_time = names_change_time(time.columns.front().column().name);
  std::optional<Grain> bucket;
  for (const plan::ExprPtr& key : keys) {
    const TimeValue own_time = time_value(lineage, *key);
    const std::optional<std::vector<Origin>> read = lineage.table_columns(*key);
    if (!read) return std::nullopt;
    // The time of an event says nothing of when its row last changed.
    const bool is_unrelated = !own_time.shares_column(time) && is_change_time && !own_time.columns.empty() &&
                              !names_change_time(own_time.columns.front().column().name);
    if (!own_time.columns.empty() && (own_time.is_time || own_time.shares_column(time)) &&
        !(is_unrelated && own_time.grain != Grain::Instant)) {
      if (own_time.grain.value_or(Grain::Instant) == Grain::Instant) return std::nullopt;
      bucket = finer(bucket.value_or(*own_time.grain), *own_time.grain);
      continue;
    }
    // A field of `decoded_log` is no more an event's identifier than any other value.
    const std::optional<std::string> field = field_read(lineage, *key);
    const auto fixes_time = [&](const Origin& column) {
      const auto is_sliced = [&](const Origin& own) { return own.table->id == column.table->id; };
      return (names_event(column.column().name) && !names_time(column.column().name) &&
              (!field || names_event(*field))) ||
             (!is_change_time && names == KeyNames::Trusted && names_key_of(column.column().name, column.table->name) &&
              std::ranges::any_of(time.columns, is_sliced));
    };
    const auto* own = key->as<plan::ColumnRef>();
    if (std::ranges::any_of(*read, fixes_time) ||
        (own && !own_time.is_time && names_event(lineage.statement().columns[own->id].name)))
      return std::nullopt;
  }
  return bucket.value_or(Grain::Instant);
}

/// Whether a slice above the relation bounds the same column, as when a long look-back feeds a short one.
bool Slices::is_filtered_again(const Slice& slice, const plan::Rel& rel) const {
  return std::ranges::any_of(slices_, [&](const Slice& other) {
    if (other.is_permanent || other.condition == slice.condition || !other.time.shares_column(slice.time)) return false;
    std::unordered_set<const plan::Rel*> seen;
    return other.rel != &rel && feeds(rel, *other.rel, seen);
  });
}

std::optional<Cut> Slices::cut(const plan::Rel& rel, std::span<const plan::ExprPtr> keys, KeyNames names) const {
  // A bound on a key takes whole groups. Another one beside it is mostly a wider one, for pruning.
  const auto bounds_a_key = [&](const plan::ExprPtr& condition) {
    return std::ranges::any_of(readings_of(*condition), [&](const Slice& bound) {
      const auto is_subject = [&](const plan::ExprPtr& key) { return plan::same_expr(*key, *bound.subject); };
      return bound.op != CompareOp::Equal && bound.bound->as<plan::Subquery>() && std::ranges::any_of(keys, is_subject);
    });
  };
  if (std::ranges::any_of(leading_filters(rel), bounds_a_key)) return std::nullopt;
  for (const Reach& each : reach(rel)) {
    const Slice& slice = slices_[each.slice];
    const std::optional<Grain> bucket = bucket_of(lineage_, slice.time, keys, names);
    if (!bucket) continue;
    // Another filter on the same rows may put the cut on the group's edge.
    const auto is_on_edge = [&](const Reach& other) {
      return (other.slice == each.slice || slices_[other.slice].rel == slice.rel) &&
             (other.may_be_coarser || falls_on(other.edge, *bucket));
    };
    if (*bucket != Grain::Instant && std::ranges::any_of(reach(rel), is_on_edge)) continue;
    if (!is_filtered_again(slice, rel)) return Cut{&slice, *bucket};
  }
  return std::nullopt;
}

}  // namespace mergelint::analysis
