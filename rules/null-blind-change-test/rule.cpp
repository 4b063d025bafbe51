#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/clauses.hpp"
#include "analysis/expression.hpp"
#include "analysis/names.hpp"
#include "analysis/naming_hints.hpp"
#include "analysis/nullability.hpp"
#include "analysis/on_condition.hpp"
#include "dialect/conditions.hpp"
#include "lint/new_sql.hpp"
#include "lint/row_faults.hpp"
#include "lint/spelling.hpp"
#include "lint/witness.hpp"
#include "plan/walk.hpp"
#include "value/function.hpp"

namespace mergelint::rules::null_blind_change_test {
namespace {

using analysis::Side;
using plan::CompareOp;
using plan::Expr;
using plan::ExprPtr;
using Kind = analysis::Nullness::Kind;

struct ChangeTest : analysis::ChangeTest {
  /// DDL or the source's shape shows that a side can be NULL.
  bool known = false;
};

/// Whether the value is NULL whenever one of its columns is.
bool passes_null_on(const Expr& value) {
  return !plan::any_expr(value, [](const Expr& part) {
    const auto* call = part.as<plan::Call>();
    if (call) return !call->function->strict || call->function->has(Digests);
    return !part.as<plan::ColumnRef>() && !part.as<plan::Cast>() && !part.as<plan::Constant>();
  });
}

bool is_digest(const lint::Context& context, const Expr& value) {
  const auto digests = [](const Expr& part) {
    const auto* opaque = part.as<plan::Opaque>();
    return analysis::has_trait(part, Digests) || (opaque && analysis::names_digest(opaque->name));
  };
  return analysis::names_digest(analysis::name_of(context.statement(), value)) ||
         std::ranges::any_of(context.lineage().origins(value), [&](const analysis::Origin& origin) {
           return origin.value && plan::any_expr(*origin.value, digests);
         });
}

/// The columns whose NULLs some MATCHED guard handles.
std::set<plan::ColumnId> handled_nulls(const plan::Merge& merge) {
  std::set<plan::ColumnId> columns;
  const auto note = [&](const Expr& part) {
    const auto* compare = part.as<plan::Compare>();
    if ((compare && plan::is_null_safe(compare->op)) || part.as<plan::IsNull>() || part.as<plan::Coalesce>())
      std::ranges::copy(plan::columns_read(part), std::inserter(columns, columns.end()));
  };
  for (const plan::Clause& clause : merge.clauses) {
    if (clause.match == plan::Match::Matched && clause.guard) plan::walk(*clause.guard, {.expr = note});
  }
  return columns;
}

bool is_seen_to(const lint::Context& context, const ChangeTest& test) {
  const std::set<plan::ColumnId>& seen_to = context.once([&] { return handled_nulls(context.merge()); });
  return std::ranges::any_of(plan::columns_read(*test.comparison),
                             [&](plan::ColumnId id) { return seen_to.contains(id); });
}

std::vector<ChangeTest> blind_tests(const lint::Context& context, const plan::Clause& clause) {
  const plan::Merge& merge = context.merge();
  std::vector<ChangeTest> tests;
  for (const analysis::ChangeTest& test : analysis::change_tests(clause.guard, merge)) {
    if (!plan::is_null_safe(test.comparison->as<plan::Compare>()->op)) tests.push_back({test});
  }
  if (tests.empty()) return tests;
  const std::vector<plan::ColumnId> matched = analysis::columns_not_null_if(*merge.on);
  const auto nullness = [&](const Expr& value) {
    return std::ranges::includes(matched, plan::columns_read(value)) ? Kind::Never
                                                                     : context.nullability().of(value).kind;
  };
  std::vector<ChangeTest> blind;
  for (ChangeTest& test : tests) {
    if (!passes_null_on(*test.target) || !passes_null_on(*test.source) || is_seen_to(context, test)) continue;
    if (is_digest(context, *test.target) || is_digest(context, *test.source)) continue;
    const Kind worst = std::max(nullness(*test.target), nullness(*test.source));
    // A target that this MERGE fills has the source's NULLs, whatever its own DDL allows.
    const auto inserts_it = [&](size_t insert) {
      const ExprPtr stored = analysis::on_inserted_row(merge, merge.clauses[insert], test.target);
      return stored && analysis::same_value(context.lineage(), analysis::without_casts(*stored),
                                            analysis::without_casts(*test.source));
    };
    test.known = worst > Kind::Unknown && (nullness(*test.source) != Kind::Never ||
                                           std::ranges::none_of(analysis::insert_clauses(merge), inserts_it));
    if (worst != Kind::Never) blind.push_back(std::move(test));
  }
  std::ranges::stable_partition(blind, &ChangeTest::known);
  return blind;
}

/// Looks for a matched pair that differs by a NULL in a tested column, and on which no clause acts.
verify::Goal missed_change_goal(const std::vector<ChangeTest>& tests, size_t clause) {
  verify::Goal goal = lint::matched_goal(std::nullopt, {tests[0].comparison}, [&tests](const lint::TrialRow& row) {
    const auto differs_by_null = [&](const ChangeTest& test) {
      return row.value(*test.target).is_null() != row.value(*test.source).is_null();
    };
    const auto is_unknown = [&](const plan::Clause& any) {
      return any.match == plan::Match::Matched && any.guard && row.value(*any.guard).is_null();
    };
    return std::ranges::any_of(tests, differs_by_null) && std::ranges::any_of(row.trial.merge().clauses, is_unknown);
  });
  goal.clauses = {clause};
  return goal;
}

/// Whether the test stands in one condition with a comparison of the time of change, which moves with any change.
bool is_backed_by_stamp(const lint::Context& context, const plan::Clause& clause, const ChangeTest& test) {
  const auto is_stamp = [&](plan::ColumnId id) {
    const std::string& name = context.column(id).name;
    return analysis::names_change_time(name) && analysis::names_time(name) && analysis::names_audit_column(name);
  };
  const auto compares_stamps = [&](const Expr& part) {
    return part.as<plan::Compare>() && analysis::side_of(part, context.merge()) == Side::Both &&
           std::ranges::all_of(plan::columns_read(part), is_stamp);
  };
  return std::ranges::any_of(plan::conjuncts(clause.guard), [&](const ExprPtr& condition) {
    return plan::any_expr(*condition, [&](const Expr& part) { return &part == test.comparison.get(); }) &&
           plan::any_expr(*condition, compares_stamps);
  });
}

/// Whether all that speaks for a NULL is the DDL of one column, in tables that say NOT NULL of nothing.
bool is_mere_omission(const lint::Context& context, const std::vector<ChangeTest>& tests) {
  const auto is_silent = [&](const ExprPtr& side) {
    return context.nullability().of(*side).kind <= Kind::Allowed &&
           std::ranges::all_of(context.lineage().origins(*side), [](const analysis::Origin& origin) {
             return origin.table && origin.table->keys.empty() &&
                    std::ranges::none_of(origin.table->columns,
                                         [](const auto& each) { return each.not_null.has_value(); });
           });
  };
  return tests.size() == 1 && is_silent(tests[0].target) && is_silent(tests[0].source);
}

void report(const lint::Context& context, size_t clause, const std::vector<ChangeTest>& tests,
            lint::Findings& findings) {
  const verify::Search search = lint::find_witness(context, missed_change_goal(tests, clause));
  if (lint::is_refuted(search)) return;
  std::vector<std::string> names;
  std::vector<Replacement> fix;
  for (const ChangeTest& test : tests) {
    std::string name = analysis::name_of(context.statement(), *test.target);
    if (test.known == tests[0].known && std::ranges::count(names, name) == 0) names.push_back(std::move(name));
    // Without IS DISTINCT FROM there is no fix under NOT: `a = b OR both are NULL` is still NULL if one is.
    const bool negated = test.comparison->as<plan::Compare>()->op == CompareOp::Equal;
    if (negated && !condition_facts(context.dialect()).distinct_from) continue;
    std::ranges::copy(lint::make_null_safe(context, *test.comparison), std::back_inserter(fix));
  }
  const bool is_likely = tests[0].known && !is_mere_omission(context, tests) &&
                         !is_backed_by_stamp(context, context.merge().clauses[clause], tests[0]);
  lint::Finding& finding = findings.emplace_back(
      lint::Finding{.severity = is_likely ? lint::Severity::Warning : lint::Severity::Info,
                    .message = fmt::format("a change to or from NULL in {} does not update {}", analysis::listed(names),
                                           lint::target_name(context)),
                    .span = tests[0].comparison->span,
                    .label = "neither true nor false when one side is NULL",
                    .help = "compare in a way that treats NULL as a value, or declare the columns NOT NULL"});
  const std::string outcome = fmt::format("{} sees no change, and leaves the row as it was.", context.engine());
  finding.witness = lint::make_witness(context, search, outcome, lint::Shows::Input);
  lint::offer_fix(context, search, "treat NULL as a value in the comparison", std::move(fix), finding);
}

void check(const lint::Context& context, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  const std::vector<size_t> updates = analysis::update_clauses(merge);
  // An unconditional UPDATE takes whatever the guards miss.
  if (std::ranges::any_of(updates, [&](size_t i) { return !merge.clauses[i].guard; })) return;
  for (const size_t update : updates) {
    const std::vector<ChangeTest> tests = blind_tests(context, merge.clauses[update]);
    if (!tests.empty()) report(context, update, tests, findings);
  }
}

}  // namespace

extern const lint::Rule rule{
    .name = "null-blind-change-test",
    .summary = "<> guards an UPDATE, and misses changes to or from NULL",
    .check = check,
};

}  // namespace mergelint::rules::null_blind_change_test
