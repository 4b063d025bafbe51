// One rule, or all, and then their fixes: the fixes must come to an end, and what they write must parse.

#include "driver/fix.hpp"

#include "driver/rules.hpp"
#include "fuzz/outcome.hpp"
#include "report/text.hpp"
#include "support/folder.hpp"

void mergelint::fuzz::run(const Input& input) {
  static const test::Folder folder;
  const std::string path = folder.path("input.sql");
  const project::Workspace workspace(
      {.dialect = input.dialect, .rule_names = driver::rule_names()}, {path},
      project::FileSet().revised({{path, project::File::of(SourceFile::from_bytes("input.sql", input.bytes))}}));
  driver::CheckOptions options{.jobs = 1};
  const std::vector<std::string_view> rules = driver::rule_names();
  if (const size_t rule = input.choice % (rules.size() + 1); rule < rules.size())
    options.rules.select.emplace_back(rules[rule]);
  // The driver reads each changed text again, and gives up with a failure if it is worse than the old one.
  const driver::FixPlan plan = driver::plan_fixes(workspace, workspace.select(), options, {.unsafe = true});
  require_no_bug(plan.before);
  require_no_bug(plan.after);
  require(plan.changes.empty() == report::render_changes(plan, true, {}).empty(), "each change is reported");
  for (const driver::ChangedFile& change : plan.changes) {
    require(change.after->encoding() == change.before->encoding(), "a fix keeps the encoding");
  }
}
