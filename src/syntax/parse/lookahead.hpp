#pragma once

#include <vector>

#include "syntax/parse/kind.hpp"

namespace mergelint::syntax {

/// What can come next in each state of the grammar's automaton.
struct Lookahead {
  struct Next {
    /// Within the state's own rule.
    TokenSet tokens;
    /// The rule may end here.
    bool may_end = false;
  };

  std::vector<Next> next;
  /// For a state that calls a rule, the state in which it goes on afterwards.
  std::vector<uint32_t> resume;
  /// For each decision, the state in which each alternative begins.
  std::vector<std::vector<uint32_t>> alternatives;
  /// For each token type, what may follow it anywhere in the grammar.
  std::vector<Next> after;
};

/// What the parser can take at its present place.
class Expectation {
 public:
  /// `callers` holds the state in which each open rule's caller goes on, outermost first.
  Expectation(const Lookahead& lookahead, size_t state, const std::vector<uint32_t>& callers)
      : lookahead_(lookahead), state_(state), callers_(callers) {}

  bool accepts(Kind kind) const {
    const Lookahead::Next* next = &lookahead_.next[state_];
    for (size_t level = callers_.size(); !next->tokens[kind.id]; next = &lookahead_.next[callers_[--level]]) {
      if (!next->may_end || level == 0) return false;
    }
    return true;
  }

  /// What the innermost rule that cannot end here is waiting for.
  const TokenSet& required() const {
    const Lookahead::Next* next = &lookahead_.next[state_];
    for (size_t level = callers_.size(); next->may_end && level > 0;) next = &lookahead_.next[callers_[--level]];
    return next->tokens;
  }

  const Lookahead::Next& after(Kind kind) const { return lookahead_.after[kind.id]; }

 private:
  const Lookahead& lookahead_;
  size_t state_;
  const std::vector<uint32_t>& callers_;
};

}  // namespace mergelint::syntax
