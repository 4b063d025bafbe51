#pragma once

#include <optional>
#include <span>
#include <vector>

#include "plan/statement.hpp"

/// What one expression says, whatever rows it is run on.
namespace mergelint::analysis {

/// IS DISTINCT FROM or its negation: the result is never NULL.
bool is_null_safe(plan::CompareOp op);
/// `<>` or IS DISTINCT FROM.
bool tests_difference(plan::CompareOp op);

bool is_placeholder(const plan::Expr& expr);

struct Equality {
  plan::ExprPtr left;
  plan::ExprPtr right;
  /// Two NULLs pass.
  bool null_safe = false;
};

/// Reads `=`, IS NOT DISTINCT FROM, their double negations, `a = b OR (a IS NULL AND b IS NULL)` and
/// `DECODE(a, b, 1, 0) = 1`.
std::optional<Equality> as_equality(const plan::Expr& condition);

/// The value of a literal, or of casts and immutable functions of literals. Nullopt if it is anything else, or fails.
std::optional<Value> constant_value(const plan::Expr& expr, Dialect dialect);
/// The result of a Cast or an immutable Call on these operands. Nullopt for any other node, or if it fails.
std::optional<Value> apply_to_constants(const plan::Expr& expr, std::span<const Value> operands, Dialect dialect);
/// The truth of a comparison, or NULL. Nullopt where it hangs on a conversion or a collation.
std::optional<Value> compare_constants(plan::CompareOp op, const Value& left, const Value& right, Dialect dialect);

plan::ExprPtr reference_to(const plan::Statement& statement, plan::ColumnId id);

/// The operand beneath any casts.
const plan::Expr& without_casts(const plan::Expr& expr);

/// Whether this node, its operands aside, may give two results for the same operands. A placeholder may.
bool varies_by_itself(const plan::Expr& expr);
/// Whether anything in the expression or its subqueries does.
bool may_be_volatile(const plan::Expr& expr);

/// The columns that cannot be NULL in a row on which the condition is true. Sorted; guessed references do not count.
std::vector<plan::ColumnId> columns_not_null_if(const plan::Expr& condition);

}  // namespace mergelint::analysis
