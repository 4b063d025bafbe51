#pragma once

#include <map>
#include <span>
#include <vector>

#include "verify/harness.hpp"
#include "verify/proof/proof.hpp"
#include "verify/search/focus.hpp"

namespace mergelint::verify {

/// The small cases from which a comparison makes its hard ones.
class Bases {
 public:
  Bases(Harness& harness, const Focus& focus) : harness_(harness), focus_(focus) {}

  /// Keeps, for each clause that acts, the small case that reaches most of the difference. `values` has just been run.
  void offer(const Case& values, std::span<const uint64_t> acts);
  /// A source row that its target has already, one that is new, one that brings other values, and the kept cases.
  std::vector<Case> all(std::span<const Program> programs, std::span<const size_t> targets);

 private:
  Harness& harness_;
  const Focus& focus_;
  /// By the act: how much a case is worth as a base, and the case.
  std::map<uint64_t, std::pair<std::pair<ptrdiff_t, ptrdiff_t>, Case>> acting_;
};

/// Adds it unless it is there.
void add_base(std::vector<Case>& bases, const Case& values);

/// The solver's rows, with plain values where it has none. They may break a constraint.
Case case_of_guess(Harness& harness, const std::vector<ProofAttempt::Row>& rows);

}  // namespace mergelint::verify
