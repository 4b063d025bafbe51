// Which types an engine converts between, and what a conversion keeps.

#include <algorithm>

#include "dialect/semantics.hpp"
#include "value/decimal.hpp"
#include "value/type.hpp"

namespace mergelint {
namespace {

bool is_open(const Type& type) { return type.kind == TypeKind::Unknown || type.kind == TypeKind::Other; }

/// For bounds where -1 is none.
bool within(int bound, int outer) { return outer < 0 || (bound >= 0 && bound <= outer); }
int wider(int a, int b) { return within(a, b) ? b : a; }

int scale_of(const Type& type) { return type.kind == TypeKind::Integer ? 0 : type.scale; }
int whole_digits(const Type& type) { return type.precision < 0 ? -1 : type.precision - std::max(scale_of(type), 0); }

/// A negative scale beside a precision is no missing bound: it rounds to tens, hundreds and so on.
bool keeps_places(const Type& from, const Type& to) {
  return (to.precision < 0 || scale_of(to) >= 0) && within(scale_of(from), scale_of(to));
}

Type common_number(const Type& a, const Type& b, const Semantics& engine) {
  if (a.kind == b.kind && a.kind != TypeKind::Decimal) return within(a.precision, b.precision) ? b : a;
  if (a.kind == TypeKind::Float || b.kind == TypeKind::Float) return a.kind == TypeKind::Float ? a : b;
  if (a.precision < 0 || b.precision < 0 || engine.unbounded_decimals) return {TypeKind::Decimal};
  const int scale = std::max(scale_of(a), scale_of(b));
  const int digits = std::min(std::max(whole_digits(a), whole_digits(b)) + scale, max_decimal_digits);
  for (const Type* type : {&a, &b}) {
    if (type->kind == TypeKind::Integer && scale == 0 && digits == max_decimal_digits && type->precision == digits) {
      return *type;
    }
  }
  return {TypeKind::Decimal, digits, scale};
}

Type common_of_one_kind(const Type& a, const Type& b) {
  Type common = a;
  common.precision = wider(a.precision, b.precision);
  common.scale = a.scale == b.scale ? a.scale : -1;
  common.padded = a.padded && b.padded;
  common.zoned = a.zoned || b.zoned;
  common.local = a.zoned && b.zoned ? a.local && b.local : a.local || b.local;
  common.narrow = a.narrow && b.narrow;
  if (a.collation.empty()) common.collation = b.collation;
  if (a.name != b.name) common.name = a.kind == TypeKind::Text ? std::max(a.name, b.name) : "";
  return common;
}

/// The type to which a lenient engine converts `from` when it meets `to`, if that is the direction it takes.
std::optional<Type> lenient_target(const Semantics& engine, const Type& from, const Type& to) {
  if (from.kind == TypeKind::Text && to.kind != TypeKind::Variant && to.kind != TypeKind::Binary) {
    const bool keeps_fraction = is_exact(to.kind) && engine.integer_text_may_have_fraction;
    return keeps_fraction ? Type{TypeKind::Decimal} : to;
  }
  if (from.kind == TypeKind::Variant && to.kind == TypeKind::Text) return Type{TypeKind::Text};
  if (from.kind == TypeKind::Variant) return is_exact(to.kind) ? Type{TypeKind::Decimal} : to;
  if (engine.numeric_booleans && from.kind == TypeKind::Boolean && is_numeric(to.kind)) return to;
  if (!engine.numeric_booleans && is_numeric(from.kind) && to.kind == TypeKind::Boolean) return to;
  return std::nullopt;
}

bool holds_every_number(const Type& from, const Type& to) {
  if (to.kind == TypeKind::Float) {
    if (from.kind == TypeKind::Float) return within(from.precision, to.precision);
    return from.kind == TypeKind::Integer && within(from.precision, to.precision < 0 ? 15 : 6);
  }
  if (from.kind == TypeKind::Float || !keeps_places(from, to)) return false;
  // The largest integer of n digits is less than the largest decimal of n digits.
  const bool loses_a_digit = from.kind == TypeKind::Decimal && to.kind == TypeKind::Integer && to.precision > 0 &&
                             to.precision < max_decimal_digits;
  return within(whole_digits(from), whole_digits(to) - (loses_a_digit ? 1 : 0));
}

}  // namespace

std::optional<Type> common_type(Dialect dialect, const Type& a, const Type& b) {
  if (a.kind == TypeKind::Unknown || a == b) return b;
  if (b.kind == TypeKind::Unknown || a.kind == TypeKind::Other) return a;
  if (b.kind == TypeKind::Other) return b;
  if (is_numeric(a.kind) && is_numeric(b.kind)) return common_number(a, b, semantics(dialect));
  if (a.kind == b.kind) return common_of_one_kind(a, b);
  if (is_datetime(a.kind) && is_datetime(b.kind)) return a.kind == TypeKind::Timestamp ? a : b;

  const Semantics& engine = semantics(dialect);
  if (engine.coercion != Coercion::Lenient) return std::nullopt;
  const std::optional<Type> forward = lenient_target(engine, a, b);
  return forward ? forward : lenient_target(engine, b, a);
}

bool allows_implicit_cast(Dialect dialect, const Type& from, const Type& to, CastContext context) {
  if (is_open(from) || is_open(to) || from.kind == to.kind) return true;
  const Semantics& engine = semantics(dialect);
  const bool stored = context == CastContext::Assignment;
  if (engine.coercion == Coercion::Lenient) {
    if (common_type(dialect, from, to) || to.kind == TypeKind::Text) return true;
    if (engine.epoch_text && is_exact(from.kind) && to.kind == TypeKind::Timestamp) return true;
    return stored && (from.kind == TypeKind::Text || (from.kind == TypeKind::Timestamp && to.kind == TypeKind::Time));
  }
  if (is_numeric(from.kind) && is_numeric(to.kind)) return stored || from.kind < to.kind;
  if (from.kind == TypeKind::Date && to.kind == TypeKind::Timestamp) return true;
  if (!stored || engine.coercion == Coercion::Strict) return false;
  return to.kind == TypeKind::Text ||
         (from.kind == TypeKind::Timestamp && (to.kind == TypeKind::Date || to.kind == TypeKind::Time));
}

bool is_widening_cast(const Type& from, const Type& to) {
  if (is_open(from) || is_open(to)) return false;
  // A Type does not hold the types of an array's elements or of a struct's fields.
  if (to.kind == TypeKind::Variant && !to.name.empty()) return false;
  if (from == to) return true;
  if (is_numeric(from.kind) && is_numeric(to.kind)) return holds_every_number(from, to);
  if (from.kind == TypeKind::Date && to.kind == TypeKind::Timestamp) return true;
  return from.kind == to.kind && from.padded == to.padded && from.zoned == to.zoned && from.collation == to.collation &&
         from.name == to.name && (from.narrow || !to.narrow) && within(from.precision, to.precision);
}

bool is_injective_cast(const Type& from, const Type& to) {
  if (is_widening_cast(from, to)) return true;
  // A number that is too large fails, and is never folded onto another.
  if (is_exact(from.kind) && is_exact(to.kind)) return keeps_places(from, to);
  if (from.kind == TypeKind::Boolean && is_numeric(to.kind)) return true;
  if (to.kind != TypeKind::Text || !to.collation.empty() || !to.name.empty()) return false;
  if (is_exact(from.kind)) {
    constexpr int sign_zero_and_point = 3;
    return within(from.precision < 0 ? -1 : from.precision + (scale_of(from) == 0 ? 1 : sign_zero_and_point),
                  to.precision);
  }
  if (from.kind == TypeKind::Text) return from.name == "uuid" && within(36, to.precision);
  return (from.kind == TypeKind::Date || from.kind == TypeKind::Boolean) && within(10, to.precision);
}

}  // namespace mergelint
