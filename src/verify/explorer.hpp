#pragma once

#include <array>
#include <set>
#include <vector>

#include "engine/result.hpp"
#include "verify/mutator.hpp"

namespace mergelint::verify {

/// A statement that could not be run on this many cases will not be on others.
inline constexpr size_t hopeless_after = 100;
inline constexpr const char* too_much_work = "each case is too much work to try enough of them";

/// Where to search hardest.
struct Focus {
  Slots slots;
  /// The tests that only the first program has, and only the second.
  std::array<std::vector<SiteId>, 2> tests;
  /// Values that an expression should be brought to.
  struct Aim {
    SiteId expr = 0;
    Value value;
  };
  std::vector<Aim> aims;
};

/// What came of running a case.
struct Feedback {
  /// See Coverage::end_case.
  bool counts = false;
  /// Anything else that is worth having seen once, such as a clause that fired.
  std::vector<uint64_t> events;
  /// How many clauses or statements changed a row.
  size_t changes = 0;
  /// Where it failed, if it did.
  Span failure;
  /// How many statements have been added.
  size_t steps = 0;
  /// The tables as it left them.
  engine::Database after;

  /// Adds a MERGE: the clauses that fired, and which of them met on one row.
  void add(const engine::MergeTrace& trace);
  /// Adds any other change.
  void add(bool changed_rows);
};

/// Makes case after case. It keeps those that got somewhere new, and steers them at tests that were not yet both passed
/// and failed.
class Explorer {
 public:
  /// `cases` is about how many are wanted. Fewer are made where each is a great deal of work.
  Explorer(Model& model, Focus focus, size_t cases);

  /// An admissible case, loaded in the machine; null if no more can be made. Run it under the coverage, then call
  /// learn().
  const Case* next();
  void learn(Feedback feedback);
  bool is_out_of_work() const { return model_.coverage.work() > work_budget_; }

 private:
  struct Entry {
    Case values;
    Reading reading;
    engine::Database after;
    size_t progress = 0;
    size_t rows = 0;
    Span failure;
  };
  struct Want {
    SiteId test = 0;
    Seen bit = 0;
    size_t tries_left = 0;
  };

  Case make();
  Case seed(size_t index);
  const Entry& pick_entry();
  const Entry* pick_entry_reaching(SiteId id);
  bool pursue_want(Case& values);
  bool revisit_focus(Case& values);
  void unblock(const Entry& from, Case& values);
  void expose(const Entry& from, Case& values);
  bool mend(const Entry& from, Case& values);
  void keep_if_split();
  void keep(std::vector<Entry>& entries, size_t most);
  void absorb(const Entry& from, Case& values) const;

  Model& model_;
  Focus focus_;
  size_t work_budget_;
  Dice dice_;
  Mutator mutator_;
  std::vector<SiteId> gates_;
  /// The gates and the relations.
  std::vector<SiteId> milestones_;
  std::vector<Want> wants_;
  std::vector<Entry> corpus_;
  /// Cases on which the two programs' own tests answered differently, though that did not yet show.
  std::vector<Entry> split_;
  std::set<uint64_t> split_readings_;
  std::set<uint64_t> events_;
  /// The case being run, and then the last that was run.
  Case pending_;
  Entry latest_;
  size_t made_ = 0;
  size_t best_progress_ = 0;
  bool has_changed_rows_ = false;
};

}  // namespace mergelint::verify
