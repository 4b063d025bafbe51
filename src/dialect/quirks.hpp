#pragma once

#include "dialect/dialect.hpp"

namespace mergelint {

/// Behaviour of an engine that the executor does not have, so that a comparison must doubt what may depend on it.
struct Quirks {
  /// Arithmetic stays in the narrow type of its operands, and can overflow where a wider one would not.
  bool narrow_arithmetic = false;
  /// Two rows, as in `(a, b) = (c, d)`, are equal where both hold NULL.
  bool rows_equal_on_nulls = false;
  /// Without a check for duplicates, two source rows that take different clauses both update their target row.
  bool applies_every_clause = false;
  /// Setting a key's column deletes the row and inserts it again, which a foreign key refuses even if nothing changes.
  bool reinserts_on_key_update = false;
};

constexpr Quirks quirks(Dialect dialect) {
  return dialect == Dialect::DuckDb ? Quirks{true, true, true, true} : Quirks();
}

}  // namespace mergelint
