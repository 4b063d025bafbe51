#pragma once

#include <string>

#include "lint/rule.hpp"
#include "verify/witness/search.hpp"

/// A rule's way to the executor:
///
///     const verify::Search search = find_witness(context, goal);
///     if (search.status == verify::Search::Status::NotFound) return;  // It cannot happen.
///     if (search.found()) finding.witness = make_witness(context, search, "The row is inserted again.", {.runs = 2});
namespace mergelint::lint {

/// The session's settings as the MERGE finds them.
engine::Environment environment_of(const Context& context);

/// A lower case budget for dozens of wide joins, which random rows seldom pass and which run slowly; else nullopt.
std::optional<size_t> cases_worth_trying(const plan::Statement& statement);

enum class UnenforcedKeys {
  Hold,
  /// Rows that honour unenforced keys are preferred, but others are accepted.
  MayBreak,
};

verify::Search find_witness(const Context& context, const verify::Goal& goal,
                            UnenforcedKeys unenforced = UnenforcedKeys::Hold);

struct WitnessStyle {
  /// How often the script runs the statement: 1 or 2.
  size_t runs = 1;
  /// Adds the target as it ends, unless the statement fails. Where it can end in several ways, two of them.
  bool shows_result = false;
};

/// `search` has found something. `outcome` says what the engine does with the rows, as a sentence.
Witness make_witness(const Context& context, const verify::Search& search, std::string outcome,
                     WitnessStyle style = {});

/// Searches for the goal. If there are such rows, the finding shows them and how the target ends.
verify::Search show_rows(const Context& context, const verify::Goal& goal, std::string outcome, Finding& finding);
/// Adds a witness to a finding that is reported with or without one. The search waits until the finding is shown.
void illustrate(const Context& context, const verify::Goal& goal, std::string outcome, Finding& finding);

/// The sentence for Witness::outcome when the engine stops with this error.
std::string stops_here(const Context& context, const SqlError& error);

/// The script of an example, under the session's settings. `statement` is the context's, or a rewritten one.
std::string witness_sql(const Context& context, const verify::Example& example, const plan::Statement& statement,
                        size_t runs);

/// The columns that matter, of the target and of the tables that have rows; then the parameters that matter.
std::vector<Witness::Table> shown_tables(const verify::Example& example);
/// Other rows of the same table, in the same columns.
Witness::Table shown_table(std::string title, const verify::Example::Table& table, const engine::Rows& rows);
/// One of two possible results of a table. If it is long, only the rows that the other result lacks.
Witness::Table shown_outcome(std::string title, const verify::Example::Table& table, const engine::Rows& rows,
                             const engine::Rows& other);
/// A witness shows at most this many rows of a table.
inline constexpr size_t most_shown_rows = 12;

}  // namespace mergelint::lint
