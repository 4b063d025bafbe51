#pragma once

#include <string>
#include <vector>

#include "lint/rule.hpp"

namespace mergelint::lint {

/// A read-only query, in the MERGE's dialect, that gives no row if an assumption holds of the real tables.
struct AssumptionQuery {
  /// What a row in its result means.
  std::string finds;
  std::string sql;
};

/// That the source holds each key once, and that each layout column which ON could compare agrees on both sides.
std::vector<AssumptionQuery> assumption_queries(const Context& context);

/// The first of those alone, on one line. Empty if it cannot be written.
std::string repeated_keys_query(const Context& context);

}  // namespace mergelint::lint
