#include "value/cast.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "dialect/casts.hpp"
#include "dialect/quirks.hpp"
#include "dialect/semantics.hpp"
#include "dialect/word_list.hpp"
#include "text/encoding.hpp"
#include "text/split.hpp"
#include "value/budget.hpp"
#include "value/datetime/calendar.hpp"
#include "value/datetime/date_format.hpp"
#include "value/datetime/date_parts.hpp"
#include "value/datetime/infinity.hpp"
#include "value/decimal.hpp"
#include "value/errors.hpp"
#include "value/unicode.hpp"
#include "value/variant.hpp"

namespace mergelint {
namespace {

/// Whether it is JSON with no order of keys, no fraction and no control character to choose a spelling for.
bool has_one_compact_text(const Value& json) {
  if (json.kind() != TypeKind::Variant) return false;
  const VariantNode& node = json.as_variant();
  if (node.scalar.kind() == TypeKind::Text)
    return std::ranges::all_of(node.scalar.as_text(), [](char c) { return static_cast<unsigned char>(c) >= ' '; });
  return node.scalar.kind() <= TypeKind::Integer && node.members.size() <= 1 &&
         std::ranges::all_of(node.members, has_one_compact_text, &VariantMember::value) &&
         std::ranges::all_of(node.elements, has_one_compact_text);
}

bool has_exponent(std::string_view json) {
  bool in_string = false;
  for (size_t i = 0; i + 1 < json.size(); ++i) {
    if (!in_string && is_digit(json[i]) && to_lower(json[i + 1]) == 'e') return true;
    in_string = in_string != (json[i] == '"');
    if (json[i] == '\\') ++i;
  }
  return false;
}

/// Converts values to one type. Nullopt is the engine's error.
class Caster {
 public:
  Caster(const Type& to, Dialect dialect, CastContext context)
      : to_(to), dialect_(dialect), engine_(semantics(dialect)), context_(context) {}

  std::optional<Value> operator()(const Value& value) const {
    if (value.is_null() || to_.kind == TypeKind::Unknown) return value;
    spend(cost(value));
    if (value.kind() == TypeKind::Variant && to_.kind != TypeKind::Variant && to_.kind != TypeKind::Other) {
      return from_variant(value);
    }
    if (std::optional<Value> non_finite = to_non_finite(value)) return non_finite;
    if (value.kind() == TypeKind::Text && is_read_differently(value.as_text())) unmodelled(value);
    if (is_numeric(to_.kind) && !is_numeric(value.kind())) {
      const CastFacts facts = cast_facts(dialect_);
      if (is_datetime(value.kind()) && (facts.epoch_seconds || function_facts(dialect_).adds_days_to_timestamps))
        unmodelled(value);
      const bool is_blank = value.kind() == TypeKind::Text && without_trailing_blanks(value.as_text()).empty();
      if (is_blank && facts.blank_is_zero && to_.kind != TypeKind::Decimal) return (*this)(Value::integer(0));
    }
    switch (to_.kind) {
      case TypeKind::Boolean: return to_boolean(value);
      case TypeKind::Integer: return to_integer(value);
      case TypeKind::Decimal: return to_decimal(value);
      case TypeKind::Float: return to_float(value);
      case TypeKind::Text: return to_bounded_text(value);
      case TypeKind::Binary: return to_binary(value);
      case TypeKind::Date:
      case TypeKind::Timestamp: return to_datetime(value);
      case TypeKind::Time: return to_time(value);
      case TypeKind::Interval: return to_interval(value);
      case TypeKind::Variant: return to_container(value);
      case TypeKind::Unknown:
      case TypeKind::Other: break;
    }
    if (const unsigned bits = unsigned_bits(to_.name); bits > 0) {
      const std::optional<Value> whole = Caster({TypeKind::Integer, max_decimal_digits, 0}, dialect_, context_)(value);
      return whole && whole->as_decimal().unscaled >> bits == 0 ? whole : std::nullopt;
    }
    if (context_ == CastContext::Expression) throw_unmodelled("a cast to the type", to_.name);
    return value;
  }

 private:
  uint64_t cost(const Value& value) const {
    const TypeKind from = value.kind();
    if (from == TypeKind::Text || from == TypeKind::Binary) return (from == to_.kind ? 8 : 64) + value.as_text().size();
    // These go by way of text.
    return from != to_.kind && (from == TypeKind::Float || to_.kind == TypeKind::Text) ? 128 : 8;
  }

  [[noreturn]] void unmodelled(const Value& value) const {
    throw_unmodelled(fmt::format("a cast to {} of the {}", kind_name(to_.kind), kind_name(value.kind())),
                     to_text(value));
  }

  /// Spellings that some engines take and others refuse: `1_000`, `0x1F`, and for the strict ones ` 1`.
  bool is_read_differently(std::string_view text) const {
    const std::string_view bare = trim(text);
    const bool is_strict = engine_.coercion == Coercion::Strict;
    if (to_.kind == TypeKind::Date) return is_strict && bare.find(':') != std::string_view::npos;
    if (!is_numeric(to_.kind) || bare.empty()) return false;
    if (to_.kind == TypeKind::Float && !cast_facts(dialect_).other_floats.empty() && is_letter(bare.back()) &&
        (is_listed("d f", to_lower(bare.substr(bare.size() - 1))) || is_listed("nan infinity", to_lower(bare))))
      return !is_listed("NaN Infinity", bare);
    const bool is_grouped = bare.find('_') != std::string_view::npos && is_digit(bare[0]) && is_digit(bare.back());
    const bool has_base = is_listed("0x 0o 0b", to_lower(bare.substr(bare[0] == '-' || bare[0] == '+' ? 1 : 0, 2)));
    return ((is_grouped || has_base) && !cast_facts(dialect_).other_numbers.empty()) || (is_strict && bare != text);
  }

  std::optional<Value> from_variant(const Value& value) const {
    const bool as_json = to_.kind == TypeKind::Text && !engine_.variant_casts_unwrap;
    if (is_container(value)) {
      // Each engine spaces and orders it in its own way.
      if (as_json && (engine_.float_text != FloatText::ShortestWithPoint || !has_one_compact_text(value)))
        unmodelled(value);
      return to_.kind == TypeKind::Text ? (*this)(Value::text(to_json(value))) : std::nullopt;
    }
    const Value scalar = unwrap(value);
    const bool is_fractional =
        scalar.kind() == TypeKind::Float || (scalar.kind() == TypeKind::Decimal && scalar.as_decimal().scale > 0);
    if (to_.kind == TypeKind::Text && is_fractional && engine_.float_text == FloatText::Unmodelled) unmodelled(value);
    if (as_json) return (*this)(Value::text(to_json(value)));
    return (*this)(engine_.epoch_text && is_datetime(to_.kind) && is_exact(scalar.kind()) ? Value::text(to_text(scalar))
                                                                                          : scalar);
  }

  std::optional<Value> to_boolean(const Value& value) const {
    if (value.kind() == TypeKind::Boolean) return value;
    if (is_numeric(value.kind())) return Value::boolean(value.as_double() != 0);
    if (value.kind() != TypeKind::Text) return std::nullopt;
    const CastFacts facts = cast_facts(dialect_);
    const std::string word = to_lower(facts.trims_words ? trim(value.as_text()) : value.as_text());
    if (is_listed(facts.true_words, word)) return Value::boolean(true);
    if (is_listed(facts.false_words, word)) return Value::boolean(false);
    return std::nullopt;
  }

  std::optional<Decimal> exact_number(const Value& value) const {
    if (is_exact(value.kind())) return value.as_decimal();
    if (value.kind() == TypeKind::Boolean) return Decimal{value.as_boolean() ? 1 : 0, 0};
    if (value.kind() != TypeKind::Float && value.kind() != TypeKind::Text) return std::nullopt;
    const FloatDigits digits =
        value.kind() == TypeKind::Float ? cast_facts(dialect_).float_digits : FloatDigits::Shortest;
    if (digits == FloatDigits::Scaled && to_.scale >= 0) {
      const double product = value.as_double() * static_cast<double>(power_of_ten(to_.scale));
      const double scaled =
          std::round(value.is_single() && std::abs(product) < 1e38 ? static_cast<float>(product) : product);
      const std::optional<Decimal> whole = parse_decimal(fmt::format("{:.0f}", scaled));
      return whole ? std::optional(Decimal{whole->unscaled, to_.scale}) : std::nullopt;
    }
    const bool shortens = digits == FloatDigits::Fifteen;
    const std::string text =
        shortens ? fmt::format("{:.{}g}", value.as_double(), value.is_single() ? 6 : 15) : to_text(value);
    const std::optional<Decimal> number = parse_decimal(trim(text));
    if (!number && engine_.unbounded_decimals && to_.kind == TypeKind::Decimal && parse_double(text)) unmodelled(value);
    return number;
  }

  bool holds_integer(Int128 number) const {
    if (to_.precision < 0 || to_.precision > 19) return true;
    if (to_.precision > 10) return fits_int64(number);
    if (to_.precision > 5) return number == static_cast<int32_t>(number);
    if (to_.precision > 3) return number == static_cast<int16_t>(number);
    return engine_.unsigned_tinyint ? number >= 0 && number <= 255 : number >= -128 && number <= 127;
  }

  std::optional<Value> to_integer(const Value& value) const {
    if (value.kind() == TypeKind::Integer) return holds_integer(value.as_integer()) ? value : std::optional<Value>();
    if (value.kind() == TypeKind::Text && !engine_.integer_text_may_have_fraction &&
        value.as_text().find_first_of(".eE") != std::string_view::npos) {
      return std::nullopt;
    }
    const bool is_float = value.kind() == TypeKind::Float;
    Rounding rounding = is_float && engine_.rounds_floats_to_even ? Rounding::HalfEven : Rounding::HalfAway;
    if (engine_.cast_to_integer_truncates) rounding = Rounding::TowardZero;
    std::optional<Decimal> number =
        is_float ? parse_decimal(fmt::format("{:.20f}", value.as_double())) : exact_number(value);
    if (number) number = rescale(*number, 0, rounding);
    if (!number || !holds_integer(number->unscaled)) return std::nullopt;
    return exact_value(*number);
  }

  std::optional<Value> to_decimal(const Value& value) const {
    std::optional<Decimal> number = exact_number(value);
    if (number && to_.precision >= 0) {
      number = rescale(*number, to_.scale);
      if (!number && to_.precision > max_decimal_digits) unmodelled(value);
      if (number && digit_count(number->unscaled) > to_.precision - std::min(to_.scale, 0)) return std::nullopt;
    }
    if (!number) return std::nullopt;
    return Value::decimal(engine_.trims_decimals ? trimmed(*number) : *number);
  }

  std::optional<Value> to_float(const Value& value) const {
    std::optional<double> number;
    if (is_numeric(value.kind())) number = value.as_double();
    if (value.kind() == TypeKind::Boolean) number = value.as_boolean() ? 1 : 0;
    if (value.kind() == TypeKind::Text) number = parse_double(trim(value.as_text()));
    if (!number) return std::nullopt;
    if (to_.precision != 7) return Value::floating(*number);
    if (std::isfinite(*number) && std::abs(*number) > std::numeric_limits<float>::max()) return std::nullopt;
    return Value::single(static_cast<float>(*number));
  }

  std::string float_text(const Value& value) const {
    const FloatText style = engine_.float_text;
    std::string text = to_text(value);
    const double size = std::abs(value.as_double());
    const bool is_shortest = style == FloatText::Shortest || style == FloatText::ShortestWithPoint;
    if (is_shortest && !value.is_single() && std::isfinite(size) && size >= 1e15) {
      // Only one of the two engines still writes all the digits below 1e16.
      if (size < 1e16 && style == FloatText::Shortest) unmodelled(value);
      return fmt::format("{}{}", value.as_double(), size < 1e16 ? ".0" : "");
    }
    const bool is_plain = size == 0 || (is_shortest ? size < (value.is_single() ? 1e6 : 1e15)
                                                    : size >= 1e-3 && size < 1e6 && text.size() <= 7);
    if (!is_plain || style == FloatText::Unmodelled) unmodelled(value);
    const bool has_point = style == FloatText::ShortestWithPoint || style == FloatText::RoundedWithPoint;
    if (has_point && text.find_first_of(".e") == std::string::npos) text += ".0";
    return text;
  }

  std::string text_of(const Value& value) const {
    switch (value.kind()) {
      case TypeKind::Boolean:
        if (engine_.numeric_booleans) return value.as_boolean() ? "1" : "0";
        return to_text(value);
      case TypeKind::Decimal: {
        std::string text = to_text(value);
        const size_t first = text.starts_with('-') ? 1 : 0;
        if (function_facts(dialect_).omits_leading_zero && text.compare(first, 2, "0.") == 0) text.erase(first, 1);
        return text;
      }
      case TypeKind::Float: return float_text(value);
      case TypeKind::Binary:
        if (engine_.hexadecimal_binary_casts) return to_text(value);
        if (engine_.coercion == Coercion::OnAssignment) return "\\x" + to_hexadecimal(value.as_text());
        if (!is_utf8(value.as_text())) unmodelled(value);
        return std::string(value.as_text());
      case TypeKind::Timestamp:
        if (function_facts(dialect_).timestamp_text_varies) unmodelled(value);
        return timestamp_text(value.wall_clock(), engine_.timestamp_text_digits) +
               (value.is_zoned() ? zone_suffix(value, dialect_) : "");
      case TypeKind::Interval:
        // Engines differ in how they write months and signs.
        if (!quirks(dialect_).splits_intervals || value.as_interval().months != 0 || value.as_interval().days < 0 ||
            value.as_interval().micros < 0)
          unmodelled(value);
        return to_text(value);
      case TypeKind::Time:
        if (function_facts(dialect_).timestamp_text_varies) unmodelled(value);
        return to_text(value);
      default: return to_text(value);
    }
  }

  std::optional<Value> to_uuid(std::string_view text) const {
    std::string digits = to_lower(text);
    std::erase_if(digits, [](char c) { return c == '-' || c == '{' || c == '}'; });
    if (digits.size() != 32 || !from_hexadecimal(digits)) return std::nullopt;
    for (const size_t at : {8U, 13U, 18U, 23U}) digits.insert(at, 1, '-');
    return Value::text(engine_.ignores_case ? to_upper(digits) : digits);
  }

  std::optional<Value> to_bounded_text(const Value& value) const {
    if (value.kind() != TypeKind::Text) {
      const std::string text = text_of(value);
      const bool is_too_long = to_.precision >= 0 && character_count(text) > to_.precision;
      if (is_too_long && to_.narrow && value.kind() == TypeKind::Integer && context_ == CastContext::Expression)
        unmodelled(value);
      if (is_too_long && is_numeric(value.kind()) && !function_facts(dialect_).cuts_numbers) return std::nullopt;
      return to_bounded_text(Value::text(text));
    }
    std::string_view text = value.as_text();
    if (!to_.name.empty()) return to_uuid(text);
    if (text.empty() && engine_.empty_string_is_null) return Value();
    if (!to_.padded && (to_.precision < 0 || std::ssize(text) <= to_.precision)) return value;
    if (to_.precision >= 0) {
      const bool only_blanks_past_end = character_count(without_trailing_blanks(text)) <= to_.precision;
      const bool cuts = engine_.cast_truncates_text && (context_ == CastContext::Expression || only_blanks_past_end);
      if (!cuts && character_count(text) > to_.precision) return std::nullopt;
      text = first_characters(text, to_.precision);
    }
    if (!to_.padded) return Value::text(text);
    if (!engine_.char_keeps_padding || to_.precision < 0) return Value::text(without_trailing_blanks(text));
    return Value::text(std::string(text).append(static_cast<size_t>(to_.precision - character_count(text)), ' '));
  }

  std::optional<Value> to_binary(const Value& value) const {
    if (value.kind() == TypeKind::Binary) return value;
    if (value.kind() != TypeKind::Text) unmodelled(value);
    const std::string_view text = value.as_text();
    const bool prefixed = engine_.coercion == Coercion::OnAssignment && text.starts_with("\\x");
    if (engine_.hexadecimal_binary_casts || prefixed) {
      const std::optional<std::string> bytes = from_hexadecimal(text.substr(prefixed ? 2 : 0));
      return bytes ? Value::binary(*bytes) : std::optional<Value>();
    }
    if (text.find('\\') != std::string_view::npos) unmodelled(value);
    return Value::binary(text);
  }

  int64_t at_precision(int64_t micros, bool is_time = false) const {
    if (!to_.name.empty()) {
      const int64_t ticks = (floor_modulo(micros, micros_per_second) * 300 + micros_per_second / 2) / micros_per_second;
      return floor_divide(micros, micros_per_second) * micros_per_second + (ticks * 10 + 1) / 3 * 1000;
    }
    if (to_.precision < 0 || to_.precision >= 6) return micros;
    const auto step = static_cast<int64_t>(power_of_ten(6 - to_.precision));
    const int origin = is_time ? 0 : cast_facts(dialect_).rounding_origin;
    const bool ties_go_down = origin != 0 && micros < *days_since_epoch({origin}) * micros_per_day;
    return floor_divide(micros + (engine_.rounds_timestamps ? step / 2 - (ties_go_down ? 1 : 0) : 0), step) * step;
  }

  /// Snowflake picks the unit by the number's size: the largest in which it stays before the year 2970.
  static int64_t epoch_micros(Int128 count) {
    const Int128 size = count < 0 ? -count : count;
    constexpr Int128 most_seconds = 31'536'000'000;
    if (size < most_seconds * 1000) return checked_micros(count * (size < most_seconds ? micros_per_second : 1000));
    return checked_micros(size < most_seconds * micros_per_second ? count : count / 1000);
  }

  std::optional<Value> timestamp_in_text(std::string_view text) const {
    if (engine_.epoch_text && text.find_first_of(".eE") == std::string_view::npos) {
      if (const std::optional<Decimal> count = parse_decimal(text)) {
        return Value::timestamp(epoch_micros(count->unscaled), to_.zoned);
      }
    }
    constexpr size_t date_size = 10;
    if (context_ == CastContext::Expression && text.find('T') == date_size && !cast_facts(dialect_).reads_t)
      return std::nullopt;
    std::optional<WrittenTimestamp> written = parse_local_datetime(text, dialect_);
    if (!written) written = parse_timestamp(text);
    if (!written) return std::nullopt;
    if (to_.zoned && written->zone) return at_wall_clock(written->wall_clock, *written->zone);
    return Value::timestamp(written->wall_clock);
  }

  Value to_zoned(const Value& moment) const {
    const Value zoned = moment.is_zoned() ? moment : at_wall_clock(moment.as_micros(), SessionTimeZone::current());
    const int64_t instant = checked_micros(at_precision(zoned.as_micros()));
    if (engine_.kept_zone == KeptZone::None || to_.local) return Value::timestamp(instant, true);
    const bool keeps_region = engine_.kept_zone == KeptZone::Region;
    return Value::timestamp(instant, keeps_region ? zoned.zone() : TimeZone::fixed(zoned.zone().offset_at(instant)));
  }

  std::optional<Value> to_datetime(const Value& value) const {
    std::optional<Value> moment;
    if (is_datetime(value.kind())) moment = value;
    if (value.kind() == TypeKind::Text) moment = timestamp_in_text(value.as_text());
    if (is_numeric(value.kind()) && engine_.coercion == Coercion::Lenient) {
      if (!cast_facts(dialect_).epoch_seconds || !is_exact(value.kind())) unmodelled(value);
      if (to_.kind == TypeKind::Timestamp)
        moment = Value::timestamp(add_interval(0, make_interval(value.as_decimal(), DatePart::Second)), to_.zoned);
    }
    if (!moment) return std::nullopt;
    if (to_.kind == TypeKind::Date) return Value::date(day_of(moment->wall_clock()));
    return to_.zoned ? to_zoned(*moment) : Value::timestamp(checked_micros(at_precision(moment->wall_clock())));
  }

  std::optional<Value> to_time(const Value& value) const {
    std::optional<int64_t> micros;
    if (value.kind() == TypeKind::Time || value.kind() == TypeKind::Timestamp) micros = value.wall_clock();
    if (value.kind() == TypeKind::Text) micros = parse_time(value.as_text());
    if (value.kind() == TypeKind::Interval) unmodelled(value);
    return micros ? Value::time(time_of_day(at_precision(*micros, true))) : std::optional<Value>();
  }

  std::optional<Value> to_interval(const Value& value) const {
    if (value.kind() == TypeKind::Interval) return value;
    if (value.kind() != TypeKind::Text) unmodelled(value);
    const std::optional<Interval> span = parse_interval(value.as_text());
    return span ? Value::interval(*span) : std::optional<Value>();
  }

  /// An infinite date, or a decimal's NaN, which is held as a float. Nullopt for any other value.
  std::optional<Value> to_non_finite(const Value& value) const {
    const std::string_view word = value.kind() == TypeKind::Text ? trim(value.as_text()) : "";
    if (to_.kind == TypeKind::Decimal && engine_.unbounded_decimals && quirks(dialect_).orders_nan &&
        (is_nan(value) || equals_ignoring_case(word, "nan")))
      return Value::floating(std::numeric_limits<double>::quiet_NaN());
    if (is_infinite_date(value)) {
      if (to_.kind == TypeKind::Text && to_.precision < 0) return Value::text(to_text(value));
      if (!is_datetime(to_.kind)) unmodelled(value);
      return infinite_date(to_.kind, value.as_micros() < 0);
    }
    const bool is_negative = word.starts_with('-');
    if (!is_datetime(to_.kind) || !engine_.infinite_dates ||
        !equals_ignoring_case(word.substr(is_negative ? 1 : 0), "infinity"))
      return std::nullopt;
    return infinite_date(to_.kind, is_negative);
  }

  /// Only `{a,b}` without quotes. The type of the items is not known, so those that look like numbers are numbers.
  Value array_in_text(const Value& value) const {
    const std::string_view text = value.as_text();
    if (!text.starts_with('{') || text.find_first_of("{}\"\\", 1) != text.size() - 1 || !text.ends_with('}'))
      unmodelled(value);
    std::vector<Value> items;
    if (text.size() == 2) return make_array({});
    for (const std::string_view item : split(text.substr(1, text.size() - 2), ",")) {
      const std::optional<Decimal> number = parse_decimal(trim(item));
      if (trim(item).empty() || equals_ignoring_case(trim(item), "null")) unmodelled(value);
      items.push_back(number ? exact_value(*number) : Value::text(trim(item)));
    }
    return make_array(std::move(items));
  }

  std::optional<Value> to_container(const Value& value) const {
    if (to_.name.empty()) {
      const bool parses = value.kind() == TypeKind::Text && !engine_.variant_casts_wrap;
      // Of PostgreSQL's two types for JSON, only one writes such a number out.
      if (parses && engine_.unbounded_decimals && has_exponent(value.as_text())) unmodelled(value);
      return parses ? parse_json(value.as_text()) : to_variant(value);
    }
    const bool wants_array = to_.name == "array";
    if (has_shape(value, wants_array ? VariantShape::Array : VariantShape::Object)) return value;
    if (wants_array && value.kind() == TypeKind::Text && quirks(dialect_).array_literals) return array_in_text(value);
    const bool is_other_json = wants_array && value.kind() == TypeKind::Variant;
    if (!engine_.variant_arrays && is_other_json)
      return has_shape(value, VariantShape::Null) ? Value() : std::optional<Value>();
    if (!engine_.variant_arrays) unmodelled(value);
    if (has_shape(value, VariantShape::Null)) return Value();
    return wants_array ? make_array({to_variant(value)}) : std::optional<Value>();
  }

  const Type& to_;
  Dialect dialect_;
  const Semantics& engine_;
  CastContext context_;
};

/// Whether a glance shows that the cast would give the value back. Most casts are of values that have the type already.
bool is_plainly_of(const Value& value, const Type& type) {
  if (value.is_null() || type.kind == TypeKind::Unknown) return true;
  if (value.kind() != type.kind) return false;
  switch (type.kind) {
    case TypeKind::Boolean: return true;
    case TypeKind::Integer: return type.precision > 10 || (value.as_integer() >= 0 && value.as_integer() <= 127);
    case TypeKind::Variant: return type.name.empty();
    case TypeKind::Text: {
      const auto size = std::ssize(value.as_text());
      return size > 0 && !type.padded && type.name.empty() && (type.precision < 0 || size <= type.precision);
    }
    default: return false;
  }
}

Value cast_or_throw(const Value& value, const Type& to, Dialect dialect, CastContext context) {
  if (is_plainly_of(value, to)) return value;
  if (std::optional<Value> result = Caster(to, dialect, context)(value)) return *std::move(result);
  std::string_view problem = "cannot be converted to";
  if (to.kind == TypeKind::Text && to.name.empty()) problem = "is too long for";
  if (is_numeric(to.kind) && is_numeric(value.kind())) problem = "is out of range for";
  const bool bad_json = to.kind == TypeKind::Variant && to.name.empty();
  throw_bad_value(fmt::format("{} {} {}", quoted_excerpt(to_text(value)), problem, type_sql(dialect, to)), bad_json);
}

/// Of two values of different kinds, the one with the lower rank is converted.
int coercion_rank(TypeKind kind) {
  if (kind == TypeKind::Variant) return 0;
  if (kind == TypeKind::Text) return 1;
  if (is_numeric(kind)) return 2;
  return is_datetime(kind) ? 3 : 4;
}

}  // namespace

Value cast(const Value& value, const Type& to, Dialect dialect) {
  return cast_or_throw(value, to, dialect, CastContext::Expression);
}

std::optional<Value> try_cast(const Value& value, const Type& to, Dialect dialect) {
  return Caster(to, dialect, CastContext::Expression)(value);
}

Value assignment_cast(const Value& value, const Type& column, Dialect dialect) {
  return cast_or_throw(value, column, dialect, CastContext::Assignment);
}

int compare_coerced(const Value& a, const Value& b, Dialect dialect) {
  const int rank = coercion_rank(a.kind());
  if (rank == coercion_rank(b.kind()) || a.is_null() || b.is_null()) return compare(a, b);
  if (rank > coercion_rank(b.kind())) return -compare_coerced(b, a, dialect);
  if (a.kind() == TypeKind::Variant && !has_shape(a, VariantShape::Scalar)) return compare(a, b);
  const TypeKind kind = b.kind() == TypeKind::Integer ? TypeKind::Decimal : b.kind();
  return compare(cast(unwrap(a), {.kind = kind, .zoned = b.is_zoned()}, dialect), b);
}

}  // namespace mergelint
