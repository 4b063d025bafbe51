#include "verify/compare/session_times.hpp"

#include <algorithm>
#include <array>

#include "dialect/semantics.hpp"
#include "value/datetime/calendar.hpp"
#include "value/function.hpp"

namespace mergelint::verify {
namespace {

/// A clock and a time zone under which to repeat a comparison.
struct SessionTime {
  /// Local, in seconds.
  int64_t clock;
  std::string_view region;
  /// Stands in for `region` on a system without a time zone database.
  int64_t offset;
};
/// The end of 2024-02-29 and the start of Monday 2027-03-01. In UTC each is already, or still, another month.
constexpr std::array<SessionTime, 2> other_session_times{
    {{1'709'251'199, "America/Los_Angeles", -480 * micros_per_minute},
     {1'803'859'200, "Australia/Adelaide", 570 * micros_per_minute}}};

}  // namespace

TimeDependence find_time_dependence(const Harness& harness, const Difference& difference, const Premises& premises) {
  TimeDependence depends;
  if (difference.none) return depends;
  const std::vector<Site>& sites = harness.analysis.sites();
  for (size_t id = 0; id < sites.size(); ++id) {
    if (sites[id].flow.timed && (sites[id].gate || difference.suspects[id].any)) depends.on_clock = true;
  }
  const bool is_open =
      !premises.environment.time_zone && semantics(harness.space.dialect()).session_zone != SessionZone::UsuallyUtc;
  const auto is_zoned = [](const Slot& slot) { return slot.type.zoned; };
  const auto has_zone = [](const Site& site) {
    const auto* call = site.as<plan::Call>();
    return site.expr && (site.expr->type.zoned || (call && call->function->has(NamesZone)));
  };
  depends.on_zone =
      is_open && (std::ranges::any_of(harness.space.slots(), is_zoned) || std::ranges::any_of(sites, has_zone));
  return depends;
}

Comparison at_other_times(Comparison found, TimeDependence depends, const CompareOptions& options,
                          const std::function<Comparison(const CompareOptions&)>& search) {
  for (const SessionTime& time : other_session_times) {
    const bool may_differ = depends.on_zone ? found.verdict != Verdict::Different && found.cases > 0
                                            : found.verdict == Verdict::Same && depends.on_clock;
    if (!may_differ) break;
    CompareOptions later{.premises = options.premises,
                         .budget = options.budget / 4,
                         .most_work = options.most_work / 4,
                         .is_strict = options.is_strict,
                         .excuses = options.excuses};
    engine::Environment& session = later.premises.environment;
    if (depends.on_zone) session.time_zone = TimeZone::region(time.region).value_or(TimeZone::fixed(time.offset));
    session.clock = session.time_zone.value_or(TimeZone()).instant_of(time.clock * micros_per_second);
    Comparison again = search(later);
    found.cases = again.cases += found.cases;
    if (again.verdict == Verdict::Different) return again;
  }
  return found;
}

}  // namespace mergelint::verify
