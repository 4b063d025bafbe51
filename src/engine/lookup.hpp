#pragma once

#include "engine/bloom_filter.hpp"
#include "engine/hash_index.hpp"
#include "engine/planner.hpp"

namespace mergelint::engine {

/// The build side of a hash join: finds its rows that satisfy a condition with the other side's row in the registers.
/// The whole condition is always tested; the index on its equalities only skips pairs that must fail.
class Lookup {
 public:
  /// `condition` may be null. What others read of `rel` must be known to the planner already.
  Lookup(Planner& planner, const plan::Rel& rel, const plan::ExprPtr& condition);

  void fill(Context& context);
  size_t size() const { return rows_.size(); }
  Row row(size_t index) const { return rows_[index]; }
  const Columns& columns() const { return columns_; }
  void load(Context& context, size_t index) const { context.load(columns_, rows_[index]); }

  /// Visits the matching rows in order, each in the registers, until `visit` returns false; then so does this.
  bool for_each_match(Context& context, Callback<bool(size_t)> visit);

  /// Lists the rows of a partition that may have a match, reading only the columns that the condition equates.
  /// `columns` are those of the partition's scan.
  void sift(Context& context, const Partition& partition, const Columns& columns, std::vector<uint32_t>& candidates);

 private:
  /// `inner` reads only this side's columns, and `outer` none of them.
  struct Key {
    const plan::Expr* inner = nullptr;
    const plan::Expr* outer = nullptr;
    const Type* type = nullptr;
    bool null_safe = false;
    /// The type family of the indexed rows' values.
    TypeKind family = TypeKind::Unknown;
    BloomFilter values;
  };
  enum class Index { Unbuilt, Built, Unusable };

  bool use_index(Context& context, size_t probes);
  void build_index(Context& context);
  /// Nullopt if the index cannot answer for the row in the registers.
  std::optional<uint32_t> first_candidate(Context& context) const;

  const plan::Expr* condition_;
  Columns columns_;
  Operator input_;
  Rows rows_;

  std::vector<Key> keys_;
  size_t pairs_offered_ = 0;
  Index state_ = Index::Unbuilt;
  HashIndex index_;
  /// The row that each item of the index stands for.
  Counted<uint32_t> indexed_rows_;
};

}  // namespace mergelint::engine
