#pragma once

#include <string_view>

#include "dialect/dialect.hpp"

namespace mergelint {

/// How a script puts a batch's values into variables before its MERGE.
struct BatchScript {
  /// A block keeps the variables local. Without one, the script cannot stand inside another block.
  std::string_view begin;
  std::string_view end;
  /// The words before a name.
  std::string_view declare;
  std::string_view set;
  std::string_view drop_table;
  /// Whether {0} is in the array {1}.
  std::string_view is_among;
  /// What the script needs that the MERGE did not; empty for nothing.
  std::string_view needs;
};

/// Which rewrites are worth a user's time on an engine.
struct Advice {
  /// Comparing a layout column in ON prunes without a special edition or a large table.
  bool join_columns = false;
  /// It keeps each partition's least and greatest value of every column, not only of those in the layout.
  bool ranges_of_all_columns = false;
  /// Null where the engine needs none, or is not known to prune by variables.
  const BatchScript* batch_script = nullptr;
  /// It has no indexes, so a MERGE's cost depends on its target's layout, which `schema-query` exports.
  bool needs_layout = false;
  /// A table without a cluster key is still stored in some order, which only a measurement shows.
  bool has_natural_order = false;
  /// A join on `a = b OR (a IS NULL AND b IS NULL)` is planned as a join on the key.
  bool reads_spelled_null_safe_join = false;
  /// In SQL that is run from a string, each mention of `:name` takes the next argument, as a `?` does.
  bool binds_by_position = false;
};

Advice advice(Dialect dialect);

}  // namespace mergelint
