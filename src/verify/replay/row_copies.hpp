#pragma once

#include <vector>

#include "verify/harness.hpp"
#include "verify/replay/replay.hpp"

namespace mergelint::verify {

/// Gives the rows of a load's ordered tables copies at other times. Most drift needs such a pair, which random changes
/// seldom make.
class RowCopies {
 public:
  /// `order` has the column by which each of those tables' rows arrive.
  RowCopies(Harness& harness, const IncrementalLoad& load, Slots order);

  /// The case that was run last, with copies in several ways. The results may break constraints.
  std::vector<Case> of(const Case& values) const;

 private:
  /// What a copy has of its own, beside its time.
  enum class Identity {
    Same,
    OwnKey,     ///< The load's key, and its other times.
    OwnValues,  ///< Also all that no filter or join reads.
    Unrelated,  ///< Also what it joins on.
  };

  /// A copy's time, from that of its row. Nullopt leaves the row without a copy.
  using Timing = std::function<std::optional<Value>(const Cell& order, const Value& time)>;
  Case with_copies(Case values, Identity identity, std::span<const Timing> timings) const;
  void set_apart(Case& values, size_t input, Identity identity, std::optional<double> days) const;
  void add_around_bounds(const Case& values, std::vector<Case>& all) const;
  void add_with_old_row(const Case& values, std::vector<Case>& all) const;
  void make_old(Case& values, const Cell& order) const;

  Harness& harness_;
  const IncrementalLoad& load_;
  Slots order_;
  Slots key_;
  /// What filters and joins read, and what they test against a constant.
  Slots gated_;
  Slots pinned_;
};

}  // namespace mergelint::verify
