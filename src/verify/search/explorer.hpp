#pragma once

#include <unordered_set>
#include <vector>

#include "verify/search/feedback.hpp"
#include "verify/search/sweep.hpp"

namespace mergelint::verify {

/// Give up on a statement that could not be run on this many cases.
inline constexpr size_t hopeless_after = 100;
inline constexpr uint64_t usual_work_per_case = 50'000;
inline constexpr const char* too_much_work = "each case is too much work to try enough of them";

/// A coverage-guided generator of cases. It keeps those that add coverage, and mutates them towards tests that were not
/// yet both true and false.
class Explorer {
 public:
  /// `cases` is about how many are wanted. Fewer are made where each is more than `work_per_case`, in the units of a
  /// Budget.
  Explorer(Harness& harness, Focus focus, size_t cases, uint64_t work_per_case = usual_work_per_case);

  /// The next valid case, loaded in the sandbox; null if no more can be made. Run it under the coverage, then call
  /// learn().
  const Case* next();
  /// Takes in the result of running that case.
  void learn(Feedback feedback);
  /// How many filters and relations the last case got rows through.
  size_t progress() const { return latest_.progress; }
  bool is_out_of_work() const { return Budget::units_spent() - first_work_ > most_work_; }
  bool has_spent_a_quarter() const { return Budget::units_spent() - first_work_ > most_work_ / 4; }
  /// Whether the tests in which the two programs differ were seen to disagree.
  bool has_splits() const { return !split_.empty(); }
  const Sweep& sweep() const { return sweep_; }

 private:
  struct Entry {
    Case values;
    CaseCoverage hits;
    engine::Database after;
    size_t progress = 0;
    size_t rows = 0;
    Span failure;
  };
  struct BranchGoal {
    SiteId test = 0;
    Seen bit = 0;
    size_t tries_left = 0;
  };

  void make(Case& values);
  void vary(Case& values);
  bool pursue_aim(Case& values);
  const Entry& pick_entry();
  const Entry* pick_entry_reaching(SiteId id);
  bool pursue_branch(Case& values);
  bool revisit_focus(Case& values);
  void unblock(const Entry& from, Case& values);
  void expose(const Entry& from, Case& values);
  const Flow* cause_of_failure(const Entry& entry) const;
  bool retry_seed(Case& values);
  void keep_if_split(std::span<const uint64_t> acts);
  void keep(std::vector<Entry>& entries, size_t most);
  void absorb(const Entry& from, Case& values) const;

  Harness& harness_;
  Focus focus_;
  uint64_t first_work_ = Budget::units_spent();
  uint64_t most_work_;
  Rng rng_;
  Mutator mutator_;
  Sweep sweep_;
  std::vector<Case> seeds_;
  /// The tests that depend on the rows, and those of them that are gates.
  std::vector<SiteId> tests_;
  std::vector<SiteId> gates_;
  /// The gates and the relations.
  std::vector<SiteId> milestones_;
  std::vector<BranchGoal> branch_goals_;
  std::vector<Entry> corpus_;
  /// Cases on which the programs' differing tests disagreed, though their outcomes were the same.
  std::vector<Entry> split_;
  std::unordered_set<uint64_t> split_hits_;
  std::unordered_set<uint64_t> events_;
  /// The case being run, and then the last that was run.
  Case pending_;
  Entry latest_;
  size_t made_ = 0;
  size_t retries_left_ = 0;
  size_t best_progress_ = 0;
  bool has_changed_rows_ = false;
};

}  // namespace mergelint::verify
