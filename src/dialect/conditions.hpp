#pragma once

#include "dialect/dialect.hpp"

namespace mergelint {

/// How an engine lets conditions be written.
struct ConditionFacts {
  /// IS [NOT] DISTINCT FROM, in every version that is still in use.
  bool distinct_from = true;
  /// A condition is a value, which COALESCE can take.
  bool conditions_are_values = true;
  /// An outer join's ON may hold any subquery, not only one that filters the optional side or gives a side's key.
  bool subqueries_in_outer_joins = true;
};

ConditionFacts condition_facts(Dialect dialect);

}  // namespace mergelint
