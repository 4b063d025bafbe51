#pragma once

#include "engine/hash_index.hpp"
#include "engine/ordering.hpp"
#include "value/aggregate.hpp"

namespace mergelint::engine {

/// One aggregate call, with its DISTINCT, FILTER and ORDER BY. An input is the call's sort keys, then its arguments.
class Aggregator {
 public:
  Aggregator(const plan::AggregateCall& call, const Type& result) : call_(call), result_(result) {}

  size_t input_width() const { return call_.order_by.size() + call_.arguments.size(); }
  /// From the row in the registers. False if FILTER rejects it.
  bool read(Context& context, std::span<Value> input) const;

  /// Whether it can take its inputs one by one, as they come.
  bool takes_any_order() const { return !call_.distinct && call_.order_by.empty(); }
  bool is_order_sensitive() const { return call_.function && call_.function->order_sensitive; }

  /// Throws SqlError if the function is not modelled.
  Accumulator start() const;
  void add(Context& context, Accumulator& accumulator, Row input) const;
  Value finish(Context& context, const Accumulator& accumulator) const;

  /// Aggregates the `members` of `inputs`, which it reorders. A chooser, if given, decides the order of ties.
  Value over(Context& context, const Rows& inputs, Order& members, Chooser* chooser);

 private:
  Row arguments(Row input) const { return input.subspan(call_.order_by.size()); }
  void drop_repeats(Context& context, const Rows& inputs, Order& members);
  Value in_order(Context& context, const Rows& inputs, const Order& members) const;
  Value any_pick(Context& context, const Rows& inputs, Order& members, Chooser& chooser) const;

  const plan::AggregateCall& call_;
  const Type& result_;
  RowSet seen_;
  std::vector<Value> key_;
};

}  // namespace mergelint::engine
