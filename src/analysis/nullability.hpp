#pragma once

#include <unordered_map>

#include "analysis/lineage.hpp"

namespace mergelint::analysis {

/// Whether a value can be NULL, and why.
struct Nullness {
  /// Ordered from the least evidence of a NULL to the most.
  enum class Kind {
    Never,      ///< `origin` is the DDL, the filter or the expression that says so.
    Unknown,    ///< No DDL, or nothing is known of a function.
    Allowed,    ///< Its table's DDL, at `origin`, has no NOT NULL; or an aggregate or a function may give NULL.
    OuterJoin,  ///< The outer join or ROLLUP at `origin` may leave it NULL.
    Written,    ///< A NULL is written at `origin`, or a CASE has no ELSE there.
  } kind = Kind::Unknown;
  /// For Never: the weakest fact that it rests on.
  catalog::Trust trust = catalog::Trust::Enforced;
  Span origin;

  bool never() const { return kind == Kind::Never; }
};

/// How far a column's NOT NULL can be trusted; nullopt if it has none. Never Enforced for an uncertain table.
std::optional<catalog::Trust> not_null_trust(const catalog::Table& table, size_t column);

/// For one thread. The lineage must outlive it. ON and the guards are not applied: see columns_not_null_if.
class Nullability {
 public:
  explicit Nullability(const Lineage& lineage) : lineage_(lineage) {}

  /// Of an expression of the statement itself, or of a select list.
  Nullness of(const plan::Expr& value) const;
  Nullness of(plan::ColumnId column) const;

 private:
  template <class Step>
  Nullness deeper(Step step) const;
  Nullness of_node(const plan::Expr& value) const;
  Nullness of_producer(plan::ColumnId column) const;
  Nullness of_call(plan::ColumnId column, const plan::AggregateCall& call) const;
  Nullness of_operands(const plan::Expr& value) const;
  Nullness of_case(const plan::Case& choice, Span span) const;
  Nullness of_coalesce(const plan::Coalesce& coalesce) const;

  const Lineage& lineage_;
  mutable std::unordered_map<plan::ColumnId, Nullness> known_;
  mutable int depth_ = 0;
};

}  // namespace mergelint::analysis
