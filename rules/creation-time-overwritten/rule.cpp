#include <fmt/format.h>

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/copies.hpp"
#include "analysis/expression.hpp"
#include "analysis/naming_hints.hpp"
#include "dialect/word_list.hpp"
#include "lint/row_faults.hpp"
#include "lint/spelling.hpp"
#include "lint/witness.hpp"
#include "plan/walk.hpp"
#include "text/ascii.hpp"
#include "text/ranges.hpp"
#include "value/aggregate.hpp"
#include "value/function.hpp"

namespace mergelint::rules::creation_time_overwritten {
namespace {

bool is_now(const lint::Context& context, const plan::Expr& value) {
  return std::ranges::all_of(context.lineage().origins(value), [](const analysis::Origin& origin) {
    return origin.kind == analysis::Origin::Kind::Constant && analysis::reads_clock(*origin.value);
  });
}

/// Whether the name tells of the row's own creation, and not of a token's or a first login: it starts with that word,
/// or as the name of the other stamp does.
bool stamps_the_row(std::string_view created, std::string_view changed) {
  constexpr size_t short_word = 3;
  const auto start = [](std::string_view name) {
    return to_lower(name.substr(name.find_first_not_of('_'), short_word));
  };
  return is_listed("cre crt ins add", start(created)) || start(created) == start(changed);
}

/// Whether only certain stored rows are updated, such as those that have no stamp yet, or were deleted.
bool picks_stored_rows(const lint::Context& context, const plan::Clause& update) {
  return !context.on().target_filters.empty() ||
         analysis::has_conjunct_of(analysis::Side::Target, update.guard, context.merge());
}

void check_clock(const lint::Context& context, size_t index, lint::Findings& findings) {
  const plan::Clause& update = context.merge().clauses[index];
  const auto stamp = [&](bool (*names)(std::string_view)) {
    return find_or_null(update.assignments, [&](const plan::Assignment& set) {
      return names(context.target_column(set.column).name) && is_now(context, *set.value);
    });
  };
  const plan::Assignment* created = stamp(analysis::names_first_write);
  // With no other stamp, the column is the time of the last load under a poor name.
  const plan::Assignment* changed = stamp(analysis::names_last_write);
  if (!created || !changed) return;
  const std::string& name = context.target_column(created->column).name;
  if (!stamps_the_row(name, context.target_column(changed->column).name) || picks_stored_rows(context, update)) return;
  lint::Finding finding{
      .message = fmt::format("every update of {} resets {} to the present", lint::target_name(context), name),
      .span = created->span,
      .label = "the time at which the row was first stored is lost",
      .notes = {{"this already records the change", changed->span}},
      .help = fmt::format("take {} out of the UPDATE", name)};
  lint::show_rows(context, lint::changed_goal(context, index, created->column, created->value),
                  fmt::format("{} is overwritten.", name), finding);
  findings.push_back(std::move(finding));
}

/// The MIN that the value reads; else null.
const plan::AggregateCall* minimum_in(const lint::Context& context, const plan::Expr& value) {
  const analysis::Lineage& lineage = context.lineage();
  for (const plan::ColumnId id : plan::columns_read(value)) {
    for (const analysis::Origin& origin : lineage.origins(id)) {
      const plan::AggregateCall* call = lineage.call_of(origin);
      if (analysis::is_call_of(call, Agg::Min)) return call;
    }
  }
  return nullptr;
}

/// The filter by which a variable sets where the times that the MIN sees begin; nowhere if there is none, or if the key
/// is of that time too, as a day's is.
Span given_start(const lint::Context& context, const plan::AggregateCall& minimum) {
  const analysis::Lineage& lineage = context.lineage();
  const analysis::TimeValue time = analysis::time_value(lineage, *minimum.arguments[0]);
  const auto is_of_time = [&](const plan::ExprPtr& part) { return analysis::time_value(lineage, *part).is_time; };
  if (std::ranges::any_of(context.on().source_key(), is_of_time)) return {};
  for (const analysis::Slice& slice : context.slices().all()) {
    if (plan::has_node<plan::Parameter>(*slice.bound) && !slice.reads_target && !slice.has_alternatives &&
        std::ranges::find_first_of(time.columns, slice.time.columns) != time.columns.end())
      return slice.condition->span;
  }
  return {};
}

/// A load that adds to a stored total, or reads a given range of time, takes a batch at a time. So the batch's MIN is
/// not the first of all.
void check_batch(const lint::Context& context, size_t index, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  const plan::Clause& update = merge.clauses[index];
  const auto total = std::ranges::find_if(update.assignments, [&](const plan::Assignment& set) {
    return analysis::without_casts(*set.value).calls(Fn::Add) &&
           analysis::side_of(*set.value, merge) == analysis::Side::Both &&
           analysis::reads_column(set.value, merge.target.scan->columns[set.column]);
  });
  for (const plan::Assignment& set : update.assignments) {
    const plan::AggregateCall* minimum = minimum_in(context, *set.value);
    const std::string& name = context.target_column(set.column).name;
    if (!minimum || !analysis::names_first_write(name)) continue;
    const lint::Finding::Note batch =
        total != update.assignments.end()
            ? lint::Finding::Note{"this adds the batch to what is stored", total->span}
            : lint::Finding::Note{"this leaves out the earlier rows", given_start(context, *minimum)};
    if (!batch.span) continue;
    const plan::ExprPtr stored = lint::target_value(context, set.column);
    const auto moves_later = [&](const lint::TrialRow& row) {
      const Value& before = row.target[set.column];
      const Value after = row.value(*set.value);
      return !before.is_null() && !after.is_null() && family_of(before.kind()) == family_of(after.kind()) &&
             compare(before, after) < 0;
    };
    lint::Finding finding{.message = fmt::format("each batch overwrites {} of {} with its own earliest value", name,
                                                 lint::target_name(context)),
                          .span = set.span,
                          .label = "the first of the earlier batches is lost",
                          .notes = {batch},
                          .help = "keep the earlier of the stored value and the batch's"};
    const verify::Goal goal = lint::matched_goal(index, {stored, set.value}, moves_later);
    if (lint::show_rows(context, goal, fmt::format("{} moves forward.", name), finding).found())
      findings.push_back(std::move(finding));
  }
}

void check(const lint::Context& context, lint::Findings& findings) {
  if (context.found().derived) return;
  for (const size_t index : analysis::update_clauses(context.merge())) {
    if (context.merge().clauses[index].shorthand) continue;
    check_clock(context, index, findings);
    check_batch(context, index, findings);
  }
}

}  // namespace

extern const lint::Rule rule{
    .name = "creation-time-overwritten",
    .summary = "an UPDATE sets the time of a row's creation to the present, or to the start of a later batch",
    .check = check,
};

}  // namespace mergelint::rules::creation_time_overwritten
