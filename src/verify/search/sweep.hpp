#pragma once

#include <deque>
#include <map>
#include <memory>

#include "verify/search/focus.hpp"
#include "verify/search/mutator.hpp"

namespace mergelint::verify {

/// The systematic part of a search. It takes a small case on which a clause acted and a differing expression (a root in
/// Focus) was evaluated, and tries each listed value in turn in each column that the expression reads.
class Sweep {
 public:
  Sweep(Harness& harness, const Focus& focus, Mutator& mutator, Rng& rng)
      : harness_(harness), focus_(focus), mutator_(mutator), rng_(rng) {}

  /// Offers a case that ran without an error as a base. `acts` identify the clauses and statements that acted on it.
  void offer(const Case& values, const CaseCoverage& hits, std::span<const uint64_t> acts);
  /// Offers a case on which the programs' differing tests disagreed to no effect. To unmask the difference, every
  /// column of the first case of each `kind` gets a few other values.
  void offer_split(const Case& values, uint64_t kind);
  bool is_done() const { return waiting_.empty(); }
  /// Whether some of Focus::entries were not yet tried.
  bool has_entries_left() const { return entries_left_ > 0; }
  /// Makes the next case. Call it only while !is_done().
  void next(Case& values);

 private:
  /// One change to a case.
  struct Move {
    Focus::Settings settings;
    Mutator::Reach reach{};
  };
  /// The changes to try in one slot, or for all of Focus::entries, on a base case where one clause acts.
  struct Task {
    std::shared_ptr<const Case> base;
    /// Tried from the back.
    std::vector<Move> moves;
    bool of_entries = false;
    /// No test reads the slot, so it can change together with others.
    bool is_free = false;
  };

  std::vector<Move> moves_for(SlotId id, const Case& base, bool spans_rows);
  void apply_next_move(Task& task, Case& values);

  Harness& harness_;
  const Focus& focus_;
  Mutator& mutator_;
  Rng& rng_;
  /// By the act and the slot.
  std::map<std::pair<uint64_t, SlotId>, Task> tasks_;
  std::map<uint64_t, Task> splits_;
  std::deque<Task*> waiting_;
  /// For each act and root, the fewest rows of a case that was offered.
  std::map<std::pair<uint64_t, SiteId>, size_t> smallest_;
  size_t entries_left_ = 0;
};

}  // namespace mergelint::verify
