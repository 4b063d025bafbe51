#pragma once

#include <functional>

#include "verify/compare/compare.hpp"
#include "verify/compare/difference.hpp"

/// Repeats a comparison under other clocks and time zones.
namespace mergelint::verify {

struct TimeDependence {
  /// The difference, or which rows act, may depend on the time of the run.
  bool on_clock = false;
  /// It may depend on a zone of the session that the scripts leave open.
  bool on_zone = false;
};

TimeDependence find_time_dependence(const Harness& harness, const Difference& difference, const Premises& premises);

/// The first difference that `search` finds at another time; else `found`, with the further cases counted.
Comparison at_other_times(Comparison found, TimeDependence depends, const CompareOptions& options,
                          const std::function<Comparison(const CompareOptions&)>& search);

}  // namespace mergelint::verify
