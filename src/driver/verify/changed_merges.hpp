#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "driver/change/change.hpp"
#include "driver/verify/verification.hpp"

namespace mergelint::driver {

/// Verifies each MERGE of a workspace that has changed since a git revision against its older version.
class ChangedMerges {
 public:
  using Progress = std::function<void(size_t done, size_t total)>;

  /// Throws InputError.
  ChangedMerges(const project::Workspace& workspace, const std::string& revision, const VerifyOptions& options,
                const Progress& progress = {});

  const std::vector<Verification>& results() const { return results_; }
  /// The keywords of the MERGEs that have no counterpart. Those that were removed are in the older files.
  const std::vector<Span>& added() const { return added_; }
  const std::vector<Span>& removed() const { return removed_; }
  /// The paths of submodules whose older files cannot be read.
  const std::vector<std::string>& unread() const { return unread_; }

 private:
  std::unique_ptr<Change> change_;
  std::vector<Verification> results_;
  std::vector<Span> added_;
  std::vector<Span> removed_;
  std::vector<std::string> unread_;
};

}  // namespace mergelint::driver
