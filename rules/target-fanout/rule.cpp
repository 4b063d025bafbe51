#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/clauses.hpp"
#include "analysis/names.hpp"
#include "analysis/naming_hints.hpp"
#include "analysis/on_condition.hpp"
#include "dialect/match_limits.hpp"
#include "lint/key_finding.hpp"
#include "lint/witness.hpp"

namespace mergelint::rules::target_fanout {
namespace {

using plan::Action;
using plan::Match;

bool changes_rows(const plan::Clause& clause) {
  return clause.match == Match::Matched && (clause.action == Action::Update || clause.action == Action::Delete);
}

/// Whether ON or a guard may single out one target row, by a live flag or a date range. A change test does not.
bool narrows_target(const plan::Merge& merge, const analysis::OnCondition& on) {
  const auto is_narrowed = [&](const plan::Clause& clause) {
    return !changes_rows(clause) || analysis::has_conjunct_of(analysis::Side::Target, clause.guard, merge) ||
           analysis::has_conjunct_of(analysis::Side::Unknown, clause.guard, merge);
  };
  return !on.target_filters.empty() || !on.rest.empty() || std::ranges::all_of(merge.clauses, is_narrowed);
}

/// The columns of the key that ON leaves out.
std::vector<std::string> left_out(const catalog::Table& table, const catalog::Key& key,
                                  const std::set<size_t>& compared) {
  std::vector<std::string> names;
  for (const std::string& column : key.columns) {
    const std::optional<size_t> position = table.find_column(column);
    if (position && !compared.contains(*position)) names.push_back(table.columns[*position].name);
  }
  return names;
}

struct Uncovered {
  const catalog::Key* key = nullptr;
  std::vector<std::string> columns;
};

std::optional<Uncovered> uncovered_key(const plan::Merge& merge, const analysis::OnCondition& on) {
  const catalog::Table& table = *merge.target.table;
  std::set<size_t> compared;
  for (const analysis::KeyPair& pair : on.keys) {
    for (const size_t column : analysis::target_columns_read(*pair.target, merge)) compared.insert(column);
  }
  // An upsert keeps ON's columns unique in the target by itself, whatever other key the table has.
  const bool upserts = analysis::has_clause(merge, Match::NotMatched, Action::Insert);
  std::optional<Uncovered> found;
  for (const catalog::Key& key : table.keys) {
    std::vector<std::string> columns = left_out(table, key, compared);
    if (columns.empty()) return std::nullopt;
    const bool partly_covered = columns.size() < key.columns.size();
    const auto is_made_up = [&](const catalog::Column& column) {
      return std::ranges::count(columns, column.name) > 0 && analysis::is_surrogate(column);
    };
    if (!found && (partly_covered || !upserts) && std::ranges::none_of(table.columns, is_made_up)) {
      found = Uncovered{&key, std::move(columns)};
    }
  }
  return found;
}

bool changes_two_rows(verify::Trial& trial) {
  const verify::Run& run = trial.first();
  std::set<size_t> acted;
  return !run.result.error && std::ranges::any_of(run.trace.pairs, [&](const engine::MergeTrace::Pair& pair) {
    return pair.clause && changes_rows(trial.merge().clauses[*pair.clause]) && !acted.insert(pair.source_row).second;
  });
}

void check(const lint::Context& context, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  const catalog::Table& table = context.target();
  if (table.keys.empty() || table.uncertain || merge.remove_duplicates || context.found().is_approximate()) return;
  const analysis::OnCondition& on = context.on();
  if (on.never || on.keys.empty() || narrows_target(merge, on)) return;
  const std::optional<Uncovered> uncovered = uncovered_key(merge, on);
  // An UPDATE that closes versions is checked by history-rewritten.
  if (!uncovered || !context.closings().empty()) return;

  const std::string columns = analysis::listed(uncovered->columns);
  lint::Finding finding{
      .severity = forbids_target_fanout(context.dialect()) ? lint::Severity::Warning : lint::Severity::Info,
      .message = fmt::format("one source row can change several rows of {}", table.name),
      .span = merge.on->span,
      .label = lint::in_terms_of_file(
          context, fmt::format("the key of {} has {}, which ON does not compare", table.name, columns)),
      .help = lint::in_terms_of_file(context,
                                     fmt::format("add {} to ON, unless all those rows are meant to change", columns))};
  if (uncovered->key->origin) finding.notes.push_back({"its key is stated here", uncovered->key->origin});
  if (forbids_target_fanout(context.dialect())) {
    finding.notes.push_back({fmt::format("{}'s manual does not allow this", context.engine())});
  }
  lint::illustrate(context, {changes_two_rows}, fmt::format("{} changes both rows.", context.engine()), finding);
  findings.push_back(std::move(finding));
}

}  // namespace

extern const lint::Rule rule{
    .name = "target-fanout",
    .level = lint::Severity::Info,
    .summary = "one source row can change several target rows",
    .check = check,
    .yields_to = "on-misses-target-key",
    .topic = lint::Topic::Fanout,
};

}  // namespace mergelint::rules::target_fanout
