#pragma once

#include <functional>
#include <optional>
#include <type_traits>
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

/// Whether an expression that `walk` meets in the tree passes the test.
template <class Tree, class Test>
bool any_expr(const Tree& tree, const Test& test) {
  bool found = false;
  walk(tree, {.expr = [&](const Expr& part) { found = found || test(part); }});
  return found;
}
/// Whether it meets an expression or a relation of this kind that passes the test.
template <class Node, class Tree>
bool has_node(const Tree& tree, const std::function<bool(const Node&)>& test = {}) {
  bool found = false;
  const auto look = [&](const auto& part) {
    const Node* node = part.template as<Node>();
    found = found || (node != nullptr && (!test || test(*node)));
  };
  if constexpr (std::is_constructible_v<decltype(Rel::node), Node>)
    walk(tree, {.rel = look});
  else
    walk(tree, {.expr = look});
  return found;
}

/// A random value or a sequence's next, whatever its operands.
bool is_draw(const Expr& expr);
/// Whether computing it again for the same row is sure to give the same result, and to change nothing.
template <class Tree>
bool is_repeatable(const Tree& tree) {
  return !any_expr(
      tree, [](const Expr& part) { return is_draw(part) || (part.as<Opaque>() && !part.as<Opaque>()->deterministic); });
}

/// The column's index in the list, if it is there.
std::optional<size_t> find_position(const std::vector<ColumnId>& columns, ColumnId id);
/// Sorted and unique. Of a subquery, only the outer columns that it reads.
std::vector<ColumnId> columns_read(const Expr& expr);
/// Whether it reads some column, and none that fails the test.
bool only_reads(const Expr& expr, const std::function<bool(ColumnId)>& test);
/// The operands of an AND, else the condition itself; nothing for null.
std::vector<ExprPtr> conjuncts(const ExprPtr& condition);
/// The same tree over the same columns. Two subqueries are the same only if they are one node.
bool same_expr(const Expr& a, const Expr& b);

/// The table that a statement writes, if any.
const Target* target_of(const Statement& statement);
/// Where the statement first names the table; else the whole statement.
Span mention_of(const Statement& statement, const catalog::Table& table);

/// The source's value for a target column: what the INSERT or an UPDATE gives it from the source alone; else, unless
/// the INSERT writes something else, the source's column of that name. Null if there is none. An `immutable`
/// declaration says that matched rows agree on this value.
ExprPtr carried_value(const Statement& statement, const Merge& merge, size_t target_column);

}  // namespace mergelint::plan
