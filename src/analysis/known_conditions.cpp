#include "analysis/known_conditions.hpp"

#include <algorithm>
#include <span>
#include <unordered_map>

#include "analysis/expression.hpp"
#include "plan/walk.hpp"
#include "text/overloaded.hpp"
#include "text/ranges.hpp"

namespace mergelint::analysis {
namespace {

using plan::ColumnId;
using plan::CompareOp;
using plan::Expr;
using plan::ExprPtr;
using plan::Rel;

// Limits on work. Dropping a known condition loses precision, never soundness.
constexpr size_t most_conditions = 200;
constexpr size_t most_branches = 8;
constexpr int deepest_relation = 300;

bool is_reliable(const Expr& condition) {
  return !plan::any_expr(condition, [](const Expr& part) {
    const auto* column = part.as<plan::ColumnRef>();
    return varies_by_itself(part) || (column && column->guessed);
  });
}

bool is_in(const Conditions& conditions, const ExprPtr& wanted) {
  return std::ranges::any_of(conditions, [&](const ExprPtr& known) { return plan::same_expr(*known, *wanted); });
}

/// Where `a = b` holds of two columns of one type, a bound on one holds of the other.
void carry_bounds(const Equality& equality, Conditions& conditions) {
  if (!equality.left->as<plan::ColumnRef>() || !equality.right->as<plan::ColumnRef>() ||
      equality.left->type != equality.right->type) {
    return;
  }
  const size_t count = conditions.size();
  for (size_t i = 0; i < count && conditions.size() < most_conditions; ++i) {
    const std::optional<Bound> bound = as_bound(*conditions[i]);
    if (!bound) continue;
    const bool from_left = plan::same_expr(*bound->subject, *equality.left);
    if (!from_left && !plan::same_expr(*bound->subject, *equality.right)) continue;
    ExprPtr carried =
        substitute(conditions[i], [&](const ExprPtr&) { return from_left ? equality.right : equality.left; });
    if (!is_in(conditions, carried)) conditions.push_back(std::move(carried));
  }
}

void add_filter(const ExprPtr& filter, Conditions& conditions) {
  for (const ExprPtr& condition : plan::conjuncts(filter)) {
    if (conditions.size() < most_conditions && is_reliable(*condition)) conditions.push_back(condition);
  }
  for (size_t i = 0; i < conditions.size() && conditions.size() < most_conditions; ++i) {
    if (const std::optional<Equality> equality = as_equality(*conditions[i])) carry_bounds(*equality, conditions);
  }
}

class Collector {
 public:
  explicit Collector(const plan::Statement& statement) : statement_(statement) {}

  Conditions of(const Rel& rel) {
    if (const auto found = known_.find(&rel); found != known_.end()) return found->second;
    if (depth_ > deepest_relation) return {};
    ++depth_;
    Conditions conditions = collect(rel);
    --depth_;
    return known_[&rel] = std::move(conditions);
  }

 private:
  Conditions collect(const Rel& rel) {
    return std::visit(
        Overloaded{
            [&](const plan::Scan& scan) { return of_stream(*scan.table, rel); },
            [&](const plan::Values& values) {
              return values.rows.size() == 1 ? projected({}, values.rows[0], rel.columns) : Conditions();
            },
            [&](const plan::Shared& shared) { return renamed(*shared.definition->query, rel.columns); },
            [&](const plan::Filter& filter) {
              Conditions conditions = of(*filter.input);
              add_filter(filter.condition, conditions);
              return conditions;
            },
            [&](const plan::Project& project) { return projected(of(*project.input), project.values, rel.columns); },
            [&](const plan::Join& join) { return of_join(join); },
            [&](const plan::Group& group) {
              return group.sets.empty() && !group.keys.empty() ? projected(of(*group.input), group.keys, rel.columns)
                                                               : Conditions();
            },
            [&](const plan::Window& window) { return of(*window.input); },
            [&](const plan::Distinct& distinct) { return of(*distinct.input); },
            [&](const plan::Sort& sort) { return of(*sort.input); },
            [&](const plan::SetOperation& set) { return of_set(set, rel.columns); },
            [](const plan::Expand&) { return Conditions(); },
            [](const plan::Recursion&) { return Conditions(); },
            [](const plan::Previous&) { return Conditions(); },
        },
        rel.node);
  }

  Conditions of_stream(const catalog::Table& table, const Rel& scan) const {
    const std::optional<size_t> action = table.find_column("metadata$action");
    if (!action || (table.defined && table.kind != catalog::Table::Kind::Stream)) return {};
    const auto is = [&](std::string_view word) {
      return compared(CompareOp::Equal, reference_to(statement_, scan.columns[*action]), literal(Value::text(word)));
    };
    if (table.append_only && !table.uncertain) return {is("INSERT")};
    return {joined(plan::Logical::Op::Or, {is("INSERT"), is("DELETE")})};
  }

  Conditions of_join(const plan::Join& join) {
    using Kind = plan::Join::Kind;
    Conditions conditions = of(*join.first);
    for (const plan::Join::Step& step : join.steps) {
      if (step.kind == Kind::Right || step.kind == Kind::Full) conditions.clear();
      if (step.kind != Kind::Inner && step.kind != Kind::Right) continue;
      for (ExprPtr& condition : of(*step.right)) {
        if (conditions.size() < most_conditions) conditions.push_back(std::move(condition));
      }
      if (step.kind == Kind::Inner) add_filter(step.condition, conditions);
    }
    return conditions;
  }

  /// For a UNION: the conditions that all branches share, and an OR of each branch's remaining bounds.
  Conditions of_set(const plan::SetOperation& set, const std::vector<ColumnId>& columns) {
    if (set.paired_by_guess || set.inputs.size() > most_branches) return {};
    Conditions shared = renamed(*set.inputs.front(), columns);
    if (set.op != plan::SetOperation::Op::Union) return shared;
    std::vector<Conditions> branches;
    for (const plan::RelPtr& input : set.inputs) {
      const Conditions& branch = branches.emplace_back(renamed(*input, columns));
      std::erase_if(shared, [&](const ExprPtr& condition) { return !is_in(branch, condition); });
    }
    Conditions arms;
    for (Conditions& branch : branches) {
      // Keep only plain bounds, or the conditions of nested unions would grow exponentially.
      std::erase_if(branch,
                    [&](const ExprPtr& condition) { return is_in(shared, condition) || !as_bound(*condition); });
      if (branch.empty()) return shared;
      arms.push_back(joined(plan::Logical::Op::And, branch));
    }
    shared.push_back(joined(plan::Logical::Op::Or, arms));
    return shared;
  }

  Conditions renamed(const Rel& input, const std::vector<ColumnId>& columns) {
    const auto reference = [&](ColumnId id) { return reference_to(statement_, id); };
    return projected(of(input), transformed(input.columns, reference), columns);
  }

  /// Restates `inner` over a select list's outputs. `columns[i]` is the output of `values[i]`.
  Conditions projected(const Conditions& inner, const std::vector<ExprPtr>& values,
                       const std::vector<ColumnId>& columns) const {
    Conditions conditions;
    const size_t width = std::min(values.size(), columns.size());
    for (const ExprPtr& condition : inner) {
      if (ExprPtr outer = over_outputs(condition, {values.data(), width}, columns)) conditions.push_back(outer);
    }
    for (size_t i = 0; i < width && conditions.size() < most_conditions; ++i) {
      if (!is_fixed(*values[i])) continue;
      const ExprPtr column = reference_to(statement_, columns[i]);
      const bool never_null = values[i]->as<plan::Constant>() && !is_null_literal(*values[i]);
      conditions.push_back(compared(never_null ? CompareOp::Equal : CompareOp::NotDistinct, column, values[i]));
    }
    return conditions;
  }

  /// Restates `expr` over a select list's outputs. Null if it reads something that the list does not pass on.
  ExprPtr over_outputs(const ExprPtr& expr, std::span<const ExprPtr> values,
                       const std::vector<ColumnId>& columns) const {
    if (is_fixed(*expr)) return expr;
    for (size_t i = 0; i < values.size(); ++i) {
      if (plan::same_expr(*values[i], *expr) && is_reliable(*values[i])) return reference_to(statement_, columns[i]);
    }
    if (expr->as<plan::ColumnRef>()) return nullptr;
    return with_all_operands(expr, [&](const ExprPtr& operand) { return over_outputs(operand, values, columns); });
  }

  const plan::Statement& statement_;
  std::unordered_map<const Rel*, Conditions> known_;
  int depth_ = 0;
};

}  // namespace

Conditions known_conditions(const plan::Statement& statement, const Rel& rel) { return Collector(statement).of(rel); }

std::vector<Bound> bounds_of(const Conditions& conditions, const Expr& subject) {
  std::vector<Bound> bounds;
  for (const ExprPtr& condition : conditions) {
    std::optional<Bound> bound = as_bound(*condition);
    if (bound && plan::same_expr(*bound->subject, subject)) bounds.push_back(std::move(*bound));
  }
  return bounds;
}

}  // namespace mergelint::analysis
