#pragma once

#include <string_view>

#include "dialect/dialect.hpp"

namespace mergelint {

/// Corners of the engines that the tests can run. On the others, each is as the standard has it, or is not modelled.
struct Quirks {
  /// Arithmetic stays in the narrow type of its operands, and can overflow where a wider one would not.
  bool narrow_arithmetic = false;
  /// Two rows, as in `(a, b) < (c, d)`, compare part by part.
  bool orders_rows = false;
  /// A row is one value, never NULL, in which NULL equals NULL and sorts last.
  bool rows_are_values = false;
  /// A float may be NaN or infinite, and NaN is the greatest.
  bool orders_nan = false;
  /// A float that overflows or underflows is an error.
  bool checks_floats = false;
  /// The root or the logarithm of a number that has none is an error.
  bool checks_roots = false;
  /// A fraction of a month is carried into days, and one of a day into hours.
  bool splits_intervals = false;
  /// `EST` is an offset, and `+05` lies west of Greenwich.
  bool posix_zones = false;
  /// A format model has FM, Q, IW and their like, and formats numbers too.
  bool full_format_model = false;
  /// A text such as `{1,2}` is an array.
  bool array_literals = false;
  /// COUNT_IF of nothing but NULLs is NULL.
  bool counts_like_sum = false;
  /// ASOF JOIN has its inequality in ON.
  bool asof_in_on = false;
  /// A constant that cannot be computed fails the statement, even if no row needs it.
  bool folds_constants = false;

  // The executor lacks these, so a comparison must doubt what may depend on them.
  /// Without a check for duplicates, two source rows that take different clauses both update their target row.
  bool applies_every_clause = false;
  /// Setting a key's column deletes the row and inserts it again, which a foreign key refuses even if nothing changes.
  bool reinserts_on_key_update = false;
  /// Texts are sorted by the rules of a language unless a collation says otherwise, so `a` may come before `B`.
  bool orders_texts_by_locale = false;
};

constexpr Quirks quirks(Dialect dialect) {
  if (dialect == Dialect::Postgres) {
    return {.orders_rows = true,
            .orders_nan = true,
            .checks_floats = true,
            .checks_roots = true,
            .splits_intervals = true,
            .posix_zones = true,
            .full_format_model = true,
            .array_literals = true,
            .folds_constants = true,
            .orders_texts_by_locale = true};
  }
  if (dialect != Dialect::DuckDb) return {};
  return {.narrow_arithmetic = true,
          .orders_rows = true,
          .rows_are_values = true,
          .orders_nan = true,
          .checks_roots = true,
          .splits_intervals = true,
          .counts_like_sum = true,
          .asof_in_on = true,
          .applies_every_clause = true,
          .reinserts_on_key_update = true};
}

/// The width of an unsigned integer type, by its name; 0 for any other type.
constexpr unsigned unsigned_bits(std::string_view type_name) {
  unsigned bits = 8;
  for (const std::string_view name : {"utinyint", "usmallint", "uinteger", "ubigint"}) {
    if (name == type_name) return bits;
    bits *= 2;
  }
  return 0;
}

}  // namespace mergelint
