#include "value/datetime/time_zone.hpp"

#include <absl/time/time.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>

#include "dialect/semantics.hpp"
#include "dialect/word_list.hpp"
#include "dialect/zone_names.hpp"
#include "text/ascii.hpp"
#include "value/datetime/calendar.hpp"
#include "value/datetime/datetime_text.hpp"
#include "value/errors.hpp"

namespace mergelint {
namespace {

/// A code is 0, an offset in seconds plus the first of these, or a region's number plus the second.
constexpr int32_t zero_offset = 1 << 20;
constexpr int32_t first_region = 2 << 20;

/// The regions that have been named so far. An entry never changes, so only adding one takes the lock.
class Regions {
 public:
  std::optional<int32_t> number_of(std::string_view name) {
    const std::scoped_lock lock(mutex_);
    if (const auto known = numbers_.find(name); known != numbers_.end()) return known->second;
    const size_t next = numbers_.size();
    if (next == zones_.size() || !absl::LoadTimeZone(std::string(name), &zones_[next])) return std::nullopt;
    return numbers_[std::string(name)] = static_cast<int32_t>(next);
  }
  const absl::TimeZone& of(int32_t code) const { return zones_[static_cast<size_t>(code - first_region)]; }

 private:
  std::mutex mutex_;
  std::map<std::string, int32_t, std::less<>> numbers_;
  /// The database has some 600.
  std::array<absl::TimeZone, 1024> zones_;
};

Regions& regions() {
  static Regions all;
  return all;
}

absl::TimeZone::TimeInfo meanings_of(int64_t wall_clock, int32_t code) {
  return regions().of(code).At(absl::CivilSecond(1970) + floor_divide(wall_clock, micros_per_second));
}

}  // namespace

TimeZone TimeZone::fixed(int64_t offset) {
  // In any other session, UTC has to be written out.
  if (offset == 0 && SessionTimeZone::current() == TimeZone()) return {};
  return TimeZone(zero_offset + static_cast<int32_t>(offset / micros_per_second));
}

std::optional<TimeZone> TimeZone::region(std::string_view name) {
  // The library would take anything else for a path.
  const auto fits = [](char c) { return is_letter(c) || is_digit(c) || c == '/' || c == '_' || c == '-' || c == '+'; };
  if (name.find('/') == std::string_view::npos || !is_letter(name[0]) || !std::ranges::all_of(name, fits)) {
    return std::nullopt;
  }
  const std::optional<int32_t> number = regions().number_of(name);
  return number ? std::optional(TimeZone(first_region + *number)) : std::nullopt;
}

TimeZone TimeZone::named(std::string_view text, Dialect dialect) {
  if (is_listed("utc gmt etc/utc etc/gmt", to_lower(text))) return fixed(0);
  if (const std::optional<TimeZone> found = region(region_name(dialect, text))) return *found;
  TextCursor cursor(text);
  const std::optional<int64_t> offset = semantics(dialect).offsets_name_zones ? take_zone_offset(cursor) : std::nullopt;
  if (!offset || !cursor.done()) throw_unmodelled("the time zone", text);
  return fixed(*offset);
}

bool TimeZone::is_region() const { return code_ >= first_region; }

int64_t TimeZone::lookup_offset(int64_t instant) const {
  return micros_per_second *
         (is_region() ? regions().of(code_).At(absl::FromUnixMicros(instant)).offset : code_ - zero_offset);
}

int64_t TimeZone::lookup_instant(int64_t wall_clock) const {
  if (!is_region()) return wall_clock - lookup_offset(0);
  const absl::TimeZone::TimeInfo found = meanings_of(wall_clock, code_);
  return absl::ToUnixMicros(std::max(found.pre, found.post)) + floor_modulo(wall_clock, micros_per_second);
}

bool TimeZone::repeats(int64_t wall_clock) const {
  return is_region() && meanings_of(wall_clock, code_).kind == absl::TimeZone::TimeInfo::REPEATED;
}

std::string TimeZone::name() const {
  if (is_region()) return regions().of(code_).name();
  return offset_at(0) == 0 ? "UTC" : offset_text(offset_at(0));
}

std::string offset_text(int64_t offset, bool shortest) {
  const int64_t seconds = std::abs(offset) / micros_per_second;
  std::string text = fmt::format("{}{:02}", offset < 0 ? '-' : '+', seconds / 3600);
  if (!shortest || seconds % 3600 != 0) text += fmt::format(":{:02}", seconds / 60 % 60);
  if (seconds % 60 != 0) text += fmt::format(":{:02}", seconds % 60);
  return text;
}

SessionTimeZone::SessionTimeZone(TimeZone zone, Dialect dialect) : outer_(zones) {
  zones = {semantics(dialect).session_zone == SessionZone::ClockOnly ? TimeZone() : zone, zone};
}

}  // namespace mergelint
