#pragma once

#include "engine/hash_index.hpp"
#include "engine/planner.hpp"

namespace mergelint::engine {

/// Evaluates a subquery for the row in the registers. One that reads no outer row is run once.
class SubqueryRunner {
 public:
  SubqueryRunner(Planner& planner, const plan::Subquery& subquery);
  Value value(Context& context);

 private:
  void fill(Context& context);
  Value quantified(Context& context);
  Value compare_row(Context& context, Row row, plan::CompareOp op) const;
  /// For `x IN (...)` on many rows. Nullopt where hashing cannot tell.
  std::optional<Value> membership(Context& context);
  void hash_rows(Context& context);
  const Type& type_at(const Context& context, size_t index) const;

  const plan::Subquery& subquery_;
  Columns columns_;
  OperatorPtr query_;
  Rows rows_;
  uint64_t round_number_ = 0;
  std::vector<Value> operands_;

  bool hashed_ = false;
  RowSet members_;
  bool has_null_ = false;
  std::vector<TypeKind> families_;
  std::vector<Value> key_;
};

}  // namespace mergelint::engine
