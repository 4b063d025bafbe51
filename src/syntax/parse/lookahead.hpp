#pragma once

#include <array>
#include <initializer_list>
#include <span>

#include "syntax/parse/kind.hpp"

namespace mergelint::syntax {

class TokenSet {
 public:
  constexpr TokenSet(std::initializer_list<uint16_t> types) {
    for (const uint16_t type : types) words_[type / 64] |= uint64_t{1} << (type % 64);
  }
  constexpr bool operator[](size_t type) const { return ((words_[type / 64] >> (type % 64)) & 1) != 0; }

 private:
  std::array<uint64_t, (token_count + 63) / 64> words_{};
};

/// What can come next in each state of the grammar's automaton.
struct Lookahead {
  struct Next {
    /// Within the state's own rule.
    TokenSet tokens;
    /// The rule may end here.
    bool may_end = false;
  };

  const Next& next(size_t state) const { return sets[in_state[state]]; }

  const Next* sets;
  /// For each state, an index into `sets`.
  const uint16_t* in_state;
  /// For a state that calls a rule, the state in which it goes on afterwards.
  const uint16_t* resume;
  /// For each token type, the set that may follow it anywhere in the grammar.
  const uint16_t* after;
  /// Where each decision's run of `alternatives` begins; the next one's is where it ends.
  const uint16_t* first_alternative;
  /// The set with which an alternative begins.
  const uint16_t* alternatives;
};

/// Written during the build by grammar/write_lookahead.cpp.
extern const Lookahead lookahead;

/// What the parser can take at its present place.
class Expectation {
 public:
  /// `callers` holds the state in which each open rule's caller goes on, outermost first.
  Expectation(size_t state, std::span<const uint16_t> callers) : here_(&lookahead.next(state)), callers_(callers) {}

  bool accepts(Kind kind) const {
    const Lookahead::Next* next = here_;
    for (size_t level = callers_.size(); !next->tokens[kind.id]; next = &lookahead.next(callers_[--level])) {
      if (!next->may_end || level == 0) return false;
    }
    return true;
  }

  /// What the innermost rule that cannot end here is waiting for.
  const TokenSet& required() const {
    const Lookahead::Next* next = here_;
    for (size_t level = callers_.size(); next->may_end && level > 0;) next = &lookahead.next(callers_[--level]);
    return next->tokens;
  }

 private:
  const Lookahead::Next* here_;
  std::span<const uint16_t> callers_;
};

}  // namespace mergelint::syntax
