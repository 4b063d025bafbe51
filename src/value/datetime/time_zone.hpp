#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "dialect/dialect.hpp"

/// Time zones. An instant is microseconds since 1970 in UTC; a wall clock is the same count as local clocks show it.
namespace mergelint {

/// A fixed offset, or a region of the system's time zone database.
class TimeZone {
 public:
  /// UTC.
  constexpr TimeZone() = default;
  /// `offset` is east of UTC, in microseconds.
  static TimeZone fixed(int64_t offset);
  /// "America/Chicago". Nullopt if the database lacks it.
  static std::optional<TimeZone> region(std::string_view name);
  /// As the engine reads the text. Throws SqlError(Unsupported) for what engines read in ways of their own, such as
  /// 'CET', and for a name that is not known.
  static TimeZone named(std::string_view text, Dialect dialect);

  int64_t offset_at(int64_t instant) const { return code_ == 0 ? 0 : lookup_offset(instant); }
  /// A time that the clocks skip moves forward, and one that they repeat is the later.
  int64_t instant_of(int64_t wall_clock) const { return code_ == 0 ? wall_clock : lookup_instant(wall_clock); }
  bool repeats(int64_t wall_clock) const;
  bool is_region() const;
  /// "UTC", "+05:30" or "America/Chicago".
  std::string name() const;

  bool operator==(const TimeZone&) const = default;

 private:
  explicit constexpr TimeZone(int32_t code) : code_(code) {}
  int64_t lookup_offset(int64_t instant) const;
  int64_t lookup_instant(int64_t wall_clock) const;

  int32_t code_ = 0;
};

/// "+05:30", or with `shortest` "-08".
std::string offset_text(int64_t offset, bool shortest = false);

/// Sets the thread's time zone while it lives, since values are cast, compared and hashed where no context is at hand.
class SessionTimeZone {
 public:
  SessionTimeZone(TimeZone zone, Dialect dialect);
  ~SessionTimeZone() { zones = outer_; }
  SessionTimeZone(const SessionTimeZone&) = delete;
  SessionTimeZone& operator=(const SessionTimeZone&) = delete;

  /// What a timestamp without a zone is read in when it meets one that has a zone.
  static TimeZone current() { return zones.current; }
  /// What the local clock shows. It differs from current() where only the server has a zone.
  static TimeZone of_clock() { return zones.of_clock; }

 private:
  struct Zones {
    TimeZone current;
    TimeZone of_clock;
  };
  static constinit inline thread_local Zones zones{};

  Zones outer_;
};

}  // namespace mergelint
