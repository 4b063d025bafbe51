#include <fmt/format.h>

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/deduplication.hpp"
#include "analysis/expression.hpp"
#include "analysis/names.hpp"
#include "analysis/naming_hints.hpp"
#include "analysis/on_condition.hpp"
#include "lint/facts.hpp"
#include "lint/new_sql.hpp"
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
  const catalog::Table& target = *context.merge().target.table;
  return plan::has_node<plan::ColumnRef>(context.statement(), [&](const plan::ColumnRef& reference) {
    const auto [rel, position] = lint::lineage_of(context).producer(reference.id);
    const auto* scan = rel ? rel->as<plan::Scan>() : nullptr;
    const bool named_alike = context.statement().columns[reference.id].key == target.columns[column].key;
    return named_alike && (reference.guessed || (scan && scan->table->id == target.id));
  });
}

std::optional<StoredVersion> stored_version(const lint::Context& context, const plan::Expr& version) {
  const plan::Merge& merge = context.merge();
  for (const size_t index : analysis::clauses_of(merge, plan::Match::Matched, plan::Action::Update)) {
    for (const plan::Assignment& assignment : merge.clauses[index].assignments) {
      if (is_copy_of(lint::lineage_of(context), *assignment.value, version)) return StoredVersion{index, &assignment};
    }
  }
  return std::nullopt;
}

/// Whether the sort key looks like a version or a time. A rank by amount or by name does not pick the newest row.
bool may_be_version(const plan::Statement& statement, const plan::SortKey& order) {
  const bool temporal = order.value->type_known && is_datetime(order.value->type.kind);
  return order.descending && (temporal || analysis::names_version(analysis::name_of(statement, *order.value)));
}

verify::Goal older_wins_goal(const lint::Context& context, StoredVersion stored) {
  const auto holds = [stored](verify::Trial& trial) {
    const verify::Run& run = trial.first();
    return !run.result.error && std::ranges::any_of(run.trace.pairs, [&](const engine::MergeTrace::Pair& pair) {
      if (pair.clause != stored.clause) return false;
      const engine::Row target = run.before[pair.target_row];
      const Value incoming = trial.value(*stored.assignment->value, target, run.trace.source[pair.source_row]);
      const Value& held = target[stored.assignment->column];
      return !incoming.is_null() && incoming.kind() == held.kind() && compare(incoming, held) < 0;
    });
  };
  const plan::ColumnId held = context.merge().target.scan->columns[stored.assignment->column];
  return {.holds = holds,
          .clauses = {stored.clause},
          .about = {stored.assignment->value, analysis::reference_to(context.statement(), held)}};
}

/// The SQL test that the source's version is not older than the stored one. Null if the source has no alias.
ast::ExprPtr newer_test(const lint::Context& context, const plan::Assignment& assignment) {
  const ast::ExprPtr incoming = lint::qualified_sql(context, *assignment.value);
  if (!incoming) return nullptr;
  const ast::ExprPtr held = lint::target_column_sql(context, assignment.column);
  const bool never_null = context.merge().target.table->columns[assignment.column].not_null.has_value();
  return build::any_of(
      {never_null ? nullptr : build::is_null(held), build::compare(incoming, ast::CompareOp::GreaterOrEqual, held)});
}

void advise(const lint::Context& context, StoredVersion stored, lint::Finding& finding) {
  const plan::Merge& merge = context.merge();
  const ast::ExprPtr guard = newer_test(context, *stored.assignment);
  const std::string test = lint::sql_text(context, guard);
  finding.help = test.empty() ? "update only where the source's version is not the older"
                              : fmt::format("update only where {}", test);
  if (context.found().derived) finding.help = "leave out of the model the rows that are older than those in {{ this }}";
  // A row that fails the new guard would fall through to a later clause.
  const auto later = std::span(merge.clauses).subspan(stored.clause + 1);
  if (std::ranges::count(later, plan::Match::Matched, &plan::Clause::match) > 0) return;
  std::vector<Replacement> replacements = lint::guard_with(context, stored.clause, guard);
  if (replacements.empty()) return;
  finding.fix =
      lint::Fix{.summary = fmt::format("guard the UPDATE with {}", test), .replacements = std::move(replacements)};
}

void check(const lint::Context& context, lint::Findings& findings) {
  if (context.found().is_approximate()) return;
  for (const analysis::Deduplication& deduplication : lint::deduplications_of(context)) {
    const std::vector<plan::SortKey>& order = deduplication.call->order_by;
    if (order.empty() || !may_be_version(context.statement(), order.front()) ||
        analysis::inputs_behind(lint::lineage_of(context), deduplication, lint::on_of(context).source_key(),
                                analysis::Reach::RowByRow)
            .empty()) {
      continue;
    }
    const std::optional<StoredVersion> stored = stored_version(context, *order.front().value);
    if (!stored || reads_stored_version(context, stored->assignment->column)) continue;

    const catalog::Table& table = *context.merge().target.table;
    const std::string& column = table.columns[stored->assignment->column].name;
    lint::Finding finding{
        .severity = lint::Severity::Info,
        .message = fmt::format("a late, older row overwrites a newer one of {}", table.name),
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
