#include "verify/inputs/constraints.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "plan/bind.hpp"
#include "plan/walk.hpp"
#include "text/ranges.hpp"

namespace mergelint::verify {

namespace {

/// An empty catalog, for binding checks and computed columns, which name only their own table's columns.
class NoNames final : public catalog::Catalog {
 public:
  catalog::TablePtr find(const ast::QualifiedName& name) const override {
    return std::make_shared<catalog::Table>(catalog::undefined_table(name, catalog::path_of(name)));
  }
  bool has_variable(std::string_view /*key*/) const override { return false; }
};

bool reads(const plan::Merge& merge, const plan::Expr& expr, size_t target_column) {
  return std::ranges::binary_search(plan::columns_read(expr), merge.target.scan->columns[target_column]);
}

/// Whether it is a MERGE into the table that neither joins on the column nor has a value for it.
bool goes_without(const plan::Statement& statement, const catalog::Table& target, size_t column) {
  const auto* merge = statement.as<plan::Merge>();
  return merge && merge->target.table->id == target.id && !reads(*merge, *merge->on, column) &&
         !plan::carried_value(statement, *merge, column);
}

}  // namespace

Constraints::Constraints(InputSpace& space, InputAnalysis& analysis, std::span<const plan::Statement* const> statements,
                         const Premises& premises)
    : space_(space) {
  for (const plan::Statement* statement : statements) {
    if (statement->as<plan::Merge>()) add_immutable(*statement, statements, analysis, premises);
  }
  // Streams first: their rows are copied into their base tables before those are checked.
  for (const bool streams : {true, false}) {
    for (size_t i = 0; i < space.inputs().size(); ++i) {
      const Input& input = space.inputs()[i];
      if (input.has_free_rows() && input.changes.has_value() == streams) add_table(i, analysis, premises);
    }
  }
}

std::vector<size_t> key_columns(const catalog::Table& table, const catalog::Key& key) {
  std::vector<size_t> columns;
  for (const std::string& name : key.columns) {
    if (const auto column = table.find_column(name)) columns.push_back(*column);
  }
  return columns;
}

void Constraints::add_table(size_t input, InputAnalysis& analysis, const Premises& premises) {
  const catalog::Table& table = *space_.inputs()[input].table;
  const catalog::Trust least = premises.unenforced_constraints ? catalog::Trust::Unenforced : catalog::Trust::Declared;
  OfTable of{.input = input, .changes = space_.inputs()[input].changes};
  if (!table.append_only) add_keys(of, table.stream_of ? *table.stream_of : table, least);
  for (size_t i = 0; i < table.columns.size(); ++i) {
    const catalog::Column& column = table.columns[i];
    Slot& slot = space_.slot(space_.inputs()[input].columns[i]);
    if (column.immutable || (of.changes && of.changes->holds(i))) slot.not_null = true;
    if (!column.not_null || *column.not_null < least || std::exchange(slot.not_null, true)) continue;
    if (slot.live && column.not_null != catalog::Trust::Enforced) {
      add_once(assumed_, fmt::format("{}.{} is never NULL", table.name, column.name));
    }
  }
  if (of.changes) add_base(of);
  if (!table.checks.empty() || std::ranges::any_of(table.columns, &catalog::Column::computed)) add_rules(of, analysis);
  tables_.push_back(std::move(of));
}

void Constraints::add_keys(OfTable& of, const catalog::Table& keyed, catalog::Trust least) {
  const Input& input = space_.inputs()[of.input];
  for (const catalog::Key& key : keyed.keys) {
    const std::vector<size_t> columns = key_columns(*input.table, key);
    if (key.trust < least || columns.empty() || columns.size() != key.columns.size()) continue;
    for (const size_t index : columns) space_.slot(input.columns[index]).not_null |= bars_null(key);
    if (key.trust != catalog::Trust::Enforced) {
      const auto names = transformed(columns, [&](size_t index) { return input.table->columns[index].name; });
      add_once(assumed_, fmt::format("{}({}) is unique{}", keyed.name, fmt::join(names, ", "),
                                     key.trust == catalog::Trust::Declared ? ", as declared"
                                                                           : ", though its key is not enforced"));
    }
    of.keys.push_back({columns, key.nulls_repeat});
  }
}

void Constraints::add_rules(OfTable& of, InputAnalysis& analysis) {
  const NoNames no_names;
  of.fill = std::make_unique<plan::Statement>(
      plan::bind_fill(space_.inputs()[of.input].table, nullptr, no_names, space_.dialect()));
  analysis.add_constraints(*of.fill);
  const plan::Target& target = *plan::target_of(*of.fill);
  of.exprs.emplace(*of.fill, target.scan->columns);
  for (size_t i = 0; i < target.computed.size(); ++i) {
    if (!target.computed[i]) continue;
    const SlotId column = space_.inputs()[of.input].columns[i];
    space_.slot(column).derived = true;
    of.rules.push_back({target.computed[i].get(), analysis.add(*of.fill, *target.computed[i]).reads, i});
  }
  for (const plan::ExprPtr& check : target.checks) {
    of.rules.push_back({check.get(), analysis.flow(*check).reads, std::nullopt});
  }
}

void Constraints::add_base(OfTable& of) {
  const Input& stream = space_.inputs()[of.input];
  if (of.changes->action) {
    Slot& action = space_.slot(stream.columns[*of.changes->action]);
    action.hints = {Value::text("INSERT"), Value::text("DELETE")};
    action.content = TypeKind::Text;
  }
  if (of.changes->is_update) space_.slot(stream.columns[*of.changes->is_update]).content = TypeKind::Boolean;
  if (of.changes->row_id) space_.slot(stream.columns[*of.changes->row_id]).content = TypeKind::Text;
  if (stream.table->stream_of) of.base = space_.find(Input::Kind::Table, stream.table->stream_of->id);
  if (!of.base) return;
  const Input& base = space_.inputs()[*of.base];
  for (size_t i = 0; i < stream.columns.size(); ++i) {
    const auto same = base.table->find_column(stream.table->columns[i].key);
    if (!same) continue;
    space_.join_families(stream.columns[i], base.columns[*same]);
    if (space_.slot(base.columns[*same]).live) space_.slot(stream.columns[i]).live = true;
  }
}

ImmutableColumns immutable_columns(const plan::Statement& statement, std::span<const plan::Statement* const> all,
                                   const Premises& premises) {
  const auto& merge = std::get<plan::Merge>(statement.node);
  const catalog::Table& target = *merge.target.table;
  ImmutableColumns found{.on = plan::conjuncts(merge.on)};
  for (size_t i = 0; i < target.columns.size(); ++i) {
    const catalog::Column& column = target.columns[i];
    if (column.immutable || std::ranges::count(premises.immutable, column.key) > 0)
      found.columns.push_back({i, plan::carried_value(statement, merge, i)});
  }
  // Ignore a test of the immutable column that the other version cannot make: it must not decide which rows match.
  const auto is_new = [&](const plan::ExprPtr& test) {
    return std::ranges::any_of(found.columns, [&](const ImmutableColumns::Column& column) {
      return column.carried && reads(merge, *test, column.index) &&
             std::ranges::any_of(
                 all, [&](const plan::Statement* other) { return goes_without(*other, target, column.index); });
    });
  };
  if (std::ranges::all_of(found.on, is_new) || std::erase_if(found.on, is_new) == 0) found.on = {merge.on};
  return found;
}

void Constraints::add_immutable(const plan::Statement& statement, std::span<const plan::Statement* const> all,
                                InputAnalysis& analysis, const Premises& premises) {
  const auto& merge = std::get<plan::Merge>(statement.node);
  const catalog::Table& target = *merge.target.table;
  const size_t input = space_.add_table(merge.target.table);
  ImmutableColumns found = immutable_columns(statement, all, premises);
  for (const auto& [index, carried] : found.columns) {
    const catalog::Column& column = target.columns[index];
    const SlotId id = space_.inputs()[input].columns[index];
    space_.slot(id).not_null = true;
    add_once(assumed_,
             fmt::format("{}.{} is immutable{}", target.name, column.name, column.immutable ? ", as declared" : ""));
    if (!carried) continue;
    for (const SlotId from : analysis.add(statement, *carried).carriers) space_.join_families(id, from);
  }
  std::erase_if(found.columns, [](const ImmutableColumns::Column& column) { return !column.carried; });
  if (found.columns.empty()) return;
  immutables_.push_back({std::move(found),
                         input,
                         {statement, *merge.source},
                         {statement, merge.target.scan->columns, merge.source->columns}});
}

}  // namespace mergelint::verify
