#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "dialect/dialect.hpp"

namespace mergelint {

enum class TypeKind {
  Unknown,  ///< Also the type of a bare NULL.
  Boolean,
  Integer,
  Decimal,
  Float,
  Text,
  Binary,
  Date,
  Time,
  Timestamp,
  Interval,
  Variant,  ///< JSON, and arrays, objects and structs.
  Other,    ///< A named type that is not modelled.
};

struct Type {
  TypeKind kind = TypeKind::Unknown;
  /// Digits of a number, characters of a text, fractional digits of a time; -1 where there is no stated bound.
  int precision = -1;
  int scale = -1;
  bool padded = false;  ///< CHAR(n), on engines that pad it.
  bool zoned = false;
  /// Empty for the engine's default.
  std::string collation;

  bool operator==(const Type&) const = default;
};

constexpr bool is_numeric(TypeKind kind) {
  return kind == TypeKind::Integer || kind == TypeKind::Decimal || kind == TypeKind::Float;
}

/// `name` is lower case with single spaces and no arguments: "timestamp with time zone". Never fails: see Other.
Type named_type(Dialect dialect, std::string_view name, std::span<const int> arguments = {});
/// The type as DDL of this dialect spells it.
std::string type_sql(Dialect dialect, const Type& type);
/// The type in which the engine compares or unions the two; nullopt where it refuses to.
std::optional<Type> common_type(Dialect dialect, const Type& a, const Type& b);
/// True only if the cast can never give equal results for two different values.
bool is_injective_cast(const Type& from, const Type& to);

}  // namespace mergelint
