// Casts, written and implied, with the original engine's rounding and cutting.

#include <fmt/core.h>

#include <algorithm>

#include "dialect/function_facts.hpp"
#include "dialect/semantics.hpp"
#include "text/error.hpp"
#include "transpile/writer.hpp"
#include "value/cast.hpp"
#include "value/decimal.hpp"

namespace mergelint::transpile {
namespace {

const Type count_type{TypeKind::Integer, 10, 0};
const Type text_type{TypeKind::Text};
const Type any_decimal{TypeKind::Decimal};

bool has_fraction(const Type& type) {
  return type.kind != TypeKind::Integer && !(type.kind == TypeKind::Decimal && type.scale == 0);
}

Sql to_exact(const Writer& writer, Sql sql, Type from, const Type& to, Span span, bool null_on_failure) {
  const Semantics& original = semantics(writer.from);
  const Semantics& engine = semantics(writer.to);
  if (from.kind == TypeKind::Text) {
    const bool takes_more = original.integer_text_may_have_fraction && !engine.integer_text_may_have_fraction;
    if (to.kind != TypeKind::Integer || !takes_more) return cast_to(writer, sql, to, span, null_on_failure);
    sql = cast_to(writer, sql, any_decimal, span, null_on_failure);
    from = any_decimal;
  }
  if (to.kind == TypeKind::Integer && has_fraction(from)) {
    const bool ties_differ = engine.rounds_floats_to_even && !original.rounds_floats_to_even;
    const bool cuts_differ = original.cast_to_integer_truncates != engine.cast_to_integer_truncates;
    if (from.kind == TypeKind::Unknown && cuts_differ) sql = cast_to(writer, sql, any_decimal, span, null_on_failure);
    if (original.cast_to_integer_truncates) {
      if (cuts_differ) sql = call(writer, "trunc", {sql}, span);
    } else if (from.kind == TypeKind::Float && ties_differ) {
      sql = cast_to(writer, sql, any_decimal, span);
    } else if (cuts_differ) {
      sql = call(writer, "round", {sql}, span);
    }
  }
  return cast_to(writer, sql, to, span, null_on_failure && from.kind == TypeKind::Unknown);
}

Sql to_text(const Writer& writer, Sql sql, const Type& from, const Type& to, Span span) {
  const Semantics& original = semantics(writer.from);
  if (from.kind == TypeKind::Boolean && original.numeric_booleans != semantics(writer.to).numeric_booleans) {
    const Sql test = as_condition(writer, sql);
    const auto word = [&](bool holds) { return literal(writer, cast(Value::boolean(holds), text_type, writer.from)); };
    return choice(std::vector<Arm>{{test, word(true)}, {negation(test), word(false)}});
  }
  if (from.kind != TypeKind::Text || from.name != to.name) sql = cast_to(writer, sql, to, span);
  const bool may_exceed = from.kind == TypeKind::Text ? from.precision < 0 || from.precision > to.precision
                                                      : from.kind == TypeKind::Unknown || is_datetime(from.kind) ||
                                                            function_facts(writer.from).cuts_numbers;
  if (to.precision <= 0 || !may_exceed || !original.cast_truncates_text) return sql;
  return call(writer, "left", {sql, {std::to_string(to.precision)}}, span);
}

/// Whether storing a value does to it on the new engine just what it did on the original's.
bool is_stored_alike(const Type& from, const Type& to) {
  if (to.kind == TypeKind::Unknown || to.kind == TypeKind::Other) return true;
  if (from.kind == TypeKind::Timestamp && to.kind == TypeKind::Timestamp) return from.zoned == to.zoned;
  if (from.kind == to.kind) return from.kind != TypeKind::Text || from.name == to.name;
  return is_numeric(from.kind) && is_numeric(to.kind) && from.kind < to.kind;
}

}  // namespace

Sql convert(const Writer& writer, const Sql& sql, const Type& from, const Type& to, Span span, bool null_on_failure) {
  const bool has_booleans = !semantics(writer.to).numeric_booleans;
  if (to.kind == TypeKind::Text) return to_text(writer, sql, from, to, span);
  if (from.kind == TypeKind::Boolean && to.kind == TypeKind::Boolean) return sql;
  if (from.kind == TypeKind::Boolean && is_numeric(to.kind)) {
    const Sql bit = cast_to(writer, sql, count_type, span);
    return to.kind == TypeKind::Integer ? bit : cast_to(writer, bit, to, span);
  }
  if (is_numeric(from.kind) && to.kind == TypeKind::Boolean) {
    return as_value(writer, infix(sql, "<>", {"0"}, Binds::Predicate));
  }
  if (to.kind == TypeKind::Boolean && !has_booleans && from.kind != TypeKind::Text) writer.lacks("such cast", span);
  if (is_exact(to.kind)) return to_exact(writer, sql, from, to, span, null_on_failure);
  if (to.kind == TypeKind::Date && from.kind != TypeKind::Text) {
    if (from.kind == TypeKind::Date) return sql;
    if (std::optional<Sql> day = try_call(writer, "date of", {sql})) return *day;
  }
  const bool may_fail = from.kind == TypeKind::Text || from.kind == TypeKind::Unknown;
  return cast_to(writer, sql, to, span, null_on_failure && may_fail);
}

Sql stored(Writer& writer, const plan::Expr& expr, const Type& column) {
  const auto* constant = expr.as<plan::Constant>();
  if (constant != nullptr && constant->value.is_null()) return {"NULL"};
  if (column.kind == TypeKind::Variant || expr.type.kind == TypeKind::Variant) return store_json(writer, expr, column);
  if (is_stored_alike(expr.type, column)) return plain_value(writer, expr);
  if (const std::optional<Value> known = folded(expr, writer.from)) {
    try {
      const Type unsized = column.kind == TypeKind::Text ? Type{.kind = TypeKind::Text, .name = column.name} : column;
      return literal(writer, assignment_cast(*known, unsized, writer.from), column);
    } catch (const SqlError& error) {
      if (error.code != ErrorCode::Unsupported)
        refuse(fmt::format("{} would fail here: {}", engine_name(writer.from), error.what()), expr.span);
    }
  }
  Type wanted = column;
  wanted.collation.clear();
  if (wanted.kind == TypeKind::Text) wanted.precision = -1;
  if (expr.type.kind != TypeKind::Unknown) return convert(writer, value(writer, expr), expr.type, wanted, expr.span);
  // Where all tables are known, a column of no type holds only NULL, which some engines take for a text.
  const bool all_known = std::ranges::none_of(writer.statement.tables, [](const catalog::TablePtr& table) {
    return table->open ||
           std::ranges::any_of(table->columns, [](const catalog::Column& each) { return !each.type_known; });
  });
  const Sql sql = value(writer, expr);
  return all_known && expr.as<plan::ColumnRef>() != nullptr ? cast_to(writer, sql, wanted, expr.span) : sql;
}

Sql as_text(Writer& writer, const plan::Expr& expr) {
  const TypeKind kind = expr.type.kind;
  if ((kind == TypeKind::Text && expr.type.name.empty()) || kind == TypeKind::Unknown) return value(writer, expr);
  return stored(writer, expr, text_type);
}

Sql as_count(Writer& writer, const plan::Expr& expr) {
  const bool is_narrow = expr.type.kind == TypeKind::Integer && expr.type.precision <= count_type.precision;
  const bool needs_width = semantics(writer.to).integer_literal_digits == count_type.precision;
  const bool is_constant = expr.as<plan::Constant>() != nullptr;
  if (expr.type.kind != TypeKind::Integer && expr.type.kind != TypeKind::Unknown)
    return stored(writer, expr, count_type);
  const Sql sql = plain_value(writer, expr);
  return is_narrow || is_constant || !needs_width ? sql : cast_to(writer, sql, count_type, expr.span);
}

Sql as_number(Writer& writer, const plan::Expr& expr) {
  const TypeKind kind = expr.type.kind;
  if (is_numeric(kind) || kind == TypeKind::Unknown) return value(writer, expr);
  return stored(writer, expr, kind == TypeKind::Boolean ? count_type : any_decimal);
}

}  // namespace mergelint::transpile
