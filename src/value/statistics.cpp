// Aggregates that need all their rows at once: percentiles, variances and their kin.

#include <algorithm>
#include <cmath>
#include <functional>

#include "dialect/semantics.hpp"
#include "value/arithmetic.hpp"
#include "value/decimal.hpp"
#include "value/errors.hpp"
#include "value/functions/families.hpp"
#include "value/variant.hpp"

namespace mergelint::functions {
namespace {

/// Keeps the first argument. A second one is the same for all rows, and a third says that the order descends.
void gather(AggregateState& state, Arguments arguments, const CallContext& /*context*/) {
  if (!arguments[0].is_null()) state.items.push_back(arguments[0]);
  state.key = arguments.size() > 1 ? arguments[1] : Value::decimal({5, 1});
  state.value = Value::boolean(arguments.size() > 2);
}

std::vector<Value> gathered(const AggregateState& state, const CallContext& context) {
  spend(32 * state.items.size());
  std::vector<Value> items(state.items.begin(), state.items.end());
  if (!context.result.collation.empty()) throw_unmodelled("a statistic of collated texts");
  std::ranges::sort(items, [](const Value& a, const Value& b) { return compare(a, b) < 0; });
  if (state.value.is_true()) std::ranges::reverse(items);
  return items;
}

double fraction_in(const AggregateState& state) {
  if (!is_numeric(state.key.kind()) || !(state.key.as_double() >= 0 && state.key.as_double() <= 1))
    throw_unmodelled("the fraction", to_text(state.key));
  return state.key.as_double();
}

double number_in(const Value& item) {
  if (!is_numeric(item.kind()) || !(std::abs(item.as_double()) < 1e100))
    throw_unmodelled("a statistic of", to_text(item));
  return item.as_double();
}

Value discrete_percentile(const AggregateState& state, const CallContext& context) {
  if (state.items.empty()) return {};
  const double place = std::ceil(fraction_in(state) * static_cast<double>(state.items.size()));
  return gathered(state, context)[static_cast<size_t>(std::max(place, 1.0)) - 1];
}

Type percentile_type(const CallTypes& call) {
  const Type& type = call.arguments[0];
  if (type.kind == TypeKind::Decimal && !semantics(call.dialect).unbounded_decimals) return type;
  return is_numeric(type.kind) ? Type{TypeKind::Float} : Type{};
}

Type float_percentile_type(const CallTypes& call) {
  return call.arguments[0].kind == TypeKind::Decimal ? Type{} : percentile_type(call);
}

/// A decimal result is cut to its scale.
Value continuous_percentile(const AggregateState& state, const CallContext& context) {
  if (state.items.empty()) return {};
  const std::vector<Value> items = gathered(state, context);
  const double place = fraction_in(state) * static_cast<double>(items.size() - 1);
  if (context.result.kind == TypeKind::Unknown && items[0].kind() == TypeKind::Decimal)
    throw_unmodelled("this percentile of decimals");
  const bool is_cut = context.result.kind == TypeKind::Decimal;
  const auto at = [&](double index) {
    const Value& item = items[static_cast<size_t>(index)];
    const double number = number_in(item);
    return is_cut ? std::round(number * std::pow(10.0, context.result.scale)) : number;
  };
  const double share = place - std::floor(place);
  const double low = at(std::floor(place));
  const double number = low + share * (at(std::ceil(place)) - low);
  if (!is_cut) return Value::floating(number);
  if (std::abs(number) > 1e15 || state.value.is_true()) throw_unmodelled("this percentile of decimals");
  return Value::decimal({static_cast<int64_t>(number), context.result.scale});
}

template <bool TakesLeast>
Value most_frequent(const AggregateState& state, const CallContext& context) {
  const std::vector<Value> items = gathered(state, context);
  Value best;
  ptrdiff_t most = 0;
  bool is_tied = false;
  for (auto run = items.begin(); run != items.end();) {
    const auto end = std::find_if(run, items.end(), [&](const Value& item) { return item != *run; });
    is_tied = end - run == most || (is_tied && end - run < most);
    if (end - run > most) best = *run;
    most = std::max(most, end - run);
    run = end;
  }
  if (is_tied && !TakesLeast) throw_unmodelled("a tie for the commonest value");
  return best;
}

Type variance_type(const CallTypes& call) {
  if (!is_numeric(call.arguments[0].kind)) return {};
  return {is_exact(call.arguments[0].kind) && semantics(call.dialect).unbounded_decimals ? TypeKind::Decimal
                                                                                         : TypeKind::Float};
}

template <size_t Lost, bool Root>
Value variance(const AggregateState& state, const CallContext& context) {
  if (state.items.size() <= Lost) return {};
  spend(64 * state.items.size());
  const auto count = static_cast<double>(state.items.size());
  double mean = 0;
  double squares = 0;
  double seen = 0;
  for (const Value& item : state.items) {
    const double gap = number_in(item) - mean;
    mean += gap / ++seen;
    squares += gap * (item.as_double() - mean);
  }
  if (context.result.kind != TypeKind::Decimal)
    return Value::floating(Root ? std::sqrt(squares / (count - Lost)) : squares / (count - Lost));
  using enum Arithmetic;
  const auto exactly = [&](Arithmetic operation, const Value& a, const Value& b) {
    return calculate(operation, a, b, context);
  };
  const Value rows = Value::integer(std::ssize(state.items));
  Value sum = Value::integer(0);
  Value spread = sum;
  for (const Value& item : state.items) {
    sum = exactly(Add, sum, item);
    spread = exactly(Add, spread, exactly(Multiply, item, item));
  }
  spread = exactly(Subtract, exactly(Multiply, rows, spread), exactly(Multiply, sum, sum));
  if (spread.as_double() == 0) return Value::decimal({0, 0});
  Value result = exactly(Divide, spread, exactly(Multiply, rows, Value::integer(rows.as_integer() - int64_t{Lost})));
  if (!Root) return result;
  const Decimal square = result.as_decimal();
  const long double root = std::sqrt(static_cast<long double>(square.unscaled) * std::pow(10.0L, square.scale));
  if (root > 1e19L) throw_unmodelled("a root of so many digits");
  return Value::decimal({static_cast<Int128>(std::round(root)), square.scale});
}

template <class Operation>
Value folded_bits(const AggregateState& state, const CallContext& /*context*/) {
  Value bits;
  spend(state.items.size());
  for (const Value& item : state.items) {
    if (item.kind() != TypeKind::Integer) throw_unmodelled("the bits of", to_text(item));
    bits = bits.is_null() ? item : Value::integer(Operation()(bits.as_integer(), item.as_integer()));
  }
  return bits;
}

Value multiplied(const AggregateState& state, const CallContext& /*context*/) {
  double product = 1;
  spend(state.items.size());
  for (const Value& item : state.items) product *= number_in(item);
  return state.items.empty() ? Value() : Value::floating(product);
}

void gather_json(AggregateState& state, Arguments arguments, const CallContext& /*context*/) {
  state.items.push_back(arguments[0].is_null() ? json_null() : to_variant(arguments[0]));
}

Value gathered_json(const AggregateState& state, const CallContext& /*context*/) {
  return state.items.empty() ? Value() : make_array({state.items.begin(), state.items.end()});
}

constexpr Aggregate statistic(std::string_view name, size_t arguments, Function::Typing typing,
                              Aggregate::Finish finish, unsigned traits = 0) {
  return {name, Agg::Other, arguments, 2 * arguments - 1, typing, gather, finish, traits};
}

using enum Aggregate::Trait;

// The binder makes the key of WITHIN GROUP the first argument.
constexpr Aggregate statistic_table[] = {
    statistic("median", 1, percentile_type, continuous_percentile).called(duckdb),
    statistic("percentile_cont", 2, percentile_type, continuous_percentile)
        .called(postgres | duckdb)
        .called(duckdb, "quantile_cont"),
    statistic("percentile over", 2, float_percentile_type, continuous_percentile, TakesNumbers)
        .called(bigquery, "percentile_cont"),
    statistic("percentile_disc", 2, gives_first, discrete_percentile)
        .called(postgres | duckdb)
        .called(duckdb, "quantile_disc,quantile"),
    statistic("mode", 1, gives_first, most_frequent<true>).called(postgres),
    statistic("any mode", 1, gives_first, most_frequent<false>).called(duckdb, "mode"),
    statistic("var_samp", 1, variance_type, variance<1, false>, TakesNumbers)
        .called(postgres | duckdb, "var_samp,variance"),
    statistic("var_pop", 1, variance_type, variance<0, false>, TakesNumbers).called(postgres | duckdb),
    statistic("stddev_samp", 1, variance_type, variance<1, true>, TakesNumbers)
        .called(postgres | duckdb, "stddev_samp,stddev"),
    statistic("stddev_pop", 1, variance_type, variance<0, true>, TakesNumbers).called(postgres | duckdb),
    statistic("bit_and", 1, gives_first, folded_bits<std::bit_and<>>).called(postgres | duckdb),
    statistic("bit_or", 1, gives_first, folded_bits<std::bit_or<>>).called(postgres | duckdb),
    statistic("bit_xor", 1, gives_first, folded_bits<std::bit_xor<>>).called(postgres | duckdb),
    statistic("product", 1, gives_float, multiplied).called(duckdb),
    Aggregate{"jsonb_agg", Agg::Other, 1, 1, gives_variant, gather_json, gathered_json, OrderSensitive}.called(
        postgres),
};

}  // namespace

std::span<const Aggregate> statistics() { return statistic_table; }

bool is_statistic(const Aggregate& aggregate) {
  return std::ranges::count(statistic_table, aggregate.name, &Aggregate::name) > 0;
}

}  // namespace mergelint::functions
