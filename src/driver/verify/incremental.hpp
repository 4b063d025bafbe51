#pragma once

#include <optional>
#include <string>

#include "driver/verify/verification.hpp"
#include "project/workspace.hpp"

namespace mergelint::driver {

struct IncrementalOptions {
  size_t cases = 5000;
  /// See verify::ReplayGoal.
  bool late_rows = false;
  bool changed_rows = false;
};

/// The file at this path, or else the dbt model of this name in the working folder's project. Throws InputError.
std::string path_of_model(const project::Options& options, const std::string& model);

/// Compares a second run of the load that covers the line, or of the file's only one, with a full refresh. Throws
/// InputError if there is no such load.
Verification verify_incremental(const project::Document& document, std::optional<int> line,
                                const IncrementalOptions& options);

}  // namespace mergelint::driver
