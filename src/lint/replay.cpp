#include "lint/replay.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/conditions.hpp"
#include "analysis/naming_hints.hpp"
#include "catalog/column_names.hpp"
#include "lint/rewrite.hpp"
#include "lint/witness.hpp"
#include "syntax/outline/merge_text.hpp"
#include "text/ranges.hpp"
#include "value/datetime/calendar.hpp"
#include "verify/search/row_edits.hpp"
#include "verify/witness/example_sql.hpp"

namespace mergelint::lint {
namespace {

/// A model's query in its derived load. A key that is an expression puts a SELECT around it, which adds that column.
Span model_query(const plan::Merge& merge) {
  const auto* source = std::get_if<ast::Derived>(&merge.syntax->source.node);
  const auto* select = source ? std::get_if<ast::Select>(&source->query->body) : nullptr;
  const std::optional<ast::Name> added = select && !select->items.empty() ? select->items.back().alias : std::nullopt;
  return added && added->key.starts_with(syntax::DbtModel::computed_key) ? select->from->span : merge.source_span;
}

/// Turns the load into its full build.
std::vector<Replacement> as_full_build(const Context& context) {
  const plan::Merge& merge = context.merge();
  std::vector<Replacement> changes;
  if (const Span query = context.found().full_build) {
    changes.push_back({model_query(merge), fmt::format("({}\n)", query.text())});
    for (const size_t insert : analysis::insert_clauses(merge)) {
      if (const plan::ExprPtr& guard = merge.clauses[insert].guard) changes.push_back({guard->span, "1 = 1"});
    }
    return changes;
  }
  for (const analysis::Slice& slice : context.slices().all()) {
    const auto covers = [&](const Replacement& other) { return other.span.contains(slice.condition->span); };
    if (slice.is_permanent || std::ranges::any_of(changes, covers)) continue;
    std::erase_if(changes, [&](const Replacement& other) { return slice.condition->span.contains(other.span); });
    changes.push_back({slice.condition->span, "1 = 1"});
  }
  return changes;
}

/// A sliced column without DDL is guessed to be a date if it is compared with one. That would hide all that happens
/// within a day, so unless its name says so too, it is made a timestamp.
catalog::TablePtr with_times_of_day(const Context& context, catalog::TablePtr table) {
  for (const analysis::Slice& slice : context.slices().all()) {
    for (const analysis::Origin& origin : slice.time.columns) {
      catalog::Column column = origin.column();
      if (origin.table->id != table->id || column.type_known || column.type.kind != TypeKind::Date ||
          catalog::kind_by_name(column.name) == TypeKind::Date) {
        continue;
      }
      column.type = default_type(context.dialect(), TypeKind::Timestamp);
      const auto changed = std::make_shared<catalog::Table>(*table);
      const std::optional<size_t> own = table->find_column(column.key);
      (own ? changed->columns[*own] : changed->columns.emplace_back()) = column;
      table = changed;
    }
  }
  return table;
}

verify::IncrementalLoad describe(const Context& context, const Rewrite& both) {
  verify::IncrementalLoad load{&both.before(), &both.after()};
  const analysis::Lineage lineage(both.before());
  const analysis::Slices slices(lineage, context.found().full_build.text());
  for (const analysis::Slice& slice : slices.all()) {
    if (slice.is_permanent) continue;
    for (const analysis::Origin& column : slice.time.columns) load.order.push_back({column.table->id, column.position});
    load.bounds.push_back(slice.bound.get());
    // A row that comes in order is never late for the watermark of its own column: if it is lost, that is the fault.
    if (!slice.reads_target || !analysis::time_value(lineage, *slice.bound).shares_column(slice.time))
      load.timely.push_back(slice.condition.get());
  }
  return load;
}

Witness witness_of(const verify::Replay& found, const verify::IncrementalLoad& load) {
  Witness witness{.sql = verify::replay_sql(found.first, found.second, *load.build, *load.load)};
  for (size_t i = 1; i < found.second.tables.size(); ++i) {
    const verify::Example::Table& first = found.first.tables[i];
    const engine::Rows later = verify::rows_not_in(found.second.tables[i].rows, first.rows);
    const bool is_changed = !verify::rows_not_in(first.rows, found.second.tables[i].rows).empty();
    const std::string& name = first.table->name;
    if (!first.rows.empty())
      witness.tables.push_back(shown_table(later.empty() ? name : name + " at first", first, first.rows));
    if (later.empty()) continue;
    witness.tables.push_back(shown_table(is_changed           ? "then changed to"
                                         : first.rows.empty() ? name + " later"
                                                              : "then also",
                                         first, later));
  }
  if (std::optional<Witness::Table> given = shown_parameters(found.first)) witness.tables.push_back(std::move(*given));
  const verify::Example::Table& target = found.second.tables[0];
  if (!found.error) witness.tables.push_back(shown_outcome("incremental", target, found.incremental, found.full));
  witness.tables.push_back(shown_outcome("full refresh", target, found.full, found.incremental));
  return witness;
}

bool has_same_columns(const catalog::TablePtr& a, const catalog::TablePtr& b) {
  return a->id == b->id && std::ranges::equal(a->columns, b->columns, [](const auto& one, const auto& other) {
           return one.key == other.key && one.type == other.type;
         });
}

Replayed replay_with(const Context& context, verify::ReplayGoal goal, std::span<const Span> causes,
                     const catalog::TableChange& change) {
  if (analysis::insert_clauses(context.merge()).empty())
    return {{.reason = "the load inserts no rows, so it cannot build its table"}};
  if (const std::optional<size_t> cases = cases_worth_trying(context.statement()))
    goal.budget = std::min(goal.budget, *cases);
  try {
    const RewriteOptions options{.read_snapshots = true, .change_table = change};
    const Rewrite both(context, as_full_build(context), options);
    // At noon sharp, a window on the clock would begin on the edge of every hour and minute.
    engine::Environment environment = environment_of(context);
    environment.clock += 34 * micros_per_minute + 56 * micros_per_second;
    verify::IncrementalLoad load = describe(context, both);
    std::optional<Rewrite> mended;
    if (!causes.empty()) {
      const auto lifted = [](Span cause) { return Replacement{cause, fmt::format("(1 = 1 OR {}\n)", cause.text())}; };
      load.mended = &mended.emplace(context, transformed(causes, lifted), options).after();
      if (!std::ranges::equal(load.load->tables, load.mended->tables, has_same_columns))
        return {{.reason = "the load without its filter reads other columns"}};
    }
    Replayed replayed{verify::replay(load, goal, {.environment = std::move(environment)})};
    if (replayed.search.found()) replayed.witness = witness_of(replayed.search, load);
    return replayed;
  } catch (const SqlError& error) {
    return {{.reason = error.what()}};
  }
}

}  // namespace

Replayed replay_as_written(const Context& context, const verify::ReplayGoal& goal) {
  return replay_with(context, goal, {}, [&](const catalog::TablePtr& table, const ast::QualifiedName&) {
    return with_times_of_day(context, table);
  });
}

Replayed replay(const Context& context, verify::ReplayGoal goal, std::span<const Span> causes) {
  goal.adds_columns = true;
  bool is_retyped = false;
  bool has_views = false;
  Replayed replayed =
      replay_with(context, goal, causes, [&](const catalog::TablePtr& table, const ast::QualifiedName&) {
        catalog::TablePtr timed = with_times_of_day(context, table);
        is_retyped = is_retyped || timed != table;
        has_views = has_views || table->kind == catalog::Table::Kind::View;
        return timed;
      });
  if (replayed.search.status != verify::Search::Status::Unknown || (!is_retyped && !has_views)) return replayed;
  // The statement may need the date that was guessed, and few rows may get through its views.
  Replayed simpler = replay_with(context, goal, causes, [](const catalog::TablePtr& table, const ast::QualifiedName&) {
    if (table->kind != catalog::Table::Kind::View) return table;
    const auto stored = std::make_shared<catalog::Table>(*table);
    stored->kind = catalog::Table::Kind::Table;
    stored->contents = {};
    return catalog::TablePtr(stored);
  });
  simpler.is_of_views = has_views;
  return simpler.witness ? simpler : replayed;
}

bool may_be_cleared(const Context& context) {
  for (const auto& [name, text] : context.script().outline().settings) {
    const auto says = [&](std::string_view word) { return syntax::find_word(text, word) != std::string_view::npos; };
    if (name.ends_with("_hook") &&
        (says("delete") || says("truncate") || (name == "pre_hook" && text.find("{{") != std::string::npos)))
      return true;
  }
  return std::ranges::any_of(context.script().statements(), [](const syntax::FoundStatement& each) {
    return each.kind == syntax::StatementKind::Delete || each.kind == syntax::StatementKind::Truncate;
  });
}

void show_drift(Replayed replayed, std::string outcome, Finding& finding) {
  if (replayed.witness) replayed.witness->outcome = std::move(outcome);
  finding.witness = std::move(replayed.witness);
}

bool follows_a_slice(const Context& context, const plan::Expr& range) {
  const std::optional<analysis::Bound> bound = analysis::as_bound(range);
  if (!bound || plan::is_equality(bound->op)) return false;
  const analysis::TimeValue stored = analysis::time_value(context.lineage(), *bound->subject);
  const std::optional<analysis::Grain> edge = analysis::time_value(context.lineage(), *bound->values[0]).grain;
  // A month's first day lies before a bound in that month, whichever of its rows the source reads.
  if (stored.grain && edge && !analysis::falls_on(*edge, *stored.grain) && *stored.grain > analysis::Grain::Hour)
    return false;
  const std::string_view limit = bound->values[0]->span.text();
  const std::vector<analysis::Slice>& slices = context.slices().all();
  const auto is_of_change = [&](const analysis::Slice& slice) {
    return !stored.shares_column(slice.time) && analysis::names_change_time(slice.column_name());
  };
  if (std::ranges::any_of(slices, is_of_change)) return false;
  // A model's filter may stand where it is not seen as a slice, such as in the argument of a table function.
  if (context.found().derived && context.merge().source_span.text().find(limit) != std::string_view::npos) return true;
  return std::ranges::any_of(slices, [&](const analysis::Slice& slice) {
    return slice.bound->span.text() == limit || (!stored.shares_column(slice.time) && !slice.reads_target);
  });
}

}  // namespace mergelint::lint
