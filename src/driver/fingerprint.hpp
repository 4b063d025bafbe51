#pragma once

#include <string>
#include <vector>

#include "driver/outcome.hpp"

namespace mergelint::driver {

/// What stays of a finding when lines move and the SQL is reformatted.
struct Identity {
  /// From the root of the git repository, or of the working folder where there is none.
  std::string path;
  std::string rule;
  /// The MERGE's target, in lower case.
  std::string target;
  /// A hash of the marked tokens, without letter case, quotes, comments or the optional AS and semicolon.
  std::string code;

  auto operator<=>(const Identity&) const = default;
};

/// Both are parallel to the file's findings. Equal identities get different fingerprints, by their order.
std::vector<Identity> identities(const FileOutcome& file);
std::vector<std::string> fingerprints(const FileOutcome& file);

}  // namespace mergelint::driver
