#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "engine/storage.hpp"
#include "plan/expr.hpp"

namespace mergelint::engine {

/// All that a statement's outcome depends on, besides the database and the choices.
struct Environment {
  /// By plan::Parameter::name.
  std::map<std::string, Value, std::less<>> parameters;
  /// Gives the value of a plan::Opaque from its arguments, and of a plan::Parameter that is not listed. It is asked at
  /// every evaluation. While it is empty, those fail as Unsupported.
  std::function<Value(const plan::Expr&, Row arguments)> unknown;

  /// Microseconds since 1970. The default is noon on 2025-06-15.
  int64_t clock = 1'749'988'800 * micros_per_second;
  /// The session's time zone, if known. Otherwise statements run in UTC, and a comparison tries other zones too.
  std::optional<TimeZone> time_zone;
  /// The seed of each run's random values.
  uint64_t seed = 0;
  /// A statement that takes more steps than this fails with ErrorCode::Limit. See value/budget.hpp.
  uint64_t step_budget = 1'000'000;
  /// The same for the bytes that it and the tables hold.
  uint64_t memory_budget = default_memory_budget;
  /// Told the steps taken so far, now and then. May be empty.
  Budget::Progress progress;

  /// False where DuplicatePolicy::setting has turned the check off.
  bool checks_duplicates = true;
  /// See duplicate_policy().
  bool older_runtime = false;

  size_t partition_rows = default_partition_rows;
  bool prunes = true;
};

}  // namespace mergelint::engine
