#include <fmt/format.h>

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/copies.hpp"
#include "analysis/expression.hpp"
#include "analysis/layout.hpp"
#include "analysis/names.hpp"
#include "analysis/naming_hints.hpp"
#include "analysis/source_shape.hpp"
#include "lint/row_faults.hpp"
#include "lint/spelling.hpp"
#include "lint/witness.hpp"
#include "text/ranges.hpp"

namespace mergelint::rules::on_misses_target_key {
namespace {

std::vector<size_t> positions_of(const catalog::Table& table, const catalog::Key& key) {
  return transformed(key.columns, [&](const std::string& column) { return table.find_column(column).value_or(0); });
}

std::string names_at(const catalog::Table& table, const std::vector<size_t>& columns) {
  return analysis::listed(transformed(columns, [&](size_t column) { return table.columns[column].name; }));
}

/// Whether a change in the column is not to be expected, or is the price of pruning by it.
bool is_meant_to_stay(const lint::Context& context, size_t index) {
  const catalog::Column& column = context.target_column(index);
  return column.immutable || analysis::names_time(column.name) || analysis::names_identifier(column.name) ||
         analysis::names_counter(column.name) ||
         std::ranges::count(analysis::layout_keys(context.merge()), index, &analysis::LayoutKey::column) > 0;
}

/// Whether the one may be computed from the other, as a hash or a bucket is.
bool share_an_input(const lint::Context& context, const plan::Expr& a, const plan::Expr& b) {
  const auto first = context.lineage().table_columns(a);
  const auto second = context.lineage().table_columns(b);
  const auto place = [](const analysis::Origin& column) { return std::pair(column.rel, column.position); };
  return analysis::share_a_column(a, b) || !first || !second ||
         std::ranges::find_first_of(*first, *second, {}, place, place) != first->end();
}

/// The INSERT gets a row that has the key of a stored one.
verify::Goal clash_goal(const lint::Context& context, size_t insert, const std::vector<size_t>& key,
                        const analysis::KeyPair& extra) {
  const auto holds = [&clause = context.merge().clauses[insert], insert, key, &extra](verify::Trial& trial) {
    const verify::Run& run = trial.first();
    const std::vector<engine::Row> rows = lint::rows_inserted(run, insert);
    if (rows.size() != 1 || run.before.size() != 1) return false;
    const auto is_same = [&](size_t column) {
      const Value written = trial.value(*analysis::assignment_to(clause, column)->value, {}, rows[0]);
      return !written.is_null() && to_text(written) == to_text(run.before[0][column]);
    };
    return std::ranges::all_of(key, is_same) &&
           lint::TrialRow{trial, run.before[0], rows[0]}.differ(*extra.target, *extra.source);
  };
  return {.holds = holds, .clauses = {insert}, .about = {extra.target, extra.source}, .budget = lint::short_search};
}

/// ON compares all of the key, and more.
std::optional<lint::Finding> too_wide(const lint::Context& context, size_t insert, const std::vector<size_t>& key) {
  const catalog::Table& table = context.target();
  std::vector<const analysis::KeyPair*> extras;
  std::vector<std::string> names;
  for (const analysis::KeyPair& pair : context.on().keys) {
    if (!pair.column || std::ranges::count(key, *pair.column) > 0 || is_meant_to_stay(context, *pair.column)) continue;
    extras.push_back(&pair);
    names.push_back(table.columns[*pair.column].name);
  }
  if (extras.empty() || analysis::has_one_row_at_most(*context.merge().source)) return std::nullopt;
  const verify::Search search = lint::find_witness(context, clash_goal(context, insert, key, *extras[0]));
  if (!search.found()) return std::nullopt;
  const std::string outcome = lint::outcome_of(context, search, "does not enforce the key, and stores it twice.");
  return lint::Finding{
      .severity = lint::Severity::Info,
      .message = fmt::format(
          "a row whose {} has changed does not match, and is inserted into {} with a key that is there already",
          names[0], lint::target_name(context)),
      .span = extras[0]->condition->span,
      .label = fmt::format("{} has one row per {}, whatever its {}", table.name, names_at(table, key), names[0]),
      .help = fmt::format("take {} out of ON, and update {} where the row matches", analysis::listed(names),
                          names.size() == 1 ? "it" : "them"),
      .witness = lint::make_witness(context, search, outcome)};
}

/// ON leaves out a part of the key. If an UPDATE stores that part, it is an attribute, and the key is wider than it
/// needs to be.
std::optional<lint::Finding> too_narrow(const lint::Context& context, size_t insert,
                                        const std::vector<size_t>& omitted) {
  const plan::Merge& merge = context.merge();
  const catalog::Table& table = context.target();
  const plan::ExprPtr value = analysis::assignment_to(merge.clauses[insert], omitted[0])->value;
  const auto is_left_alone = [&](size_t column) {
    const auto is_compared = [&](const analysis::KeyPair& pair) {
      return share_an_input(context, *pair.source, *analysis::assignment_to(merge.clauses[insert], column)->value);
    };
    const std::string& name = table.columns[column].name;
    return !analysis::is_written_by(merge, plan::Match::Matched, column) && !analysis::names_time(name) &&
           !analysis::names_surrogate_key(name) && std::ranges::none_of(context.on().keys, is_compared);
  };
  const std::vector<size_t> updates = analysis::update_clauses(merge);
  if (updates.empty() || !std::ranges::all_of(omitted, is_left_alone) ||
      analysis::comes_from_target(context.lineage(), *value))
    return std::nullopt;
  const std::string names = names_at(table, omitted);
  lint::Finding finding{.message = fmt::format("a row with a new {} is taken for a stored one, and never gets into {}",
                                               names, lint::target_name(context)),
                        .span = merge.on->span,
                        .label = fmt::format("the key of {} also has {}, which ON does not compare", table.name, names),
                        .help = fmt::format("add {} to ON", names)};
  lint::show_rows(context, lint::changed_goal(context, updates[0], omitted[0], value),
                  "The new row is not inserted, and the stored one is updated in its place.", finding);
  return finding.witness ? std::optional(std::move(finding)) : std::nullopt;
}

void check(const lint::Context& context, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  const catalog::Table& table = context.target();
  const std::vector<size_t> inserts = analysis::insert_clauses(merge);
  if (table.keys.empty() || inserts.size() != 1 || table.uncertain || table.inexact || context.found().derived ||
      !context.closings().empty())
    return;
  const std::vector<const plan::Assignment*> copies = analysis::copies_in(context.lineage(), merge.clauses[inserts[0]]);
  const auto is_copied = [&](size_t column) {
    return std::ranges::count(copies, column, &plan::Assignment::column) > 0;
  };
  const auto is_compared = [&](size_t column) {
    return analysis::reads_column(merge.on, merge.target.scan->columns[column]);
  };
  const auto is_covered = [&](const catalog::Key& key) {
    return std::ranges::all_of(positions_of(table, key), is_compared);
  };
  const auto is_written = [&](size_t column) {
    const plan::Assignment* written = analysis::written_to(merge.clauses[inserts[0]], column);
    return written && !analysis::may_be_volatile(*written->value);
  };
  const bool covers_one = std::ranges::any_of(table.keys, is_covered);
  for (const catalog::Key& key : table.keys) {
    const std::vector<size_t> columns = positions_of(table, key);
    std::vector<size_t> omitted = columns;
    std::erase_if(omitted, is_compared);
    // An identity column stands for the natural key that ON compares.
    std::erase_if(omitted, [&](size_t column) { return table.columns[column].identity.has_value(); });
    std::optional<lint::Finding> finding;
    if (is_covered(key) && std::ranges::all_of(columns, is_written)) finding = too_wide(context, inserts[0], columns);
    if (!covers_one && !omitted.empty() && std::ranges::any_of(columns, is_compared) &&
        std::ranges::all_of(omitted, is_copied))
      finding = too_narrow(context, inserts[0], omitted);
    if (!finding) continue;
    finding->notes.push_back({"its key is stated here", key.origin});
    return findings.push_back(std::move(*finding));
  }
}

}  // namespace

extern const lint::Rule rule{
    .name = "on-misses-target-key",
    .summary = "ON compares more than the target's unique key, or only a part of it",
    .check = check,
};

}  // namespace mergelint::rules::on_misses_target_key
