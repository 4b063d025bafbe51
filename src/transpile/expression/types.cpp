// Which type of the new engine stands for one of the original's.

#include <algorithm>

#include "dialect/json_syntax.hpp"
#include "dialect/semantics.hpp"
#include "dialect/type_names.hpp"
#include "text/ascii.hpp"
#include "transpile/writer.hpp"
#include "value/collation.hpp"
#include "value/decimal.hpp"

namespace mergelint::transpile {
namespace {

/// For a decimal with no bounds, on an engine whose decimals all have some.
constexpr int bounded_places = 12;
constexpr int microsecond_digits = 6;

Type nearest(const Writer& writer, Type type, Span span) {
  const bool is_modelled = type.kind != TypeKind::Other && type.kind != TypeKind::Unknown;
  const bool has_parts = type.kind == TypeKind::Variant && !type.name.empty() && !semantics(writer.from).variant_arrays;
  if (!is_modelled || has_parts || type.kind == TypeKind::Interval) {
    refuse(span, "the type {} is not translated", to_upper(type.name.empty() ? kind_name(type.kind) : type.name));
  }
  if (type.kind == TypeKind::Time && find_type_spelling(writer.to, BaseType::Time) == nullptr)
    writer.lacks(span, "TIME type");
  if (type.kind == TypeKind::Variant && !json_syntax(writer.to).stores_json) return {TypeKind::Text};
  if (type.kind == TypeKind::Variant && !semantics(writer.to).variant_arrays) type.name.clear();
  if (type.kind == TypeKind::Timestamp) type.name.clear();
  type.zoned = type.zoned && !writer.ignores_session;
  if (type.kind == TypeKind::Timestamp || type.kind == TypeKind::Time) {
    if (type.precision < 0 || !writer.offers(Construct::NarrowColumns)) type.precision = microsecond_digits;
  }
  if (type.kind == TypeKind::Integer) {
    const bool signs_differ = semantics(writer.from).unsigned_tinyint != semantics(writer.to).unsigned_tinyint;
    if (type.precision == 3 && signs_differ) type.precision = 5;
    if (!writer.offers(Construct::NarrowColumns) && type.precision > 0) type.precision = std::max(type.precision, 10);
    // DuckDB's 128-bit integer is the only other one of 38 digits, and mixes badly with decimals.
    const bool is_native = semantics(writer.to).integer_literal_digits == max_decimal_digits;
    if (type.precision == max_decimal_digits && !is_native) type = {TypeKind::Decimal, max_decimal_digits, 0};
  }
  if (type.kind == TypeKind::Decimal && type.precision < 0 && !semantics(writer.to).unbounded_decimals &&
      writer.offers(Construct::SizedCast)) {
    type = {TypeKind::Decimal, max_decimal_digits, bounded_places};
  }
  if (type.kind == TypeKind::Decimal && type.precision > max_decimal_digits &&
      !semantics(writer.to).unbounded_decimals) {
    writer.lacks(span, "decimal of more than 38 digits");
  }
  if (!writer.offers(Construct::NarrowColumns)) type.padded = false;
  return type;
}

/// Oracle's DATE holds a time too, but is still the nearest to a date.
std::string spelled(const Writer& writer, const Type& type) {
  return type.kind == TypeKind::Date ? "DATE" : type_sql(writer.to, type);
}

}  // namespace

Type translated_text(Dialect from, Dialect to, const Type& type) {
  Type text = type;
  text.padded =
      type.padded && offers(to, Construct::NarrowColumns) && find_type_spelling(to, BaseType::Char) != nullptr;
  const bool minds_case = type.name.empty() && !text_comparison(from, type).ignores_case;
  text.collation = minds_case ? phrase(to, "collation that minds case") : "";
  return text;
}

std::string column_type(const Writer& writer, const Type& type, Span span) {
  const Type near = nearest(writer, type, span);
  if (type.kind == TypeKind::Decimal && type.precision < 0 && near.precision >= 0) {
    writer.job.differ(Difference::Precision, span, "{} has no decimal without bounds: {} keeps {} places", writer.to,
                      type_sql(writer.to, near), bounded_places);
  }
  const std::string collation =
      type.kind == TypeKind::Text ? translated_text(writer.from, writer.to, type).collation : "";
  return spelled(writer, near) + (collation.empty() ? "" : " COLLATE " + collation);
}

Sql cast_to(const Writer& writer, const Sql& sql, const Type& type, Span span, bool null_on_failure) {
  Type near = nearest(writer, type, span);
  const bool is_sized = writer.offers(Construct::SizedCast);
  if (near.kind == TypeKind::Text) near = {.kind = TypeKind::Text, .name = near.name};
  std::string name = spelled(writer, near);
  if (!is_sized) name.resize(std::min(name.find('('), name.size()));
  Sql result =
      null_on_failure ? call(writer, "try cast", {sql, {name}}, span) : build::cast(sql.tree, build::type(name));
  const bool needs_rounding = !is_sized && near.kind == TypeKind::Decimal && near.scale >= 0 && !sql.is_null();
  return needs_rounding ? function_call("ROUND", {result, std::to_string(near.scale)}) : result;
}

}  // namespace mergelint::transpile
