#pragma once

#include <optional>
#include <span>
#include <vector>

#include "analysis/lineage.hpp"
#include "analysis/on_condition.hpp"

namespace mergelint::analysis {

/// A ROW_NUMBER of which a MERGE's source, ON or guards keep only the first row. DISTINCT ON is one too.
struct Deduplication {
  const plan::Rel* window = nullptr;
  const plan::WindowCall* call = nullptr;
  /// The row number's position among the window's columns.
  size_t position = 0;

  /// The first key of its ORDER BY; null if it has none.
  const plan::SortKey* first_order() const { return call->order_by.empty() ? nullptr : &call->order_by.front(); }
};

/// All the statement's deduplications, each listed once.
std::vector<Deduplication> deduplications(const Lineage& lineage);

/// Whether GROUP BY and aggregates are followed to their inputs.
enum class Reach { RowByRow, ThroughGroups };

/// Traces `values` back to the rows that are deduplicated. Gives the largest expressions, as written above the window,
/// that read only those rows. Empty if the values come from elsewhere.
std::vector<plan::ExprPtr> inputs_behind(const Lineage& lineage, const Deduplication& deduplication,
                                         std::span<const plan::ExprPtr> values, Reach reach);

struct UnrelatedDeduplication {
  Deduplication deduplication;
  /// What inputs_behind() gives for the key that ON compares.
  std::vector<plan::ExprPtr> key;
};

/// The only deduplication that the ON key passes through, if it partitions by columns that have nothing to do with it.
std::optional<UnrelatedDeduplication> unrelated_deduplication(const Lineage& lineage,
                                                              std::span<const Deduplication> all,
                                                              const OnCondition& on);

}  // namespace mergelint::analysis
