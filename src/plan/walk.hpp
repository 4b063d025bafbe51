#pragma once

#include <functional>
#include <vector>

#include "plan/statement.hpp"

/// Traversals of a plan, with no reasoning about its rows.
namespace mergelint::plan {

/// The expression's direct operands. A subquery's relation is not entered.
void for_each_operand(const Expr& expr, const std::function<void(const ExprPtr&)>& visit);
/// The expression with each direct operand changed; the same node if none is.
ExprPtr map_operands(const ExprPtr& expr, const std::function<ExprPtr(const ExprPtr&)>& change);
/// The node's direct inputs, including a Shared's query.
void for_each_input(const Rel& rel, const std::function<void(const RelPtr&)>& visit);
/// The expressions that the node itself holds.
void for_each_expr(const Rel& rel, const std::function<void(const ExprPtr&)>& visit);

/// Either may be empty.
struct Visitor {
  std::function<void(const Rel&)> rel;
  std::function<void(const Expr&)> expr;
};
/// Every node and expression beneath, subqueries included, and each Definition once.
void walk(const Rel& rel, const Visitor& visitor);
void walk(const Expr& expr, const Visitor& visitor);
void walk(const Statement& statement, const Visitor& visitor);

/// Sorted and unique. Of a subquery, only the outer columns that it reads.
std::vector<ColumnId> columns_read(const Expr& expr);
/// The operands of an AND, else the condition itself; nothing for null.
std::vector<ExprPtr> conjuncts(const ExprPtr& condition);
/// The same tree over the same columns. Two subqueries are the same only if they are one node.
bool same_expr(const Expr& a, const Expr& b);

/// The table that a statement writes, if any.
const Target* target_of(const Statement& statement);

/// The source's value for a target column: what the INSERT or an UPDATE gives it from the source alone; else, unless
/// the INSERT writes something else, the source's column of that name. Null if there is none. An `immutable`
/// declaration says that matched rows agree on this value.
ExprPtr carried_value(const Statement& statement, const Merge& merge, size_t target_column);

}  // namespace mergelint::plan
