#pragma once

#include <string>
#include <vector>

#include "project/dbt/context.hpp"

namespace mergelint::project::dbt {

/// What a project's replacement for `get_merge_sql` makes of a model.
struct OwnMerge {
  enum class Kind {
    Usual,    ///< It writes the MERGE that dbt would.
    Other,    ///< It writes the statement below.
    Unknown,  ///< It cannot be followed, as when it queries the warehouse.
  } kind = Kind::Unknown;
  /// The SQL on each side of the model's query.
  std::string before;
  std::string after;
};

/// Runs the macro. `columns` are the query's, as SQL; empty if they are not known.
OwnMerge run_own_merge(const Macros::Definition& macro, Context& context, const std::vector<std::string>& columns,
                       Dialect dialect);

}  // namespace mergelint::project::dbt
