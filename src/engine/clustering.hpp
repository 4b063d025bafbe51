#pragma once

#include <optional>

#include "catalog/table.hpp"
#include "dialect/dialect.hpp"
#include "engine/storage.hpp"

namespace mergelint::engine {

/// How well a table's partitions keep one column's values apart. Partitions that hold only NULLs there are left out.
struct Clustering {
  size_t column = 0;
  /// The mean, over partitions, of the most partitions that cover any one value in its range; 1 is best.
  double average_depth = 0;
  /// The mean number of other partitions whose range meets its own.
  double average_overlaps = 0;
};

Clustering measure_clustering(const TableVersion& table, size_t column);

/// By the first column of the table's layout; nullopt if it has none.
std::optional<Clustering> measure_clustering(const TableVersion& rows, const catalog::TablePtr& table,
                                             const catalog::Catalog& catalog, Dialect dialect);

}  // namespace mergelint::engine
