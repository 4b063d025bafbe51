#include <fmt/format.h>

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/expression.hpp"
#include "analysis/names.hpp"
#include "analysis/naming_hints.hpp"
#include "analysis/old_rows.hpp"
#include "analysis/on_condition.hpp"
#include "analysis/source_shape.hpp"
#include "lint/facts.hpp"
#include "lint/replay.hpp"
#include "lint/row_faults.hpp"
#include "lint/spelling.hpp"
#include "lint/variables.hpp"
#include "lint/witness.hpp"
#include "plan/walk.hpp"
#include "text/ascii.hpp"

namespace mergelint::rules::filter_in_on {
namespace {

using analysis::Hint;
using plan::Expr;
using plan::ExprPtr;

/// How many pairs of a filter and an INSERT are examined. Each may take a witness search.
constexpr size_t most_suspects = 64;

/// Whether the UPDATE sets only columns that ON tests, as one that closes a version of a row does.
bool only_retires(const plan::Merge& merge, const plan::Clause& update) {
  const std::vector<size_t> tested = analysis::target_columns_read(*merge.on, merge);
  return std::ranges::all_of(update.assignments,
                             [&](const plan::Assignment& set) { return std::ranges::count(tested, set.column) > 0; });
}

/// Whether the filter tests a column such as `is_current`, so that ON is meant to skip old versions.
bool tests_live_flag(const lint::Context& context, const Expr& filter) {
  const plan::Merge& merge = context.merge();
  return std::ranges::any_of(analysis::target_columns_read(filter, merge), [&](size_t column) {
    const std::string& name = context.target_column(column).name;
    const bool is_end = analysis::names_version_end(name) != Hint::None;
    const std::optional<analysis::Bound> bound = analysis::as_bound(filter);
    const bool is_flag = filter.as<plan::IsNull>() || (bound && bound->values[0]->type.kind == TypeKind::Boolean);
    const auto retires = [&](const plan::Clause& clause) {
      const plan::Assignment* set =
          clause.action == plan::Action::Update ? analysis::assignment_to(clause, column) : nullptr;
      return set && (is_end || plan::constant_value(*set->value, context.dialect()) ||
                     (is_flag && only_retires(merge, clause)));
    };
    return analysis::names_live_flag(name) == Hint::Strong || analysis::names_version_end(name) == Hint::Strong ||
           (is_end && filter.as<plan::IsNull>()) || std::ranges::any_of(merge.clauses, retires);
  });
}

struct Suspect {
  ExprPtr filter;
  size_t insert = 0;
  /// The filter, with the values that the INSERT writes in place of the target's columns.
  ExprPtr stored;
  /// Where the filter bounds a time: the scan that brings rows from before the bound, if one is known.
  const plan::Rel* old_rows = nullptr;
};

const plan::Rel* old_rows_for(const lint::Context& context, const Expr& stored) {
  const std::optional<analysis::Bound> bound = analysis::as_bound(stored);
  if (!bound || plan::is_equality(bound->op) || !analysis::reads_clock(*bound->values[0])) return nullptr;
  return analysis::scan_of_old_rows(context.lineage(), context.slices(), *bound->subject);
}

bool is_implied(const lint::Context& context, const Suspect& suspect) {
  analysis::Conditions premises = lint::conditions_in_clause(context, suspect.insert);
  for (const analysis::KeyPair& pair : context.on().keys) {
    if (!pair.null_safe) premises.push_back(analysis::null_test(pair.source, true));
  }
  return analysis::implies(std::move(premises), suspect.stored, context.dialect());
}

/// Whether the filter has a subquery on the relation in which dbt holds the model's new rows, or on an unknown one.
bool may_read_batch(const Expr& filter) {
  const auto is_batch = [](const plan::Scan& scan) {
    return to_lower(scan.table->name).find("__dbt_tmp") != std::string::npos ||
           analysis::names_placeholder(scan.table->name);
  };
  return plan::has_node<plan::Scan>(filter, is_batch);
}

/// The conjuncts of ON that read one side, and that may be at fault.
std::vector<ExprPtr> suspect_filters(const lint::Context& context) {
  std::vector<ExprPtr> filters = context.on().target_filters;
  // In a history load, a source filter keeps rows from matching on purpose, to insert them as new versions.
  if (!context.on().source_filters.empty() && context.closings().empty())
    filters = analysis::both(filters, context.on().source_filters);
  if (filters.size() > most_suspects) filters.resize(most_suspects);
  std::erase_if(filters, [&](const ExprPtr& filter) {
    const std::optional<analysis::Equality> equality = analysis::as_equality(*filter);
    const bool is_mistyped_key = equality && plan::same_expr(*equality->left, *equality->right);
    return is_mistyped_key || tests_live_flag(context, *filter) || lint::has_open_parameter(context, *filter) ||
           may_read_batch(*filter);
  });
  return filters;
}

std::vector<Suspect> suspects(const lint::Context& context) {
  const plan::Merge& merge = context.merge();
  const auto is_open = [&](const Expr& condition) { return lint::has_open_parameter(context, condition); };
  std::vector<Suspect> found;
  size_t weighed = 0;
  for (const ExprPtr& filter : suspect_filters(context)) {
    for (const size_t insert : analysis::insert_clauses(merge)) {
      if (++weighed > most_suspects) return found;
      Suspect suspect{filter, insert, analysis::on_inserted_row(merge, merge.clauses[insert], filter)};
      if (!suspect.stored || is_open(*suspect.stored) || is_implied(context, suspect)) continue;
      suspect.old_rows = old_rows_for(context, *suspect.stored);
      if (!suspect.old_rows && lint::follows_a_slice(context, *suspect.stored)) continue;
      if (!analysis::is_filtered_by(context.lineage(), *suspect.stored, is_open)) found.push_back(suspect);
    }
  }
  return found;
}

/// Looks for a row that is inserted only because the filter hid its match, and that fails the filter itself.
verify::Goal second_row_goal(const analysis::OnCondition& on, const Suspect& suspect) {
  const auto holds = [&](verify::Trial& trial) {
    const verify::Run& run = trial.first();
    // A filter that is NULL counts as failed only if the INSERT always makes it so: any column might be NULL.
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

/// Whether to report without a witness: only if no condition that we cannot follow may imply the filter.
bool needs_no_witness(const lint::Context& context, const Suspect& suspect) {
  const auto is_any = [](const Expr& condition) {
    return !analysis::as_equality(condition) || analysis::as_bound(condition);
  };
  if (suspect.old_rows) return true;
  return !plan::has_node<plan::Subquery>(*suspect.filter) && !plan::has_node<plan::Opaque>(*suspect.stored) &&
         !analysis::is_filtered_by(context.lineage(), *suspect.stored, is_any);
}

/// Whether a watermark keeps each row from being read twice, so that no row comes for a match that a filter hides.
bool reads_only_new_rows(const lint::Context& context) {
  if (!context.found().derived || !analysis::source_reads_target(context.merge())) return false;
  const bool is_changing = std::ranges::any_of(context.slices().all(), [](const analysis::Slice& slice) {
    return analysis::names_change_time(slice.column_name());
  });
  return !lint::replay(context, {.drift = verify::Drift::ExtraRows, .changed_rows = is_changing, .budget = 150})
              .witness;
}

/// `team_id > 0` holds of every id, and is there to satisfy a required partition filter.
bool passes_every_id(const lint::Context& context, const Expr& filter) {
  const std::optional<analysis::Bound> bound = analysis::as_bound(filter);
  return bound && (bound->op == plan::CompareOp::Greater || bound->op == plan::CompareOp::GreaterOrEqual) &&
         plan::constant_value(analysis::without_casts(*bound->values[0]), context.dialect()) == Value::integer(0) &&
         analysis::names_identifier(analysis::name_of(context.statement(), *bound->subject));
}

std::string second_row_message(const lint::Context& context) {
  return fmt::format("{} turns an update of {} into a second row",
                     lint::in_own_terms(context, "a filter in ON", "a predicate"), lint::target_name(context));
}

std::string help_for(const lint::Context& context, const Suspect& suspect, bool of_target) {
  if (context.found().derived)
    return "give the model the same range, or take the condition out of incremental_predicates";
  if (!of_target) return "move the condition into the source's WHERE, or to WHEN MATCHED AND";
  if (plan::constant_value(*suspect.stored, context.dialect()))
    return "no row that the INSERT writes passes this: correct the value there, or the condition";
  return "move the condition to WHEN MATCHED AND, or give the source the same filter";
}

/// A filter that each new row passes still hides the old one, if the column has another value for the same key later.
void check_moving_column(const lint::Context& context, const ExprPtr& filter, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  const analysis::Lineage& lineage = context.lineage();
  const std::optional<analysis::Bound> bound = analysis::as_bound(*filter);
  const std::vector<size_t> columns = analysis::target_columns_read(*filter, merge);
  if (!bound || columns.size() != 1 || !analysis::reads_clock(*bound->values[0]) || plan::is_equality(bound->op))
    return;
  const ExprPtr stored = plan::carried_value(context.statement(), merge, columns[0]);
  if (!stored) return;
  const catalog::Column& column = context.target_column(columns[0]);
  const analysis::TimeValue time = analysis::time_value(lineage, *stored);
  const bool is_picked =
      time.is_aggregated || std::ranges::any_of(context.deduplications(), [&](const auto& each) {
        return each.first_order() && analysis::time_value(lineage, *each.first_order()->value).shares_column(time);
      });
  if (time.columns.empty() || !(is_picked || analysis::names_change_time(column.name))) return;
  const std::optional<analysis::Grain> bucket = analysis::bucket_of(lineage, time, context.on().source_key());
  const std::optional<analysis::Grain> edge = analysis::time_value(lineage, *bound->values[0]).grain;
  if (!bucket || (*bucket != analysis::Grain::Instant && (!edge || analysis::falls_on(*edge, *bucket)))) return;
  lint::Replayed replayed =
      lint::replay(context, {.drift = verify::Drift::ExtraRows, .columns = {column.key}, .changed_rows = !is_picked});
  if (!replayed.witness) return;
  lint::Finding& finding = findings.emplace_back(lint::Finding{
      .message = second_row_message(context),
      .span = filter->span,
      .label = fmt::format("{} moves on, so the stored row may lie outside this when its key comes again", column.name),
      .help = fmt::format("remove {}, or bound a column that never changes for a key",
                          lint::in_own_terms(context, "the condition", "it from incremental_predicates"))});
  lint::show_drift(std::move(replayed), "The second run leaves the old row, and inserts its key again.", finding);
}

void check(const lint::Context& context, lint::Findings& findings) {
  const analysis::OnCondition& on = context.on();
  if (on.never || on.keys.empty() || context.merge().form == LoadForm::Snapshot) return;
  for (const Suspect& suspect : suspects(context)) {
    if (reads_only_new_rows(context)) continue;
    const verify::Search search = lint::find_witness(context, second_row_goal(on, suspect));
    if (lint::is_refuted(search) || (!search.found() && !needs_no_witness(context, suspect))) continue;
    const bool of_target = std::ranges::count(on.target_filters, suspect.filter) > 0;
    lint::Finding& finding = findings.emplace_back(
        lint::Finding{.message = second_row_message(context),
                      .span = suspect.filter->span,
                      .label = of_target ? "a target row outside this is not seen, so its source row is inserted"
                                         : "a source row outside this is not matched, so it is inserted",
                      .help = help_for(context, suspect, of_target)});
    if (passes_every_id(context, *suspect.filter)) finding.severity = lint::Severity::Info;
    if (suspect.old_rows && !context.slices().all().empty())
      finding.notes.push_back({"older rows are read from here", suspect.old_rows->span});
    const std::string outcome = lint::outcome_of(context, search, "leaves the old row, and inserts its key again.");
    finding.witness = lint::make_witness(context, search, outcome);
    return;
  }
  for (const ExprPtr& filter : suspect_filters(context)) {
    if (findings.empty() && std::ranges::count(on.target_filters, filter) > 0)
      check_moving_column(context, filter, findings);
  }
}

}  // namespace

extern const lint::Rule rule{
    .name = "filter-in-on",
    .summary = "a condition on one side in ON turns an update into a second row",
    .check = check,
    .takes_replacing_loads = true,
};

}  // namespace mergelint::rules::filter_in_on
