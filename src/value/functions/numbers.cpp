// Rounding, powers, bits and random values.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "dialect/quirks.hpp"
#include "value/arithmetic.hpp"
#include "value/cast.hpp"
#include "value/datetime/date_parts.hpp"
#include "value/datetime/infinity.hpp"
#include "value/decimal.hpp"
#include "value/errors.hpp"
#include "value/functions/families.hpp"

namespace mergelint::functions {
namespace {

Value absolute(Arguments arguments, const CallContext& context) {
  if (arguments[0].kind() == TypeKind::Float)
    return fit_result(Value::floating(std::abs(arguments[0].as_double())), context);
  if (arguments[0].as_double() >= 0) return arguments[0];
  return calculate(Arithmetic::Multiply, arguments[0], Value::integer(-1), context);
}

/// It decides whether dividing the result keeps a fraction.
Type sign_type(const CallTypes& call) {
  const TypeKind kind = call.arguments[0].kind;
  if (dialect_set::contains(snowflake | oracle | duckdb, call.dialect)) return gives_count(call);
  if (dialect_set::contains(kind == TypeKind::Integer ? databricks | postgres : databricks, call.dialect))
    return gives_float(call);
  const bool has_one_digit = dialect_set::contains(trino | redshift | postgres, call.dialect);
  return kind == TypeKind::Decimal && has_one_digit ? Type{kind, 1, 0} : gives_number(call);
}

Value sign(Arguments arguments, const CallContext& context) {
  if (is_nan(arguments[0])) throw_unmodelled("the sign of NaN");
  const Value unit = Value::integer(compare(arguments[0], Value::integer(0)));
  if (is_numeric(context.result.kind)) return cast(unit, context.result, context.dialect);
  const Type given = type_of(context.dialect, arguments[0]);
  return cast(unit, sign_type({context.dialect, {&given, 1}}), context.dialect);
}

int places_of(int64_t places) { return static_cast<int>(std::clamp<int64_t>(places, -400, 400)); }

template <Rounding Mode>
Type rounded_type(const CallTypes& call) {
  const FunctionFacts& facts = function_facts(call.dialect);
  const Type& type = call.arguments[0];
  constexpr bool to_whole = Mode == Rounding::Down || Mode == Rounding::Up;
  if (type.kind == TypeKind::Integer && facts.rounds_integers_as_floats) {
    if (to_whole) return {TypeKind::Float};
    if (semantics(call.dialect).unbounded_decimals)
      return {call.arguments.size() > 1 ? TypeKind::Decimal : TypeKind::Float};
  }
  if (type.kind != TypeKind::Decimal) return is_numeric(type.kind) ? type : Type{};
  const Value places = call.arguments.size() > 1 ? constant(call, 1) : Value::integer(0);
  if (type.precision < 0 || semantics(call.dialect).unbounded_decimals || places.kind() != TypeKind::Integer) {
    return {TypeKind::Decimal};
  }
  const bool keeps_scale = facts.rounding_keeps_scale && call.arguments.size() > 1;
  const int scale = keeps_scale ? type.scale : std::clamp(places_of(places.as_integer()), 0, std::max(type.scale, 0));
  return {TypeKind::Decimal, std::min(type.precision + 1, max_decimal_digits), scale};
}

double round_double(double number, Rounding mode) {
  switch (mode) {
    case Rounding::HalfAway: return std::round(number);
    case Rounding::HalfEven: return std::nearbyint(number);
    case Rounding::Down: return std::floor(number);
    case Rounding::Up: return std::ceil(number);
    case Rounding::TowardZero: break;
  }
  return std::trunc(number);
}

Value round_number(const Value& number, int places, Rounding mode, const CallContext& context) {
  if (number.kind() == TypeKind::Float) {
    if (mode == Rounding::HalfAway && function_facts(context.dialect).rounds_floats_to_even) mode = Rounding::HalfEven;
    const double factor = std::pow(10.0, std::abs(places));
    const double rounded = places < 0 ? round_double(number.as_double() / factor, mode) * factor
                                      : round_double(number.as_double() * factor, mode) / factor;
    return std::isfinite(rounded) ? fit_result(Value::floating(rounded), context) : number;
  }
  const Decimal exact = number.as_decimal();
  const bool extends = semantics(context.dialect).unbounded_decimals;
  const std::optional<Decimal> rounded = rescale(exact, extends ? places : std::min(places, exact.scale), mode);
  if (!rounded) throw_unmodelled("a number of more than 38 digits");
  if (number.kind() == TypeKind::Integer && rounded->scale == 0) return fit_result(exact_value(*rounded), context);
  return fit_result(Value::decimal(*rounded), context);
}

template <Rounding Mode>
Value rounded(Arguments arguments, const CallContext& context) {
  return round_number(arguments[0], places_of(integer_or(arguments, 1, 0)), Mode, context);
}

/// Any third argument but 0 truncates.
Value round_or_trunc(Arguments arguments, const CallContext& context) {
  const Rounding mode = arguments[2].as_integer() == 0 ? Rounding::HalfAway : Rounding::TowardZero;
  return round_number(arguments[0], places_of(arguments[1].as_integer()), mode, context);
}

Type trunc_type(const CallTypes& call) {
  const Type& type = call.arguments[0];
  if (!is_datetime(type.kind)) return rounded_type<Rounding::TowardZero>(call);
  return call.arguments.size() == 1 ? named_type(call.dialect, "date") : type;
}

/// Of a number or of a date.
Value trunc(Arguments arguments, const CallContext& context) {
  if (is_datetime(arguments[0].kind())) {
    const DatePart unit =
        arguments.size() > 1 ? date_part_named(to_text(arguments[1]), context.dialect) : DatePart::Day;
    if (unit == DatePart::Week) throw_unmodelled("TRUNC to", to_text(arguments[1]));
    return cast(truncate_to(arguments[0], unit, context.dialect), context.result, context.dialect);
  }
  const Value number = to_number(arguments[0], context.dialect);
  const Value places =
      arguments.size() > 1 ? cast(arguments[1], {TypeKind::Integer, 10}, context.dialect) : Value::integer(0);
  if (number.is_null() || places.is_null()) return {};
  return round_number(number, places_of(places.as_integer()), Rounding::TowardZero, context);
}

/// An engine whose decimals have no bound computes with them, unless an argument is a float.
Type real_type(const CallTypes& call) {
  const auto has = [&](TypeKind kind) { return std::ranges::count(call.arguments, kind, &Type::kind) > 0; };
  const bool is_exact_work = semantics(call.dialect).unbounded_decimals && quirks(call.dialect).checks_roots &&
                             has(TypeKind::Decimal) && !has(TypeKind::Float);
  return is_exact_work ? Type{TypeKind::Decimal} : default_type(call.dialect, TypeKind::Float);
}

/// `compute` takes doubles or long doubles. A decimal result has at least 16 digits.
template <class Compute>
Value real_result(Compute compute, Arguments arguments, const CallContext& context, bool is_root = false) {
  const auto is_decimal = [](const Value& each) { return each.kind() == TypeKind::Decimal; };
  const auto is_float = [](const Value& each) { return each.kind() == TypeKind::Float; };
  const double rough = compute(arguments.front().as_double(), arguments.back().as_double());
  // Engines disagree on whether such a result is an error.
  if (!std::isfinite(rough)) throw_unmodelled("a power or logarithm that is no finite number");
  if (!semantics(context.dialect).unbounded_decimals || std::ranges::none_of(arguments, is_decimal) ||
      std::ranges::any_of(arguments, is_float))
    return Value::floating(rough);
  const auto precise = [](const Value& each) {
    return static_cast<long double>(each.as_decimal().unscaled) / std::pow(10.0L, each.as_decimal().scale);
  };
  const long double number = compute(precise(arguments.front()), precise(arguments.back()));
  const double size = rough == 0 ? 0 : std::log10(std::abs(rough));
  // The engine sizes a root by its operand's groups of four digits.
  int scale = is_root ? 15 - 2 * static_cast<int>(std::floor(size / 2)) : 16 - static_cast<int>(size);
  for (const Value& argument : arguments) scale = std::max(scale, argument.as_decimal().scale);
  if (size + scale > std::numeric_limits<long double>::digits10 - 0.5 || scale > max_decimal_digits ||
      context.result.kind == TypeKind::Float || !quirks(context.dialect).checks_roots)
    throw_unmodelled("this power or logarithm of a decimal");
  return Value::decimal({static_cast<Int128>(std::round(number * std::pow(10.0L, scale))), scale});
}

Value power(Arguments arguments, const CallContext& context) {
  return real_result([](auto base, auto exponent) { return std::pow(base, exponent); }, arguments, context);
}

Value square_root(Arguments arguments, const CallContext& context) {
  if (arguments[0].as_double() < 0 && quirks(context.dialect).checks_roots)
    throw_bad_value("a negative number has no root");
  return real_result([](auto number, auto) { return std::sqrt(number); }, arguments, context, true);
}

Value exponential(Arguments arguments, const CallContext& context) {
  return real_result([](auto number, auto) { return std::exp(number); }, arguments, context);
}

/// Base 0 stands for e.
template <int Base>
Value logarithm(Arguments arguments, const CallContext& context) {
  if (arguments[0].as_double() <= 0 && quirks(context.dialect).checks_roots)
    throw_bad_value("only a positive number has a logarithm");
  const auto compute = [](auto number, auto) {
    return Base == 0 ? std::log(number) : (Base == 2 ? std::log2(number) : std::log10(number));
  };
  return real_result(compute, arguments, context);
}

template <class Operation>
Value bitwise(Arguments arguments, const CallContext& /*context*/) {
  return Value::integer(Operation()(arguments[0].as_integer(), arguments[1].as_integer()));
}

uint64_t fresh_bits(const CallContext& context) {
  if (context.entropy == nullptr) throw_unmodelled("a random value in this place");
  return context.entropy->next();
}

double unit_fraction(uint64_t bits) { return std::ldexp(static_cast<double>(bits >> 11U), -53); }

/// A seed does not give the engine's own sequence, so it is ignored.
Value random_integer(Arguments /*arguments*/, const CallContext& context) {
  return Value::integer(static_cast<int64_t>(fresh_bits(context)));
}

Value random_fraction(Arguments /*arguments*/, const CallContext& context) {
  return Value::floating(unit_fraction(fresh_bits(context)));
}

Value row_ordinal(Arguments /*arguments*/, const CallContext& context) { return Value::integer(context.ordinal); }

/// The narrow sequences wrap around.
template <int Bits>
Value wrapped_ordinal(Arguments /*arguments*/, const CallContext& context) {
  return Value::integer(context.ordinal % (int64_t{1} << Bits));
}

Type uniform_type(const CallTypes& call) {
  if (!is_numeric(call.arguments[0].kind) || !is_numeric(call.arguments[1].kind)) return {};
  return *common_type(call.dialect, call.arguments[0], call.arguments[1]);
}

/// Not the engine's own mapping of the generator's value, so it counts as random even for a constant one.
Value uniform(Arguments arguments, const CallContext& context) {
  const Value& low = arguments[0];
  const Value& high = arguments[1];
  if (compare(low, high) > 0) throw_bad_value("the lower bound of UNIFORM is above its upper bound");
  const uint64_t bits = hash(Value::text(to_text(arguments[2])));
  if (low.kind() != TypeKind::Integer || high.kind() != TypeKind::Integer) {
    const double width = high.as_double() - low.as_double();
    return fit_result(Value::floating(low.as_double() + unit_fraction(bits) * width), context);
  }
  return exact_value({low.as_integer() + bits % (Int128{high.as_integer()} - low.as_integer() + 1), 0});
}

Value uuid(Arguments /*arguments*/, const CallContext& context) {
  const uint64_t high = (fresh_bits(context) & ~0xF000ULL) | 0x4000ULL;
  const uint64_t low = (fresh_bits(context) >> 2U) | (1ULL << 63U);
  return cast(Value::text(fmt::format("{:016x}{:016x}", high, low)), {.kind = TypeKind::Text, .name = "uuid"},
              context.dialect);
}

constexpr Function number_table[] = {
    define("abs", "n", gives_number, absolute, MayFail).called(all),
    define("sign", "n", sign_type, sign).called(all),
    define({Fn::Round, "round"}, "n|i", rounded_type<Rounding::HalfAway>, rounded<Rounding::HalfAway>, MayFail)
        .called(tsql, "round", 2)
        .called(all & ~tsql)
        .written(tsql, "ROUND({0}, 0)"),
    define({Fn::RoundOrTrunc, "round_or_trunc"}, "nii", rounded_type<Rounding::HalfAway>, round_or_trunc, MayFail)
        .called(tsql, "round", 3),
    define({Fn::Floor, "floor"}, "n|i", rounded_type<Rounding::Down>, rounded<Rounding::Down>).called(all),
    define({Fn::Ceil, "ceil"}, "n|i", rounded_type<Rounding::Up>, rounded<Rounding::Up>)
        .called(all & ~oracle, "ceiling,ceil")
        .called(oracle),
    define({Fn::Trunc, "trunc"}, "a|a", trunc_type, trunc)
        .called(snowflake | oracle | redshift | postgres | duckdb | bigquery)
        .called(snowflake | trino, "truncate")
        .written(tsql, "ROUND({0}, 0, 1)")
        .written(tsql, "ROUND({0}, {1}, 1)")
        .written(databricks, "CASE WHEN {0} < 0 THEN CEIL({0}) ELSE FLOOR({0}) END")
        .written(databricks, "CASE WHEN {0} < 0 THEN CEIL({0}, {1}) ELSE FLOOR({0}, {1}) END"),
    define({Fn::Power, "power"}, "nn", real_type, power, MayFail)
        .called(all & ~(tsql | oracle), "power,pow")
        .called(postgres | duckdb | redshift, "^")
        .called(duckdb, "**")
        .written(all & ~(tsql | oracle), "POWER({0}, {1})"),
    define("sqrt", "n", real_type, square_root, MayFail).called(all & ~oracle),
    define("exp", "n", real_type, exponential, MayFail).called(all & ~oracle),
    define("ln", "n", real_type, logarithm<0>, MayFail).called(all & ~(tsql | oracle)),
    run_only("log10", "n", real_type, logarithm<10>).called(postgres | duckdb, "log10,log"),
    run_only("log2", "n", real_type, logarithm<2>).called(duckdb),
    define("bitand", "ii", gives_integer, bitwise<std::bit_and<>>)
        .called(snowflake | oracle)
        .called(all & ~(snowflake | oracle | trino), "&")
        .called(trino, "bitwise_and")
        .written(all & ~(snowflake | oracle | trino), "{0} & {1}"),
    define("bitor", "ii", gives_integer, bitwise<std::bit_or<>>)
        .called(snowflake)
        .called(all & ~(snowflake | oracle | trino), "|")
        .called(trino, "bitwise_or")
        .written(all & ~(snowflake | oracle | trino), "{0} | {1}")
        .written(oracle, "{0} + {1} - BITAND({0}, {1})"),
    define("random_integer", "|i", gives_integer, random_integer, IsRandom).called(snowflake, "random"),
    define("random", "", gives_float, random_fraction, IsRandom)
        .called(postgres | duckdb | redshift | trino | databricks, "random", 0)
        .called(bigquery | databricks | trino, "rand", 0),
    define("seq1", "", gives_integer, wrapped_ordinal<7>, IsRandom).called(snowflake),
    define("seq2", "", gives_integer, wrapped_ordinal<15>, IsRandom).called(snowflake),
    define("seq8", "|i", gives_integer, row_ordinal, IsRandom).called(snowflake, "seq8,seq4"),
    define("uniform", "nna", uniform_type, uniform, IsRandom | MayFail).called(snowflake),
    define("uuid", "", gives_text, uuid, IsRandom)
        .called(snowflake, "uuid_string", 0)
        .called(postgres | duckdb, "gen_random_uuid,uuidv4")
        .called(trino | databricks | duckdb)
        .called(bigquery, "generate_uuid")
        .called(tsql, "newid")
        .written(postgres | duckdb, "CAST(GEN_RANDOM_UUID() AS VARCHAR)")
        .written(trino, "CAST(UUID() AS VARCHAR)"),
};

}  // namespace

std::span<const Function> number_functions() { return number_table; }

}  // namespace mergelint::functions
