#pragma once

#include <functional>
#include <map>
#include <unordered_map>
#include <vector>

#include "engine/chooser.hpp"
#include "engine/database.hpp"
#include "engine/environment.hpp"
#include "engine/evaluator.hpp"
#include "engine/probe.hpp"
#include "plan/statement.hpp"
#include "text/error.hpp"
#include "value/function.hpp"

namespace mergelint::engine {

using Columns = std::vector<plan::ColumnId>;

/// The state of a running statement. It has one register for each column of the plan: an operator puts its current
/// row there, and expressions read it, from any depth of subquery.
class Context {
 public:
  explicit Context(const plan::Statement& bound, Probe* watcher = nullptr)
      : statement_(bound), probe_(watcher), registers_(bound.columns.size()) {}
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  /// Begins a run. All three must outlive it.
  void start(const Database& data, const Environment& surroundings, Chooser& choices);
  /// Gives an error that has no span that of the innermost expression being evaluated. If the budget has run out, it
  /// blames the operator that made the most rows instead.
  void locate(SqlError& error, const Budget& budget) const;

  const plan::Statement& statement() const { return statement_; }
  Dialect dialect() const { return statement_.dialect; }
  const Type& type_of(plan::ColumnId column) const { return statement_.columns[column].type; }
  const Database& database() const { return *database_; }
  const Environment& environment() const { return *environment_; }
  Probe* probe() const { return probe_; }
  bool prunes() const { return environment_->prunes && !probe_; }
  Chooser& chooser() { return *chooser_; }
  /// Differs from run to run, so that stale caches can be detected.
  uint64_t run_number() const { return run_number_; }
  /// The same, and differs also between the rounds of a recursion.
  uint64_t round_number() const { return round_number_; }
  void next_round() { ++round_number_; }

  Value& operator[](plan::ColumnId column) { return registers_[column]; }
  void load(std::span<const plan::ColumnId> columns, Row row) {
    spend(columns.size());
    for (size_t i = 0; i < columns.size(); ++i) registers_[columns[i]] = row[i];
  }
  /// Only the columns at these positions.
  void load(const Columns& columns, const std::vector<size_t>& positions, const RowRef& row) {
    spend(positions.size());
    for (const size_t i : positions) registers_[columns[i]] = row[i];
  }
  void load_nulls(std::span<const plan::ColumnId> columns);
  void save(std::span<const plan::ColumnId> columns, std::span<Value> row) const;

  /// Throws SqlError. Whoever catches one and goes on calls forget_failure().
  Value evaluate(const plan::Expr& expr) {
    if (const auto* column = expr.as<plan::ColumnRef>()) return registers_[column->id];
    if (const auto* constant = expr.as<plan::Constant>()) return constant->value;
    return evaluator_.value_of(expr);
  }
  /// Whether the condition is true. A null condition always is.
  bool holds(const plan::Expr* condition) { return !condition || evaluator_.value_of(*condition).is_true(); }
  /// Runs `work`, noting `expr` as the place of any error. Catching and rethrowing at each level would cost far more.
  template <class Work>
  Value at(const plan::Expr& expr, const Work& work) {
    const plan::Expr* outer = under_way_;
    if (expr.span) under_way_ = &expr;
    Value value = work();
    under_way_ = outer;
    return value;
  }
  void forget_failure() { under_way_ = nullptr; }
  /// A whole number, or nullopt for NULL.
  std::optional<int64_t> evaluate_integer(const plan::Expr& expr);
  int64_t integer_of(const Value& value) const;
  /// The value normalised for its type's collation, so that equal values have equal keys.
  Value key_of(Value value, const Type& type) const;
  /// TRUE, FALSE or NULL.
  Value compare_values(plan::CompareOp op, const Value& a, const Value& b, const Type& type) const;
  CallContext call_context(const Type& result) { return {dialect(), result, environment_->clock, &entropy_, ordinal}; }

  size_t add_tally(Span span);
  void count_row(size_t tally) { ++tallies_[tally].rows; }

  /// How many values the sequence gave out before this one.
  int64_t draw(std::string_view sequence);
  /// The sequences that this run drew from, with their new counts.
  const std::map<std::string_view, int64_t>& draws() const { return draws_; }

  /// What SEQ4() gives: the number, from 0, of the row that an operator has taken from its input.
  int64_t ordinal = 0;
  /// By node; filled while the plan is prepared.
  std::unordered_map<const plan::Subquery*, PreparedSubquery> subqueries;

 private:
  struct Tally {
    Span span;
    uint64_t rows = 0;
  };

  const plan::Statement& statement_;
  Probe* probe_;
  const Database* database_ = nullptr;
  const Environment* environment_ = nullptr;
  Chooser* chooser_ = nullptr;
  std::vector<Value> registers_;
  Evaluator evaluator_{*this};
  const plan::Expr* under_way_ = nullptr;
  std::vector<Tally> tallies_;
  std::map<std::string_view, int64_t> draws_;
  Entropy entropy_;
  uint64_t run_number_ = 0;
  uint64_t round_number_ = 0;
};

/// Charges the budget for so many rows, or pairs of rows. Throws SqlError when it runs out.
inline void take_steps(uint64_t count = 1) { spend(count * units_per_step); }

/// The type whose collation decides a comparison.
inline const Type& comparison_type(const Type& left, const Type& right) {
  const bool right_decides = left.collation.empty() && (!right.collation.empty() || right.padded);
  return right_decides || left.kind == TypeKind::Unknown ? right : left;
}

/// Tracks the one type family of the values seen: Unknown before the first that is not NULL, Other once two differ.
inline void widen_family(TypeKind& family, const Value& value) {
  if (value.is_null()) return;
  const TypeKind own = family_of(value.kind());
  family = family == TypeKind::Unknown || family == own ? own : TypeKind::Other;
}

/// The error for an Opaque or a Parameter that nothing gives a value.
SqlError unknown_value(const plan::Expr& expr);

}  // namespace mergelint::engine
