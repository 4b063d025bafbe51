#include "engine/load/cells.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "dialect/word_list.hpp"
#include "engine/load/notation.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "value/cast.hpp"
#include "value/datetime/calendar.hpp"
#include "value/datetime/date_parts.hpp"
#include "value/decimal.hpp"
#include "value/errors.hpp"
#include "value/variant.hpp"

namespace mergelint::engine {
namespace {

/// Empty for a cell that is not a text or a JSON string.
std::string_view text_in(const Value& cell) {
  const Value& scalar = cell.kind() == TypeKind::Variant ? cell.as_variant().scalar : cell;
  return scalar.kind() == TypeKind::Text ? trim(scalar.as_text()) : "";
}

bool stands_for_null(std::string_view text) { return text.empty() || equals_ignoring_case(text, "null"); }

/// The decimal mark that some cell needs in order to be a number. A point wins, as `1,5` may also be a list.
char decimal_mark_shown(const Records& records) {
  char shown = 0;
  for (const Records::Column& column : records.columns) {
    for (const Value& cell : column.cells) {
      const std::string_view text = text_in(cell);
      if (text.find_first_of(".,") == std::string_view::npos) continue;
      const bool with_point = plain_number(text, '.').has_value();
      if (with_point == plain_number(text, ',').has_value()) continue;
      if (with_point) return '.';
      shown = ',';
    }
  }
  return shown;
}

/// Throws BadCell if some date could be read both ways, and none shows which is meant.
bool is_day_first(const std::vector<Value>& cells) {
  std::optional<size_t> uncertain;
  for (size_t i = 0; i < cells.size(); ++i) {
    if (text_in(cells[i]).find('-') == 4) continue;
    const std::optional<std::string> day_first = iso_datetime(text_in(cells[i]), true);
    const std::optional<std::string> month_first = iso_datetime(text_in(cells[i]), false);
    if (day_first.has_value() != month_first.has_value()) return day_first.has_value();
    if (day_first != month_first && !uncertain) uncertain = i;
  }
  if (!uncertain) return true;
  throw BadCell{*uncertain, quoted_excerpt(text_in(cells[*uncertain])) +
                                " may have the day or the month first; write dates as YYYY-MM-DD"};
}

Value read_datetime(std::string_view text, const Type& type, bool day_first) {
  const std::optional<std::string> iso = iso_datetime(text, day_first);
  const std::optional<WrittenTimestamp> written = iso ? parse_timestamp(*iso) : std::nullopt;
  if (!written)
    throw_bad_value(fmt::format("{} is not a {}; write it as YYYY-MM-DD", quoted_excerpt(text), kind_name(type.kind)));
  return type.zoned && written->zone ? at_wall_clock(written->wall_clock, *written->zone)
                                     : Value::timestamp(written->wall_clock);
}

bool has_zone(const Value& cell) {
  const std::string_view text = text_in(cell);
  const size_t clock = text.find(':');
  return clock != std::string_view::npos && text.find_first_of("+-Zz", clock) != std::string_view::npos;
}

TypeKind wider_kind(TypeKind a, TypeKind b) {
  if (a == TypeKind::Unknown || b == TypeKind::Unknown || a == b) return std::max(a, b);
  if ((is_numeric(a) && is_numeric(b)) || (is_datetime(a) && is_datetime(b))) return std::max(a, b);
  return a == TypeKind::Variant || b == TypeKind::Variant ? TypeKind::Variant : TypeKind::Text;
}

}  // namespace

CellReader::CellReader(const Records& records, Dialect dialect)
    : dialect_(dialect),
      decimal_mark_(records.separator == 0 || records.separator == ',' ? '.' : decimal_mark_shown(records)) {}

TypeKind CellReader::kind_of_cell(const Value& cell) const {
  const Value scalar = unwrap(cell);
  if (scalar.kind() != TypeKind::Text) return scalar.kind();
  const std::string_view text = trim(scalar.as_text());
  if (stands_for_null(text)) return TypeKind::Unknown;
  const bool is_from_json = cell.kind() == TypeKind::Variant;
  if (!is_from_json && is_listed("true false", to_lower(text))) return TypeKind::Boolean;
  if (const auto number = plain_number(text, decimal_mark_ == 0 ? '.' : decimal_mark_)) {
    const bool is_code = text.starts_with('+') || (text.size() > 1 && text[0] == '0' && is_digit(text[1]));
    if (is_from_json || is_code || !parse_decimal(*number)) return TypeKind::Text;
    return number->find_first_of(".eE") == std::string::npos ? TypeKind::Integer : TypeKind::Decimal;
  }
  if (!iso_datetime(text, true) && !iso_datetime(text, false)) return TypeKind::Text;
  return text.find(':') == std::string_view::npos ? TypeKind::Date : TypeKind::Timestamp;
}

Type CellReader::infer_type(const std::vector<Value>& cells) const {
  TypeKind kind = TypeKind::Unknown;
  for (const Value& cell : cells) kind = wider_kind(kind, kind_of_cell(cell));
  Type type = default_type(dialect_, kind == TypeKind::Unknown ? TypeKind::Text : kind);
  if (kind == TypeKind::Timestamp) {
    type.precision = std::max(type.precision, 6);
    type.zoned = std::ranges::any_of(cells, has_zone);
  }
  if (!is_exact(kind)) return type;
  int scale = 0;
  int whole_digits = 0;
  for (const Value& number : read(cells, {TypeKind::Decimal})) {
    if (number.is_null()) continue;
    scale = std::max(scale, number.as_decimal().scale);
    whole_digits = std::max(whole_digits, digit_count(number.as_decimal().unscaled) - number.as_decimal().scale);
  }
  if (whole_digits + scale > max_decimal_digits) return {TypeKind::Float};
  if (scale == 0 && whole_digits < 19) return default_type(dialect_, TypeKind::Integer);
  return {TypeKind::Decimal, max_decimal_digits, scale};
}

std::optional<size_t> CellReader::stray_text(const std::vector<Value>& cells) const {
  std::optional<size_t> first;
  ptrdiff_t lead_of_others = 0;
  for (size_t i = 0; i < cells.size(); ++i) {
    const TypeKind kind = kind_of_cell(cells[i]);
    if (kind == TypeKind::Text && !first) first = i;
    if (kind != TypeKind::Unknown) lead_of_others += kind == TypeKind::Text ? -1 : 1;
  }
  return lead_of_others > 0 ? first : std::nullopt;
}

Value CellReader::read_number(std::string_view text, const Type& type) const {
  const std::optional<std::string> plain = plain_number(text, decimal_mark_ == 0 ? '.' : decimal_mark_);
  if (plain && decimal_mark_ == 0 && text.find(',') != std::string_view::npos) {
    throw_bad_value(fmt::format("the comma in {} may mark decimals or thousands; write it with a point or with neither",
                                quoted_excerpt(text)));
  }
  if (type.kind == TypeKind::Float) return Value::text(plain ? *plain : text);
  const std::optional<Decimal> number = plain ? parse_decimal(*plain) : std::nullopt;
  if (!number) throw_bad_value(quoted_excerpt(text) + " is not a number");
  return Value::decimal(*number);
}

Value CellReader::read_cell(const Value& cell, const Type& type, bool day_first) const {
  if (type.kind == TypeKind::Variant) {
    if (cell.kind() != TypeKind::Text) return cell;
    return text_in(cell).empty() ? Value() : parse_json(cell.as_text()).value_or(cell);
  }
  Value scalar = unwrap(cell);
  if (scalar.is_null() || type.kind == TypeKind::Unknown || type.kind == TypeKind::Other) return scalar;
  if (type.kind == TypeKind::Text) return scalar.kind() == TypeKind::Text ? scalar : Value::text(to_text(scalar));
  const std::string written = to_text(scalar);
  const std::string_view text = trim(written);
  if (stands_for_null(text)) return {};
  if (is_datetime(type.kind)) return read_datetime(text, type, day_first);
  if (type.kind == TypeKind::Boolean) return cast(Value::text(text), type, default_dialect);
  if (!is_numeric(type.kind)) return Value::text(text);
  Value number = is_numeric(scalar.kind()) ? scalar : read_number(text, type);
  if (type.kind == TypeKind::Integer && cast(number, type, dialect_) != number) {
    throw_bad_value(quoted_excerpt(text) + " is not a whole number");
  }
  return number;
}

std::vector<Value> CellReader::read(const std::vector<Value>& cells, const Type& type) const {
  const bool day_first = is_datetime(type.kind) && is_day_first(cells);
  std::vector<Value> values;
  values.reserve(cells.size());
  try {
    for (const Value& cell : cells) values.push_back(assignment_cast(read_cell(cell, type, day_first), type, dialect_));
  } catch (const SqlError& error) {
    throw BadCell{values.size(), error.what()};
  }
  return values;
}

}  // namespace mergelint::engine
