#pragma once

#include <set>
#include <vector>

#include "analysis/conditions.hpp"
#include "analysis/lineage.hpp"

/// Which rows a MERGE's WHEN clauses take, and what they write. A clause is an index of plan::Merge::clauses.
namespace mergelint::analysis {

bool has_clause(const plan::Merge& merge, plan::Match match);
bool has_clause(const plan::Merge& merge, plan::Match match, plan::Action action);
std::vector<size_t> clauses_of(const plan::Merge& merge, plan::Match match, plan::Action action);
std::vector<size_t> insert_clauses(const plan::Merge& merge);
/// Those for rows that match.
std::vector<size_t> update_clauses(const plan::Merge& merge);

/// ON, the guards and the assigned values.
std::vector<plan::ExprPtr> values_read(const plan::Merge& merge);
/// The columns that those read.
std::set<plan::ColumnId> columns_used(const plan::Merge& merge);

/// The clauses of its kind that the engine tries before this one.
std::vector<size_t> clauses_before(const plan::Merge& merge, size_t clause, Dialect dialect);
/// What a row must pass to reach the clause: its guard, and the failure of each earlier guard. ON is not included.
Conditions conditions_to_reach(const plan::Merge& merge, size_t clause, Dialect dialect);

/// Null if the clause leaves the target's column alone.
const plan::Assignment* assignment_to(const plan::Clause& clause, size_t column);
/// Null also if the column only gets its default.
const plan::Assignment* written_to(const plan::Clause& clause, size_t column);

/// The expression with the values that the INSERT writes in place of the target's columns. Null if one of them is not
/// known.
plan::ExprPtr on_inserted_row(const plan::Merge& merge, const plan::Clause& insert, const plan::ExprPtr& expr);

/// Indexes of the target's columns that an expression reads, in order.
std::vector<size_t> target_columns_read(const plan::Expr& expr, const plan::Merge& merge);
/// The index of the target's column, if the expression reads just one.
std::optional<size_t> only_target_column(const plan::Expr& expr, const plan::Merge& merge);

bool share_a_column(const plan::Expr& a, const plan::Expr& b);

/// Whether the two are copies of one value, casts aside.
bool same_value(const Lineage& lineage, const plan::Expr& a, const plan::Expr& b);

/// A comparison in a guard that lets a clause act where the target's value differs from the source's.
struct ChangeTest {
  /// `<>` or IS DISTINCT FROM; under NOT, their opposites.
  plan::ExprPtr comparison;
  plan::ExprPtr target;
  plan::ExprPtr source;
};

/// Those that stand under nothing but AND, OR and NOT, in the order written. None for null.
std::vector<ChangeTest> change_tests(const plan::ExprPtr& condition, const plan::Merge& merge);

/// INSERT columns that are filled in a cycle, each from the source column that has the next one's name.
using Swap = std::vector<const plan::Assignment*>;
/// The cycles in an INSERT. Pairings that ON or an UPDATE repeats are taken to be meant, and left out.
std::vector<Swap> swapped_columns(const plan::Statement& statement, const plan::Clause& insert);

}  // namespace mergelint::analysis
