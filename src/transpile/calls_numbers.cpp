// Arithmetic, above all the type and the places of a quotient.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "dialect/function_facts.hpp"
#include "dialect/semantics.hpp"
#include "transpile/writer.hpp"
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

Typed number(Writer& writer, const plan::Expr& expr, const plan::Expr& other) {
  const bool is_converted = !is_numeric(expr.type.kind) && expr.type.kind != TypeKind::Unknown;
  if (is_converted) return {as_number(writer, expr), {TypeKind::Decimal}};
  const bool takes_type = other.type.kind == TypeKind::Float && other.as<plan::Constant>() == nullptr;
  return {takes_type ? plain_value(writer, expr) : value(writer, expr), expr.type};
}

/// 86400 * 365 * 100 is no trouble where every integer is wide.
bool outgrows_32_bits(const Writer& writer, const plan::Expr& expr) {
  constexpr double most = 2'147'483'647;
  if (expr.type.kind != TypeKind::Integer || semantics(writer.to).integer_literal_digits > 10) return false;
  const std::optional<Value> known = folded(expr, writer.from);
  return known && !known->is_null() && std::abs(known->as_double()) > most;
}

Sql lower_arithmetic(Writer& writer, const plan::Expr& expr, const plan::Call& node) {
  const std::string_view name = node.function->name;
  Typed left = number(writer, *node.arguments[0], *node.arguments[1]);
  Typed right = number(writer, *node.arguments[1], *node.arguments[0]);
  const bool gives_null_for_zero =
      name == "safe_divide" || name.starts_with("div0") ||
      (semantics(writer.from).tolerates_zero_divisor && (name == "%" || name == "quotient"));
  const Sql divisor = right.sql;
  const std::optional<Value> known = folded(*node.arguments[1], writer.from);
  if (gives_null_for_zero && (!known || *known == Value::integer(0))) {
    right.sql = function_call("NULLIF", std::vector<Sql>{divisor, {"0"}});
  }
  if (name == "%" || name == "quotient") return call(writer, name, {left.sql, right.sql}, expr.span);
  if (name == "+" || name == "-" || name == "*") {
    if (outgrows_32_bits(writer, expr) && !outgrows_32_bits(writer, *node.arguments[0])) {
      left.sql = cast_to(writer, left.sql, {TypeKind::Integer, 19, 0}, expr.span);
    }
    return infix(left.sql, name, right.sql, name == "*" ? Binds::Product : Binds::Sum);
  }
  Sql quotient = divide(writer, left, right, expr.type, expr.span);
  if (!name.starts_with("div0")) return quotient;
  const Sql is_zero = infix(divisor, "=", {"0"}, Binds::Predicate);
  const Sql no_divisor = name == "div0" ? is_zero : any_of(std::vector{is_zero, is_null(divisor)});
  return choice(std::vector<Arm>{{no_divisor, infix(left.sql, "*", {"0"}, Binds::Product)}, {{}, quotient}});
}

/// ROUND and TRUNC, which some engines apply with places only to decimals, and to floats with other ties.
std::optional<Sql> lower_rounding(Writer& writer, const plan::Expr& expr, const plan::Call& node) {
  const plan::Expr& argument = *node.arguments.front();
  const bool is_whole = argument.type.kind == TypeKind::Integer && node.arguments.size() == 1;
  if (is_whole) return convert(writer, value(writer, argument), argument.type, expr.type, expr.span);
  const FunctionFacts& facts = function_facts(writer.to);
  const bool ties_differ = facts.rounds_floats_to_even && !function_facts(writer.from).rounds_floats_to_even;
  const bool needs_decimal = facts.rounds_floats_to_even && (node.arguments.size() > 1 || ties_differ);
  if (argument.type.kind != TypeKind::Float || !needs_decimal) return std::nullopt;
  std::vector<Sql> arguments{cast_to(writer, value(writer, argument), {TypeKind::Decimal}, expr.span)};
  if (node.arguments.size() > 1) arguments.push_back(as_count(writer, *node.arguments[1]));
  return cast_to(writer, call(writer, node.function->name, arguments, expr.span), expr.type, expr.span);
}

}  // namespace

Sql divide(const Writer& writer, const Typed& dividend, const Typed& divisor, const Type& result, Span span) {
  const auto over = [&](const Sql& top) { return infix(top, "/", divisor.sql, Binds::Product); };
  const Semantics& original = semantics(writer.from);
  const Semantics& engine = semantics(writer.to);
  if (dividend.type.kind == TypeKind::Float || divisor.type.kind == TypeKind::Float) return over(dividend.sql);
  if (!is_numeric(dividend.type.kind) || !is_numeric(divisor.type.kind)) {
    const bool divides_alike =
        original.integer_division == engine.integer_division && original.quotient_scale == engine.quotient_scale;
    if (divides_alike || dividend.sql.text == "NULL" || divisor.sql.text == "NULL") return over(dividend.sql);
    refuse(fmt::format("{} and {} divide differently, and the types here are not known", engine_name(writer.from),
                       writer.engine()),
           span);
  }
  if (result.kind == TypeKind::Integer) return call(writer, "quotient", {dividend.sql, divisor.sql}, span);
  const Type given = arithmetic_type(Arithmetic::Divide, dividend.type, divisor.type, writer.to);
  if (result.kind == TypeKind::Float) {
    return over(given.kind == TypeKind::Float ? dividend.sql : cast_to(writer, dividend.sql, {TypeKind::Float}, span));
  }
  const bool has_places = result.scale >= 0 && result.precision >= 0;
  if (engine.quotient_scale == QuotientScale::Float) {
    writer.job.remark(
        Remark::Level::Warning,
        fmt::format("{} divides in floating point, so a quotient is right to about 15 digits", writer.engine()), span);
    return cast_to(writer, over(dividend.sql), has_places ? decimal_of(result.scale) : Type{TypeKind::Decimal}, span);
  }
  if (engine.quotient_scale == QuotientScale::AllDigits) {
    return has_places ? function_call("ROUND", std::vector<Sql>{over(dividend.sql), {std::to_string(result.scale)}})
                      : over(dividend.sql);
  }
  const int places = has_places ? std::min(result.scale + guard_places, std::max(result.scale, 18)) : many_places;
  const Type wide = writer.offers(Construct::SizedCast) ? decimal_of(places) : Type{TypeKind::Decimal};
  const Sql quotient = over(cast_to(writer, dividend.sql, wide, span));
  if (!has_places) return quotient;
  if (!function_facts(writer.to).rounding_keeps_scale)
    return function_call("ROUND", std::vector<Sql>{quotient, {std::to_string(result.scale)}});
  return cast_to(writer, quotient, decimal_of(result.scale), span);
}

std::optional<Sql> lower_number(Writer& writer, const plan::Expr& expr, const plan::Call& node) {
  const std::string_view name = node.function->name;
  for (const std::string_view binary : {"+", "-", "*", "/", "%", "quotient", "div0", "div0null", "safe_divide"}) {
    if (name == binary) return lower_arithmetic(writer, expr, node);
  }
  if (name == "round" || name == "trunc" || name == "floor" || name == "ceil")
    return lower_rounding(writer, expr, node);
  if (name == "negate") return Sql{"-" + operand(as_number(writer, *node.arguments[0]), Binds::Atom), Binds::Sum};
  if (name != "zeroifnull" && name != "nullifzero") return std::nullopt;
  return function_call(name == "zeroifnull" ? "COALESCE" : "NULLIF",
                       std::vector<Sql>{as_number(writer, *node.arguments[0]), {"0"}});
}

}  // namespace mergelint::transpile
