#include <fmt/format.h>

#include <algorithm>

#include "analysis/nullability.hpp"
#include "lint/row_faults.hpp"
#include "lint/spelling.hpp"
#include "lint/witness.hpp"
#include "syntax/ast/ast.hpp"
#include "text/ascii.hpp"

namespace mergelint::rules::null_in_required_column {
namespace {

using Kind = analysis::Nullness::Kind;

/// The run stops on a constraint, and the clause had a row for which the join made the value NULL.
verify::Goal rejected_goal(const lint::Context& context, size_t clause, const plan::ExprPtr& value) {
  const auto holds = [clause, value, inputs = context.lineage().known_columns(*value)](verify::Trial& trial) {
    const verify::Run& run = trial.first();
    if (!run.failed_with(ErrorCode::Constraint) || !lint::is_filled_in(trial, inputs)) return false;
    const auto updates_to_null = [&](const lint::TrialRow& row) {
      return row.clause == clause && row.value(*value).is_null();
    };
    return lint::any_match(trial, updates_to_null) ||
           std::ranges::any_of(lint::rows_inserted(run, clause),
                               [&](engine::Row row) { return trial.value(*value, {}, row).is_null(); });
  };
  return {.holds = holds, .clauses = {clause}, .about = {value}, .budget = lint::short_search};
}

/// The value as written: in the clause, or for an INSERT ... SELECT in the select list.
Span place_of(const lint::Context& context, const plan::Clause& clause, const plan::Expr& value) {
  const auto* column = value.as<plan::ColumnRef>();
  const Span item = column && context.found().is_other_form() ? context.column(column->id).span : Span();
  if (item && context.found().span.contains(item) && context.merge().form != LoadForm::UpdateFrom) return item;
  return value.span ? value.span : clause.head;
}

/// Whether a required foreign key in the source leads to a table that the value comes from, so that the join finds it.
bool has_parent_always(const lint::Context& context, const plan::Expr& value) {
  const std::vector<analysis::Origin> origins = context.lineage().origins(value);
  const auto leads_there = [&](const catalog::Column& column) {
    return column.not_null && !column.parent.empty() &&
           std::ranges::any_of(origins, [&](const analysis::Origin& origin) {
             return origin.table && origin.table->id.substr(origin.table->id.rfind('.') + 1) == column.parent;
           });
  };
  return std::ranges::any_of(context.source_scans(), [&](const plan::Rel* scan) {
    return std::ranges::any_of(scan->as<plan::Scan>()->table->columns, leads_there);
  });
}

/// Oracle's DEFAULT ON NULL.
bool defaults_on_null(const catalog::Column& column) {
  if (!column.default_value) return false;
  const std::string before = to_lower(trim(column.origin.through(column.default_value->span.start()).text()));
  return before.ends_with("on null");
}

void check(const lint::Context& context, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  const catalog::Table& table = context.target();
  for (size_t i = merge.clauses.size(); i-- > 0;) {
    for (const plan::Assignment& written : merge.clauses[i].assignments) {
      if (written.defaulted || analysis::not_null_trust(table, written.column) != catalog::Trust::Enforced) continue;
      const analysis::Nullness nullness = context.nullability().of(*written.value);
      if (nullness.kind != Kind::OuterJoin || has_parent_always(context, *written.value) ||
          defaults_on_null(table.columns[written.column]))
        continue;
      const verify::Search search = lint::find_witness(context, rejected_goal(context, i, written.value));
      if (!search.found()) continue;
      const catalog::Column& column = table.columns[written.column];
      return findings.push_back(
          {.severity = lint::Severity::Info,
           .message =
               fmt::format("one row that an outer join does not match stops the load, since {} of {} is NOT NULL",
                           column.name, lint::target_name(context)),
           .span = place_of(context, merge.clauses[i], *written.value),
           .label = "NULL where the join finds nothing",
           .notes = {{"this join keeps the rows that have no match", nullness.origin}, {"the column", column.origin}},
           .help = "give such rows a value with COALESCE, or leave them out with an inner join",
           .witness = lint::make_witness(context, search, lint::stops_here(context, *search.first.result.error),
                                         lint::Shows::Input)});
    }
  }
}

}  // namespace

extern const lint::Rule rule{
    .name = "null-in-required-column",
    .level = lint::Severity::Info,
    .summary = "a value from an outer join is stored in a NOT NULL column",
    .check = check,
};

}  // namespace mergelint::rules::null_in_required_column
