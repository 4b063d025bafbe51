#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "plan/statement.hpp"

namespace mergelint::analysis::keys {

using TermId = uint32_t;
inline constexpr TermId no_term = UINT32_MAX;

/// An expression with aliases and projections seen through. Two spellings of one value are one term, and a term's id
/// is greater than its operands'.
struct Term {
  enum class Kind {
    Column,
    Guess,  ///< A column whose table was only guessed. It equals itself, but no table's keys apply to it.
    Constant,
    Compare,
    SpelledOut,  ///< The long form of a null-safe equality, which is its operand.
    And,
    Or,
    Not,
    IsNull,
    Case,  ///< Each condition and its result, then the ELSE.
    Coalesce,
    Cast,
    Call,
    Other,
  } kind = Kind::Other;
  std::vector<TermId> operands;
  /// Tells apart the terms of one kind that have the same operands.
  std::string label;
  /// One of its spellings. Null for a column, a constant, and a term that no one wrote.
  const plan::Expr* expr = nullptr;
  plan::ColumnId column = 0;
  plan::CompareOp op = plan::CompareOp::Equal;
  Value value;
  Type type;
  bool type_known = false;
  /// It is volatile: it stands for one evaluation, which its operands do not determine.
  bool varies = false;
  /// Values that compare equal are the same value: no collation ignores a difference.
  bool exact = true;
  uint32_t depth = 0;

  /// A NULL in any operand makes it NULL.
  bool is_strict() const;
};

class Terms {
 public:
  using Columns = std::function<TermId(plan::ColumnId)>;

  explicit Terms(const plan::Statement& statement);

  const Term& operator[](TermId id) const { return *terms_[id]; }
  Dialect dialect() const { return statement_.dialect; }

  TermId column(plan::ColumnId id);
  TermId constant(const Value& value);
  TermId truth(bool holds) const { return holds ? true_ : false_; }
  TermId null() const { return null_; }
  TermId coalesce(TermId first, TermId second);
  TermId any_of(std::vector<TermId> conditions);
  /// The term for an expression. Volatile parts get new terms at each call; without `trusts_guesses`, so do guesses.
  TermId of(const plan::Expr& expr, const Columns& columns, bool trusts_guesses = true);
  /// Replaces the columns. Gives no_term if `columns` does for one of them.
  TermId substitute(TermId term, const Columns& columns);

  /// The constant that a term equals, given those that its operands equal. Unknown ones are no_term.
  TermId evaluate(const Term& term, std::span<const TermId> values);
  /// Whether `term` surely cannot equal both constants.
  bool conflict(TermId term, TermId first, TermId second) const;
  /// Whether two rows that agree on `from`, and in which `from = to` holds, must agree on `to`.
  bool carries(TermId from, TermId to) const;

  /// Visits a term and all beneath it, once each, until `test` holds.
  bool any_beneath(TermId root, const std::function<bool(TermId)>& test) const;
  bool reads(TermId root, TermId part) const {
    return any_beneath(root, [&](TermId id) { return id == part; });
  }

 private:
  TermId make(Term&& term);
  TermId of_subquery(Term&& term, const plan::Subquery& subquery, const Columns& columns);
  TermId of_list(Term&& term);
  TermId evaluate_logic(const Term& term, std::span<const TermId> values);
  TermId evaluate_choice(const Term& term, std::span<const TermId> values) const;
  TermId evaluate_function(const Term& term, std::span<const TermId> values);
  TermId substitute(TermId term, const Columns& columns, std::unordered_map<TermId, TermId>& done);

  const plan::Statement& statement_;
  std::vector<std::unique_ptr<const Term>> terms_;
  std::unordered_map<std::string, TermId> ids_;
  std::vector<TermId> columns_;
  TermId true_ = constant(Value::boolean(true));
  TermId false_ = constant(Value::boolean(false));
  TermId null_ = constant({});
};

}  // namespace mergelint::analysis::keys
