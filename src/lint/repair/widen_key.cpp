#include "lint/repair/repair.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/expression.hpp"
#include "analysis/names.hpp"
#include "lint/duplicates.hpp"
#include "lint/facts.hpp"
#include "lint/key_finding.hpp"
#include "lint/merge_edits.hpp"
#include "lint/rewrite.hpp"
#include "lint/spelling.hpp"
#include "lint/verified_fix.hpp"
#include "lint/witness.hpp"
#include "plan/walk.hpp"
#include "syntax/print/build.hpp"

namespace mergelint::lint {
namespace {

/// A key with more columns than this is the whole row, and updates nothing.
constexpr size_t most_added = 3;

bool is_stored_whole(const plan::Expr& value) {
  const auto* cast = value.as<plan::Cast>();
  return !cast || (cast->operand->type_known && is_widening_cast(cast->operand->type, value.type) &&
                   !analysis::may_lose_more_than_type(value) && is_stored_whole(*cast->operand));
}

std::vector<StoredColumn> stored_beside_key(const Context& context) {
  const plan::Merge& merge = context.merge();
  const std::vector<plan::ColumnId> compared = plan::columns_read(*merge.on);
  std::vector<StoredColumn> stored;
  for (const plan::Clause& clause : merge.clauses) {
    for (const plan::Assignment& assignment : clause.assignments) {
      const auto* column = analysis::without_casts(*assignment.value).as<plan::ColumnRef>();
      if (!column || column->guessed || !plan::find_position(merge.source->columns, column->id) ||
          context.column(column->id).rest || std::ranges::count(compared, column->id) > 0 ||
          std::ranges::count(compared, merge.target.scan->columns[assignment.column]) > 0 ||
          std::ranges::count(stored, assignment.column, &StoredColumn::target) > 0)
        continue;
      // What a cast has cut or rounded no longer equals the source's value.
      if (!is_stored_whole(*assignment.value)) continue;
      // A total or a row's number changes from batch to batch, and so identifies nothing.
      const plan::Rel* origin = context.lineage().origins(column->id).front().rel;
      if (origin && (origin->as<plan::Group>() || origin->as<plan::Window>())) continue;
      stored.push_back({analysis::reference_to(context.statement(), column->id), assignment.column});
    }
  }
  return stored;
}

bool completes_key(const Context& context, const std::vector<StoredColumn>& added) {
  std::vector<plan::ExprPtr> key = context.on().source_key();
  for (const StoredColumn& column : added) key.push_back(column.source);
  return analysis::is_unique_on(context.lineage(), *context.merge().source, key);
}

/// Runs the repaired load on a row that the old key matches, and whose added column has changed.
std::optional<Witness> changed_column_witness(const Context& context, const std::vector<Replacement>& change,
                                              const std::string& name) {
  const Rewrite rewrite(context, change, {.read_snapshots = true});
  const plan::Merge& merge = *rewrite.after().as<plan::Merge>();
  const std::vector<analysis::KeyPair> keys = analysis::read_on(merge, context.dialect()).keys;
  const size_t old_keys = context.on().keys.size();
  if (keys.size() <= old_keys) return std::nullopt;
  verify::Goal goal{.about = {keys[old_keys].target, keys[old_keys].source}};
  goal.holds = [&](verify::Trial& trial) {
    const verify::Run& run = trial.first();
    const engine::Rows source = trial.rows(*merge.source);
    if (run.before.size() != 1 || source.size() != 1) return false;
    for (size_t i = 0; i <= old_keys; ++i) {
      const Value held = trial.value(*keys[i].target, run.before[0], source[0]);
      const Value incoming = trial.value(*keys[i].source, run.before[0], source[0]);
      if (held.is_null() || incoming.is_null() || (held == incoming) != (i < old_keys)) return false;
    }
    return true;
  };
  const verify::Search search = verify::search(rewrite.after(), goal, {.environment = environment_of(context)});
  if (!search.found()) return std::nullopt;
  const engine::Result& result = search.first.result;
  Witness witness{.tables = shown_tables(search.example),
                  .sql = witness_sql(context, search.example, rewrite.after(), 1)};
  if (!result.error) witness.tables.push_back(shown_table("ends as", search.example.tables[0], search.first.after));
  const std::string effect = result.error           ? stops_here(context, *result.error)
                             : result.inserted == 0 ? "the row is no longer updated."
                             : result.deleted > 0   ? "the row is deleted and inserted again."
                                                    : "a second row is inserted, and the first stays.";
  witness.outcome = fmt::format("From now on, when {} changes, {}", name, effect);
  return witness;
}

}  // namespace

std::vector<StoredColumn> missing_key_columns(const Context& context) {
  const std::optional<analysis::KeyEvidence>& evidence = context.shared<Duplicates>().key.evidence;
  if (!evidence || evidence->kind == analysis::KeyEvidence::Kind::RankTies) return {};
  std::vector<StoredColumn> added = stored_beside_key(context);
  // The columns that the finding blames are dropped last.
  std::ranges::stable_partition(added, [&](const StoredColumn& column) {
    return std::ranges::any_of(evidence->values, [&](const plan::ExprPtr& value) {
      return analysis::same_value(context.lineage(), *value, *column.source);
    });
  });
  if (!completes_key(context, added)) return {};
  for (size_t i = added.size(); i-- > 0;) {
    std::vector<StoredColumn> fewer = added;
    fewer.erase(fewer.begin() + static_cast<ptrdiff_t>(i));
    if (completes_key(context, fewer)) added = std::move(fewer);
  }
  return added.size() <= most_added ? added : std::vector<StoredColumn>();
}

Repair widen_key(const Context& context) {
  const std::vector<StoredColumn> added =
      can_keep_latest(context) ? missing_key_columns(context) : std::vector<StoredColumn>();
  if (added.empty())
    refuse(context, "no columns that the load stores are known to tell its duplicates apart; try --keep-latest");

  const bool is_model = context.found().derived;
  build::Exprs tests;
  std::vector<std::string> names;
  std::vector<std::string> immutable;
  std::vector<std::string> nullable;
  for (const StoredColumn& column : added) {
    names.push_back(spell_target_column(context, column.target));
    immutable.push_back(context.target_column(column.target).key);
    const ast::ExprPtr incoming = qualified_sql(context, *column.source);
    if (!incoming) refuse(context, "the source has no alias to qualify its columns with");
    if (!context.nullability().of(*column.source).never()) nullable.push_back(names.back());
    const bool matches_nulls = !is_model && !nullable.empty() && nullable.back() == names.back();
    tests.push_back(build::compare(context.dialect(), target_column_sql(context, column.target),
                                   matches_nulls ? ast::CompareOp::NotDistinct : ast::CompareOp::Equal, incoming));
  }
  const std::vector<Replacement> change = add_to_on(context, *build::all_of(tests));
  if (change.empty()) refuse(context, "the MERGE has no ON to add to");
  const FixVerdict verdict = verify_fix(context, change, immutable);
  if (!verdict.passed()) {
    refuse(context, verdict.reason.empty() ? "the wider key changes the result even where its columns keep their values"
                                           : "the wider key could not be verified: " + verdict.reason);
  }
  const std::string list = analysis::listed(names);
  Repair repair{{.summary = in_terms_of_file(context, fmt::format("add {} to ON", list)),
                 .replacements = is_model ? add_to_setting(model_of(context).unique_key, names) : change,
                 .assumes = {fmt::format("a row keeps its {}", list)},
                 .cases = verdict.cases},
                changed_column_witness(context, change, names.front())};
  if (repair.fix.replacements.empty())
    refuse(context, fmt::format("unique_key is not written out in the model's config(); add {} to it by hand", list));
  if (is_model && !nullable.empty())
    repair.fix.assumes.push_back(fmt::format("no NULL in {}", analysis::listed(nullable)));
  return repair;
}

}  // namespace mergelint::lint
