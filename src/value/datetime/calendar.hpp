#pragma once

#include <optional>
#include <string_view>

#include "value/value.hpp"

/// The proleptic Gregorian calendar, for the years 1 to 9999. Times are microseconds since 1970 unless named as days.
namespace mergelint {

inline constexpr int64_t micros_per_minute = 60 * micros_per_second;
inline constexpr int64_t micros_per_hour = 60 * micros_per_minute;

constexpr int64_t floor_divide(int64_t a, int64_t b) { return a / b - (a % b < 0 ? 1 : 0); }
constexpr int64_t floor_modulo(int64_t a, int64_t b) { return a % b + (a % b < 0 ? b : 0); }
constexpr int64_t day_of(int64_t micros) { return floor_divide(micros, micros_per_day); }
constexpr int64_t time_of_day(int64_t micros) { return floor_modulo(micros, micros_per_day); }

struct CivilDate {
  int64_t year = 1970;
  int64_t month = 1;
  int64_t day = 1;
};

CivilDate civil_date(int64_t days);
/// Nullopt if there is no such date.
std::optional<int64_t> days_since_epoch(CivilDate date);
int64_t days_in_month(CivilDate date);
/// Monday is 1 and Sunday 7.
int64_t iso_weekday(int64_t days);

/// Throws SqlError outside the calendar's years, as do the two that follow.
int64_t checked_micros(Int128 micros);
/// A day that the new month lacks becomes its last.
int64_t add_months(int64_t micros, int64_t months);
int64_t add_interval(int64_t micros, Interval span);

/// The units of time come first, from small to large.
enum class DatePart {
  Nanosecond,
  Microsecond,
  Millisecond,
  Second,
  Minute,
  Hour,
  Day,
  Week,
  IsoWeek,
  Month,
  Quarter,
  Year,
  DayOfWeek,
  IsoDayOfWeek,
  DayOfYear,
  IsoYear,
  EpochSecond,
  EpochMillisecond,
  EpochMicrosecond,
};

/// By any engine's name or abbreviation for it, in any case.
std::optional<DatePart> find_date_part(std::string_view word);
/// `count` of a unit, where the count may have a fraction. Throws SqlError.
Interval make_interval(Decimal count, DatePart unit);
Interval add_intervals(Interval a, Interval b);
Interval negated(Interval span);

}  // namespace mergelint
