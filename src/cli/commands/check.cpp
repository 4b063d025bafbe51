#include <fmt/format.h>

#include "cli/console.hpp"
#include "cli/lint_flags.hpp"
#include "driver/baseline.hpp"
#include "report/annotations.hpp"
#include "report/json.hpp"
#include "report/text.hpp"

namespace mergelint::cli {
namespace {

class Check final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.describe("Report what can go wrong with each MERGE, and what it scans for nothing",
                   {"mergelint check", "mergelint check loads/ --dialect bigquery --schema ddl/",
                    "mergelint check --baseline mergelint-baseline.json --format github"});
    flags_.declare(flags, {"text", "json", "sarif", "github", "gitlab"});
    flags.option("--baseline", "FILE", baseline_, "Report only the findings that are not in this file");
    flags.option("--write-baseline", "FILE", new_baseline_, "Record the present findings in this file");
  }

  Exit run() override {
    const driver::Baseline baseline = baseline_.empty() ? driver::Baseline() : driver::Baseline::read(baseline_);
    workspace_.emplace(flags_.shared.options, flags_.paths);
    driver::Outcome outcome = driver::check(flags_.select(*workspace_), flags_.check);
    if (new_baseline_.empty()) {
      baseline.hide_from(outcome);
    } else {
      record_baseline(outcome);
    }
    print_report(outcome);
    return flags_.conclude(outcome);
  }

 private:
  void record_baseline(driver::Outcome& outcome) const {
    if (!outcome.failures.empty()) {
      outcome.failures.push_back(fmt::format("{}: not written, since not all was checked", new_baseline_));
      return;
    }
    const driver::Baseline recorded(outcome);
    const size_t kept = recorded.update(new_baseline_, outcome, *workspace_, flags_.check.rules);
    recorded.hide_from(outcome);
    const std::string others =
        kept == 0 ? "" : fmt::format(", and kept {} that this run did not check", report::grouped(kept));
    print_aside(fmt::format("Recorded {} in {}{}.\n", report::counted(outcome.baselined, "finding"),
                            report::printable(new_baseline_), others));
  }

  void print_report(const driver::Outcome& outcome) const {
    const std::string& format = flags_.shared.format;
    if (format == "text") return print(flags_.text_report(outcome, output_palette()));
    if (format == "json") return print(report::render_json(outcome));
    if (format == "sarif") print(report::render_sarif(outcome));
    if (format == "github") print(report::render_github(outcome));
    if (format == "gitlab") print(report::render_gitlab(outcome));
    print_aside(report::render_summary(outcome, aside_palette()));
  }

  LintFlags flags_;
  /// A member, since commands are never destroyed.
  std::optional<project::Workspace> workspace_;
  std::string baseline_;
  std::string new_baseline_;
};

}  // namespace

std::unique_ptr<Command> check_command() { return std::make_unique<Check>(); }

}  // namespace mergelint::cli
