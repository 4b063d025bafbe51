#include "analysis/on_condition.hpp"

#include <algorithm>

#include "analysis/expression.hpp"
#include "plan/walk.hpp"
#include "text/ranges.hpp"

namespace mergelint::analysis {
namespace {

struct Reads {
  const plan::Merge& merge;
  bool target = false;
  bool source = false;
  bool hidden = false;

  void add(plan::ColumnId id) { (target_position(id, merge) ? target : source) = true; }

  void add(const plan::Expr& expr) {
    if (const auto* column = expr.as<plan::ColumnRef>()) {
      hidden = hidden || column->guessed;
      return add(column->id);
    }
    hidden = hidden || is_placeholder(expr);
    if (const auto* subquery = expr.as<plan::Subquery>()) add(*subquery);
    plan::for_each_operand(expr, [this](const plan::ExprPtr& operand) { add(*operand); });
  }

  /// A guessed reference in a subquery makes the side unknown only if it may be to the MERGE's own columns.
  void add(const plan::Subquery& subquery) {
    if (subquery.correlated.empty()) return;
    for (const plan::ColumnId id : subquery.correlated) add(id);
    hidden = hidden || plan::has_node<plan::ColumnRef>(*subquery.query, [&](const plan::ColumnRef& inner) {
               return inner.guessed && std::ranges::count(subquery.correlated, inner.id) > 0;
             });
  }
};

std::optional<KeyPair> as_key_pair(const plan::ExprPtr& condition, const plan::Merge& merge) {
  std::optional<Equality> sides = as_equality(*condition);
  if (!sides || !put_target_first(sides->left, sides->right, merge)) return std::nullopt;
  return KeyPair{sides->left, sides->right, sides->null_safe, condition, target_column_of(*sides->left, merge)};
}

}  // namespace

std::optional<size_t> target_position(plan::ColumnId id, const plan::Merge& merge) {
  const std::vector<plan::ColumnId>& columns = merge.target.scan->columns;
  // A scan's column ids are consecutive.
  if (columns.empty() || id < columns.front() || id > columns.back()) return std::nullopt;
  return id - columns.front();
}

Side side_of(const plan::Expr& expr, const plan::Merge& merge) {
  Reads reads{merge};
  reads.add(expr);
  if (reads.hidden) return Side::Unknown;
  if (reads.target) return reads.source ? Side::Both : Side::Target;
  return reads.source ? Side::Source : Side::Neither;
}

bool put_target_first(plan::ExprPtr& first, plan::ExprPtr& second, const plan::Merge& merge) {
  const std::pair sides(side_of(*first, merge), side_of(*second, merge));
  if (sides.first == Side::Source) std::swap(first, second);
  return sides == std::pair(Side::Target, Side::Source) || sides == std::pair(Side::Source, Side::Target);
}

bool has_conjunct_of(Side side, const plan::ExprPtr& condition, const plan::Merge& merge) {
  return std::ranges::any_of(plan::conjuncts(condition),
                             [&](const auto& part) { return side_of(*part, merge) == side; });
}

bool equates_sides(const plan::Expr& condition, const plan::Merge& merge) {
  return as_equality(condition) && side_of(condition, merge) == Side::Both;
}

std::optional<size_t> target_column_of(const plan::Expr& expr, const plan::Merge& merge) {
  const std::optional<plan::ColumnId> column = bare_column(without_casts(expr));
  return column ? target_position(*column, merge) : std::nullopt;
}

const KeyPair* OnCondition::pair_for(size_t column) const {
  return find_or_null(keys, [&](const KeyPair& pair) { return pair.column == column; });
}

std::vector<plan::ExprPtr> OnCondition::source_key() const { return transformed(keys, &KeyPair::source); }

OnCondition read_on(const plan::Merge& merge, Dialect dialect) {
  OnCondition on;
  for (const plan::ExprPtr& condition : plan::conjuncts(merge.on)) {
    const Side side = side_of(*condition, merge);
    if (side == Side::Target) {
      on.target_filters.push_back(condition);
    } else if (side == Side::Source) {
      on.source_filters.push_back(condition);
    } else if (side == Side::Neither) {
      const std::optional<Value> value = constant_value(*condition, dialect);
      on.never = on.never || (value && (value->is_null() || *value == Value::boolean(false)));
      on.constants.push_back(condition);
    } else if (std::optional<KeyPair> pair = as_key_pair(condition, merge)) {
      on.keys.push_back(std::move(*pair));
    } else {
      on.rest.push_back(condition);
    }
  }
  return on;
}

}  // namespace mergelint::analysis
