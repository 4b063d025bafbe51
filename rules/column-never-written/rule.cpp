#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/clauses.hpp"
#include "analysis/copies.hpp"
#include "analysis/expression.hpp"
#include "analysis/names.hpp"
#include "lint/row_faults.hpp"
#include "lint/spelling.hpp"
#include "lint/witness.hpp"
#include "plan/walk.hpp"

namespace mergelint::rules::column_never_written {
namespace {

/// The columns that the MERGE reads outside its source, and the target's that it writes.
std::set<plan::ColumnId> columns_touched(const plan::Merge& merge) {
  std::set<plan::ColumnId> used = analysis::columns_used(merge);
  for (const plan::Clause& clause : merge.clauses) {
    for (const plan::Assignment& set : clause.assignments) used.insert(merge.target.scan->columns[set.column]);
  }
  return used;
}

/// Whether the source itself tests, sorts by or computes with the column's value.
bool is_used_within(const lint::Context& context, plan::ColumnId column) {
  const analysis::Lineage& lineage = context.lineage();
  const plan::AggregateCall* own = lineage.call_of(lineage.origins(column).front());
  const auto is_own = [&](plan::ColumnId id) {
    const plan::AggregateCall* call = lineage.call_of(lineage.origins(id).front());
    return call && call->span.text() == own->span.text();
  };
  bool is_used = false;
  plan::walk(*context.merge().source, {.rel = [&](const plan::Rel& rel) {
    plan::for_each_expr(rel, [&](const plan::ExprPtr& value) {
      const bool is_passed_on = rel.as<plan::Project>() && value->as<plan::ColumnRef>();
      is_used = is_used || (!is_passed_on && std::ranges::any_of(plan::columns_read(*value), is_own));
    });
  }});
  return is_used;
}

/// The one column of a long select list that no clause reads, while the INSERT stores each of the others by its name.
std::optional<plan::ColumnId> lone_leftover(const lint::Context& context, const plan::Clause& insert,
                                            const std::set<plan::ColumnId>& used) {
  constexpr size_t long_list = 10;
  const plan::Merge& merge = context.merge();
  const std::vector<plan::Column>& columns = context.statement().columns;
  std::vector<plan::ColumnId> left = merge.source->columns;
  for (const plan::Assignment& written : insert.assignments) {
    const std::optional<plan::ColumnId> copied = analysis::copied_column(*written.value, merge);
    if (copied && columns[*copied].key == context.target_column(written.column).key) std::erase(left, *copied);
  }
  if (merge.source->columns.size() < long_list || left.size() != 1 || used.contains(left[0]) || columns[left[0]].rest)
    return std::nullopt;
  const auto is_aggregated = [&](const analysis::Origin& origin) {
    return origin.rel && origin.rel->as<plan::Group>() && context.lineage().call_of(origin);
  };
  if (!std::ranges::all_of(context.lineage().origins(left[0]), is_aggregated) || is_used_within(context, left[0]))
    return std::nullopt;
  return left[0];
}

void check(const lint::Context& context, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  const catalog::Table& table = context.target();
  const std::vector<size_t> inserts = analysis::insert_clauses(merge);
  if (inserts.empty() || !analysis::lists_all_writes(merge) || table.uncertain || context.found().derived) return;
  const std::set<plan::ColumnId> used = columns_touched(merge);
  if (const std::optional<plan::ColumnId> lone =
          table.open ? lone_leftover(context, merge.clauses[inserts[0]], used) : std::nullopt) {
    const plan::Column& column = context.column(*lone);
    lint::Finding finding{
        .message = fmt::format("the source computes {}, and it is the only one of its {} columns that {} does not get",
                               column.name, merge.source->columns.size(), lint::target_name(context)),
        .span = context.found().span.contains(column.span) ? column.span : merge.clauses[inserts[0]].head,
        .label = "no clause reads this",
        .help = fmt::format("add {} to the INSERT and to any UPDATE, or take it out of the source", column.name)};
    const plan::ExprPtr value = analysis::reference_to(context.statement(), *lone);
    // The trace leaves out a column that no clause reads.
    const auto has_value = [&](const lint::TrialRow& row) {
      const engine::Rows rows = row.trial.rows(*merge.source);
      return rows.size() == 1 && !row.trial.value(*value, {}, rows[0]).is_null();
    };
    lint::show_rows(context, lint::inserted_goal(inserts[0], {value}, has_value),
                    fmt::format("The row is inserted without its {}.", column.name), finding);
    return findings.push_back(std::move(finding));
  }
  const auto is_computed_here = [&](const analysis::Origin& origin) {
    return origin.kind == analysis::Origin::Kind::Computed &&
           context.found().span.contains(origin.value ? origin.value->span : origin.rel->span);
  };
  std::vector<std::string> names;
  Span place;
  for (const plan::ColumnId id : merge.source->columns) {
    const plan::Column& column = context.column(id);
    const std::optional<size_t> own = table.find_column(column.key);
    if (!own || used.contains(id) || used.contains(merge.target.scan->columns[*own]) || table.columns[*own].computed ||
        table.columns[*own].source != catalog::Column::Source::Defined ||
        std::ranges::none_of(context.lineage().origins(id), is_computed_here))
      continue;
    if (names.empty()) place = column.span;
    names.push_back(column.name);
  }
  if (names.empty()) return;
  const std::string list = analysis::listed(names);
  findings.push_back({
      .severity = lint::Severity::Info,
      .message = fmt::format("the source computes {}, which {} has too, but no clause stores {}", list,
                             lint::target_name(context), names.size() == 1 ? "it" : "them"),
      .span = context.found().span.contains(place) ? place : merge.clauses[inserts[0]].head,
      .label = "stays NULL in every row that is inserted",
      .help = fmt::format("add {} to the INSERT, and to any UPDATE", list),
  });
}

}  // namespace

extern const lint::Rule rule{
    .name = "column-never-written",
    .summary = "the source computes a column that the target has, and no clause stores it",
    .check = check,
};

}  // namespace mergelint::rules::column_never_written
