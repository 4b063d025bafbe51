#include "value/datetime/calendar.hpp"

#include <algorithm>
#include <chrono>

#include "dialect/word_list.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "value/decimal.hpp"
#include "value/errors.hpp"

namespace mergelint {
namespace {

constexpr int64_t last_year = 9999;
constexpr int64_t first_day = -719'162;
constexpr int64_t last_day = 2'932'896;

std::chrono::year_month year_month(CivilDate date) {
  return {std::chrono::year(static_cast<int>(date.year)), std::chrono::month(static_cast<unsigned>(date.month))};
}

[[noreturn]] void throw_past_calendar() {
  SqlError error(ErrorCode::Unsupported, "a date outside the years 1 to 9999 is not modelled");
  error.past_calendar = true;
  throw std::move(error);
}

Interval checked_interval(Int128 months, Int128 days, Int128 micros) {
  const Interval span{static_cast<int32_t>(months), static_cast<int32_t>(days), static_cast<int64_t>(micros)};
  if (span.months != months || span.days != days || span.micros != micros) throw_out_of_range(TypeKind::Interval);
  return span;
}

Interval unit_length(DatePart unit) {
  switch (unit) {
    case DatePart::Microsecond: return {.micros = 1};
    case DatePart::Millisecond: return {.micros = 1000};
    case DatePart::Second: return {.micros = micros_per_second};
    case DatePart::Minute: return {.micros = micros_per_minute};
    case DatePart::Hour: return {.micros = micros_per_hour};
    case DatePart::Day: return {.days = 1};
    case DatePart::Week:
    case DatePart::IsoWeek: return {.days = 7};
    case DatePart::Month: return {.months = 1};
    case DatePart::Quarter: return {.months = 3};
    case DatePart::Year: return {.months = 12};
    default: throw_unmodelled("an interval of this unit");
  }
}

struct PartNames {
  DatePart part;
  std::string_view names;
};

constexpr PartNames part_names[] = {
    {DatePart::Day, "day days d dd dayofmonth"},
    {DatePart::Month, "month months mm mon mons"},
    {DatePart::Year, "year years y yy yyy yyyy yr yrs"},
    {DatePart::Hour, "hour hours h hh hr hrs hh24"},
    {DatePart::Minute, "minute minutes m mi min mins n"},
    {DatePart::Second, "second seconds s ss sec secs"},
    {DatePart::Week, "week weeks w wk ww weekofyear woy wy"},
    {DatePart::Quarter, "quarter quarters q qq qtr qtrs"},
    {DatePart::Millisecond, "millisecond milliseconds ms msec msecs"},
    {DatePart::Microsecond, "microsecond microseconds us usec usecs mcs"},
    {DatePart::Nanosecond, "nanosecond nanoseconds ns nsec nanosec nsecond nanosecs nseconds"},
    {DatePart::IsoWeek, "isoweek iso_week weekiso week_iso weekofyeariso weekofyear_iso isowk isoww iw"},
    {DatePart::DayOfWeek, "dayofweek day_of_week weekday dow dw"},
    {DatePart::IsoDayOfWeek, "isodow dayofweekiso dayofweek_iso weekday_iso dow_iso dw_iso"},
    {DatePart::DayOfYear, "dayofyear day_of_year yearday doy dy"},
    {DatePart::IsoYear, "isoyear yearofweek yearofweekiso year_of_week yow"},
    {DatePart::EpochSecond, "epoch epoch_second epoch_seconds"},
    {DatePart::EpochMillisecond, "epoch_millisecond epoch_milliseconds"},
    {DatePart::EpochMicrosecond, "epoch_microsecond epoch_microseconds"},
};

}  // namespace

CivilDate civil_date(int64_t days) {
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(days))};
  return {static_cast<int>(date.year()), static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day())};
}

std::optional<int64_t> days_since_epoch(CivilDate date) {
  if (date.year < 1 || date.year > last_year || date.month < 1 || date.month > 12) return std::nullopt;
  if (date.day < 1 || date.day > days_in_month(date)) return std::nullopt;
  return std::chrono::sys_days(year_month(date) / static_cast<int>(date.day)).time_since_epoch().count();
}

int64_t days_in_month(CivilDate date) { return static_cast<unsigned>((year_month(date) / std::chrono::last).day()); }

int64_t iso_weekday(int64_t days) { return floor_modulo(days + 3, 7) + 1; }

int64_t checked_micros(Int128 micros) {
  if (micros < first_day * micros_per_day || micros >= (last_day + 1) * micros_per_day) throw_past_calendar();
  return static_cast<int64_t>(micros);
}

int64_t add_months(int64_t micros, int64_t months) {
  if (months == 0) return micros;
  if (months < -12 * last_year || months > 12 * last_year) throw_past_calendar();
  const CivilDate from = civil_date(day_of(micros));
  const int64_t month = from.year * 12 + from.month - 1 + months;
  CivilDate to{floor_divide(month, 12), floor_modulo(month, 12) + 1};
  to.day = std::min(from.day, days_in_month(to));
  const std::optional<int64_t> days = days_since_epoch(to);
  if (!days) throw_past_calendar();
  return *days * micros_per_day + time_of_day(micros);
}

int64_t add_interval(int64_t micros, Interval span) {
  return checked_micros(Int128{add_months(micros, span.months)} + Int128{span.days} * micros_per_day + span.micros);
}

std::optional<DatePart> find_date_part(std::string_view word) {
  const std::string lower = to_lower(word);
  for (const PartNames& entry : part_names) {
    if (is_listed(entry.names, lower)) return entry.part;
  }
  return std::nullopt;
}

Interval make_interval(Decimal count, DatePart unit) {
  const Interval length = unit_length(unit);
  count = trimmed(count);
  if (!fits_int64(count.unscaled)) throw_out_of_range(TypeKind::Interval);
  if (count.scale > 9 || (count.scale > 0 && length.months != 0)) throw_unmodelled("this fraction of an interval");
  const Int128 one = power_of_ten(count.scale);
  const Int128 days = count.unscaled * length.days;
  const Decimal micros{count.unscaled * length.micros + days % one * micros_per_day, count.scale};
  return checked_interval(count.unscaled * length.months, days / one, rescale(micros, 0)->unscaled);
}

Interval add_intervals(Interval a, Interval b) {
  return checked_interval(Int128{a.months} + b.months, Int128{a.days} + b.days, Int128{a.micros} + b.micros);
}

Interval negated(Interval span) {
  return checked_interval(-Int128{span.months}, -Int128{span.days}, -Int128{span.micros});
}

}  // namespace mergelint
