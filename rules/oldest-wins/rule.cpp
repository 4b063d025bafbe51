#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "analysis/clauses.hpp"
#include "analysis/deduplication.hpp"
#include "analysis/expression.hpp"
#include "analysis/names.hpp"
#include "analysis/naming_hints.hpp"
#include "analysis/source_key.hpp"
#include "analysis/source_shape.hpp"
#include "analysis/time_grain.hpp"
#include "dialect/constructs.hpp"
#include "dialect/semantics.hpp"
#include "lint/facts.hpp"
#include "lint/key_finding.hpp"
#include "lint/new_sql.hpp"
#include "lint/row_faults.hpp"
#include "lint/spelling.hpp"
#include "lint/witness.hpp"
#include "plan/walk.hpp"
#include "syntax/print/style.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/ascii.hpp"
#include "text/fragment.hpp"

namespace mergelint::rules::oldest_wins {
namespace {

using analysis::Deduplication;
using analysis::Side;
using plan::CompareOp;
using plan::ExprPtr;

/// A guard's comparison of the incoming row's version with the stored one.
struct VersionTest {
  size_t clause = 0;
  ExprPtr condition;
  ExprPtr incoming;
  ExprPtr stored;
  bool wants_newer = false;
};

ExprPtr without_default(const ExprPtr& value) {
  const auto* coalesce = value->as<plan::Coalesce>();
  return coalesce ? coalesce->operands.front() : value;
}

void collect(const plan::Merge& merge, size_t clause, const ExprPtr& condition, std::vector<VersionTest>& tests) {
  if (const auto* logical = condition->as<plan::Logical>()) {
    for (const ExprPtr& operand : logical->operands) collect(merge, clause, operand, tests);
  }
  const auto* compare = condition->as<plan::Compare>();
  if (!compare || !analysis::tests_order(compare->op)) return;
  const bool source_first = analysis::side_of(*compare->left, merge) == Side::Source;
  const ExprPtr incoming = without_default(source_first ? compare->left : compare->right);
  const ExprPtr stored = without_default(source_first ? compare->right : compare->left);
  if (analysis::side_of(*incoming, merge) != Side::Source || !analysis::target_column_of(*stored, merge)) return;
  const bool is_greater = compare->op == CompareOp::Greater || compare->op == CompareOp::GreaterOrEqual;
  tests.push_back({clause, condition, incoming, stored, is_greater == source_first});
}

/// The UPDATEs that copy more from the source than one value, as one that keeps a first or last time does not.
std::vector<size_t> overwriting_clauses(const plan::Merge& merge) {
  std::vector<size_t> clauses = analysis::update_clauses(merge);
  std::erase_if(clauses, [&](size_t clause) {
    return std::ranges::count_if(merge.clauses[clause].assignments, [&](const plan::Assignment& set) {
             return analysis::side_of(*set.value, merge) == Side::Source;
           }) < (merge.clauses[clause].guard ? 1 : 2);
  });
  return clauses;
}

/// The deduplications of the key's rows whose first sort key looks like a version.
std::vector<Deduplication> rankings_by_version(const lint::Context& context) {
  std::vector<Deduplication> rankings = context.deduplications();
  std::erase_if(rankings, [&](const Deduplication& each) {
    return !lint::ranks_key_by_version(context, each) ||
           analysis::agreement(context.lineage(), *each.window, each.call->partition_by,
                               {&each.first_order()->value, 1}, analysis::Certainty::Certain)
               .agrees[0];
  });
  return rankings;
}

/// Whether the name is that of the latest change, rather than of the first.
bool names_last_change(const std::string& name) {
  const std::string lower = to_lower(name);
  const auto has = [&](std::string_view word) { return lower.find(word) != std::string::npos; };
  return analysis::names_change_time(name) && analysis::names_version(name) &&
         std::ranges::none_of(std::array{"first", "earliest", "min_", "insert"}, has);
}

/// Looks for two versions of a key, of which the one that is kept updates the target.
verify::Goal older_kept_goal(const lint::Context& context, const Deduplication& ranking) {
  const ExprPtr order = ranking.call->order_by.front().value;
  verify::Goal goal{.about = lint::written_value(context)};
  goal.about.push_back(order);
  const auto stored = goal.about.size() > 1 ? context.lineage().table_columns(*goal.about[0]) : std::nullopt;
  goal.holds = [ranking, read = plan::columns_read(*order), stored](verify::Trial& trial) {
    const engine::Result& result = trial.first().result;
    const bool updates = analysis::has_clause(trial.merge(), plan::Match::Matched);
    if (result.error || (updates ? result.updated : result.inserted) == 0) return false;
    const auto differ = [](const engine::Rows& rows, std::optional<size_t> at) {
      return rows.size() == 2 && at && !rows[0][*at].is_null() && !rows[1][*at].is_null() &&
             rows[0][*at] != rows[1][*at];
    };
    // What is stored shows which of the two was kept, unless it comes from another table.
    const auto shows_which = [&](const analysis::Origin& column) {
      const engine::Rows& rows = trial.table(column.table->id);
      return rows.size() < 2 || differ(rows, column.position);
    };
    const engine::Rows rows = trial.rows(*ranking.window);
    const auto is_ordered_by = [&](plan::ColumnId id) {
      return differ(rows, plan::find_position(ranking.window->columns, id));
    };
    return differ(rows, ranking.position) && std::ranges::any_of(read, is_ordered_by) &&
           (!stored || stored->empty() || std::ranges::any_of(*stored, shows_which));
  };
  return goal;
}

std::vector<Replacement> make_descending(const lint::Context& context, Span order) {
  if (!order || !context.found().span.contains(order)) return {};
  syntax::Scanner scanner({order.fragment, order.end, order.fragment->whole().end}, context.dialect());
  const syntax::Token next = scanner.next();
  const bool says_asc = next.spells("asc");
  const bool places_nulls = (says_asc ? scanner.next() : next).spells("nulls");
  const std::string words = syntax::in_case_of(
      context.found().keyword, !places_nulls && nulls_sort_first(context.dialect(), true) ? "DESC NULLS LAST" : "DESC",
      context.dialect());
  return {says_asc ? Replacement{next.span, words} : Replacement{order.finish(), " " + words}};
}

/// `sign` says why the newest row is meant, and `is_sure` whether it leaves no doubt.
lint::Finding ascending_ranking(const lint::Context& context, const Deduplication& ranking, lint::Finding::Note sign,
                                bool is_sure) {
  const plan::Expr& order = *ranking.call->order_by.front().value;
  const std::string name = analysis::name_of(context.statement(), order);
  lint::Finding finding{
      .severity = is_sure ? lint::Severity::Warning : lint::Severity::Info,
      .message = fmt::format("the deduplication keeps each key's oldest row, but {} is meant to get the newest",
                             lint::target_name(context)),
      .help = fmt::format("order by {} DESC", name)};
  lint::point_at(context, order.span, fmt::format("ascending, so the least {} gets number 1", name), finding);
  finding.notes.push_back(std::move(sign));
  const verify::Search search =
      lint::show_rows(context, older_kept_goal(context, ranking), "The newer row is dropped.", finding);
  if (is_sure) lint::offer_fix(context, search, finding.help, make_descending(context, order.span), finding);
  return finding;
}

/// The name of the CTE that numbers the rows, if it says that they are the newest; else empty.
std::string name_of_newest(const lint::Context& context, const Deduplication& ranking) {
  std::string name;
  for (const plan::Rel* rel : analysis::rels_of<plan::Shared>(*context.merge().source)) {
    const plan::Definition& cte = *rel->as<plan::Shared>()->definition;
    if (cte.kind != plan::Definition::Kind::Cte || !analysis::names_newest(cte.name)) continue;
    const plan::Rel* part = cte.query.get();
    while (part->as<plan::Project>() || part->as<plan::Filter>())
      part = (part->as<plan::Project>() ? part->as<plan::Project>()->input : part->as<plan::Filter>()->input).get();
    if (part == ranking.window) name = cte.name;
  }
  return name;
}

/// Reports the ascending rankings in CTEs that are named for the newest row. Returns whether there was one.
bool check_names(const lint::Context& context, lint::Findings& findings) {
  for (const Deduplication& ranking : context.deduplications()) {
    if (ranking.call->order_by.size() != 1 || ranking.call->order_by.front().descending) continue;
    const plan::Expr& order = *ranking.call->order_by.front().value;
    const std::string name = name_of_newest(context, ranking);
    if (name.empty() || !order.as<plan::ColumnRef>() ||
        analysis::names_duration(analysis::name_of(context.statement(), order)) ||
        !analysis::time_value(context.lineage(), order).is_time)
      continue;
    findings.push_back(ascending_ranking(context, ranking, {fmt::format("the result is called {}", name)}, true));
    return true;
  }
  return false;
}

lint::Finding reversed_guard(const lint::Context& context, const VersionTest& test) {
  lint::Finding finding{
      .message = fmt::format("only an older row can update {}, and a newer one is ignored", lint::target_name(context)),
      .help = fmt::format("turn the comparison round: {} > {}", lint::excerpt(test.incoming->span),
                          lint::excerpt(test.stored->span))};
  lint::point_at(context, test.condition->span, "true where the stored row is the newer one", finding);
  const auto goes_back = [test](const lint::TrialRow& row) {
    return !row.value(*test.incoming).is_null() && !row.value(*test.stored).is_null() &&
           row.value(*test.incoming) != row.value(*test.stored) && row.value(*test.condition).is_true();
  };
  lint::illustrate(context, lint::matched_goal(test.clause, {test.incoming, test.stored}, goes_back, lint::long_search),
                   "The older row overwrites the newer.", finding);
  return finding;
}

void check(const lint::Context& context, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  if (context.found().is_approximate() || check_names(context, findings)) return;
  const std::vector<size_t> updates = overwriting_clauses(merge);
  if (updates.empty()) return;
  std::vector<VersionTest> tests;
  for (const size_t update : updates) {
    if (merge.clauses[update].guard) collect(merge, update, merge.clauses[update].guard, tests);
  }
  const auto wanting_newer = std::ranges::count(tests, true, &VersionTest::wants_newer);
  // Tests in both directions widen a range, or handle late rows on purpose.
  if (wanting_newer > 0 && static_cast<size_t>(wanting_newer) < tests.size()) return;

  for (const Deduplication& ranking : rankings_by_version(context)) {
    const plan::SortKey& order = ranking.call->order_by.front();
    const auto test = std::ranges::find_if(tests, [&](const VersionTest& each) {
      return analysis::same_value(context.lineage(), *each.incoming, *order.value);
    });
    if (test != tests.end()) {
      if (order.descending && !test->wants_newer) findings.push_back(reversed_guard(context, *test));
      if (!order.descending && test->wants_newer)
        findings.push_back(ascending_ranking(
            context, ranking, {"this guard lets only a newer row through", test->condition->span}, true));
      return;
    }
    if (!order.descending && tests.empty() && names_last_change(analysis::name_of(context.statement(), *order.value)) &&
        lint::placement_of(context, *ranking.window) == analysis::Placement::Direct)
      return findings.push_back(
          ascending_ranking(context, ranking, {"a row of a later batch overwrites it all the same"}, false));
  }
  for (const VersionTest& test : tests) {
    const plan::Assignment* set =
        analysis::assignment_to(merge.clauses[test.clause], *analysis::target_column_of(*test.stored, merge));
    if (!test.wants_newer && set && analysis::share_a_column(*set->value, *test.incoming) &&
        names_last_change(analysis::name_of(context.statement(), *test.stored)))
      return findings.push_back(reversed_guard(context, test));
  }
}

}  // namespace

extern const lint::Rule rule{
    .name = "oldest-wins",
    .summary = "a deduplication or a guard prefers the older of two versions",
    .check = check,
};

}  // namespace mergelint::rules::oldest_wins
