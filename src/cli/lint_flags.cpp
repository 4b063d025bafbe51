#include "cli/lint_flags.hpp"

#include <fmt/format.h>

#include "cli/console.hpp"
#include "cli/progress.hpp"
#include "lint/severity.hpp"
#include "report/text.hpp"

namespace mergelint::cli {

void LintFlags::declare(Flags& flags, const std::vector<std::string_view>& formats) {
  flags.arguments("PATH", paths, Flags::Need::Optional, "Files and folders (default: .); - is standard input");
  shared.declare(flags, formats);
  flags.list("--select", "RULES", check.rules.select, "Run only these rules, separated by commas");
  flags.list("--ignore", "RULES", check.rules.ignore, "Do not run these rules");
  flags.choice("--fail-on", {"error", "warning", "info", "never"}, fail_on,
               "Lowest level that gives exit status 1 (default warning)");
  flags.option("--changed-since", "REV", changed_since, "Only what changed since this git revision");
  flags.option("--stdin-filename", "PATH", shared.options.stdin_filename, "The file that standard input stands for");
  flags.flag("-v,--verbose", verbose, "Show every info finding in full");
  flags.flag("--witness-sql", witness_sql, "Show each witness also as a script to run on your own engine");
  flags.flag("--statistics", statistics, "Count the findings by rule instead of showing them");
  flags.count("-j,--jobs", check.jobs, "Threads (default: one for each core)");
  check.progress = progress_of("checked");
}

report::Detail LintFlags::detail() const {
  return {.fold = !verbose && check.rules.select.empty() && fail_on != "info", .witness_sql = witness_sql};
}

std::string LintFlags::text_report(const driver::Outcome& outcome, const report::Palette& palette) const {
  return (statistics ? report::render_statistics(outcome, palette)
                     : report::render_findings(outcome, detail(), palette)) +
         report::render_summary(outcome, palette);
}

Exit LintFlags::conclude(const driver::Outcome& outcome) const {
  for (const std::string& failure : outcome.failures) print_error(failure);
  if (!outcome.failures.empty()) return Exit::Failed;
  const auto level = lint::find_severity(fail_on);
  return level && has_finding_from(outcome, *level) ? Exit::Found : Exit::Clean;
}

}  // namespace mergelint::cli
