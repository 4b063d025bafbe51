#include "value/datetime/date_parts.hpp"

#include "dialect/function_facts.hpp"
#include "text/ascii.hpp"
#include "value/decimal.hpp"
#include "value/errors.hpp"

namespace mergelint {
namespace {

using enum DatePart;

int64_t moment_micros(const Value& moment) {
  if (moment.kind() == TypeKind::Interval) throw_unmodelled("this function of an interval");
  return moment.wall_clock();
}

/// Another instant in the zone of a zoned timestamp.
Value in_zone_of(const Value& moment, int64_t instant) {
  return moment.has_own_zone() ? Value::timestamp(instant, moment.zone()) : Value::timestamp(instant, true);
}

/// The instant at which the clocks of the moment's zone show this.
int64_t instant_at(const Value& moment, int64_t wall_clock) {
  return wall_clock == moment.wall_clock() ? moment.as_micros() : at_wall_clock(wall_clock, moment.zone()).as_micros();
}

int64_t month_number(int64_t micros) {
  const CivilDate date = civil_date(day_of(micros));
  return date.year * 12 + date.month - 1;
}

int64_t first_of_year(int64_t year) { return days_since_epoch({year, 1, 1}).value_or(0); }

/// The week's Thursday decides which ISO year the week belongs to.
int64_t thursday_of(int64_t days) { return days - iso_weekday(days) + 4; }

int64_t fixed_length(Interval unit) { return unit.days * micros_per_day + unit.micros; }

int64_t truncated_micros(int64_t micros, DatePart unit, Dialect dialect) {
  if (unit == Nanosecond) return micros;
  if (unit == Week || unit == IsoWeek) {
    const bool from_sunday = unit == Week && function_facts(dialect).weeks_start_on_sunday;
    const int64_t weekday = iso_weekday(day_of(micros));
    return (day_of(micros) - (from_sunday ? weekday % 7 : weekday - 1)) * micros_per_day;
  }
  const Interval length = make_interval({1, 0}, unit);
  if (length.months == 0) return micros - floor_modulo(micros, fixed_length(length));
  const int64_t month = month_number(micros) / length.months * length.months;
  return *days_since_epoch({month / 12, month % 12 + 1, 1}) * micros_per_day;
}

int64_t part_of_date(int64_t days, DatePart part, const FunctionFacts& facts) {
  const CivilDate date = civil_date(days);
  switch (part) {
    case Day: return date.day;
    case Month: return date.month;
    case Quarter: return (date.month + 2) / 3;
    case Year: return date.year;
    case IsoYear: return civil_date(thursday_of(days)).year;
    case DayOfYear: return days - first_of_year(date.year) + 1;
    case IsoDayOfWeek: return iso_weekday(days);
    case DayOfWeek: return facts.sunday == 7 ? iso_weekday(days) : iso_weekday(days) % 7 + facts.sunday;
    default:
      if (part == Week && facts.weeks_start_on_sunday) throw_unmodelled("the number of a week that starts on Sunday");
      return (thursday_of(days) - first_of_year(civil_date(thursday_of(days)).year)) / 7 + 1;
  }
}

Decimal part_of_clock(int64_t clock, DatePart part, const FunctionFacts& facts) {
  if (part == Hour) return {clock / micros_per_hour, 0};
  if (part == Minute) return {clock / micros_per_minute % 60, 0};
  const bool from_minute = part == Second || facts.subseconds_include_seconds;
  const Int128 micros = clock % (from_minute ? micros_per_minute : micros_per_second);
  if (part == Nanosecond) return {micros * 1000, 0};
  const Decimal exact{micros, part == Second ? 6 : (part == Millisecond ? 3 : 0)};
  return facts.extracts_decimals ? exact : *rescale(exact, 0, Rounding::TowardZero);
}

Decimal part_of_interval(Interval span, DatePart part, const FunctionFacts& facts) {
  if (part <= Hour) return part_of_clock(span.micros, part, facts);
  if (part == Day) return {span.days, 0};
  if (part == Month || part == Year) return {part == Month ? span.months % 12 : span.months / 12, 0};
  if (part != EpochSecond || (span.months != 0 && !facts.subseconds_include_seconds))
    throw_unmodelled("this part of an interval");
  // A year counts as 365.25 days, and any other month as 30.
  const Int128 hours = Int128{span.months / 12} * 8766 + (Int128{span.months % 12} * 30 + span.days) * 24;
  return {hours * micros_per_hour + span.micros, 6};
}

}  // namespace

std::optional<DatePart> find_date_part(std::string_view word, Dialect dialect) {
  if (function_facts(dialect).m_is_month) {
    if (equals_ignoring_case(word, "m")) return Month;
    if (equals_ignoring_case(word, "y")) return DayOfYear;
    if (equals_ignoring_case(word, "w")) return DayOfWeek;
  }
  return find_date_part(trim(word));
}

DatePart date_part_named(std::string_view word, Dialect dialect) {
  const std::optional<DatePart> part = find_date_part(word, dialect);
  if (!part) throw_unmodelled("the date part", word);
  return *part;
}

Value at_wall_clock(int64_t wall_clock, TimeZone zone) {
  if (zone.repeats(wall_clock)) throw_unmodelled("a time that the clocks repeat in", zone.name());
  return Value::timestamp(checked_micros(zone.instant_of(wall_clock)), zone);
}

Value truncate_to(const Value& moment, DatePart unit, Dialect dialect) {
  const int64_t micros = checked_micros(truncated_micros(moment_micros(moment), unit, dialect));
  if (moment.kind() == TypeKind::Time) return Value::time(time_of_day(micros));
  if (moment.kind() == TypeKind::Date) return Value::date(day_of(micros));
  if (!moment.is_zoned()) return Value::timestamp(micros);
  return in_zone_of(moment,
                    unit < Day ? moment.as_micros() - (moment.wall_clock() - micros) : instant_at(moment, micros));
}

Decimal extract_part(const Value& moment, DatePart part, Dialect dialect) {
  const FunctionFacts& facts = function_facts(dialect);
  if (moment.kind() == TypeKind::Interval) return part_of_interval(moment.as_interval(), part, facts);
  const int64_t micros = moment.as_micros();
  if (part <= Hour) return part_of_clock(time_of_day(moment.wall_clock()), part, facts);
  if (part == EpochMicrosecond) return {micros, 0};
  if (part == EpochMillisecond) return {floor_divide(micros, 1000), 0};
  if (part == EpochSecond) {
    const bool has_fraction = facts.subseconds_include_seconds && moment.kind() != TypeKind::Date;
    return has_fraction ? Decimal{micros, 6} : Decimal{floor_divide(micros, micros_per_second), 0};
  }
  if (moment.kind() == TypeKind::Time) throw_bad_value("a time has no date parts");
  return {part_of_date(day_of(moment.wall_clock()), part, facts), 0};
}

int64_t boundaries_between(const Value& from, const Value& to, DatePart unit, Dialect dialect) {
  const DatePart step = unit == Week && function_facts(dialect).counts_whole_weeks ? Day : unit;
  return whole_units_between(truncate_to(from, step, dialect), truncate_to(to, step, dialect), unit);
}

int64_t whole_units_between(const Value& from, const Value& to, DatePart unit) {
  const int64_t start = moment_micros(from);
  const int64_t end = moment_micros(to);
  const Interval length = make_interval({1, 0}, unit);
  if (unit < Day && (from.is_zoned() || to.is_zoned())) return (to.instant() - from.instant()) / fixed_length(length);
  if (length.months == 0) return (end - start) / fixed_length(length);
  if (end < start) return -whole_units_between(to, from, unit);
  const int64_t months = month_number(end) - month_number(start);
  return (add_months(start, months) > end ? months - 1 : months) / length.months;
}

Value shifted(const Value& moment, Interval span, bool to_timestamp) {
  if (moment.kind() == TypeKind::Time)
    return Value::time(time_of_day(moment.as_micros() + span.micros % micros_per_day));
  if (moment.is_zoned()) {
    const int64_t day = instant_at(moment, add_interval(moment.wall_clock(), {span.months, span.days}));
    return in_zone_of(moment, add_interval(day, {.micros = span.micros}));
  }
  const int64_t micros = add_interval(moment_micros(moment), span);
  if (moment.kind() == TypeKind::Date && !to_timestamp) return Value::date(day_of(micros));
  return Value::timestamp(micros);
}

}  // namespace mergelint
