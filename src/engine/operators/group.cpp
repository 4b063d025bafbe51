#include <numeric>

#include "engine/operators/aggregator.hpp"
#include "engine/planner.hpp"

namespace mergelint::engine {
namespace {

/// One aggregate call's state in every group.
class GroupedCall {
 public:
  GroupedCall(const plan::AggregateCall& call, plan::ColumnId column, const Type& type)
      : aggregator_(call, type),
        column_(column),
        keeps_inputs_(!aggregator_.takes_any_order() || aggregator_.is_order_sensitive()),
        input_(aggregator_.input_width()) {}

  void reset() {
    accumulators_.clear();
    members_.clear();
    inputs_.reset(input_.size());
  }

  void add_group() {
    if (keeps_inputs_) {
      members_.emplace_back();
    } else {
      accumulators_.push_back(aggregator_.start());
    }
  }

  void add_row(Context& context, size_t group) {
    if (!aggregator_.read(context, input_)) return;
    if (keeps_inputs_) {
      members_[group].push_back(static_cast<uint32_t>(inputs_.size()));
      std::ranges::move(input_, inputs_.add().begin());
    } else {
      aggregator_.add(context, accumulators_[group], input_);
    }
  }

  void load_result(Context& context, size_t group) {
    context[column_] = keeps_inputs_ ? aggregator_.over(context, inputs_, members_[group], &context.chooser())
                                     : aggregator_.finish(context, accumulators_[group]);
  }

 private:
  Aggregator aggregator_;
  plan::ColumnId column_;
  bool keeps_inputs_;
  std::vector<Value> input_;
  Counted<Accumulator> accumulators_;
  Rows inputs_;
  Counted<Order> members_;
};

class Group {
 public:
  Group(Planner& planner, const plan::Rel& rel, const plan::Group& node)
      : node_(node),
        key_columns_(rel.columns.begin(), rel.columns.begin() + std::ssize(node.keys)),
        sets_(node.sets),
        values_(node.keys.size()),
        key_(node.keys.size() + 1) {
    if (sets_.empty()) {
      sets_.emplace_back(node.keys.size());
      std::iota(sets_[0].begin(), sets_[0].end(), size_t{0});
    }
    planner.need(node.keys);
    for (size_t i = 0; i < node.calls.size(); ++i) {
      const plan::ColumnId column = rel.columns[node.keys.size() + i];
      if (!planner.is_needed(column)) continue;
      planner.need(node.calls[i]);
      calls_.emplace_back(node.calls[i], column, planner.statement().columns[column].type);
    }
    input_ = planner.build(*node.input);
  }

  bool operator()(Context& context, Sink sink) {
    groups_.reset(key_.size());
    shown_keys_.reset(values_.size());
    for (GroupedCall& call : calls_) call.reset();
    drain(context, input_, [&] { add_row(context); });
    for (size_t set = 0; set < sets_.size(); ++set) {
      if (sets_[set].empty()) group_of(context, set);
    }
    for (size_t group = 0; group < shown_keys_.size(); ++group) {
      take_steps();
      context.load(key_columns_, shown_keys_[group]);
      for (GroupedCall& call : calls_) call.load_result(context, group);
      if (!sink()) return false;
    }
    return true;
  }

 private:
  void add_row(Context& context) {
    for (size_t i = 0; i < values_.size(); ++i) values_[i] = context.evaluate(*node_.keys[i]);
    for (size_t set = 0; set < sets_.size(); ++set) {
      const size_t group = group_of(context, set);
      spend(8 * calls_.size());
      for (GroupedCall& call : calls_) call.add_row(context, group);
    }
  }

  /// The group of `values_` in one grouping set, which is made if it is new.
  size_t group_of(Context& context, size_t set) {
    if (sets_.size() > 1) std::ranges::fill(key_, Value());
    for (const size_t i : sets_[set]) key_[i] = context.key_of(values_[i], node_.keys[i]->type);
    key_.back() = Value::integer(static_cast<int64_t>(set));
    const RowSet::Added group = groups_.add(key_);
    if (group.is_new) {
      const std::span<Value> shown = shown_keys_.add();
      for (const size_t i : sets_[set]) shown[i] = values_[i];
      for (GroupedCall& call : calls_) call.add_group();
    }
    return group.index;
  }

  const plan::Group& node_;
  Columns key_columns_;
  std::vector<std::vector<size_t>> sets_;
  std::vector<GroupedCall> calls_;
  Operator input_;

  std::vector<Value> values_;
  /// The lookup key of a group: its values normalised for collation, then the number of its grouping set.
  std::vector<Value> key_;
  RowSet groups_;
  Rows shown_keys_;
};

}  // namespace

Operator make_operator(Planner& planner, const plan::Rel& rel, const plan::Group& node) {
  return Group(planner, rel, node);
}

}  // namespace mergelint::engine
