#include <fmt/format.h>

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/copies.hpp"
#include "analysis/names.hpp"
#include "analysis/naming_hints.hpp"
#include "analysis/source_shape.hpp"
#include "analysis/time_grain.hpp"
#include "lint/row_faults.hpp"
#include "lint/spelling.hpp"
#include "lint/witness.hpp"
#include "plan/walk.hpp"
#include "text/ranges.hpp"
#include "value/aggregate.hpp"

namespace mergelint::rules::matched_rows_stay_stale {
namespace {

/// Whether the value is a count, a sum or an average, which late rows change.
bool is_measure(const analysis::Lineage& lineage, const plan::Expr& value, int depth = 0) {
  constexpr int deepest = 8;
  return std::ranges::any_of(lineage.origins(value), [&](const analysis::Origin& origin) {
    if (origin.kind != analysis::Origin::Kind::Computed) return false;
    if (!origin.value)
      return analysis::is_call_of(lineage.call_of(origin), Agg::Count, Agg::CountIf, Agg::Sum, Agg::Avg);
    const auto reads_measure = [&](const plan::Expr* column) { return is_measure(lineage, *column, depth + 1); };
    return depth < deepest && std::ranges::any_of(analysis::exprs_of<plan::ColumnRef>(*origin.value), reads_measure);
  });
}

void check(const lint::Context& context, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  const std::vector<size_t> inserts = analysis::insert_clauses(merge);
  const std::vector<size_t> deletes =
      analysis::clauses_of(merge, plan::Match::NotMatchedBySource, plan::Action::Delete);
  if (inserts.empty() || deletes.empty() || merge.incomplete || analysis::has_clause(merge, plan::Match::Matched) ||
      context.on().keys.empty() || context.on().never)
    return;
  // A row whose hash has changed is deleted and inserted anew.
  const auto is_hash = [&](const analysis::KeyPair& pair) {
    return analysis::names_digest(analysis::name_of(context.statement(), *pair.target));
  };
  if (std::ranges::any_of(context.on().keys, is_hash)) return;
  const analysis::Lineage& lineage = context.lineage();
  // A DELETE that keeps to one period shows a load that is run again to correct that period.
  const bool replaces_period =
      std::ranges::any_of(plan::conjuncts(merge.clauses[deletes[0]].guard), [&](const plan::ExprPtr& condition) {
        const std::optional<analysis::Bound> bound = analysis::as_bound(*condition);
        // One that only has an end purges old rows.
        return bound && !plan::satisfies(bound->op, -1) && analysis::time_value(lineage, *bound->subject).is_time;
      });
  std::vector<const plan::Assignment*> stale = analysis::copies_in(lineage, merge.clauses[inserts[0]]);
  std::erase_if(stale, [&](const plan::Assignment* written) {
    return analysis::reads_column(merge.on, merge.target.scan->columns[written->column]) ||
           !(replaces_period || is_measure(lineage, *written->value));
  });
  if (stale.empty()) return;
  const std::vector<std::string> names =
      transformed(stale, [&](const plan::Assignment* written) { return context.target_column(written->column).name; });
  lint::Finding finding{.message = fmt::format("a second run adds and removes rows of {}, but never corrects {}",
                                               lint::target_name(context), analysis::listed(names)),
                        .span = merge.clauses[deletes[0]].head,
                        .label = "this makes the table follow the source, yet no clause takes a row that both have",
                        .help = fmt::format("add a WHEN MATCHED clause that updates {}", analysis::listed(names))};
  const verify::Search search =
      lint::show_rows(context, lint::changed_goal(context, std::nullopt, stale[0]->column, stale[0]->value),
                      fmt::format("The row keeps its old {}.", names[0]), finding);
  if (!lint::is_refuted(search)) findings.push_back(std::move(finding));
}

}  // namespace

extern const lint::Rule rule{
    .name = "matched-rows-stay-stale",
    .summary = "a MERGE inserts and deletes to follow a period or a source of totals, and never updates",
    .check = check,
};

}  // namespace mergelint::rules::matched_rows_stay_stale
