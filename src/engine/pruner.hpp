#pragma once

#include <vector>

#include "engine/lookup.hpp"

namespace mergelint::engine {

/// Decides from a partition's minimum and maximum values that none of its rows can satisfy a condition, using only the
/// kinds of pruning that the dialect's engine has.
class Pruner {
 public:
  /// `condition` may be null. `joined` lists the columns of the join's other side, if there is one.
  Pruner(const plan::Rel& scan, const plan::Expr* condition, const Columns& joined, Dialect dialect);

  /// Evaluates the constants and summarises the other side, which is null if there is none.
  void start(Context& context, const Lookup* joined) { start(root_, context, joined); }
  /// False if the partition can be skipped. Changes the scan's registers.
  bool may_hold(Context& context, const Partition& partition) const { return may_hold(root_, context, partition); }

  /// The values of the join's other side are kept as at most this many ranges.
  static constexpr size_t summary_ranges = 256;

 private:
  /// A NULL end is open.
  struct Range {
    Value low;
    Value high;
  };
  struct Test {
    enum class Kind { Pass, All, Any, IsNull, IsNotNull, Compare } kind = Kind::Pass;
    std::vector<Test> operands;
    /// One column of the scan, or an expression that keeps its order.
    const plan::Expr* subject = nullptr;
    size_t column = 0;
    /// The subject stands on the left of `op`, and any of `others` on the right.
    plan::CompareOp op{};
    std::vector<const plan::Expr*> others;
    bool reads_joined = false;
    /// The one of `others` is an array of such values.
    bool reads_array = false;

    bool usable = false;
    bool admits_null = false;
    /// Sorted and disjoint.
    std::vector<Range> ranges;
  };
  class Reader;

  static void start(Test& test, Context& context, const Lookup* joined);
  static void summarise(Test& test, Counted<Value>& values);
  bool may_hold(const Test& test, Context& context, const Partition& partition) const;
  bool may_compare(const Test& test, Context& context, const ColumnSummary& summary) const;

  const plan::Rel& scan_;
  Test root_;
};

}  // namespace mergelint::engine
