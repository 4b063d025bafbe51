#pragma once

#include <map>
#include <string>

#include "verify/proof/formula.hpp"

namespace mergelint::verify {

struct Solution {
  enum class Status {
    Impossible,
    Possible,
    Undecided,  ///< The budget ran out.
    NoSolver,
  } status{};
  /// Where it is Possible, for each variable of the claim: `true`, `false` or a decimal number.
  std::map<Node, std::string> values;
};

/// Asks Z3 whether the claim can hold. Its budget is in steps, so the answer does not depend on the machine's speed.
Solution solve(const Formula& formula, Node claim);

}  // namespace mergelint::verify
