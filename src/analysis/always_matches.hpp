#pragma once

#include <optional>

#include "plan/statement.hpp"

namespace mergelint::analysis {

/// Why every source row matches a row of the target.
struct AlwaysMatches {
  /// The join or the subquery that keeps only the keys that the target holds.
  Span cause;
  /// The filter that makes an inner join of an outer one; else nowhere.
  Span cancelled_by;
};

std::optional<AlwaysMatches> always_matches(const plan::Statement& statement);

}  // namespace mergelint::analysis
