#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "lint/finding.hpp"
#include "project/workspace.hpp"
#include "verify/compare/blind_spots.hpp"
#include "verify/compare/compare.hpp"
#include "verify/partitions/partitions.hpp"

namespace mergelint::driver {

class BoundPair;
struct Roles;

/// The result of comparing two scripts, or two versions of a MERGE. It is valid while their workspaces live.
struct Verification {
  /// What to call the two sides.
  std::array<std::string, 2> labels;
  /// Of two versions of a MERGE, the newer one's keyword.
  Span merge;
  Dialect dialect = default_dialect;
  verify::Comparison comparison;
  /// Creates and fills the tables of the counterexample.
  std::string counterexample_sql;
  /// In place of a counterexample, where an incremental run is compared with a full refresh.
  std::optional<lint::Witness> drift;
  std::optional<verify::PartitionCounts> partitions;
  /// Whether the set-up's or the user's rows were among the cases.
  bool tried_given_rows = false;
  /// What was left out, and why.
  std::vector<std::string> notes;
};

struct VerifyOptions {
  size_t cases = 20'000;
  size_t partition_rows = engine::default_partition_rows;
  /// `NAME=FILE`: rows for a table, to be tried with those of the set-up.
  std::vector<std::string> tables;
};

/// Throws InputError if a script has nothing to compare, or rows cannot be loaded.
Verification verify_scripts(const project::Document& before, const project::Document& after,
                            const VerifyOptions& options);

/// Searches the pair's programs for a difference, first on the rows that the statements of `set_up` before `setup_end`
/// and the user's files give.
void compare(const BoundPair& pair, const script::Script& set_up, size_t setup_end, const VerifyOptions& options,
             Verification& result);

/// Makes the verdict unknown.
void give_up(Verification& result, const verify::Doubt& doubt);

/// Why a compared statement is only one of the expansions that its template can have, if it is.
std::optional<verify::Doubt> template_doubt(const script::Script& script, const Roles& roles);

}  // namespace mergelint::driver
