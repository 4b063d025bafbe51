#include "value/arithmetic.hpp"

#include <algorithm>
#include <cmath>

#include "dialect/function_facts.hpp"
#include "dialect/quirks.hpp"
#include "dialect/semantics.hpp"
#include "value/cast.hpp"
#include "value/datetime/calendar.hpp"
#include "value/datetime/infinity.hpp"
#include "value/decimal.hpp"
#include "value/errors.hpp"

namespace mergelint {
namespace {

/// Nullopt where it depends on the values.
std::optional<int> quotient_scale(QuotientScale rule, const Type& a, const Type& b) {
  switch (rule) {
    case QuotientScale::SixMoreUpToTwelve: return std::max(a.scale, std::min(a.scale + 6, 12));
    case QuotientScale::LargerOperand: return std::max(a.scale, b.scale);
    case QuotientScale::AtLeastSix: return std::max(6, a.scale + b.precision + 1);
    case QuotientScale::AtLeastFour: return std::max(4, a.scale + b.precision - b.scale + 1);
    case QuotientScale::Nine: return 9;
    case QuotientScale::SixteenSignificant:
    case QuotientScale::AllDigits:
    case QuotientScale::Float: break;
  }
  return std::nullopt;
}

Type decimal_type(Arithmetic operation, const Type& a, const Type& b, Dialect dialect) {
  const Semantics& engine = semantics(dialect);
  const FunctionFacts& facts = function_facts(dialect);
  if (engine.unbounded_decimals || a.precision < 0 || b.precision < 0) return {TypeKind::Decimal};
  if (engine.quotient_scale == QuotientScale::Nine) return default_type(dialect, TypeKind::Decimal);
  int whole = std::max(a.precision - a.scale, b.precision - b.scale) + (operation == Arithmetic::Remainder ? 0 : 1);
  int scale = std::max(a.scale, b.scale);
  if (operation == Arithmetic::Multiply) {
    whole = a.precision - a.scale + b.precision - b.scale + (facts.sheds_scale ? 1 : 0);
    scale = facts.limits_product_scale ? std::min(a.scale + b.scale, std::max(scale, 12)) : a.scale + b.scale;
  } else if (operation == Arithmetic::Divide) {
    whole = a.precision - a.scale + b.scale;
    scale = *quotient_scale(engine.quotient_scale, a, b);
  }
  if (facts.sheds_scale) scale = std::min(scale, std::max(max_decimal_digits - whole, 6));
  return {TypeKind::Decimal, std::min(whole + scale, max_decimal_digits), std::min(scale, max_decimal_digits)};
}

/// Where the first digit stands: 0 for units, -1 for tenths.
int leading_place(Decimal number) { return digit_count(number.unscaled) - 1 - number.scale; }

/// PostgreSQL keeps numbers in groups of four digits, and sizes a quotient by their first groups.
int scale_for_sixteen_digits(Decimal a, Decimal b) {
  const auto weight = [](Decimal n) {
    return n.unscaled == 0 ? 0 : static_cast<int>(floor_divide(leading_place(n), 4));
  };
  const auto first_group = [&](Decimal n) {
    const int below = n.scale + 4 * weight(n);
    const Int128 size = n.unscaled < 0 ? -n.unscaled : n.unscaled;
    return below >= 0 ? size / power_of_ten(below) : size * power_of_ten(-below);
  };
  const int quotient_weight = weight(a) - weight(b) - (first_group(a) <= first_group(b) ? 1 : 0);
  return std::max({16 - 4 * quotient_weight, a.scale, b.scale, 0});
}

std::optional<Decimal> divide_decimals(const Value& a, const Value& b, const CallContext& context) {
  const Decimal left = a.as_decimal();
  const Decimal right = b.as_decimal();
  const QuotientScale rule = semantics(context.dialect).quotient_scale;
  if (rule == QuotientScale::SixteenSignificant) return divide(left, right, scale_for_sixteen_digits(left, right));
  if (rule == QuotientScale::AllDigits) {
    const int whole = std::max(leading_place(left) - leading_place(right) + 1, 0);
    return divide(left, right, std::max(max_decimal_digits - whole, 0));
  }
  if (context.result.kind == TypeKind::Decimal && context.result.scale >= 0) {
    return divide(left, right, context.result.scale);
  }
  const auto sized = [&](const Value& value) { return type_of(context.dialect, value); };
  return divide(left, right, decimal_type(Arithmetic::Divide, sized(a), sized(b), context.dialect).scale);
}

std::optional<Decimal> calculate_exactly(Arithmetic operation, const Value& a, const Value& b,
                                         const CallContext& context) {
  const Decimal left = a.as_decimal();
  const Decimal right = b.as_decimal();
  switch (operation) {
    case Arithmetic::Add: return add(left, right);
    case Arithmetic::Subtract: return add(left, {-right.unscaled, right.scale});
    case Arithmetic::Multiply: {
      const std::optional<Decimal> product = multiply(left, right);
      if (product || context.result.scale == left.scale + right.scale) return product;
      // The engine would round, so the product may yet fit.
      const std::optional<Decimal> shorter = multiply(trimmed(left), trimmed(right));
      if (!shorter || context.result.scale < 0) throw_unmodelled("a product of more than 38 digits");
      return shorter;
    }
    case Arithmetic::Divide: return divide_decimals(a, b, context);
    case Arithmetic::Remainder: break;
  }
  return remainder(left, right);
}

/// Of doubles, or of 64-bit integers with a divisor that is not zero, no result of which passes 128 bits.
template <class Number>
Number calculate_natively(Arithmetic operation, Number a, Number b) {
  switch (operation) {
    case Arithmetic::Add: return a + b;
    case Arithmetic::Subtract: return a - b;
    case Arithmetic::Multiply: return a * b;
    case Arithmetic::Divide: return a / b;
    case Arithmetic::Remainder: break;
  }
  if constexpr (std::is_same_v<Number, double>) {
    return std::fmod(a, b);
  } else {
    return a % b;
  }
}

TypeKind result_kind(Arithmetic operation, TypeKind a, TypeKind b, const Semantics& engine) {
  const TypeKind wider = std::max(a, b);
  if (operation != Arithmetic::Divide || wider == TypeKind::Float) return wider;
  if (wider == TypeKind::Decimal) return engine.quotient_scale == QuotientScale::Float ? TypeKind::Float : wider;
  if (engine.integer_division == IntegerDivision::Truncates) return wider;
  return engine.integer_division == IntegerDivision::Float ? TypeKind::Float : TypeKind::Decimal;
}

}  // namespace

Type arithmetic_type(Arithmetic operation, const Type& a, const Type& b, Dialect dialect) {
  const TypeKind kind = result_kind(operation, a.kind, b.kind, semantics(dialect));
  if (kind == TypeKind::Decimal) return decimal_type(operation, a, b, dialect);
  const Type common = *common_type(dialect, a, b);
  const bool widens = kind == TypeKind::Float && a.kind != b.kind && function_facts(dialect).widens_reals;
  return common.kind == kind && !widens ? common : Type{kind};
}

Value fit_result(const Value& number, const CallContext& context) {
  if (is_numeric(context.result.kind) || unsigned_bits(context.result.name) > 0)
    return cast(number, context.result, context.dialect);
  if (number.kind() != TypeKind::Decimal || !semantics(context.dialect).trims_decimals) return number;
  return Value::decimal(trimmed(number.as_decimal()));
}

Value calculate(Arithmetic operation, const Value& a, const Value& b, const CallContext& context) {
  const Semantics& engine = semantics(context.dialect);
  const bool divides = operation == Arithmetic::Divide || operation == Arithmetic::Remainder;
  const TypeKind kind = std::max(result_kind(operation, a.kind(), b.kind(), engine),
                                 is_numeric(context.result.kind) ? context.result.kind : TypeKind::Integer);
  if (divides && b.as_double() == 0 && !(is_nan(a) && quirks(context.dialect).checks_floats)) {
    if (operation == Arithmetic::Remainder && function_facts(context.dialect).remainder_of_zero_is_dividend)
      return fit_result(a, context);
    const bool is_infinite = kind == TypeKind::Float && function_facts(context.dialect).divides_floats_by_zero;
    if (!engine.tolerates_zero_divisor && !is_infinite) throw_division_by_zero();
    if (kind != TypeKind::Float) return {};
  }
  if (kind == TypeKind::Float) {
    const auto operand = [&](const Value& number) { return fit_result(number, context).as_double(); };
    const double left = operand(a);
    const double right = operand(b);
    const double result = calculate_natively(operation, left, right);
    const bool underflows = result == 0 && left != 0 && right != 0 &&
                            (operation == Arithmetic::Multiply || operation == Arithmetic::Divide);
    if ((std::isinf(result) || underflows) && std::isfinite(left) && std::isfinite(right) &&
        quirks(context.dialect).checks_floats)
      throw_out_of_range(kind);
    return fit_result(Value::floating(result), context);
  }
  if (kind == TypeKind::Integer) {
    const Int128 result = calculate_natively<Int128>(operation, a.as_integer(), b.as_integer());
    // Every integer type but the two narrowest holds 32 bits.
    if (result == static_cast<int32_t>(result) && context.result.precision >= 10)
      return Value::integer(static_cast<int64_t>(result));
    if (digit_count(result) > max_decimal_digits) throw_out_of_range(kind);
    return fit_result(exact_value({result, 0}), context);
  }
  const std::optional<Decimal> result = calculate_exactly(operation, a, b, context);
  if (!result && engine.unbounded_decimals) throw_unmodelled("a number of more than 38 digits");
  if (!result) throw_out_of_range(kind);
  return fit_result(Value::decimal(*result), context);
}

}  // namespace mergelint
