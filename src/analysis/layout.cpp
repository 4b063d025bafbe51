#include "analysis/layout.hpp"

#include <algorithm>

#include "plan/walk.hpp"

namespace mergelint::analysis {
namespace {

/// When a value lies in half of all partitions, a test on it can skip no more than the other half.
bool shows_no_order(const catalog::Statistics& statistics) {
  return statistics.average_depth && statistics.partitions &&
         *statistics.average_depth * 2 >= static_cast<double>(*statistics.partitions);
}

}  // namespace

std::vector<LayoutKey> layout_keys(const plan::Merge& merge) {
  const plan::Target& target = merge.target;
  std::vector<LayoutKey> keys;
  if (shows_no_order(target.table->statistics)) return keys;
  for (size_t i = 0; i < target.layouts.size(); ++i) {
    for (const plan::ExprPtr& part : target.layouts[i]) {
      const std::vector<plan::ColumnId> read = plan::columns_read(*part);
      if (read.size() != 1) continue;
      const auto& columns = target.scan->columns;
      const auto column = static_cast<size_t>(std::ranges::find(columns, read.front()) - columns.begin());
      if (std::ranges::find(keys, column, &LayoutKey::column) != keys.end()) continue;
      keys.push_back({column, part, &target.table->layouts[i], &part == &target.layouts[i].front()});
    }
  }
  return keys;
}

std::string_view layout_verb(const catalog::Layout& layout) {
  switch (layout.kind) {
    case catalog::Layout::Kind::Cluster: return "is clustered by";
    case catalog::Layout::Kind::Partition: return "is partitioned by";
    case catalog::Layout::Kind::Ordered:
    case catalog::Layout::Kind::Declared: break;
  }
  return "is stored in order of";
}

bool reads_target_column(const plan::Expr& expr, const plan::Merge& merge, size_t column) {
  return std::ranges::binary_search(plan::columns_read(expr), merge.target.scan->columns[column]);
}

bool has_clause(const plan::Merge& merge, plan::Match match) {
  return std::ranges::find(merge.clauses, match, &plan::Clause::match) != merge.clauses.end();
}

}  // namespace mergelint::analysis
