// Types by name, and their names back.

#include "value/type.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "dialect/casts.hpp"
#include "dialect/semantics.hpp"
#include "dialect/type_names.hpp"
#include "text/ascii.hpp"
#include "value/decimal.hpp"

namespace mergelint {
namespace {

/// Snowflake prints this length for a text that declares none.
constexpr int unbounded_length = 16'777'216;

/// SQL Server and Oracle take no greater length.
constexpr int longest_portable_text = 4000;

Type integer_of(int digits) { return {TypeKind::Integer, digits, 0}; }

Type unsized_type(BaseType base) {
  switch (base) {
    case BaseType::Boolean: return {TypeKind::Boolean};
    case BaseType::Int8: return integer_of(3);
    case BaseType::Int16: return integer_of(5);
    case BaseType::Int32: return integer_of(10);
    case BaseType::Int64: return integer_of(19);
    case BaseType::HugeInt: return integer_of(max_decimal_digits);
    case BaseType::Decimal: return {TypeKind::Decimal};
    case BaseType::Real: return {TypeKind::Float, 7};
    case BaseType::Double: return {TypeKind::Float};
    case BaseType::Char: return {.kind = TypeKind::Text, .padded = true};
    case BaseType::Varchar: return {TypeKind::Text};
    case BaseType::Uuid: return {.kind = TypeKind::Text, .name = "uuid"};
    case BaseType::Binary: return {TypeKind::Binary};
    case BaseType::Date: return {TypeKind::Date};
    case BaseType::Time: return {TypeKind::Time};
    case BaseType::Timestamp: return {TypeKind::Timestamp};
    case BaseType::ZonedTimestamp: return {.kind = TypeKind::Timestamp, .zoned = true};
    case BaseType::LocalTimestamp: return {.kind = TypeKind::Timestamp, .zoned = true, .local = true};
    case BaseType::TickTimestamp: return {.kind = TypeKind::Timestamp, .name = "datetime"};
    case BaseType::Interval: return {TypeKind::Interval};
    case BaseType::Array: return {.kind = TypeKind::Variant, .name = "array"};
    case BaseType::Object: return {.kind = TypeKind::Variant, .name = "object"};
    case BaseType::Json: break;
  }
  return {TypeKind::Variant};
}

BaseType integer_base(int digits) {
  if (digits < 0) return BaseType::Int64;
  if (digits <= 5) return digits <= 3 ? BaseType::Int8 : BaseType::Int16;
  if (digits <= 19) return digits <= 10 ? BaseType::Int32 : BaseType::Int64;
  return BaseType::HugeInt;
}

BaseType base_of(const Type& type) {
  switch (type.kind) {
    case TypeKind::Boolean: return BaseType::Boolean;
    case TypeKind::Integer: return integer_base(type.precision);
    case TypeKind::Decimal: return BaseType::Decimal;
    case TypeKind::Float: return type.precision == 7 ? BaseType::Real : BaseType::Double;
    case TypeKind::Binary: return BaseType::Binary;
    case TypeKind::Date: return BaseType::Date;
    case TypeKind::Time: return BaseType::Time;
    case TypeKind::Timestamp:
      if (!type.name.empty()) return BaseType::TickTimestamp;
      if (type.zoned && type.local) return BaseType::LocalTimestamp;
      return type.zoned ? BaseType::ZonedTimestamp : BaseType::Timestamp;
    case TypeKind::Interval: return BaseType::Interval;
    case TypeKind::Variant:
      if (type.name.empty()) return BaseType::Json;
      return type.name == "array" ? BaseType::Array : BaseType::Object;
    default:
      if (type.name == "uuid") return BaseType::Uuid;
      return type.padded ? BaseType::Char : BaseType::Varchar;
  }
}

/// What stands in for a type on an engine that lacks it.
BaseType next_wider(BaseType base) {
  switch (base) {
    case BaseType::Int8: return BaseType::Int16;
    case BaseType::Int16: return BaseType::Int32;
    case BaseType::Int32: return BaseType::Int64;
    case BaseType::Int64: return BaseType::HugeInt;
    case BaseType::HugeInt: return BaseType::Decimal;
    case BaseType::Real: return BaseType::Double;
    case BaseType::LocalTimestamp: return BaseType::ZonedTimestamp;
    case BaseType::Date:
    case BaseType::TickTimestamp: return BaseType::Timestamp;
    case BaseType::Array:
    case BaseType::Object: return BaseType::Json;
    default: return BaseType::Varchar;
  }
}

const TypeSpelling& nearest_spelling(Dialect dialect, BaseType base) {
  while (find_type_spelling(dialect, base) == nullptr) base = next_wider(base);
  return *find_type_spelling(dialect, base);
}

Type type_from(Dialect dialect, const TypeSpelling& spelling, std::span<const int> arguments) {
  Type type = unsized_type(spelling.base);
  if (type.kind == TypeKind::Integer || type.kind == TypeKind::Float) return type;
  type.precision = spelling.precision;
  type.scale = spelling.scale;
  if (spelling.sized && !arguments.empty()) {
    type.precision = arguments[0] < 0 || arguments[0] >= unbounded_length ? -1 : arguments[0];
    if (type.kind == TypeKind::Decimal) type.scale = arguments.size() > 1 ? arguments[1] : 0;
  }
  const bool is_plain_integer = type.kind == TypeKind::Decimal && type.scale == 0 &&
                                type.precision == max_decimal_digits &&
                                semantics(dialect).integer_literal_digits == max_decimal_digits;
  return is_plain_integer ? integer_of(max_decimal_digits) : type;
}

/// Puts the arguments after the first word: TIMESTAMP(3) WITH TIME ZONE.
std::string with_arguments(std::string_view name, std::string_view arguments) {
  const size_t end = std::min(name.find(' '), name.size());
  return to_upper(fmt::format("{}({}){}", name.substr(0, end), arguments, name.substr(end)));
}

std::string decimal_sql(const TypeSpelling& spelling, const Type& type) {
  const int scale = std::max(type.scale, 0);
  const bool outgrows =
      type.precision < 0 || scale > spelling.scale || type.precision - scale > spelling.precision - spelling.scale;
  const bool takes_wider = outgrows && !spelling.unbounded.empty();
  const std::string_view name = takes_wider ? spelling.unbounded : spelling.first_name();
  if (type.precision < 0) return takes_wider || spelling.precision < 0 ? to_upper(name) : with_arguments(name, "38, 9");
  if (scale > 0 && type.precision == spelling.precision && scale == spelling.scale) return to_upper(name);
  return with_arguments(name, fmt::format("{}, {}", type.precision, scale));
}

}  // namespace

std::string_view kind_name(TypeKind kind) {
  static constexpr std::string_view names[] = {"unknown",  "boolean", "integer", "decimal", "float",
                                               "text",     "binary",  "date",    "time",    "timestamp",
                                               "interval", "variant", "unknown"};
  static_assert(std::size(names) == static_cast<size_t>(TypeKind::Other) + 1);
  return names[static_cast<size_t>(kind)];
}

Type named_type(Dialect dialect, std::string_view name, std::span<const int> arguments) {
  const TypeSpelling* spelling = find_type_name(dialect, name);
  if (spelling == nullptr) return {.kind = TypeKind::Other, .name = std::string(name)};
  // A negative scale rounds to tens or hundreds.
  if (arguments.size() > 1 && arguments[1] < 0) {
    return {.kind = TypeKind::Other, .name = fmt::format("{}({}, {})", name, arguments[0], arguments[1])};
  }
  // FLOAT(n) counts bits, which says nothing of an exact type's digits.
  Type type = type_from(dialect, *spelling, name == "float" ? std::span<const int>() : arguments);
  if (!arguments.empty()) {
    constexpr int single_bits = 24;
    if (type.kind == TypeKind::Interval && name == "interval")
      return {.kind = TypeKind::Other, .name = fmt::format("interval({})", arguments[0])};
    // Where REAL is no narrower than FLOAT, the bits choose nothing.
    if (name == "float" && type.kind == TypeKind::Float && find_type_name(dialect, "real") != nullptr &&
        find_type_name(dialect, "real")->base == BaseType::Real)
      type.precision = arguments[0] <= single_bits ? 7 : -1;
    // An engine that has a type for each unit takes the digits as a choice among those.
    if (const int step = cast_facts(dialect).digit_step; step > 1 && type.kind == TypeKind::Timestamp) {
      if (arguments[0] > 6) return {.kind = TypeKind::Other, .name = "timestamp_ns"};
      type.precision = (std::clamp(arguments[0], 0, type.precision) + step - 1) / step * step;
    }
  }
  type.narrow = type.kind == TypeKind::Text && type.name.empty() && semantics(dialect).narrow_texts &&
                !name.starts_with('n') && name != "sysname";
  return type;
}

Type default_type(Dialect dialect, TypeKind kind) {
  if (kind == TypeKind::Unknown || kind == TypeKind::Other || kind == TypeKind::Text) return {kind};
  if (kind == TypeKind::Decimal) {
    return semantics(dialect).unbounded_decimals ? Type{kind} : Type{kind, max_decimal_digits, 9};
  }
  const Type type = type_from(dialect, nearest_spelling(dialect, base_of({kind})), {});
  return type.kind == kind ? type : Type{kind};
}

std::string type_sql(Dialect dialect, const Type& type) {
  if (type.kind == TypeKind::Other && !type.name.empty()) return to_upper(type.name);
  const TypeSpelling& spelling = nearest_spelling(dialect, base_of(type));
  const std::string_view name = spelling.first_name();
  if (!spelling.sized) return to_upper(name);
  if (spelling.base == BaseType::Decimal) return decimal_sql(spelling, type);
  if (type.kind == TypeKind::Time || type.kind == TypeKind::Timestamp) {
    const int digits = std::min(type.precision, std::max(spelling.precision, 6));
    return digits < 0 || digits == spelling.precision ? to_upper(name) : with_arguments(name, std::to_string(digits));
  }
  const size_t national_mark = type.narrow && name.starts_with('n') ? 1 : 0;
  if (!spelling.unbounded.empty() && (type.precision <= 0 || type.precision > longest_portable_text))
    return to_upper(spelling.unbounded.substr(national_mark));
  const std::string_view own_name = name.substr(national_mark);
  return type.precision <= 0 ? to_upper(own_name) : with_arguments(own_name, std::to_string(type.precision));
}

}  // namespace mergelint
