#pragma once

#include <string>
#include <vector>

#include "cli/shared_flags.hpp"
#include "driver/check.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"

namespace mergelint::cli {

/// What `check` and `fix` have in common.
struct LintFlags {
  SharedFlags shared;
  std::vector<std::string> paths = {"."};
  driver::CheckOptions check;
  std::string fail_on = "warning";
  std::string changed_since;
  bool verbose = false;
  bool witness_sql = false;
  bool statistics = false;

  void declare(Flags& flags, const std::vector<std::string_view>& formats);

  report::Detail detail() const;
  /// The findings, or their statistics, and the summary.
  std::string text_report(const driver::Outcome& outcome, const report::Palette& palette) const;
  /// Prints the failures, and gives the exit status.
  Exit conclude(const driver::Outcome& outcome) const;
};

}  // namespace mergelint::cli
