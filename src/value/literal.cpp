// Values as text and as SQL, and the values and types of literals.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "dialect/lexicon.hpp"
#include "dialect/semantics.hpp"
#include "dialect/type_names.hpp"
#include "text/fill_in.hpp"
#include "text/ranges.hpp"
#include "value/datetime/datetime_text.hpp"
#include "value/datetime/infinity.hpp"
#include "value/decimal.hpp"
#include "value/errors.hpp"
#include "value/unicode.hpp"
#include "value/variant.hpp"

namespace mergelint {
namespace {

std::string float_text(const Value& value) {
  const double number = value.as_double();
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number < 0 ? "-Infinity" : "Infinity";
  return value.is_single() ? fmt::format("{}", static_cast<float>(number)) : fmt::format("{}", number);
}

std::string string_literal(Dialect dialect, std::string_view text) {
  const LiteralForms& forms = literal_forms(dialect);
  const bool escapes = lexicon(dialect).backslash_escapes;
  std::string sql(character_count(text) == std::ssize(text) ? "" : forms.unicode_prefix);
  sql += '\'';
  for (const char c : text) {
    if (c == '\'') {
      sql += forms.doubles_quotes ? "''" : "\\'";
    } else if (escapes && (c == '\\' || c == '\n' || c == '\r')) {
      sql += '\\';
      sql += c == '\\' ? c : (c == '\n' ? 'n' : 'r');
    } else {
      sql += c;
    }
  }
  return sql + '\'';
}

std::string float_literal(Dialect dialect, const Value& value, const Type& type) {
  std::string text = float_text(value);
  // Without quotes, -0 would be the integer 0.
  const bool finite = std::isfinite(value.as_double()) && text != "-0";
  if (finite && type.kind == TypeKind::Float) return text;
  return fmt::format("CAST({} AS {})", finite ? text : string_literal(dialect, text),
                     type_sql(dialect, type_of(dialect, value)));
}

std::string variant_literal(Dialect dialect, const Value& value, const Type& type) {
  const LiteralForms& forms = literal_forms(dialect);
  const std::vector<Value>& elements = value.as_variant().elements;
  const bool is_typed_array = has_shape(value, VariantShape::Array) && !semantics(dialect).variant_arrays &&
                              (type.name == "array" || (!elements.empty() && elements[0].kind() != TypeKind::Variant));
  if (!is_typed_array) return fill_in(forms.json, string_literal(dialect, to_json(value)));
  const auto items = transformed(elements, [&](const Value& element) { return sql_literal(dialect, element); });
  return fill_in(forms.array, fmt::join(items, ", "));
}

Type integer_type(Dialect dialect, int64_t number) {
  const int digits = number == static_cast<int32_t>(number) ? 10 : 19;
  return {TypeKind::Integer, std::max(digits, semantics(dialect).integer_literal_digits), 0};
}

Type variant_type(Dialect dialect, const Value& value) {
  const std::vector<Value>& elements = value.as_variant().elements;
  if (!elements.empty() && elements[0].kind() != TypeKind::Variant && !semantics(dialect).variant_arrays) {
    return {.kind = TypeKind::Variant, .name = "array"};
  }
  return {TypeKind::Variant};
}

/// With nothing after it only in a session that is in UTC.
std::string zoned_text(const Value& value) {
  if (value.is_local_instant()) return timestamp_text(value.wall_clock());
  const TimeZone zone = value.printed_zone();
  const int64_t offset = zone.offset_at(value.as_micros());
  std::string text = timestamp_text(value.as_micros() + offset);
  if (zone == TimeZone()) return text;
  return text + (value.has_own_zone() && zone.is_region() ? " " + zone.name() : offset_text(offset));
}

}  // namespace

std::string to_text(const Value& value) {
  if (is_infinite_date(value)) return value.as_micros() < 0 ? "-infinity" : "infinity";
  switch (value.kind()) {
    case TypeKind::Boolean: return value.as_boolean() ? "true" : "false";
    case TypeKind::Integer: return std::to_string(value.as_integer());
    case TypeKind::Decimal: return decimal_text(value.as_decimal());
    case TypeKind::Float: return float_text(value);
    case TypeKind::Text: return std::string(value.as_text());
    case TypeKind::Binary: return to_upper(to_hexadecimal(value.as_text()));
    case TypeKind::Date: return date_text(value.as_days());
    case TypeKind::Time: return time_text(value.as_micros());
    case TypeKind::Timestamp: return value.is_zoned() ? zoned_text(value) : timestamp_text(value.as_micros());
    case TypeKind::Interval: return interval_text(value.as_interval());
    case TypeKind::Variant: return to_json(value);
    case TypeKind::Unknown:
    case TypeKind::Other: break;
  }
  return "NULL";
}

std::string sql_literal(Dialect dialect, const Value& value, const Type& type) {
  const LiteralForms& forms = literal_forms(dialect);
  const auto typed = [&](std::string_view form) { return fill_in(form, string_literal(dialect, to_text(value))); };
  switch (value.kind()) {
    case TypeKind::Boolean:
      if (semantics(dialect).numeric_booleans) return value.as_boolean() ? "1" : "0";
      return to_upper(to_text(value));
    case TypeKind::Decimal: return semantics(dialect).float_literals ? typed("NUMERIC {}") : to_text(value);
    case TypeKind::Float: return float_literal(dialect, value, type);
    case TypeKind::Text:
      if (type.name != "uuid" || semantics(dialect).untyped_string_literals) return typed("{}");
      return typed("UUID {}");
    case TypeKind::Binary: return typed(forms.hexadecimal);
    case TypeKind::Date: return typed(forms.date);
    case TypeKind::Time: return typed(forms.time);
    case TypeKind::Timestamp:
      return typed((type.kind == TypeKind::Timestamp ? type.zoned : value.is_zoned()) ? forms.zoned_timestamp
                                                                                      : forms.timestamp);
    case TypeKind::Interval: return typed("INTERVAL {}");
    case TypeKind::Variant: return variant_literal(dialect, value, type);
    default: return to_text(value);
  }
}

Value parse_number(Dialect dialect, std::string_view text) {
  const Semantics& engine = semantics(dialect);
  std::string digits(text);
  std::erase(digits, '_');
  const bool has_exponent = digits.find_first_of("eE") != std::string::npos;
  const bool is_whole = !has_exponent && digits.find('.') == std::string::npos;
  if (is_whole || (has_exponent ? engine.exact_exponent_literals : !engine.float_literals)) {
    if (const std::optional<Decimal> number = parse_decimal(digits)) {
      // Its digits lie past the 38th place, so a float is nearer.
      if (has_exponent && number->scale >= max_decimal_digits && parse_double(digits).value_or(0) != to_double(*number))
        return Value::floating(parse_double(digits).value_or(0));
      // Engines whose integers are all decimals also drop a literal's needless zeros.
      if (engine.integer_literal_digits == max_decimal_digits) return exact_value(trimmed(*number));
      return is_whole ? exact_value(*number) : Value::decimal(*number);
    }
    if (engine.unbounded_decimals && !has_exponent) throw_unmodelled("the number", text);
  }
  if (const std::optional<double> number = parse_double(digits)) return Value::floating(*number);
  throw_unmodelled("the number", text);
}

Type type_of(Dialect dialect, const Value& value) {
  switch (value.kind()) {
    case TypeKind::Integer: return integer_type(dialect, value.as_integer());
    case TypeKind::Decimal: {
      if (semantics(dialect).unbounded_decimals) return {TypeKind::Decimal};
      const Decimal number = value.as_decimal();
      return {TypeKind::Decimal, std::max(digit_count(number.unscaled), number.scale), number.scale};
    }
    case TypeKind::Float: return {TypeKind::Float, value.is_single() ? 7 : -1};
    case TypeKind::Timestamp: {
      Type type = default_type(dialect, TypeKind::Timestamp);
      type.zoned = value.is_zoned();
      if (value.as_micros() % 1000 != 0) type.precision = std::max(type.precision, 6);
      return type;
    }
    case TypeKind::Interval: return {TypeKind::Interval, -1, value.as_interval().micros == 0 ? 0 : -1};
    case TypeKind::Variant: return variant_type(dialect, value);
    default: return default_type(dialect, value.kind());
  }
}

}  // namespace mergelint
