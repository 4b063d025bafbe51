#pragma once

#include <array>
#include <vector>

#include "verify/inputs/input_analysis.hpp"

namespace mergelint::verify {

/// Where to search hardest.
struct Focus {
  Slots slots;
  /// The tests that only the first program has, and only the second.
  std::array<std::vector<SiteId>, 2> tests;
  /// Values that an expression should be brought to.
  struct Aim {
    SiteId expr = 0;
    Value value;
  };
  std::vector<Aim> aims;
  /// The smallest expressions that only one program has.
  std::vector<SiteId> roots;

  struct Setting {
    SlotId slot = 0;
    Value value;
  };
  using Settings = std::vector<Setting>;
  /// For each literal row or arm of a CASE that only one program has: what the tables must hold to meet it.
  std::vector<Settings> entries;
};

}  // namespace mergelint::verify
