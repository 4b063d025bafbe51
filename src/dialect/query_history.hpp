#pragma once

#include <string_view>

#include "dialect/dialect.hpp"

namespace mergelint {

/// An engine's record of the statements that it has run. All is empty for an engine whose history is not read.
struct QueryHistory {
  /// The column that holds the SQL, in lower case. No two engines share it, so it tells whose export a file is.
  std::string_view text_column;
  /// A part of the error message for two source rows that match one target row.
  std::string_view multi_match_error;
  /// What its counts of scanned partitions count.
  std::string_view scan_unit;
  /// The read-only query that exports the MERGEs, with {region} and {days} to fill in. It selects no error message.
  std::string_view export_query;
  /// Empty where the history is not kept by region.
  std::string_view default_region;
};

QueryHistory query_history(Dialect dialect);

}  // namespace mergelint
