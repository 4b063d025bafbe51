#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "plan/binder/binder.hpp"
#include "text/ranges.hpp"

namespace mergelint::plan {
namespace {

/// Whether two inputs' columns pair up by position. Two `*` over the same tables do, even without their DDL.
bool has_same_shape(const Bound& a, const Bound& b) {
  if (a.is_fully_placed() && b.is_fully_placed()) return true;
  if (a.star_sources != b.star_sources || a.placed != b.placed || a.columns.size() != b.columns.size()) return false;
  const auto rest = [](const Visible& column) { return column.key == "*"; };
  return std::equal(a.columns.begin(), a.columns.end(), b.columns.begin(),
                    [&](const Visible& x, const Visible& y) { return rest(x) == rest(y); });
}

bool pairs_by_position(const ast::SetOperation& syntax, const std::vector<Bound>& inputs) {
  const auto like_first = [&](const Bound& input) { return has_same_shape(inputs.front(), input); };
  return !syntax.by_name && std::ranges::all_of(inputs, like_first);
}

const Visible* find_named(const std::vector<Visible>& columns, const std::string& key) {
  return find_or_null(columns, [&](const Visible& column) { return column.key == key; });
}

/// Infers that a UNION branch which is a `*` over an open table has the columns that the other branches have.
void share_columns(Binder& binder, const std::vector<Bound>& inputs) {
  for (const Bound& input : inputs) {
    const auto star_source = std::ranges::find_if(input.star_sources, is_open);
    if (star_source == input.star_sources.end()) continue;
    const Bound& other = &input == &inputs.front() ? inputs.back() : inputs.front();
    for (size_t i = input.placed; i < other.columns.size(); ++i) {
      const Visible& column = other.columns[i];
      if (column.key.empty() || column.key == "*" || find_named(input.columns, column.key) != nullptr) continue;
      infer_into(binder, *star_source, {column.name, column.key}, true);
    }
  }
}

std::vector<Visible> output_names(const ast::SetOperation& syntax, const std::vector<Bound>& inputs) {
  std::vector<Visible> names = inputs.front().columns;
  if (!syntax.by_name) return names;
  for (const Bound& input : inputs) {
    for (const Visible& column : input.columns) {
      if (find_named(names, column.key) == nullptr) names.push_back(column);
    }
  }
  return names;
}

std::vector<ExprPtr> paired_values(Binder& binder, const Bound& input, const std::vector<Visible>& names,
                                   size_t by_position) {
  std::vector<ExprPtr> values;
  for (size_t i = 0; i < names.size(); ++i) {
    const bool placed = i < by_position && i < input.columns.size();
    const Visible* column = placed ? &input.columns[i] : find_named(input.columns, names[i].key);
    if (column == nullptr) {
      values.push_back(make_constant(binder, Value()));
      continue;
    }
    // A NULL or a string written in the branch takes its type from the other branches.
    const auto* selected = input.rel->as<Project>();
    const auto index = static_cast<size_t>(column - input.columns.data());
    const bool literal = selected != nullptr && selected->values[index]->as<Constant>() != nullptr;
    values.push_back(literal ? selected->values[index] : binder.read(column->id));
  }
  return values;
}

/// Whether the values are the input's own columns, or the constants that those hold.
bool changes_nothing(const Bound& input, const std::vector<ExprPtr>& values) {
  if (values.size() != input.columns.size()) return false;
  const auto* selected = input.rel->as<Project>();
  for (size_t i = 0; i < values.size(); ++i) {
    const auto* ref = values[i]->as<ColumnRef>();
    const bool own = ref != nullptr ? ref->id == input.columns[i].id : selected && selected->values[i] == values[i];
    if (!own) return false;
  }
  return true;
}

}  // namespace

Bound align(Binder& binder, const ast::SetOperation& syntax, std::vector<Bound>& inputs) {
  const bool positional = pairs_by_position(syntax, inputs);
  if (!positional) share_columns(binder, inputs);
  Bound bound{.columns = output_names(syntax, inputs), .placed = inputs.front().placed};
  if (inputs.front().is_fully_placed()) bound.placed = bound.columns.size();

  std::vector<std::vector<ExprPtr>> values;
  StarSource together;
  std::unordered_set<const InferredTable*> met;
  for (const Bound& input : inputs) {
    if (positional && input.columns.size() != bound.columns.size()) {
      binder.invalid(
          fmt::format("one side gives {} columns and the other {}", bound.columns.size(), input.columns.size()),
          syntax.keyword, input.star_sources.empty() && inputs.front().star_sources.empty());
    }
    const size_t by_position = positional ? bound.columns.size() : std::min(input.placed, inputs.front().placed);
    values.push_back(paired_values(binder, input, bound.columns, syntax.by_name ? 0 : by_position));
    const auto star_source = std::ranges::find_if(input.star_sources, is_open);
    if (star_source == input.star_sources.end()) continue;
    for (InferredTable* inferred : *star_source) {
      if (met.insert(inferred).second) together.push_back(inferred);
    }
  }
  if (positional) {
    bound.star_sources = inputs.front().star_sources;
  } else if (!inputs.front().is_fully_placed() && !together.empty()) {
    bound.star_sources = {together};
  }

  std::vector<ExprPtr*> cells(inputs.size());
  for (size_t i = 0; i < bound.columns.size(); ++i) {
    for (size_t input = 0; input < inputs.size(); ++input) cells[input] = &values[input][i];
    const Unified unified = unify(binder, cells, Purpose::Combine);
    Column column = binder.result.columns[bound.columns[i].id];
    column.type = unified.type;
    column.type_known = unified.known && unified.type.kind != TypeKind::Unknown;
    bound.columns[i].id = binder.add_column(std::move(column), unified.slot);
  }
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (changes_nothing(inputs[i], values[i])) continue;
    inputs[i].columns = bound.columns;
    project(binder, inputs[i], std::move(values[i]), inputs[i].rel->span);
  }
  return bound;
}

Bound combine(Binder& binder, const ast::SetOperation& syntax, std::vector<Bound> inputs) {
  SetOperation operation{.all = syntax.all};
  if (syntax.op == ast::SetOperation::Op::Intersect) operation.op = SetOperation::Op::Intersect;
  if (syntax.op == ast::SetOperation::Op::Except) operation.op = SetOperation::Op::Except;
  const bool all_placed = std::ranges::all_of(inputs, &Bound::is_fully_placed);
  operation.paired_by_guess = !all_placed && !pairs_by_position(syntax, inputs);
  binder.result.has_guesses |= operation.paired_by_guess;

  Bound bound = align(binder, syntax, inputs);
  operation.inputs = transformed(inputs, &Bound::rel);
  return with_rel(std::move(bound), std::move(operation), syntax.keyword);
}

}  // namespace mergelint::plan
