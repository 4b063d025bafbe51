// TO_DATE, TO_NUMBER, TO_CHAR and their kin: casts that may take a format.

#include <fmt/core.h>
#include <fmt/printf.h>

#include <algorithm>

#include "dialect/date_styles.hpp"
#include "dialect/quirks.hpp"
#include "dialect/semantics.hpp"
#include "dialect/word_list.hpp"
#include "text/error.hpp"
#include "value/cast.hpp"
#include "value/datetime/calendar.hpp"
#include "value/datetime/date_format.hpp"
#include "value/datetime/date_parts.hpp"
#include "value/decimal.hpp"
#include "value/errors.hpp"
#include "value/functions/families.hpp"
#include "value/variant.hpp"

namespace mergelint::functions {
namespace {

template <Function::Body Convert>
Value or_null(Arguments arguments, const CallContext& context) {
  try {
    return Convert(arguments, context);
  } catch (const SqlError& error) {
    if (error.code != ErrorCode::Conversion) throw;
    return {};
  }
}

template <TypeKind Kind>
Value convert(Arguments arguments, const CallContext& context) {
  return cast(arguments[0], {Kind}, context.dialect);
}

template <FormatStyle Style, size_t Moment = 0>
Value write_datetime(Arguments arguments, const CallContext& context) {
  const Value& moment = arguments[Moment];
  const std::string_view format = arguments[1 - Moment].as_text();
  if (!is_datetime(moment.kind()) && moment.kind() != TypeKind::Time) throw_unmodelled("the format", format);
  const bool rounds = moment.kind() == TypeKind::Timestamp && !function_facts(context.dialect).counts_microseconds;
  const int64_t shown = rounds ? floor_divide(moment.wall_clock() + 500, 1000) * 1000 : moment.wall_clock();
  return Value::text(format_datetime(shown, format, Style, context.dialect));
}

/// By a format model of 9, 0, commas and a point, after an optional FM.
std::string number_in_model(const Value& number, std::string_view format, Dialect dialect) {
  const bool trims = equals_ignoring_case(format.substr(0, 2), "fm");
  const std::string_view model = format.substr(trims ? 2 : 0);
  const std::string_view whole_model = model.substr(0, model.find('.'));
  const std::string_view fraction_model = model.substr(std::min(whole_model.size() + 1, model.size()));
  if (!is_exact(number.kind()) || whole_model.empty() || whole_model[0] == ',' || model.ends_with('.') ||
      model.size() > 30 || whole_model.find_first_not_of("90,") != std::string_view::npos ||
      fraction_model.find_first_not_of("90") != std::string_view::npos)
    throw_unmodelled("the format", format);
  const std::string digits =
      to_text(cast(number, {TypeKind::Decimal, 100, static_cast<int>(fraction_model.size())}, dialect));
  const bool is_negative = digits[0] == '-';
  std::string whole = digits.substr(0, digits.find('.')).substr(is_negative ? 1 : 0);
  if (whole == "0" && !fraction_model.empty()) whole.clear();
  std::string text;
  for (size_t i = whole_model.size(); i-- > 0;) {
    if (whole.empty() && i < whole_model.find('0')) break;
    text.insert(0, 1, whole_model[i] == ',' ? ',' : (whole.empty() ? '0' : whole.back()));
    if (whole_model[i] != ',' && !whole.empty()) whole.pop_back();
  }
  if (!fraction_model.empty()) text += digits.substr(digits.find('.'));
  if (!whole.empty()) {
    text = model;
    std::ranges::replace_if(text, is_digit, '#');
  }
  for (size_t i = fraction_model.size(); i-- > 0;) {
    if (!trims || fraction_model[i] != '9' || text.back() != '0' ||
        fraction_model.find('0', i) != std::string_view::npos)
      break;
    text.pop_back();
  }
  if (trims && text == ".") text = "0.";
  return fmt::format("{:>{}}", is_negative ? '-' + text : text, trims ? 1 : model.size() + 1);
}

Value to_char(Arguments arguments, const CallContext& context) {
  if (arguments.size() == 1) return cast(arguments[0], {TypeKind::Text}, context.dialect);
  if (is_numeric(arguments[0].kind()) && quirks(context.dialect).full_format_model)
    return Value::text(number_in_model(arguments[0], arguments[1].as_text(), context.dialect));
  return write_datetime<FormatStyle::FormatModel>(arguments, context);
}

/// What CONVERT to a text makes of its value and its style.
Value in_date_style(Arguments arguments, const CallContext& context) {
  if (arguments[0].kind() == TypeKind::Text) return arguments[0];
  return write_datetime<FormatStyle::FormatModel>(
      std::array{arguments[0], Value::text(date_style(arguments[1].as_integer()))}, context);
}

Type date_style_type(const CallTypes& call) {
  const Value number = constant(call, 1);
  if (!is_datetime(call.arguments[0].kind) || number.kind() != TypeKind::Integer) return {TypeKind::Text};
  const std::string example =
      format_datetime(0, date_style(number.as_integer()), FormatStyle::FormatModel, call.dialect);
  return {TypeKind::Text, static_cast<int>(example.size())};
}

/// Only `%s` of a text, `%d` of an integer and `%f` or `%e` of any other number, with their widths.
Value print_values(Arguments arguments, const CallContext& /*context*/) {
  std::string text;
  size_t next = 1;
  for (TextCursor cursor(arguments[0].as_text()); !cursor.done();) {
    if (!cursor.take("%") || cursor.rest().starts_with('%')) {
      text += cursor.take_bytes(1);
      continue;
    }
    const std::string_view width = cursor.take_while([](char c) { return is_digit(c) || c == '.'; });
    const std::string_view letter = cursor.done() ? "" : cursor.take_bytes(1);
    const Value item = next < arguments.size() ? arguments[next++] : Value();
    const std::string form = fmt::format("%{}{}", width, letter);
    if (form == "%s" && item.kind() == TypeKind::Text) {
      text += item.as_text();
    } else if (width.size() <= 3 && letter == "d" && item.kind() == TypeKind::Integer) {
      text += fmt::sprintf(form, item.as_integer());
    } else if (width.size() <= 3 && std::ranges::count(width, '.') <= 1 && is_listed("f e", letter) &&
               is_numeric(item.kind()) && item.kind() != TypeKind::Integer) {
      text += fmt::sprintf(form, item.as_double());
    } else {
      throw_unmodelled("the format", arguments[0].as_text());
    }
    check_text_size(text.size());
  }
  return Value::text(text);
}

/// The type is written as in DDL: `NUMERIC(8, 2)`.
Value is_valid_input(Arguments arguments, const CallContext& context) {
  TextCursor cursor(arguments[1].as_text());
  const std::string name = to_lower(trim(cursor.take_while([](char c) { return c != '('; })));
  std::vector<int> sizes;
  while (cursor.take("(") || cursor.take(",")) {
    cursor.take_spaces();
    sizes.push_back(static_cast<int>(cursor.take_number(3).value_or(0)));
  }
  const Type type = named_type(context.dialect, name, sizes);
  const bool is_read = cursor.done() || cursor.rest() == ")";
  if (!is_read || type.kind == TypeKind::Text) throw_unmodelled("a test of input for", arguments[1].as_text());
  return Value::boolean(try_cast(arguments[0], type, context.dialect).has_value());
}

/// `digits` are those of the arguments after the value: a precision and a scale.
std::optional<Type> number_type(Arguments digits, Dialect dialect) {
  std::vector<int> sizes;
  sizes.reserve(digits.size());
  for (const Value& size : digits) {
    if (size.kind() != TypeKind::Integer || size.as_integer() < 0 || size.as_integer() > max_decimal_digits)
      return std::nullopt;
    sizes.push_back(static_cast<int>(size.as_integer()));
  }
  return named_type(dialect, "number", sizes);
}

Type to_number_type(const CallTypes& call) {
  if (call.arguments.size() > 1 && call.constants.empty()) return {};
  return number_type(call.constants.subspan(call.constants.empty() ? 0 : 1), call.dialect).value_or(Type{});
}

Value to_sized_number(Arguments arguments, const CallContext& context) {
  const std::optional<Type> type = number_type(arguments.subspan(1), context.dialect);
  if (!type) throw_unmodelled("the number format", to_text(arguments[1]));
  return cast(arguments[0], *type, context.dialect);
}

template <TypeKind Kind, bool Zoned, FormatStyle Style, size_t Text = 0>
Value read_datetime(Arguments arguments, const CallContext& context) {
  const Type type{.kind = Kind, .zoned = Zoned, .local = context.result.local};
  const std::string_view text = arguments[Text].as_text();
  const std::string_view format = arguments[1 - Text].as_text();
  const std::optional<WrittenTimestamp> written = parse_datetime(text, format, Style);
  if (!written) {
    if (semantics(context.dialect).infinite_dates && is_listed("infinity -infinity epoch", to_lower(text)))
      throw_unmodelled("the date", text);
    if (Style == FormatStyle::FormatModel && function_facts(context.dialect).lenient_format_model) {
      throw_unmodelled("reading a date that departs from the format", format);
    }
    throw_bad_value(fmt::format("{} does not fit the format {}", quoted_excerpt(text), quoted_excerpt(format)));
  }
  if (Zoned && written->zone) return cast(at_wall_clock(written->wall_clock, *written->zone), type, context.dialect);
  if (written->zone && written->zone->offset_at(0) != 0) throw_unmodelled("the time zone of", text);
  return cast(Value::timestamp(written->wall_clock), type, context.dialect);
}

/// The second argument is a format, or the scale of a number of seconds.
template <TypeKind Kind, bool Zoned = false>
Value to_datetime(Arguments arguments, const CallContext& context) {
  const Type type{.kind = Kind, .zoned = Zoned, .local = context.result.local};
  const Value source = unwrap(arguments[0]);
  if (arguments.size() == 1 || source.is_null() || equals_ignoring_case(to_text(arguments[1]), "auto")) {
    return cast(arguments[0], type, context.dialect);
  }
  if (arguments[1].kind() == TypeKind::Text) {
    if (is_datetime(source.kind())) throw_unmodelled("a format for a value that is already a date");
    return read_datetime<Kind, Zoned, FormatStyle::FormatModel>(std::array{Value::text(to_text(source)), arguments[1]},
                                                                context);
  }
  const int64_t scale = arguments[1].kind() == TypeKind::Integer ? arguments[1].as_integer() : -1;
  if (!is_exact(source.kind()) || scale < 0 || scale > 9) throw_unmodelled("the format", to_text(arguments[1]));
  const Decimal count = source.as_decimal();
  const Interval since_1970 = make_interval({count.unscaled, count.scale + static_cast<int>(scale)}, DatePart::Second);
  return cast(Value::timestamp(add_interval(0, since_1970), Zoned), type, context.dialect);
}

Type gives_local_timestamp(const CallTypes& call) {
  Type type = gives_zoned_timestamp(call);
  type.local = true;
  return type;
}

using enum FormatStyle;

constexpr unsigned try_casts = MayBeNull | Casts | NullOnFailure;

constexpr Function conversion_table[] = {
    define({Fn::ToText, "to_text"}, "a|t", gives_text, to_char, Casts)
        .called(snowflake, "to_varchar,to_char")
        .called(postgres | oracle | redshift, "to_char"),
    define({Fn::ToNumber, "to_number"}, "a|aaa", to_number_type, to_sized_number, MayFail | Casts)
        .called(snowflake, "to_number,to_decimal,to_numeric")
        .called(oracle, "to_number", 1),
    define({Fn::TryToNumber, "try_to_number"}, "t|aaa", to_number_type, or_null<to_sized_number>, try_casts)
        .called(snowflake, "try_to_number,try_to_decimal,try_to_numeric"),
    define("to_double", "a", gives_float, convert<TypeKind::Float>, MayFail | Casts).called(snowflake),
    define("try_to_double", "t", gives_float, or_null<convert<TypeKind::Float>>, try_casts).called(snowflake),
    define("to_boolean", "a", gives_boolean, convert<TypeKind::Boolean>, MayFail | Casts).called(snowflake),
    define("try_to_boolean", "t", gives_boolean, or_null<convert<TypeKind::Boolean>>, try_casts).called(snowflake),
    define({Fn::ToDate, "to_date"}, "a|t", gives_date, to_datetime<TypeKind::Date>, MayFail | Casts)
        .called(snowflake | postgres | redshift)
        .called(snowflake, "date")
        .called(bigquery | databricks | trino | postgres | duckdb, "date", 1)
        .called(databricks, "to_date", 1),
    define({Fn::TryToDate, "try_to_date"}, "t|t", gives_date, or_null<to_datetime<TypeKind::Date>>, try_casts)
        .called(snowflake),
    define("to_time", "a|t", gives_time, to_datetime<TypeKind::Time>, MayFail | Casts)
        .called(snowflake, "to_time,time")
        .called(bigquery, "time", 1),
    define("try_to_time", "t|t", gives_time, or_null<to_datetime<TypeKind::Time>>, try_casts).called(snowflake),
    define({Fn::ToTimestamp, "to_timestamp"}, "a|a", gives_timestamp, to_datetime<TypeKind::Timestamp>, MayFail | Casts)
        .called(snowflake, "to_timestamp,to_timestamp_ntz")
        .called(oracle, "to_timestamp,to_date", 2)
        .called(bigquery, "datetime", 1),
    define({Fn::TryToTimestamp, "try_to_timestamp"}, "t|t", gives_timestamp, or_null<to_datetime<TypeKind::Timestamp>>,
           try_casts)
        .called(snowflake, "try_to_timestamp,try_to_timestamp_ntz"),
    define({Fn::ToZonedTimestamp, "to_zoned_timestamp"}, "a|a", gives_zoned_timestamp,
           to_datetime<TypeKind::Timestamp, true>, MayFail | Casts)
        .called(snowflake, "to_timestamp_tz")
        .called(postgres | redshift, "to_timestamp", 2)
        .called(bigquery | databricks, "timestamp", 1)
        .called(databricks, "to_timestamp", 1),
    define({Fn::TryToZonedTimestamp, "try_to_zoned_timestamp"}, "t|t", gives_zoned_timestamp,
           or_null<to_datetime<TypeKind::Timestamp, true>>, try_casts)
        .called(snowflake, "try_to_timestamp_tz"),
    define({Fn::ToLocalTimestamp, "to_local_timestamp"}, "a|a", gives_local_timestamp,
           to_datetime<TypeKind::Timestamp, true>, MayFail | Casts)
        .called(snowflake, "to_timestamp_ltz"),
    define({Fn::TryToLocalTimestamp, "try_to_local_timestamp"}, "t|t", gives_local_timestamp,
           or_null<to_datetime<TypeKind::Timestamp, true>>, try_casts)
        .called(snowflake, "try_to_timestamp_ltz"),
    define({Fn::PercentFormat, "percent_format"}, "td", gives_text, write_datetime<Percent, 1>)
        .called(bigquery, "format_date,format_timestamp,format_datetime"),
    define({Fn::PercentParseDate, "percent_parse_date"}, "tt", gives_date,
           read_datetime<TypeKind::Date, false, Percent, 1>, MayFail | ReadsFormat)
        .called(bigquery, "parse_date"),
    define({Fn::PercentParseTimestamp, "percent_parse_timestamp"}, "tt", gives_timestamp,
           read_datetime<TypeKind::Timestamp, false, Percent, 1>, MayFail | ReadsFormat)
        .called(bigquery, "parse_datetime"),
    define({Fn::PercentParseZoned, "percent_parse_zoned"}, "tt", gives_zoned_timestamp,
           read_datetime<TypeKind::Timestamp, true, Percent, 1>, MayFail | ReadsFormat)
        .called(bigquery, "parse_timestamp"),
    define({Fn::Strftime, "strftime"}, "dt", gives_text, write_datetime<Percent>).called(duckdb),
    define({Fn::Strptime, "strptime"}, "tt", gives_timestamp, read_datetime<TypeKind::Timestamp, false, Percent>,
           MayFail)
        .called(duckdb),
    define({Fn::TryStrptime, "try_strptime"}, "tt", gives_timestamp,
           or_null<read_datetime<TypeKind::Timestamp, false, Percent>>, MayBeNull | Converts | NullOnFailure)
        .called(duckdb),
    define({Fn::DateStyle, "date style"}, "ai", date_style_type, in_date_style).called(tsql),
    define("printf", "ta*", gives_text, print_values).called(duckdb).called(trino, "format"),
    define("is_valid_input", "tt", gives_boolean, is_valid_input).called(postgres, "pg_input_is_valid"),
    define({Fn::MysqlFormat, "mysql_format"}, "dt", gives_text, write_datetime<MySql>).called(trino, "date_format"),
    define({Fn::MysqlParse, "mysql_parse"}, "tt", gives_timestamp, read_datetime<TypeKind::Timestamp, false, MySql>,
           MayFail)
        .called(trino, "date_parse"),
    define({Fn::JavaFormat, "java_format"}, "dt", gives_text, write_datetime<Java>)
        .called(databricks, "date_format")
        .called(trino, "format_datetime")
        .called(tsql, "format"),
    define({Fn::JavaParseDate, "java_parse_date"}, "tt", gives_date, read_datetime<TypeKind::Date, false, Java>,
           MayFail | ReadsFormat)
        .called(databricks, "to_date"),
    define({Fn::JavaParseZoned, "java_parse_zoned"}, "tt", gives_zoned_timestamp,
           read_datetime<TypeKind::Timestamp, true, Java>, MayFail | ReadsFormat)
        .called(databricks, "to_timestamp"),
};

}  // namespace

std::span<const Function> conversion_functions() { return conversion_table; }

}  // namespace mergelint::functions
