#include "analysis/old_rows.hpp"

#include <algorithm>

#include "analysis/expression.hpp"
#include "analysis/source_shape.hpp"
#include "analysis/time_grain.hpp"
#include "plan/constants.hpp"
#include "plan/walk.hpp"
#include "value/aggregate.hpp"

namespace mergelint::analysis {
namespace {

class OldRowFinder {
 public:
  OldRowFinder(const Lineage& lineage, const Slices& slices) : lineage_(lineage), slices_(slices) {}

  const plan::Rel* follow(const plan::Rel& rel, const plan::Expr& time) {
    const std::vector<plan::ColumnId> read = plan::columns_read(time);
    return read.size() == 1 && !may_move(time) ? follow(rel, read.front()) : nullptr;
  }

 private:
  const plan::Rel* follow(const plan::Rel& rel, plan::ColumnId column) {
    const auto position = static_cast<size_t>(std::ranges::find(rel.columns, column) - rel.columns.begin());
    if (--steps_left_ < 0 || position == rel.columns.size()) return nullptr;
    if (const auto* scan = rel.as<plan::Scan>()) {
      const catalog::Table& table = *scan->table;
      return table.kind == catalog::Table::Kind::Table && !lineage_.is_target(table) && !table.temporary ? &rel
                                                                                                         : nullptr;
    }
    if (const auto* filter = rel.as<plan::Filter>()) {
      std::ranges::copy(lineage_.known_columns(*filter->condition), std::back_inserter(tested_));
      return may_limit(filter->condition) ? nullptr : follow(*filter->input, column);
    }
    if (const auto* project = rel.as<plan::Project>()) return follow(*project->input, *project->values[position]);
    if (const auto* join = rel.as<plan::Join>()) return through_join(*join, column);
    if (const auto* group = rel.as<plan::Group>()) {
      if (position < group->keys.size()) return follow(*group->input, *group->keys[position]);
      const plan::AggregateCall* call = lineage_.call_of(column);
      const bool picks = is_call_of(call, Agg::Min, Agg::Max) && !call->filter;
      return picks && !group->keys.empty() ? follow(*group->input, *call->arguments.front()) : nullptr;
    }
    const auto* set = rel.as<plan::SetOperation>();
    const auto* sort = rel.as<plan::Sort>();
    if (rel.as<plan::Recursion>() || (sort && sort->limit) ||
        (set && (set->op != plan::SetOperation::Op::Union || set->paired_by_guess)))
      return nullptr;
    const plan::Rel* found = nullptr;
    plan::for_each_input(rel, [&](const plan::RelPtr& input) {
      if (!found) found = follow(*input, set || rel.as<plan::Shared>() ? input->columns[position] : column);
    });
    return found;
  }

  /// Rows that are joined to recent ones are mostly of the same event, and so are recent too.
  const plan::Rel* through_join(const plan::Join& join, plan::ColumnId column) {
    const auto has_it = [&](const plan::Rel& side) { return std::ranges::count(side.columns, column) > 0; };
    const plan::Rel* own = has_it(*join.first) ? join.first.get() : nullptr;
    if (!own && may_be_recent(*join.first)) return nullptr;
    for (const plan::Join::Step& step : join.steps) {
      const bool is_own = has_it(*step.right);
      if (is_own) own = step.right.get();
      if (step.kind == plan::Join::Kind::Left && !is_own && !is_tested(*step.right)) continue;
      if (may_limit(step.condition) || (!is_own && may_be_recent(*step.right))) return nullptr;
    }
    return own ? follow(*own, column) : nullptr;
  }

  bool may_be_recent(const plan::Rel& rel) {
    bool is_recent = --steps_left_ < 0;
    const bool filters = rel.as<plan::Filter>() || rel.as<plan::Join>();
    plan::for_each_expr(rel, [&](const plan::ExprPtr& part) {
      is_recent = is_recent || (filters ? may_limit(part) : may_move(*part));
    });
    plan::for_each_input(rel, [&](const plan::RelPtr& input) { is_recent = is_recent || may_be_recent(*input); });
    return is_recent;
  }

  /// A filter above a LEFT JOIN may drop the rows that found no match.
  bool is_tested(const plan::Rel& side) const {
    return std::ranges::any_of(rels_of<plan::Scan>(side), [&](const plan::Rel* scan) {
      return std::ranges::count(tested_, scan, &Origin::rel) > 0;
    });
  }

  /// Whether it reads the clock or a variable, or holds a slice.
  bool may_move(const plan::Expr& value) const {
    return plan::any_expr(value, [&](const plan::Expr& part) {
      const auto is_it = [&](const Slice& slice) { return slice.condition.get() == &part; };
      return part.as<plan::Parameter>() || is_clock(part) || std::ranges::any_of(slices_.all(), is_it);
    });
  }

  /// `order_id IN (the orders that have new rows)` brings an order's old rows too.
  bool reads_whole_keys(const plan::Expr& condition) const {
    const auto* lookup = condition.as<plan::Subquery>();
    if (!lookup || lookup->kind != plan::Subquery::Kind::Any || lookup->op != plan::CompareOp::Equal) return false;
    const auto leaves_time_open = [&](const Slice* slice) {
      return bucket_of(lineage_, slice->time, lookup->operands) == Grain::Instant;
    };
    const std::vector<const Slice*> limits = slices_.of(*lookup->query);
    return !limits.empty() && std::ranges::all_of(limits, leaves_time_open);
  }

  bool may_limit(const plan::ExprPtr& filter) const {
    return std::ranges::any_of(plan::conjuncts(filter), [&](const plan::ExprPtr& condition) {
      // In `a OR b AND recent`, the rows that pass `a` may be of any age.
      if (const auto* either = condition->as<plan::Logical>())
        return std::ranges::all_of(either->operands, [&](const plan::ExprPtr& arm) { return may_limit(arm); });
      if (plan::columns_read(*condition).empty())
        return plan::constant_value(*condition, lineage_.statement().dialect) != Value::boolean(true);
      return may_move(*condition) && !reads_whole_keys(*condition);
    });
  }

  const Lineage& lineage_;
  const Slices& slices_;
  /// The columns that the filters on the way read.
  std::vector<Origin> tested_;
  int steps_left_ = 2000;
};

}  // namespace

const plan::Rel* scan_of_old_rows(const Lineage& lineage, const Slices& slices, const plan::Expr& time) {
  return OldRowFinder(lineage, slices).follow(*lineage.merge().source, time);
}

}  // namespace mergelint::analysis
