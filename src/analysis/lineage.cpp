#include "analysis/lineage.hpp"

#include <algorithm>
#include <unordered_set>

#include "analysis/conditions.hpp"
#include "analysis/expression.hpp"
#include "plan/walk.hpp"

namespace mergelint::analysis {
namespace {

using plan::ColumnId;
using plan::Rel;

constexpr size_t most_origins = 64;

bool passes_columns_through(const Rel& rel) {
  return rel.as<plan::Filter>() || rel.as<plan::Join>() || rel.as<plan::Distinct>() || rel.as<plan::Sort>();
}

bool is_unknown(const plan::Expr& expr) {
  const auto* column = expr.as<plan::ColumnRef>();
  return (column && column->guessed) || is_placeholder(expr);
}

/// Adds the origins that are new. Returns false once there are too many to track.
bool add_origins(std::vector<Origin>& all, const std::vector<Origin>& more) {
  for (const Origin& origin : more) {
    if (std::find(all.begin(), all.end(), origin) == all.end()) all.push_back(origin);
  }
  return all.size() <= most_origins;
}

}  // namespace

Lineage::Lineage(const plan::Statement& statement) : statement_(statement), columns_(statement.columns.size()) {
  // Inputs come first, since a filter can cancel an outer join beneath it.
  std::unordered_set<const Rel*> entered;
  const std::function<void(const Rel&)> enter = [&](const Rel& rel) {
    if (!entered.insert(&rel).second) return;
    plan::for_each_input(rel, [&](const plan::RelPtr& input) { enter(*input); });
    note_producer(rel);
    note_conditions(rel);
  };
  plan::walk(statement, {.rel = enter});
  if (const plan::Target* target = plan::target_of(statement)) enter(*target->scan);
}

void Lineage::note_producer(const Rel& rel) {
  if (passes_columns_through(rel)) return;
  const auto* window = rel.as<plan::Window>();
  for (size_t i = window ? window->input->columns.size() : 0; i < rel.columns.size(); ++i) {
    columns_[rel.columns[i]].producer = {&rel, i};
  }
}

void Lineage::note_conditions(const Rel& rel) {
  if (const auto* where = rel.as<plan::Filter>()) filter(*where->condition, rel.columns);
  if (const auto* join = rel.as<plan::Join>()) note_join(*join);
  const auto* group = rel.as<plan::Group>();
  for (size_t key = 0; group && key < group->keys.size(); ++key) {
    const auto leaves_out = [&](const std::vector<size_t>& set) { return std::ranges::count(set, key) == 0; };
    if (std::ranges::any_of(group->sets, leaves_out)) extend({rel.columns[key]}, rel.span);
  }
}

void Lineage::note_join(const plan::Join& join) {
  using Kind = plan::Join::Kind;
  std::vector<ColumnId> visible = join.first->columns;
  std::optional<size_t> last_of_left;
  size_t extended = 0;
  for (const plan::Join::Step& step : join.steps) {
    if (step.condition && step.kind == Kind::Left) filter(*step.condition, step.right->columns);
    if (step.condition && (step.kind == Kind::Right || step.kind == Kind::Semi)) filter(*step.condition, visible);
    if (step.kind == Kind::Left || step.kind == Kind::Full) extend(step.right->columns, step.span);
    if (step.kind == Kind::Right || step.kind == Kind::Full) {
      if (last_of_left) extensions_[*last_of_left].next = extensions_.size();
      last_of_left = extensions_.size();
      extend({visible.begin() + static_cast<ptrdiff_t>(extended), visible.end()}, step.span);
      extended = visible.size();
    }
    visible.insert(visible.end(), step.right->columns.begin(), step.right->columns.end());
    if (step.condition && step.kind == Kind::Inner) filter(*step.condition, visible);
  }
}

void Lineage::extend(const std::vector<ColumnId>& columns, Span cause) {
  for (const ColumnId id : columns) columns_[id].extensions.push_back(extensions_.size());
  extensions_.push_back({cause});
}

void Lineage::filter(const plan::Expr& condition, const std::vector<ColumnId>& visible) {
  for (const ColumnId id : columns_not_null_if(condition)) {
    if (std::find(visible.rbegin(), visible.rend(), id) == visible.rend()) continue;
    columns_[id].filtered = condition.span;
    for (const size_t first : columns_[id].extensions) {
      for (std::optional at = first; at; at = extensions_[*at].next) extensions_[*at].cause = {};
    }
  }
}

Span Lineage::null_extended(ColumnId column) const {
  for (const size_t first : columns_[column].extensions) {
    for (std::optional at = first; at; at = extensions_[*at].next) {
      if (extensions_[*at].cause) return extensions_[*at].cause;
    }
  }
  return {};
}

Lineage::Copied Lineage::copied_from(ColumnId column) const {
  const auto [rel, position] = producer(column);
  Copied copied;
  if (!rel) return copied;
  if (const auto* project = rel->as<plan::Project>()) {
    copied.values.push_back(project->values[position]);
  } else if (const auto* group = rel->as<plan::Group>(); group && position < group->keys.size()) {
    copied.values.push_back(group->keys[position]);
  } else if (const auto* values = rel->as<plan::Values>()) {
    for (const std::vector<plan::ExprPtr>& row : values->rows) copied.values.push_back(row[position]);
  } else if (const auto* shared = rel->as<plan::Shared>()) {
    copied.columns.push_back(shared->definition->query->columns[position]);
  } else if (const auto* set = rel->as<plan::SetOperation>(); set && !set->paired_by_guess) {
    const size_t contributing = set->op == plan::SetOperation::Op::Union ? set->inputs.size() : 1;
    for (size_t i = 0; i < contributing; ++i) copied.columns.push_back(set->inputs[i]->columns[position]);
  }
  return copied;
}

const plan::AggregateCall* Lineage::call_of(const Origin& origin) const {
  const bool is_made = origin.kind == Origin::Kind::Computed && origin.value == nullptr && origin.rel != nullptr;
  return is_made ? call_of(origin.rel->columns[origin.position]) : nullptr;
}

const plan::AggregateCall* Lineage::call_of(ColumnId column) const {
  if (const plan::WindowCall* window = window_call_of(column)) return &window->call;
  const auto [rel, position] = producer(column);
  const auto* group = rel ? rel->as<plan::Group>() : nullptr;
  return group && position >= group->keys.size() ? &group->calls[position - group->keys.size()] : nullptr;
}

const plan::WindowCall* Lineage::window_call_of(ColumnId column) const {
  const auto [rel, position] = producer(column);
  const auto* window = rel ? rel->as<plan::Window>() : nullptr;
  return window ? &window->calls[position - window->input->columns.size()] : nullptr;
}

std::vector<Origin> Lineage::origins(const plan::Expr& value) const {
  if (is_fixed(value)) return {{.kind = Origin::Kind::Constant, .value = &value}};
  const plan::Expr& inner = without_casts(value);
  if (is_unknown(inner)) return {Origin{}};
  const auto* column = inner.as<plan::ColumnRef>();
  if (!column) return {{.kind = Origin::Kind::Computed, .value = &inner, .cast = &inner != &value}};
  std::vector<Origin> found = origins(column->id);
  for (Origin& origin : found) origin.cast = origin.cast || &inner != &value;
  return found;
}

const std::vector<Origin>& Lineage::origins(ColumnId column) const {
  if (const auto known = origins_.find(column); known != origins_.end()) return known->second;
  ++depth_;
  std::vector<Origin> found = depth_ > deepest_trace ? std::vector{Origin{}} : trace(column);
  --depth_;
  const Span extended = null_extended(column);
  for (Origin& origin : found) {
    if (null_filtered(column) || extended) origin.null_extended = extended;
  }
  return origins_[column] = std::move(found);
}

std::vector<Origin> Lineage::trace(ColumnId column) const {
  const auto [rel, position] = producer(column);
  if (!rel) return {Origin{}};
  if (const auto* scan = rel->as<plan::Scan>()) {
    return {{.kind = Origin::Kind::Column, .rel = rel, .position = position, .table = scan->table.get()}};
  }
  std::vector<Origin> found;
  const Copied copied = copied_from(column);
  for (const plan::ExprPtr& value : copied.values) {
    if (!add_origins(found, origins(*value))) return {Origin{}};
  }
  for (const ColumnId input : copied.columns) {
    if (!add_origins(found, origins(input))) return {Origin{}};
  }
  if (!found.empty()) return found;
  if (!call_of(column) && !rel->as<plan::Expand>()) return {Origin{}};
  return {{.kind = Origin::Kind::Computed, .rel = rel, .position = position}};
}

std::optional<std::vector<Origin>> Lineage::table_columns(const plan::Expr& value) const {
  std::vector<Origin> found;
  std::unordered_set<const plan::Expr*> seen;
  std::vector<const plan::Expr*> pending{&value};
  const auto follow = [&](const plan::ExprPtr& operand) {
    if (seen.insert(operand.get()).second) pending.push_back(operand.get());
  };
  while (!pending.empty()) {
    const plan::Expr& next = *pending.back();
    pending.pop_back();
    for (const Origin& origin : origins(next)) {
      if (origin.kind == Origin::Kind::Unknown || (origin.value && origin.value->as<plan::Subquery>())) {
        return std::nullopt;
      }
      if (origin.kind == Origin::Kind::Column) {
        add_origins(found,
                    {{.kind = origin.kind, .rel = origin.rel, .position = origin.position, .table = origin.table}});
      } else if (origin.value) {
        plan::for_each_operand(*origin.value, follow);
      } else if (const plan::AggregateCall* call = call_of(origin)) {
        std::ranges::for_each(call->arguments, follow);
      } else {
        plan::for_each_expr(*origin.rel, follow);
      }
    }
  }
  return found;
}

std::vector<Origin> Lineage::known_columns(const plan::Expr& value) const {
  return table_columns(value).value_or(std::vector<Origin>());
}

std::optional<Origin> Lineage::sole_column(const plan::Expr& value) const {
  const std::vector<Origin> all = origins(value);
  return all.size() == 1 && all[0].kind == Origin::Kind::Column ? std::optional(all[0]) : std::nullopt;
}

}  // namespace mergelint::analysis
