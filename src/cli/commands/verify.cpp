#include "cli/console.hpp"
#include "cli/progress.hpp"
#include "cli/shared_flags.hpp"
#include "driver/verify/incremental.hpp"
#include "report/verification.hpp"

namespace mergelint::cli {
namespace {

Exit exit_for(verify::Verdict verdict) { return verdict == verify::Verdict::Same ? Exit::Clean : Exit::Found; }

class Verify final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.describe(
        "Prove that two scripts leave the same tables, or find rows on which they differ",
        {"mergelint verify old.sql new.sql", "mergelint verify load.sql load_pg.sql --after-dialect postgres",
         "mergelint verify --git origin/main", "mergelint verify --incremental orders"});
    flags.arguments("PATH", paths_, Flags::Need::Optional,
                    "BEFORE and AFTER; with --git, the files and folders to look in");
    shared_.declare(flags);
    declare_dialect(flags, "--after-dialect", after_dialect_, "The dialect of AFTER, if it is a translation");
    flags.repeated("--table", "NAME=FILE", options_.tables, "Rows to try first, from CSV or JSON Lines");
    flags.option("--git", "REV", revision_, "Compare each MERGE that changed since REV with its older self");
    flags.option("--incremental", "MODEL", model_,
                 "Compare a second run of a dbt model, FILE or FILE:LINE with a full refresh");
    flags.flag("--late-rows", incremental_.late_rows, "With --incremental, let rows arrive out of order");
    flags.flag("--changed-rows", incremental_.changed_rows, "With --incremental, let rows change between the runs");
    flags.count("--cases", cases_, "Cases to try (default 20000; 5000 with --incremental)");
    flags.count("--partition-rows", options_.partition_rows, "Rows in each partition of the given rows (default 1000)");
  }

  Exit run() override {
    if (cases_ > 0) options_.cases = incremental_.cases = cases_;
    if (!model_.empty()) return compare_with_full_refresh();
    if (incremental_.late_rows || incremental_.changed_rows)
      throw InputError("--late-rows and --changed-rows need --incremental");
    return revision_.empty() ? compare_scripts() : compare_with_history();
  }

 private:
  Exit compare_scripts() const {
    if (paths_.size() != 2) throw InputError("verify needs two scripts, BEFORE and AFTER, or --git REV");
    if (paths_[0] == "-" && paths_[1] == "-") throw InputError("only one of the scripts can be standard input");
    const project::Workspace workspace(shared_.options, paths_);
    std::array<const project::Document*, 2> documents{&workspace.open(paths_[0]), &workspace.open(paths_[1])};

    std::unique_ptr<project::Workspace> other;
    const auto read_as = [&](size_t side, Dialect dialect) {
      if (documents[side]->dialect().dialect == dialect) return;
      other = workspace.in_dialect(dialect);
      documents[side] = &other->open(paths_[side]);
    };
    // If one script's dialect is only a guess, prefer what is known or guessed of the other's.
    const project::DialectChoice before = documents[0]->dialect();
    const project::DialectChoice after = documents[1]->dialect();
    if (after_dialect_) {
      read_as(1, *after_dialect_);
    } else if (!before.stated && (after.stated || before.dialect == default_dialect)) {
      read_as(0, after.dialect);
    } else if (!after.stated) {
      read_as(1, before.dialect);
    }

    return show(driver::verify_scripts(*documents[0], *documents[1], options_));
  }

  Exit compare_with_full_refresh() {
    if (!paths_.empty() || !revision_.empty() || after_dialect_ || !options_.tables.empty())
      throw InputError("--incremental takes one model, and does not go with paths, --git, --after-dialect or --table");
    const std::optional<int> line = take_line(model_);
    const std::string path = driver::path_of_model(shared_.options, model_);
    const project::Workspace workspace(shared_.options, {path});
    return show(driver::verify_incremental(workspace.open(path), line, incremental_));
  }

  Exit show(const driver::Verification& result) const {
    print(shared_.format == "json" ? report::render_verification_json(result)
                                   : report::render_verification(result, output_palette()));
    return exit_for(result.comparison.verdict);
  }

  Exit compare_with_history() const {
    if (after_dialect_) throw InputError("--after-dialect does not go with --git");
    const project::Workspace workspace(shared_.options, paths_.empty() ? std::vector<std::string>{"."} : paths_);
    const driver::ChangedMerges changed(workspace, revision_, options_, progress_of("compared"));
    print(shared_.format == "json" ? report::render_changed_merges_json(changed)
                                   : report::render_changed_merges(changed, output_palette()));
    return exit_for(report::overall_verdict(changed));
  }

  SharedFlags shared_;
  std::vector<std::string> paths_;
  std::optional<Dialect> after_dialect_;
  std::string revision_;
  driver::VerifyOptions options_;
  std::string model_;
  driver::IncrementalOptions incremental_;
  size_t cases_ = 0;
};

}  // namespace

std::unique_ptr<Command> verify_command() { return std::make_unique<Verify>(); }

}  // namespace mergelint::cli
