#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "plan/constants.hpp"
#include "plan/statement.hpp"

/// Facts about one expression that hold for any rows.
namespace mergelint::analysis {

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

plan::ExprPtr reference_to(const plan::Statement& statement, plan::ColumnId id);

/// The operand beneath any casts.
const plan::Expr& without_casts(const plan::Expr& expr);

/// The path at which the value, casts aside, is read out of a document; nullopt if it is anything else.
std::optional<std::string> path_read(const plan::Expr& value);

/// Whether this node itself may give two results for the same operands, as RANDOM() or a placeholder may.
bool varies_by_itself(const plan::Expr& expr);
/// Whether any node of the expression or its subqueries may.
bool may_be_volatile(const plan::Expr& expr);

bool reads_clock(const plan::Expr& expr);

/// The columns that cannot be NULL in a row on which the condition is true. Sorted; guessed references do not count.
std::vector<plan::ColumnId> columns_not_null_if(const plan::Expr& condition);

}  // namespace mergelint::analysis
