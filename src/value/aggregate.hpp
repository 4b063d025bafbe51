#pragma once

#include <span>
#include <string_view>

#include "value/budget.hpp"
#include "value/function.hpp"

namespace mergelint {

/// What an aggregate has seen of one group. Only the aggregate's own steps read it.
struct AggregateState {
  int64_t count = 0;
  Value value;
  Value key;
  Counted<Value> items;
};

struct Aggregate {
  enum Trait : unsigned { OrderSensitive = 1U, ReturnsInput = 2U, NeverNull = 4U, TakesNumbers = 8U };
  using Step = void (*)(AggregateState&, std::span<const Value>, const CallContext&);
  using Finish = Value (*)(const AggregateState&, const CallContext&);

  /// The same in all dialects: "count", "sum", "min", "max", "any_value", "listagg", "array_agg", "max_by".
  std::string_view name;
  Agg id = Agg::Other;
  size_t min_arguments = 1;
  size_t max_arguments = 1;
  Function::Typing typing = nullptr;
  Step step = nullptr;
  Finish finish = nullptr;
  unsigned traits = 0;
  /// The same rows in another order may give another result.
  bool order_sensitive = (traits & OrderSensitive) != 0;
  /// The result is the first argument of one of the rows, or NULL.
  bool returns_input = (traits & ReturnsInput) != 0;
  /// Not even over no rows.
  bool never_null = (traits & NeverNull) != 0;
  bool takes_numbers = (traits & TakesNumbers) != 0;
  ShortList<FunctionSpelling, 3> spellings;

  constexpr Aggregate called(dialect_set::Set dialects, std::string_view names = {}) const {
    Aggregate row = *this;
    row.spellings.add({dialects, names.empty() ? name : names});
    return row;
  }
  template <class... Ids>
  bool is(Ids... ids) const {
    return ((id == ids) || ...);
  }

  Type result_type(std::span<const Type> arguments, Dialect dialect) const { return typing({dialect, arguments, {}}); }
};

/// Folds one group. The caller applies DISTINCT, FILTER and ORDER BY; NULLs are handled here. Both steps may throw
/// SqlError. Copyable, and result() may be asked after each row, as a running window does.
class Accumulator {
 public:
  explicit Accumulator(const Aggregate& aggregate) : aggregate_(&aggregate) {}

  void add(std::span<const Value> arguments, const CallContext& context) {
    aggregate_->step(state_, arguments, context);
  }
  Value result(const CallContext& context) const { return aggregate_->finish(state_, context); }

 private:
  const Aggregate* aggregate_;
  AggregateState state_;
};

/// Null if the call is not modelled. COUNT(*) has no arguments.
const Aggregate* find_aggregate(Dialect dialect, std::string_view lower_name, size_t argument_count);
/// A built-in aggregate of any engine, modelled or not.
bool is_aggregate_name(std::string_view lower_name);
/// The engine's name for the one with this Aggregate::name; empty if it has none.
std::string_view aggregate_name(Dialect dialect, std::string_view name);

}  // namespace mergelint
