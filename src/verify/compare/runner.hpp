#pragma once

#include <optional>
#include <vector>

#include "engine/executor.hpp"
#include "verify/compare/compare.hpp"
#include "verify/search/explorer.hpp"

namespace mergelint::verify {

/// All the possible outcomes of a program on one case. There are several if it is nondeterministic.
struct OutcomeSet {
  std::vector<Outcome> outcomes;
  /// Why they are not all known.
  std::optional<SqlError> unknown;
  /// Tables may hold intervals, of which equal ones must also have the same months and days.
  bool has_intervals = false;

  bool has(const Outcome& outcome) const;
  bool can_succeed() const;
};

/// Runs a program on the case that a harness has loaded.
class Runner {
 public:
  /// An outcome holds the `observed` inputs. Generated values in their `fresh_columns` are renumbered, so that the
  /// order in which they were generated does not count. The probe may be null.
  Runner(Harness& harness, const Program& program, std::vector<size_t> observed,
         std::vector<std::vector<size_t>> fresh_columns, engine::Probe* probe);

  /// `feedback` may be null.
  OutcomeSet run(Feedback* feedback);

  /// The first reachable clause or change that has not yet acted in a run that succeeded.
  std::optional<Doubt> idle_part() const;

 private:
  struct Step {
    const Program::Step* step = nullptr;
    /// Null unless it runs one.
    const plan::Merge* merge = nullptr;
    std::optional<engine::PreparedStatement> prepared;
    engine::MergeTrace trace;
    /// Whether each clause of a MERGE, or any other write as a whole, changed a row: in this pass, and in any good one.
    std::vector<bool> acts;
    std::vector<bool> has_acted;
    std::optional<SqlError> failure;
  };

  Outcome run_pass(engine::Database& database, engine::Chooser& chooser);
  engine::Result run_step(Step& step, engine::Database& database, engine::Chooser& chooser);
  /// The observed tables.
  std::vector<engine::Rows> observe(const engine::Database& database) const;
  void tell(Feedback& feedback) const;

  Harness& harness_;
  const Program& program_;
  std::vector<Step> steps_;
  std::vector<size_t> observed_;
  bool has_intervals_ = false;
  std::vector<std::vector<size_t>> fresh_columns_;
  /// A copy of the sandbox's environment, once a SET or a setting has changed it.
  std::optional<engine::Environment> environment_;
};

}  // namespace mergelint::verify
