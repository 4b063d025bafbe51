#include "analysis/conditions.hpp"

#include <algorithm>

#include "analysis/expression.hpp"
#include "plan/walk.hpp"

namespace mergelint::analysis {
namespace {

using plan::CompareOp;
using plan::Expr;
using plan::ExprPtr;

template <class Node>
ExprPtr condition_of(Node node) {
  return std::make_shared<const Expr>(Expr{std::move(node), {.kind = TypeKind::Boolean}, true, {}});
}

std::optional<Bound> either_value(const plan::Logical& either, Span span) {
  Bound all{.op = CompareOp::Equal, .span = span};
  for (const ExprPtr& operand : either.operands) {
    const std::optional<Bound> arm = as_bound(*operand);
    if (!arm || arm->op != CompareOp::Equal) return std::nullopt;
    if (all.subject && !plan::same_expr(*all.subject, *arm->subject)) return std::nullopt;
    all.subject = arm->subject;
    all.values.insert(all.values.end(), arm->values.begin(), arm->values.end());
  }
  return all;
}

}  // namespace

bool implies(Conditions premises, const ExprPtr& conclusion, Dialect dialect) {
  premises.push_back(not_true(conclusion));
  return !can_hold(premises, dialect);
}

ExprPtr literal(Value value) {
  const Type type{.kind = value.kind()};
  return std::make_shared<const Expr>(Expr{plan::Constant{std::move(value)}, type, true, {}});
}

ExprPtr compared(CompareOp op, ExprPtr left, ExprPtr right) {
  return condition_of(plan::Compare{op, std::move(left), std::move(right)});
}

ExprPtr null_test(ExprPtr operand, bool negated) { return condition_of(plan::IsNull{std::move(operand), negated}); }

ExprPtr joined(plan::Logical::Op op, const Conditions& conditions) {
  if (conditions.size() == 1) return conditions.front();
  plan::Logical flat{op, {}};
  for (const ExprPtr& condition : conditions) {
    const auto* inner = condition->as<plan::Logical>();
    if (inner && inner->op == op) {
      flat.operands.insert(flat.operands.end(), inner->operands.begin(), inner->operands.end());
    } else {
      flat.operands.push_back(condition);
    }
  }
  return condition_of(std::move(flat));
}

ExprPtr not_true(ExprPtr condition) {
  return compared(CompareOp::Distinct, std::move(condition), literal(Value::boolean(true)));
}

Conditions both(Conditions first, const Conditions& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

ExprPtr with_all_operands(const ExprPtr& expr, const std::function<ExprPtr(const ExprPtr&)>& change) {
  if (const auto* subquery = expr->as<plan::Subquery>(); subquery && !subquery->correlated.empty()) return nullptr;
  bool whole = true;
  const ExprPtr changed = plan::map_operands(expr, [&](const ExprPtr& operand) {
    const ExprPtr next = whole ? change(operand) : nullptr;
    whole = next != nullptr;
    return whole ? next : operand;
  });
  return whole ? changed : nullptr;
}

ExprPtr substitute(const ExprPtr& expr, const std::function<ExprPtr(const ExprPtr&)>& replacement) {
  if (expr->as<plan::ColumnRef>()) return replacement(expr);
  return with_all_operands(expr, [&](const ExprPtr& operand) { return substitute(operand, replacement); });
}

bool is_fixed(const Expr& expr) {
  bool fixed = !expr.as<plan::ColumnRef>() && !expr.as<plan::Subquery>() && !varies_by_itself(expr);
  plan::for_each_operand(expr, [&](const ExprPtr& operand) { fixed = fixed && is_fixed(*operand); });
  return fixed;
}

std::optional<Bound> as_bound(const Expr& condition) {
  if (const auto* logical = condition.as<plan::Logical>()) {
    return logical->op == plan::Logical::Op::Or ? either_value(*logical, condition.span) : std::nullopt;
  }
  Bound bound{.op = CompareOp::Equal, .span = condition.span};
  if (const auto* list = condition.as<plan::InList>()) {
    bound.subject = list->operand;
    bound.values = list->items;
  } else if (const auto* compare = condition.as<plan::Compare>()) {
    const bool mirror = is_fixed(*compare->left);
    bound.subject = mirror ? compare->right : compare->left;
    bound.values = {mirror ? compare->left : compare->right};
    bound.op = mirror ? plan::mirrored(compare->op) : compare->op;
  }
  if (!bound.subject || plan::columns_read(*bound.subject).empty()) return std::nullopt;
  if (!std::ranges::all_of(bound.values, [](const ExprPtr& value) { return is_fixed(*value); })) return std::nullopt;
  return bound;
}

}  // namespace mergelint::analysis
