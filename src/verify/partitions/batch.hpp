#pragma once

#include <optional>
#include <vector>

#include "verify/harness.hpp"
#include "verify/witness/merge_trial.hpp"

namespace mergelint::verify {

/// Makes sample batches for counting partitions: a few source rows for a MERGE, and the target rows that they match.
class Batches {
 public:
  /// `layout` lists target columns. Rows of a batch take two values of the first, `step` days or units apart.
  Batches(Harness& harness, const plan::Statement& statement, std::vector<size_t> layout, double step);

  /// A batch of four or two rows if one gets through the source, and then one of a single row. Each is a whole case.
  std::vector<Case> make();

 private:
  std::optional<Case> find_match();
  std::optional<Case> multiply(const Case& single, size_t copies, double step);
  bool add_copy(const Case& single, size_t rank, double step, Case& batch);
  void match_target(const Case& single, Case& batch);

  Harness& harness_;
  const plan::Merge& merge_;
  MergeTrial trial_;
  size_t target_;
  std::vector<size_t> layout_;
  double step_;
  /// Target columns, each with the expression over the source that it must equal.
  using Tie = std::pair<size_t, plan::ExprPtr>;
  std::vector<Tie> ties_;
  Slots keys_;
  Slots laid_out_;
};

/// The target columns that an expression over both sides of the MERGE reads.
std::vector<size_t> target_columns(const plan::Merge& merge, const plan::Expr& expr);

}  // namespace mergelint::verify
