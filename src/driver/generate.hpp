#pragma once

#include <string>
#include <vector>

#include "generate/request.hpp"
#include "project/dialect_choice.hpp"
#include "project/options.hpp"

namespace mergelint::driver {

struct Generation {
  project::DialectChoice dialect;
  /// Empty where there are errors.
  std::string sql;
  struct Column {
    std::string name;
    /// Such as "key" or "insert-only".
    std::string role;
    /// The source's column or the payload's path; empty if it comes from neither.
    std::string origin;
  };
  std::vector<Column> columns;
  std::vector<std::string> notes;
  /// Why it was refused.
  std::vector<std::string> errors;
};

/// Writes the MERGE for a file in the working folder, and refuses one in which `check` finds a warning. Throws
/// InputError.
Generation generate_merge(const generate::Request& request, const project::Options& options);

}  // namespace mergelint::driver
