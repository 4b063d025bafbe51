// Binds a name in FROM: as a scan, or by expanding a view or the query that filled a table.

#include <algorithm>
#include <utility>

#include "plan/binder/binder.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"

namespace mergelint::plan {
namespace {

using catalog::Table;
constexpr int deepest_expansion = 256;

/// Whether keys or NOT NULLs are declared for it. It must then stay a scan, and not be replaced by its query.
bool has_declared_facts(const Table& table) {
  return !table.keys.empty() ||
         std::ranges::count(table.columns, std::optional(catalog::Trust::Declared), &catalog::Column::not_null) > 0;
}

/// Gives the query's columns the names and types of the columns that they fill. False if they cannot be paired.
bool fit_columns(Binder& binder, const Table& table, Bound& bound) {
  if (table.contents.columns.empty()) return true;
  const std::optional<std::vector<size_t>> filled = table.find_columns(table.contents.columns);
  if (!filled || !bound.is_fully_placed() || bound.columns.size() != filled->size()) return false;
  std::vector<ExprPtr> values;
  for (size_t i = 0; i < filled->size(); ++i) {
    const catalog::Column& column = table.columns[(*filled)[i]];
    ExprPtr value = binder.read(bound.columns[i].id, binder.result.columns[bound.columns[i].id].span);
    if (column.type_known && !(value->type_known && value->type == column.type)) {
      value = make_cast(binder, value, column.type, {.implicit = true}, value->span);
    }
    values.push_back(std::move(value));
    bound.columns[i].rename({column.name, column.key});
  }
  project(binder, bound, std::move(values), bound.rel->span);
  bound.star_sources.clear();
  return true;
}

/// Binds the query of a view or staging table, in its own scope of names. Null if it cannot replace the table.
Cte* expand(Binder& binder, const Table& table, Span span) {
  const auto [entry, is_new] = binder.expanded.try_emplace(table.contents.query);
  Cte& expansion = entry->second;
  if (!is_new) {
    if (expansion.read_itself) {
      // An unqualified view name also matches a table of that name in another schema, so this may not be a real cycle.
      const bool is_sure = equals_ignoring_case(span.text(), table.origin.text());
      binder.invalid("the view " + table.name + (is_sure ? " is" : " may be") + " defined in terms of itself", span,
                     false);
      if (is_sure) binder.result.problems.back().cause = Problem::Cause::Circle;
    }
    return expansion.definition ? &expansion : nullptr;
  }
  if (binder.expansion_depth >= deepest_expansion) {
    throw SqlError(ErrorCode::Limit, "views and tables are built on each other more than 256 deep", span);
  }
  const size_t problems = binder.result.problems.size();
  const catalog::Catalog* own_names = binder.catalog;
  if (table.contents.catalog) binder.catalog = table.contents.catalog.get();
  std::vector<Cte> own_ctes = std::exchange(binder.ctes, {});
  const size_t outer_reads = binder.outer_reads.size();
  ++binder.expansion_depth;
  expansion.read_itself = true;
  expansion.bound = bind_query(binder, nullptr, *table.contents.query);
  expansion.read_itself = false;
  --binder.expansion_depth;
  binder.outer_reads.resize(outer_reads);
  binder.ctes = std::move(own_ctes);
  binder.catalog = own_names;

  if (!fit_columns(binder, table, expansion.bound)) {
    binder.result.problems.resize(problems);
    return nullptr;
  }
  expansion.define({.kind = table.kind == Table::Kind::View ? Definition::Kind::View : Definition::Kind::Snapshot,
                    .name = table.name,
                    .id = table.id,
                    .span = table.contents.query->span});
  binder.result.definitions.push_back(expansion.definition);
  return &expansion;
}

catalog::TablePtr stand_in(Table::Kind kind, Span span) {
  const std::string text(span.text());
  return std::make_shared<const Table>(Table{.kind = kind, .id = "?" + text, .name = text, .origin = span});
}

}  // namespace

Bound scan_table(Binder& binder, const catalog::TablePtr& found, Span span) {
  InferredTable& inferred = binder.inference.inferred(found, binder.catalog->is_partial());
  const catalog::TablePtr table = binder.inference.current(inferred);
  if (binder.scanned.insert(table.get()).second) binder.result.tables.push_back(table);

  Bound bound{.star_sources = {{&inferred}}, .placed = table->open ? 0 : table->columns.size()};
  bound.columns.reserve(table->columns.size());
  for (size_t i = 0; i < table->columns.size(); ++i) {
    const catalog::Column& column = table->columns[i];
    const bool rest = column.source == catalog::Column::Source::Rest;
    const ColumnId id = binder.add_column(
        {column.name, column.key, column.type, column.type_known, rest, column.origin}, inferred.slot(i));
    bound.columns.emplace_back(column.name, column.key, id, inferred.is_guessed(i));
  }
  return with_rel(std::move(bound), Scan{table}, span);
}

Bound read_table(Binder& binder, const catalog::TablePtr& found, Span span) {
  binder.result.table_mentions.push_back({found->id, span});
  const bool is_view = found->kind == Table::Kind::View;
  const bool stands_for_query =
      found->contents.query != nullptr && !found->uncertain && !has_declared_facts(*found) &&
      (is_view || (binder.request.read_snapshots && binder.inference.may_read_as_query(found->id)));
  if (stands_for_query) {
    if (Cte* expansion = expand(binder, *found, span)) return read_cte(binder, *expansion, span);
  }
  return scan_table(binder, found, span);
}

Bound read_stage(Binder& binder, Span span) {
  const catalog::TablePtr stage = stand_in(Table::Kind::Stage, span);
  binder.result.table_mentions.push_back({stage->id, span});
  return scan_table(binder, stage, span);
}

Bound read_unmodelled(Binder& binder, std::string_view construct, Span span, Problem::Cause cause) {
  binder.unmodelled(construct, span, true, cause);
  return scan_table(binder, stand_in(Table::Kind::Unmodelled, span), span);
}

}  // namespace mergelint::plan
