// Time zones. Each function that names one is made of two steps: an instant's wall clock, and a wall clock's instant.

#include <algorithm>
#include "dialect/semantics.hpp"
#include "dialect/word_list.hpp"
#include "text/ascii.hpp"
#include "transpile/functions/calendar.hpp"
#include "value/decimal.hpp"
#include "value/function.hpp"

namespace mergelint::transpile {
namespace {

const Type instant_type{.kind = TypeKind::Timestamp, .zoned = true, .local = true};

bool is_clock(const plan::Expr& expr) {
  return plan::has_node<plan::Call>(expr, [](const plan::Call& call) { return call.function->has(ReadsClock); }) &&
         !plan::has_node<plan::ColumnRef>(expr);
}

class ZoneWriter : CallSite {
 public:
  explicit ZoneWriter(const CallSite& site) : CallSite(site) {}

  std::optional<Sql> write() const {
    if (is(Fn::ConvertWallClock)) return fitted(wall_clock(instant(moment(2), 0), 1));
    if (is(Fn::ConvertLocalWallClock, Fn::ConvertUtcWallClock)) return fitted(wall_clock(moment(1), 0));
    if (is(Fn::DateIn, Fn::WallClockIn, Fn::FromUtcTimestamp)) return fitted(wall_clock(moment(0), 1));
    if (is(Fn::CurrentDateIn, Fn::LocalTimestampIn))
      return fitted(wall_clock({use("current_timestamp", {}), instant_type}, 0));
    if (is(Fn::ToUtcTimestamp)) return fitted(instant(moment(0), 1));
    if (is(Fn::AtTimeZone, Fn::Timezone)) {
      const size_t at = is(Fn::AtTimeZone) ? 0 : 1;
      // Which way it converts depends on the argument's type.
      if (kind(at) != TypeKind::Timestamp) give_up();
      return fitted(argument(at).type.zoned ? wall_clock(moment(at), 1 - at) : instant(moment(at), 1 - at));
    }
    if (is(Fn::WithTimeZone) && !argument(0).type.zoned) return fitted(instant(moment(0), 1));
    return std::nullopt;
  }

 private:
  Typed moment(size_t index) const { return calendar_.as_timestamp(calendar_.moment_of(argument(index))); }
  Sql fitted(const Typed& moment) const { return calendar_.fitted(moment, expr.type); }
  bool is_utc(size_t zone) const { return is_listed("utc gmt etc/utc", to_lower(known_text(zone).value_or("?"))); }

  /// Only the names of regions mean the same everywhere: PostgreSQL takes '+05:30' to be west of UTC.
  Sql region(size_t zone) const {
    const std::optional<std::string> known = known_text(zone);
    if (known ? known->find('/') == std::string::npos : semantics(writer.from).session_zone == SessionZone::ClockOnly)
      refuse(argument(zone).span, "only UTC and the names of regions, such as Europe/Oslo, are translated as zones");
    if (!known) {
      writer.job.differ(
          Difference::TimeZones, argument(zone).span,
          "a computed zone is taken to name a region: the engines read offsets and abbreviations differently");
    }
    return sql(zone);
  }

  Typed wall_clock(const Typed& moment, size_t zone) const {
    if (is_utc(zone)) return {calendar_.fitted(moment, timestamp_type), timestamp_type};
    return {use("wall clock in zone", {calendar_.fitted(moment, instant_type), region(zone)}), timestamp_type};
  }

  Typed instant(const Typed& moment, size_t zone) const {
    if (is_utc(zone)) return {calendar_.fitted(moment, instant_type), instant_type};
    differ(Difference::TimeZones, "the engines may take another instant for an hour that the clocks repeat or skip");
    return {use("instant in zone", {calendar_.fitted(moment, timestamp_type), region(zone)}), instant_type};
  }

  Calendar calendar_{*this};
};

}  // namespace

std::optional<Sql> lower_zone(const CallSite& site) {
  return site.node.function->has(NamesZone) ? ZoneWriter(site).write() : std::nullopt;
}

void account_for_offset(const Writer& writer, const plan::Expr& operand, const Type& result) {
  const Type& type = operand.type;
  const bool keeps = semantics(writer.from).kept_zone != KeptZone::None;
  const bool engine_keeps = semantics(writer.to).kept_zone != KeptZone::None;
  if (type.kind != TypeKind::Timestamp || !type.zoned || type.local || keeps == engine_keeps) return;
  if (result.kind == TypeKind::Unknown || (result.kind == TypeKind::Timestamp && result.zoned)) return;
  if (is_clock(operand)) return;
  writer.job.differ(Difference::TimeZones, operand.span,
                    "{} reads a zoned timestamp's date and time at its own offset, and {} in UTC",
                    keeps ? writer.from : writer.to, keeps ? writer.to : writer.from);
}

void account_for_fraction(const Writer& writer, const plan::Expr& operand, const Type& result) {
  const auto has_fraction = [](const Type& type) {
    return type.kind == TypeKind::Timestamp || type.kind == TypeKind::Time;
  };
  const auto digits = [](const Type& type) { return type.precision < 0 ? 6 : std::min(type.precision, 6); };
  if (!has_fraction(operand.type) || !has_fraction(result) || digits(operand.type) <= digits(result)) return;
  if (writer.keeps_engine() || is_clock(operand)) return;
  const std::optional<Value> known = constant_value(operand, writer.from);
  if (known && (known->is_null() || known->wall_clock() % power_of_ten(6 - digits(result)) == 0)) return;
  writer.job.differ(Difference::Precision, operand.span,
                    "{} keeps {} digits of a second here, and {} may keep more, or round otherwise", writer.from,
                    digits(result), writer.to);
}

}  // namespace mergelint::transpile
