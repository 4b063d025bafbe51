#include <fmt/format.h>

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/source_shape.hpp"
#include "lint/new_sql.hpp"
#include "lint/row_faults.hpp"
#include "lint/spelling.hpp"
#include "lint/witness.hpp"
#include "plan/walk.hpp"
#include "text/ascii.hpp"

namespace mergelint::rules::change_test_in_on {
namespace {

using analysis::Side;
using plan::ExprPtr;

/// Whether it compares a target's column with the value that the INSERT stores there, other than for equality.
bool compares_with_stored(const plan::Merge& merge, const plan::Clause& insert, const plan::Expr& part) {
  const auto* negation = part.as<plan::Not>();
  const auto* compare = part.as<plan::Compare>();
  const bool is_strict_test = compare && !plan::satisfies(compare->op, 0);
  if ((!negation && !is_strict_test) || analysis::side_of(part, merge) != Side::Both) return false;
  return std::ranges::any_of(analysis::target_columns_read(part, merge), [&](size_t column) {
    const plan::Assignment* stored = analysis::assignment_to(insert, column);
    return stored && analysis::share_a_column(*stored->value, part);
  });
}

/// Takes the test out of ON, and makes it the guard of the only MATCHED clause.
std::vector<Replacement> move_to_guard(const lint::Context& context, const ExprPtr& test) {
  const plan::Merge& merge = context.merge();
  const std::vector<ExprPtr> all = plan::conjuncts(merge.on);
  const auto own = std::ranges::find(all, test);
  const auto matched = std::ranges::find(merge.clauses, plan::Match::Matched, &plan::Clause::match);
  if (own == all.begin() || own == all.end() ||
      std::ranges::count(merge.clauses, plan::Match::Matched, &plan::Clause::match) != 1)
    return {};
  const Span previous = (*std::prev(own))->span;
  if (!previous || previous.fragment != test->span.fragment || previous.end > test->span.begin ||
      !equals_ignoring_case(trim(Span{previous.fragment, previous.end, test->span.begin}.text()), "and"))
    return {};
  std::vector<Replacement> edits = lint::guard_with(context, static_cast<size_t>(matched - merge.clauses.begin()),
                                                    lint::written_sql(context, *test));
  if (!edits.empty()) edits.push_back({previous.finish().through(test->span), ""});
  return edits;
}

void check_test(const lint::Context& context, size_t insert, const ExprPtr& test, lint::Findings& findings) {
  const std::vector<ExprPtr> key = context.on().source_key();
  // A row with a NULL is inserted again whatever ON tests, so it shows nothing.
  const auto has_no_null = [&](const lint::TrialRow& row) {
    const engine::Rows& after = row.trial.first().after;
    return after.size() == 1 && !row.trial.value(*test, after[0], row.source).is_null() &&
           !row.trial.value(*test, after[0], row.source).is_true() &&
           std::ranges::none_of(key, [&](const ExprPtr& part) { return row.value(*part).is_null(); });
  };
  const verify::Search search =
      lint::find_witness(context, lint::inserted_again_goal(context, insert, {test}, has_no_null));
  // A source that looks at the target may already leave the unchanged rows out.
  if (!search.found() && (lint::is_refuted(search) || analysis::source_reads_target(context.merge()))) return;
  lint::Finding& finding = findings.emplace_back(
      lint::Finding{.message = fmt::format("a row that has not changed does not match, and is inserted into {} again",
                                           lint::target_name(context)),
                    .span = test->span,
                    .label = "false for an unchanged row, which so counts as new",
                    .help = "keep only the key in ON, and move this test to WHEN MATCHED"});
  finding.witness = lint::inserted_again_witness(context, search);
  lint::offer_fix(context, search, "move the test from ON to WHEN MATCHED", move_to_guard(context, test), finding);
}

void check(const lint::Context& context, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  const analysis::OnCondition& on = context.on();
  if (on.keys.empty() || context.found().is_approximate()) return;
  for (const size_t insert : analysis::insert_clauses(merge)) {
    const auto is_change_test = [&](const plan::Expr& part) {
      return compares_with_stored(merge, merge.clauses[insert], part);
    };
    for (const ExprPtr& condition : on.rest) {
      if (findings.empty() && plan::any_expr(*condition, is_change_test))
        check_test(context, insert, condition, findings);
    }
  }
}

}  // namespace

extern const lint::Rule rule{
    .name = "change-test-in-on",
    .summary = "ON tests for a change, so an unchanged row is inserted again",
    .check = check,
};

}  // namespace mergelint::rules::change_test_in_on
