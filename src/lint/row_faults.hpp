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

/// The executor has shown that the fault cannot happen.
inline bool is_refuted(const verify::Search& search) { return search.status == verify::Search::Status::NotFound; }

/// The unmatched source rows that the run gave to this clause. None if the run failed, other than on a constraint.
std::vector<engine::Row> rows_inserted(const verify::Run& run, size_t clause);

/// Whether no table has a NULL of its own in any of these columns.
bool is_filled_in(verify::Trial& trial, const std::vector<analysis::Origin>& columns);

using RowTest = std::function<bool(verify::Trial&, engine::Row source_row)>;

using PairTest = std::function<bool(verify::Trial&, engine::Row target_row, engine::Row source_row)>;

/// The clause inserts a source row that passes the test.
verify::Goal inserted_goal(size_t clause, std::vector<plan::ExprPtr> about, RowTest test);
/// A matched pair that passes the test is taken by the clause, or for nullopt by none, and the run ends well.
verify::Goal matched_goal(std::optional<size_t> clause, std::vector<plan::ExprPtr> about, PairTest test);
/// A test that both values are there, and differ.
PairTest values_differ(plan::ExprPtr a, plan::ExprPtr b);
/// A column of the target, for a goal.
plan::ExprPtr target_value(const Context& context, size_t column);

/// Makes the finding an info if a trigger, or a later UPDATE in the script, may set the target's column.
void excuse_if_set_elsewhere(const Context& context, size_t column, Finding& finding);

/// A source row that passes the test is inserted by the clause, and again by a second run. Where a stream leaves
/// nothing for a second run, it is enough that the inserted row does not match its own source row.
verify::Goal inserted_again_goal(const Context& context, size_t clause, std::vector<plan::ExprPtr> about, RowTest test);
/// For a search that found that goal.
Witness inserted_again_witness(const Context& context, const verify::Search& search);

/// Gives the finding an unsafe fix, provided that the rewritten statement binds with no new problem and, on any rows
/// that the search found, runs without an error and gives another result. Returns whether it did.
bool offer_fix(const Context& context, const verify::Search& search, std::string summary,
               std::vector<Replacement> replacements, Finding& finding);

}  // namespace mergelint::lint
