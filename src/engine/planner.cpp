#include "engine/planner.hpp"

#include <algorithm>

#include "plan/walk.hpp"

namespace mergelint::engine {

size_t Planner::readers_of(const plan::Definition& definition) {
  const auto count = [&](const plan::Rel& rel) {
    if (const auto* shared = rel.as<plan::Shared>()) ++readers_[shared->definition.get()];
  };
  if (readers_.empty()) plan::walk(statement(), {.rel = count});
  return readers_[&definition];
}

void Planner::need(const plan::Expr* expr) {
  if (!expr) return;
  if (const auto* column = expr->as<plan::ColumnRef>()) return need(column->id);
  if (expr->as<plan::Constant>() || !seen_.insert(expr).second) return;
  plan::for_each_operand(*expr, [&](const plan::ExprPtr& operand) { need(operand); });
  const auto* subquery = expr->as<plan::Subquery>();
  if (!subquery) return;
  need(subquery->correlated);
  const int depth = subquery->correlated.empty() ? 0 : 1;
  correlated_depth_ += depth;
  context_.subqueries.emplace(subquery, make_subquery(*this, *subquery));
  correlated_depth_ -= depth;
}

void Planner::need(const plan::AggregateCall& call) {
  need(call.arguments);
  need(call.filter);
  need(call.order_by);
}

Columns Planner::needed_of(const Columns& columns) const {
  Columns result;
  std::ranges::copy_if(columns, std::back_inserter(result), [&](plan::ColumnId column) { return needed_[column]; });
  return result;
}

std::vector<size_t> Planner::needed_positions(const Columns& columns) const {
  std::vector<size_t> positions;
  for (size_t i = 0; i < columns.size(); ++i) {
    if (needed_[columns[i]]) positions.push_back(i);
  }
  return positions;
}

Operator Planner::build(const plan::Rel& rel) {
  Operator built = std::visit([&](const auto& node) { return make_operator(*this, rel, node); }, rel.node);
  const Probe::SiteId site = context_.probe() ? context_.probe()->site_of(rel) : Probe::unwatched;
  if (site == Probe::unwatched) return built;
  return [site, watched = std::move(built)](Context& context, Sink sink) {
    size_t rows = 0;
    const bool finished = watched(context, [&] {
      ++rows;
      return sink();
    });
    context.probe()->produced(site, rows);
    return finished;
  };
}

Operator Planner::build_filtered(const plan::Rel& rel, const plan::ExprPtr& condition) {
  if (context_.probe()) return build(rel);
  if (const auto* join = rel.as<plan::Join>()) return make_operator(*this, rel, *join, condition);
  const auto* scan = rel.as<plan::Scan>();
  return scan ? make_operator(*this, rel, *scan, condition) : build(rel);
}

std::shared_ptr<SharedRows> Planner::shared_rows(const plan::Definition& definition) {
  std::shared_ptr<SharedRows>& shared = shared_[&definition];
  if (!shared) {
    shared = std::make_shared<SharedRows>();
    waiting_.push_back(&definition);
  }
  return shared;
}

void Planner::finish() {
  // Build a CTE only after its readers have said which columns they need. Readers are taller, so go tallest first.
  while (!waiting_.empty()) {
    const auto tallest = std::ranges::max_element(waiting_, {}, [&](const plan::Definition* d) { return height(*d); });
    const plan::Definition& definition = **tallest;
    waiting_.erase(tallest);
    shared_.at(&definition)->query = build(*definition.query);
  }
}

size_t Planner::height(const plan::Definition& definition) {
  if (const auto known = heights_.find(&definition); known != heights_.end()) return known->second;
  const size_t result = height(*definition.query) + 1;
  heights_.emplace(&definition, result);
  return result;
}

size_t Planner::height(const plan::Rel& rel) {
  if (const auto* shared = rel.as<plan::Shared>()) return height(*shared->definition);
  size_t result = 0;
  plan::for_each_input(rel, [&](const plan::RelPtr& input) { result = std::max(result, height(*input)); });
  plan::for_each_expr(rel, [&](const plan::ExprPtr& expr) { result = std::max(result, height(*expr)); });
  return result;
}

size_t Planner::height(const plan::Expr& expr) {
  if (const auto known = heights_.find(&expr); known != heights_.end()) return known->second;
  const auto* subquery = expr.as<plan::Subquery>();
  size_t result = subquery ? height(*subquery->query) : 0;
  plan::for_each_operand(expr, [&](const plan::ExprPtr& operand) { result = std::max(result, height(*operand)); });
  heights_.emplace(&expr, result);
  return result;
}

void Planner::note_caps(const plan::Filter& filter) {
  using enum plan::CompareOp;
  for (const plan::ExprPtr& condition : plan::conjuncts(filter.condition)) {
    const auto* test = condition->as<plan::Compare>();
    if (!test || (test->op != Equal && test->op != LessOrEqual && test->op != Less)) continue;
    const auto* column = test->left->as<plan::ColumnRef>();
    const auto* bound = test->right->as<plan::Constant>();
    if (!column || !bound || bound->value.kind() != TypeKind::Integer || bound->value.as_integer() < 1) continue;
    note_cap(*filter.input, column->id, static_cast<size_t>(bound->value.as_integer()) - (test->op == Less ? 1 : 0));
  }
}

void Planner::note_cap(const plan::Rel& rel, plan::ColumnId column, size_t greatest) {
  const auto position = static_cast<size_t>(std::ranges::find(rel.columns, column) - rel.columns.begin());
  if (position == rel.columns.size()) return;
  if (const auto* filter = rel.as<plan::Filter>()) {
    note_cap(*filter->input, column, greatest);
  } else if (const auto* project = rel.as<plan::Project>()) {
    const auto* source = project->values[position]->as<plan::ColumnRef>();
    if (source) note_cap(*project->input, source->id, greatest);
  } else if (const auto* shared = rel.as<plan::Shared>()) {
    const plan::Rel& query = *shared->definition->query;
    if (readers_of(*shared->definition) == 1) note_cap(query, query.columns[position], greatest);
  } else if (const auto* window = rel.as<plan::Window>()) {
    if (position >= window->input->columns.size()) caps_[column] = greatest;
  }
}

size_t Planner::cap_of(plan::ColumnId column) const {
  const auto found = caps_.find(column);
  return found == caps_.end() ? SIZE_MAX : found->second;
}

std::shared_ptr<Rows> Planner::recursion_rows(size_t id) {
  std::shared_ptr<Rows>& rows = recursions_[id];
  if (!rows) rows = std::make_shared<Rows>();
  return rows;
}

}  // namespace mergelint::engine
