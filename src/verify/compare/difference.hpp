#pragma once

#include <span>
#include <vector>

#include "verify/compare/blind_spots.hpp"
#include "verify/search/explorer.hpp"

namespace mergelint::verify {

/// Where two programs differ.
struct Difference {
  /// They bind to the same plans.
  bool none = false;
  Focus focus;
  /// The differing sites and those that they depend on.
  Suspects suspects;
  /// Why any verdict would be a guess.
  std::optional<Doubt> guess;
  /// Why they may differ on the real engine, though no case can show it.
  std::optional<Doubt> unseen;
  /// Why they may differ in the executor, though not on the real engine.
  std::optional<Doubt> false_alarm;
  /// For each input, the columns that both programs fill with generated values, such as UUIDs, in the same way.
  std::vector<std::vector<size_t>> fresh_columns;
};

Difference find_difference(const Harness& harness, const Program& before, const Program& after);

struct TableAssignment {
  const std::string& table_id;
  const plan::Assignment& assignment;
};
std::vector<TableAssignment> assignments_of(const std::vector<const plan::Statement*>& statements);

}  // namespace mergelint::verify
