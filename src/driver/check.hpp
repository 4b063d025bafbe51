#pragma once

#include <cstddef>
#include <functional>
#include <set>

#include "driver/outcome.hpp"
#include "driver/selection.hpp"
#include "project/workspace.hpp"

namespace mergelint::driver {

class Change;

struct CheckOptions {
  RuleFilter rules;
  /// Threads; 0 for one for each core.
  size_t jobs = 0;
  /// Told after each file, on one thread at a time. May be empty.
  std::function<void(size_t done, size_t total)> progress;
  /// Supplies the MERGEs' older versions, for rules that compare revisions. May be null.
  const Change* change = nullptr;
  /// Findings may lack counts, rows and fixes until `add_evidence` is called.
  bool defers_evidence = false;
  /// See lint::Context::proves_fixes.
  bool proves_fixes = false;
};

/// The outcome is the same for any number of threads. A file that cannot be read does not stop the others.
Outcome check(const project::Workspace::Selection& selection, const CheckOptions& options);

/// Completes the findings that are shown, and those that may have a safe fix, since these are counted.
void add_evidence(Outcome& outcome, const CheckOptions& options,
                  const std::function<bool(const PlacedFinding&)>& is_shown);

/// `only_loads` is as in a selection, or null for all. Throws InputError if the file cannot be read.
FileOutcome check_file(const project::Document& document, const CheckOptions& options,
                       const std::set<uint32_t>* only_loads = nullptr);

}  // namespace mergelint::driver
