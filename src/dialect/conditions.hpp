#pragma once

#include "dialect/dialect.hpp"

namespace mergelint {

/// How an engine lets conditions be written.
struct ConditionFacts {
  /// IS [NOT] DISTINCT FROM, in every version that is still in use.
  bool distinct_from = true;
  /// A condition is a value, which COALESCE can take.
  bool conditions_are_values = true;
};

ConditionFacts condition_facts(Dialect dialect);

}  // namespace mergelint
