#pragma once

#include <deque>
#include <map>
#include <memory>

#include "verify/search/focus.hpp"
#include "verify/search/mutator.hpp"

namespace mergelint::verify {

/// The methodical part of a search. It takes a small case on which a clause acted and a root of the difference was
/// evaluated, and puts each telling value in turn into each column that the root reads.
class Sweep {
 public:
  Sweep(Harness& harness, const Focus& focus, Mutator& mutator, Rng& rng)
      : harness_(harness), focus_(focus), mutator_(mutator), rng_(rng) {}

  /// A case that ran without a failure. `acts` stand for the clauses and statements that acted on it.
  void offer(const Case& values, const CaseCoverage& hits, std::span<const uint64_t> acts);
  /// A case on which the programs' own tests disagreed to no effect. Something else hides it, so for the first case
  /// of each kind every column gets a few other values.
  void offer_split(const Case& values, uint64_t kind);
  bool is_done() const { return waiting_.empty(); }
  /// Whether some of Focus::entries were not yet tried.
  bool has_entries_left() const { return entries_left_ > 0; }
  /// It is not done.
  void next(Case& values);

 private:
  /// One change to a case.
  struct Move {
    Focus::Settings settings;
    Mutator::Reach reach{};
  };
  /// All that is to be tried in one slot, or of all entries, where one clause acts.
  struct Task {
    std::shared_ptr<const Case> base;
    /// The last comes first.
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
