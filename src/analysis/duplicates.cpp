#include "analysis/duplicates.hpp"

#include <algorithm>

#include "analysis/clauses.hpp"

namespace mergelint::analysis {
namespace {

using plan::Action;
using plan::Match;

std::vector<plan::ExprPtr> acting_guards(const plan::Merge& merge, Match match) {
  std::vector<plan::ExprPtr> guards;
  for (const plan::Clause& clause : merge.clauses) {
    if (clause.match != match || clause.action == Action::Nothing || clause.action == Action::Error) continue;
    if (!clause.guard) return {};
    guards.push_back(clause.guard);
  }
  return guards;
}

}  // namespace

bool duplicate_matches_matter(const plan::Merge& merge, DuplicateRule rule) {
  if (has_clause(merge, Match::Matched, Action::Update)) return true;
  if (!has_clause(merge, Match::Matched, Action::Delete)) return false;
  switch (rule) {
    case DuplicateRule::TwoActOneUpdates:
    case DuplicateRule::TwoActWithUpdate:
    case DuplicateRule::UpdateAfterChange:
    case DuplicateRule::Never: return false;
    case DuplicateRule::TwoActBarSoleDelete:
    case DuplicateRule::TwoMatchBarSoleDelete:
      return std::ranges::count(merge.clauses, Match::Matched, &plan::Clause::match) > 1 ||
             !acting_guards(merge, Match::Matched).empty();
    case DuplicateRule::TwoAct:
    case DuplicateRule::TwoMatch:
    case DuplicateRule::SameClause: break;
  }
  return true;
}

std::vector<plan::ExprPtr> matching_guards(const plan::Merge& merge, DuplicateRule rule) {
  const bool counts_idle_pairs = rule == DuplicateRule::TwoMatch || rule == DuplicateRule::TwoMatchBarSoleDelete ||
                                 rule == DuplicateRule::SameClause;
  return counts_idle_pairs ? std::vector<plan::ExprPtr>() : acting_guards(merge, Match::Matched);
}

std::vector<plan::ExprPtr> inserting_guards(const plan::Merge& merge) {
  return acting_guards(merge, Match::NotMatched);
}

}  // namespace mergelint::analysis
