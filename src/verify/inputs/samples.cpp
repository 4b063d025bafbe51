#include "verify/inputs/samples.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "text/ascii.hpp"
#include "text/encoding.hpp"
#include "value/datetime/infinity.hpp"
#include "value/decimal.hpp"
#include "value/variant.hpp"

namespace mergelint::verify {

namespace {

/// 2025-01-01, and the largest moves that keep clear of overflow.
constexpr int64_t first_day = 20089;
constexpr double max_shift = 1e15;
constexpr double max_day_shift = 40'000;
constexpr int max_stated_length = 5000;

std::string letters(size_t rank) {
  std::string text(1, static_cast<char>('a' + rank % 26));
  if (rank >= 26) text += std::to_string(rank / 26);
  return text;
}

std::vector<Value> hostile_numbers(const Type& type) {
  std::vector<Value> values;
  for (const int64_t number : {0LL, -1LL, -2LL, 7LL, 11LL, 100LL, 1000LL, 40'000LL, 16'777'217LL, 2'147'483'647LL,
                               -2'147'483'648LL, 3'000'000'000LL, 9'007'199'254'740'992LL, 9'007'199'254'740'993LL}) {
    values.push_back(Value::integer(number));
  }
  if (type.kind == TypeKind::Integer) {
    for (const int64_t limit : {int64_t{127}, int64_t{32'767}, std::numeric_limits<int64_t>::max()}) {
      values.push_back(Value::integer(limit));
    }
    return values;
  }
  for (const Decimal fraction : {Decimal{5, 1}, Decimal{15, 1}, Decimal{25, 1}, Decimal{-15, 1}, Decimal{125, 2},
                                 Decimal{1'456'789'123'456, 12}}) {
    values.push_back(Value::decimal(fraction));
  }
  if (type.kind == TypeKind::Decimal && type.precision > 0) {
    const int scale = std::max(type.scale, 0);
    values.push_back(Value::decimal({power_of_ten(std::min(type.precision, max_decimal_digits)) - 1, scale}));
    values.push_back(Value::decimal({1, scale}));
  }
  return values;
}

std::vector<Value> hostile_texts(const Type& type) {
  std::vector<Value> values;
  for (const char* text : {"", " ", "A", "a ", " a", "aa", "ab", "Ab c", "1", "01", "a'b", "a%", "a_b", "a,b", "é"}) {
    values.push_back(Value::text(text));
  }
  const bool bounded = type.kind == TypeKind::Text && type.precision > 0 && type.precision <= max_stated_length;
  values.push_back(text_of_length(bounded ? static_cast<size_t>(type.precision) : 300));
  return values;
}

std::vector<Value> hostile_times(int64_t clock) {
  constexpr int64_t noon = micros_per_day / 2;
  const int64_t start = first_day * micros_per_day;
  const int64_t today = clock - clock % micros_per_day;
  std::vector<Value> values;
  for (const int64_t micros : {start + noon, start + noon + 1'830'500'000, start + micros_per_day - micros_per_second,
                               start - micros_per_second, start + 123'456, clock, today, today - micros_per_day}) {
    values.push_back(Value::timestamp(micros));
  }
  // A weekend, a month's end, the next month and year, a leap day, and years far off on both sides.
  for (const int64_t days : {3, 4, 30, 31, 120, 365, -307, -366, -20'090, 30'000}) {
    values.push_back(Value::date(first_day + days));
  }
  if (SessionTimeZone::of_clock() == TimeZone()) return values;
  // The eves of the days on which America's and Australia's clocks change, and a time that was written elsewhere.
  for (const int64_t days : {66, 94}) values.push_back(Value::timestamp(start + days * micros_per_day + noon));
  values.push_back(Value::timestamp(start + noon + micros_per_second, TimeZone::fixed(noon + noon / 12)));
  return values;
}

}  // namespace

Value plain_sample(TypeKind kind, size_t rank, int64_t clock) {
  const auto offset = static_cast<int64_t>(rank);
  const int64_t day = std::min(first_day, clock / micros_per_day) + offset;
  switch (kind) {
    case TypeKind::Boolean: return Value::boolean(rank % 2 == 0);
    case TypeKind::Integer:
    case TypeKind::Decimal:
    case TypeKind::Float: return Value::integer(offset + 1);
    case TypeKind::Date: return Value::date(day);
    case TypeKind::Timestamp: return Value::timestamp(day * micros_per_day);
    case TypeKind::Time: return Value::time((offset + 9) % 24 * 3600 * micros_per_second);
    case TypeKind::Interval: return Value::interval({.days = static_cast<int32_t>(rank + 1)});
    case TypeKind::Binary: return Value::binary(letters(rank));
    case TypeKind::Variant: return make_object({{"a", to_variant(Value::integer(offset + 1))}});
    case TypeKind::Unknown:
    case TypeKind::Text:
    case TypeKind::Other: break;
  }
  return Value::text(letters(rank));
}

std::vector<Value> hostile_samples(TypeKind kind, const Type& type, int64_t clock) {
  if (is_numeric(kind)) return hostile_numbers(type);
  if (is_datetime(kind)) return hostile_times(clock);
  if (kind == TypeKind::Text) return hostile_texts(type);
  if (kind == TypeKind::Time) return {Value::time(0), Value::time(micros_per_day - micros_per_second)};
  return {};
}

std::optional<Value> shifted(const Value& value, double amount) {
  if (is_datetime(value.kind())) {
    if (is_infinite_date(value) || !(std::abs(amount) <= max_day_shift)) return std::nullopt;
    if (value.kind() == TypeKind::Date) return Value::date(value.as_days() + std::llround(amount));
    return Value::timestamp(value.as_micros() + std::llround(amount * 86'400) * micros_per_second);
  }
  if (!is_numeric(value.kind()) || !(std::abs(amount) <= max_shift)) return std::nullopt;
  if (value.kind() == TypeKind::Float || amount != std::round(amount))
    return Value::floating(value.as_double() + amount);
  Decimal number = value.as_decimal();
  if (number.scale > 18 || std::abs(value.as_double()) * std::pow(10.0, number.scale) > 1e36) return std::nullopt;
  number.unscaled += power_of_ten(number.scale) * std::llround(amount);
  return Value::decimal(number);
}

std::optional<Value> step_from(const Value& value, bool upwards) {
  if (value.kind() == TypeKind::Boolean) return Value::boolean(!value.as_boolean());
  if (value.kind() == TypeKind::Time) {
    const int64_t micros = value.as_micros() + (upwards ? micros_per_second : -micros_per_second);
    return micros < 0 || micros >= micros_per_day ? std::nullopt : std::optional(Value::time(micros));
  }
  if (value.kind() != TypeKind::Text) return shifted(value, upwards ? 1 : -1);
  std::string text(value.as_text());
  if (upwards) return Value::text(text + "a");
  if (text.empty()) return std::nullopt;
  while (text.size() > 1 && is_continuation_byte(text.back())) text.pop_back();
  text.pop_back();
  return Value::text(text);
}

std::vector<Value> neighbours(const Value& value) {
  std::vector<std::optional<Value>> found{step_from(value, true), step_from(value, false)};
  if (is_numeric(value.kind())) {
    for (const double amount : {0.5, -0.5, 0.01, -0.01, 0.0001, -0.0001}) found.push_back(shifted(value, amount));
  } else if (is_datetime(value.kind())) {
    for (const int64_t micros : {micros_per_second, -micros_per_second, int64_t{-1000}, micros_per_day / 2}) {
      found.emplace_back(Value::timestamp(value.as_micros() + micros));
    }
  } else if (value.kind() == TypeKind::Text && std::ssize(value.as_text()) <= max_stated_length) {
    const std::string text(value.as_text());
    std::string any_letter = matching_pattern(text, "");
    std::ranges::replace(any_letter, '_', 'x');
    const std::string as_separator = fmt::format("a{0}b{0}c{0}d{0}e{0}f", text);
    for (const std::string& other :
         {text.size() <= 2 ? as_separator : text, to_lower(text), to_upper(text), text + " ", "a" + text + "b",
          matching_pattern(text, ""), matching_pattern(text, "x"), any_letter}) {
      found.emplace_back(Value::text(other));
    }
  }
  std::vector<Value> values;
  for (const std::optional<Value>& each : found) {
    if (each) values.push_back(*each);
  }
  return values;
}

std::string matching_pattern(std::string_view pattern, std::string_view any_run) {
  std::string text;
  for (const char c : pattern) {
    if (c == '%') {
      text += any_run;
    } else if (c != '\\') {
      text += c;
    }
  }
  return text;
}

Value text_of_length(size_t length) {
  std::string text(length, 'a');
  for (size_t i = 0; i < length; ++i) text[i] = static_cast<char>('a' + i % 26);
  return Value::text(text);
}

}  // namespace mergelint::verify
