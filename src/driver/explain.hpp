#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/outcome.hpp"
#include "lint/assumption_queries.hpp"
#include "verify/partitions/partitions.hpp"

namespace mergelint::driver {

/// One MERGE as a query profile would show it. It points into the document's workspace.
struct Explanation {
  Place keyword;
  Dialect dialect = default_dialect;
  std::string target;
  LoadForm form = LoadForm::Merge;
  /// What dbt would run for a model from its second run on; empty for SQL that is in the file.
  std::string derived_sql;
  /// "inner", "left outer", "right outer" or "full outer", with the source on the left; "none" for ON FALSE.
  std::string join;
  std::string source_key;

  struct Fact {
    /// "join", "key", "filter", "source", "layout" or "clause".
    std::string topic;
    std::string text;
    Span origin;
  };
  std::vector<Fact> facts;

  /// Nullopt where no layout is known or they cannot be counted; `uncounted` then says which.
  std::optional<verify::PartitionCounts> partitions;
  std::string uncounted;
  /// Summaries of the pruning fixes that were applied for the `after` counts.
  std::vector<std::string> fixes;

  std::vector<PlacedFinding> findings;
  std::vector<lint::AssumptionQuery> queries;
};

/// The index among the file's merges of the one that covers the line, or of its only one. Throws InputError.
size_t choose_merge(const FileOutcome& file, std::optional<int> line);

/// The MERGE that covers the line, or the file's only one. Throws InputError if there is no such MERGE, and SqlError if
/// it cannot be read.
Explanation explain(const project::Document& document, std::optional<int> line);

}  // namespace mergelint::driver
