#pragma once

#include <array>
#include <vector>

#include "verify/inputs/input_analysis.hpp"

namespace mergelint::verify {

/// Where a search should concentrate: in a comparison, on the parts in which the programs differ.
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
  /// Input values that are sure to be tried, such as those that reach a CASE arm which only one program has.
  std::vector<Settings> entries;
};

}  // namespace mergelint::verify
