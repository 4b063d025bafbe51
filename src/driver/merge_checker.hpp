#pragma once

#include <optional>
#include <span>
#include <vector>

#include "driver/check.hpp"
#include "lint/rule.hpp"

namespace mergelint::driver {

/// Runs the rules on MERGEs of one script, on one thread, and adds what they find to its file's outcome.
class MergeChecker {
 public:
  /// `script` is the document's, or one of its alternatives.
  MergeChecker(const project::Document& document, const script::Script& script, const std::vector<ActiveRule>& rules,
               const CheckOptions& options, FileOutcome& file);

  /// Takes all the MERGEs through each step (parse, bind, each rule) before the next. The steps' code is far larger
  /// than a processor's caches, so reusing each part at once is faster.
  void check(std::span<const size_t> indexes);
  /// Runs the rules again on a MERGE that was checked before, without listing it a second time.
  void check_again(size_t index);

 private:
  /// A MERGE on its way through the steps.
  struct Subject {
    /// Indexes the file's merges.
    size_t merge = 0;
    std::unique_ptr<const ast::Statement> tree;
    std::optional<lint::Context> context;
    bool superseded = false;
    bool skipped = false;
  };

  template <class Work>
  void step(std::vector<Subject>& subjects, const Work& work);
  std::vector<Subject> bound(std::span<const size_t> indexes);
  void run_rules(std::vector<Subject>& subjects);
  void parse(Subject& subject);
  void bind(Subject& subject);
  void find_key(Subject& subject);
  void compare_with_older_self(const Subject& subject);
  void skip(Subject& subject, const SqlError& error);
  template <class Check, class... Arguments>
  void run_rule(const ActiveRule& active, Check lint::Rule::* check, const Subject& subject,
                const Arguments&... arguments);
  ListedMerge& listed(const Subject& subject) const { return file_.merges[subject.merge]; }

  const project::Document& document_;
  const script::Script& script_;
  script::Timeline timeline_;
  const std::vector<ActiveRule>& rules_;
  const CheckOptions& options_;
  FileOutcome& file_;
};

/// Binds a load of the document, whose script the timeline is of. Throws SqlError.
lint::Context bind_load(const project::Document& document, const script::Timeline& timeline, size_t index);

/// Gives the finding its level and its place in the file, and adds it, unless its rule does not run. `merge` indexes
/// the file's merges.
void add_finding(FileOutcome& file, const std::vector<ActiveRule>& rules, lint::Finding finding,
                 std::optional<size_t> merge = {});

}  // namespace mergelint::driver
