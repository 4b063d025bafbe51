// Runs every rule's cases and the examples on its page. One rule alone: test_rules -c NAME

#include "driver/rules.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "driver/change/change.hpp"
#include "driver/fix.hpp"
#include "lint/rule.hpp"
#include "lint/severity.hpp"
#include "project/paths.hpp"
#include "rules/case_file.hpp"
#include "support/catch.hpp"
#include "support/folder.hpp"
#include "text/source_file.hpp"

namespace mergelint::test {
namespace {

using driver::PlacedFinding;

std::string rule_of(const Expectation& expectation, const lint::Rule& own) {
  const auto named = std::ranges::find_if(expectation.words, driver::find_rule);
  return named != expectation.words.end() ? *named : std::string(own.name);
}

/// The words that an expectation may use of it.
std::set<std::string> traits_of(const PlacedFinding& finding) {
  const char* fix = finding.has_safe_fix() ? "safe" : "unsafe";
  return {finding.rule, std::string(severity_name(finding.severity)), finding.witness ? "witness" : "no-witness",
          finding.fix ? fix : "no-fix"};
}

std::string prose_of(const PlacedFinding& finding) {
  std::string text = fmt::format("{}\n{}\n{}\n", finding.message, finding.label, finding.help);
  for (const auto& note : finding.notes) text.append(note.text).append("\n");
  if (finding.witness) text.append(finding.witness->outcome).append("\n");
  if (finding.fix)
    text += fmt::format("{}\n{}", finding.fix->summary, fmt::join(finding.fix->awaited_declarations, "\n"));
  return text;
}

std::multiset<std::string_view> comments_of(const driver::FileOutcome& file) {
  std::multiset<std::string_view> comments;
  for (const Span comment : file.document->script().outline().comments) comments.insert(comment.text());
  return comments;
}

/// One case, checked and then fixed with --unsafe.
class CaseRun {
 public:
  CaseRun(const Case& each, const lint::Rule& own, bool checks_validity = false)
      : case_(each), own_(own), watched_(each.quiet) {
    watched_.emplace_back(own.name);
    for (const Expectation& expectation : each.findings) watched_.push_back(rule_of(expectation, own));
    folder_.write("mergelint.toml", "dialect = 'snowflake'");
    project::OlderTree older;
    for (const Case::File& file : each.files) {
      if (file.is_older) {
        older.files[folder_.path(file.name)] = project::File::of(SourceFile::from_bytes(file.name, file.text));
      } else {
        folder_.write(file.name, file.text);
      }
    }

    workspace_.emplace(project::Options{.rule_names = driver::rule_names()}, std::vector{folder_.path()});
    driver::CheckOptions options{.jobs = 1};
    // A rule that the driver reports is about what the other rules did.
    if (own.check != nullptr || own.check_skipped != nullptr || own.check_change != nullptr)
      options.rules.select = watched_;
    if (!options.rules.select.empty() && checks_validity) options.rules.select.emplace_back("invalid-merge");
    if (!older.files.empty())
      options.change = &change_.emplace(*workspace_, std::move(older), driver::Change::Touched::WhatDiffers);
    plan_ = driver::plan_fixes(*workspace_, change_ ? change_->selection() : workspace_->select(), options,
                               {.unsafe = true, .migrations = true});
  }

  std::vector<const PlacedFinding*> findings() const {
    std::vector<const PlacedFinding*> watched;
    for (const driver::FileOutcome& file : plan_.before.files) {
      for (const PlacedFinding& finding : file.findings) {
        if (std::ranges::find(watched_, finding.rule) != watched_.end()) watched.push_back(&finding);
      }
    }
    return watched;
  }

  void check_findings() const {
    std::vector<const PlacedFinding*> left = findings();
    for (const Expectation& expectation : case_.findings) {
      const auto met = std::ranges::find_if(left, [&](const PlacedFinding* each) { return meets(*each, expectation); });
      INFO(fmt::format("line {} expects {} {}", expectation.spot.line, fmt::join(expectation.words, " "),
                       expectation.texts));
      CHECK((met != left.end()));
      if (met != left.end()) left.erase(met);
    }
    for (const PlacedFinding* finding : left) {
      FAIL_CHECK(fmt::format("line {} does not expect {}: {}", finding->place.line, fmt::join(traits_of(*finding), " "),
                             prose_of(*finding)));
    }
  }

  void check_merges() const {
    std::vector<Expectation> left = case_.source_keys;
    for (const driver::FileOutcome& file : plan_.before.files) {
      for (const driver::ListedMerge& merge : file.merges) {
        INFO(fmt::format("the MERGE on line {} {}", merge.keyword.line, merge.reason));
        CHECK((merge.analysed || own_.check_skipped != nullptr));
        const auto expected = std::ranges::find(left, spot_of(merge.keyword), &Expectation::spot);
        if (expected == left.end()) continue;
        CHECK(merge.analysed);
        CHECK(std::string(analysis::verdict_name(merge.source_key)) == expected->words.at(0));
        left.erase(expected);
      }
    }
    for (const Expectation& expectation : left) FAIL_CHECK(fmt::format("no MERGE on line {}", expectation.spot.line));
  }

  /// What is left after the fixes, of this rule and of invalid-merge.
  std::vector<std::string> faults_left() const {
    std::vector<std::string> messages;
    for (const driver::FileOutcome& file : plan_.after.files) {
      for (const PlacedFinding& finding : file.findings) {
        if (finding.rule == own_.name || finding.rule == "invalid-merge") messages.push_back(finding.message);
      }
    }
    return messages;
  }
  bool is_fixed() const { return !plan_.changes.empty(); }

  /// Fixes that do not converge or do not parse are among the plan's failures.
  void check_fixes() const {
    for (const std::string& failure : plan_.after.failures) FAIL_CHECK(failure);
    std::string fixed;
    for (const driver::ChangedFile& change : plan_.changes) {
      fixed += change.after->text();
      CHECK(std::ranges::includes(comments_of(plan_.after.files[change.index]),
                                  comments_of(plan_.before.files[change.index])));
    }
    fixed.erase(0, fixed.find_first_not_of('\n'));
    CAPTURE(fixed);
    for (const std::string& text : case_.fixed) CHECK(holds(fixed, text));
  }

 private:
  Spot spot_of(const Place& place) const {
    const std::string location = workspace_->locate(place.file->path());
    return {project::relative_path(location, folder_.path()), place.line};
  }

  bool meets(const PlacedFinding& finding, const Expectation& expectation) const {
    return spot_of(finding.place) == expectation.spot && finding.rule == rule_of(expectation, own_) &&
           std::ranges::all_of(expectation.words,
                               [&](const auto& word) { return traits_of(finding).contains(word); }) &&
           std::ranges::all_of(expectation.texts, [&](const auto& text) { return holds(prose_of(finding), text); });
  }

  const Case& case_;
  const lint::Rule& own_;
  std::vector<std::string> watched_;
  Folder folder_;
  std::optional<project::Workspace> workspace_;
  std::optional<driver::Change> change_;
  driver::FixPlan plan_;
};

void check_cases(const lint::Rule& rule) {
  std::set<std::string> paths;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(fmt::format("rules/{}", rule.name))) {
    if (entry.path().extension() == ".sql") paths.insert(entry.path());
  }
  CHECK_FALSE(paths.empty());
  for (const std::string& path : paths) {
    for (const Case& each : read_cases(read_file(path))) {
      INFO(fmt::format("{}: {}", path, each.title));
      const CaseRun run(each, rule);
      run.check_findings();
      run.check_merges();
      run.check_fixes();
    }
  }
}

void check_examples(const driver::ListedRule& listed, std::string_view heading, bool fires) {
  const std::vector<std::string> examples = examples_under(listed.page, heading);
  CHECK_FALSE(examples.empty());
  for (const std::string& example : examples) {
    CAPTURE(heading, example);
    const Case each = read_cases(example).at(0);
    const CaseRun run(each, listed.rule, true);
    // An example under Right is the rule's advice, followed by hand.
    if (!fires || run.is_fixed()) {
      for (const std::string& fault : run.faults_left()) FAIL_CHECK(fault);
    }
    CHECK(run.findings().empty() != fires);
    run.check_merges();
    run.check_fixes();
  }
}

void check_page(const driver::ListedRule& listed) {
  CHECK(listed.page.starts_with(fmt::format("# {}\n", listed.rule.name)));
  for (const char* heading : {"What it finds", "Why it matters", "Wrong", "Right", "When it stays quiet", "Fix"}) {
    CAPTURE(heading);
    CHECK(holds(listed.page, fmt::format("\n## {}\n", heading)));
  }
  check_examples(listed, "\n## Wrong\n", true);
  check_examples(listed, "\n## Right\n", false);
}

TEST_CASE("every rule does what its cases and its page say") {
  for (const driver::ListedRule& listed : driver::all_rules()) {
    DYNAMIC_SECTION(listed.rule.name) {
      check_cases(listed.rule);
      check_page(listed);
    }
  }
}

TEST_CASE("every folder under rules/ is a listed rule") {
  for (const auto& entry : std::filesystem::directory_iterator("rules")) {
    const std::string name = entry.path().filename();
    CAPTURE(name);
    CHECK((!entry.is_directory() || driver::find_rule(name) != nullptr));
  }
}

}  // namespace
}  // namespace mergelint::test
