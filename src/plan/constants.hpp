#pragma once

#include <optional>
#include <span>

#include "plan/expr.hpp"

/// Constant folding. Each gives nullopt where the value is not constant, or computing it fails.
namespace mergelint::plan {

/// A time at which to read the clock, which is otherwise no constant.
struct FoldingClock {
  int64_t micros = 0;
  bool was_read = false;
};

/// The value of a literal, or of casts, comparisons and immutable functions of literals.
std::optional<Value> constant_value(const Expr& expr, Dialect dialect, FoldingClock* clock = nullptr);
/// The result of one Cast or Call on these operands.
std::optional<Value> apply_to_constants(const Expr& expr, std::span<const Value> operands, Dialect dialect,
                                        FoldingClock* clock = nullptr);
/// The truth of a comparison, or NULL. Nullopt where it depends on a conversion or a collation.
std::optional<Value> compare_constants(CompareOp op, const Value& left, const Value& right, Dialect dialect);

/// Whether the engine sees a variable in it. A string that a template fills in is a literal by then.
bool reads_variable(const Expr& expr);

constexpr bool is_null_safe(CompareOp op) { return op == CompareOp::NotDistinct || op == CompareOp::Distinct; }

}  // namespace mergelint::plan
