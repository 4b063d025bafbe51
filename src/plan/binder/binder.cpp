#include "plan/binder/binder.hpp"

#include <algorithm>

#include "text/ranges.hpp"

namespace mergelint::plan {

void Cte::define(Definition head) {
  head.query = bound.rel;
  head.column_names = transformed(bound.columns, &Visible::name);
  definition = std::make_shared<const Definition>(std::move(head));
}

catalog::TablePtr Binder::find(const ast::QualifiedName& name) {
  catalog::TablePtr table = catalog->find(name);
  if (looked_up.insert(table.get()).second) result.named.push_back(table);
  return table;
}

ColumnId Binder::add_column(Column&& column, std::optional<TypeSlot> slot) {
  limits.add_parts(1, {});
  result.columns.push_back(std::move(column));
  slots.push_back(slot);
  return static_cast<ColumnId>(slots.size() - 1);
}

ColumnId Binder::add_column(const Expr& value, const std::string& name, const std::string& key, Span span) {
  const auto* ref = value.as<ColumnRef>();
  const bool rest = ref != nullptr && result.columns[ref->id].rest;
  return add_column({name, key, value.type, value.type_known, rest, span ? span : value.span}, slot_of(*this, value));
}

ColumnId Binder::copy_column(ColumnId id) { return add_column(Column(result.columns[id]), slots[id]); }

ExprPtr Binder::read(ColumnId id, Span span, bool guessed) const {
  const Column& column = result.columns[id];
  return make_expr(ColumnRef{id, guessed}, column.type, column.type_known && !guessed, span);
}

std::vector<ExprPtr> Binder::read_all(const std::vector<ColumnId>& ids) const {
  return transformed(ids, [&](ColumnId id) { return read(id); });
}

void Binder::note_placeholders(std::span<const ast::Name> parts) {
  has_placeholders |= std::ranges::any_of(parts, &ast::Name::placeholder);
}

Problem& Binder::invalid(std::string message, Span span, bool certain) {
  // A mistake inside a view is not certain: the view's DDL may be out of date.
  const bool own = certain && expansion_depth == 0;
  result.problems.push_back({own ? Problem::Kind::Invalid : Problem::Kind::MaybeInvalid, std::move(message), span});
  return result.problems.back();
}

void Binder::unmodelled(std::string_view construct, Span span, bool plan_is_sound, Problem::Cause cause) {
  result.problems.push_back(
      {Problem::Kind::Unmodelled, std::string(construct) + " is not modelled", span, plan_is_sound, cause});
}

std::vector<ColumnId> Binder::outer_reads_since(size_t mark, int depth) const {
  std::vector<ColumnId> columns;
  for (size_t i = mark; i < outer_reads.size(); ++i) {
    if (outer_reads[i].second <= depth) columns.push_back(outer_reads[i].first);
  }
  return sorted_unique(std::move(columns));
}

}  // namespace mergelint::plan
