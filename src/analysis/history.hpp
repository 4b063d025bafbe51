#pragma once

#include <vector>

#include "analysis/lineage.hpp"
#include "plan/statement.hpp"

namespace mergelint::analysis {

/// A MATCHED UPDATE that ends a version of a row in a table that keeps history (a slowly changing dimension of type 2).
/// It sets a live flag, an end date or both, and copies no attribute.
struct Closing {
  size_t clause = 0;
  /// At least one is set.
  const plan::Assignment* flag = nullptr;
  const plan::Assignment* end = nullptr;
  /// Its guard, or ON, looks for a difference between the two sides.
  bool on_change = false;

  const plan::Assignment& mark() const { return end ? *end : *flag; }
};

std::vector<Closing> closings(const plan::Statement& statement);

/// What an INSERT or the DDL gives the column in a new version. Null if it is left NULL, or unknown.
plan::ExprPtr opening_value(const plan::Merge& merge, size_t column);

/// Whether the scan's table holds several versions of each thing, by its columns or its name, and the statement tests,
/// sorts or groups by nothing that tells them apart.
bool reads_every_version(const Lineage& lineage, const plan::Rel& scan);

}  // namespace mergelint::analysis
