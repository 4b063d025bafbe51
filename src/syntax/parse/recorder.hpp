#pragma once

#include <array>
#include <optional>

#include "syntax/parse/parse_tree.hpp"
#include "syntax/parse/token_source.hpp"

namespace mergelint::syntax {

/// Follows the parser through one statement: feeds it tokens, records the tree, and enforces the limits.
class Recorder {
 public:
  /// `tree` holds the tokens, and receives the entries.
  Recorder(ParseTree& tree, Dialect dialect);

  /// The next token, as read in this state of the automaton.
  Kind peek(size_t state) {
    if (!pending_) pending_ = source_.read(Expectation(state, callers_));
    return pending_->kind;
  }
  /// The first alternative that can take the next token, else the one that leaves the rule; counted from 1.
  size_t choose(size_t state, size_t decision);
  void consume(size_t state);
  void enter(Rule rule, size_t calling_state);
  void leave();

 private:
  struct Frame {
    uint32_t entry = 0;
    uint32_t last_child = 0;
    uint32_t items = 0;
  };

  /// As the last child of the open rule.
  uint32_t append(Kind kind, uint32_t first_token);
  void check_limits(Rule item) const;

  ParseTree& tree_;
  TokenSource source_;
  std::optional<TokenSource::Reading> pending_;
  /// The first stands for the entry that is none, so that every rule has a parent.
  std::vector<Frame> frames_;
  std::vector<uint32_t> callers_;
  std::array<uint16_t, rule_count> open_{};
};

}  // namespace mergelint::syntax
