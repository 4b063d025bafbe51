#pragma once

#include <functional>
#include <string>
#include <vector>

#include "lint/rule.hpp"
#include "verify/witness/search.hpp"

/// What the rules about wrong rows share in their dealings with the executor.
namespace mergelint::lint {

/// The executor has shown that the fault cannot happen.
inline bool is_refuted(const verify::Search& search) { return search.status == verify::Search::Status::NotFound; }

/// The source rows that the run gave to this clause, for want of a match. None if it failed, unless on a constraint.
std::vector<engine::Row> rows_inserted(const verify::Run& run, size_t clause);

using RowTest = std::function<bool(verify::Trial&, engine::Row source_row)>;

/// A source row that passes the test is inserted by the clause, and again by a second run. Where a stream leaves
/// nothing for a second run, it is enough that the inserted row does not match its own source row.
verify::Goal inserted_again_goal(const Context& context, size_t clause, std::vector<plan::ExprPtr> about, RowTest test);
/// For a search that found that goal.
Witness inserted_again_witness(const Context& context, const verify::Search& search);

/// Gives the finding an unsafe fix, provided that the rewritten statement binds with no new fault and, where the
/// search found rows, runs on them without an error and to another end. Returns whether it did.
bool offer_fix(const Context& context, const verify::Search& search, std::string summary,
               std::vector<Replacement> replacements, Finding& finding);

}  // namespace mergelint::lint
