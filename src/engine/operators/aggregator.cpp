#include "engine/operators/aggregator.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "text/error.hpp"

namespace mergelint::engine {
namespace {

constexpr size_t most_rows_to_rotate = 64;

}  // namespace

bool Aggregator::read(Context& context, std::span<Value> input) const {
  if (!context.holds(call_.filter.get())) return false;
  evaluate_keys(context, call_.order_by, input);
  for (size_t i = 0; i < call_.arguments.size(); ++i) {
    input[call_.order_by.size() + i] = context.evaluate(*call_.arguments[i]);
  }
  return true;
}

Accumulator Aggregator::start() const {
  if (!call_.function)
    throw SqlError(ErrorCode::Unsupported, fmt::format("{} is not modelled", call_.name), call_.span);
  return Accumulator(*call_.function);
}

void Aggregator::add(Context& context, Accumulator& accumulator, Row input) const {
  accumulator.add(arguments(input), context.call_context(result_));
}

Value Aggregator::finish(Context& context, const Accumulator& accumulator) const {
  return accumulator.result(context.call_context(result_));
}

Value Aggregator::over(Context& context, const Rows& inputs, Order& members, Chooser* chooser) {
  if (!call_.order_by.empty()) sort_rows(members, call_.order_by, inputs);
  if (call_.distinct) drop_repeats(context, inputs, members);
  if (chooser && is_order_sensitive()) {
    if (call_.function->returns_input && call_.order_by.empty()) return any_pick(context, inputs, members, *chooser);
    for_each_tie(members, call_.order_by, inputs, [&](size_t first, size_t count) {
      break_tie(*chooser, std::span(members).subspan(first, count), inputs);
    });
  }
  return in_order(context, inputs, members);
}

void Aggregator::drop_repeats(Context& context, const Rows& inputs, Order& members) {
  key_.resize(call_.arguments.size());
  seen_.reset(key_.size());
  size_t kept = 0;
  for (const uint32_t member : members) {
    const Row values = arguments(inputs[member]);
    for (size_t i = 0; i < key_.size(); ++i) key_[i] = context.key_of(values[i], call_.arguments[i]->type);
    if (seen_.add(key_).is_new) members[kept++] = member;
  }
  members.resize(kept);
}

Value Aggregator::in_order(Context& context, const Rows& inputs, const Order& members) const {
  Accumulator accumulator = start();
  take_steps(members.size());
  for (const uint32_t member : members) add(context, accumulator, inputs[member]);
  return finish(context, accumulator);
}

/// For ANY_VALUE and the like: rotates the inputs so that each comes first once, and lets the chooser pick a result.
Value Aggregator::any_pick(Context& context, const Rows& inputs, Order& members, Chooser& chooser) const {
  std::vector<Value> results{in_order(context, inputs, members)};
  if (members.size() > most_rows_to_rotate) {
    break_tie(chooser, members, inputs);
    return results[0];
  }
  for (size_t turn = 1; turn < members.size(); ++turn) {
    std::ranges::rotate(members, members.begin() + 1);
    Value result = in_order(context, inputs, members);
    if (std::ranges::find(results, result) == results.end()) results.push_back(std::move(result));
  }
  return results[chooser.choose(results.size())];
}

}  // namespace mergelint::engine
