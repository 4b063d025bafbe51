#include "verify/inputs/input_analysis.hpp"

#include <algorithm>

#include "plan/walk.hpp"
#include "text/overloaded.hpp"
#include "text/ranges.hpp"
#include "value/aggregate.hpp"

namespace mergelint::verify {

namespace {

constexpr size_t max_constants = 12;

/// The position of VALUE among FLATTEN's columns.
constexpr size_t flatten_value = 4;

}  // namespace

void Flow::merge(const Flow& other) {
  unite(carriers, other.carriers);
  unite(reads, other.reads);
  for (const Value& value : other.constants) add_once(constants, value, max_constants);
  constant = false;
  direct = direct && other.direct;
  counts = counts || other.counts;
  fresh = fresh || other.fresh;
  timed = timed || other.timed;
}

Slots InputAnalysis::gated() const {
  Slots slots;
  for (const Site& site : sites_) {
    if (site.gate && site.atom) unite(slots, site.flow.reads);
  }
  return slots;
}

void InputAnalysis::enter(const plan::Statement& statement) {
  statement_ = &statement;
  columns_ = &columns_of_[&statement];
  columns_->resize(statement.columns.size());
}

void InputAnalysis::add(const plan::Statement& statement, const std::vector<std::string>& variables) {
  enter(statement);
  const auto read_change = [&](const auto& change) {
    read_target(change.target);
    read(change.from);
    gate(change.where);
    read_returning(change.target, change.returning);
  };
  std::visit(Overloaded{
                 [&](const plan::Merge& merge) { read_merge(merge); },
                 [&](const plan::Insert& insert) {
                   read_target(insert.target);
                   read(insert.rows);
                   read_assignments(insert.target, insert.assignments);
                   read_returning(insert.target, insert.returning);
                 },
                 [&](const plan::Update& update) {
                   read_change(update);
                   read_assignments(update.target, update.assignments);
                 },
                 [&](const plan::Delete& removal) { read_change(removal); },
                 [&](const plan::Query& query) {
                   read(query.rows);
                   use_columns(*query.rows);
                 },
                 [&](const plan::Evaluate& set) {
                   for (size_t i = 0; i < set.values.size() && i < variables.size(); ++i) {
                     if (set.values[i]) variables_[variables[i]] = sites_[read(*set.values[i])].flow;
                   }
                 },
             },
             statement.node);
}

void InputAnalysis::add_constraints(const plan::Statement& fill) {
  enter(fill);
  const plan::Target& target = *plan::target_of(fill);
  read_scan(*target.scan, std::get<plan::Scan>(target.scan->node));
  for (const plan::ExprPtr& check : target.checks) read(*check);
}

const Flow& InputAnalysis::add(const plan::Statement& statement, const plan::Expr& expr) {
  enter(statement);
  const SiteId id = read(expr);
  mark_live(sites_[id].flow.reads);
  return sites_[id].flow;
}

void InputAnalysis::read_merge(const plan::Merge& merge) {
  read_target(merge.target);
  read(merge.source);
  gate(merge.on);
  for (const plan::Clause& clause : merge.clauses) {
    gate(clause.guard);
    gate(clause.delete_where);
    read_assignments(merge.target, clause.assignments);
  }
  read_returning(merge.target, merge.returning);
}

void InputAnalysis::read_target(const plan::Target& target) {
  space_.input(space_.add_table(target.table)).written = true;
  read_scan(*target.scan, std::get<plan::Scan>(target.scan->node));
}

void InputAnalysis::read_assignments(const plan::Target& target, const std::vector<plan::Assignment>& assignments) {
  const size_t input = space_.add_table(target.table);
  for (const plan::Assignment& assignment : assignments) {
    use(assignment.value);
    const SlotId column = space_.inputs()[input].columns[assignment.column];
    const Flow& value = flow(*assignment.value);
    link({.carriers = {column}}, value);
    if (space_.inputs()[input].created) stored_[column].merge(value);
    if (value.fresh) space_.slot(column).drawn = true;
    if (!assignment.defaulted) space_.slot(column).live = true;
    if (space_.slot(column).content != TypeKind::Unknown) {
      expect(value, space_.slot(column).content);
    } else if (space_.slot(column).type.kind == TypeKind::Unknown && !value.direct) {
      space_.slot(column).type = assignment.value->type;
    }
  }
}

void InputAnalysis::read_returning(const plan::Target& target, const std::optional<plan::Returning>& returning) {
  if (!returning) return;
  feed(returning->old_row, target.scan->columns);
  feed(returning->new_row, target.scan->columns);
  for (const plan::ExprPtr& value : returning->values) use(value);
}

void InputAnalysis::read(const plan::RelPtr& node) {
  if (!node || !ids_.emplace(node.get(), static_cast<SiteId>(sites_.size())).second) return;
  const plan::Rel& rel = *node;
  sites_.push_back({.rel = &rel});
  // A recursive step reads what the anchor gave, so the anchor comes first.
  if (const auto* recursion = rel.as<plan::Recursion>()) {
    read(recursion->anchor);
    plan::walk(*recursion->step, {.rel = [&](const plan::Rel& inner) {
      if (inner.as<plan::Previous>()) feed(inner.columns, recursion->anchor->columns);
    }});
  }
  plan::for_each_input(rel, [&](const plan::RelPtr& input) { read(input); });
  std::visit(Overloaded{
                 [&](const plan::Scan& scan) { read_scan(rel, scan); },
                 [&](const plan::Values& values) {
                   for (const auto& row : values.rows) {
                     for (size_t i = 0; i < row.size(); ++i) feed(rel.columns[i], *row[i]);
                   }
                 },
                 [&](const plan::Shared& shared) { feed(rel.columns, shared.definition->query->columns); },
                 [&](const plan::Filter& filter) { gate(filter.condition); },
                 [&](const plan::Project& project) {
                   for (size_t i = 0; i < project.values.size(); ++i) feed(rel.columns[i], *project.values[i]);
                 },
                 [&](const plan::Join& join) {
                   for (const plan::Join::Step& step : join.steps) gate(step.condition);
                 },
                 [&](const plan::Group& group) { read_group(rel, group); },
                 [&](const plan::Window& window) { read_window(rel, window); },
                 [&](const plan::Distinct&) { use_columns(rel); },
                 [&](const plan::SetOperation& set) {
                   for (const plan::RelPtr& input : set.inputs) feed(rel.columns, input->columns);
                   for (const plan::ColumnId id : rel.columns) link((*columns_)[id].flow, (*columns_)[id].flow);
                   if (!set.all || set.op != plan::SetOperation::Op::Union) use_columns(rel);
                 },
                 [&](const plan::Sort&) { plan::for_each_expr(rel, [&](const plan::ExprPtr& key) { use(key); }); },
                 [&](const plan::Expand& expand) { read_expand(rel, expand); },
                 [&](const plan::Recursion& recursion) {
                   feed(rel.columns, recursion.anchor->columns);
                   feed(rel.columns, recursion.step->columns);
                 },
                 [](const plan::Previous&) {},
             },
             rel.node);
}

void InputAnalysis::read_scan(const plan::Rel& rel, const plan::Scan& scan) {
  const Input& input = space_.inputs()[space_.add_table(scan.table)];
  for (size_t i = 0; i < rel.columns.size(); ++i) {
    const SlotId id = input.columns[i];
    const auto stored = stored_.find(id);
    (*columns_)[rel.columns[i]].flow = stored == stored_.end() ? Flow{.carriers = {id}, .reads = {id}} : stored->second;
  }
}

InputAnalysis::Column InputAnalysis::read_call(const plan::AggregateCall& call) {
  Column made;
  for (const plan::ExprPtr& argument : call.arguments) made.makers.push_back(read(*argument));
  if (call.filter) made.makers.push_back(read(*call.filter));
  for (const plan::SortKey& key : call.order_by) made.makers.push_back(read(*key.value));
  for (const SiteId maker : made.makers) unite(made.flow.reads, sites_[maker].flow.reads);

  const bool counts = call.function && call.function->is(Agg::Count, Agg::CountIf);
  if (!call.arguments.empty() && !counts) made.flow.merge(flow(*call.arguments[0]));
  if (call.function && !call.function->returns_input) {
    const bool adds = call.function->is(Agg::Sum, Agg::Avg);
    if (adds) expect(made.flow, TypeKind::Integer);
    if (!adds) made.flow.carriers.clear();
    made.flow.counts = made.flow.counts || counts || (adds && made.flow.carriers.empty());
    made.flow.direct = false;
  }
  return made;
}

void InputAnalysis::read_group(const plan::Rel& rel, const plan::Group& group) {
  for (size_t i = 0; i < group.keys.size(); ++i) {
    use(group.keys[i]);
    feed(rel.columns[i], *group.keys[i]);
  }
  for (size_t i = 0; i < group.calls.size(); ++i)
    (*columns_)[rel.columns[group.keys.size() + i]] = read_call(group.calls[i]);
}

void InputAnalysis::read_window(const plan::Rel& rel, const plan::Window& window) {
  const size_t first = rel.columns.size() - window.calls.size();
  for (size_t i = 0; i < window.calls.size(); ++i) {
    const plan::WindowCall& call = window.calls[i];
    Column made = read_call(call.call);
    for (const plan::ExprPtr& key : call.partition_by) made.makers.push_back(read(*key));
    for (const plan::SortKey& key : call.order_by) made.makers.push_back(read(*key.value));
    if (call.kind <= plan::WindowCall::Kind::Ntile) made.flow = {.direct = false, .counts = true};
    for (const SiteId maker : made.makers) {
      unite(made.flow.reads, sites_[maker].flow.reads);
      made.flow.fresh = made.flow.fresh || sites_[maker].flow.fresh;
    }
    (*columns_)[rel.columns[first + i]] = std::move(made);
  }
}

void InputAnalysis::read_expand(const plan::Rel& rel, const plan::Expand& expand) {
  Flow all{.direct = false};
  for (const plan::ExprPtr& argument : expand.arguments) {
    use(argument);
    unite(all.reads, flow(*argument).reads);
  }
  for (const plan::ColumnId id : rel.columns) (*columns_)[id].flow = all;
  const bool flattens = expand.kind == plan::Expand::Kind::Flatten;
  if (!flattens && expand.kind != plan::Expand::Kind::Unnest) return;

  Slots containers = flow(*expand.arguments[0]).carriers;
  if (flattens && flow(*expand.arguments[1]).constant) {
    const Value path = flow(*expand.arguments[1]).constants[0];
    if (path.kind() == TypeKind::Text) containers = parts_at(containers, parse_json_path(path.as_text()));
  }
  const Slots elements = parts_at(containers, {std::nullopt});
  if (elements.empty()) return;
  mark_live(containers);
  (*columns_)[rel.columns[flattens ? flatten_value : 0]].flow = {.carriers = elements, .reads = elements};
}

void InputAnalysis::feed(plan::ColumnId id, const plan::Expr& value) {
  const SiteId maker = read(value);
  Column& column = (*columns_)[id];
  if (column.makers.empty()) {
    column.flow = sites_[maker].flow;
  } else {
    column.flow.merge(sites_[maker].flow);
  }
  column.makers.push_back(maker);
}

void InputAnalysis::feed(const std::vector<plan::ColumnId>& ids, const std::vector<plan::ColumnId>& from) {
  for (size_t i = 0; i < ids.size() && i < from.size(); ++i) {
    const Column& source = (*columns_)[from[i]];
    Column& column = (*columns_)[ids[i]];
    column.flow.merge(source.flow);
    const bool stays_in_order =
        column.makers.empty() || source.makers.empty() || column.makers.back() < source.makers[0];
    column.makers.insert(column.makers.end(), source.makers.begin(), source.makers.end());
    if (!stays_in_order) column.makers = sorted_unique(std::move(column.makers));
  }
}

void InputAnalysis::use_columns(const plan::Rel& rel) {
  for (const plan::ColumnId id : rel.columns) mark_live((*columns_)[id].flow.reads);
}

void InputAnalysis::gate(const plan::ExprPtr& condition) {
  if (!condition) return;
  use(condition);
  std::vector<SiteId> pending{read(*condition)};
  while (!pending.empty()) {
    Site& site = sites_[pending.back()];
    pending.pop_back();
    if (std::exchange(site.gate, true)) continue;
    if (site.expr->as<plan::Logical>() || site.expr->as<plan::Not>()) {
      pending.insert(pending.end(), site.operands.begin(), site.operands.end());
    } else if (!site.flow.constant) {
      site.atom = true;
      expect(site.flow, TypeKind::Boolean);
    }
  }
}

void InputAnalysis::use(const plan::ExprPtr& value) { mark_live(sites_[read(*value)].flow.reads); }

void InputAnalysis::mark_live(const Slots& slots) {
  for (const SlotId id : slots) space_.slot(id).live = true;
}

}  // namespace mergelint::verify
