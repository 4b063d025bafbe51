// Casts, written and implied, with the original engine's rounding and cutting.

#include <fmt/core.h>

#include <algorithm>

#include "dialect/casts.hpp"
#include "dialect/function_facts.hpp"
#include "dialect/semantics.hpp"
#include "dialect/word_list.hpp"
#include "plan/walk.hpp"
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

/// A cast to one type.
struct Conversion : Site {
  const Type& to;
  bool null_on_failure = false;
  const Semantics& old_semantics = semantics(writer.from);
  const Semantics& new_semantics = semantics(writer.to);
  const CastFacts old_casts = cast_facts(writer.from);
  const CastFacts new_casts = cast_facts(writer.to);

  Sql write(const Sql& sql, const Type& from) const {
    const bool has_booleans = !new_semantics.numeric_booleans;
    if (to.kind == TypeKind::Text) return to_text(sql, from);
    if (from.kind == TypeKind::Boolean && to.kind == TypeKind::Boolean) return sql;
    if (from.kind == TypeKind::Boolean && is_numeric(to.kind)) {
      const Sql bit = cast(sql, count_type);
      return to.kind == TypeKind::Integer ? bit : cast(bit, to);
    }
    if (is_numeric(from.kind) && to.kind == TypeKind::Boolean) return as_value(writer, infix(sql, "<>", "0"));
    if (writer.from != writer.to) {
      if (from.kind == TypeKind::Text && to.kind == TypeKind::Binary) return text_to_bytes(sql);
      if ((is_numeric(from.kind) && is_datetime(to.kind)) || (is_datetime(from.kind) && is_numeric(to.kind)))
        return by_epoch({sql, from});
    }
    if (to.kind == TypeKind::Boolean && !has_booleans && from.kind != TypeKind::Text) writer.lacks(span, "such cast");
    if (from.kind == TypeKind::Text && to.kind == TypeKind::Boolean) return text_to_boolean(sql);
    const bool may_fail = from.kind == TypeKind::Text || from.kind == TypeKind::Unknown;
    if (from.kind == TypeKind::Text && is_numeric(to.kind)) return text_to_number(sql);
    if (is_exact(to.kind)) return to_exact(sql, from);
    if (to.kind == TypeKind::Date && from.kind != TypeKind::Text) {
      if (from.kind == TypeKind::Date) return sql;
      if (std::optional<Sql> day = try_use("date of", {sql})) return *day;
    }
    // Not every engine gives a zoned timestamp's time at once.
    if (to.kind == TypeKind::Time && from.zoned && !writer.keeps_engine()) return cast(cast(sql, timestamp_type), to);
    if (from.kind == TypeKind::Text && is_moment(to)) {
      if (!writer.keeps_engine() && sql.atom().find('\'') != 0) {
        differ(Difference::Conversions,
               "{} and {} differ on which texts are dates or times, apart from those in ISO form", writer.from,
               writer.to);
      }
      if (to.kind == TypeKind::Time) return cast(sql, to, null_on_failure);
      if (null_on_failure) return moment_or_null(sql);
      const std::optional<Sql> read =
          try_use(to.kind == TypeKind::Date ? "date from text" : "timestamp from text", {sql});
      if (read) return to.zoned ? cast(*read, to) : *read;
    }
    return cast(sql, to, null_on_failure && may_fail);
  }

  /// Compares the text with the original engine's words, unless the new engine's are the same, or more and a bad text
  /// fails.
  Sql text_to_boolean(const Sql& text) const {
    const auto covers = [](const CastFacts& wide, const CastFacts& narrow) {
      return (wide.trims_words || !narrow.trims_words) &&
             std::ranges::all_of(split(narrow.true_words, " "),
                                 [&](auto word) { return is_listed(wide.true_words, word); });
    };
    if (covers(new_casts, old_casts) && (!null_on_failure || covers(old_casts, new_casts)))
      return cast(text, to, null_on_failure);
    const Sql word = function_call(
        "LOWER", {old_casts.trims_words ? use("trim", {text, visible_blanks(*this, " \t\n\r\f\v")}) : text});
    const auto arm = [&](std::string_view words, bool holds) {
      const build::Exprs items =
          transformed(split(words, " "), [&](auto each) { return text_literal(writer, each).tree; });
      return Arm{build::expr(ast::InList{word.tree, items}), literal(writer, Value::boolean(holds))};
    };
    return choice({arm(old_casts.true_words, true),
                   arm(old_casts.false_words, false),
                   {{}, null_on_failure ? "NULL" : cast(text, to)}});
  }

  /// What a text must look like for TRY_CAST to give a number, where the new engine would take more; else empty.
  Sql number_test(const Sql& text) const {
    const auto spellings = [&](Dialect dialect) {
      const CastFacts facts = cast_facts(dialect);
      return to.kind == TypeKind::Float && !facts.other_floats.empty() ? facts.other_floats : facts.other_numbers;
    };
    const std::string_view own = spellings(writer.from);
    const std::string_view other = spellings(writer.to);
    const bool trims = old_casts.trims_numbers;
    if (!own.empty() && own != other) {
      differ(Difference::Conversions, "{} reads texts such as {} as numbers, and {} does not read them all alike",
             writer.from, own, writer.to);
    }
    const bool needs_digits = to.kind == TypeKind::Integer && !old_semantics.integer_text_may_have_fraction;
    const bool takes_more = (needs_digits && new_semantics.integer_text_may_have_fraction) ||
                            (own.empty() && !other.empty()) || (!trims && new_casts.trims_numbers);
    if (!null_on_failure || !takes_more) return {};
    const std::string pattern = to.kind == TypeKind::Float
                                    ? "^[^_xXdD]*$"
                                    : fmt::format("^{0}[-+]?{1}{0}$", trims ? " *" : "",
                                                  needs_digits ? "[0-9]+" : "[0-9]*[.]?[0-9]*([eE][-+]?[0-9]+)?");
    return use("regexp_contains", {text, text_literal(writer, pattern)});
  }

  /// Rounds the digits that the original's engine sees in the float.
  Sql float_to_decimal(const Sql& number, const Type& from) const {
    const FloatDigits digits = old_casts.float_digits;
    const FloatText text = new_semantics.float_text;
    if (digits == new_casts.float_digits) return cast(number, to);
    constexpr int most_digits = 18;
    const bool is_double = from.precision != 7;
    if (digits == FloatDigits::Shortest && (text == FloatText::Shortest || text == FloatText::ShortestWithPoint))
      return cast(cast(number, text_type), to);
    if (digits == FloatDigits::Fifteen && is_double) {
      if (const std::optional<Sql> shown = try_use("printf", {"'%.14e'", number}))
        return when(is_null(number, true), cast(*shown, to));
    }
    if (digits == FloatDigits::Scaled && is_double && to.scale >= 0 && to.precision <= most_digits) {
      const Sql scaled = to.scale == 0 ? number : times(number, ten_to(to.scale));
      const Sql units = cast(rounded_float(*this, scaled, false), wide_integer);
      return cast(times(units, literal(writer, Value::decimal({1, to.scale}))), to);
    }
    differ(Difference::Rounding, "{} and {} round a float to a decimal differently in the last place", writer.from,
           writer.to);
    return cast(number, to);
  }

  Sql to_exact(Sql sql, Type from) const {
    if (from.kind == TypeKind::Float && to.kind == TypeKind::Decimal) return float_to_decimal(sql, from);
    if (from.kind == TypeKind::Text) {
      const bool takes_more =
          old_semantics.integer_text_may_have_fraction && !new_semantics.integer_text_may_have_fraction;
      if (to.kind != TypeKind::Integer || !takes_more) return cast(sql, to, null_on_failure);
      sql = cast(sql, any_decimal, null_on_failure);
      from = any_decimal;
    }
    if (to.kind == TypeKind::Integer && !is_whole(from)) {
      // No type tells MONEY from the decimal of its size.
      if (old_semantics.cast_to_integer_truncates && from == named_type(writer.from, "money")) {
        differ(Difference::Rounding, "this value is cut to an integer, but if it is MONEY the original rounds it");
      }
      const bool ties_differ = new_semantics.rounds_floats_to_even != old_semantics.rounds_floats_to_even;
      const bool cuts_differ = old_semantics.cast_to_integer_truncates != new_semantics.cast_to_integer_truncates;
      if (from.kind == TypeKind::Unknown && cuts_differ) sql = cast(sql, any_decimal, null_on_failure);
      if (old_semantics.cast_to_integer_truncates) {
        if (cuts_differ) sql = use("trunc", {sql});
      } else if (from.kind == TypeKind::Float && ties_differ) {
        sql = rounded_float(*this, sql, old_semantics.rounds_floats_to_even);
      } else if (cuts_differ) {
        sql = use("round", {sql});
      }
    }
    // On the way to a decimal, PostgreSQL would keep only 15 digits of a float.
    const bool shortens = from.kind == TypeKind::Float && to.kind == TypeKind::Integer && to.precision > 19 &&
                          new_semantics.unbounded_decimals && new_semantics.rounds_floats_to_even;
    if (shortens) return cast(sql, wide_integer);
    return cast(sql, to, null_on_failure && from.kind == TypeKind::Unknown);
  }

  Sql without_final_zeros(const Sql& text) const { return use("rtrim", {use("rtrim", {text, "'0'"}), "'.'"}); }

  [[noreturn]] void refuse_text_of(const Type& type) const {
    refuse(span, "{} and {} write a {} as text differently", writer.from, writer.to, kind_name(type.kind));
  }

  /// Some engines write all the places of the type, and others only those that are needed.
  Sql decimal_text(const Sql& number, const Type& type) const {
    const bool trims = old_semantics.trims_decimals;
    const bool omits_zero = original.omits_leading_zero;
    const bool engine_omits_zero = engine.omits_leading_zero;
    const bool is_unbounded = type.scale < 0;
    if ((new_semantics.trims_decimals && !trims) || (engine_omits_zero && !omits_zero) ||
        (is_unbounded && !trims && !new_semantics.unbounded_decimals)) {
      refuse_text_of(type);
    }
    if (trims == new_semantics.trims_decimals && omits_zero == engine_omits_zero) {
      return cast(trims || is_unbounded ? number : cast(number, type), text_type);
    }
    // Trailing zeros can be dropped only after a point.
    const Sql with_point =
        cast(cast(number, {TypeKind::Decimal, max_decimal_digits, is_unbounded ? 12 : type.scale}), text_type);
    Sql text = new_semantics.trims_decimals ? cast(number, text_type) : without_final_zeros(with_point);
    if (!omits_zero) return text;
    return when(infix(function_call("ABS", {number}), "<", whole(1)), use("replace", {text, "'0.'", "'.'"}), text);
  }

  Sql timestamp_text(const Typed& moment) const {
    if (original.timestamp_text_varies) refuse_text_of(moment.type);
    const bool is_alike =
        old_semantics.timestamp_text_digits == new_semantics.timestamp_text_digits && !engine.timestamp_text_varies;
    if (is_alike && (!moment.type.zoned || old_semantics.zone_suffix == new_semantics.zone_suffix))
      return cast(moment.sql, to);
    Sql text = old_semantics.timestamp_text_digits == 3
                   ? formatted(*this, moment, "YYYY-MM-DD HH24:MI:SS.FF3")
                   : without_final_zeros(formatted(*this, moment, "YYYY-MM-DD HH24:MI:SS.FF6"));
    if (!moment.type.zoned || old_semantics.zone_suffix == ZoneSuffix::None) return text;
    const std::string utc = zone_suffix(Value::timestamp(0, true), writer.from);
    return when(is_null(moment.sql, true), concatenate({text, text_literal(writer, utc)}));
  }

  /// Of any type but boolean.
  Sql written_out(const Sql& sql, const Type& from) const {
    if (writer.from == writer.to) return cast(sql, to);
    if (from.kind == TypeKind::Decimal && from.scale != 0) return decimal_text(sql, from);
    if (from.kind == TypeKind::Timestamp) return timestamp_text({sql, from});
    // An engine that keeps a date as a timestamp would write it in the session's format.
    if (from.kind == TypeKind::Date && named_type(writer.to, "date").kind != TypeKind::Date)
      return formatted(*this, {sql, from}, "YYYY-MM-DD");
    const bool floats_differ = old_semantics.float_text != new_semantics.float_text;
    const bool pads_times = old_semantics.timestamp_text_digits >= 0 || new_semantics.timestamp_text_digits >= 0;
    if ((from.kind == TypeKind::Float && floats_differ) || (from.kind == TypeKind::Time && pads_times) ||
        from.kind == TypeKind::Binary)
      refuse_text_of(from);
    return cast(sql, to);
  }

  Sql to_text(Sql sql, const Type& from) const {
    if (from.kind == TypeKind::Boolean) {
      if (!old_semantics.numeric_booleans) {
        if (std::optional<Sql> word = try_use("boolean as text", {sql})) return *word;
      }
      const Sql test = as_condition(writer, sql);
      const auto word = [&](bool holds) {
        return literal(writer, mergelint::cast(Value::boolean(holds), text_type, writer.from));
      };
      return choice({{test, word(true)}, {negation(test), word(false)}});
    }
    if (from.kind != TypeKind::Text || from.name != to.name) sql = written_out(sql, from);
    // SQL Server writes a star for an integer that does not fit.
    if (from.kind == TypeKind::Integer && to.narrow && to.precision > 0 && to.precision <= from.precision &&
        from.precision <= count_type.precision)
      return when(infix(use("length", {sql}), ">", whole(to.precision)), "'*'", sql);
    const bool may_exceed = from.kind == TypeKind::Text
                                ? from.precision < 0 || from.precision > to.precision
                                : from.kind == TypeKind::Unknown || is_datetime(from.kind) || original.cuts_numbers;
    if (to.precision <= 0 || !may_exceed || !old_semantics.cast_truncates_text) return sql;
    return use("left", {sql, std::to_string(to.precision)});
  }

  /// TRY_CAST of a text to a date or a timestamp.
  Sql moment_or_null(const Sql& text) const {
    Sql sql = cast(text, to, true);
    if (old_semantics.epoch_text == new_semantics.epoch_text) return sql;
    Sql is_count = use("regexp_contains", {text, text_literal(writer, "^-?[0-9]{1,10}$")});
    if (new_semantics.epoch_text) return when(negation(is_count), sql);
    const Calendar calendar{*this};
    const Step seconds{DatePart::Second, cast(text, wide_integer)};
    return when(is_count, calendar.fitted(calendar.shifted(calendar.epoch(to), seconds), to), sql);
  }

  Sql text_to_number(const Sql& text) const {
    const Sql test = number_test(text);
    Sql number = is_exact(to.kind) ? to_exact(text, text_type) : cast(text, to, null_on_failure);
    if (!test.empty()) number = when(test, number);
    const bool was_zero = old_casts.blank_is_zero;
    if (to.kind == TypeKind::Decimal || was_zero == new_casts.blank_is_zero || (!was_zero && !null_on_failure))
      return number;
    return when(infix(function_call("RTRIM", {text}), "=", "''"), was_zero ? "0" : "NULL", number);
  }

  Sql text_to_bytes(const Sql& text) const {
    const bool is_hexadecimal = old_semantics.hexadecimal_binary_casts;
    if (old_casts.escapes_bytes) {
      differ(Difference::Conversions, "{} reads a backslash as an escape in a cast to bytes", writer.from);
    }
    if (is_hexadecimal == new_semantics.hexadecimal_binary_casts && !new_casts.escapes_bytes)
      return cast(text, to, null_on_failure);
    return use(is_hexadecimal ? "from_hex" : "to_utf8", {text});
  }

  /// From a number to a timestamp, or back. Most engines have no such cast, and SQL Server counts days from 1900.
  Sql by_epoch(const Typed& given) const {
    if (!old_casts.epoch_seconds || (is_numeric(to.kind) && !is_whole(to))) writer.lacks(span, "such cast");
    const Calendar calendar{*this};
    if (is_numeric(to.kind)) return cast(calendar.part(DatePart::EpochSecond, given), to);
    const bool is_fine = !is_whole(given.type);
    const Sql count = is_fine ? use("trunc", {times(given.sql, whole(micros_per_second))}) : given.sql;
    const Step step{is_fine ? DatePart::Microsecond : DatePart::Second, cast(count, wide_integer)};
    return calendar.fitted(calendar.shifted(calendar.epoch(to), step), to);
  }
};

/// Whether the new engine may choose an integer's type: a length or a count is wider on some than on others.
bool may_widen(const Writer& writer, const plan::Expr& expr) {
  const auto counts = [](const plan::Call& call) {
    return !call.function->is(Fn::Add, Fn::Subtract, Fn::Multiply, Fn::Negate);
  };
  const auto is_computed = [&](const plan::ColumnRef& column) { return !writer.stored_columns.contains(column.id); };
  return plan::has_node<plan::Call>(expr, counts) || plan::has_node<plan::ColumnRef>(expr, is_computed);
}

/// Whether storing a value does to it on the new engine just what it did on the original's.
bool is_stored_alike(const Type& from, const Type& to) {
  if (to.kind == TypeKind::Unknown || to.kind == TypeKind::Other) return true;
  if (from.kind == TypeKind::Timestamp && to.kind == TypeKind::Timestamp) return from.zoned == to.zoned;
  if (from.kind == to.kind) return from.kind != TypeKind::Text || from.name == to.name;
  return is_numeric(from.kind) && is_numeric(to.kind) && from.kind < to.kind;
}

}  // namespace

Sql convert(Writer& writer, const Sql& sql, const Type& from, const Type& to, Span span, bool null_on_failure) {
  return Conversion{{writer, span}, to, null_on_failure}.write(sql, from);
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

Sql with_padding(const Writer& writer, const Sql& sql, const plan::Expr& expr, bool is_filled) {
  if (!expr.type.padded || writer.keeps_engine() || sql.is_null()) return sql;
  if (is_filled && expr.type.precision < 0) return sql;
  if (!is_filled && function_facts(writer.to).trimmed_characters == " ") return function_call("RTRIM", {sql});
  // The check gives both sides the original's values, whose blanks the new engine need not hold.
  writer.job.needs_stand_ins = true;
  const Sql held = writer.job.writes_stand_ins ? function_call("RTRIM", {sql}) : sql;
  if (!is_filled) return writer.job.writes_stand_ins ? held : call(writer, "rtrim", {sql, "' '"}, expr.span);
  return call(writer, "rpad", {held, whole(expr.type.precision), "' '"}, expr.span);
}

Sql as_count(Writer& writer, const plan::Expr& expr) {
  const bool is_narrow = expr.type.kind == TypeKind::Integer && expr.type.precision <= count_type.precision &&
                         !(function_facts(writer.to).narrow_factors && may_widen(writer, expr));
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
