#pragma once

#include <set>
#include <vector>

#include "engine/result.hpp"
#include "verify/mutator.hpp"

namespace mergelint::verify {

/// Where to search hardest.
struct Focus {
  Slots slots;
  std::vector<SiteId> tests;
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
  Explorer(Model& model, Focus focus);

  /// An admissible case, loaded in the machine; null if none can be made. Run it under the coverage, then call learn().
  const Case* next();
  void learn(Feedback feedback);

 private:
  struct Entry {
    Case values;
    Reading reading;
    engine::Database after;
    size_t progress = 0;
    size_t rows = 0;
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
  void unblock(const Entry& from, Case& values);
  void absorb(const Entry& from, Case& values) const;

  Model& model_;
  Focus focus_;
  Dice dice_;
  Mutator mutator_;
  std::vector<SiteId> gates_;
  std::vector<Want> wants_;
  std::vector<Entry> corpus_;
  std::set<uint64_t> events_;
  /// The case being run, and then the last that was run.
  Case pending_;
  Entry latest_;
  size_t made_ = 0;
  size_t best_progress_ = 0;
  bool has_changed_rows_ = false;
};

}  // namespace mergelint::verify
