#pragma once

#include <vector>

#include "verify/harness.hpp"
#include "verify/replay/replay.hpp"

namespace mergelint::verify {

/// A case's rows as they stand at the first build, and at the second run.
struct Arrival {
  Case first;
  Case second;
  /// When the earliest of the later rows happened, where that is a time.
  std::optional<int64_t> resumes;
};

/// The ways in which the rows of a case may have arrived.
class Arrivals {
 public:
  /// Marks the ordering columns as never NULL, so make it before any case.
  Arrivals(Harness& harness, const IncrementalLoad& load, const ReplayGoal& goal);

  /// The simplest comes first: no row is new.
  std::vector<Arrival> of(const Case& values) const;
  /// The tables with only the rows that are new, apart from those that are whole from the start.
  Case new_rows(const Arrival& arrival) const;
  const Slots& order() const { return order_; }

 private:
  void add_in_order(const Case& values, std::vector<Arrival>& all) const;
  void add_in_any_order(const Case& values, std::vector<Arrival>& all) const;
  void add_changes(const Case& values, std::vector<Arrival>& all) const;
  std::vector<size_t> key_of(size_t input) const;

  Harness& harness_;
  const InputSpace& space_;
  const ReplayGoal& goal_;
  /// At most one for each table.
  Slots order_;
  /// The columns from which the load's key comes.
  Slots key_;
};

}  // namespace mergelint::verify
