#pragma once

#include <optional>
#include <vector>

#include "plan/statement.hpp"

namespace mergelint::analysis {

/// Whose columns an expression of a MERGE reads. Unknown if it holds a guessed reference or a placeholder.
enum class Side { Neither, Target, Source, Both, Unknown };

Side side_of(const plan::Expr& expr, const plan::Merge& merge);

/// Whether one value reads only the target and the other only the source. If so, the target's is then the first.
bool put_target_first(plan::ExprPtr& first, plan::ExprPtr& second, const plan::Merge& merge);

/// Whether a conjunct of the condition, which may be null, is of this side.
bool has_conjunct_of(Side side, const plan::ExprPtr& condition, const plan::Merge& merge);

/// Whether it is an equality that reads both sides.
bool equates_sides(const plan::Expr& condition, const plan::Merge& merge);

/// The column's index among the target's, if it is one of them.
std::optional<size_t> target_position(plan::ColumnId id, const plan::Merge& merge);
/// The index of the target's column that the expression is, casts aside. Nullopt for a guessed reference.
std::optional<size_t> target_column_of(const plan::Expr& expr, const plan::Merge& merge);

/// A conjunct of ON that equates a value of the target with a value of the source.
struct KeyPair {
  plan::ExprPtr target;
  plan::ExprPtr source;
  /// Two NULLs match, in any spelling that as_equality reads. COALESCE on both sides is a plain equality.
  bool null_safe = false;
  /// The whole conjunct.
  plan::ExprPtr condition;
  /// See target_column_of.
  std::optional<size_t> column;
};

/// Each conjunct of ON is in exactly one list, in the order written.
struct OnCondition {
  std::vector<KeyPair> keys;
  std::vector<plan::ExprPtr> target_filters;
  std::vector<plan::ExprPtr> source_filters;
  /// They read no column.
  std::vector<plan::ExprPtr> constants;
  /// They read both sides, or their side is unknown.
  std::vector<plan::ExprPtr> rest;
  /// ON FALSE, ON 1 = 0: no pair matches.
  bool never = false;

  /// The source's side of each key pair.
  std::vector<plan::ExprPtr> source_key() const;
  /// The first key pair whose target's side is this column; else null.
  const KeyPair* pair_for(size_t column) const;
};

OnCondition read_on(const plan::Merge& merge, Dialect dialect);

}  // namespace mergelint::analysis
