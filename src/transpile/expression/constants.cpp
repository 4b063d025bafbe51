// Constants, as the new dialect writes them.

#include <cmath>

#include "dialect/semantics.hpp"
#include "text/error.hpp"
#include "transpile/writer.hpp"
#include "value/function.hpp"

namespace mergelint::transpile {

Sql literal(const Writer& writer, const Value& constant, const Type& type) {
  if (constant.kind() == TypeKind::Interval)
    refuse({}, "an interval can be translated only where a date is moved by it");
  if (writer.ignores_session && constant.kind() == TypeKind::Timestamp && (constant.is_zoned() || type.zoned))
    return literal(writer, Value::timestamp(constant.as_micros()));
  Type shown = type.kind == constant.kind() ? type : Type{constant.kind()};
  if (constant.kind() == TypeKind::Timestamp && type.kind != TypeKind::Timestamp) shown.zoned = constant.is_zoned();
  std::string text = sql_literal(writer.to, constant, shown);
  if (shown.kind == TypeKind::Timestamp && shown.zoned &&
      (!constant.is_zoned() || constant.printed_zone() == TimeZone())) {
    // Without its zone it would be read in the session's.
    const size_t closer = text.rfind('\'');
    text.insert(closer, semantics(writer.to).zone_suffix == ZoneSuffix::Name ? " UTC" : "+00:00");
  }
  return text;
}

Sql text_literal(const Writer& writer, std::string_view text) { return literal(writer, Value::text(text)); }

Sql typed_literal(const Writer& writer, const Value& constant, const Type& type, Span span) {
  Sql sql = literal(writer, constant, type);
  const bool is_written_bare = !span || span.text().size() <= 4;
  if (constant.is_null())
    return type.kind == TypeKind::Unknown || is_written_bare ? sql : cast_to(writer, sql, type, span);
  const bool has_no_point = sql.atom().find_first_not_of("-0123456789") == std::string::npos;
  if (type.kind == TypeKind::Float && std::isfinite(constant.as_double())) {
    if (!semantics(writer.to).float_literals) return cast_to(writer, sql, type, span);
    if (has_no_point) sql = std::string(sql.atom()) + ".0";
  }
  const bool was_widened = type.kind == TypeKind::Integer && type.precision == 19 &&
                           type_of(writer.from, constant).precision < type.precision;
  return was_widened ? cast_to(writer, sql, type, span) : sql;
}

}  // namespace mergelint::transpile
