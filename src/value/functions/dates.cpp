// Date arithmetic, and the parts of dates.

#include <algorithm>

#include "dialect/word_list.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "value/arithmetic.hpp"
#include "value/cast.hpp"
#include "value/datetime/date_parts.hpp"
#include "value/decimal.hpp"
#include "value/errors.hpp"
#include "value/functions/families.hpp"
#include "value/variant.hpp"

namespace mergelint::functions {
namespace {

using enum DatePart;

DatePart unit_of(const Value& word, const CallContext& context) {
  return date_part_named(word.as_text(), context.dialect);
}

DatePart unit_for(const Value& moment, const Value& word, const CallContext& context) {
  const DatePart unit = unit_of(word, context);
  if (unit < Day && moment.kind() == TypeKind::Date && function_facts(context.dialect).dates_refuse_time_units) {
    throw_bad_value("a date has no time of day");
  }
  return unit;
}

std::optional<DatePart> constant_unit(const CallTypes& call, size_t index) {
  const Value word = constant(call, index);
  return word.kind() == TypeKind::Text ? find_date_part(word.as_text(), call.dialect) : std::nullopt;
}

template <size_t Index>
Type gives_moment(const CallTypes& call) {
  const Type& type = call.arguments[Index];
  if (type.kind == TypeKind::Text) return default_type(call.dialect, TypeKind::Timestamp);
  return is_datetime(type.kind) || type.kind == TypeKind::Time ? type : Type{};
}

Interval interval_of(Arguments arguments, Dialect dialect) {
  const Value& amount = arguments[0];
  if (unwrap(amount).is_null()) throw_bad_value("an interval needs an amount");
  if (arguments.size() == 1) return cast(amount, {TypeKind::Interval}, dialect).as_interval();
  const DatePart unit = date_part_named(to_text(arguments[1]), dialect);
  return make_interval(cast(amount, {TypeKind::Decimal}, dialect).as_decimal(), unit);
}

Type interval_type(const CallTypes& call) {
  const bool is_constant = !call.constants.empty() && std::ranges::none_of(call.constants, &Value::is_null);
  if (!is_constant) return {TypeKind::Interval, -1, constant_unit(call, 1).value_or(Hour) >= Day ? 0 : -1};
  try {
    return type_of(call.dialect, Value::interval(interval_of(call.constants, call.dialect)));
  } catch (const SqlError&) {
    return {TypeKind::Interval};  // The error is for whoever evaluates the call.
  }
}

Value interval(Arguments arguments, const CallContext& context) {
  return Value::interval(interval_of(arguments, context.dialect));
}

Type date_add_type(const CallTypes& call) {
  Type moment = gives_moment<2>(call);
  if (moment.kind != TypeKind::Date) return moment;
  const std::optional<DatePart> unit = constant_unit(call, 0);
  if (function_facts(call.dialect).date_functions_give_timestamps || (unit && *unit < Day)) {
    return default_type(call.dialect, TypeKind::Timestamp);
  }
  return unit ? moment : Type{};
}

Value date_add(Arguments arguments, const CallContext& context) {
  const DatePart unit = unit_for(arguments[2], arguments[0], context);
  const bool to_timestamp = unit < Day || function_facts(context.dialect).date_functions_give_timestamps;
  return shifted(arguments[2], make_interval(arguments[1].as_decimal(), unit), to_timestamp);
}

template <bool Backwards>
Value shift_by_interval(Arguments arguments, const CallContext& context) {
  if (arguments[1].kind() != TypeKind::Interval) throw_unmodelled("moving a date by", to_text(arguments[1]));
  const Interval span = interval_of(arguments.subspan(1), context.dialect);
  return shifted(arguments[0], Backwards ? negated(span) : span, span.micros != 0);
}

Value as_date(const Value& moment, const CallContext& context) {
  return cast(moment, {TypeKind::Date}, context.dialect);
}

template <int Direction>
Value add_days(Arguments arguments, const CallContext& context) {
  return shifted(as_date(arguments[0], context), make_interval({Int128{Direction} * arguments[1].as_integer(), 0}, Day),
                 false);
}

int64_t days_to_month_end(const Value& moment) {
  const CivilDate date = civil_date(day_of(moment.wall_clock()));
  return days_in_month(date) - date.day;
}

Type add_months_type(const CallTypes& call) {
  const FunctionFacts& facts = function_facts(call.dialect);
  if (!facts.keeps_month_end) return {TypeKind::Date};
  return facts.date_functions_give_timestamps ? gives_timestamp(call) : gives_moment<0>(call);
}

Value add_months(Arguments arguments, const CallContext& context) {
  Value result = shifted(arguments[0], make_interval(arguments[1].as_decimal(), Month), false);
  if (function_facts(context.dialect).keeps_month_end && days_to_month_end(arguments[0]) == 0) {
    result = shifted(result, make_interval({days_to_month_end(result), 0}, Day), false);
  }
  return cast(result, context.result, context.dialect);
}

Value last_day(Arguments arguments, const CallContext& context) {
  const Value moment = cast(arguments[0], context.result, context.dialect);
  return shifted(moment, make_interval({days_to_month_end(moment), 0}, Day), false);
}

Type last_day_type(const CallTypes& call) { return named_type(call.dialect, "date"); }

template <size_t Unit, size_t From, size_t To>
Value date_diff(Arguments arguments, const CallContext& context) {
  const DatePart unit = unit_of(arguments[Unit], context);
  return Value::integer(boundaries_between(arguments[From], arguments[To], unit, context.dialect));
}

template <size_t Unit, size_t From, size_t To>
Value whole_date_diff(Arguments arguments, const CallContext& context) {
  const Value& finer = arguments[From].kind() == TypeKind::Date ? arguments[To] : arguments[From];
  const auto seen = [&](const Value& moment) {
    if (moment.kind() != TypeKind::Timestamp || function_facts(context.dialect).counts_microseconds) return moment;
    const int64_t micros = floor_divide(moment.as_micros(), 1000) * 1000;
    return moment.is_zoned() ? Value::timestamp(micros, moment.zone()) : Value::timestamp(micros);
  };
  return Value::integer(
      whole_units_between(seen(arguments[From]), seen(arguments[To]), unit_for(finer, arguments[Unit], context)));
}

Value days_between(Arguments arguments, const CallContext& context) {
  return Value::integer(boundaries_between(arguments[1], arguments[0], Day, context.dialect));
}

Type date_trunc_type(const CallTypes& call) {
  const Type moment = gives_moment<1>(call);
  const bool widens = moment.kind == TypeKind::Date && function_facts(call.dialect).date_functions_give_timestamps;
  return widens ? gives_timestamp(call) : moment;
}

template <size_t Unit, size_t Moment>
Value date_trunc(Arguments arguments, const CallContext& context) {
  if (equals_ignoring_case(arguments[Unit].as_text(), "decade") && is_datetime(arguments[Moment].kind())) {
    const Value year = date_trunc<0, 1>(std::array{Value::text("year"), arguments[Moment]}, context);
    return shifted(year, make_interval({-(civil_date(day_of(year.wall_clock())).year % 10), 0}, Year), false);
  }
  const Value start =
      truncate_to(arguments[Moment], unit_for(arguments[Moment], arguments[Unit], context), context.dialect);
  return shifted(start, {}, function_facts(context.dialect).date_functions_give_timestamps);
}

Value date_trunc_by_name(Arguments arguments, const CallContext& context) {
  return truncate_to(as_date(arguments[0], context), unit_of(arguments[1], context), context.dialect);
}

Type extract_type(const CallTypes& call) {
  const FunctionFacts& facts = function_facts(call.dialect);
  if (facts.extracts_decimals) return {TypeKind::Decimal};
  const std::optional<DatePart> part = constant_unit(call, 0);
  if (facts.subseconds_include_seconds && part.value_or(EpochSecond) == EpochSecond) {
    return {part ? TypeKind::Float : TypeKind::Unknown};
  }
  return gives_integer(call);
}

Value extract(Arguments arguments, const CallContext& context) {
  if (const std::string era = to_lower(arguments[0].as_text());
      is_listed("decade century millennium", era) && is_datetime(arguments[1].kind())) {
    const int64_t year = civil_date(day_of(arguments[1].wall_clock())).year;
    const int64_t length = era == "century" ? 100 : 1000;
    return fit_result(Value::integer(era == "decade" ? year / 10 : (year + length - 1) / length), context);
  }
  const DatePart part = unit_of(arguments[0], context);
  const bool lacks_part =
      part < Day && arguments[1].kind() == TypeKind::Date && context.result.kind == TypeKind::Decimal;
  if (lacks_part) throw_bad_value("a date has no time of day");
  return fit_result(exact_value(extract_part(arguments[1], part, context.dialect)), context);
}

template <DatePart Part>
Value part_of(Arguments arguments, const CallContext& context) {
  return exact_value(extract_part(arguments[0], Part, context.dialect));
}

Value make_date(Arguments arguments, const CallContext& /*context*/) {
  const CivilDate date{arguments[0].as_integer(), arguments[1].as_integer(), arguments[2].as_integer()};
  if (!days_since_epoch({date.year})) throw_unmodelled("the year", to_text(arguments[0]));
  const std::optional<int64_t> days = days_since_epoch(date);
  if (!days) throw_out_of_range(TypeKind::Date);
  return Value::date(*days);
}

/// Months and days out of range carry over.
Value date_from_parts(Arguments arguments, const CallContext& context) {
  const Value one = Value::integer(1);
  const Value new_year = make_date(std::array{arguments[0], one, one}, context);
  return shifted(new_year,
                 add_intervals(make_interval({Int128{arguments[1].as_integer()} - 1, 0}, Month),
                               make_interval({Int128{arguments[2].as_integer()} - 1, 0}, Day)),
                 false);
}

template <DatePart Unit>
Value from_epoch(Arguments arguments, const CallContext& context) {
  const Decimal count =
      cast_argument(arguments[0], {TypeKind::Decimal, max_decimal_digits, 6}, context.dialect).as_decimal();
  return shifted(Value::timestamp(0, true), make_interval(count, Unit), true);
}

/// The start of the slice of so many units that holds the moment. Slices count from 1970, or the Monday before it.
Value time_slice(Arguments arguments, const CallContext& context) {
  const DatePart unit = unit_of(arguments[2], context);
  const int64_t size = arguments[1].as_integer();
  if (size < 1 || arguments[0].kind() == TypeKind::Time)
    throw_bad_value("a slice needs a date and a length of 1 or more");
  const Value origin = Value::timestamp(0);
  const int64_t excess = floor_modulo(boundaries_between(origin, arguments[0], unit, context.dialect), size);
  return shifted(truncate_to(arguments[0], unit, context.dialect), make_interval({-excess, 0}, unit), false);
}

constexpr Function date_table[] = {
    define({Fn::Interval, "interval"}, "a|t", interval_type, interval, MayFail).called(all),
    define({Fn::DateAdd, "date_add"}, "uid", date_add_type, date_add, MayFail)
        .called(snowflake | tsql | redshift | databricks, "dateadd", 3)
        .called(snowflake | databricks, "timestampadd,timeadd")
        .called(trino | databricks, "date_add", 3)
        // Moving dates. Of three arguments, the first is a bare unit.
        .written(snowflake | tsql | redshift | databricks, "DATEADD({0}, {1}, {2})")
        .written(trino, "DATE_ADD('{0}', {1}, {2})")
        .written(postgres | duckdb, "{2} + {1} * INTERVAL '1 {0}'")
        .written(oracle, "{2} + {1} * INTERVAL '1' {0}")
        .written(bigquery, "DATE_ADD({2}, INTERVAL {1} {0})"),
    define({Fn::AddInterval, "add_interval"}, "da", gives_moment<0>, shift_by_interval<false>, MayFail)
        .called(bigquery, "date_add,timestamp_add,datetime_add,time_add"),
    define({Fn::SubtractInterval, "subtract_interval"}, "da", gives_moment<0>, shift_by_interval<true>, MayFail)
        .called(bigquery, "date_sub,timestamp_sub,datetime_sub,time_sub"),
    define({Fn::AddDays, "add_days"}, "di", gives_date, add_days<1>, MayFail).called(databricks, "date_add,dateadd"),
    define({Fn::SubtractDays, "subtract_days"}, "di", gives_date, add_days<-1>, MayFail).called(databricks, "date_sub"),
    define({Fn::AddMonths, "add_months"}, "di", add_months_type, add_months, MayFail)
        .called(snowflake | oracle | redshift | databricks),
    define({Fn::LastDay, "last_day"}, "d", last_day_type, last_day)
        .called(snowflake | oracle | redshift | databricks | bigquery | duckdb)
        .called(tsql, "eomonth")
        .called(trino, "last_day_of_month"),
    define({Fn::DateDiff, "date_diff"}, "udd", gives_integer, date_diff<0, 1, 2>)
        .called(snowflake | tsql | redshift | duckdb, "datediff")
        .called(snowflake, "timestampdiff,timediff")
        .called(tsql, "datediff_big")
        .called(duckdb)
        .written(snowflake | tsql | redshift, "DATEDIFF({0}, {1}, {2})")
        .written(duckdb, "DATE_DIFF('{0}', {1}, {2})"),
    define({Fn::DateDiffUnitLast, "date_diff_unit_last"}, "ddu", gives_integer, date_diff<2, 1, 0>)
        .called(bigquery, "date_diff"),
    define({Fn::WholeDateDiff, "whole_date_diff"}, "udd", gives_integer, whole_date_diff<0, 1, 2>)
        .called(trino | databricks, "date_diff", 3)
        .called(databricks, "datediff,timestampdiff", 3)
        .written(trino, "DATE_DIFF('{0}', {1}, {2})")
        .written(databricks, "TIMESTAMPDIFF({0}, {1}, {2})"),
    define({Fn::WholeDateDiffUnitLast, "whole_date_diff_unit_last"}, "ddu", gives_integer, whole_date_diff<2, 1, 0>)
        .called(bigquery, "timestamp_diff"),
    define({Fn::DaysBetween, "days_between"}, "dd", gives_count, days_between).called(databricks, "datediff,date_diff"),
    define({Fn::DateTrunc, "date_trunc"}, "ud", date_trunc_type, date_trunc<0, 1>, TruncatesDate)
        .called(all & ~(bigquery | tsql | oracle))
        .called(tsql | duckdb, "datetrunc")
        .written(bigquery, "DATE_TRUNC({1}, {0})")
        .written(tsql, "DATETRUNC({0}, {1})")
        .written(all & ~oracle, "DATE_TRUNC('{0}', {1})"),
    define({Fn::DateTruncUnitLast, "date_trunc_unit_last"}, "du", gives_moment<0>, date_trunc<1, 0>, TruncatesDate)
        .called(bigquery, "date_trunc,timestamp_trunc,datetime_trunc"),
    define({Fn::DateTruncByName, "date_trunc_by_name"}, "dt", gives_date, date_trunc_by_name, TruncatesDate)
        .called(databricks, "trunc"),
    define({Fn::Extract, "extract"}, "ud", extract_type, extract)
        .called(all)
        .called(snowflake | duckdb | redshift | databricks, "date_part")
        .called(tsql | duckdb, "datepart")
        .written(tsql, "DATEPART({0}, {1})")
        .written(all, "EXTRACT({0} FROM {1})"),
    define({Fn::ExtractFloat, "extract_float"}, "td", gives_float, extract).called(postgres, "date_part"),
    define({Fn::Year, "year"}, "d", gives_count, part_of<Year>).called(snowflake | tsql | trino | databricks | duckdb),
    define({Fn::Quarter, "quarter"}, "d", gives_count, part_of<Quarter>)
        .called(snowflake | trino | databricks | duckdb),
    define({Fn::Month, "month"}, "d", gives_count, part_of<Month>)
        .called(snowflake | tsql | trino | databricks | duckdb),
    define({Fn::Week, "week"}, "d", gives_count, part_of<IsoWeek>)
        .called(snowflake | trino | databricks | duckdb, "week,weekofyear,weekiso,week_of_year"),
    define({Fn::Day, "day"}, "d", gives_count, part_of<Day>)
        .called(snowflake | tsql | trino | databricks | duckdb, "day,dayofmonth,day_of_month"),
    define({Fn::DayOfWeek, "dayofweek"}, "d", gives_count, part_of<DayOfWeek>)
        .called(snowflake | databricks | duckdb)
        .called(trino, "day_of_week,dow"),
    define({Fn::DayOfYear, "dayofyear"}, "d", gives_count, part_of<DayOfYear>)
        .called(snowflake | databricks | duckdb)
        .called(trino, "day_of_year,doy"),
    define({Fn::Hour, "hour"}, "d", gives_count, part_of<Hour>).called(snowflake | trino | databricks | duckdb),
    define({Fn::Minute, "minute"}, "d", gives_count, part_of<Minute>).called(snowflake | trino | databricks | duckdb),
    define({Fn::Second, "second"}, "d", gives_count, part_of<Second>).called(snowflake | trino | databricks | duckdb),
    define({Fn::MakeDate, "make_date"}, "iii", gives_date, make_date, MayFail)
        .called(postgres | duckdb | databricks)
        .called(bigquery, "date")
        .called(tsql, "datefromparts"),
    define({Fn::DateFromParts, "date_from_parts"}, "iii", gives_date, date_from_parts, MayFail)
        .called(snowflake, "date_from_parts,datefromparts"),
    define({Fn::TimeSlice, "time_slice"}, "dit", gives_moment<0>, time_slice, MayFail).called(snowflake),
    define({Fn::ToEpochSeconds, "to_epoch_seconds"}, "d", gives_integer, part_of<EpochSecond>, Converts)
        .called(bigquery | databricks, "unix_seconds"),
    define({Fn::ToEpochMillis, "to_epoch_millis"}, "d", gives_integer, part_of<EpochMillisecond>, Converts)
        .called(bigquery | databricks, "unix_millis"),
    define({Fn::ToEpochMicros, "to_epoch_micros"}, "d", gives_integer, part_of<EpochMicrosecond>, Converts)
        .called(bigquery | databricks, "unix_micros"),
    define({Fn::FromEpochSeconds, "from_epoch_seconds"}, "n", gives_zoned_timestamp, from_epoch<Second>, MayFail)
        .called(postgres | duckdb, "to_timestamp")
        .called(bigquery | databricks, "timestamp_seconds")
        .called(trino, "from_unixtime"),
    define({Fn::FromEpochMillis, "from_epoch_millis"}, "i", gives_zoned_timestamp, from_epoch<Millisecond>, MayFail)
        .called(bigquery | databricks, "timestamp_millis"),
    define({Fn::FromEpochMicros, "from_epoch_micros"}, "i", gives_zoned_timestamp, from_epoch<Microsecond>, MayFail)
        .called(bigquery | databricks, "timestamp_micros"),
};

}  // namespace

std::span<const Function> date_functions() { return date_table; }

}  // namespace mergelint::functions
