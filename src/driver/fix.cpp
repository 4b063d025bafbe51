#include "driver/fix.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "driver/explain.hpp"
#include "driver/merge_checker.hpp"
#include "driver/threads.hpp"
#include "lint/duplicates.hpp"
#include "lint/repair/repair.hpp"
#include "plan/merge_validity.hpp"
#include "project/git/history.hpp"
#include "project/paths.hpp"
#include "project/project.hpp"
#include "script/migration.hpp"
#include "script/timeline.hpp"
#include "text/ascii.hpp"
#include "text/atomic_write.hpp"
#include "text/ranges.hpp"
#include "text/source_file.hpp"

namespace mergelint::driver {
namespace {

constexpr int max_rounds = 32;

bool touches(const FileEdit& a, const FileEdit& b) { return a.start_byte <= b.end_byte && b.start_byte <= a.end_byte; }

/// The fixes of one file for one round.
struct Step {
  size_t index = 0;
  std::vector<PlacedFinding> fixed;
  std::vector<FileEdit> edits;
  std::shared_ptr<const SourceFile> text;
  std::optional<FileOutcome> rechecked;
};

Step choose_fixes(const FileOutcome& file, size_t index, bool unsafe) {
  Step step{index};
  std::set<std::optional<size_t>> merges;
  const auto is_taken = [&](const FileEdit& edit) {
    return std::ranges::any_of(step.edits, [&](const FileEdit& taken) { return touches(edit, taken); });
  };
  const auto take = [&](const PlacedFinding& finding) {
    if (std::ranges::any_of(finding.edits, is_taken) || !merges.insert(finding.merge).second) return;
    step.edits.insert(step.edits.end(), finding.edits.begin(), finding.edits.end());
    step.fixed.push_back(finding);
  };
  for (const PlacedFinding& finding : file.findings) {
    if (finding.has_safe_fix()) take(finding);
  }
  for (const PlacedFinding& finding : file.findings) {
    if (unsafe && finding.fix && !finding.has_safe_fix()) take(finding);
  }
  return step;
}

size_t count_analysed(const FileOutcome& file) {
  return static_cast<size_t>(std::ranges::count(file.merges, true, &ListedMerge::analysed));
}

/// Whether the fixed file is still readable: no MERGE is lost, and each changed statement parses.
bool reads_as_well(const FileOutcome& before, const FileOutcome& after) {
  if (after.merges.size() != before.merges.size() || count_analysed(after) < count_analysed(before)) return false;
  std::set<std::string_view> unchanged;
  for (const auto& statement : before.document->script().statements()) unchanged.insert(statement.span.text());
  const script::Script& script = after.document->script();
  for (size_t index = 0; index < script.statements().size(); ++index) {
    const syntax::FoundStatement& statement = script.statements()[index];
    if (!syntax::is_parsed(statement.kind) || unchanged.contains(statement.span.text())) continue;
    if (script.try_parse(index) == nullptr) return false;
  }
  return true;
}

/// Whether a migration tool keeps the file's checksum, and so would refuse or rerun it after an edit.
bool has_checksum(const project::Document& document) {
  const std::string& location = document.location();
  const std::string_view name = project::name_of(location);
  const bool is_flyways =
      script::is_repeatable_migration(location) || ((name.starts_with('U') || name.starts_with('B')) &&
                                                    script::migration_version("V" + std::string(name.substr(1))));
  const std::string head = to_lower(document.file().text().substr(0, 4096));
  const std::string_view plan = project::nearest_holding(project::parent_of(location), "sqitch.plan");
  const bool is_sqitchs = !plan.empty() && project::path_under(project::join_path(plan, "deploy"), location);
  return script::migration_version(location) || is_flyways || is_sqitchs ||
         head.find("liquibase formatted sql") != std::string::npos;
}

/// Why the file must not be edited; empty if it may be.
std::string_view reason_to_keep(const project::Document& document, const project::Workspace& workspace,
                                const FixOptions& options) {
  const std::string& location = document.location();
  if (project::is_dbt_output(location)) return "dbt writes this file";
  if (!options.migrations && has_checksum(document))
    return "a versioned migration, whose checksum may be recorded; --migrations edits it anyway";
  const std::string& here = workspace.files().working_folder();
  const std::string repository = project::repository_of(location, here);
  if (repository != project::nearest_holding(location, ".git")) return "it is a submodule's; run fix in the submodule";
  const std::string& root = repository.empty() ? document.project().root() : repository;
  const std::string real = project::real_path(location);
  const bool is_link = real != project::join_path(project::real_path(std::string(project::parent_of(location))),
                                                  project::name_of(location));
  if (is_link && !workspace.files().is_overlaid(location) &&
      !project::path_under(project::real_path(root.empty() ? here : root), real))
    return "it is a link to a file outside the project";
  return {};
}

/// One of a file's loads, bound again.
struct BoundLoad {
  BoundLoad(const FileOutcome& file, const script::Position& position)
      : timeline(*position.script, file.document->library()),
        context(bind_load(*file.document, timeline, position.index)) {}

  bool has_unique_source() const {
    return context.shared<lint::Duplicates>().as_expanded >= analysis::KeyVerdict::Declared;
  }

  std::vector<std::string> mistakes() const {
    std::vector<std::string> messages =
        transformed(plan::merge_faults(context.statement()), &plan::MergeFault::message);
    for (const plan::Problem& problem : context.statement().problems) {
      if (problem.kind != plan::Problem::Kind::Unmodelled) messages.push_back(problem.message);
    }
    return messages;
  }

  script::Timeline timeline;
  lint::Context context;
};

class Fixer {
 public:
  Fixer(const project::Workspace& workspace, const CheckOptions& check_options, const FixOptions& options,
        FixPlan& plan)
      : workspace_(workspace), check_options_(check_options), options_(options), plan_(plan) {}

  void run() {
    std::vector<Step> steps = first_steps();
    for (int round = 0; round < max_rounds && !steps.empty(); ++round) {
      recheck(steps);
      steps = accept(std::move(steps));
    }
    for (const Step& step : steps) abandon(step.index, "its fixes do not come to an end");
    for (auto& [index, change] : changes_) plan_.changes.push_back(std::move(change));
  }

 private:
  std::vector<Step> first_steps() {
    std::vector<Step> steps;
    for (size_t index = 0; index < plan_.before.files.size(); ++index) {
      const FileOutcome& file = plan_.before.files[index];
      Step step = choose_fixes(file, index, options_.unsafe);
      if (step.edits.empty()) continue;
      if (const std::string_view reason = reason_to_keep(*file.document, workspace_, options_); !reason.empty()) {
        plan_.held_back.push_back({file.path, std::string(reason)});
      } else {
        steps.push_back(std::move(step));
      }
    }
    return steps;
  }

  const project::Document& current(size_t index) const { return *plan_.after.files[index].document; }

  void recheck(std::vector<Step>& steps) {
    project::Overlay overlay;
    for (const auto& [index, change] : changes_) overlay[current(index).location()] = project::File::of(change.after);
    for (Step& step : steps) {
      const project::Document& document = current(step.index);
      step.text = SourceFile::from_bytes(document.path(), apply_edits(document.file(), step.edits));
      overlay[document.location()] = project::File::of(step.text);
    }
    const project::Workspace& revision = *plan_.revisions.emplace_back(workspace_.revised(std::move(overlay)));
    for_each_index(steps.size(), check_options_.jobs, [&](size_t at) {
      Step& step = steps[at];
      FileOutcome outcome = check_file(revision.document_at(current(step.index).location()), check_options_);
      if (reads_as_well(plan_.after.files[step.index], outcome)) step.rechecked = std::move(outcome);
    });
  }

  /// Returns the next round's steps.
  std::vector<Step> accept(std::vector<Step> steps) {
    std::vector<Step> next;
    for (Step& step : steps) {
      if (!step.rechecked) {
        abandon(step.index, "it would no longer parse");
        continue;
      }
      ChangedFile& change = changes_[step.index];
      change.index = step.index;
      change.before = &plan_.before.files[step.index].document->file();
      change.after = step.text;
      change.fixed.insert(change.fixed.end(), step.fixed.begin(), step.fixed.end());
      plan_.after.files[step.index] = std::move(*step.rechecked);
      Step following = choose_fixes(plan_.after.files[step.index], step.index, options_.unsafe);
      if (!following.edits.empty()) next.push_back(std::move(following));
    }
    return next;
  }

  void abandon(size_t index, std::string_view cause) {
    changes_.erase(index);
    plan_.after.files[index] = plan_.before.files[index];
    plan_.after.failures.push_back(
        fmt::format("{}: left as it is, since {}; this is a bug in mergelint", plan_.before.files[index].path, cause));
  }

  const project::Workspace& workspace_;
  const CheckOptions& check_options_;
  const FixOptions& options_;
  FixPlan& plan_;
  std::map<size_t, ChangedFile> changes_;
};

/// Adds to the plan the repair of a load of its one file. Throws InputError.
void add_repair(FixPlan& plan, size_t chosen, const project::Workspace& workspace, const CheckOptions& check_options,
                const FixOptions& options, const std::vector<std::string>& keep_latest) {
  const FileOutcome& file = plan.before.files.front();
  const ListedMerge& listed = file.merges[chosen];
  const auto refusal = [&](std::string_view cause) {
    return InputError(fmt::format("{}:{}: not repaired: {}", file.path, listed.keyword.line, cause));
  };
  if (!listed.analysed) throw refusal(listed.reason);
  if (found_at(listed.position).is_other_form()) throw refusal("only a MERGE or a dbt model can be repaired");
  if (const std::string_view reason = reason_to_keep(*file.document, workspace, options); !reason.empty())
    throw refusal(reason);
  try {
    const BoundLoad load(file, listed.position);
    if (listed.source_key == analysis::KeyVerdict::Proven) throw refusal("its source has one row per key already");
    lint::Repair repair =
        keep_latest.empty() ? lint::widen_key(load.context) : lint::keep_latest(load.context, keep_latest);
    const auto edits = file_edits(repair.fix.replacements);
    const auto is_here = [&](const Replacement& each) { return each.span.place().file == &file.document->file(); };
    if (!edits || !std::ranges::all_of(repair.fix.replacements, is_here))
      throw refusal("a template writes the text that would have to change");

    const auto text = SourceFile::from_bytes(file.document->path(), apply_edits(file.document->file(), *edits));
    const std::string& location = file.document->location();
    const auto& revision = *plan.revisions.emplace_back(workspace.revised({{location, project::File::of(text)}}));
    plan.after = plan.before;
    const FileOutcome& after = plan.after.files.front() = check_file(revision.document_at(location), check_options);
    if (!reads_as_well(file, after)) throw refusal("the file would no longer parse");
    const BoundLoad repaired(after, after.merges[chosen].position);
    const std::vector<std::string> known = load.mistakes();
    for (const std::string& mistake : repaired.mistakes()) {
      if (std::ranges::count(known, mistake) == 0) throw refusal("the result would be invalid: " + mistake);
    }
    if (!repaired.has_unique_source()) throw refusal("the source could still not be proven to have one row per key");

    PlacedFinding fixed{{.rule = "multi-match",
                         .message = "the source can hold one key twice",
                         .span = load.context.found().keyword,
                         .witness = std::move(repair.consequence),
                         .fix = std::move(repair.fix)},
                        listed.keyword,
                        chosen,
                        listed.position,
                        *edits};
    plan.changes.push_back({0, &file.document->file(), text, {std::move(fixed)}, true});
  } catch (const SqlError& error) {
    throw refusal(error.what());
  }
}

}  // namespace

FixPlan plan_fixes(const project::Workspace& workspace, const project::Workspace::Selection& selection,
                   const CheckOptions& check_options, const FixOptions& options) {
  FixPlan plan{check(selection, check_options)};
  plan.after = plan.before;
  Fixer(workspace, check_options, options, plan).run();
  return plan;
}

FixPlan plan_repair(const project::Workspace& workspace, const CheckOptions& check_options, const FixOptions& options,
                    const RepairRequest& request) {
  FixPlan plan{check(workspace.select(), check_options)};
  if (!plan.before.failures.empty()) throw InputError(plan.before.failures.front());
  if (plan.before.files.size() != 1) throw InputError("a repair needs one load, as FILE:LINE");
  add_repair(plan, choose_merge(plan.before.files.front(), request.line), workspace, check_options, options,
             request.keep_latest);
  return plan;
}

std::vector<PlacedFinding> possible_repairs(const project::Workspace& workspace, const FileOutcome& file,
                                            size_t merge) {
  const BoundLoad load(file, file.merges[merge].position);
  if (!lint::can_keep_latest(load.context)) return {};
  std::vector<std::vector<std::string>> requests{{}};
  for (std::string& column : lint::likely_order_columns(load.context)) requests.push_back({std::move(column)});
  std::vector<PlacedFinding> repairs;
  for (const std::vector<std::string>& keep_latest : requests) {
    FixPlan plan{{.files = {file}}};
    try {
      add_repair(plan, merge, workspace, {.jobs = 1, .defers_evidence = true}, {}, keep_latest);
    } catch (const InputError&) {
      continue;
    }
    repairs.push_back(std::move(plan.changes.front().fixed.front()));
  }
  return repairs;
}

void write(FixPlan& plan) {
  remove_unfinished_files(transformed(plan.changes, [](const ChangedFile& change) { return change.before->path(); }));
  std::erase_if(plan.changes, [&](const ChangedFile& change) {
    try {
      write_atomically(*change.before, change.after->bytes());
      return false;
    } catch (const InputError& error) {
      plan.after.files[change.index] = plan.before.files[change.index];
      plan.after.failures.emplace_back(error.what());
      return true;
    }
  });
}

}  // namespace mergelint::driver
