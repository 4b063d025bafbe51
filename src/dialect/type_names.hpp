#pragma once

#include <string_view>

#include "dialect/dialect_set.hpp"

namespace mergelint {

enum class BaseType {
  Boolean,
  Int8,
  Int16,
  Int32,
  Int64,
  HugeInt,  ///< 38 digits.
  Decimal,
  Real,
  Double,
  Char,  ///< Padded with blanks.
  Varchar,
  Uuid,
  Binary,
  Date,
  Time,
  Timestamp,
  ZonedTimestamp,
  LocalTimestamp,  ///< Zoned, but always in the session's zone, on an engine whose other zoned type keeps its own.
  TickTimestamp,   ///< In steps of 1/300 of a second.
  Interval,
  Json,
  Array,
  Object,
};

struct TypeSpelling {
  /// Separated by commas. The first is the one to write.
  std::string_view names;
  dialect_set::Set dialects;
  BaseType base;
  /// The precision and scale where the name has no arguments; -1 for no bound.
  int precision = -1;
  int scale = -1;
  /// False if the engine takes no arguments here, or ignores them.
  bool sized = false;
  /// What to write for a sized type that has no bound or a very large one, where the bare name will not do.
  std::string_view unbounded;

  std::string_view first_name() const { return names.substr(0, names.find(',')); }
};

/// Null if the type is not modelled.
const TypeSpelling* find_type_name(Dialect dialect, std::string_view lower_name);
/// Whether the type's row leaves out something that a cast to it does, such as padding, cutting or another way to
/// print.
bool is_approximate_type(Dialect dialect, std::string_view lower_name, bool has_arguments);
/// Whether ORDER BY refuses a column of this type, though its row is that of a text or of bytes.
bool is_large_object(Dialect dialect, std::string_view lower_name);
/// Null if the engine has no such type.
const TypeSpelling* find_type_spelling(Dialect dialect, BaseType base);

/// How constants are written. `{}` stands for a quoted string, or for a list of items.
struct LiteralForms {
  std::string_view date = "DATE {}";
  std::string_view time = "TIME {}";
  std::string_view timestamp = "TIMESTAMP {}";
  std::string_view zoned_timestamp = "TIMESTAMPTZ {}";
  std::string_view hexadecimal = "FROM_HEX({})";
  std::string_view json = "PARSE_JSON({})";
  std::string_view array = "ARRAY[{}]";
  std::string_view unicode_prefix;
  /// Two quotes in a string stand for one.
  bool doubles_quotes = true;
};

const LiteralForms& literal_forms(Dialect dialect);

}  // namespace mergelint
