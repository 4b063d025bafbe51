#include <fmt/format.h>

#include <algorithm>

#include "analysis/deduplication.hpp"
#include "analysis/names.hpp"
#include "analysis/naming_hints.hpp"
#include "lint/key_finding.hpp"
#include "lint/spelling.hpp"
#include "lint/witness.hpp"
#include "plan/walk.hpp"

namespace mergelint::rules::dedupe_drops_keys {
namespace {

/// Looks for a key that is in the ROW_NUMBER's input, but in no row that gets the number 1.
verify::Goal lost_key_goal(const analysis::UnrelatedDeduplication& found) {
  const plan::Rel& window = *found.deduplication.window;
  std::vector<size_t> key;
  for (const plan::ExprPtr& value : found.key) {
    for (const plan::ColumnId id : plan::columns_read(*value)) {
      key.push_back(static_cast<size_t>(std::ranges::find(window.columns, id) - window.columns.begin()));
    }
  }
  verify::Goal goal{.about = found.key};
  const std::vector<plan::ExprPtr>& partition = found.deduplication.call->partition_by;
  goal.about.insert(goal.about.end(), partition.begin(), partition.end());
  goal.holds = [&window, key, number = found.deduplication.position](verify::Trial& trial) {
    if (trial.first().result.error || trial.first().after.empty()) return false;
    const engine::Rows rows = trial.rows(window);
    const auto is_lost = [&](engine::Row row) {
      for (size_t other = 0; other < rows.size(); ++other) {
        const auto agrees = [&](size_t column) { return rows[other][column] == row[column]; };
        if (rows[other][number] == Value::integer(1) && std::ranges::all_of(key, agrees)) return false;
      }
      return std::ranges::none_of(key, [&](size_t column) { return row[column].is_null(); });
    };
    for (size_t row = 0; row < rows.size(); ++row) {
      if (is_lost(rows[row])) return true;
    }
    return false;
  };
  return goal;
}

/// Whether the partition says what makes two rows copies, whatever their keys: one event's id, or a natural key of
/// several columns.
bool names_an_identity(const std::vector<std::string>& partition) {
  const auto identifies = [](const std::string& name) {
    return (analysis::names_identifier(name) || analysis::names_digest(name)) && !analysis::names_audit_column(name);
  };
  return std::ranges::any_of(partition, identifies) && (partition.size() > 1 || analysis::names_event(partition[0]));
}

void check(const lint::Context& context, lint::Findings& findings) {
  if (context.found().is_approximate()) return;
  const auto found = analysis::unrelated_deduplication(context.lineage(), context.deduplications(), context.on());
  if (!found) return;
  // What delete+insert compares is often a batch, such as a day, and no row's key.
  const bool replaces_batches = context.merge().inserts_matched && context.merge().form != LoadForm::Snapshot;
  if (replaces_batches && std::ranges::none_of(lint::key_names(context), analysis::names_identifier)) return;

  const plan::WindowCall& call = *found->deduplication.call;
  const std::string partition = lint::listed_names(context, call.partition_by);
  lint::Finding finding{
      .message = fmt::format("the deduplication drops whole keys, so they never reach {}", context.target().name),
      .help = lint::in_terms_of_file(
          context, fmt::format("partition by {}; or, if the key is {}, select that and compare it in ON",
                               lint::listed_names(context, found->key), partition))};
  lint::point_at(context, call.partition_by.front()->span,
                 fmt::format("keeps one row per {}, but ON compares {}", partition, lint::listed_key(context)),
                 finding);
  if (names_an_identity(analysis::names_of(context.statement(), call.partition_by)))
    lint::excuse("the dropped rows seem to be copies under other keys", finding);
  lint::illustrate(context, lost_key_goal(*found), "One of the two keys never reaches the MERGE.", finding);
  findings.push_back(std::move(finding));
}

}  // namespace

extern const lint::Rule rule{
    .name = "dedupe-drops-keys",
    .summary = "a deduplication partitions by columns that are not the key",
    .check = check,
    .takes_replacing_loads = true,
};

}  // namespace mergelint::rules::dedupe_drops_keys
