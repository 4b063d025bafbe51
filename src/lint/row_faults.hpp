#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "analysis/lineage.hpp"
#include "lint/rule.hpp"
#include "verify/witness/search.hpp"

/// Witness goals and checked fixes, shared by the rules that report wrong rows.
namespace mergelint::lint {

/// Cases to try where almost any rows show the fault.
inline constexpr size_t short_search = 600;
/// The default of verify::Goal::budget.
inline constexpr size_t long_search = 1500;

/// The unmatched source rows that the run gave to this clause. None if the run failed, other than on a constraint.
std::vector<engine::Row> rows_inserted(const verify::Run& run, size_t clause);

/// Whether no table has a NULL of its own in any of these columns.
bool is_filled_in(verify::Trial& trial, const std::vector<analysis::Origin>& columns);

/// Whether no table has two rows, apart from those with these ids.
bool has_one_row_each(verify::Trial& trial, const std::vector<std::string>& except);

/// A source row in a trial, with the target row that it matches, if any, and the clause that takes it.
struct TrialRow {
  verify::Trial& trial;
  engine::Row target;
  engine::Row source;
  std::optional<size_t> clause;

  Value value(const plan::Expr& expr) const { return trial.value(expr, target, source); }
  /// Whether neither value is NULL, and they differ.
  bool differ(const plan::Expr& a, const plan::Expr& b) const;
};

using RowTest = std::function<bool(const TrialRow&)>;

/// Whether a matched pair of the first run passes the test.
bool any_match(verify::Trial& trial, const RowTest& test);

/// The clause inserts a source row that passes the test.
verify::Goal inserted_goal(size_t clause, std::vector<plan::ExprPtr> about, RowTest test, size_t budget = short_search);

/// A matched pair that passes the test is taken by the clause, or for nullopt by none, and the run ends well.
verify::Goal matched_goal(std::optional<size_t> clause, std::vector<plan::ExprPtr> about, RowTest test,
                          size_t budget = short_search);

/// The same for a pair in which the value differs from the one in the target's column.
verify::Goal changed_goal(const Context& context, std::optional<size_t> clause, size_t column,
                          const plan::ExprPtr& value);
/// A column of the target, for a goal.
plan::ExprPtr target_value(const Context& context, size_t column);

/// Makes the finding an info if a trigger, or a later UPDATE in the script, may set the target's column.
void excuse_if_set_elsewhere(const Context& context, size_t column, Finding& finding);

/// A source row that passes the test is inserted by the clause, and again by a second run. Where a stream leaves
/// nothing for a second run, it is enough that the inserted row does not match its own source row.
verify::Goal inserted_again_goal(const Context& context, size_t clause, std::vector<plan::ExprPtr> about, RowTest test);
/// For a search for that goal. Nullopt if it found nothing.
std::optional<Witness> inserted_again_witness(const Context& context, const verify::Search& search);

/// Gives the finding an unsafe fix, provided that the rewritten statement binds with no new problem and, on any rows
/// that the search found, runs without an error and gives another result. Returns whether it did.
bool offer_fix(const Context& context, const verify::Search& search, std::string summary,
               std::vector<Replacement> replacements, Finding& finding);

}  // namespace mergelint::lint
