#include <fmt/format.h>

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/expression.hpp"
#include "analysis/source_shape.hpp"
#include "lint/facts.hpp"
#include "lint/witness.hpp"
#include "plan/walk.hpp"
#include "value/function.hpp"

namespace mergelint::rules::update_counted_again {
namespace {

constexpr std::string_view action = "metadata$action";
constexpr std::string_view is_update = "metadata$isupdate";

/// The source's value that the assignment adds to the column's own; else null.
plan::ExprPtr increment_of(const plan::Merge& merge, const plan::Assignment& set) {
  const plan::Expr& sum = analysis::without_casts(*set.value);
  if (!sum.calls(Fn::Add)) return nullptr;
  const std::vector<plan::ExprPtr>& terms = sum.as<plan::Call>()->arguments;
  for (size_t own = 0; own < 2; ++own) {
    if (analysis::target_columns_read(*terms[own], merge) == std::vector{set.column} &&
        analysis::side_of(*terms[own], merge) == analysis::Side::Target &&
        analysis::side_of(*terms[1 - own], merge) == analysis::Side::Source)
      return terms[1 - own];
  }
  return nullptr;
}

/// Whether the statement tells an update or a delete from an insert, other than by keeping the INSERT rows.
bool accounts_for_changes(const plan::Statement& statement) {
  const auto reads = [&](const plan::Expr& part, std::string_view key) {
    const auto* column = part.as<plan::ColumnRef>();
    return column && part.span && statement.columns[column->id].key == key && !part.span.text().ends_with('*');
  };
  size_t other_reads = 0;
  plan::walk(statement, {.expr = [&](const plan::Expr& part) {
               other_reads += reads(part, action) || reads(part, is_update) ? 1 : 0;
               const auto* test = part.as<plan::Compare>();
               const auto* literal = test && reads(*test->left, action) ? test->right->as<plan::Constant>() : nullptr;
               if (literal && literal->value == Value::text(test->op == plan::CompareOp::Equal ? "INSERT" : "DELETE"))
                 --other_reads;
             }});
  const auto weighs = [&](const plan::Expr& part) {
    return part.as<plan::Case>() && plan::any_expr(part, [&](const plan::Expr& inner) { return reads(inner, action); });
  };
  const auto subtracts = [](const plan::Clause& clause) {
    return std::ranges::any_of(clause.assignments,
                               [](const plan::Assignment& set) { return set.value->calls(Fn::Subtract); });
  };
  return other_reads != 0 || plan::any_expr(statement, weighs) ||
         std::ranges::any_of(statement.as<plan::Merge>()->clauses, subtracts);
}

/// Looks for a stream that holds just one update, which changes the total.
verify::Goal one_update_goal(const lint::Context& context, const plan::Rel& scan, const plan::Assignment& set) {
  const catalog::Table& stream = *scan.as<plan::Scan>()->table;
  verify::Goal goal{.about = {set.value}, .values = {Value::boolean(true)}};
  const std::optional<size_t> flag = stream.find_column(is_update);
  if (flag) goal.about.push_back(analysis::reference_to(context.statement(), scan.columns[*flag]));
  goal.holds = [&stream, flag](verify::Trial& trial) {
    const engine::Rows& rows = trial.table(stream.id);
    const verify::Run& run = trial.first();
    return flag && rows.size() == 2 && rows[0][*flag].is_true() && !run.result.error && run.result.updated > 0 &&
           !engine::same_rows(run.before, run.after);
  };
  return goal;
}

void check(const lint::Context& context, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  const std::vector<const plan::Rel*>& scans = context.source_scans();
  const auto scan = std::ranges::find_if(scans, [](const plan::Rel* each) {
    return analysis::feed_of(analysis::table_of(*each)) == analysis::Feed::Stream;
  });
  if (scan == scans.end() || accounts_for_changes(context.statement()) ||
      lint::placement_of(context, **scan) == analysis::Placement::LookedUp)
    return;
  const catalog::Table& stream = analysis::table_of(**scan);
  for (const size_t update : analysis::update_clauses(merge)) {
    for (const plan::Assignment& set : merge.clauses[update].assignments) {
      const plan::ExprPtr increment = increment_of(merge, set);
      if (!increment) continue;
      const std::string& total = context.target_column(set.column).name;
      lint::Finding finding{
          .severity = stream.defined ? lint::Severity::Warning : lint::Severity::Info,
          .message = fmt::format("an update in {} is added to {} again, and nothing is subtracted", stream.name, total),
          .span = set.value->span,
          .label = "the old values of an updated or deleted row stay in this total",
          .help =
              "read all the stream's rows, and sum each with a sign: IFF(METADATA$ACTION = 'INSERT', 1, -1)\n"
              "if its table only ever gets inserts, create the stream with APPEND_ONLY = TRUE"};
      lint::illustrate(context, one_update_goal(context, **scan, set), "One updated row counts as a new one.", finding);
      return findings.push_back(std::move(finding));
    }
  }
}

}  // namespace

extern const lint::Rule rule{
    .name = "update-counted-again",
    .summary = "a running total adds a stream's updates, and never subtracts the old values",
    .check = check,
};

}  // namespace mergelint::rules::update_counted_again
