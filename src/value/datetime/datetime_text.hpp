#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "value/text_cursor.hpp"
#include "value/value.hpp"

/// Dates, times and intervals as text, where no format is given.
namespace mergelint {

std::string date_text(int64_t days);
/// With `digits` of a second; -1 for as many as are needed.
std::string time_text(int64_t micros, int digits = -1);
std::string timestamp_text(int64_t micros, int digits = -1);
/// What a cast to text puts after a zoned timestamp.
std::string zone_suffix(const Value& moment, Dialect dialect);
/// As PostgreSQL prints it: "1 year 2 mons 3 days 04:05:06".
std::string interval_text(Interval span);

/// "January" for 1, and "Monday" for 1.
std::string_view month_name(int64_t month);
std::string_view weekday_name(int64_t iso_day);

struct WrittenTimestamp {
  int64_t wall_clock = 0;
  std::optional<TimeZone> zone;
};

/// The three parsers give nullopt for a text that every engine refuses, and throw SqlError(Unsupported) for one that
/// is not in a modelled form but may be a date to some engine, such as '03/04/2025'.
std::optional<WrittenTimestamp> parse_timestamp(std::string_view text);
std::optional<int64_t> parse_time(std::string_view text);
std::optional<Interval> parse_interval(std::string_view text);

/// The digits after a second's point, as microseconds. Throws SqlError(Unsupported) if that loses some.
int64_t take_fraction(TextCursor& cursor);
/// Z, UTC, +02, -0530 or +05:30, as microseconds east of UTC.
std::optional<int64_t> take_zone_offset(TextCursor& cursor);
/// A month's English name, whole or its first three letters.
std::optional<int64_t> take_month_name(TextCursor& cursor);

}  // namespace mergelint
