#pragma once

#include <vector>

#include "engine/database.hpp"
#include "engine/environment.hpp"
#include "verify/inputs/domain.hpp"
#include "verify/inputs/input_analysis.hpp"

namespace mergelint::verify {

/// Sequences start this far on, so that their next values do not collide with a case's rows.
inline constexpr long long used_sequence_values = 1000;

/// What a scan of the table or stream reads, with the table's width even if it is empty.
engine::Rows rows_of(const engine::Database& database, const catalog::Table& table);

/// How opaque functions choose their results. Each way gives equal results for equal arguments.
enum class FunctionChoice {
  FromCase,
  /// Never NULL, and different for different arguments. A function that is only tested keeps the case's results.
  Injective,
};

/// Holds the database and the environment in which one case runs.
class Sandbox {
 public:
  Sandbox(const InputSpace& space, const InputAnalysis& analysis, Domains& domains, engine::Environment environment);
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;

  void load(const Case& values);
  const engine::Database& database() const { return database_; }
  const engine::Environment& environment() const { return environment_; }

  /// Each setting lasts across cases, until it is set again.
  void set_step_budget(uint64_t steps) { environment_.step_budget = steps; }
  void reset_step_budget() { set_step_budget(usual_steps_); }
  void choose_functions(FunctionChoice choice) { choice_ = choice; }
  void set_clock(int64_t clock) { environment_.clock = clock; }

 private:
  Value unknown(const plan::Expr& expr, engine::Row arguments);

  const InputSpace& space_;
  Domains& domains_;
  engine::Environment environment_;
  engine::Database database_;
  Case loaded_;
  FunctionChoice choice_ = FunctionChoice::FromCase;
  /// Hashes of the different calls that were made under FunctionChoice::Injective, for each input.
  std::vector<std::vector<uint64_t>> calls_;
  uint64_t usual_steps_;
};

}  // namespace mergelint::verify
