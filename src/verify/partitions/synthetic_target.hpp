#pragma once

#include <string>
#include <vector>

#include "verify/harness.hpp"

namespace mergelint::verify {

/// A key of the target's layout that reads one column.
struct LayoutPart {
  size_t column = 0;
  const plan::Expr* key = nullptr;
  /// Sorted.
  std::vector<Value> values;
};

/// A target in which each partition holds one value of each layout column, the values of its companions that go with
/// them, and the whole range of the other columns.
class SyntheticTarget {
 public:
  /// `companions` are as in CountOptions.
  SyntheticTarget(Harness& harness, const plan::Statement& statement, std::vector<LayoutPart> parts,
                  const std::vector<std::string>& companions);

  bool is_from_catalog() const { return is_from_catalog_; }
  double step() const { return step_; }
  /// The layout's columns, the one with the most distinct values first.
  std::vector<size_t> columns() const;

  /// For PartitionCounts::batch and PartitionCounts::assumes.
  std::string describe(const engine::Rows& batch) const;
  std::string assumption(const plan::Merge& original) const;

  engine::VersionPtr build(const engine::Rows& batch);

 private:
  const catalog::Table& table() const { return *merge_.target.table; }
  size_t width() const { return table().columns.size(); }
  SlotId slot(size_t column) const { return harness_.space.inputs()[input_].columns[column]; }

  double find_step(const plan::Statement& statement);
  void list_values(LayoutPart& part, const engine::Rows& batch, size_t count, double step);
  std::vector<Value> extreme_row(const engine::Rows& batch, bool high);
  void lay_out(std::span<Value> row, size_t index, engine::Row model) const;

  Harness& harness_;
  const plan::Merge& merge_;
  size_t input_;
  std::vector<LayoutPart> parts_;
  std::vector<size_t> companions_;
  size_t finest_ = 0;
  double step_ = 1;
  size_t partitions_ = 0;
  /// How many partitions hold each value.
  size_t depth_ = 1;
  bool is_from_catalog_ = false;
};

}  // namespace mergelint::verify
