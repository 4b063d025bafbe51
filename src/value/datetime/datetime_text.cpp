#include "value/datetime/datetime_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "dialect/semantics.hpp"
#include "dialect/word_list.hpp"
#include "value/budget.hpp"
#include "value/datetime/calendar.hpp"
#include "value/decimal.hpp"
#include "value/errors.hpp"

namespace mergelint {
namespace {

constexpr std::array<std::string_view, 12> month_names = {"January",   "February", "March",    "April",
                                                          "May",       "June",     "July",     "August",
                                                          "September", "October",  "November", "December"};
constexpr std::array<std::string_view, 7> weekday_names = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                                           "Friday", "Saturday", "Sunday"};

bool may_be_datetime(std::string_view text) {
  return std::ranges::count_if(text, is_digit) >= 3 ||
         is_listed("now today tomorrow yesterday epoch infinity -infinity inf -inf allballs", to_lower(text));
}

std::optional<CivilDate> take_date(TextCursor& cursor) {
  const size_t length = cursor.rest().size();
  const std::optional<int64_t> year = cursor.take_number(4);
  if (!year || cursor.rest().size() + 4 != length || !cursor.take("-")) return std::nullopt;
  const std::optional<int64_t> month = cursor.take_number(2);
  const std::optional<int64_t> day = cursor.take("-") ? cursor.take_number(2) : std::nullopt;
  if (!month || !day) return std::nullopt;
  return CivilDate{*year, *month, *day};
}

/// H:MM[:SS[.fff]], with any number of hours.
std::optional<int64_t> take_clock(TextCursor& cursor) {
  const int64_t hour = cursor.take_number(6).value_or(-1);
  const int64_t minute = cursor.take(":") ? cursor.take_number(2).value_or(-1) : -1;
  const int64_t second = cursor.take(":") ? cursor.take_number(2).value_or(-1) : 0;
  if (hour < 0 || minute < 0 || second < 0 || minute > 59 || second > 59) return std::nullopt;
  const int64_t fraction = cursor.take(".") ? take_fraction(cursor) : 0;
  return hour * micros_per_hour + minute * micros_per_minute + second * micros_per_second + fraction;
}

std::optional<Interval> take_interval_term(TextCursor& cursor) {
  const bool negative = cursor.take("-");
  if (!negative) cursor.take("+");
  Interval term;
  TextCursor ahead = cursor;
  if (const std::optional<int64_t> clock = take_clock(ahead)) {
    cursor = ahead;
    term.micros = *clock;
  } else {
    const auto count = parse_decimal(cursor.take_while([](char c) { return is_digit(c) || c == '.'; }));
    cursor.take_spaces();
    const std::optional<DatePart> unit =
        cursor.done() ? DatePart::Second : find_date_part(cursor.take_while(is_letter));
    if (!count || !unit) return std::nullopt;
    term = make_interval(*count, *unit);
  }
  return negative ? negated(term) : term;
}

std::optional<TimeZone> whole_zone(TextCursor cursor) {
  const std::string_view text = cursor.rest();
  const std::optional<int64_t> offset = take_zone_offset(cursor);
  return offset && cursor.done() ? TimeZone::fixed(*offset) : TimeZone::region(text);
}

void append_term(std::string& text, int64_t count, std::string_view unit) {
  if (count != 0) text += fmt::format("{}{} {}{}", text.empty() ? "" : " ", count, unit, count == 1 ? "" : "s");
}

}  // namespace

std::string date_text(int64_t days) {
  const CivilDate date = civil_date(days);
  return fmt::format("{:04}-{:02}-{:02}", date.year, date.month, date.day);
}

std::string time_text(int64_t micros, int digits) {
  std::string fraction = fmt::format("{:06}", micros % micros_per_second);
  fraction.resize(digits < 0 ? fraction.find_last_not_of('0') + 1 : static_cast<size_t>(digits), '0');
  return fmt::format("{:02}:{:02}:{:02}{}{}", micros / micros_per_hour, micros / micros_per_minute % 60,
                     micros / micros_per_second % 60, fraction.empty() ? "" : ".", fraction);
}

std::string timestamp_text(int64_t micros, int digits) {
  return date_text(day_of(micros)) + ' ' + time_text(time_of_day(micros), digits);
}

std::string zone_suffix(const Value& moment, Dialect dialect) {
  const int64_t offset = moment.wall_clock() - moment.as_micros();
  switch (semantics(dialect).zone_suffix) {
    case ZoneSuffix::None: return {};
    case ZoneSuffix::ShortOffset: return offset_text(offset, true);
    case ZoneSuffix::Offset: return " " + offset_text(offset);
    case ZoneSuffix::OffsetOrZ: return offset == 0 ? " Z" : " " + offset_text(offset).erase(3, 1);
    case ZoneSuffix::Name: break;
  }
  return " " + moment.zone().name();
}

std::string interval_text(Interval span) {
  std::string text;
  append_term(text, span.months / 12, "year");
  append_term(text, span.months % 12, "mon");
  append_term(text, span.days, "day");
  if (span.micros == 0 && !text.empty()) return text;
  const bool follows_minus = (span.days != 0 ? span.days : span.months) < 0;
  const std::string_view sign = span.micros < 0 ? "-" : (follows_minus ? "+" : "");
  return fmt::format("{}{}{}{}", text, text.empty() ? "" : " ", sign,
                     time_text(span.micros < 0 ? negated(span).micros : span.micros));
}

std::string_view month_name(int64_t month) { return month_names.at(static_cast<size_t>(month - 1)); }

std::string_view weekday_name(int64_t iso_day) { return weekday_names.at(static_cast<size_t>(iso_day - 1)); }

std::optional<WrittenTimestamp> parse_timestamp(std::string_view text) {
  text = trim(text);
  TextCursor cursor(text);
  if (const std::optional<CivilDate> date = take_date(cursor)) {
    const std::optional<int64_t> days = days_since_epoch(*date);
    if (!days) return std::nullopt;
    const bool has_time = cursor.take("T") || !cursor.take_spaces().empty();
    const std::optional<int64_t> clock = has_time ? take_clock(cursor) : 0;
    cursor.take_spaces();
    const bool has_zone = !cursor.done();
    const std::optional<TimeZone> zone = has_zone ? whole_zone(cursor) : std::nullopt;
    if (clock && has_zone == zone.has_value() && *clock != micros_per_day) {
      if (*clock > micros_per_day) return std::nullopt;
      return WrittenTimestamp{*days * micros_per_day + *clock, zone};
    }
  }
  if (may_be_datetime(text)) throw_unmodelled("the form of the date", text);
  return std::nullopt;
}

std::optional<int64_t> parse_time(std::string_view text) {
  text = trim(text);
  TextCursor cursor(text);
  const std::optional<int64_t> clock = take_clock(cursor);
  if (clock && cursor.done() && *clock != micros_per_day) return *clock < micros_per_day ? clock : std::nullopt;
  if (may_be_datetime(text)) throw_unmodelled("the form of the time", text);
  return std::nullopt;
}

std::optional<Interval> parse_interval(std::string_view text) {
  if (std::ranges::none_of(text, is_digit)) return std::nullopt;
  TextCursor cursor(trim(text));
  Interval total;
  while (!cursor.done()) {
    spend(48);
    const std::optional<Interval> term = take_interval_term(cursor);
    if (!term) throw_unmodelled("the form of the interval", text);
    total = add_intervals(total, *term);
    cursor.take_while([](char c) { return is_space(c) || c == ','; });
  }
  return total;
}

int64_t take_fraction(TextCursor& cursor) {
  const size_t length = cursor.rest().size();
  const int64_t digits = cursor.take_number(6).value_or(0);
  const auto missing = static_cast<int>(6 - (length - cursor.rest().size()));
  if (cursor.take_while(is_digit).find_first_not_of('0') != std::string_view::npos) {
    throw_unmodelled("a time finer than a microsecond");
  }
  return digits * static_cast<int64_t>(power_of_ten(missing));
}

std::optional<int64_t> take_zone_offset(TextCursor& cursor) {
  if (cursor.take("Z") || cursor.take("UTC") || cursor.take("GMT")) return 0;
  const bool west = cursor.take("-");
  if (!west && !cursor.take("+")) return std::nullopt;
  const std::optional<int64_t> hours = cursor.take_number(2);
  cursor.take(":");
  const int64_t minutes = cursor.take_number(2).value_or(0);
  if (!hours || *hours > 15 || minutes > 59) return std::nullopt;
  return (*hours * 60 + minutes) * (west ? -micros_per_minute : micros_per_minute);
}

std::optional<int64_t> take_month_name(TextCursor& cursor) {
  for (int64_t month = 1; month <= 12; ++month) {
    if (cursor.take(month_name(month)) || cursor.take(month_name(month).substr(0, 3))) return month;
  }
  return std::nullopt;
}

}  // namespace mergelint
