// + - * / % on numbers, dates and intervals, and their guarded forms.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "dialect/quirks.hpp"
#include "text/ascii.hpp"
#include "value/arithmetic.hpp"
#include "value/cast.hpp"
#include "value/datetime/date_parts.hpp"
#include "value/datetime/infinity.hpp"
#include "value/decimal.hpp"
#include "value/errors.hpp"
#include "value/functions/families.hpp"
#include "value/variant.hpp"

namespace mergelint::functions {
namespace {

using enum Arithmetic;

bool is_moment(TypeKind kind) { return is_datetime(kind) || kind == TypeKind::Time; }
bool is_temporal(TypeKind kind) { return is_moment(kind) || kind == TypeKind::Interval; }

Type shifted_type(const Type& moment, const Type& shift, Dialect dialect) {
  if (moment.kind != TypeKind::Date || is_numeric(shift.kind)) return moment;
  if (shift.kind == TypeKind::Time) return default_type(dialect, TypeKind::Timestamp);
  if (shift.kind != TypeKind::Interval) return {};
  if (!semantics(dialect).date_arithmetic_keeps_dates) return default_type(dialect, TypeKind::Timestamp);
  return shift.scale == 0 ? moment : Type{};
}

Type difference_type(const Type& a, const Type& b, Dialect dialect) {
  const FunctionFacts& facts = function_facts(dialect);
  if (a.kind == TypeKind::Date && b.kind == TypeKind::Date && !facts.subtracts_dates_to_intervals) {
    return {TypeKind::Integer, facts.count_digits, 0};
  }
  const bool in_days = facts.adds_days_to_timestamps && a.precision <= 0 && b.precision <= 0;
  return {in_days ? TypeKind::Decimal : TypeKind::Interval};
}

/// Beside a decimal, an integer constant counts only the digits that it has.
Type operand_type(const CallTypes& call, size_t index) {
  const Value known = constant(call, index);
  if (known.kind() != TypeKind::Integer || call.arguments[1 - index].kind != TypeKind::Decimal)
    return call.arguments[index];
  return {TypeKind::Decimal, digit_count(known.as_integer()), 0};
}

template <Arithmetic Operation>
Type operator_type(const CallTypes& call) {
  const Type a = operand_type(call, 0);
  const Type b = operand_type(call, 1);
  if (is_numeric(a.kind) && is_numeric(b.kind)) {
    constexpr int word_digits = 18;
    Type type = arithmetic_type(Operation, a, b, call.dialect);
    if (quirks(call.dialect).narrow_arithmetic && type.kind == TypeKind::Decimal && type.scale < word_digits &&
        Operation != Remainder && std::max(call.arguments[0].precision, call.arguments[1].precision) <= word_digits)
      type.precision = std::min(type.precision, word_digits);
    return type;
  }
  if (Operation != Divide && unsigned_bits(a.name) > 0 && unsigned_bits(b.name) > 0)
    return unsigned_bits(a.name) > unsigned_bits(b.name) ? a : b;
  if (Operation == Add && a.kind == TypeKind::Text && b.kind == TypeKind::Text &&
      semantics(call.dialect).plus_concatenates) {
    return gives_collated_text(call);
  }
  if (Operation == Subtract && is_moment(a.kind)) {
    if (is_moment(b.kind)) return difference_type(a, b, call.dialect);
    return is_numeric(b.kind) || b.kind == TypeKind::Interval ? shifted_type(a, b, call.dialect) : Type{};
  }
  if (Operation == Add && (is_moment(a.kind) || is_moment(b.kind))) {
    return is_moment(a.kind) ? shifted_type(a, b, call.dialect) : shifted_type(b, a, call.dialect);
  }
  const bool scales = Operation == Multiply || Operation == Divide;
  // An engine that takes a text or a variant for a number here makes a float of it.
  const auto is_read_as_number = [](const Type& type) {
    return type.kind == TypeKind::Text || type.kind == TypeKind::Variant;
  };
  if (scales && (a.kind == TypeKind::Float || b.kind == TypeKind::Float) &&
      (is_read_as_number(a) || is_read_as_number(b)))
    return a.kind == TypeKind::Float ? a : b;
  const bool is_interval = (a.kind == TypeKind::Interval && (scales || b.kind == TypeKind::Interval)) ||
                           (Operation == Multiply && b.kind == TypeKind::Interval);
  return {is_interval ? TypeKind::Interval : TypeKind::Unknown};
}

[[noreturn]] void throw_no_operator(const Value& a, const Value& b) {
  throw_unmodelled(fmt::format("this arithmetic on {} and {} values", kind_name(a.kind()), kind_name(b.kind())));
}

Value shift_by_days(const Value& moment, const Value& count, bool backwards, const CallContext& context) {
  if (!semantics(context.dialect).adds_days_to_dates) throw_bad_value("a number cannot be added to a date");
  const bool takes_fractions = function_facts(context.dialect).adds_days_to_timestamps;
  const Decimal days = trimmed(cast_argument(count, {TypeKind::Decimal}, context.dialect).as_decimal());
  if (!takes_fractions && (moment.kind() != TypeKind::Date || days.scale > 0)) throw_no_operator(moment, count);
  const Interval span = make_interval(rescale(days, std::min(days.scale, 9)).value_or(days), DatePart::Day);
  const int64_t micros = add_interval(moment.wall_clock(), backwards ? negated(span) : span);
  if (moment.kind() == TypeKind::Date) return Value::date(day_of(micros));
  // A fraction of a day is seldom exact; the engines that take one round it to what their type holds.
  return cast(Value::timestamp(micros), {TypeKind::Timestamp, days.scale > 0 ? 0 : -1}, context.dialect);
}

Value difference(const Value& a, const Value& b, const CallContext& context) {
  const int64_t micros = a.is_zoned() || b.is_zoned() ? a.instant() - b.instant() : a.as_micros() - b.as_micros();
  const TypeKind kind = context.result.kind != TypeKind::Unknown
                            ? context.result.kind
                            : difference_type({a.kind()}, {b.kind()}, context.dialect).kind;
  if (kind == TypeKind::Integer) return Value::integer(micros / micros_per_day);
  if (kind == TypeKind::Decimal)
    return calculate(Divide, Value::integer(micros), Value::integer(micros_per_day), context);
  return Value::interval({0, static_cast<int32_t>(micros / micros_per_day), micros % micros_per_day});
}

Value scaled_interval(const Value& span, const Value& factor) {
  if (!is_exact(factor.kind()) || trimmed(factor.as_decimal()).scale != 0) throw_no_operator(span, factor);
  const Interval each = span.as_interval();
  const auto times = [&](int64_t count, DatePart unit) {
    const std::optional<Decimal> product = multiply({count, 0}, factor.as_decimal());
    if (!product) throw_out_of_range(TypeKind::Interval);
    return make_interval(*product, unit);
  };
  return Value::interval(
      add_intervals(add_intervals(times(each.months, DatePart::Month), times(each.days, DatePart::Day)),
                    times(each.micros, DatePart::Microsecond)));
}

/// In floats, as the engines do it.
Value split_interval(Interval span, double factor, bool divides) {
  if (divides && factor == 0) throw_unmodelled("an interval divided by zero");
  const auto scaled = [&](double count) { return divides ? count / factor : count * factor; };
  const auto to_micros = [](double number) { return std::nearbyint(number * 1e6) / 1e6; };
  const double months = scaled(span.months);
  const double days = scaled(span.days);
  const double more_days = to_micros((months - std::trunc(months)) * 30);
  const double seconds = to_micros((days - std::trunc(days) + more_days - std::trunc(more_days)) * 86'400);
  const double all_days = std::trunc(days) + std::trunc(more_days) + std::trunc(seconds / 86'400);
  const double micros = std::nearbyint(scaled(static_cast<double>(span.micros)) + std::fmod(seconds, 86'400) * 1e6);
  if (!(std::abs(months) < 2e9 && std::abs(all_days) < 2e9 && std::abs(micros) < 9e18))
    throw_unmodelled("so long an interval");
  return Value::interval({static_cast<int32_t>(months), static_cast<int32_t>(all_days), static_cast<int64_t>(micros)});
}

Interval with_engines_days(Interval span, Dialect dialect) {
  const IntervalDays days = semantics(dialect).interval_days;
  if (days == IntervalDays::Calendar) return span;
  const Interval exact =
      add_intervals({span.months, 0, span.micros}, make_interval({Int128{span.days} * 24, 0}, DatePart::Hour));
  if (days == IntervalDays::Hours24) return exact;
  return {span.months, static_cast<int32_t>(exact.micros / micros_per_day), exact.micros % micros_per_day};
}

/// Of two operands that commute, the one with the higher precedence is put first.
int precedence(TypeKind kind) {
  return static_cast<int>(is_temporal(kind)) + static_cast<int>(is_moment(kind)) + static_cast<int>(is_datetime(kind));
}

Value calculate_temporal(Arithmetic operation, const Value& a, const Value& b, const CallContext& context) {
  const bool commutes = operation == Add || operation == Multiply;
  if (commutes && precedence(a.kind()) < precedence(b.kind())) return calculate_temporal(operation, b, a, context);
  if (a.kind() == TypeKind::Interval && is_numeric(b.kind()) && quirks(context.dialect).splits_intervals &&
      (operation == Divide || (operation == Multiply && b.kind() != TypeKind::Integer)))
    return split_interval(a.as_interval(), b.as_double(), operation == Divide);
  if (operation == Multiply && a.kind() == TypeKind::Interval) {
    if (b.kind() == TypeKind::Integer && function_facts(context.dialect).narrow_factors &&
        !std::in_range<int32_t>(b.as_integer()))
      throw_out_of_range(TypeKind::Integer);
    return scaled_interval(a, b);
  }
  if (operation != Add && operation != Subtract) throw_no_operator(a, b);
  const bool backwards = operation == Subtract;
  if (b.kind() == TypeKind::Text && is_temporal(a.kind())) {
    const bool is_date = backwards && b.as_text().find('-') == 4;
    const bool is_interval = a.kind() != TypeKind::Date && std::ranges::any_of(b.as_text(), is_letter);
    if (!is_date && !is_interval) throw_no_operator(a, b);
    return calculate_temporal(operation, a, cast(b, {is_date ? a.kind() : TypeKind::Interval}, context.dialect),
                              context);
  }
  if (b.kind() == TypeKind::Interval && is_temporal(a.kind())) {
    const Interval span = backwards ? negated(b.as_interval()) : b.as_interval();
    if (a.kind() == TypeKind::Interval) return Value::interval(add_intervals(a.as_interval(), span));
    if (a.kind() == TypeKind::Date && function_facts(context.dialect).dates_refuse_time_units) {
      if (span.micros % micros_per_day != 0) throw_bad_value("a date has no time of day");
      return shifted(a, span, false);
    }
    if (a.is_zoned()) return shifted(a, with_engines_days(span, context.dialect), true);
    return shifted(a, span, span.micros != 0 || !semantics(context.dialect).date_arithmetic_keeps_dates);
  }
  if (is_datetime(a.kind()) && is_numeric(b.kind())) return shift_by_days(a, b, backwards, context);
  if (backwards && is_moment(a.kind()) && is_moment(b.kind()) && is_datetime(a.kind()) == is_datetime(b.kind())) {
    return difference(a, b, context);
  }
  if (backwards || a.kind() != TypeKind::Date || b.kind() != TypeKind::Time) throw_no_operator(a, b);
  return Value::timestamp(a.as_micros() + b.as_micros());
}

template <Arithmetic Operation>
Value apply(Arguments arguments, const CallContext& context) {
  const Value& a = arguments[0];
  const Value& b = arguments[1];
  if (is_numeric(a.kind()) && is_numeric(b.kind())) return calculate(Operation, a, b, context);
  if (is_temporal(a.kind()) || is_temporal(b.kind())) return calculate_temporal(Operation, a, b, context);
  if (Operation == Add && a.kind() == TypeKind::Text && b.kind() == TypeKind::Text &&
      semantics(context.dialect).plus_concatenates) {
    return concatenate(arguments, context);
  }
  const Value left = to_number(a, context.dialect);
  const Value right = to_number(b, context.dialect);
  return left.is_null() || right.is_null() ? Value() : calculate(Operation, left, right, context);
}

Type negated_type(const CallTypes& call) {
  const Type& type = call.arguments[0];
  return is_numeric(type.kind) || type.kind == TypeKind::Interval ? type : Type{};
}

Value negate(Arguments arguments, const CallContext& context) {
  if (arguments[0].kind() == TypeKind::Interval) return Value::interval(negated(arguments[0].as_interval()));
  const Value number = to_number(arguments[0], context.dialect);
  return number.is_null() ? number : calculate(Multiply, number, Value::integer(-1), context);
}

bool has_no_divisor(Arguments arguments) { return arguments[1].is_null() || arguments[1].as_double() == 0; }

Value divide_or_zero(Arguments arguments, const CallContext& context) {
  if (arguments[0].is_null()) return {};
  if (has_no_divisor(arguments)) return calculate(Divide, Value::integer(0), Value::integer(1), context);
  return apply<Divide>(arguments, context);
}

Value divide_or_null(Arguments arguments, const CallContext& context) {
  return has_no_divisor(arguments) ? Value() : apply<Divide>(arguments, context);
}

/// Where decimals have no bound, DIV is defined on them alone.
Type quotient_type(const CallTypes& call) {
  if (!semantics(call.dialect).unbounded_decimals) return gives_integer(call);
  const bool of_integers = std::ranges::count(call.arguments, TypeKind::Integer, &Type::kind) == 2;
  return of_integers ? Type{TypeKind::Decimal, 19, 0} : Type{TypeKind::Decimal};
}

Value quotient(Arguments arguments, const CallContext& context) {
  if (has_no_divisor(arguments)) {
    if (!semantics(context.dialect).tolerates_zero_divisor) throw_division_by_zero();
    return {};
  }
  if (semantics(context.dialect).unbounded_decimals && is_exact(arguments[0].kind()) && is_exact(arguments[1].kind())) {
    if (const auto whole = divide(arguments[0].as_decimal(), arguments[1].as_decimal(), 0, Rounding::TowardZero))
      return Value::decimal(*whole);
  }
  if (arguments[0].kind() != TypeKind::Integer || arguments[1].kind() != TypeKind::Integer)
    throw_no_operator(arguments[0], arguments[1]);
  return exact_value({Int128{arguments[0].as_integer()} / arguments[1].as_integer(), 0});
}

constexpr Function operator_table[] = {
    define({Fn::Add, "+"}, "aa", operator_type<Add>, apply<Add>, MayFail).called(all).called(duckdb, "date_add"),
    define({Fn::Subtract, "-"}, "aa", operator_type<Subtract>, apply<Subtract>, MayFail).called(all),
    define({Fn::Multiply, "*"}, "aa", operator_type<Multiply>, apply<Multiply>, MayFail).called(all),
    define({Fn::Divide, "/"}, "aa", operator_type<Divide>, apply<Divide>, MayFail).called(all),
    define({Fn::Remainder, "%"}, "nn", operator_type<Remainder>, apply<Remainder>, MayFail | MayBeNull)
        .called(all, "%,mod")
        .written(bigquery | oracle, "MOD({0}, {1})")
        .written(all, "{0} % {1}"),
    define({Fn::Negate, "negate"}, "a", negated_type, negate, MayFail).called(all),
    define({Fn::Quotient, "quotient"}, "nn", quotient_type, quotient, MayFail | MayBeNull)
        .called(bigquery | databricks | postgres, "div")
        .called(duckdb, "//")
        // Snowflake rounds a quotient, which can carry it up to the next integer.
        .written(snowflake, "TRUNC(({0} - {0} % {1}) / {1})")
        .written(oracle, "TRUNC({0} / {1})")
        .written(bigquery, "DIV({0}, {1})")
        .written(databricks, "{0} DIV {1}")
        .written(duckdb, "{0} // {1}")
        .written(all, "{0} / {1}"),
    define({Fn::Div0, "div0"}, "nn", operator_type<Divide>, divide_or_zero, MayFail).called(snowflake),
    define({Fn::Div0Null, "div0null"}, "nn", operator_type<Divide>, divide_or_zero, MayFail | TakesNulls)
        .called(snowflake),
    define({Fn::SafeDivide, "safe_divide"}, "nn", operator_type<Divide>, divide_or_null, MayFail | MayBeNull)
        .called(bigquery)
        .called(databricks, "try_divide"),
};

}  // namespace

Value cast_argument(const Value& argument, const Type& type, Dialect dialect) {
  Value converted = cast(argument, type, dialect);
  if (converted.is_null()) throw_unmodelled("this function of", to_text(argument));
  return converted;
}

Value to_number(const Value& value, Dialect dialect) {
  Value scalar = unwrap(value);
  if (scalar.is_null() || is_numeric(scalar.kind())) return scalar;
  if (const std::optional<Value> exact = try_cast(scalar, {TypeKind::Decimal}, dialect)) {
    return is_nan(*exact) ? *exact : exact_value(exact->as_decimal());
  }
  return cast(scalar, {TypeKind::Float}, dialect);
}

std::span<const Function> operator_functions() { return operator_table; }

}  // namespace mergelint::functions
