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
  return !table.keys.empty() || std::any_of(table.columns.begin(), table.columns.end(), [](const catalog::Column& c) {
    return c.not_null == catalog::Trust::Declared;
  });
}

/// Gives the query's columns the names and types of the columns that they fill. False if they cannot be paired.
bool fit_columns(Binder& binder, const Table& table, Bound& bound) {
  std::vector<const catalog::Column*> filled;
  for (const std::string& key : table.contents.columns) {
    const auto index = table.find_column(key);
    if (!index) return false;
    filled.push_back(&table.columns[*index]);
  }
  if (filled.empty()) return true;
  if (!bound.is_fully_placed() || bound.columns.size() != filled.size()) return false;
  std::vector<ExprPtr> values;
  for (size_t i = 0; i < filled.size(); ++i) {
    ExprPtr value = binder.read(bound.columns[i].id, binder.result.columns[bound.columns[i].id].span);
    const Type& type = filled[i]->type;
    if (filled[i]->type_known && !(value->type_known && value->type == type)) {
      value = make_cast(binder, value, type, {.implicit = true}, value->span);
    }
    values.push_back(std::move(value));
    bound.columns[i].name = filled[i]->name;
    bound.columns[i].key = filled[i]->key;
  }
  bound.rel = project(binder, bound.rel, std::move(values), bound.columns, bound.rel->span);
  for (size_t i = 0; i < filled.size(); ++i) bound.columns[i].id = bound.rel->columns[i];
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
  Definition definition{.kind = table.kind == Table::Kind::View ? Definition::Kind::View : Definition::Kind::Snapshot,
                        .name = table.name,
                        .id = table.id,
                        .query = expansion.bound.rel,
                        .span = table.contents.query->span};
  for (const Visible& column : expansion.bound.columns) definition.column_names.push_back(column.name);
  expansion.definition = std::make_shared<const Definition>(std::move(definition));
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
  std::vector<ColumnId> columns;
  columns.reserve(table->columns.size());
  bound.columns.reserve(table->columns.size());
  for (size_t i = 0; i < table->columns.size(); ++i) {
    const catalog::Column& column = table->columns[i];
    columns.push_back(binder.add_column(column, inferred.slot(i)));
    bound.columns.emplace_back(column.name, column.key, columns.back(), inferred.is_guessed(i));
  }
  bound.rel = make_rel(Scan{table}, std::move(columns), span);
  return bound;
}

Bound read_table(Binder& binder, const catalog::TablePtr& found, Span span) {
  binder.result.table_mentions.push_back({found->id, span});
  const bool is_view = found->kind == Table::Kind::View;
  const bool stands_for_query = found->contents.query != nullptr && !found->uncertain && !has_declared_facts(*found) &&
                                (is_view || (binder.read_snapshots && binder.inference.may_read_as_query(found->id)));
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
