#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "driver/cost/tally.hpp"
#include "driver/outcome.hpp"

namespace mergelint::driver {

struct CostOptions {
  /// Exports whose runs add up.
  std::vector<std::string> histories;
  /// How many of the costliest statements to list; 0 for all.
  size_t top = 0;
  std::vector<std::string> ignored_rules;
  size_t jobs = 0;
};

struct CostedMerge : TalliedMerge {
  /// Where no file has the statement: the project's one MERGE into a table of that name, which may be a later version.
  Origin same_target;
  enum class Linted { No, File, HistoryText } linted = Linted::No;
  /// Why it has no findings, if it was not analysed.
  std::string reason;
  std::vector<PlacedFinding> findings;
  /// Indexes the findings that are worth acting on in view of the figures, the most pressing first.
  std::vector<size_t> changes;
};

/// The MERGEs of a query history, costliest first.
struct Ranking {
  std::vector<CostedMerge> merges;
  /// Of all runs, listed or not.
  project::history::Figures total;
  /// Statements in all, and those that a file has.
  size_t statements = 0;
  size_t located = 0;
  /// Those that `top` leaves out, and the texts among them that were cut off.
  size_t unlisted = 0;
  size_t unlisted_cut_off = 0;
  /// See Tally::forgotten_runs().
  size_t forgotten_runs = 0;
  /// Runs that were no MERGE, or had not finished.
  size_t other_runs = 0;
  /// Files of the project that could not be read.
  std::vector<std::string> failures;
  /// What the findings point into, besides the caller's workspace.
  std::vector<std::unique_ptr<project::Workspace>> workspaces;
};

/// Throws InputError if a history cannot be read.
Ranking rank_by_cost(const project::Workspace& workspace, const CostOptions& options);

/// Nullopt unless the history has both, and rows were changed.
std::optional<double> bytes_written_per_row(const project::history::Figures& figures);
/// Whether whole partitions are evidently written again for a few rows.
bool is_write_heavy(const project::history::Figures& figures);

}  // namespace mergelint::driver
