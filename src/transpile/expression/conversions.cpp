// Casts, written and implied, with the original engine's rounding and cutting.

#include <fmt/core.h>

#include <algorithm>

#include "dialect/casts.hpp"
#include "dialect/function_facts.hpp"
#include "dialect/semantics.hpp"
#include "dialect/word_list.hpp"
#include "text/error.hpp"
#include "text/ranges.hpp"
#include "text/split.hpp"
#include "transpile/functions/calendar.hpp"
#include "value/cast.hpp"
#include "value/datetime/datetime_text.hpp"
#include "value/decimal.hpp"

namespace mergelint::transpile {
namespace {

const Type any_decimal{TypeKind::Decimal};

/// Compares the text with the original engine's words, unless the new engine's are the same, or more and a bad text
/// fails.
Sql text_to_boolean(const Writer& writer, const Sql& text, const Type& to, Span span, bool null_on_failure) {
  const CastFacts original = cast_facts(writer.from);
  const CastFacts engine = cast_facts(writer.to);
  const auto covers = [](const CastFacts& wide, const CastFacts& narrow) {
    return (wide.trims_words || !narrow.trims_words) &&
           std::ranges::all_of(split(narrow.true_words, " "),
                               [&](auto word) { return is_listed(wide.true_words, word); });
  };
  if (covers(engine, original) && (!null_on_failure || covers(original, engine)))
    return cast_to(writer, text, to, span, null_on_failure);
  const Sql word = function_call(
      "LOWER",
      {original.trims_words ? call(writer, "trim", {text, visible_blanks(writer, " \t\n\r\f\v", span)}, span) : text});
  const auto arm = [&](std::string_view words, bool holds) {
    const build::Exprs items =
        transformed(split(words, " "), [&](auto each) { return text_literal(writer, each).tree; });
    return Arm{build::expr(ast::InList{word.tree, items}), literal(writer, Value::boolean(holds))};
  };
  return choice({arm(original.true_words, true),
                 arm(original.false_words, false),
                 {{}, null_on_failure ? "NULL" : cast_to(writer, text, to, span)}});
}

/// What a text must look like for TRY_CAST to give a number, where the new engine would take more; else empty.
Sql number_test(const Writer& writer, const Sql& text, const Type& to, Span span, bool null_on_failure) {
  const auto spellings = [&](Dialect dialect) {
    const CastFacts facts = cast_facts(dialect);
    return to.kind == TypeKind::Float && !facts.other_floats.empty() ? facts.other_floats : facts.other_numbers;
  };
  const std::string_view own = spellings(writer.from);
  const std::string_view other = spellings(writer.to);
  const bool trims = cast_facts(writer.from).trims_numbers;
  if (!own.empty() && own != other) {
    writer.job.differ(Difference::Conversions, span,
                      "{} reads texts such as {} as numbers, and {} does not read them all alike", writer.from, own,
                      writer.to);
  }
  const bool needs_digits = to.kind == TypeKind::Integer && !semantics(writer.from).integer_text_may_have_fraction;
  const bool takes_more = (needs_digits && semantics(writer.to).integer_text_may_have_fraction) ||
                          (own.empty() && !other.empty()) || (!trims && cast_facts(writer.to).trims_numbers);
  if (!null_on_failure || !takes_more) return {};
  const std::string pattern = to.kind == TypeKind::Float
                                  ? "^[^_xXdD]*$"
                                  : fmt::format("^{0}[-+]?{1}{0}$", trims ? " *" : "",
                                                needs_digits ? "[0-9]+" : "[0-9]*[.]?[0-9]*([eE][-+]?[0-9]+)?");
  return call(writer, "regexp_contains", {text, text_literal(writer, pattern)}, span);
}

/// Rounds the digits that the original's engine sees in the float.
Sql float_to_decimal(const Writer& writer, const Sql& number, const Type& from, const Type& to, Span span) {
  const FloatDigits digits = cast_facts(writer.from).float_digits;
  const FloatText text = semantics(writer.to).float_text;
  if (digits == cast_facts(writer.to).float_digits) return cast_to(writer, number, to, span);
  constexpr int most_digits = 18;
  const bool is_double = from.precision != 7;
  if (digits == FloatDigits::Shortest && (text == FloatText::Shortest || text == FloatText::ShortestWithPoint))
    return cast_to(writer, cast_to(writer, number, text_type, span), to, span);
  if (digits == FloatDigits::Fifteen && is_double) {
    if (const std::optional<Sql> shown = try_call(writer, "printf", {"'%.14e'", number}))
      return when(is_null(number, true), cast_to(writer, *shown, to, span));
  }
  if (digits == FloatDigits::Scaled && is_double && to.scale >= 0 && to.precision <= most_digits) {
    const Sql scaled = to.scale == 0 ? number : times(number, ten_to(to.scale));
    const Sql units = cast_to(writer, rounded_float(writer, scaled, false, span), wide_integer, span);
    return cast_to(writer, times(units, literal(writer, Value::decimal({1, to.scale}))), to, span);
  }
  writer.job.differ(Difference::Rounding, span, "{} and {} round a float to a decimal differently in the last place",
                    writer.from, writer.to);
  return cast_to(writer, number, to, span);
}

Sql to_exact(const Writer& writer, Sql sql, Type from, const Type& to, Span span, bool null_on_failure) {
  const Semantics& original = semantics(writer.from);
  const Semantics& engine = semantics(writer.to);
  if (from.kind == TypeKind::Float && to.kind == TypeKind::Decimal)
    return float_to_decimal(writer, sql, from, to, span);
  if (from.kind == TypeKind::Text) {
    const bool takes_more = original.integer_text_may_have_fraction && !engine.integer_text_may_have_fraction;
    if (to.kind != TypeKind::Integer || !takes_more) return cast_to(writer, sql, to, span, null_on_failure);
    sql = cast_to(writer, sql, any_decimal, span, null_on_failure);
    from = any_decimal;
  }
  if (to.kind == TypeKind::Integer && !is_whole(from)) {
    // No type tells MONEY from the decimal of its size.
    if (original.cast_to_integer_truncates && from == named_type(writer.from, "money")) {
      writer.job.differ(Difference::Rounding, span,
                        "this value is cut to an integer, but if it is MONEY the original rounds it");
    }
    const bool ties_differ = engine.rounds_floats_to_even != original.rounds_floats_to_even;
    const bool cuts_differ = original.cast_to_integer_truncates != engine.cast_to_integer_truncates;
    if (from.kind == TypeKind::Unknown && cuts_differ) sql = cast_to(writer, sql, any_decimal, span, null_on_failure);
    if (original.cast_to_integer_truncates) {
      if (cuts_differ) sql = call(writer, "trunc", {sql}, span);
    } else if (from.kind == TypeKind::Float && ties_differ) {
      sql = rounded_float(writer, sql, original.rounds_floats_to_even, span);
    } else if (cuts_differ) {
      sql = call(writer, "round", {sql}, span);
    }
  }
  // On the way to a decimal, PostgreSQL would keep only 15 digits of a float.
  const bool shortens = from.kind == TypeKind::Float && to.kind == TypeKind::Integer && to.precision > 19 &&
                        engine.unbounded_decimals && engine.rounds_floats_to_even;
  if (shortens) return cast_to(writer, sql, wide_integer, span);
  return cast_to(writer, sql, to, span, null_on_failure && from.kind == TypeKind::Unknown);
}

Sql without_final_zeros(const Writer& writer, const Sql& text, Span span) {
  return call(writer, "rtrim", {call(writer, "rtrim", {text, "'0'"}, span), "'.'"}, span);
}

[[noreturn]] void refuse_text_of(const Writer& writer, const Type& type, Span span) {
  refuse(span, "{} and {} write a {} as text differently", writer.from, writer.to, kind_name(type.kind));
}

/// Some engines write all the places of the type, and others only those that are needed.
Sql decimal_text(const Writer& writer, const Sql& number, const Type& type, Span span) {
  const bool trims = semantics(writer.from).trims_decimals;
  const bool omits_zero = function_facts(writer.from).omits_leading_zero;
  const bool engine_omits_zero = function_facts(writer.to).omits_leading_zero;
  const bool is_unbounded = type.scale < 0;
  if ((semantics(writer.to).trims_decimals && !trims) || (engine_omits_zero && !omits_zero) ||
      (is_unbounded && !trims && !semantics(writer.to).unbounded_decimals)) {
    refuse_text_of(writer, type, span);
  }
  if (trims == semantics(writer.to).trims_decimals && omits_zero == engine_omits_zero) {
    return cast_to(writer, trims || is_unbounded ? number : cast_to(writer, number, type, span), text_type, span);
  }
  // Trailing zeros can be dropped only after a point.
  const Sql with_point = cast_to(
      writer, cast_to(writer, number, {TypeKind::Decimal, max_decimal_digits, is_unbounded ? 12 : type.scale}, span),
      text_type, span);
  Sql text = semantics(writer.to).trims_decimals ? cast_to(writer, number, text_type, span)
                                                 : without_final_zeros(writer, with_point, span);
  if (!omits_zero) return text;
  return when(infix(function_call("ABS", {number}), "<", whole(1)),
              call(writer, "replace", {text, "'0.'", "'.'"}, span), text);
}

Sql timestamp_text(const Writer& writer, const Typed& moment, const Type& to, Span span) {
  const Semantics& original = semantics(writer.from);
  const Semantics& engine = semantics(writer.to);
  if (function_facts(writer.from).timestamp_text_varies) refuse_text_of(writer, moment.type, span);
  const bool is_alike = original.timestamp_text_digits == engine.timestamp_text_digits &&
                        !function_facts(writer.to).timestamp_text_varies;
  if (is_alike && (!moment.type.zoned || original.zone_suffix == engine.zone_suffix))
    return cast_to(writer, moment.sql, to, span);
  Sql text = original.timestamp_text_digits == 3
                 ? formatted(writer, moment, "YYYY-MM-DD HH24:MI:SS.FF3", span)
                 : without_final_zeros(writer, formatted(writer, moment, "YYYY-MM-DD HH24:MI:SS.FF6", span), span);
  if (!moment.type.zoned || original.zone_suffix == ZoneSuffix::None) return text;
  const std::string utc = zone_suffix(Value::timestamp(0, true), writer.from);
  return when(is_null(moment.sql, true), concatenate({text, text_literal(writer, utc)}));
}

/// Of any type but boolean.
Sql written_out(const Writer& writer, const Sql& sql, const Type& from, const Type& to, Span span) {
  if (writer.from == writer.to) return cast_to(writer, sql, to, span);
  if (from.kind == TypeKind::Decimal && from.scale != 0) return decimal_text(writer, sql, from, span);
  if (from.kind == TypeKind::Timestamp) return timestamp_text(writer, {sql, from}, to, span);
  // An engine that keeps a date as a timestamp would write it in the session's format.
  if (from.kind == TypeKind::Date && named_type(writer.to, "date").kind != TypeKind::Date)
    return formatted(writer, {sql, from}, "YYYY-MM-DD", span);
  const bool floats_differ = semantics(writer.from).float_text != semantics(writer.to).float_text;
  const bool pads_times =
      semantics(writer.from).timestamp_text_digits >= 0 || semantics(writer.to).timestamp_text_digits >= 0;
  if ((from.kind == TypeKind::Float && floats_differ) || (from.kind == TypeKind::Time && pads_times) ||
      from.kind == TypeKind::Binary)
    refuse_text_of(writer, from, span);
  return cast_to(writer, sql, to, span);
}

Sql to_text(const Writer& writer, Sql sql, const Type& from, const Type& to, Span span) {
  const Semantics& original = semantics(writer.from);
  if (from.kind == TypeKind::Boolean) {
    if (!original.numeric_booleans) {
      if (std::optional<Sql> word = try_call(writer, "boolean as text", {sql})) return *word;
    }
    const Sql test = as_condition(writer, sql);
    const auto word = [&](bool holds) { return literal(writer, cast(Value::boolean(holds), text_type, writer.from)); };
    return choice({{test, word(true)}, {negation(test), word(false)}});
  }
  if (from.kind != TypeKind::Text || from.name != to.name) sql = written_out(writer, sql, from, to, span);
  // SQL Server writes a star for an integer that does not fit.
  if (from.kind == TypeKind::Integer && to.narrow && to.precision > 0 && to.precision <= from.precision &&
      from.precision <= count_type.precision)
    return when(infix(call(writer, "length", {sql}, span), ">", whole(to.precision)), "'*'", sql);
  const bool may_exceed = from.kind == TypeKind::Text ? from.precision < 0 || from.precision > to.precision
                                                      : from.kind == TypeKind::Unknown || is_datetime(from.kind) ||
                                                            function_facts(writer.from).cuts_numbers;
  if (to.precision <= 0 || !may_exceed || !original.cast_truncates_text) return sql;
  return call(writer, "left", {sql, std::to_string(to.precision)}, span);
}

/// TRY_CAST of a text to a date or a timestamp.
Sql moment_or_null(const Writer& writer, const Sql& text, const Type& to, Span span) {
  Sql sql = cast_to(writer, text, to, span, true);
  if (semantics(writer.from).epoch_text == semantics(writer.to).epoch_text) return sql;
  Sql is_count = call(writer, "regexp_contains", {text, text_literal(writer, "^-?[0-9]{1,10}$")}, span);
  if (semantics(writer.to).epoch_text) return when(negation(is_count), sql);
  const Calendar calendar(writer, span);
  const Step seconds{DatePart::Second, cast_to(writer, text, wide_integer, span)};
  return when(is_count, calendar.fitted(calendar.shifted(calendar.epoch(to), seconds), to), sql);
}

Sql text_to_number(const Writer& writer, const Sql& text, const Type& to, Span span, bool null_on_failure) {
  const Sql test = number_test(writer, text, to, span, null_on_failure);
  Sql number = is_exact(to.kind) ? to_exact(writer, text, text_type, to, span, null_on_failure)
                                 : cast_to(writer, text, to, span, null_on_failure);
  if (!test.empty()) number = when(test, number);
  const bool was_zero = cast_facts(writer.from).blank_is_zero;
  if (to.kind == TypeKind::Decimal || was_zero == cast_facts(writer.to).blank_is_zero ||
      (!was_zero && !null_on_failure))
    return number;
  return when(infix(function_call("RTRIM", {text}), "=", "''"), was_zero ? "0" : "NULL", number);
}

Sql text_to_bytes(const Writer& writer, const Sql& text, const Type& to, Span span, bool null_on_failure) {
  const bool is_hexadecimal = semantics(writer.from).hexadecimal_binary_casts;
  if (cast_facts(writer.from).escapes_bytes) {
    writer.job.differ(Difference::Conversions, span, "{} reads a backslash as an escape in a cast to bytes",
                      writer.from);
  }
  if (is_hexadecimal == semantics(writer.to).hexadecimal_binary_casts && !cast_facts(writer.to).escapes_bytes)
    return cast_to(writer, text, to, span, null_on_failure);
  return call(writer, is_hexadecimal ? "from_hex" : "to_utf8", {text}, span);
}

/// From a number to a timestamp, or back. Most engines have no such cast, and SQL Server counts days from 1900.
Sql by_epoch(const Writer& writer, const Typed& given, const Type& to, Span span) {
  if (!cast_facts(writer.from).epoch_seconds || (is_numeric(to.kind) && !is_whole(to))) writer.lacks(span, "such cast");
  const Calendar calendar(writer, span);
  if (is_numeric(to.kind)) return cast_to(writer, calendar.part(DatePart::EpochSecond, given), to, span);
  const bool is_fine = !is_whole(given.type);
  const Sql count = is_fine ? call(writer, "trunc", {times(given.sql, whole(micros_per_second))}, span) : given.sql;
  const Step step{is_fine ? DatePart::Microsecond : DatePart::Second, cast_to(writer, count, wide_integer, span)};
  return calendar.fitted(calendar.shifted(calendar.epoch(to), step), to);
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
  if (is_numeric(from.kind) && to.kind == TypeKind::Boolean) return as_value(writer, infix(sql, "<>", "0"));
  if (writer.from != writer.to) {
    if (from.kind == TypeKind::Text && to.kind == TypeKind::Binary)
      return text_to_bytes(writer, sql, to, span, null_on_failure);
    if ((is_numeric(from.kind) && is_datetime(to.kind)) || (is_datetime(from.kind) && is_numeric(to.kind)))
      return by_epoch(writer, {sql, from}, to, span);
  }
  if (to.kind == TypeKind::Boolean && !has_booleans && from.kind != TypeKind::Text) writer.lacks(span, "such cast");
  if (from.kind == TypeKind::Text && to.kind == TypeKind::Boolean)
    return text_to_boolean(writer, sql, to, span, null_on_failure);
  const bool may_fail = from.kind == TypeKind::Text || from.kind == TypeKind::Unknown;
  if (from.kind == TypeKind::Text && is_numeric(to.kind)) return text_to_number(writer, sql, to, span, null_on_failure);
  if (is_exact(to.kind)) return to_exact(writer, sql, from, to, span, null_on_failure);
  if (to.kind == TypeKind::Date && from.kind != TypeKind::Text) {
    if (from.kind == TypeKind::Date) return sql;
    if (std::optional<Sql> day = try_call(writer, "date of", {sql})) return *day;
  }
  if (from.kind == TypeKind::Text && is_moment(to)) {
    if (&semantics(writer.from) != &semantics(writer.to) && sql.atom().find('\'') != 0) {
      writer.job.differ(Difference::Conversions, span,
                        "{} and {} differ on which texts are dates or times, apart from those in ISO form", writer.from,
                        writer.to);
    }
    if (to.kind == TypeKind::Time) return cast_to(writer, sql, to, span, null_on_failure);
    if (null_on_failure) return moment_or_null(writer, sql, to, span);
    const std::optional<Sql> read =
        try_call(writer, to.kind == TypeKind::Date ? "date from text" : "timestamp from text", {sql});
    if (read) return to.zoned ? cast_to(writer, *read, to, span) : *read;
  }
  return cast_to(writer, sql, to, span, null_on_failure && may_fail);
}

Sql stored(Writer& writer, const plan::Expr& expr, const Type& column) {
  const auto* constant = expr.as<plan::Constant>();
  if (constant != nullptr && constant->value.is_null()) return "NULL";
  if (column.kind == TypeKind::Variant || expr.type.kind == TypeKind::Variant) return store_json(writer, expr, column);
  account_for_offset(writer, expr, column);
  account_for_fraction(writer, expr, column);
  if (is_stored_alike(expr.type, column)) return plain_value(writer, expr);
  if (const std::optional<Value> known = constant_value(expr, writer.from)) {
    try {
      const Type unsized = column.kind == TypeKind::Text ? Type{.kind = TypeKind::Text, .name = column.name} : column;
      return literal(writer, assignment_cast(*known, unsized, writer.from), column);
    } catch (const SqlError& error) {
      if (error.code != ErrorCode::Unsupported) refuse(expr.span, "{} would fail here: {}", writer.from, error.what());
    }
  }
  Type wanted = column;
  wanted.collation.clear();
  if (wanted.kind == TypeKind::Text) wanted.precision = -1;
  if (expr.type.kind != TypeKind::Unknown) return convert(writer, value(writer, expr), expr.type, wanted, expr.span);
  // Where all tables are known, a column of no type holds only NULL, which some engines take for a text.
  const bool all_known =
      std::ranges::all_of(writer.statement.tables, [](const auto& table) { return is_typed(*table); });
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
