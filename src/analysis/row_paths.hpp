#pragma once

#include <unordered_map>
#include <vector>

#include "analysis/conditions.hpp"

namespace mergelint::analysis {

/// One path by which a table's rows reach a MERGE's source, with the filters and the deduplication along it.
struct RowPath {
  const plan::Rel* scan = nullptr;
  /// The filters that a row must pass, over the scan's columns. Those that also read other tables are left out.
  Conditions conditions;
  /// Some filters were left out, so fewer rows may pass than `conditions` suggests.
  bool partial = false;
  /// A ROW_NUMBER of which only the first row is kept; its order and the filters before it, over the scan's columns.
  /// A key that reads anything else is null.
  const plan::WindowCall* deduplication = nullptr;
  std::vector<plan::SortKey> order;
  Conditions conditions_before;
  /// The source's columns that are made from the scan's row alone.
  std::unordered_map<plan::ColumnId, plan::ExprPtr> values;

  /// An expression over the source, as one over the scan. Null if it reads anything else.
  plan::ExprPtr over_scan(const plan::ExprPtr& expr) const;
};

/// The paths from each scan of a `wanted` table. Those through a GROUP BY, or any other step that combines rows, are
/// left out.
std::vector<RowPath> row_paths(const plan::Statement& statement,
                               const std::function<bool(const catalog::Table&)>& wanted);

}  // namespace mergelint::analysis
