// Ages, buckets and intervals, and the rarer parts of dates.

#include <algorithm>
#include <utility>

#include "value/cast.hpp"
#include "value/datetime/calendar.hpp"
#include "value/datetime/date_parts.hpp"
#include "value/datetime/datetime_text.hpp"
#include "value/decimal.hpp"
#include "value/errors.hpp"
#include "value/functions/families.hpp"

namespace mergelint::functions {
namespace {

using enum DatePart;

int64_t clock_of(const Value& moment) {
  if (!is_datetime(moment.kind())) throw_unmodelled("this function of", to_text(moment));
  return moment.wall_clock();
}

Interval span_of(const Value& span, const CallContext& context) {
  return cast_argument(span, {TypeKind::Interval}, context.dialect).as_interval();
}

/// Field by field. Days are borrowed from the month of the earlier date.
Value age(Arguments arguments, const CallContext& context) {
  const int64_t to = clock_of(arguments[0]);
  const int64_t from = clock_of(arguments[1]);
  if (to < from) return Value::interval(negated(age(std::array{arguments[1], arguments[0]}, context).as_interval()));
  const CivilDate last = civil_date(day_of(to));
  const CivilDate first = civil_date(day_of(from));
  const int64_t micros = time_of_day(to) - time_of_day(from);
  const int64_t days = last.day - first.day - (micros < 0 ? 1 : 0);
  const int64_t months = (last.year - first.year) * 12 + last.month - first.month - (days < 0 ? 1 : 0);
  return Value::interval({static_cast<int32_t>(months),
                          static_cast<int32_t>(days < 0 ? days + days_in_month(first) : days), time_of_day(micros)});
}

Value whole_units(Arguments arguments, const CallContext& context) {
  const DatePart unit = date_part_named(arguments[0].as_text(), context.dialect);
  return Value::integer(whole_units_between(arguments[1], arguments[2], unit));
}

/// (width, moment, origin). Without an origin, months count from 2000, and the rest from its first Monday.
Value bucket(Arguments arguments, const CallContext& context) {
  const Interval width = span_of(arguments[0], context);
  const int64_t moment = clock_of(arguments[1]);
  const Int128 length = Int128{width.days} * micros_per_day + width.micros;
  const bool by_months = width.months > 0 && length == 0 && arguments.size() == 2;
  if (arguments[1].is_zoned() && !(SessionTimeZone::current() == TimeZone()))
    throw_unmodelled("a bucket in a time zone");
  if (!by_months && (width.months != 0 || length <= 0 || !fits_int64(length)))
    throw_unmodelled("a bucket of", to_text(arguments[0]));
  int64_t start = *days_since_epoch({2000, 1, by_months ? 1 : 3}) * micros_per_day;
  if (arguments.size() > 2) start = clock_of(arguments[2]);
  const CivilDate date = civil_date(day_of(moment));
  const int64_t months = (date.year - 2000) * 12 + date.month - 1;
  start = by_months ? mergelint::add_months(start, months - floor_modulo(months, width.months))
                    : checked_micros(Int128{moment} - floor_modulo(moment - start, static_cast<int64_t>(length)));
  return cast(Value::timestamp(start), {.kind = arguments[1].kind(), .zoned = arguments[1].is_zoned()},
              context.dialect);
}

template <size_t Index>
Type gives_timestamp_like(const CallTypes& call) {
  return call.arguments[Index].kind == TypeKind::Timestamp ? call.arguments[Index] : Type{};
}

/// Each period holds its start but not its end, unless they are one.
Value periods_overlap(Arguments arguments, const CallContext& /*context*/) {
  if (std::ranges::any_of(arguments, &Value::is_null)) throw_unmodelled("OVERLAPS with NULL");
  const auto [start, end] = std::minmax({clock_of(arguments[0]), clock_of(arguments[1])});
  const auto [other_start, other_end] = std::minmax({clock_of(arguments[2]), clock_of(arguments[3])});
  return Value::boolean(start == other_start || (start < other_end && other_start < end));
}

template <DatePart Unit>
Value interval_of_unit(Arguments arguments, const CallContext& context) {
  return Value::interval(
      make_interval(cast_argument(arguments[0], {TypeKind::Decimal}, context.dialect).as_decimal(), Unit));
}

/// The arguments are years, months, weeks, days, hours, minutes and seconds.
Value interval_of_parts(Arguments arguments, const CallContext& context) {
  constexpr Function::Body parts[] = {interval_of_unit<Year>,  interval_of_unit<Month>, interval_of_unit<Week>,
                                      interval_of_unit<Day>,   interval_of_unit<Hour>,  interval_of_unit<Minute>,
                                      interval_of_unit<Second>};
  Interval sum;
  for (size_t i = 0; i < arguments.size(); ++i)
    sum = add_intervals(sum, parts[i](arguments.subspan(i, 1), context).as_interval());
  return Value::interval(sum);
}

/// Hours become days, or days become months, or both. The parts then have one sign.
template <bool Hours, bool Days>
Value justified(Arguments arguments, const CallContext& context) {
  const Interval span = span_of(arguments[0], context);
  Int128 months = span.months;
  Int128 days = span.days;
  Int128 micros = span.micros;
  const auto carry = [](Int128& large, Int128& small, Int128 size) {
    const Int128 whole = large * size + small;
    large = whole / size;
    small = whole % size;
  };
  if (Hours && Days) days += 30 * std::exchange(months, 0);
  if (Hours) carry(days, micros, micros_per_day);
  if (Days) carry(months, days, 30);
  return Value::interval(add_intervals(add_intervals(make_interval({months, 0}, Month), make_interval({days, 0}, Day)),
                                       {.micros = static_cast<int64_t>(micros)}));
}

template <DatePart Part>
Value rare_part(Arguments arguments, const CallContext& context) {
  const Decimal part = extract_part(arguments[0], Part, context.dialect);
  return Part == EpochSecond ? Value::floating(to_double(part)) : exact_value(part);
}

Value year_and_week(Arguments arguments, const CallContext& context) {
  return Value::integer(rare_part<IsoYear>(arguments, context).as_integer() * 100 +
                        rare_part<IsoWeek>(arguments, context).as_integer());
}

/// Milliseconds from a timestamp, or a timestamp from them.
Value epoch_millis(Arguments arguments, const CallContext& /*context*/) {
  if (arguments[0].kind() == TypeKind::Integer)
    return Value::timestamp(checked_micros(Int128{arguments[0].as_integer()} * 1000));
  if (clock_of(arguments[0]) < 0) throw_unmodelled("milliseconds before 1970");
  return Value::integer(arguments[0].as_micros() / 1000);
}

Type epoch_millis_type(const CallTypes& call) {
  if (call.arguments[0].kind == TypeKind::Integer) return gives_timestamp(call);
  return is_datetime(call.arguments[0].kind) ? gives_integer(call) : Type{};
}

template <bool OfDay>
Value name_in_date(Arguments arguments, const CallContext& /*context*/) {
  const int64_t days = day_of(clock_of(arguments[0]));
  return Value::text(OfDay ? weekday_name(iso_weekday(days)) : month_name(civil_date(days).month));
}

Value truncated_in_zone(Arguments arguments, const CallContext& context) {
  return function_named("date_trunc_in")->evaluate(std::array{arguments[1], arguments[0], arguments[2]}, context);
}

Value time_of_parts(Arguments arguments, const CallContext& context) {
  const int64_t hour = arguments[0].as_integer();
  const int64_t minute = arguments[1].as_integer();
  const double second = arguments[2].as_double();
  if (hour == 24 || !(second < 60)) throw_unmodelled("such a time");
  if (hour < 0 || hour > 24 || minute < 0 || minute > 59 || second < 0) throw_out_of_range(TypeKind::Time);
  return Value::time(hour * micros_per_hour + minute * micros_per_minute +
                     interval_of_unit<Second>(arguments.last(1), context).as_interval().micros);
}

Value timestamp_of_parts(Arguments arguments, const CallContext& context) {
  const Value date = function_of(Fn::MakeDate).body(arguments, context);
  return Value::timestamp(date.as_micros() + time_of_parts(arguments.last(3), context).as_micros());
}

constexpr Function period_table[] = {
    run_only("age", "dd", gives_interval, age).called(postgres | duckdb),
    run_only("whole units", "tdd", gives_integer, whole_units).called(duckdb, "date_sub,datesub"),
    run_only("date_bin", "add", gives_timestamp_like<1>,
             [](Arguments arguments, const CallContext& context) {
               const Value moment =
                   arguments[1].kind() == TypeKind::Date ? Value::timestamp(arguments[1].as_micros()) : arguments[1];
               return bucket(std::array{arguments[0], moment, arguments[2]}, context);
             })
        .called(postgres),
    run_only("time_bucket", "ad|d", gives_timestamp_like<1>, bucket).called(duckdb),
    run_only("periods overlap", "dddd", gives_boolean, periods_overlap, TakesNulls).called(postgres),
    run_only("make_interval", "|nnnnnnn", gives_interval, interval_of_parts).called(postgres),
    run_only("make_time", "iin", gives_time, time_of_parts).called(postgres | duckdb),
    run_only("make_timestamp", "iiiiin", gives_timestamp, timestamp_of_parts).called(postgres | duckdb),
    run_only("to_years", "i", gives_interval, interval_of_unit<Year>).called(duckdb),
    run_only("to_months", "i", gives_interval, interval_of_unit<Month>).called(duckdb),
    run_only("to_weeks", "i", gives_interval, interval_of_unit<Week>).called(duckdb),
    run_only("to_days", "i", gives_interval, interval_of_unit<Day>).called(duckdb),
    run_only("to_hours", "i", gives_interval, interval_of_unit<Hour>).called(duckdb),
    run_only("to_minutes", "i", gives_interval, interval_of_unit<Minute>).called(duckdb),
    run_only("to_seconds", "n", gives_interval, interval_of_unit<Second>).called(duckdb),
    run_only("justify_hours", "a", gives_interval, justified<true, false>).called(postgres),
    run_only("justify_days", "a", gives_interval, justified<false, true>).called(postgres),
    run_only("justify_interval", "a", gives_interval, justified<true, true>).called(postgres),
    run_only("isodow", "d", gives_count, rare_part<IsoDayOfWeek>).called(duckdb),
    run_only("weekday", "d", gives_count, rare_part<DayOfWeek>).called(duckdb),
    run_only("isoyear", "d", gives_count, rare_part<IsoYear>).called(duckdb),
    run_only("yearweek", "d", gives_count, year_and_week).called(duckdb),
    run_only("epoch", "d", gives_float, rare_part<EpochSecond>).called(duckdb),
    run_only("epoch_us", "d", gives_integer, rare_part<EpochMicrosecond>).called(duckdb),
    run_only("epoch_ms", "a", epoch_millis_type, epoch_millis).called(duckdb),
    run_only("dayname", "d", gives_text, name_in_date<true>).called(duckdb),
    run_only("monthname", "d", gives_text, name_in_date<false>).called(duckdb),
    run_only("truncated in zone", "tdt", gives_zoned_timestamp, truncated_in_zone, NamesZone)
        .called(postgres, "date_trunc", 3),
};

}  // namespace

std::span<const Function> period_functions() { return period_table; }

}  // namespace mergelint::functions
