#pragma once

#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "analysis/conditions.hpp"
#include "analysis/deduplication.hpp"
#include "analysis/history.hpp"
#include "analysis/nullability.hpp"
#include "analysis/on_condition.hpp"
#include "analysis/slices.hpp"
#include "lint/finding.hpp"
#include "plan/statement.hpp"
#include "script/timeline.hpp"

namespace mergelint::lint {

/// What a rule is given: one bound MERGE, with its script and catalog.
class Context {
 public:
  /// `dialect_stated` is false where the dialect was guessed from the syntax or is the default.
  Context(const script::Timeline& timeline, size_t index, plan::Statement statement, bool dialect_stated,
          bool older_runtime = false)
      : timeline_(timeline),
        index_(index),
        statement_(std::move(statement)),
        dialect_stated_(dialect_stated),
        older_runtime_(older_runtime) {}

  const script::Timeline& timeline() const { return timeline_; }
  const script::Script& script() const { return timeline_.script(); }
  /// Among the script's statements.
  size_t index() const { return index_; }
  const syntax::FoundStatement& found() const { return script().statements()[index_]; }
  const plan::Statement& statement() const { return statement_; }
  const plan::Merge& merge() const { return std::get<plan::Merge>(statement_.node); }
  const plan::Column& column(plan::ColumnId id) const { return statement_.columns[id]; }
  const catalog::Table& target() const { return *merge().target.table; }
  const catalog::Column& target_column(size_t index) const { return target().columns[index]; }
  Dialect dialect() const { return statement_.dialect; }
  std::string_view engine() const { return engine_name(dialect()); }
  bool dialect_stated() const { return dialect_stated_; }
  /// See duplicate_policy().
  bool older_runtime() const { return older_runtime_; }

  /// What the analysis says of the MERGE. Each is worked out once, when it is first asked for.
  const analysis::Lineage& lineage() const;
  const analysis::Nullability& nullability() const;
  const analysis::OnCondition& on() const;
  const std::vector<analysis::Closing>& closings() const;
  const std::vector<analysis::Deduplication>& deduplications() const;
  const analysis::Slices& slices() const;
  const std::vector<const plan::Rel*>& source_scans() const;
  /// True of every source row.
  const analysis::Conditions& source_conditions() const;

  /// While it is false, a rule may skip witnesses, counts and fixes: see Finding::deferred. It is run again for the
  /// findings that are shown.
  bool wants_evidence() const { return wants_evidence_; }
  void defer_evidence() { wants_evidence_ = false; }
  /// Whether fixes go to the solver, which `check` never starts.
  bool proves_fixes() const { return proves_fixes_; }
  void prove_fixes() { proves_fixes_ = true; }

  /// Work that several rules need is done once. Each lambda has a type of its own, and so its own entry in the cache.
  template <class Compute>
  const auto& once(const Compute& compute) const {
    using Result = decltype(compute());
    static char tag = 0;
    for (const auto& [kind, result] : shared_) {
      if (kind == &tag) return *static_cast<const Result*>(result.get());
    }
    // It is made in place, since it need not be movable.
    const std::shared_ptr<const Result> result(new Result(compute()));
    shared_.emplace_back(&tag, result);
    return *result;
  }

  /// The first call constructs a Work from this context.
  template <class Work>
  const Work& shared() const {
    return once([this] { return Work(*this); });
  }

 private:
  const script::Timeline& timeline_;
  size_t index_;
  plan::Statement statement_;
  bool dialect_stated_;
  bool older_runtime_;
  bool wants_evidence_ = true;
  bool proves_fixes_ = false;
  /// The cache behind once(), keyed by an address that is unique to each type.
  mutable std::vector<std::pair<const void*, std::shared_ptr<const void>>> shared_;
};

/// A MERGE that could not be parsed or bound.
struct Skipped {
  const syntax::FoundStatement& found;
  const SqlError& error;
  bool dialect_stated = false;
  const syntax::Outline& outline;
};

using Findings = std::vector<Finding>;

/// rules/some-name/rule.cpp defines `extern const lint::Rule rule` in namespace mergelint::rules::some_name. The driver
/// fills in Finding::rule and Finding::topic.
struct Rule {
  std::string_view name;
  /// The level that most of its findings have; Off if it must be asked for.
  Severity level = Severity::Warning;
  /// One line, for the list of rules.
  std::string_view summary;
  /// Any may be null.
  void (*check)(const Context&, Findings&) = nullptr;
  void (*check_skipped)(const Skipped&, Findings&) = nullptr;
  /// Compares a MERGE with its version in an older revision.
  void (*check_change)(const Context& older, const Context& newer, Findings&) = nullptr;
  /// Rules, separated by spaces, that say it better: `check` is not run on a MERGE for which one of them has a finding.
  std::string_view yields_to;
  /// Whether `check` also runs on a load that never updates a row in place: an append, an overwrite or a snapshot.
  bool takes_replacing_loads = false;
  /// If set, the default output gives all its infos one line, which ends in this advice.
  std::string_view brief_help;
  Topic topic = Topic::Other;
  /// The flag of `generate` that resolves its findings, as advice.
  std::string_view generate_help;
  /// While it runs, the summary counts the targets whose layout is not known.
  bool tells_of_unknown_layouts = false;
};

}  // namespace mergelint::lint
