#pragma once

#include <optional>
#include <string>
#include <vector>

#include "plan/constants.hpp"
#include "plan/statement.hpp"
#include "value/function.hpp"

/// Facts about one expression that hold for any rows.
namespace mergelint::analysis {

/// `<>` or IS DISTINCT FROM.
bool tests_difference(plan::CompareOp op);
/// `<`, `<=`, `>` or `>=`.
bool tests_order(plan::CompareOp op);

bool is_placeholder(const plan::Expr& expr);
/// Casts aside.
bool is_null_literal(const plan::Expr& expr);
/// Whether it is a call of a function with this trait.
bool has_trait(const plan::Expr& expr, FunctionTrait trait);
/// The column that the expression is. Nullopt for a guessed reference.
std::optional<plan::ColumnId> bare_column(const plan::Expr& expr);

struct Equality {
  plan::ExprPtr left;
  plan::ExprPtr right;
  /// Two NULLs pass.
  bool null_safe = false;
};

/// Reads `=`, IS NOT DISTINCT FROM, their double negations, `a = b OR (a IS NULL AND b IS NULL)` and
/// `DECODE(a, b, 1, 0) = 1`.
std::optional<Equality> as_equality(const plan::Expr& condition);

plan::ExprPtr reference_to(const plan::Statement& statement, plan::ColumnId id);

/// Whether it is a cast, or a constant folded from one, that may cut or round where its Type does not say so.
bool may_lose_more_than_type(const plan::Expr& expr);

/// The operand beneath any casts.
const plan::Expr& without_casts(const plan::Expr& expr);
bool same_but_for_casts(const plan::Expr& a, const plan::Expr& b);

/// The path at which the value, casts aside, is read out of a document; nullopt if it is anything else.
std::optional<std::string> path_read(const plan::Expr& value);

/// Whether this node itself may give two results for the same operands, as RANDOM() or a placeholder may.
bool varies_by_itself(const plan::Expr& expr);
/// Whether any node of the expression or its subqueries may.
bool may_be_volatile(const plan::Expr& expr);

/// Whether this node itself gives the time of the run, and whether any node beneath does.
bool is_clock(const plan::Expr& expr);
bool reads_clock(const plan::Expr& expr);

/// The columns that cannot be NULL in a row on which the condition is true. Sorted; guessed references do not count.
std::vector<plan::ColumnId> columns_not_null_if(const plan::Expr& condition);

}  // namespace mergelint::analysis
