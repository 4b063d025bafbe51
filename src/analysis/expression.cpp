#include "analysis/expression.hpp"

#include <algorithm>
#include <iterator>

#include "analysis/conditions.hpp"
#include "plan/walk.hpp"
#include "text/ranges.hpp"
#include "value/function.hpp"

namespace mergelint::analysis {
namespace {

using plan::ColumnId;
using plan::CompareOp;
using plan::Expr;

bool tests_null(const Expr& condition, const Expr& operand) {
  const auto* test = condition.as<plan::IsNull>();
  return test && !test->negated && same_but_for_casts(*test->operand, operand);
}

/// Recognises the null-safe equality `a = b OR (a IS NULL AND b IS NULL)`.
std::optional<Equality> spelled_out(const Expr& equal, const Expr& both_null) {
  const auto* compare = equal.as<plan::Compare>();
  const auto* both = both_null.as<plan::Logical>();
  if (!compare || compare->op != CompareOp::Equal || !both || both->op != plan::Logical::Op::And ||
      both->operands.size() != 2) {
    return std::nullopt;
  }
  const auto tested = [&](const Expr& operand) {
    return tests_null(*both->operands[0], operand) || tests_null(*both->operands[1], operand);
  };
  if (!tested(*compare->left) || !tested(*compare->right)) return std::nullopt;
  return Equality{compare->left, compare->right, true};
}

/// Recognises the equality `CASE WHEN a = b THEN 1 ELSE 0 END = 1`.
std::optional<Equality> decoded(const Expr& choice, const Expr& wanted) {
  const auto* arms = choice.as<plan::Case>();
  const auto* flag = wanted.as<plan::Constant>();
  if (!arms || arms->arms.size() != 1 || !flag || !is_exact(flag->value.kind())) return std::nullopt;
  const auto* then = arms->arms[0].then->as<plan::Constant>();
  const auto* otherwise = arms->otherwise->as<plan::Constant>();
  if (!then || !otherwise || then->value != flag->value || otherwise->value == flag->value) return std::nullopt;
  return as_equality(*arms->arms[0].when);
}

/// Adds the columns whose being NULL makes the value NULL.
void add_strict_columns(const Expr& expr, std::vector<ColumnId>& columns) {
  if (const std::optional<ColumnId> column = bare_column(expr)) columns.push_back(*column);
  if (const auto* list = expr.as<plan::InList>()) add_strict_columns(*list->operand, columns);
  const auto* call = expr.as<plan::Call>();
  const auto* compare = expr.as<plan::Compare>();
  if (expr.as<plan::Cast>() || expr.as<plan::Not>() || (call && call->function->strict) ||
      (compare && !plan::is_null_safe(compare->op))) {
    plan::for_each_operand(expr, [&](const plan::ExprPtr& operand) { add_strict_columns(*operand, columns); });
  }
}

std::vector<ColumnId> not_null_if_any(const std::vector<plan::ExprPtr>& conditions) {
  std::vector<ColumnId> common = columns_not_null_if(*conditions.front());
  for (size_t i = 1; i < conditions.size() && !common.empty(); ++i) {
    const std::vector<ColumnId> next = columns_not_null_if(*conditions[i]);
    std::erase_if(common, [&](ColumnId id) { return !std::binary_search(next.begin(), next.end(), id); });
  }
  return common;
}

}  // namespace

bool tests_difference(CompareOp op) { return op == CompareOp::NotEqual || op == CompareOp::Distinct; }

bool is_placeholder(const Expr& expr) {
  const auto* parameter = expr.as<plan::Parameter>();
  return parameter && parameter->kind == plan::Parameter::Kind::Placeholder;
}

bool tests_order(CompareOp op) { return !plan::is_equality(op) && !tests_difference(op); }

bool is_null_literal(const Expr& expr) {
  const auto* constant = without_casts(expr).as<plan::Constant>();
  return constant && constant->value.is_null();
}

bool has_trait(const Expr& expr, FunctionTrait trait) {
  const auto* call = expr.as<plan::Call>();
  return call && call->function->has(trait);
}

std::optional<ColumnId> bare_column(const Expr& expr) {
  const auto* reference = expr.as<plan::ColumnRef>();
  return reference && !reference->guessed ? std::optional(reference->id) : std::nullopt;
}

std::optional<Equality> as_equality(const Expr& condition) {
  if (const auto* compare = condition.as<plan::Compare>()) {
    if (compare->op == CompareOp::NotDistinct) return Equality{compare->left, compare->right, true};
    if (compare->op != CompareOp::Equal) return std::nullopt;
    if (auto inner = decoded(*compare->left, *compare->right)) return inner;
    return Equality{compare->left, compare->right, false};
  }
  if (const auto* negation = condition.as<plan::Not>()) {
    const auto* compare = negation->operand->as<plan::Compare>();
    if (!compare || !tests_difference(compare->op)) return std::nullopt;
    return Equality{compare->left, compare->right, compare->op == CompareOp::Distinct};
  }
  const auto* either = condition.as<plan::Logical>();
  if (!either || either->op != plan::Logical::Op::Or || either->operands.size() != 2) return std::nullopt;
  if (auto equality = spelled_out(*either->operands[0], *either->operands[1])) return equality;
  return spelled_out(*either->operands[1], *either->operands[0]);
}

plan::ExprPtr reference_to(const plan::Statement& statement, ColumnId id) {
  const plan::Column& column = statement.columns[id];
  return std::make_shared<const Expr>(Expr{plan::ColumnRef{id}, column.type, column.type_known, column.span});
}

bool may_lose_more_than_type(const Expr& expr) {
  const auto* cast = expr.as<plan::Cast>();
  const auto* constant = expr.as<plan::Constant>();
  if (!cast && !constant) return false;
  const std::string& spelling = cast ? cast->approximate_type : constant->approximate_type;
  // The Type of a text holds the length that is written, or that the engine takes for none.
  const bool has_length = expr.type.kind == TypeKind::Text && (expr.type.precision >= 0 || spelling.ends_with(')'));
  return !spelling.empty() && !has_length;
}

const Expr& without_casts(const Expr& expr) {
  const Expr* inner = &expr;
  while (const auto* conversion = inner->as<plan::Cast>()) inner = conversion->operand.get();
  return *inner;
}

bool same_but_for_casts(const Expr& a, const Expr& b) { return plan::same_expr(without_casts(a), without_casts(b)); }

std::optional<std::string> path_read(const plan::Expr& value) {
  const plan::Expr& read = without_casts(value);
  if (!read.calls(Fn::Path, Fn::GetPath, Fn::Arrow, Fn::ArrowText, Fn::JsonExtract, Fn::JsonText, Fn::JsonValue))
    return std::nullopt;
  const auto* path = without_casts(*read.as<plan::Call>()->arguments.back()).as<plan::Constant>();
  return path ? std::optional(to_text(path->value)) : std::nullopt;
}

bool varies_by_itself(const Expr& expr) {
  if (const auto* opaque = expr.as<plan::Opaque>()) return !opaque->deterministic;
  return is_placeholder(expr) || plan::is_draw(expr);
}

bool is_clock(const Expr& expr) {
  const auto* call = expr.as<plan::Call>();
  return call && call->function->volatility == Volatility::Clock;
}

bool reads_clock(const Expr& expr) { return plan::any_expr(expr, is_clock); }

bool may_be_volatile(const Expr& expr) { return plan::any_expr(expr, varies_by_itself); }

std::vector<ColumnId> columns_not_null_if(const Expr& condition) {
  std::vector<ColumnId> columns;
  const auto* negation = condition.as<plan::Not>();
  const auto* test = (negation ? *negation->operand : condition).as<plan::IsNull>();
  const auto* subquery = condition.as<plan::Subquery>();
  if (const auto* logical = condition.as<plan::Logical>()) {
    if (logical->op == plan::Logical::Op::Or) return not_null_if_any(logical->operands);
    for (const plan::ExprPtr& operand : logical->operands) {
      std::ranges::copy(columns_not_null_if(*operand), std::back_inserter(columns));
    }
  } else if (test) {
    if (test->negated == (negation == nullptr)) add_strict_columns(*test->operand, columns);
  } else if (subquery && subquery->kind == plan::Subquery::Kind::Any && !plan::is_null_safe(subquery->op)) {
    // Unlike `=`, `(a, b) <> ...` and `(a, b) < ...` can be true although `b` is NULL.
    if (subquery->operands.size() > 1 && subquery->op != plan::CompareOp::Equal) return {};
    for (const plan::ExprPtr& operand : subquery->operands) add_strict_columns(*operand, columns);
  } else {
    add_strict_columns(condition, columns);
  }
  return sorted_unique(std::move(columns));
}

}  // namespace mergelint::analysis
