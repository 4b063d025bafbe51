#include "lint/row_faults.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "analysis/expression.hpp"
#include "analysis/source_shape.hpp"
#include "lint/key_finding.hpp"
#include "lint/rewrite.hpp"
#include "lint/witness.hpp"
#include "syntax/outline/merge_text.hpp"

namespace mergelint::lint {
namespace {

bool matches_afterwards(verify::Trial& trial, engine::Row source_row) {
  const engine::Rows& after = trial.first().after;
  for (size_t i = 0; i < after.size(); ++i) {
    if (trial.value(*trial.merge().on, after[i], source_row).is_true()) return true;
  }
  return false;
}

bool end_alike(const verify::Run& a, const verify::Run& b) {
  return a.result.error.has_value() == b.result.error.has_value() && a.result.updated == b.result.updated &&
         engine::same_rows(a.after, b.after);
}

bool mends(const Context& context, const verify::Search& search, const std::vector<Replacement>& replacements) {
  const Rewrite both(context, replacements, {.read_snapshots = true});
  if (both.after().problems.size() > both.before().problems.size()) return false;
  const verify::Goal ends_otherwise{.holds = [&](verify::Trial& trial) {
    return !trial.first().result.error &&
           (trial.outcomes().size() < search.outcomes.size() || !end_alike(trial.first(), search.first) ||
            !end_alike(trial.second(), search.second));
  }};
  return !search.found() || verify::holds_on(both.after(), ends_otherwise, search.example, environment_of(context));
}

}  // namespace

std::vector<engine::Row> rows_inserted(const verify::Run& run, size_t clause) {
  std::vector<engine::Row> rows;
  if (run.result.error && !run.failed_with(ErrorCode::Constraint)) return rows;
  for (const engine::MergeTrace::Unmatched& unmatched : run.trace.unmatched_source) {
    if (unmatched.clause == clause) rows.push_back(run.trace.source[unmatched.row]);
  }
  return rows;
}

bool is_filled_in(verify::Trial& trial, const std::vector<analysis::Origin>& columns) {
  return std::ranges::all_of(columns, [&](const analysis::Origin& column) {
    const engine::Rows& rows = trial.table(column.table->id);
    for (size_t row = 0; row < rows.size(); ++row) {
      if (rows[row][column.position].is_null()) return false;
    }
    return true;
  });
}

bool has_one_row_each(verify::Trial& trial, const std::vector<std::string>& except) {
  return std::ranges::all_of(trial.statement().tables, [&](const catalog::TablePtr& table) {
    return std::ranges::count(except, table->id) > 0 || trial.table(table->id).size() < 2;
  });
}

bool TrialRow::differ(const plan::Expr& a, const plan::Expr& b) const {
  const Value first = value(a);
  const Value second = value(b);
  if (first.is_null() || second.is_null()) return false;
  return family_of(first.kind()) == family_of(second.kind()) ? compare(first, second) != 0
                                                             : to_text(first) != to_text(second);
}

bool any_match(verify::Trial& trial, const RowTest& test) {
  const verify::Run& run = trial.first();
  return std::ranges::any_of(run.trace.pairs, [&](const engine::MergeTrace::Pair& pair) {
    return test({trial, run.before[pair.target_row], run.trace.source[pair.source_row], pair.clause});
  });
}

verify::Goal inserted_goal(size_t clause, std::vector<plan::ExprPtr> about, RowTest test, size_t budget) {
  const auto holds = [clause, passes = std::move(test)](verify::Trial& trial) {
    const auto is_wanted = [&](engine::Row row) { return passes({trial, {}, row, clause}); };
    return !trial.first().result.error && std::ranges::any_of(rows_inserted(trial.first(), clause), is_wanted);
  };
  return {.holds = holds, .clauses = {clause}, .about = std::move(about), .budget = budget};
}

verify::Goal matched_goal(std::optional<size_t> clause, std::vector<plan::ExprPtr> about, RowTest test, size_t budget) {
  const auto holds = [clause, passes = std::move(test)](verify::Trial& trial) {
    const auto is_wanted = [&](const TrialRow& row) { return row.clause == clause && passes(row); };
    return !trial.first().result.error && any_match(trial, is_wanted);
  };
  verify::Goal goal{.holds = holds, .about = std::move(about), .budget = budget};
  if (clause) goal.clauses = {*clause};
  return goal;
}

verify::Goal changed_goal(const Context& context, std::optional<size_t> clause, size_t column,
                          const plan::ExprPtr& value) {
  const plan::ExprPtr stored = target_value(context, column);
  return matched_goal(clause, {stored, value}, [=](const TrialRow& row) { return row.differ(*stored, *value); });
}

plan::ExprPtr target_value(const Context& context, size_t column) {
  return analysis::reference_to(context.statement(), context.merge().target.scan->columns[column]);
}

void excuse_if_set_elsewhere(const Context& context, size_t column, Finding& finding) {
  const std::string& name = context.target_column(column).name;
  const auto sets_it = [&](const syntax::FoundStatement& later) {
    return later.kind == syntax::StatementKind::Update && syntax::mentions(later.span, name) &&
           analysis::may_name(later.objects, context.target());
  };
  if (context.script().has_trigger() ||
      std::ranges::any_of(context.script().statements() | std::views::drop(context.index() + 1), sets_it))
    excuse("a trigger or a later UPDATE may see to it", finding);
}

verify::Goal inserted_again_goal(const Context& context, size_t clause, std::vector<plan::ExprPtr> about,
                                 RowTest test) {
  const bool runs_once = analysis::consumes_stream(context.merge());
  const auto holds = [clause, runs_once, passes = std::move(test)](verify::Trial& trial) {
    if (trial.first().result.error) return false;
    const auto is_stray = [&](engine::Row row) {
      return passes({trial, {}, row, clause}) && !matches_afterwards(trial, row);
    };
    return std::ranges::any_of(rows_inserted(trial.first(), clause), is_stray) &&
           (runs_once || std::ranges::any_of(rows_inserted(trial.second(), clause), is_stray));
  };
  return {.holds = holds, .clauses = {clause}, .about = std::move(about)};
}

std::optional<Witness> inserted_again_witness(const Context& context, const verify::Search& search) {
  const std::string_view engine = context.engine();
  if (analysis::consumes_stream(context.merge())) {
    return make_witness(context, search,
                        fmt::format("{} inserts a row that the next change to it will not match.", engine));
  }
  const std::optional<SqlError>& error = search.second.result.error;
  return make_witness(context, search,
                      error ? fmt::format("{} inserts the row, and stops on the second run: {}", engine, error->what())
                            : fmt::format("{} inserts the row again on every run.", engine),
                      Shows::TwoRuns);
}

bool offer_fix(const Context& context, const verify::Search& search, std::string summary,
               std::vector<Replacement> replacements, Finding& finding) {
  try {
    if (replacements.empty() || !mends(context, search, replacements)) return false;
  } catch (const SqlError&) {
    return false;
  }
  finding.fix = Fix{.summary = std::move(summary), .replacements = std::move(replacements)};
  return true;
}

}  // namespace mergelint::lint
