#pragma once

#include "dialect/dialect.hpp"

namespace mergelint {

/// Which rewrites are worth a user's time on an engine.
struct Advice {
  /// Comparing a layout column in ON prunes without a special edition or a large table.
  bool join_columns = false;
  /// It keeps each partition's least and greatest value of every column, not only of those in the layout.
  bool ranges_of_all_columns = false;
  /// The usual way to prune by a batch is to put its range into script variables first.
  bool script_variables = false;
  /// A join on `a = b OR (a IS NULL AND b IS NULL)` is planned as a join on the key.
  bool reads_spelled_null_safe_join = false;
};

Advice advice(Dialect dialect);

}  // namespace mergelint
