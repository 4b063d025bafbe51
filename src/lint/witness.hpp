#pragma once

#include <string>

#include "lint/rule.hpp"
#include "verify/witness/search.hpp"

/// A rule's way to the executor:
///
///     const verify::Search search = find_witness(context, goal);
///     if (is_refuted(search)) return;  // It cannot happen.
///     finding.witness = make_witness(context, search, "The row is inserted again.", Shows::TwoRuns);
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

/// The executor has shown that the fault cannot happen.
inline bool is_refuted(const verify::Search& search) { return search.status == verify::Search::Status::NotFound; }

enum class Shows {
  Input,
  /// Also the target as it ends, unless the statement fails. Where it can end in several ways, two of them.
  Result,
  TwoRuns,
};

/// Nullopt if the search found nothing. `outcome` says what the engine does with the rows, as a sentence.
std::optional<Witness> make_witness(const Context& context, const verify::Search& search, std::string outcome,
                                    Shows shows = Shows::Result);

/// Whether the context wants no rows, counts or fixes yet. If so, marks the finding as lacking them.
bool defers_evidence(const Context& context, Finding& finding);

/// Searches for the goal. If there are such rows, the finding shows them and how the target ends.
verify::Search show_rows(const Context& context, const verify::Goal& goal, std::string outcome, Finding& finding);
/// Adds a witness to a finding that is reported with or without one. The search waits until the finding is shown.
void illustrate(const Context& context, const verify::Goal& goal, std::string outcome, Finding& finding);

/// The sentence for Witness::outcome when the engine stops with this error.
std::string stops_here(const Context& context, const SqlError& error);
/// That if the first run on the rows that were found fails; else the engine's name, and then `deed`.
std::string outcome_of(const Context& context, const verify::Search& search, std::string_view deed);

/// The script of an example, under the session's settings. `statement` is the context's, or a rewritten one.
std::string witness_sql(const Context& context, const verify::Example& example, const plan::Statement& statement,
                        size_t runs);

/// The columns that matter, of the target and of the tables that have rows; then the parameters that matter.
std::vector<Witness::Table> shown_tables(const verify::Example& example);
std::optional<Witness::Table> shown_parameters(const verify::Example& example);
/// Other rows of the same table, in the same columns.
Witness::Table shown_table(std::string title, const verify::Example::Table& table, const engine::Rows& rows);
/// One of two possible results of a table. If it is long, only the rows that the other result lacks.
Witness::Table shown_outcome(std::string title, const verify::Example::Table& table, const engine::Rows& rows,
                             const engine::Rows& other);
/// A witness shows at most this many rows of a table.
inline constexpr size_t most_shown_rows = 12;

}  // namespace mergelint::lint
