#pragma once

#include <array>
#include <vector>

#include "verify/proof/encoder.hpp"

namespace mergelint::verify {

struct Tabulation {
  /// That certain terms are equal, since the executor gave both the same result for every value of their one input.
  Nodes lemmas;
  /// Values on which two terms were told apart.
  std::vector<Value> leads;
};

/// Tries every value of each small input on the terms that only one of the encoders has.
void tabulate(Theory& theory, const std::array<Encoder, 2>& sides, Tabulation& result);

}  // namespace mergelint::verify
