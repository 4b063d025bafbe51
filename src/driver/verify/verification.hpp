#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "project/workspace.hpp"
#include "verify/compare.hpp"
#include "verify/partitions.hpp"

namespace mergelint::driver {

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
  std::optional<verify::PartitionCounts> partitions;
  /// Whether the set-up's or the user's rows were among the cases.
  bool tried_given_rows = false;
  /// What was left out, and why.
  std::vector<std::string> notes;
};

struct VerifyOptions {
  size_t cases = 20'000;
  size_t partition_rows = engine::default_partition_rows;
  bool older_runtime = false;
  /// `NAME=FILE`: rows for a table, to be tried with those of the set-up.
  std::vector<std::string> tables;
};

/// Throws InputError if a script has nothing to compare, or rows cannot be loaded.
Verification verify_scripts(const project::Document& before, const project::Document& after,
                            const VerifyOptions& options);

/// The MERGEs of a workspace that changed since a git revision, each against its older self.
class ChangedMerges {
 public:
  /// Throws InputError.
  ChangedMerges(const project::Workspace& workspace, const std::string& revision, const VerifyOptions& options);

  const std::vector<Verification>& results() const { return results_; }
  /// MERGEs that have no counterpart in the other version of their file.
  size_t added() const { return added_; }
  size_t removed() const { return removed_; }

 private:
  void compare_file(const project::Document& older, const project::Document& newer, const VerifyOptions& options);

  std::string revision_;
  std::unique_ptr<project::Workspace> older_;
  std::vector<Verification> results_;
  size_t added_ = 0;
  size_t removed_ = 0;
};

}  // namespace mergelint::driver
