#include "plan/binder/binder.hpp"

#include <algorithm>

namespace mergelint::plan {

ColumnId Binder::add_column(Column column, std::optional<TypeSlot> slot) {
  result.columns.push_back(std::move(column));
  slots.push_back(slot);
  return static_cast<ColumnId>(result.columns.size() - 1);
}

ColumnId Binder::add_column(const Expr& value, std::string name, std::string key, Span span) {
  const auto* ref = value.as<ColumnRef>();
  const bool rest = ref != nullptr && result.columns[ref->id].rest;
  return add_column({std::move(name), std::move(key), value.type, value.type_known, rest, span ? span : value.span},
                    slot_of(*this, value));
}

ColumnId Binder::copy_column(ColumnId id, const Visible* named) {
  Column column = result.columns[id];
  if (named != nullptr) {
    column.name = named->name;
    column.key = named->key;
  }
  return add_column(std::move(column), slots[id]);
}

ExprPtr Binder::read(ColumnId id, Span span, bool guessed) const {
  const Column& column = result.columns[id];
  return make_expr(ColumnRef{id, guessed}, column.type, column.type_known && !guessed, span);
}

void Binder::invalid(std::string message, Span span, bool certain) {
  // A view's own mistakes are not this statement's, and its DDL may be out of date.
  const bool own = certain && expansion_depth == 0;
  result.problems.push_back({own ? Problem::Kind::Invalid : Problem::Kind::Doubtful, std::move(message), span});
}

void Binder::unmodelled(std::string_view construct, Span span, bool plan_is_sound) {
  result.problems.push_back(
      {Problem::Kind::Unmodelled, std::string(construct) + " is not modelled", span, plan_is_sound});
}

std::vector<ColumnId> Binder::outer_reads_since(size_t mark, int depth) const {
  std::vector<ColumnId> columns;
  for (size_t i = mark; i < outer_reads.size(); ++i) {
    if (outer_reads[i].second <= depth) columns.push_back(outer_reads[i].first);
  }
  std::sort(columns.begin(), columns.end());
  columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
  return columns;
}

}  // namespace mergelint::plan
