#include <fmt/format.h>

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/deduplication.hpp"
#include "lint/facts.hpp"
#include "lint/new_sql.hpp"
#include "lint/row_faults.hpp"
#include "lint/spelling.hpp"
#include "lint/witness.hpp"
#include "plan/walk.hpp"

namespace mergelint::rules::stale_overwrite {
namespace {

/// An UPDATE that stores the value by which the source's newest row was chosen.
struct StoredVersion {
  size_t clause = 0;
  const plan::Assignment* assignment = nullptr;
};

bool is_copy_of(const analysis::Lineage& lineage, const plan::Expr& value, const plan::Expr& version) {
  const auto same = [](const analysis::Origin& a, const analysis::Origin& b) {
    const bool varies = a.kind == analysis::Origin::Kind::Column || a.kind == analysis::Origin::Kind::Computed;
    return varies && a.kind == b.kind && a.rel == b.rel && a.position == b.position &&
           (a.value == b.value || (a.value && b.value && plan::same_expr(*a.value, *b.value)));
  };
  return std::ranges::equal(lineage.origins(value), lineage.origins(version), same);
}

/// Whether ON, a guard, an assignment or the source reads the target's version column, and so may check it.
bool reads_stored_version(const lint::Context& context, size_t column) {
  const catalog::Table& target = context.target();
  return plan::has_node<plan::ColumnRef>(context.statement(), [&](const plan::ColumnRef& reference) {
    const auto [rel, position] = context.lineage().producer(reference.id);
    const auto* scan = rel ? rel->as<plan::Scan>() : nullptr;
    const bool named_alike = context.column(reference.id).key == target.columns[column].key;
    return named_alike && (reference.guessed || (scan && scan->table->id == target.id));
  });
}

std::optional<StoredVersion> stored_version(const lint::Context& context, const plan::Expr& version) {
  const plan::Merge& merge = context.merge();
  for (const size_t index : analysis::update_clauses(merge)) {
    for (const plan::Assignment& assignment : merge.clauses[index].assignments) {
      if (is_copy_of(context.lineage(), *assignment.value, version)) return StoredVersion{index, &assignment};
    }
  }
  return std::nullopt;
}

verify::Goal older_wins_goal(const lint::Context& context, StoredVersion stored) {
  const plan::Assignment& set = *stored.assignment;
  const auto is_older = [&set](const lint::TrialRow& row) {
    const Value incoming = row.value(*set.value);
    const Value& held = row.target[set.column];
    return !incoming.is_null() && incoming.kind() == held.kind() && compare(incoming, held) < 0;
  };
  return lint::matched_goal(stored.clause, {set.value, lint::target_value(context, set.column)}, is_older,
                            lint::long_search);
}

/// The SQL test that the source's version is not older than the stored one. Null if the source has no alias.
ast::ExprPtr newer_test(const lint::Context& context, const plan::Assignment& assignment) {
  const ast::ExprPtr incoming = lint::qualified_sql(context, *assignment.value);
  if (!incoming) return nullptr;
  const ast::ExprPtr held = lint::target_column_sql(context, assignment.column);
  const bool never_null = context.target_column(assignment.column).not_null.has_value();
  return build::any_of(
      {never_null ? nullptr : build::is_null(held), build::compare(incoming, ast::CompareOp::GreaterOrEqual, held)});
}

void advise(const lint::Context& context, StoredVersion stored, lint::Finding& finding) {
  const ast::ExprPtr guard = newer_test(context, *stored.assignment);
  const std::string test = lint::sql_text(context, guard);
  finding.help = test.empty() ? "update only where the source's version is not the older"
                              : fmt::format("update only where {}", test);
  if (context.found().derived) finding.help = "leave out of the model the rows that are older than those in {{ this }}";
  // A row that fails the new guard would fall through to a later clause.
  const auto later = std::span(context.merge().clauses).subspan(stored.clause + 1);
  if (std::ranges::count(later, plan::Match::Matched, &plan::Clause::match) > 0) return;
  std::vector<Replacement> replacements = lint::guard_with(context, stored.clause, guard);
  if (replacements.empty()) return;
  finding.fix =
      lint::Fix{.summary = fmt::format("guard the UPDATE with {}", test), .replacements = std::move(replacements)};
}

void check(const lint::Context& context, lint::Findings& findings) {
  if (context.found().is_approximate()) return;
  for (const analysis::Deduplication& deduplication : context.deduplications()) {
    const plan::SortKey* order = deduplication.first_order();
    if (!order || !order->descending || !lint::ranks_key_by_version(context, deduplication)) continue;
    const std::optional<StoredVersion> stored = stored_version(context, *order->value);
    if (!stored || reads_stored_version(context, stored->assignment->column)) continue;

    const std::string& column = context.target_column(stored->assignment->column).name;
    lint::Finding finding{
        .severity = lint::Severity::Info,
        .message = fmt::format("a late, older row overwrites a newer one of {}", context.target().name),
        .span = context.merge().clauses[stored->clause].head,
        .label = fmt::format("the source is ranked by {}, but no clause compares it with the stored one", column)};
    advise(context, *stored, finding);
    lint::illustrate(context, older_wins_goal(context, *stored), fmt::format("{} goes backwards.", column), finding);
    findings.push_back(std::move(finding));
    return;
  }
}

}  // namespace

extern const lint::Rule rule{"stale-overwrite", lint::Severity::Info,
                             "an older source row can overwrite a newer target row", check};

}  // namespace mergelint::rules::stale_overwrite
