#pragma once

#include <span>
#include <string_view>

namespace mergelint::transpile {

/// A way in which a translation may not do what its original does. A user accepts each by its name.
enum class Difference {
  Unverified,
  DuplicateMatches,
  NewErrors,
  Conversions,
  EdgeValues,
  Precision,
  Rounding,
  TimeZones,
  JsonText,
  NonArrays,
  MissingDdl,
  Parameters,
  Sequences,
  Streams,
  StagedFiles,
  ProceduralCode,
  ControlFlow,
  Locks,
  Transactions,
  Constraints,
  Session,
};

struct DifferenceFacts {
  Difference difference{};
  std::string_view name;
  std::string_view meaning;
  /// It changes ordinary rows, so a counterexample does not show a mistake of the translation.
  bool explains_counterexamples = false;
};

std::span<const DifferenceFacts> all_differences();
const DifferenceFacts& facts_of(Difference difference);

}  // namespace mergelint::transpile
