#include "analysis/keys/solver.hpp"

#include <algorithm>

#include "analysis/keys/evidence.hpp"
#include "analysis/keys/row_pair.hpp"

namespace mergelint::analysis::keys {
namespace {

constexpr size_t step_budget = 3'000'000;
constexpr size_t deepest_nesting = 600;
constexpr size_t most_reasons = 8;

}  // namespace

void Outcome::add_reason(const KeyFact* reason) {
  const bool assumed = reason->trust != catalog::Trust::Enforced;
  if ((reasons.size() < most_reasons || assumed) && std::ranges::count(reasons, reason) == 0) reasons.push_back(reason);
}

void Outcome::add_reasons(const Outcome& other) {
  for (const KeyFact* reason : other.reasons) add_reason(reason);
}

void Solver::spend(size_t steps) {
  steps_ += steps;
  if (steps_ > step_budget) throw OutOfBudget{};
}

const Block& Solver::block(Input input) {
  auto found = blocks_.find(input);
  if (found == blocks_.end()) found = blocks_.emplace(input, make_block(statement(), terms_, input)).first;
  return found->second;
}

const Outcome& Solver::solve(const Block& block, const Premises& premises) {
  std::map<Premises, Outcome>& known = outcomes_[&block];
  if (const auto found = known.find(premises); found != known.end()) return found->second;
  if (++depth_ > deepest_nesting) throw OutOfBudget{};

  RowPair pair(*this, block, premises);
  pair.settle();
  Outcome outcome = mode_ == Mode::Evidence ? weigh_evidence(pair) : pair.outcome();
  --depth_;
  return known.emplace(premises, std::move(outcome)).first->second;
}

}  // namespace mergelint::analysis::keys
