#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "dialect/dialect.hpp"

namespace mergelint {

enum class TypeKind : uint8_t {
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
  /// An Integer has 3, 5, 10 or 19 for 8, 16, 32 or 64 bits, or 38. A Float has 7 for single precision.
  int precision = -1;
  /// Of an exact number. 0 for an Interval that is known to hold only whole days and months.
  int scale = -1;
  bool padded = false;  ///< CHAR(n), on engines that pad it.
  bool zoned = false;
  /// See BaseType::LocalTimestamp.
  bool local = false;
  /// A text in one code page, which folds all other characters into a few.
  bool narrow = false;
  /// Empty for the engine's default.
  std::string collation;
  /// The declared name of a Variant or Other type, and of a Text or Timestamp with rules of its own: "array", "uuid".
  std::string name;

  bool operator==(const Type&) const = default;
};

constexpr bool is_exact(TypeKind kind) { return kind == TypeKind::Integer || kind == TypeKind::Decimal; }
constexpr bool is_numeric(TypeKind kind) { return is_exact(kind) || kind == TypeKind::Float; }
constexpr bool is_datetime(TypeKind kind) { return kind == TypeKind::Date || kind == TypeKind::Timestamp; }

/// Values compare without coercion if their kinds are of one family.
constexpr TypeKind family_of(TypeKind kind) {
  if (is_numeric(kind)) return TypeKind::Decimal;
  return is_datetime(kind) ? TypeKind::Timestamp : kind;
}
/// For messages: "timestamp".
std::string_view kind_name(TypeKind kind);

/// `name` is lower case with single spaces and no arguments: "timestamp with time zone". Never fails: see Other.
Type named_type(Dialect dialect, std::string_view name, std::span<const int> arguments = {});
/// The roomy, everyday type of this kind, for a column that has no DDL.
Type default_type(Dialect dialect, TypeKind kind);
/// The type as DDL of this dialect spells it. Unknown is spelled as text.
std::string type_sql(Dialect dialect, const Type& type);

/// The type in which the engine compares or unions the two; nullopt where it refuses to. Unknown yields to the other.
/// A string literal has no type of its own on most engines: see Semantics::untyped_string_literals.
std::optional<Type> common_type(Dialect dialect, const Type& a, const Type& b);

enum class CastContext { Expression, Assignment };
/// Whether the engine converts without being asked. True if either type is Unknown or Other.
bool allows_implicit_cast(Dialect dialect, const Type& from, const Type& to, CastContext context);
/// True only if the cast can never give equal results for two different values.
bool is_injective_cast(const Type& from, const Type& to);
/// True only if the cast succeeds on every value, and the result compares equal to it.
bool is_widening_cast(const Type& from, const Type& to);

}  // namespace mergelint
