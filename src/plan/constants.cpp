#include "plan/constants.hpp"

#include "plan/walk.hpp"
#include "text/error.hpp"
#include "value/cast.hpp"
#include "value/collation.hpp"
#include "value/function.hpp"

namespace mergelint::plan {
std::optional<Value> apply_to_constants(const Expr& expr, std::span<const Value> operands, Dialect dialect,
                                        FoldingClock* clock) {
  try {
    if (const auto* conversion = expr.as<Cast>()) {
      if (!conversion->null_on_failure) return cast(operands[0], expr.type, dialect);
      return try_cast(operands[0], expr.type, dialect).value_or(Value());
    }
    const auto* call = expr.as<Call>();
    if (call == nullptr || call->function->volatility == Volatility::Volatile) return std::nullopt;
    if (call->function->volatility == Volatility::Clock) {
      if (clock == nullptr) return std::nullopt;
      clock->was_read = true;
    }
    return call->function->evaluate(operands, {dialect, expr.type, clock != nullptr ? clock->micros : 0});
  } catch (const SqlError&) {
    return std::nullopt;
  }
}

std::optional<Value> compare_constants(CompareOp op, const Value& left, const Value& right, Dialect dialect) {
  if (left.is_null() || right.is_null()) {
    return is_null_safe(op) ? Value::boolean(satisfies(op, compare(left, right))) : Value();
  }
  if (left.kind() != right.kind() && !(is_exact(left.kind()) && is_exact(right.kind()))) return std::nullopt;
  if (left.kind() == TypeKind::Variant || left.kind() == TypeKind::Interval) return std::nullopt;
  if (left.kind() != TypeKind::Text || left == right) return Value::boolean(satisfies(op, compare(left, right)));

  // Only equality is the same under every locale.
  const bool tests_equality = op == CompareOp::Equal || op == CompareOp::NotEqual || is_null_safe(op);
  const TextComparison rule = text_comparison(dialect, default_type(dialect, TypeKind::Text));
  if (!tests_equality || !rule.modelled) return std::nullopt;
  return Value::boolean(satisfies(op, compare(comparison_key(left, rule), comparison_key(right, rule))));
}

std::optional<Value> constant_value(const Expr& expr, Dialect dialect, FoldingClock* clock) {
  if (const auto* constant = expr.as<Constant>()) return constant->value;
  const auto* comparison = expr.as<Compare>();
  if (!expr.as<Cast>() && !expr.as<Call>() && !comparison) return std::nullopt;

  std::vector<Value> operands;
  bool constant = true;
  for_each_operand(expr, [&](const ExprPtr& operand) {
    // The truth of a comparison with the clock holds at one time only.
    std::optional<Value> value =
        constant ? constant_value(*operand, dialect, comparison ? nullptr : clock) : std::nullopt;
    constant = value && operand->type.collation.empty() && !operand->type.padded;
    if (constant) operands.push_back(std::move(*value));
  });
  if (!constant) return std::nullopt;
  if (comparison) return compare_constants(comparison->op, operands[0], operands[1], dialect);
  return apply_to_constants(expr, operands, dialect, clock);
}

bool reads_variable(const Expr& expr) {
  return any_expr(expr, [](const Expr& part) {
    return part.as<Parameter>() != nullptr && !(part.span && part.span.text().ends_with('\''));
  });
}

}  // namespace mergelint::plan
