#pragma once

#include <functional>
#include <vector>

#include "driver/outcome.hpp"
#include "driver/selection.hpp"
#include "project/workspace.hpp"

namespace mergelint::driver {

struct CheckOptions {
  RuleFilter rules;
  /// Threads; 0 for one for each core.
  size_t jobs = 0;
  /// Told after each file, on one thread at a time. May be empty.
  std::function<void(size_t done, size_t total)> progress;
};

/// The outcome is the same for any number of threads. A file that cannot be read does not stop the others.
Outcome check(const project::Workspace::Selection& selection, const CheckOptions& options);

/// Throws InputError if the file cannot be read.
FileOutcome check_file(const project::Document& document, const CheckOptions& options);

}  // namespace mergelint::driver
