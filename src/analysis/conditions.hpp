#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "plan/statement.hpp"
#include "plan/walk.hpp"

/// Implication and contradiction between conditions, under SQL's three truth values.
namespace mergelint::analysis {

using Conditions = std::vector<plan::ExprPtr>;

/// The one list, and then the other.
Conditions both(Conditions first, const Conditions& second);

/// Whether some row may satisfy all the conditions. False is certain; true may only mean that it cannot be told.
bool can_hold(const Conditions& conditions, Dialect dialect);
/// True only if the conclusion is true of every row of which all the premises are.
bool implies(Conditions premises, const plan::ExprPtr& conclusion, Dialect dialect);

/// Builders of expressions, which have no span.
plan::ExprPtr literal(Value value);
plan::ExprPtr compared(plan::CompareOp op, plan::ExprPtr left, plan::ExprPtr right);
plan::ExprPtr null_test(plan::ExprPtr operand, bool negated);
/// `conditions` is not empty.
plan::ExprPtr joined(plan::Logical::Op op, const Conditions& conditions);
/// True where the condition is false or NULL.
plan::ExprPtr not_true(plan::ExprPtr condition);

/// The expression with each column replaced by what `replacement` gives for its reference. Null if that is null for
/// any, or if a subquery reads an outer column.
plan::ExprPtr substitute(const plan::ExprPtr& expr,
                         const std::function<plan::ExprPtr(const plan::ExprPtr&)>& replacement);

/// The expression with each direct operand changed. Null if `change` gives null for any, or if it is a subquery that
/// reads an outer column.
plan::ExprPtr with_all_operands(const plan::ExprPtr& expr,
                                const std::function<plan::ExprPtr(const plan::ExprPtr&)>& change);

/// Whether it has one value throughout the statement, being made of literals, variables and the clock.
bool is_fixed(const plan::Expr& expr);

/// A comparison of a column, or an expression over columns, with fixed values: `day >= :start`, `id IN (1, 2)`.
struct Bound {
  plan::ExprPtr subject;
  /// Read with the subject on its left.
  plan::CompareOp op{};
  /// Several only for IN, or an OR of equalities: then `op` is Equal.
  std::vector<plan::ExprPtr> values;
  /// Where the condition is written; nowhere if it is derived.
  Span span;
};

std::optional<Bound> as_bound(const plan::Expr& condition);

}  // namespace mergelint::analysis
