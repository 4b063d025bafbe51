#include <fmt/format.h>

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/expression.hpp"
#include "analysis/history.hpp"
#include "analysis/known_conditions.hpp"
#include "analysis/naming_hints.hpp"
#include "analysis/on_condition.hpp"
#include "analysis/source_shape.hpp"
#include "lint/new_sql.hpp"
#include "lint/row_faults.hpp"
#include "lint/source_key.hpp"
#include "lint/spelling.hpp"
#include "lint/variables.hpp"
#include "lint/witness.hpp"
#include "plan/walk.hpp"

namespace mergelint::rules {
namespace {

using analysis::Hint;
using plan::Expr;
using plan::ExprPtr;

/// The UPDATE sets nothing but what ON tests: its one job is to take the row out of the live ones.
bool only_retires(const plan::Merge& merge, const plan::Clause& update) {
  const std::vector<size_t> tested = analysis::target_columns_read(*merge.on, merge);
  return std::ranges::all_of(update.assignments,
                             [&](const plan::Assignment& set) { return std::ranges::count(tested, set.column) > 0; });
}

/// ON is meant to see only the live version of a row.
bool tests_live_flag(const lint::Context& context, const Expr& filter) {
  const plan::Merge& merge = context.merge();
  return std::ranges::any_of(analysis::target_columns_read(filter, merge), [&](size_t column) {
    const std::string& name = merge.target.table->columns[column].name;
    const bool is_end = analysis::names_version_end(name) != Hint::None;
    const std::optional<analysis::Bound> bound = analysis::as_bound(filter);
    const bool is_flag = filter.as<plan::IsNull>() || (bound && bound->values[0]->type.kind == TypeKind::Boolean);
    const auto retires = [&](const plan::Clause& clause) {
      const plan::Assignment* set =
          clause.action == plan::Action::Update ? analysis::assignment_to(clause, column) : nullptr;
      return set && (is_end || analysis::constant_value(*set->value, context.dialect()) ||
                     (is_flag && only_retires(merge, clause)));
    };
    return analysis::names_live_flag(name) == Hint::Strong || analysis::names_version_end(name) == Hint::Strong ||
           (is_end && filter.as<plan::IsNull>()) || std::ranges::any_of(merge.clauses, retires);
  });
}

struct Suspect {
  ExprPtr filter;
  size_t insert = 0;
  /// The filter on the row that the INSERT writes.
  ExprPtr stored;
};

bool is_implied(const lint::Context& context, const analysis::OnCondition& on, const Suspect& suspect) {
  const plan::Merge& merge = context.merge();
  analysis::Conditions premises = analysis::known_conditions(context.statement(), *merge.source);
  std::ranges::copy(analysis::conditions_to_reach(merge, suspect.insert, context.dialect()),
                    std::back_inserter(premises));
  for (const analysis::KeyPair& pair : on.keys) {
    if (!pair.null_safe) premises.push_back(analysis::null_test(pair.source, true));
  }
  return analysis::implies(premises, suspect.stored, context.dialect());
}

std::vector<Suspect> suspects(const lint::Context& context, const analysis::OnCondition& on) {
  const plan::Merge& merge = context.merge();
  const analysis::Lineage& lineage = lint::lineage_of(context);
  const auto is_open = [&](const Expr& condition) { return lint::has_open_parameter(context, condition); };
  std::vector<ExprPtr> filters = on.target_filters;
  // A staged source picks the rows that may match, so that the others become new versions.
  if (analysis::closings(context.statement()).empty()) {
    filters.insert(filters.end(), on.source_filters.begin(), on.source_filters.end());
  }
  std::vector<Suspect> found;
  for (const ExprPtr& filter : filters) {
    const std::optional<analysis::Equality> equality = analysis::as_equality(*filter);
    const bool is_mistyped_key = equality && plan::same_expr(*equality->left, *equality->right);
    if (is_mistyped_key || tests_live_flag(context, *filter) || is_open(*filter)) continue;
    for (const size_t insert : analysis::insert_clauses(merge)) {
      const Suspect suspect{filter, insert, analysis::on_inserted_row(merge, merge.clauses[insert], filter)};
      if (!suspect.stored || is_open(*suspect.stored) || is_implied(context, on, suspect)) continue;
      if (!analysis::is_filtered_by(lineage, *suspect.stored, is_open)) found.push_back(suspect);
    }
  }
  return found;
}

/// A row is inserted beside one that only the filter kept it from matching, and is itself outside the filter.
verify::Goal second_row_goal(const analysis::OnCondition& on, const Suspect& suspect) {
  const auto holds = [&](verify::Trial& trial) {
    const verify::Run& run = trial.first();
    // That a column merely may be NULL is no evidence, unless the INSERT leaves it so.
    const auto fails = [&](const Expr& filter, engine::Row target_row, engine::Row source_row) {
      const Value truth = trial.value(filter, target_row, source_row);
      return !truth.is_true() && (!truth.is_null() || analysis::is_fixed(*suspect.stored));
    };
    for (const engine::Row row : lint::rows_inserted(run, suspect.insert)) {
      if (!fails(*suspect.stored, {}, row)) continue;
      for (size_t i = 0; i < run.before.size(); ++i) {
        const auto agrees = [&](const analysis::KeyPair& key) {
          return trial.value(*key.condition, run.before[i], row).is_true();
        };
        if (fails(*suspect.filter, run.before[i], row) && std::ranges::all_of(on.keys, agrees)) return true;
      }
    }
    return false;
  };
  return {.holds = holds, .clauses = {suspect.insert}, .about = {suspect.filter, suspect.stored}};
}

/// Where the executor cannot tell, the finding stands only if nothing that was not understood may imply the filter.
bool stands_alone(const lint::Context& context, const Suspect& suspect) {
  const auto is_any = [](const Expr& condition) {
    return !analysis::as_equality(condition) || analysis::as_bound(condition);
  };
  return !analysis::contains<plan::Subquery>(*suspect.filter) && !analysis::contains<plan::Opaque>(*suspect.stored) &&
         !analysis::is_filtered_by(lint::lineage_of(context), *suspect.stored, is_any);
}

void check(const lint::Context& context, lint::Findings& findings) {
  const analysis::OnCondition on = analysis::read_on(context.merge(), context.dialect());
  if (on.never || on.keys.empty()) return;
  for (const Suspect& suspect : suspects(context, on)) {
    const verify::Search search = lint::find_witness(context, second_row_goal(on, suspect));
    if (lint::is_refuted(search) || (!search.found() && !stands_alone(context, suspect))) continue;
    const bool of_target = std::ranges::count(on.target_filters, suspect.filter) > 0;
    lint::Finding& finding = findings.emplace_back(lint::Finding{
        .message = fmt::format("a filter in ON turns an update of {} into a second row", lint::target_name(context)),
        .span = suspect.filter->span,
        .label = of_target ? "a target row outside this is not seen, so its source row is inserted"
                           : "a source row outside this is not matched, so it is inserted",
        .help = of_target ? "move the condition to WHEN MATCHED AND, or give the source the same filter"
                          : "move the condition into the source's WHERE, or to WHEN MATCHED AND"});
    if (search.found()) {
      const std::optional<SqlError>& error = search.first.result.error;
      const std::string_view engine = engine_name(context.dialect());
      finding.witness =
          lint::make_witness(context, search,
                             error ? fmt::format("{} stops here: {}", engine, error->what())
                                   : fmt::format("{} leaves the old row, and inserts its key again.", engine),
                             {.shows_result = true});
    }
    return;
  }
}

}  // namespace

extern const lint::Rule filter_in_on{
    .name = "filter-in-on",
    .summary = "a condition on one side in ON turns an update into a second row",
    .check = check,
};

}  // namespace mergelint::rules
