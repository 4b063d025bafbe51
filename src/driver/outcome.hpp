#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/key_verdict.hpp"
#include "lint/finding.hpp"
#include "project/dialect_choice.hpp"
#include "script/ddl_statement.hpp"
#include "text/edit.hpp"

namespace mergelint::project {
class Document;
}

/// What a run found. It points into the workspace that was checked.
namespace mergelint::driver {

struct ListedMerge {
  /// In the file's script, or in the first of its alternatives that has it.
  script::Position position;
  Place keyword;
  /// Empty where it could not be read.
  std::string target;
  bool analysed = false;
  /// Why it was skipped, or why its findings are not reported; otherwise empty.
  std::string reason;
  /// Unknown where it was skipped.
  analysis::KeyVerdict source_key = analysis::KeyVerdict::Unknown;
  /// The target's catalog::Table::id, where the scan depends on a layout that is not known; otherwise empty.
  std::string unknown_layout;
};

struct PlacedFinding : lint::Finding {
  Place place;
  /// Indexes the file's merges; nullopt for a finding about a comment.
  std::optional<size_t> merge;
  /// The MERGE as it was expanded for this finding.
  script::Position position;
  /// The fix as edits to the file. A fix that cannot be mapped to the file is dropped.
  std::vector<FileEdit> edits;

  bool has_safe_fix() const { return fix && fix->safety == lint::Fix::Safety::Safe; }
};

struct FileOutcome {
  const project::Document* document = nullptr;
  std::string path;
  /// Chosen only for a file that says MERGE.
  std::optional<project::DialectChoice> dialect;
  std::vector<ListedMerge> merges;
  /// Sorted by line and rule.
  std::vector<PlacedFinding> findings;
  /// How many findings the file's comments hide.
  size_t ignored = 0;
  /// Why it, or a file that it is made from, could not be read; otherwise empty.
  std::string failure;
  /// Only some of its MERGEs were checked.
  bool partial = false;
};

struct Outcome {
  /// Sorted by path.
  std::vector<FileOutcome> files;
  /// The configurations that were checked. One is among the files only if it has findings.
  std::vector<const project::Document*> settings;
  /// What kept the job from being done whole, each cause once.
  std::vector<std::string> failures;
  /// Paths that were given, but that the configuration excludes.
  size_t excluded = 0;
  /// Findings that a baseline hides.
  size_t baselined = 0;
};

struct Totals {
  size_t files = 0;
  size_t analysed = 0;
  size_t skipped = 0;
  /// Those of the loads that are not spelled as a MERGE.
  size_t other_forms = 0;
  /// Those of the analysed that a later migration replaces.
  size_t replaced = 0;
  size_t errors = 0;
  size_t warnings = 0;
  size_t infos = 0;
  size_t ignored = 0;
  size_t safe_fixes = 0;
  /// Distinct targets.
  size_t unknown_layouts = 0;
};

Totals totals_of(const Outcome& outcome);
bool has_finding_from(const Outcome& outcome, lint::Severity level);

}  // namespace mergelint::driver
