#pragma once

#include <set>
#include <string>

#include "driver/fingerprint.hpp"
#include "driver/selection.hpp"
#include "project/workspace.hpp"

namespace mergelint::driver {

/// The findings that a project has accepted for now. Each entry hides one finding, also after its file has moved.
class Baseline {
 public:
  Baseline() = default;
  explicit Baseline(const Outcome& outcome);

  /// Throws InputError.
  static Baseline read(const std::string& path);

  /// Puts these findings, which are the outcome's, in the file. Its entries for the files and rules that the run did
  /// not check stay, unless their file is gone from the workspace's paths. Returns how many stay. Throws InputError; a
  /// file that holds anything but a baseline is never written over.
  size_t update(const std::string& path, const Outcome& outcome, const project::Workspace& workspace,
                const RuleFilter& filter) const;

  void hide_from(Outcome& outcome) const;

 private:
  std::multiset<Identity> entries_;
  /// The format version of the file that the entries were read from.
  int version_ = 0;
};

}  // namespace mergelint::driver
