// The clock, and the functions that name a time zone.

#include <algorithm>

#include "dialect/quirks.hpp"
#include "text/ascii.hpp"
#include "value/cast.hpp"
#include "value/datetime/calendar.hpp"
#include "value/datetime/date_format.hpp"
#include "value/datetime/date_parts.hpp"
#include "value/errors.hpp"
#include "value/functions/families.hpp"
#include "value/text_cursor.hpp"

namespace mergelint::functions {
namespace {

std::optional<int64_t> posix_offset(std::string_view name) {
  constexpr std::pair<std::string_view, int64_t> hours[] = {{"est", -5}, {"edt", -4}, {"cst", -6}, {"cdt", -5},
                                                            {"mst", -7}, {"mdt", -6}, {"pst", -8}, {"pdt", -7},
                                                            {"cet", 1},  {"cest", 2}, {"bst", 1},  {"jst", 9}};
  for (const auto& [known, count] : hours) {
    if (equals_ignoring_case(name, known)) return count * micros_per_hour;
  }
  TextCursor cursor(name);
  if (!cursor.take("UTC")) cursor.take("GMT");
  const bool is_west = cursor.take("+");
  const std::optional<int64_t> count = is_west || cursor.take("-") ? cursor.take_number(2) : std::nullopt;
  const int64_t minutes = cursor.take(":") ? cursor.take_number(2).value_or(0) : 0;
  if (!count || *count > 15 || !cursor.done()) return std::nullopt;
  return (is_west ? -1 : 1) * (*count * 60 + minutes) * micros_per_minute;
}

TimeZone zone_in(const Value& name, const CallContext& context) {
  if (const auto offset = quirks(context.dialect).posix_zones ? posix_offset(name.as_text()) : std::nullopt)
    return TimeZone::fixed(*offset);
  return TimeZone::named(name.as_text(), context.dialect);
}

Value datetime(const Value& moment) {
  if (!is_datetime(moment.kind())) throw_unmodelled("a time zone for the value", to_text(moment));
  return moment;
}

/// The same instant, as the zone's clocks show it.
Value seen_in(const Value& moment, TimeZone zone) { return Value::timestamp(datetime(moment).instant(), zone); }

Value as_zoned(const Value& moment, const CallContext& context) {
  return cast(moment, {.kind = TypeKind::Timestamp, .zoned = true}, context.dialect);
}

/// The argument is a number of fractional digits.
template <TypeKind Kind, bool Zoned = false, bool InUtc = false>
Value read_clock(Arguments arguments, const CallContext& context) {
  const auto digits = static_cast<int>(std::clamp<int64_t>(integer_or(arguments, 0, 9), 0, 9));
  const TimeZone zone = InUtc ? TimeZone::fixed(0) : SessionTimeZone::of_clock();
  const Type type{.kind = Kind, .precision = digits, .zoned = Zoned, .local = zone == SessionTimeZone::current()};
  return cast(Value::timestamp(context.clock, zone), type, context.dialect);
}

template <TypeKind Kind>
Value read_clock_in(Arguments arguments, const CallContext& context) {
  return cast(Value::timestamp(context.clock, zone_in(arguments[0], context)), {Kind}, context.dialect);
}

template <TypeKind Kind>
Value local_part(Arguments arguments, const CallContext& context) {
  return cast(seen_in(arguments[0], zone_in(arguments[1], context)), {Kind}, context.dialect);
}

template <size_t Moment>
Type other_kind_of_timestamp(const CallTypes& call) {
  Type type = call.arguments[Moment];
  type.zoned = !type.zoned;
  return type.kind == TypeKind::Timestamp ? type : Type{};
}

/// A zoned timestamp becomes the zone's wall clock, and a wall clock becomes an instant.
template <size_t Moment>
Value at_time_zone(Arguments arguments, const CallContext& context) {
  const Value& moment = arguments[Moment];
  if (moment.kind() != TypeKind::Timestamp) throw_unmodelled("a time zone for the value", to_text(moment));
  const TimeZone zone = zone_in(arguments[1 - Moment], context);
  if (moment.is_zoned()) return Value::timestamp(seen_in(moment, zone).wall_clock());
  // Of a time that the clocks repeat, these engines take the later.
  return as_zoned(Value::timestamp(checked_micros(zone.instant_of(moment.as_micros())), zone), context);
}

/// The result keeps the zone even where no stored value could, since EXTRACT may read it.
template <size_t Moment>
Value to_time_zone(Arguments arguments, const CallContext& context) {
  const Value moved = seen_in(arguments[Moment], zone_in(arguments[1 - Moment], context));
  return semantics(context.dialect).kept_zone == KeptZone::None ? moved : as_zoned(moved, context);
}

/// A wall clock is taken to be the zone's, and a zoned timestamp is moved there.
Value with_time_zone(Arguments arguments, const CallContext& context) {
  const TimeZone zone = zone_in(arguments[1], context);
  if (datetime(arguments[0]).is_zoned()) return as_zoned(seen_in(arguments[0], zone), context);
  return as_zoned(at_wall_clock(arguments[0].as_micros(), zone), context);
}

Value moved_wall_clock(const Value& moment, TimeZone from, TimeZone to) {
  return Value::timestamp(seen_in(at_wall_clock(datetime(moment).wall_clock(), from), to).wall_clock());
}

Value convert_wall_clock(Arguments arguments, const CallContext& context) {
  return moved_wall_clock(arguments[2], zone_in(arguments[0], context), zone_in(arguments[1], context));
}

/// The wall clock is UTC's, or else the session's.
template <bool FromUtc>
Value convert_implied_wall_clock(Arguments arguments, const CallContext& context) {
  return moved_wall_clock(arguments[1], FromUtc ? TimeZone() : SessionTimeZone::current(),
                          zone_in(arguments[0], context));
}

/// Moves the instant itself by the zone's offset.
template <bool FromUtc>
Value shift_utc(Arguments arguments, const CallContext& context) {
  const Value utc = Value::timestamp(datetime(arguments[0]).instant());
  const TimeZone zone = zone_in(arguments[1], context);
  return Value::timestamp((FromUtc ? moved_wall_clock(utc, {}, zone) : moved_wall_clock(utc, zone, {})).as_micros(),
                          true);
}

Value utc_wall_clock(Arguments arguments, const CallContext& /*context*/) {
  return Value::timestamp(datetime(arguments[0]).instant());
}

Value truncate_in_zone(Arguments arguments, const CallContext& context) {
  const DatePart unit = date_part_named(arguments[1].as_text(), context.dialect);
  return as_zoned(truncate_to(seen_in(arguments[0], zone_in(arguments[2], context)), unit, context.dialect), context);
}

Value format_in_zone(Arguments arguments, const CallContext& context) {
  const int64_t wall_clock = seen_in(arguments[1], zone_in(arguments[2], context)).wall_clock();
  return Value::text(format_datetime(wall_clock, arguments[0].as_text(), FormatStyle::Percent, context.dialect));
}

constexpr unsigned zoning = NamesZone | MayFail;

constexpr Function zone_table[] = {
    define({Fn::CurrentDate, "current_date"}, "", gives_date, read_clock<TypeKind::Date>, ReadsClock)
        .called(all & ~(tsql | oracle))
        .written(tsql, "CAST(SYSDATETIME() AS DATE)")
        .written(oracle, "TRUNC(CURRENT_DATE)")
        .written(all, "CURRENT_DATE"),
    define("current_time", "|i", gives_time, read_clock<TypeKind::Time>, ReadsClock).called(snowflake | bigquery),
    define({Fn::CurrentTimestamp, "current_timestamp"}, "|i", gives_zoned_timestamp,
           read_clock<TypeKind::Timestamp, true>, ReadsClock)
        .called(all & ~tsql)
        .called(postgres | duckdb | trino | databricks, "now,transaction_timestamp,statement_timestamp")
        .called(snowflake, "getdate,systimestamp,localtimestamp")
        .called(tsql, "sysdatetimeoffset")
        .written(tsql, "SYSDATETIMEOFFSET()")
        .written(all, "CURRENT_TIMESTAMP"),
    define({Fn::LocalTimestamp, "local_timestamp"}, "|i", gives_timestamp, read_clock<TypeKind::Timestamp>, ReadsClock)
        .called(tsql, "sysdatetime,getdate,current_timestamp")
        .called(redshift, "sysdate,getdate")
        .called(oracle, "current_date")
        .called(bigquery, "current_datetime", 0)
        .called(postgres | duckdb | trino | oracle | redshift | databricks, "localtimestamp")
        .written(snowflake, "CAST(CURRENT_TIMESTAMP AS TIMESTAMP_NTZ)")
        .written(databricks, "LOCALTIMESTAMP()")
        .written(postgres | duckdb | trino | oracle | redshift, "LOCALTIMESTAMP"),
    define({Fn::CurrentUtc, "current_utc"}, "|i", gives_timestamp, read_clock<TypeKind::Timestamp, false, true>,
           ReadsClock | NamesZone)
        .called(tsql, "sysutcdatetime,getutcdate")
        .called(snowflake | oracle, "sysdate"),
    define({Fn::CurrentZonedUtc, "current_zoned_utc"}, "|i", gives_zoned_timestamp,
           read_clock<TypeKind::Timestamp, true, true>, ReadsClock | NamesZone)
        .called(oracle, "systimestamp"),
    define({Fn::CurrentDateIn, "current_date_in"}, "t", gives_date, read_clock_in<TypeKind::Date>, ReadsClock | zoning)
        .called(bigquery, "current_date"),
    define("current_time_in", "t", gives_time, read_clock_in<TypeKind::Time>, ReadsClock | zoning)
        .called(bigquery, "current_time", 1),
    define({Fn::LocalTimestampIn, "local_timestamp_in"}, "t", gives_timestamp, read_clock_in<TypeKind::Timestamp>,
           ReadsClock | zoning)
        .called(bigquery, "current_datetime"),
    define({Fn::DateIn, "date_in"}, "dt", gives_date, local_part<TypeKind::Date>, zoning).called(bigquery, "date"),
    define("time_in", "dt", gives_time, local_part<TypeKind::Time>, zoning).called(bigquery, "time"),
    define({Fn::WallClockIn, "wall_clock_in"}, "dt", gives_timestamp, local_part<TypeKind::Timestamp>, zoning)
        .called(bigquery, "datetime"),
    define({Fn::AtTimeZone, "at time zone"}, "dt", other_kind_of_timestamp<0>, at_time_zone<0>, zoning)
        .called(postgres | duckdb | redshift),
    define({Fn::Timezone, "timezone"}, "td", other_kind_of_timestamp<1>, at_time_zone<1>, zoning)
        .called(postgres | duckdb | redshift),
    define("to_time_zone", "dt", gives_zoned_timestamp, to_time_zone<0>, zoning)
        .called(trino | bigquery | oracle, "at time zone")
        .called(trino, "at_timezone"),
    define("convert_timezone", "td", gives_zoned_timestamp, to_time_zone<1>, zoning).called(snowflake),
    define({Fn::WithTimeZone, "with_time_zone"}, "dt", gives_zoned_timestamp, with_time_zone, zoning)
        .called(tsql, "at time zone")
        .called(bigquery, "timestamp")
        .called(trino, "with_timezone")
        .called(oracle, "from_tz"),
    define({Fn::ConvertWallClock, "convert_wall_clock"}, "ttd", gives_timestamp, convert_wall_clock, zoning)
        .called(snowflake | redshift | databricks, "convert_timezone"),
    define({Fn::ConvertLocalWallClock, "convert_local_wall_clock"}, "td", gives_timestamp,
           convert_implied_wall_clock<false>, zoning)
        .called(databricks, "convert_timezone"),
    define({Fn::ConvertUtcWallClock, "convert_utc_wall_clock"}, "td", gives_timestamp, convert_implied_wall_clock<true>,
           zoning)
        .called(redshift, "convert_timezone"),
    define({Fn::FromUtcTimestamp, "from_utc_timestamp"}, "dt", gives_zoned_timestamp, shift_utc<true>, zoning)
        .called(databricks),
    define({Fn::ToUtcTimestamp, "to_utc_timestamp"}, "dt", gives_zoned_timestamp, shift_utc<false>, zoning)
        .called(databricks),
    define("sys_extract_utc", "d", gives_timestamp, utc_wall_clock, NamesZone).called(oracle),
    define("date_trunc_in", "dut", gives_zoned_timestamp, truncate_in_zone, zoning | TruncatesDate)
        .called(bigquery, "timestamp_trunc,date_trunc"),
    define("percent_format_in", "tdt", gives_text, format_in_zone, zoning).called(bigquery, "format_timestamp"),
};

}  // namespace

std::span<const Function> zone_functions() { return zone_table; }

}  // namespace mergelint::functions
