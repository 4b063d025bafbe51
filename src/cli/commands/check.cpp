#include <fmt/format.h>

#include <cstdlib>
#include "cli/console.hpp"
#include "cli/lint_flags.hpp"
#include "driver/baseline.hpp"
#include "driver/change/change.hpp"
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
                    "mergelint check --affected views/latest_dip.sql",
                    "mergelint check --baseline mergelint-baseline.json --format github"});
    flags_.declare(flags, {"text", "json", "sarif", "github", "gitlab"});
    flags_.paths.clear();
    flags.flag("--affected", affected_, "Also check every MERGE that reads what the paths define, against HEAD");
    flags.option("--baseline", "FILE", baseline_, "Report only the findings that are not in this file");
    flags.option("--write-baseline", "FILE", new_baseline_, "Record the present findings in this file");
  }

  Exit run() override {
    const driver::Baseline baseline = baseline_.empty() ? driver::Baseline() : driver::Baseline::read(baseline_);
    driver::Outcome outcome = driver::check(select(), flags_.check);
    if (new_baseline_.empty()) {
      baseline.hide_from(outcome);
    } else {
      record_baseline(outcome);
    }
    add_evidence(outcome);
    print_report(outcome);
    return flags_.conclude(outcome);
  }

 private:
  project::Workspace::Selection select() {
    const bool follows_paths = affected_ && flags_.changed_since.empty();
    if (flags_.paths.empty() && !follows_paths) flags_.paths = {"."};
    flags_.shared.options.paths_of_any_kind = affected_;
    flags_.check.defers_evidence = true;
    workspace_.emplace(flags_.shared.options, flags_.paths);
    if (!affected_ && flags_.changed_since.empty()) return workspace_->select();
    change_ = follows_paths ? driver::Change::of_paths(*workspace_)
                            : driver::Change::since(*workspace_, flags_.changed_since, "--changed-since");
    flags_.check.change = change_.get();
    if (flags_.paths.empty() && change_->selection().documents.empty())
      print_stderr(
          "No path was given, and no MERGE reads a deleted file. --changed-since HEAD checks all that is "
          "uncommitted.\n");
    return change_->selection();
  }

  void add_evidence(driver::Outcome& outcome) const {
    const bool is_text = flags_.shared.format == "text";
    const auto folded = report::folded_findings(outcome, is_text ? flags_.detail() : report::Detail{.fold = false});
    driver::add_evidence(outcome, flags_.check, [&](const driver::PlacedFinding& finding) {
      return !(is_text && flags_.statistics) && !folded.contains(&finding);
    });
  }

  void record_baseline(driver::Outcome& outcome) const {
    if (!outcome.failures.empty()) {
      outcome.failures.push_back(fmt::format("{}: not written, since not all was checked", new_baseline_));
      return;
    }
    const driver::Baseline recorded(outcome);
    const size_t kept = recorded.update(new_baseline_, outcome, *workspace_, flags_.check.rules);
    recorded.hide_from(outcome);
    const std::string others = kept == 0 ? "" : fmt::format(", and kept {} that this run did not check", grouped(kept));
    print_stderr(fmt::format("Recorded {} in {}{}.\n", counted(outcome.baselined, "finding"),
                             report::printable(new_baseline_), others));
  }

  /// What the pull request that GitHub is checking changes. Null if there is none, or the clone lacks its base.
  std::unique_ptr<driver::Change> pull_request() const {
    const char* base = std::getenv("GITHUB_BASE_REF");
    if (base == nullptr || *base == 0) return nullptr;
    // By default the checkout is a merge of the pull request into its base.
    const char* ref = std::getenv("GITHUB_REF");
    const bool is_merge = ref != nullptr && std::string_view(ref).ends_with("/merge");
    for (const std::string& revision : {fmt::format("origin/{}", base), std::string(is_merge ? "HEAD^1" : base)}) {
      try {
        return driver::Change::since(*workspace_, revision, "GITHUB_BASE_REF");
      } catch (const InputError&) {
        continue;
      }
    }
    print_stderr("This clone lacks the pull request's base, so its own findings cannot be put first.\n");
    return nullptr;
  }

  void print_report(const driver::Outcome& outcome) const {
    const std::string& format = flags_.shared.format;
    if (format == "text") return print(flags_.text_report(outcome, output_palette()));
    if (format == "json") return print(report::render_json(outcome));
    if (format == "sarif") print(report::render_sarif(outcome));
    if (format == "github") print(report::render_github(outcome, change_ ? change_.get() : pull_request().get()));
    if (format == "gitlab") print(report::render_gitlab(outcome));
    print_stderr(report::render_summary(outcome, stderr_palette()));
  }

  LintFlags flags_;
  /// A member so that it is never destroyed, like the command: the system frees it faster.
  std::optional<project::Workspace> workspace_;
  std::unique_ptr<driver::Change> change_;
  bool affected_ = false;
  std::string baseline_;
  std::string new_baseline_;
};

}  // namespace

std::unique_ptr<Command> check_command() { return std::make_unique<Check>(); }

}  // namespace mergelint::cli
