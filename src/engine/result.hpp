#pragma once

#include <optional>
#include <vector>

#include "engine/rows.hpp"
#include "text/error.hpp"

namespace mergelint::engine {

/// What a statement did to its target's storage. All is counted as it happens.
struct StorageCounts {
  /// Partitions as they stood before the statement.
  size_t total = 0;
  size_t scanned = 0;
  size_t rewritten = 0;
  /// New partitions, and the rows in them: unchanged rows that were copied count too.
  size_t created = 0;
  size_t rows_written = 0;
  /// Under merge-on-read: new entries of deletion vectors.
  size_t rows_marked = 0;
};

struct Result {
  /// With an error the database is unchanged, and the other fields mean nothing; but after a multi-match, `rows` holds
  /// the target's row.
  std::optional<SqlError> error;
  /// Of a query, RETURNING or OUTPUT; or the one row of a SET's values.
  Rows rows;
  size_t inserted = 0;
  size_t updated = 0;
  size_t deleted = 0;
  StorageCounts storage;
  /// As Environment::step_budget counts them; set after an error too.
  uint64_t steps = 0;
};

/// As reports spell it: "multi-match".
std::string_view error_name(ErrorCode code);

/// How a MERGE came to its result. It is complete after a multi-match error too. Clauses are indexes of
/// plan::Merge::clauses, and nullopt where a row reached none.
struct MergeTrace {
  struct Pair {
    /// Indexes the target's TableVersion::rows() before the statement.
    size_t target_row = 0;
    size_t source_row = 0;
    std::optional<size_t> clause;
  };
  struct Unmatched {
    size_t row = 0;
    std::optional<size_t> clause;
  };

  /// Parallel to the source's columns. Those that the statement never reads are NULL.
  Rows source;
  /// Those that satisfy ON, by target row.
  std::vector<Pair> pairs;
  std::vector<Unmatched> unmatched_source;
  /// Without the rows of partitions that were pruned.
  std::vector<Unmatched> unmatched_target;
  /// For each clause, whether any row reached it.
  std::vector<bool> fired;

  /// Rewritten also stands for a new entry in a deletion vector.
  enum class Access { Skipped, Scanned, Rewritten };
  /// For each of the target's partitions as they stood.
  std::vector<Access> partitions;

  void reset(size_t source_width, size_t clauses);
};

}  // namespace mergelint::engine
