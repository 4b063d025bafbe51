// Shifts, divisors, buckets, and tests of numbers.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "value/arithmetic.hpp"
#include "value/datetime/infinity.hpp"
#include "value/decimal.hpp"
#include "value/errors.hpp"
#include "value/functions/families.hpp"

namespace mergelint::functions {
namespace {

/// The operand's own width, in which the count wraps around.
template <bool Left>
Value wrapping_shift(Arguments arguments, const CallContext& context) {
  if (context.result.precision != 10 && context.result.precision != 19) throw_unmodelled("a shift of this type");
  const bool is_wide = context.result.precision == 19;
  const auto count = static_cast<unsigned>(arguments[1].as_integer()) % (is_wide ? 64U : 32U);
  const int64_t number = arguments[0].as_integer();
  const int64_t moved = Left ? static_cast<int64_t>(static_cast<uint64_t>(number) << count) : number >> count;
  return Value::integer(is_wide ? moved : static_cast<int32_t>(moved));
}

template <bool Left>
Value checked_shift(Arguments arguments, const CallContext& context) {
  const int64_t number = arguments[0].as_integer();
  const int64_t count = arguments[1].as_integer();
  if (Left && (number < 0 || count < 0)) throw_bad_value("a negative number cannot be shifted left");
  if (count < 0 || count > (context.result.precision >= 19 ? 62 : 7 * (context.result.precision / 3)))
    throw_unmodelled("so long a shift");
  return Left ? fit_result(exact_value({Int128{number} << count, 0}), context) : Value::integer(number >> count);
}

Type gives_whole(const CallTypes& call) {
  return call.arguments[0].kind == TypeKind::Integer ? call.arguments[0] : Type{};
}

Type gives_wider_whole(const CallTypes& call) {
  if (call.arguments[0].kind != TypeKind::Integer || call.arguments[1].kind != TypeKind::Integer) return {};
  return call.arguments[call.arguments[0].precision < call.arguments[1].precision ? 1 : 0];
}

Value bit_xor(Arguments arguments, const CallContext& /*context*/) {
  return Value::integer(arguments[0].as_integer() ^ arguments[1].as_integer());
}

Value greatest_divisor(Arguments arguments, const CallContext& /*context*/) {
  const auto is_awkward = [](const Value& each) {
    return each.kind() != TypeKind::Integer || each.as_integer() == INT64_MIN;
  };
  if (std::ranges::any_of(arguments, is_awkward)) throw_unmodelled("a common divisor of these numbers");
  return Value::integer(std::gcd(arguments[0].as_integer(), arguments[1].as_integer()));
}

/// (number, low, high, buckets)
Value width_bucket(Arguments arguments, const CallContext& context) {
  const int64_t count = arguments[3].as_integer();
  if (count <= 0 || count >= INT32_MAX || compare(arguments[1], arguments[2]) >= 0 ||
      std::ranges::any_of(arguments, is_nan))
    throw_unmodelled("such buckets");
  if (compare(arguments[0], arguments[1]) < 0) return Value::integer(0);
  if (compare(arguments[0], arguments[2]) >= 0) return Value::integer(count + 1);
  const Type open;
  const auto above_low = [&](size_t index) {
    return calculate(Arithmetic::Subtract, arguments[index], arguments[1], {context.dialect, open});
  };
  // Integers are taken as floats.
  const auto has = [&](TypeKind kind) { return std::ranges::count(arguments, kind, &Value::kind) > 0; };
  if (has(TypeKind::Float) || !has(TypeKind::Decimal)) {
    const double share = above_low(0).as_double() / above_low(2).as_double();
    if (std::isnan(share)) throw_unmodelled("such buckets");
    return Value::integer(std::min(count, static_cast<int64_t>(static_cast<double>(count) * share) + 1));
  }
  std::optional<Decimal> full = multiply(above_low(0).as_decimal(), {count, 0});
  if (full) full = divide(*full, above_low(2).as_decimal(), 0, Rounding::Down);
  if (!full) throw_unmodelled("a number of more than 38 digits");
  return exact_value({full->unscaled + 1, 0});
}

Value least_multiple(Arguments arguments, const CallContext& context) {
  const int64_t divisor = std::max<int64_t>(greatest_divisor(arguments, context).as_integer(), 1);
  return fit_result(
      exact_value({Int128{std::abs(arguments[0].as_integer()) / divisor} * std::abs(arguments[1].as_integer()), 0}),
      context);
}

Value cube_root(Arguments arguments, const CallContext& /*context*/) {
  return Value::floating(std::cbrt(arguments[0].as_double()));
}

template <bool Trims>
Value places_after_point(Arguments arguments, const CallContext& /*context*/) {
  if (!is_exact(arguments[0].kind())) throw_unmodelled("the scale of", to_text(arguments[0]));
  return Value::integer((Trims ? trimmed(arguments[0].as_decimal()) : arguments[0].as_decimal()).scale);
}

/// As the engine defines it, in floats.
Value round_to_even(Arguments arguments, const CallContext& context) {
  const Function& round = function_of(Fn::Round);
  const double number = arguments[0].as_double();
  const Type open;
  const auto rounded_to_place = [&](const Value& value) {
    return round.evaluate(std::array{value, arguments[1]}, {context.dialect, open}).as_double();
  };
  const bool is_half = std::fmod(std::abs(number) * std::pow(10.0, arguments[1].as_double() + 1), 10) == 5;
  return Value::floating(is_half ? rounded_to_place(Value::floating(number / 2)) * 2 : rounded_to_place(arguments[0]));
}

bool is_infinite(const Value& value) {
  return is_infinite_date(value) || (value.kind() == TypeKind::Float && std::isinf(value.as_double()));
}

template <bool Infinite, bool Nan, bool Negated = false>
Value is_non_finite(Arguments arguments, const CallContext& /*context*/) {
  return Value::boolean(Negated != ((Infinite && is_infinite(arguments[0])) || (Nan && is_nan(arguments[0]))));
}

template <bool Nulls>
Value count_nulls(Arguments arguments, const CallContext& /*context*/) {
  return Value::integer(std::ranges::count(arguments, Nulls, &Value::is_null));
}

constexpr Function integer_table[] = {
    run_only("wrapping shift left", "ii", gives_whole, wrapping_shift<true>).called(postgres, "<<"),
    run_only("wrapping shift right", "ii", gives_whole, wrapping_shift<false>).called(postgres, ">>"),
    run_only("shift left", "ii", gives_whole, checked_shift<true>).called(duckdb, "<<"),
    run_only("shift right", "ii", gives_whole, checked_shift<false>).called(duckdb, ">>"),
    run_only("bit xor", "ii", gives_wider_whole, bit_xor).called(postgres, "#").called(duckdb, "xor"),
    run_only("bit not", "i", gives_whole,
             [](Arguments arguments, const CallContext&) { return Value::integer(~arguments[0].as_integer()); })
        .called(postgres | duckdb, "bitwise not"),
    run_only("gcd", "nn", gives_wider_whole, greatest_divisor).called(postgres | duckdb),
    run_only("width_bucket", "nnni", gives_count, width_bucket).called(postgres),
    run_only("lcm", "nn", gives_wider_whole, least_multiple).called(postgres),
    run_only("wide lcm", "nn", gives_integer, least_multiple).called(duckdb, "lcm"),
    run_only("cbrt", "n", gives_float, cube_root).called(postgres | duckdb),
    run_only("scale", "n", gives_count, places_after_point<false>).called(postgres),
    run_only("min_scale", "n", gives_count, places_after_point<true>).called(postgres),
    // The binder makes it a key of a GROUP BY, for GROUPING.
    run_only("grouping mark", "", gives_count, [](Arguments, const CallContext&) { return Value::integer(0); })
        .called(postgres | duckdb),
    run_only("round_even", "ni", gives_float, round_to_even).called(duckdb, "round_even,roundbankers"),
    run_only("isnan", "a", gives_boolean, is_non_finite<false, true>).called(duckdb),
    run_only("isinf", "a", gives_boolean, is_non_finite<true, false>, TakesInfinity).called(duckdb),
    run_only("isfinite", "a", gives_boolean, is_non_finite<true, true, true>, TakesInfinity).called(postgres | duckdb),
    run_only("num_nulls", "a*", gives_count, count_nulls<true>, TakesNulls | TakesInfinity).called(postgres),
    run_only("num_nonnulls", "a*", gives_count, count_nulls<false>, TakesNulls | TakesInfinity).called(postgres),
};

}  // namespace

std::span<const Function> integer_functions() { return integer_table; }

}  // namespace mergelint::functions
