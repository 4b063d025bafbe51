#include <algorithm>
#include <optional>
#include <unordered_map>

#include "engine/lookup.hpp"
#include "engine/planner.hpp"
#include "plan/walk.hpp"

namespace mergelint::engine {
namespace {

bool keeps_unmatched_right(plan::Join::Kind kind) {
  return kind == plan::Join::Kind::Right || kind == plan::Join::Kind::Full;
}
bool keeps_unmatched_left(plan::Join::Kind kind) {
  return kind == plan::Join::Kind::Left || kind == plan::Join::Kind::Full || kind == plan::Join::Kind::Anti;
}

/// For each column of a join, the input that has it: 0 for the first, and from 1 for the steps.
using Inputs = std::unordered_map<plan::ColumnId, size_t>;

/// For `a.x = b.y`, the join step at which both columns are first available; nullopt for any other condition.
std::optional<size_t> equating_step(const plan::Expr& condition, const Inputs& inputs) {
  const auto* comparison = condition.as<plan::Compare>();
  if (!comparison || comparison->op != plan::CompareOp::Equal) return std::nullopt;
  const auto input_of = [&](const plan::Expr& side) {
    const auto* column = side.as<plan::ColumnRef>();
    return column && side.type_known ? inputs.find(column->id) : inputs.end();
  };
  const auto left = input_of(*comparison->left);
  const auto right = input_of(*comparison->right);
  if (left == inputs.end() || right == inputs.end() || left->second == right->second) return std::nullopt;
  return std::max(left->second, right->second) - 1;
}

/// Each step's condition. In `FROM a, b WHERE a.k = b.k`, the cross join takes the equality from the filter above it.
std::vector<plan::ExprPtr> step_conditions(const plan::Join& join, const plan::ExprPtr& filter) {
  Inputs inputs;
  for (size_t input = 0; filter && input <= join.steps.size(); ++input) {
    const plan::RelPtr& rel = input == 0 ? join.first : join.steps[input - 1].right;
    for (const plan::ColumnId column : rel->columns) inputs.emplace(column, input);
  }
  std::vector<std::vector<plan::ExprPtr>> equalities(join.steps.size());
  for (const plan::ExprPtr& part : plan::conjuncts(filter)) {
    if (const std::optional<size_t> step = equating_step(*part, inputs)) equalities[*step].push_back(part);
  }
  std::vector<plan::ExprPtr> conditions(join.steps.size());
  for (size_t i = 0; i < conditions.size(); ++i) {
    conditions[i] = join.steps[i].condition;
    if (conditions[i] || join.steps[i].kind != plan::Join::Kind::Inner || equalities[i].empty()) continue;
    conditions[i] =
        std::make_shared<const plan::Expr>(plan::Expr{plan::Logical{plan::Logical::Op::And, std::move(equalities[i])}});
  }
  return conditions;
}

/// Each row of the first input is carried through all the steps. Their right sides are held in memory.
class Join {
 public:
  Join(Planner& planner, const plan::Join& node, const plan::ExprPtr& filter)
      : conditions_(step_conditions(node, filter)), steps_(node.steps.size()) {
    for (size_t i = steps_.size(); i-- > 0;) {
      const plan::Join::Step& step = node.steps[i];
      steps_[i].node = &step;
      steps_[i].tally = planner.tally_for(step.span);
      steps_[i].right.emplace(planner, *step.right, conditions_[i]);
    }
    first_columns_ = planner.needed_of(node.first->columns);
    first_ = planner.build(*node.first);
  }

  bool operator()(Context& context, Sink sink) {
    for (Step& step : steps_) step.filled = false;
    if (!first_(context, [&] { return carry(context, 0, sink); })) return false;
    for (size_t i = 0; i < steps_.size(); ++i) {
      if (keeps_unmatched_right(steps_[i].node->kind) && !carry_unmatched_right(context, i, sink)) return false;
    }
    return true;
  }

 private:
  struct Step {
    const plan::Join::Step* node = nullptr;
    size_t tally = 0;
    std::optional<Lookup> right;
    bool filled = false;
    std::vector<bool> matched;

    void fill(Context& context) {
      right->fill(context);
      matched.assign(right->size(), false);
      filled = true;
    }
  };

  /// Joins the row in the registers to the steps from `index` on.
  bool carry(Context& context, size_t index, Sink sink) {
    if (index == steps_.size()) return sink();
    Step& step = steps_[index];
    const plan::Join::Kind kind = step.node->kind;
    // No engine lets the right side of a RIGHT or FULL join read the left.
    if (!step.filled || (step.node->lateral && !keeps_unmatched_right(kind))) step.fill(context);
    const bool only_tests = kind == plan::Join::Kind::Semi || kind == plan::Join::Kind::Anti;
    bool found = false;
    context.count_row(step.tally);
    const bool more = step.right->for_each_match(context, [&](size_t row) {
      context.count_row(step.tally);
      found = true;
      step.matched[row] = true;
      return !only_tests && carry(context, index + 1, sink);
    });
    if (found)
      return kind == plan::Join::Kind::Semi ? carry(context, index + 1, sink) : kind == plan::Join::Kind::Anti || more;
    if (!keeps_unmatched_left(kind)) return true;
    context.load_nulls(step.right->columns());
    return carry(context, index + 1, sink);
  }

  bool carry_unmatched_right(Context& context, size_t index, Sink sink) {
    Step& step = steps_[index];
    if (!step.filled) step.fill(context);
    context.load_nulls(first_columns_);
    for (size_t i = 0; i < index; ++i) context.load_nulls(steps_[i].right->columns());
    for (size_t row = 0; row < step.right->size(); ++row) {
      if (step.matched[row]) continue;
      take_steps();
      step.right->load(context, row);
      if (!carry(context, index + 1, sink)) return false;
    }
    return true;
  }

  Operator first_;
  Columns first_columns_;
  std::vector<plan::ExprPtr> conditions_;
  std::vector<Step> steps_;
};

}  // namespace

Operator make_operator(Planner& planner, const plan::Rel& /*rel*/, const plan::Join& node,
                       const plan::ExprPtr& filter) {
  return Join(planner, node, filter);
}

}  // namespace mergelint::engine
