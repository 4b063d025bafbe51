// Arithmetic, above all the type and the places of a quotient.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "dialect/casts.hpp"
#include "dialect/function_facts.hpp"
#include "dialect/semantics.hpp"
#include "dialect/type_names.hpp"
#include "dialect/word_list.hpp"
#include "plan/walk.hpp"
#include "transpile/functions/calls.hpp"
#include "value/arithmetic.hpp"
#include "value/decimal.hpp"
#include "value/function.hpp"

namespace mergelint::transpile {
namespace {

/// Places that are computed beyond those kept, so that the one rounding is right.
constexpr int guard_places = 6;
/// For a quotient whose places depend on its operands' values.
constexpr int many_places = 16;

Type decimal_of(int places) { return {TypeKind::Decimal, max_decimal_digits, places}; }

Typed number(Writer& writer, const plan::Expr& expr, const plan::Expr& other, bool divides) {
  const bool is_converted = !is_numeric(expr.type.kind) && expr.type.kind != TypeKind::Unknown;
  if (is_converted) {
    // Beside an integer, SQL Server reads a text as one.
    const bool takes_integer = divides && other.type.kind == TypeKind::Integer &&
                               semantics(writer.from).integer_division == IntegerDivision::Truncates;
    return takes_integer ? Typed{stored(writer, expr, other.type), other.type}
                         : Typed{as_number(writer, expr), {TypeKind::Decimal}};
  }
  const bool takes_type = other.type.kind == TypeKind::Float && other.as<plan::Constant>() == nullptr;
  return {takes_type ? plain_value(writer, expr) : value(writer, expr), expr.type};
}

/// 86400 * 365 * 100 is no trouble where every integer is wide.
bool outgrows_32_bits(const Writer& writer, const plan::Expr& expr) {
  constexpr double most = 2'147'483'647;
  if (expr.type.kind != TypeKind::Integer || semantics(writer.to).integer_literal_digits > 10) return false;
  const Value known = writer.constant(expr);
  return !known.is_null() && std::abs(known.as_double()) > most;
}

Sql lower_division(const CallSite& site, const Typed& left, Typed right) {
  const Writer& writer = site.writer;
  const bool is_remainder = site.is(Fn::Remainder);
  const bool gives_dividend =
      is_remainder && site.original.remainder_of_zero_is_dividend && !site.engine.remainder_of_zero_is_dividend;
  const bool gives_null = site.is(Fn::SafeDivide, Fn::Div0, Fn::Div0Null) ||
                          (semantics(writer.from).tolerates_zero_divisor && (is_remainder || site.is(Fn::Quotient)));
  const Sql divisor = right.sql;
  const Value known = writer.constant(site.argument(1));
  const bool may_be_zero = !is_numeric(known.kind()) || known.as_double() == 0;
  if ((gives_null || gives_dividend) && may_be_zero) right.sql = function_call("NULLIF", {divisor, whole(0)});
  const Sql is_zero = infix(divisor, "=", whole(0));
  if (is_remainder) {
    const bool of_floats = left.type.kind == TypeKind::Float || right.type.kind == TypeKind::Float;
    const Sql rest = site.use(of_floats ? "remainder of floats" : "%", {left.sql, right.sql});
    return gives_dividend && may_be_zero ? when(is_zero, left.sql, rest) : rest;
  }
  if (site.is(Fn::Quotient)) {
    const auto has_fraction = [](const Typed& each) {
      return each.type.kind == TypeKind::Float || each.type.kind == TypeKind::Decimal;
    };
    if (has_fraction(left) || has_fraction(right)) site.give_up();
    const Sql whole_part = site.use("quotient", {left.sql, right.sql});
    return site.expr.type.kind == TypeKind::Decimal ? site.cast(whole_part, site.expr.type) : whole_part;
  }
  Sql quotient = divide(site, left, right, site.expr.type);
  if (!site.is(Fn::Div0, Fn::Div0Null)) return quotient;
  return when(site.is(Fn::Div0) ? is_zero : any_of({is_zero, is_null(divisor)}), times(left.sql, whole(0)), quotient);
}

/// MONEY has the Type of a decimal, so only its name in the DDL or in a cast shows it.
bool may_be_money(const Writer& writer, const Type& type) {
  if (type.kind != TypeKind::Decimal || type.scale < 0) return false;
  const auto is_money = [&](const catalog::Column& column) {
    return column.type == type && named_type(writer.from, column.type_name) == type &&
           is_approximate_type(writer.from, column.type_name, false);
  };
  const auto holds_money = [&](const catalog::TablePtr& table) {
    return std::ranges::any_of(table->columns, is_money);
  };
  const auto casts_to_money = [&](const plan::Expr& expr) {
    const auto* cast = expr.as<plan::Cast>();
    return cast != nullptr && expr.type == type && !cast->approximate_type.empty();
  };
  return std::ranges::any_of(writer.statement.tables, holds_money) || plan::any_expr(writer.statement, casts_to_money);
}

/// Beside an integer or more of its kind, MONEY keeps its four places, where a decimal gains some.
void account_for_money(const CallSite& site) {
  if (!site.is(Fn::Multiply, Fn::Divide) || named_type(site.writer.from, "money").kind != TypeKind::Decimal) return;
  const auto keeps_places = [&](size_t index) {
    return site.kind(index) == TypeKind::Integer ? site.is(Fn::Divide)
                                                 : may_be_money(site.writer, site.argument(index).type);
  };
  if (site.expr.type.kind == TypeKind::Decimal && !site.writer.keeps_engine() && keeps_places(0) && keeps_places(1))
    site.differ(Difference::Precision, "a product or a quotient of MONEY has four places, and more on {}",
                site.writer.to);
}

Sql lower_arithmetic(const CallSite& site) {
  account_for_money(site);
  Writer& writer = site.writer;
  Typed left = number(writer, site.argument(0), site.argument(1), site.is(Fn::Divide));
  const Typed right = number(writer, site.argument(1), site.argument(0), site.is(Fn::Divide));
  if (!site.is(Fn::Add, Fn::Subtract, Fn::Multiply)) return lower_division(site, left, right);
  if (outgrows_32_bits(writer, site.expr) && !outgrows_32_bits(writer, site.argument(0))) {
    left.sql = site.cast(left.sql, wide_integer);
  }
  return infix(left.sql, site.name, right.sql);
}

/// ROUND and TRUNC, which some engines apply with places only to decimals, and to floats with other ties.
Sql lower_rounding(const CallSite& site) {
  Writer& writer = site.writer;
  const Type& type = site.argument(0).type;
  if (site.is(Fn::RoundOrTrunc) && !site.known_integer(2)) site.give_up();
  const bool rounds = site.is(Fn::Round) || (site.is(Fn::RoundOrTrunc) && site.known_integer(2) == 0);
  const std::string_view name = !site.is(Fn::RoundOrTrunc) ? site.name : (rounds ? "round" : "trunc");
  const Sql number = as_number(writer, site.argument(0));
  const bool has_places = site.count() > 1 && site.known_integer(1) != 0;
  if (type.kind == TypeKind::Integer && (!has_places || site.known_integer(1) > 0)) {
    return site.expr.type.kind == TypeKind::Float ? site.cast(number, site.expr.type) : number;
  }
  const bool is_float = type.kind == TypeKind::Float;
  if (!has_places)
    return is_float && rounds ? rounded_float(site, number, site.original.rounds_floats_to_even)
                              : site.use(name, {number});
  if (site.is(Fn::Floor, Fn::Ceil) && writer.from != writer.to) {
    // Few engines take places here.
    const int64_t digits = site.known_integer(1).value_or(0);
    if (digits < 1 || digits > 9 || type.kind != TypeKind::Decimal) site.give_up();
    const Sql shifted = times(number, ten_to(digits));
    return times(site.use(name, {shifted}), literal(writer, Value::decimal({1, static_cast<int>(digits)})));
  }
  const Sql places = as_count(writer, site.argument(1));
  if (type.kind == TypeKind::Decimal && !site.known_integer(1) && !writer.offers(Construct::ComputedPlaces))
    site.writer.lacks(site.span, "way to round a decimal to places that are not constant");
  if (!is_float && type.kind != TypeKind::Integer) return site.use(name, {number, places});
  const bool needs_decimal = is_float ? site.engine.rounds_floats_to_even : !rounds;
  if (!needs_decimal && is_float) return site.use(name, {number, places});
  if (is_float && writer.from != writer.to) {
    const int64_t digits = site.known_integer(1).value_or(0);
    if (rounds && digits > 0 && digits <= 9 && cast_facts(writer.from).float_digits == FloatDigits::Scaled) {
      const Sql factor = ten_to(digits);
      return infix(rounded_float(site, times(number, factor), false), "/", factor);
    }
    site.differ(Difference::Rounding,
                "{} rounds a float to places by its first 15 digits, so the last place may differ", writer.to);
  }
  const Sql exact = needs_decimal ? site.cast(number, {TypeKind::Decimal}) : number;
  return site.cast(site.use(name, {exact, places}), site.expr.type);
}

/// Where decimals have no bounds, so has the power of one. Elsewhere it is a float.
Sql lower_power(const CallSite& site) {
  const Writer& writer = site.writer;
  std::vector<Sql> arguments = site.all_sql();
  const bool was_exact = semantics(writer.from).unbounded_decimals;
  const auto has = [&](TypeKind kind) { return site.kind(0) == kind || site.kind(1) == kind; };
  if (has(TypeKind::Decimal) && !has(TypeKind::Float) && was_exact != semantics(writer.to).unbounded_decimals) {
    if (was_exact) {
      site.differ(Difference::Precision, "{} computes a power in floating point, to about 15 digits", writer.to);
    } else {
      arguments[0] = site.cast(arguments[0], {TypeKind::Float});
    }
  }
  return site.use(site.name, arguments);
}

}  // namespace

Sql rounded_float(const Site& site, const Sql& number, bool to_even) {
  const auto rounded = [&](const Sql& sql) { return site.use("round", {sql}); };
  if (to_even == site.engine.rounds_floats_to_even) return rounded(number);
  const Sql is_tie = infix(minus(number, function_call("FLOOR", {number})), "=", "0.5");
  const Sql of_tie = to_even ? times(whole(2), rounded(infix(number, "/", whole(2))))
                             : plus(number, times(function_call("SIGN", {number}), "0.5"));
  return when(is_tie, of_tie, rounded(number));
}

Sql divide(const Site& site, const Typed& dividend, const Typed& divisor, const Type& result) {
  const Writer& writer = site.writer;
  const auto over = [&](const Sql& top) { return infix(top, "/", divisor.sql); };
  const Semantics& original = semantics(writer.from);
  const Semantics& engine = semantics(writer.to);
  if (dividend.type.kind == TypeKind::Float || divisor.type.kind == TypeKind::Float) return over(dividend.sql);
  if (!is_numeric(dividend.type.kind) || !is_numeric(divisor.type.kind)) {
    const bool divides_alike =
        original.integer_division == engine.integer_division && original.quotient_scale == engine.quotient_scale;
    if (divides_alike || dividend.sql.is_null() || divisor.sql.is_null()) return over(dividend.sql);
    const std::string cause =
        fmt::format("{} and {} divide differently, and the types here are not known", writer.from, writer.to);
    const bool truncates = engine.integer_division == IntegerDivision::Truncates;
    const bool truncated = original.integer_division == IntegerDivision::Truncates;
    if (truncated && !truncates) refuse({site.span, help::give_ddl}, "{}", cause);
    writer.job.differ(Difference::MissingDdl, {site.span, help::give_ddl}, "{}, so a quotient may have other places",
                      cause);
    return over(truncates && !truncated ? site.cast(dividend.sql, {TypeKind::Decimal}) : dividend.sql);
  }
  if (result.kind == TypeKind::Integer) return site.use("quotient", {dividend.sql, divisor.sql});
  const Type given = arithmetic_type(Arithmetic::Divide, dividend.type, divisor.type, writer.to);
  if (result.kind == TypeKind::Float) {
    return over(given.kind == TypeKind::Float ? dividend.sql : site.cast(dividend.sql, {TypeKind::Float}));
  }
  const bool has_places = result.scale >= 0 && result.precision >= 0;
  if (engine.quotient_scale == QuotientScale::Float) {
    writer.job.divides_roughly = true;
    site.differ(Difference::Precision, "{} divides in floating point, so a quotient is right to about 15 digits",
                writer.to);
    return site.cast(over(dividend.sql), has_places ? decimal_of(result.scale) : Type{TypeKind::Decimal});
  }
  if (engine.quotient_scale == QuotientScale::AllDigits) {
    return has_places ? function_call("ROUND", {over(dividend.sql), std::to_string(result.scale)}) : over(dividend.sql);
  }
  const int places = has_places ? std::min(result.scale + guard_places, std::max(result.scale, 18)) : many_places;
  const Type wide = writer.offers(Construct::SizedCast) ? decimal_of(places) : Type{TypeKind::Decimal};
  Sql quotient = over(site.cast(dividend.sql, wide));
  if (!has_places) return quotient;
  if (!site.engine.rounding_keeps_scale) return function_call("ROUND", {quotient, std::to_string(result.scale)});
  return site.cast(quotient, decimal_of(result.scale));
}

std::optional<Sql> lower_number(const CallSite& site) {
  if (site.is(Fn::Add, Fn::Subtract, Fn::Multiply, Fn::Divide, Fn::Remainder, Fn::Quotient, Fn::Div0, Fn::Div0Null,
              Fn::SafeDivide))
    return lower_arithmetic(site);
  if (site.is(Fn::Round, Fn::Trunc, Fn::Floor, Fn::Ceil, Fn::RoundOrTrunc)) return lower_rounding(site);
  if (site.is(Fn::Power)) return lower_power(site);
  if (site.is(Fn::Negate)) return negative(as_number(site.writer, site.argument(0)));
  if (!site.is(Fn::ZeroIfNull, Fn::NullIfZero)) return std::nullopt;
  return function_call(site.is(Fn::ZeroIfNull) ? "COALESCE" : "NULLIF", {site.sql(0), whole(0)});
}

}  // namespace mergelint::transpile
