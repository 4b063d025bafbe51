#include "analysis/always_matches.hpp"

#include <algorithm>

#include "analysis/conditions.hpp"
#include "analysis/expression.hpp"
#include "analysis/on_condition.hpp"
#include "analysis/source_shape.hpp"
#include "plan/walk.hpp"

namespace mergelint::analysis {
namespace {

using plan::Expr;
using plan::ExprPtr;
using plan::Rel;
using Values = std::vector<ExprPtr>;

constexpr int most_steps = 300;

bool is_column(const Expr& expr, plan::ColumnId id) { return bare_column(without_casts(expr)) == id; }

/// Follows the key's values down the source, to the place where they are looked up in the target.
class Prover {
 public:
  Prover(const plan::Statement& statement, std::vector<size_t> key) : statement_(statement), key_(std::move(key)) {}

  std::optional<AlwaysMatches> prove(const Rel& rel, const Values& values, Conditions filters) {
    if (++steps_ > most_steps) return std::nullopt;
    if (const auto* filter = rel.as<plan::Filter>()) {
      for (const ExprPtr& condition : plan::conjuncts(filter->condition)) {
        if (looks_up(*condition, values)) return AlwaysMatches{condition->span};
        filters.push_back(condition);
      }
      return prove(*filter->input, values, std::move(filters));
    }
    if (const auto* join = rel.as<plan::Join>()) return in_join(*join, values, std::move(filters));
    const auto* shared = rel.as<plan::Shared>();
    const auto* group = rel.as<plan::Group>();
    // The target may have changed since a snapshot was taken.
    if ((shared && shared->definition->kind == plan::Definition::Kind::Snapshot) || (group && !group->sets.empty()) ||
        rel.as<plan::Recursion>()) {
      return std::nullopt;
    }
    std::optional<AlwaysMatches> proof;
    bool all = true;
    plan::for_each_input(rel, [&](const plan::RelPtr& input) {
      const std::optional<Values> inner = all ? beneath(rel, *input, values) : std::nullopt;
      proof = inner ? prove(*input, *inner, {}) : std::nullopt;
      all = proof.has_value();
    });
    return proof;
  }

 private:
  std::optional<Values> beneath(const Rel& rel, const Rel& input, Values values) const {
    const auto* project = rel.as<plan::Project>();
    const auto* group = rel.as<plan::Group>();
    const auto* set = rel.as<plan::SetOperation>();
    const Values* made = project ? &project->values : group ? &group->keys : nullptr;
    for (ExprPtr& value : values) {
      const std::optional<plan::ColumnId> column = bare_column(*value);
      const std::optional<size_t> i = column ? plan::find_position(rel.columns, *column) : std::nullopt;
      if (!i || *i >= (made ? made->size() : input.columns.size()) || (set && set->paired_by_guess))
        return std::nullopt;
      value = made ? (*made)[*i] : reference_to(statement_, input.columns[*i]);
    }
    return values;
  }

  bool scans_target(const Rel& rel) const {
    const auto* scan = rel.as<plan::Scan>();
    return scan && scan->table->id == statement_.as<plan::Merge>()->target.table->id;
  }

  /// The first of the conditions that equate each value with its key column in this scan; nowhere unless all are.
  Span equated(const Rel& scan, const Values& values, const Conditions& conditions) const {
    Span first;
    for (size_t i = 0; i < values.size(); ++i) {
      const plan::ColumnId column = scan.columns[key_[i]];
      const auto found = std::ranges::find_if(conditions, [&](const ExprPtr& condition) {
        const std::optional<Equality> equality = as_equality(*condition);
        const auto pairs = [&](const Expr& own, const Expr& other) {
          return is_column(own, column) && (is_column(*values[i], column) || same_but_for_casts(other, *values[i]));
        };
        return equality && !equality->null_safe &&
               (pairs(*equality->left, *equality->right) || pairs(*equality->right, *equality->left));
      });
      if (found == conditions.end()) return {};
      if (!first) first = (*found)->span;
    }
    return first;
  }

  /// Whether the condition is `key IN (SELECT key FROM target)`, or the same with EXISTS.
  bool looks_up(const Expr& condition, const Values& values) const {
    const auto* subquery = condition.as<plan::Subquery>();
    if (!subquery) return false;
    const bool is_in = subquery->kind == plan::Subquery::Kind::Any && subquery->op == plan::CompareOp::Equal;
    if (!is_in && subquery->kind != plan::Subquery::Kind::Exists) return false;
    const Rel* rel = subquery->query.get();
    if (const auto* distinct = rel->as<plan::Distinct>()) rel = distinct->input.get();
    const auto* project = rel->as<plan::Project>();
    if (!project) return false;
    const auto* filter = project->input->as<plan::Filter>();
    Conditions conditions = plan::conjuncts(filter ? filter->condition : nullptr);
    for (size_t i = 0; i < subquery->operands.size(); ++i) {
      Expr equality = *compared(plan::CompareOp::Equal, subquery->operands[i], project->values[i]);
      equality.span = condition.span;
      conditions.push_back(std::make_shared<const Expr>(std::move(equality)));
    }
    const Rel& scan = filter ? *filter->input : *project->input;
    return scans_target(scan) && equated(scan, values, conditions);
  }

  std::optional<AlwaysMatches> in_join(const plan::Join& join, const Values& values, Conditions conditions) {
    using Kind = plan::Join::Kind;
    const Conditions filters = conditions;
    const auto cancelling = [&](const plan::Join::Step& step) {
      const auto found = std::ranges::find_if(filters, [&](const ExprPtr& filter) {
        return std::ranges::find_first_of(step.right->columns, columns_not_null_if(*filter)) !=
               step.right->columns.end();
      });
      return found == filters.end() ? Span() : (*found)->span;
    };
    for (const plan::Join::Step& step : join.steps) {
      if (keeps_right_rows(step)) return std::nullopt;
      if (step.kind == Kind::Inner || step.kind == Kind::Semi || (step.kind == Kind::Left && cancelling(step))) {
        std::ranges::copy(plan::conjuncts(step.condition), std::back_inserter(conditions));
      }
    }
    if (const Span cause = scans_target(*join.first) ? equated(*join.first, values, conditions) : Span())
      return AlwaysMatches{cause};
    for (const plan::Join::Step& step : join.steps) {
      const Span cancelled = step.kind == Kind::Left ? cancelling(step) : Span();
      const bool inner = step.kind == Kind::Inner || step.kind == Kind::Semi || cancelled;
      if (inner && scans_target(*step.right) && equated(*step.right, values, conditions))
        return AlwaysMatches{step.span, cancelled};
    }
    return prove(*join.first, values, {});
  }

  const plan::Statement& statement_;
  /// The target's columns that ON compares.
  std::vector<size_t> key_;
  int steps_ = 0;
};

}  // namespace

std::optional<AlwaysMatches> always_matches(const plan::Statement& statement) {
  const plan::Merge& merge = *statement.as<plan::Merge>();
  if (!source_reads_target(merge)) return std::nullopt;
  const OnCondition on = read_on(merge, statement.dialect);
  if (on.keys.size() != plan::conjuncts(merge.on).size()) return std::nullopt;
  std::vector<size_t> key;
  Values values;
  for (const KeyPair& pair : on.keys) {
    if (!pair.column) return std::nullopt;
    key.push_back(*pair.column);
    const auto* cast = pair.source->as<plan::Cast>();
    values.push_back(cast && cast->implicit ? cast->operand : pair.source);
  }
  return Prover(statement, std::move(key)).prove(*merge.source, values, {});
}

}  // namespace mergelint::analysis
