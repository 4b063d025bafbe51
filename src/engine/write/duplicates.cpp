#include "engine/write/duplicates.hpp"

#include <algorithm>

namespace mergelint::engine {
namespace {

bool is_matched(const plan::Clause& clause) { return clause.match == plan::Match::Matched; }

bool has_sole_delete(std::span<const plan::Clause> clauses) {
  const auto first = std::ranges::find_if(clauses, is_matched);
  return std::ranges::count_if(clauses, is_matched) == 1 && first->action == plan::Action::Delete && !first->guard;
}

bool has_matched_update(std::span<const plan::Clause> clauses) {
  return std::ranges::any_of(clauses, [](const auto& c) { return is_matched(c) && c.action == plan::Action::Update; });
}

bool share_a_clause(std::span<const Pairing> pairs) {
  for (size_t i = 1; i < pairs.size(); ++i) {
    if (std::ranges::count(pairs.first(i), pairs[i].clause, &Pairing::clause) > 0) return true;
  }
  return false;
}

}  // namespace

bool is_refused(DuplicateRule rule, std::span<const Pairing> pairs, std::span<const plan::Clause> clauses) {
  if (pairs.size() < 2) return false;
  const bool two_act = std::ranges::count_if(pairs, &Pairing::acts) > 1;
  switch (rule) {
    case DuplicateRule::TwoActOneUpdates: return two_act && std::ranges::any_of(pairs, &Pairing::updates);
    case DuplicateRule::TwoAct: return two_act;
    case DuplicateRule::TwoActBarSoleDelete: return two_act && !has_sole_delete(clauses);
    case DuplicateRule::TwoActWithUpdate: return two_act && has_matched_update(clauses);
    case DuplicateRule::TwoMatch: return true;
    case DuplicateRule::TwoMatchBarSoleDelete:
      return std::ranges::any_of(clauses, is_matched) && !has_sole_delete(clauses);
    case DuplicateRule::SameClause: return share_a_clause(pairs);
    case DuplicateRule::UpdateAfterChange:
    case DuplicateRule::Never: break;
  }
  return false;
}

}  // namespace mergelint::engine
