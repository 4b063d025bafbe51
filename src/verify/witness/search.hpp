#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/database.hpp"
#include "verify/witness/example.hpp"
#include "verify/witness/trial.hpp"

/// Finds a few rows on which a MERGE does something in particular, by running it.
namespace mergelint::verify {

struct Goal {
  /// Whether the case shows the fault. Shrinking keeps only what this needs, so test all that makes a good witness.
  std::function<bool(Trial&)> holds;
  /// Clauses that must have fired for a fruitless search to mean anything. Empty for all that can be reached.
  std::vector<size_t> clauses;
  /// Expressions of the statement that the fault is about. The columns that they come from are varied more, and shown.
  std::vector<plan::ExprPtr> about;
  /// Further values to try in those columns, where they fit.
  std::vector<Value> values;
  /// How many cases to try before giving up.
  size_t budget = 1500;
};

/// Two source rows match one target row, and the engine fails for it, or both change the row.
Goal multi_match_goal();
/// The MERGE inserts two rows that agree, without NULLs, on these expressions over the source. With none given, on all
/// that ON reads of the source.
Goal duplicate_insert_goal(const plan::Merge& merge, std::vector<plan::ExprPtr> source_key = {});

struct Search {
  enum class Status {
    Found,
    NotFound,  ///< The search reached the clauses and every part of the source, and the goal never held.
    Unknown,   ///< The statement cannot be modelled, or the search did not get far enough to say.
  } status = Status::Unknown;
  /// Why it is Unknown.
  std::string reason;
  size_t cases = 0;

  /// The rest is set where it is Found, from the goal's Trial. `outcomes` are those of the first run.
  Example example;
  Run first;
  Run second;
  std::vector<Run> outcomes;

  bool found() const { return status == Status::Found; }
};

/// `statement` is a MERGE. What is found is shrunk, has plain values, and holds under several choices of the opaque
/// functions. The same on every machine.
Search search(const plan::Statement& statement, const Goal& goal, const Premises& premises = {});

/// Whether the goal holds on these very rows, whatever keys they break. If so, only the rows that matter are kept.
Search search_rows(const plan::Statement& statement, const Goal& goal, const engine::Database& database,
                   const engine::Environment& environment);

/// Whether the goal holds on an example that may have been found for another version of the statement. Columns are
/// matched by name.
bool holds_on(const plan::Statement& statement, const Goal& goal, const Example& example,
              const engine::Environment& environment = {});

}  // namespace mergelint::verify
