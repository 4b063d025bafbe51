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
    if (!pending_) pending_ = source_.read(Expectation(state, std::span(callers_).subspan(1, depth_ - 1)));
    return pending_->kind;
  }
  /// The first alternative that can take the next token, else the one that leaves the rule; counted from 1.
  size_t choose(size_t state, size_t decision);
  void consume(size_t state);
  void enter(Rule rule, size_t calling_state);
  void leave();
  /// Makes the tree ready to be read.
  void finish();

 private:
  struct Frame {
    uint32_t entry = 0;
    uint32_t last_child = 0;
    uint32_t items = 0;
  };

  /// As the last child of the open rule.
  uint32_t append(Kind kind, uint32_t first_token);
  [[gnu::noinline]] void make_room();
  [[gnu::noinline]] void check_limits(Rule item) const;

  ParseTree& tree_;
  TokenSource source_;
  std::optional<TokenSource::Reading> pending_;
  /// Used in place of the vectors' sizes, which grow ahead: a rule is entered for every two bytes of SQL, so it is hot.
  uint32_t last_entry_ = 0;
  size_t depth_ = 0;
  /// The open rules. The first is a dummy, so that every rule has a parent.
  std::vector<Frame> frames_;
  /// Parallel to the frames: the state in which each goes on after the rule that it has called.
  std::vector<uint16_t> callers_;
  std::array<uint16_t, rule_count> open_{};
};

}  // namespace mergelint::syntax
