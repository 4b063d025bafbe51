#pragma once

#include <set>
#include <string>

#include "driver/fingerprint.hpp"

namespace mergelint::driver {

/// The findings that a project has accepted for now. Each entry hides one finding.
class Baseline {
 public:
  Baseline() = default;
  explicit Baseline(const Outcome& outcome);

  /// Both throw InputError. A file that holds anything but a baseline is never written over.
  static Baseline read(const std::string& path);
  void write(const std::string& path) const;

  void hide_from(Outcome& outcome) const;

 private:
  std::multiset<Identity> entries_;
};

}  // namespace mergelint::driver
