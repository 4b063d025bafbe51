#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

#include "value/datetime/time_zone.hpp"
#include "value/type.hpp"

namespace mergelint {

using Int128 = __int128_t;

/// `unscaled` / 10^`scale`, of at most 38 digits.
struct Decimal {
  Int128 unscaled = 0;
  int scale = 0;
};

struct Interval {
  int32_t months = 0;
  int32_t days = 0;
  int64_t micros = 0;
};

struct VariantNode;

inline constexpr int64_t micros_per_second = 1'000'000;
inline constexpr int64_t micros_per_day = 86'400 * micros_per_second;

/// One immutable SQL value in 16 bytes. What does not fit is shared between copies, safely across threads.
class Value {
 public:
  /// NULL.
  Value() = default;
  Value(const Value& other) noexcept : cell_(other.cell_) {
    if (is_shared()) retain();
  }
  Value(Value&& other) noexcept : cell_(other.cell_) { other.cell_ = {}; }
  Value& operator=(const Value& other) noexcept { return *this = Value(other); }
  Value& operator=(Value&& other) noexcept {
    const Cell taken = other.cell_;
    other.cell_ = {};
    if (is_shared()) release();
    cell_ = taken;
    return *this;
  }
  ~Value() {
    if (is_shared()) release();
  }

  static Value boolean(bool truth) { return {TypeKind::Boolean, truth ? 1 : 0}; }
  static Value integer(int64_t number) { return {TypeKind::Integer, number}; }
  static Value decimal(Decimal number);
  static Value floating(double number);
  static Value single(float number);
  static Value text(std::string_view characters);
  static Value binary(std::string_view bytes);
  /// Days since 1970-01-01.
  static Value date(int64_t days) { return {TypeKind::Date, days}; }
  /// Microseconds since midnight.
  static Value time(int64_t micros) { return {TypeKind::Time, micros}; }
  /// Microseconds since 1970-01-01: a wall clock, or if `zoned` an instant that is seen in the session's zone.
  static Value timestamp(int64_t micros, bool zoned = false) {
    return zoned ? with_zone(micros, SessionTimeZone::current(), session_zone_tag) : Value(TypeKind::Timestamp, micros);
  }
  /// An instant that keeps a zone of its own.
  static Value timestamp(int64_t instant, TimeZone zone) { return with_zone(instant, zone, own_zone_tag); }
  /// A zoned constant that names no zone: its instant is whenever the session's clocks show this.
  static Value local_instant(int64_t wall_clock) { return {TypeKind::Timestamp, wall_clock, local_instant_tag}; }
  static Value interval(Interval span);
  /// See value/variant.hpp for the ways to make and read one.
  static Value variant(VariantNode node);

  /// Unknown for NULL, and never Other.
  TypeKind kind() const { return cell_.kind; }
  bool is_null() const { return cell_.kind == TypeKind::Unknown; }
  bool is_true() const { return cell_.kind == TypeKind::Boolean && word() != 0; }

  /// It changes how a value prints, not how it compares.
  bool is_single() const { return cell_.kind == TypeKind::Float && cell_.tag != 0; }
  bool is_zoned() const { return cell_.kind == TypeKind::Timestamp && cell_.tag != 0; }
  bool is_local_instant() const { return cell_.kind == TypeKind::Timestamp && cell_.tag == local_instant_tag; }
  bool has_own_zone() const { return cell_.kind == TypeKind::Timestamp && cell_.tag == own_zone_tag; }

  // Each accessor requires the kinds that it names.
  bool as_boolean() const { return word() != 0; }
  /// Integer.
  int64_t as_integer() const { return word(); }
  /// Integer or Decimal.
  Decimal as_decimal() const;
  /// Any number.
  double as_double() const;
  /// Text or Binary; empty for NULL. The view lasts until this very object is moved, assigned or destroyed.
  std::string_view as_text() const { return is_shared() ? shared_text() : std::string_view(cell_.bytes, cell_.tag); }
  /// Date.
  int64_t as_days() const { return word(); }
  /// Time, Timestamp, or Date (its midnight).
  int64_t as_micros() const {
    if (cell_.tag == local_instant_tag) return SessionTimeZone::current().instant_of(word());
    return cell_.kind == TypeKind::Date ? word() * micros_per_day : word();
  }
  /// The same kinds: what the clocks show in its zone, and the instant that it is in the session's.
  int64_t wall_clock() const { return as_micros() + (is_zoned() ? zone().offset_at(as_micros()) : 0); }
  int64_t instant() const { return is_zoned() ? as_micros() : SessionTimeZone::current().instant_of(as_micros()); }
  /// A zoned Timestamp: the zone that it is seen in now, and that in which it was made and is printed.
  TimeZone zone() const { return has_own_zone() ? printed_zone() : SessionTimeZone::current(); }
  TimeZone printed_zone() const {
    TimeZone stored;
    std::memcpy(static_cast<void*>(&stored), cell_.bytes + sizeof(int64_t), sizeof stored);
    return stored;
  }
  Interval as_interval() const;
  const VariantNode& as_variant() const;

  /// A total order: negative, zero or positive. NULL is least and NaN is the greatest number. Numbers of all kinds
  /// compare by value, as do dates with timestamps, by their instants if either is zoned; other kinds are ordered
  /// apart. Text compares by bytes.
  friend int compare(const Value& a, const Value& b) {
    if (!a.is_word() || a.cell_.kind != b.cell_.kind || a.cell_.tag != b.cell_.tag) return compare_general(a, b);
    return static_cast<int>(a.word() > b.word()) - static_cast<int>(a.word() < b.word());
  }
  /// IS NOT DISTINCT FROM, without coercion: compare(a, b) == 0.
  friend bool operator==(const Value& a, const Value& b) { return compare(a, b) == 0; }

 private:
  struct Cell {
    alignas(8) char bytes[14] = {};
    /// The length of a short text, the scale of a short decimal, 1 for single, or one of the tags below.
    uint8_t tag = 0;
    TypeKind kind = TypeKind::Unknown;
  };
  struct Shared;
  template <class Payload>
  struct Box;
  static constexpr uint8_t session_zone_tag = 1;
  static constexpr uint8_t own_zone_tag = 2;
  static constexpr uint8_t local_instant_tag = 3;
  static constexpr uint8_t shared_tag = 0xFF;

  Value(TypeKind value_kind, int64_t bits, uint8_t tag = 0) {
    std::memcpy(cell_.bytes, &bits, sizeof bits);
    cell_.tag = tag;
    cell_.kind = value_kind;
  }
  static Value with_zone(int64_t instant, TimeZone zone, uint8_t tag) {
    Value value(TypeKind::Timestamp, instant, tag);
    std::memcpy(value.cell_.bytes + sizeof instant, &zone, sizeof zone);
    return value;
  }
  static Value of_bytes(TypeKind value_kind, std::string_view bytes);
  template <class Payload>
  static Value boxed(TypeKind value_kind, Payload payload);
  template <class Payload>
  const Payload& unboxed() const;
  static int compare_general(const Value& a, const Value& b);

  int64_t word() const {
    int64_t bits = 0;
    std::memcpy(&bits, cell_.bytes, sizeof bits);
    return bits;
  }
  bool is_word() const { return cell_.kind == TypeKind::Integer || is_datetime(cell_.kind); }
  bool is_shared() const { return cell_.tag == shared_tag; }
  const Shared* shared() const;
  std::string_view shared_text() const;
  void retain() const;
  void release() const;

  Cell cell_;
};

int compare(const Value& a, const Value& b);

/// One step of SplitMix64: every bit of the result depends on every bit of the argument.
constexpr uint64_t mix_bits(uint64_t bits) {
  bits += 0x9E3779B97F4A7C15ULL;
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9ULL;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBULL;
  return bits ^ (bits >> 31U);
}

/// Equal values hash alike, on every machine. The bits are well mixed.
uint64_t hash(const Value& value);
/// For keys of several values.
inline uint64_t hash_combine(uint64_t seed, const Value& value) {
  return (((seed << 5U) | (seed >> 59U)) ^ hash(value)) * 0x9E3779B97F4A7C15ULL;
}

/// A result cell: decimals at their scale, ISO dates, compact JSON, hexadecimal bytes. NULL gives "NULL".
std::string to_text(const Value& value);
/// An expression of this dialect that gives the value back when it is stored in a column of `type` (may be Unknown).
std::string sql_literal(Dialect dialect, const Value& value, const Type& type = {});
/// The value of a numeric literal. Throws SqlError.
Value parse_number(Dialect dialect, std::string_view text);
/// The type of the value as a literal.
Type type_of(Dialect dialect, const Value& value);

}  // namespace mergelint
