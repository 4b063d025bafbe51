#pragma once

#include "analysis/keys/solver.hpp"

namespace mergelint::analysis::keys {

/// Two rows of one block, which may be one and the same, and what is known of them so far.
class RowPair {
 public:
  RowPair(Solver& solver, const Block& block, const Premises& premises);

  /// Draws conclusions until there are no more.
  void settle();
  Outcome outcome();

  Solver& solver() { return solver_; }
  const Block& block() const { return block_; }
  Knowledge& knowledge() { return knowledge_; }

  /// Whether both rows come from the same row of each of these members, or both lack it.
  bool same(Range rows) const;
  void set_same(Range rows);
  /// What a nested or literal member last answered; null if it could not be asked.
  const Outcome* answer(size_t member) const;

 private:
  /// Deeper terms are not handed to a nested block, whose own expressions would make them deeper still.
  static constexpr uint32_t deepest_premise = 64;

  struct MemberState {
    bool same = false;
    /// The facts already exchanged with the member, so that it is solved again only when there are new ones.
    Premises shared;
    std::optional<Outcome> answer;
  };

  void apply_keys();
  void apply_dependencies();
  void ask_members();
  void ask(size_t index, const Premises& premises);
  void take(size_t index, const Outcome& answer);
  std::map<size_t, Premises> premises_by_member();

  // outer_join.cpp
  bool is_present(size_t index);
  bool has_partner(size_t index);
  bool mentions(TermId term, size_t index);
  bool finds_same_partners(size_t index, TermId condition);
  Premises join_premises(size_t index, bool with_agreement);
  std::optional<Premises> coalesced_key(size_t index);
  bool agrees_on_required_column(size_t index);
  std::optional<Premises> premises_if_present_together(size_t index);

  Solver& solver_;
  Terms& terms_;
  const Block& block_;
  Knowledge knowledge_;
  std::vector<MemberState> members_;
  Outcome outcome_;
  size_t same_count_ = 0;
};

}  // namespace mergelint::analysis::keys
