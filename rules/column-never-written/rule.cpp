#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/clauses.hpp"
#include "analysis/copies.hpp"
#include "analysis/names.hpp"
#include "lint/facts.hpp"
#include "lint/spelling.hpp"
#include "plan/walk.hpp"

namespace mergelint::rules::column_never_written {
namespace {

/// The columns that the MERGE reads outside its source, and the target's that it writes.
std::set<plan::ColumnId> columns_used(const plan::Merge& merge) {
  std::set<plan::ColumnId> used;
  const auto note = [&](const plan::ExprPtr& value) {
    if (value) std::ranges::copy(plan::columns_read(*value), std::inserter(used, used.end()));
  };
  note(merge.on);
  for (const plan::Clause& clause : merge.clauses) {
    note(clause.guard);
    for (const plan::Assignment& set : clause.assignments) {
      note(set.value);
      used.insert(merge.target.scan->columns[set.column]);
    }
  }
  return used;
}

void check(const lint::Context& context, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  const catalog::Table& table = *merge.target.table;
  const std::vector<size_t> inserts = analysis::insert_clauses(merge);
  if (inserts.empty() || !analysis::lists_all_writes(merge) || table.uncertain || context.found().derived) return;
  const std::set<plan::ColumnId> used = columns_used(merge);
  const auto is_computed_here = [&](const analysis::Origin& origin) {
    return origin.kind == analysis::Origin::Kind::Computed &&
           context.found().span.contains(origin.value ? origin.value->span : origin.rel->span);
  };
  std::vector<std::string> names;
  Span place;
  for (const plan::ColumnId id : merge.source->columns) {
    const plan::Column& column = context.statement().columns[id];
    const std::optional<size_t> own = table.find_column(column.key);
    if (!own || used.contains(id) || used.contains(merge.target.scan->columns[*own]) || table.columns[*own].computed ||
        table.columns[*own].source != catalog::Column::Source::Defined ||
        std::ranges::none_of(lint::lineage_of(context).origins(id), is_computed_here))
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
    .level = lint::Severity::Info,
    .summary = "the source computes a column that the target has, and no clause stores it",
    .check = check,
};

}  // namespace mergelint::rules::column_never_written
