#pragma once

#include <optional>
#include <string_view>

#include "value/datetime/calendar.hpp"

/// Dates and times taken apart by unit, as each engine does it. All throw SqlError.
namespace mergelint {

/// As the engine reads the word: `m` is a minute on some, and a month on others.
std::optional<DatePart> find_date_part(std::string_view word, Dialect dialect);
DatePart date_part_named(std::string_view word, Dialect dialect);

/// The instant at which the zone's clocks show this. Engines disagree about an hour that is repeated: Unsupported.
Value at_wall_clock(int64_t wall_clock, TimeZone zone);

/// Of a date, a time or a timestamp, and of the same kind.
Value truncate_to(const Value& moment, DatePart unit, Dialect dialect);
/// With the fraction that the engine gives it. Also takes an interval.
Decimal extract_part(const Value& moment, DatePart part, Dialect dialect);
/// How many starts of the unit lie after `from`, up to `to`; negative if `to` is earlier.
int64_t boundaries_between(const Value& from, const Value& to, DatePart unit, Dialect dialect);
int64_t whole_units_between(const Value& from, const Value& to, DatePart unit);

/// The moment plus the span, of the same kind. A date becomes a timestamp if `to_timestamp`.
Value shifted(const Value& moment, Interval span, bool to_timestamp);

}  // namespace mergelint
