#include "driver/fix.hpp"

#include <algorithm>
#include <filesystem>

#include "cli/console.hpp"
#include "cli/lint_flags.hpp"
#include "driver/change/change.hpp"
#include "report/json.hpp"
#include "report/patch.hpp"
#include "report/text.hpp"
#include "text/source_file.hpp"

namespace mergelint::cli {
namespace {

/// The text to diff: the file's own bytes, so that the patch applies. No tool patches UTF-16, so that is decoded.
std::string_view patch_text(const SourceFile& file) {
  return file.encoding() == Encoding::Utf8 ? file.bytes() : file.text();
}

class Fix final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.describe("Apply the safe fixes in place, then report what is left",
                   {"mergelint fix", "mergelint fix --diff --unsafe loads/", "mergelint fix - < load.sql > fixed.sql",
                    "mergelint fix load.sql:12 --keep-latest loaded_at"});
    flags_.declare(flags, {"text", "json"});
    flags.flag("--diff", diff_, "Print a patch and write nothing");
    flags.flag("--unsafe", options_.unsafe, "Also apply fixes that change behaviour or rest on something undeclared");
    flags.flag("--migrations", options_.migrations, "Also edit versioned migrations");
    flags.list("--keep-latest", "COLUMNS", repair_.keep_latest,
               "Repair the load at FILE:LINE: keep each key's row with the greatest of these");
    flags.flag("--widen-key", widens_key_, "Repair the load at FILE:LINE: add the missing columns to its key");
  }

  Exit run() override {
    const bool repairs = widens_key_ || !repair_.keep_latest.empty();
    if (widens_key_ && !repair_.keep_latest.empty()) throw InputError("choose one of --keep-latest and --widen-key");
    if (repairs) {
      if (flags_.paths.size() != 1 || std::filesystem::is_directory(flags_.paths.front()) ||
          !flags_.changed_since.empty())
        throw InputError("a repair needs one load, as FILE:LINE");
      repair_.line = take_line(flags_.paths.front());
    }
    const bool filter = std::ranges::find(flags_.paths, "-") != flags_.paths.end();
    if (filter && flags_.paths.size() > 1) throw InputError("fix takes - alone, since it prints the fixed text");
    const project::Workspace workspace(flags_.shared.options, flags_.paths);
    flags_.check.proves_fixes = true;
    driver::FixPlan plan = repairs ? driver::plan_repair(workspace, flags_.check, options_, repair_)
                                   : driver::plan_fixes(workspace, selection_in(workspace), flags_.check, options_);
    if (diff_) return show_patch(plan);
    if (filter) {
      print(plan.changes.empty() ? workspace.open("-").file().bytes() : plan.changes.front().after->bytes());
      print_stderr(report_of(plan, stderr_palette()));
    } else {
      driver::write(plan);
      print(report_of(plan, output_palette()));
    }
    return flags_.conclude(plan.after);
  }

 private:
  /// Only the files that changed are edited, not those that merely depend on them.
  project::Workspace::Selection selection_in(const project::Workspace& workspace) const {
    if (flags_.changed_since.empty()) return workspace.select();
    return driver::Change::since(workspace, flags_.changed_since, "--changed-since")->touched();
  }

  bool wants_json() const { return flags_.shared.format == "json"; }

  std::string report_of(const driver::FixPlan& plan, const report::Palette& palette) const {
    if (wants_json()) return report::render_json(plan.after, plan, std::nullopt);
    return report::render_changes(plan, true, palette) + flags_.text_report(plan.after, palette) +
           report::render_change_count(plan, true);
  }

  Exit show_patch(const driver::FixPlan& plan) const {
    std::string patch;
    for (const driver::ChangedFile& change : plan.changes) {
      const std::string own =
          report::render_patch(change.before->path(), patch_text(*change.before), patch_text(*change.after));
      // JSON holds only UTF-8, and a patch with other bytes in place of the file's would not apply.
      if (wants_json() && !is_utf8(own)) require_utf8(change.before->whole());
      patch += own;
    }
    if (wants_json()) {
      print(report::render_json(plan.before, plan, patch));
    } else {
      print(patch);
      print_stderr(report::render_changes(plan, false, stderr_palette()) + report::render_awaited(plan.after) +
                   report::render_summary(plan.before, stderr_palette()) + report::render_change_count(plan, false));
    }
    return std::max(flags_.conclude(plan.after), patch.empty() ? Exit::Clean : Exit::Found);
  }

  LintFlags flags_;
  driver::FixOptions options_;
  driver::RepairRequest repair_;
  bool widens_key_ = false;
  bool diff_ = false;
};

}  // namespace

std::unique_ptr<Command> fix_command() { return std::make_unique<Fix>(); }

}  // namespace mergelint::cli
