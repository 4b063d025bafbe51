#include <fmt/format.h>

#include "analysis/clauses.hpp"
#include "analysis/names.hpp"
#include "lint/row_faults.hpp"
#include "lint/witness.hpp"
#include "text/ascii.hpp"
#include "text/ranges.hpp"
#include "text/source_file.hpp"

namespace mergelint::rules::swapped_columns {
namespace {

using analysis::Swap;

verify::Goal misplaced_goal(size_t clause, const Swap& swap) {
  const std::vector<plan::ExprPtr> values =
      transformed(swap, [](const plan::Assignment* written) { return written->value; });
  const auto differ = [values](const lint::TrialRow& row) {
    const Value first = row.value(*values[0]);
    const Value second = row.value(*values[1]);
    return !first.is_null() && !second.is_null() && first != second;
  };
  return lint::inserted_goal(clause, values, differ, lint::short_search / 2);
}

/// Edits that move each swapped value to the column that has its name.
std::vector<Replacement> put_in_order(const Swap& swap) {
  std::vector<Replacement> moves;
  moves.reserve(swap.size());
  for (size_t i = 0; i < swap.size(); ++i) {
    moves.push_back({swap[(i + 1) % swap.size()]->value->span, std::string(swap[i]->value->span.text())});
  }
  return moves;
}

void report(const lint::Context& context, size_t index, const Swap& swap, lint::Findings& findings) {
  const plan::Clause& clause = context.merge().clauses[index];
  const std::vector<std::string> names = transformed(
      swap, [&](const plan::Assignment* written) { return context.target().columns[written->column].name; });

  lint::Finding finding{.message = fmt::format("the INSERT puts {} in each other's columns", analysis::listed(names)),
                        .span = clause.shorthand ? clause.head : swap[0]->value->span,
                        .label = fmt::format("{} goes into {}", names[1], names[0]),
                        .help = clause.shorthand
                                    ? "this form pairs columns by position: name the columns and their values"
                                    : "put the values in the order of the columns"};
  // No witness is needed: swapped values of different types may only ever fail to convert.
  const verify::Search search =
      lint::show_rows(context, misplaced_goal(index, swap),
                      fmt::format("{} pairs values with columns by position, not by name.", context.engine()), finding);
  if (!clause.shorthand) lint::offer_fix(context, search, "put the values in order", put_in_order(swap), finding);
  findings.push_back(std::move(finding));
}

/// A migration's rollback runs on the tables of its own time, not on today's.
bool is_rollback(const lint::Context& context) {
  return to_lower(context.found().keyword.place().file->path()).ends_with("down.sql");
}

void check(const lint::Context& context, lint::Findings& findings) {
  for (const size_t index : analysis::insert_clauses(context.merge())) {
    const plan::Clause& clause = context.merge().clauses[index];
    const bool order_is_from_ddl = clause.column_list == plan::Clause::ColumnList::Omitted;
    if (order_is_from_ddl && (context.target().uncertain || is_rollback(context))) continue;
    for (const Swap& swap : analysis::swapped_columns(context.statement(), clause))
      report(context, index, swap, findings);
  }
}

}  // namespace

extern const lint::Rule rule{
    .name = "swapped-columns",
    .summary = "an INSERT's values are its own columns in another order",
    .check = check,
};

}  // namespace mergelint::rules::swapped_columns
