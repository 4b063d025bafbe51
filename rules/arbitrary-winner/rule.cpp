#include <fmt/format.h>

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/deduplication.hpp"
#include "analysis/expression.hpp"
#include "analysis/names.hpp"
#include "analysis/naming_hints.hpp"
#include "analysis/source_key.hpp"
#include "analysis/source_shape.hpp"
#include "analysis/time_grain.hpp"
#include "dialect/binding.hpp"
#include "lint/facts.hpp"
#include "lint/key_finding.hpp"
#include "lint/spelling.hpp"
#include "lint/witness.hpp"
#include "plan/walk.hpp"
#include "text/ascii.hpp"
#include "text/ranges.hpp"

namespace mergelint::rules::arbitrary_winner {
namespace {

using analysis::Certainty;
using analysis::Deduplication;

bool every_row_ties(const analysis::Lineage& lineage, const Deduplication& deduplication) {
  const std::vector<plan::ExprPtr> order = transformed(deduplication.call->order_by, &plan::SortKey::value);
  const analysis::Agreement tied =
      analysis::agreement(lineage, *deduplication.window, deduplication.call->partition_by, order, Certainty::Certain);
  return !tied.same_row && std::ranges::count(tied.agrees, false) == 0;
}

/// The inputs of `values` on which two rows that tie in the ROW_NUMBER's order may differ.
std::vector<plan::ExprPtr> contested_values(const lint::Context& context, const Deduplication& deduplication,
                                            const std::vector<plan::ExprPtr>& values) {
  const analysis::Lineage& lineage = context.lineage();
  const std::vector<plan::ExprPtr> read =
      analysis::inputs_behind(lineage, deduplication, values, analysis::Reach::ThroughGroups);
  const analysis::Agreement tied =
      analysis::agreement(lineage, *deduplication.window, deduplication.call->partition_by, read, Certainty::Likely);
  std::vector<plan::ExprPtr> contested;
  for (size_t i = 0; i < read.size(); ++i) {
    if (!tied.agrees[i]) contested.push_back(read[i]);
  }
  return contested;
}

/// Whether PARTITION BY has a hash key or a placeholder, which may determine every other column.
bool partition_may_cover_row(const plan::Statement& statement, const plan::WindowCall& call) {
  return std::ranges::any_of(call.partition_by, [&](const plan::ExprPtr& part) {
    return analysis::may_be_volatile(*part) || analysis::names_hash_key(analysis::name_of(statement, *part));
  });
}

/// Whether ORDER BY names a select item's alias, over which a column of a table without DDL would win.
bool may_order_by_column(const lint::Context& context, const Deduplication& deduplication) {
  const plan::Statement& statement = context.statement();
  const auto is_rest = [&](plan::ColumnId id) { return statement.columns[id].rest; };
  const auto is_alias = [&](const plan::SortKey& order) {
    const std::string_view text = order.value->span ? order.value->span.text() : "0";
    const auto is_written_alike = [&](const plan::ExprPtr& part) {
      return part->span && equals_ignoring_case(part->span.text(), text);
    };
    const auto is_named_so = [&](const plan::Column& column) { return equals_ignoring_case(column.name, text); };
    return !order.value->as<plan::ColumnRef>() && std::ranges::any_of(statement.columns, is_named_so) &&
           std::ranges::none_of(deduplication.call->partition_by, is_written_alike);
  };
  return !binding_facts(context.dialect()).grouping_prefers_aliases &&
         std::ranges::any_of(deduplication.window->columns, is_rest) &&
         std::ranges::any_of(deduplication.call->order_by, is_alias);
}

std::string differing_names(const plan::Statement& statement, const std::vector<plan::ExprPtr>& values) {
  std::vector<std::string> names;
  for (const plan::ExprPtr& value : values) {
    const auto* column = value->as<plan::ColumnRef>();
    std::string name =
        column && statement.columns[column->id].rest ? "their other columns" : analysis::name_of(statement, *value);
    if (std::ranges::count(names, name) == 0) names.push_back(std::move(name));
  }
  return analysis::listed(names);
}

/// Whether the rows of a partition are likely to be copies of one event or reading: it holds the load's key or the
/// ids in it, or is only looked up, and has an event's id or the instant at which it happened.
bool holds_copies(const lint::Context& context, const Deduplication& deduplication) {
  const analysis::Lineage& lineage = context.lineage();
  std::vector<analysis::Origin> partitioned;
  bool has_event = false;
  for (const plan::ExprPtr& part : deduplication.call->partition_by) {
    const std::string name = analysis::name_of(context.statement(), *part);
    const analysis::TimeValue time = analysis::time_value(lineage, *part);
    const bool is_instant = time.is_time && time.grain && *time.grain < analysis::Grain::Day;
    const bool is_of_load = analysis::names_change_time(name) || analysis::names_audit_column(name);
    has_event = has_event || (!is_of_load && (time.is_time ? is_instant : analysis::names_event(name)));
    std::ranges::copy(lineage.known_columns(*part), std::back_inserter(partitioned));
  }
  if (!has_event || deduplication.call->partition_by.size() < 2) return false;
  const auto is_partitioned = [&](const analysis::Origin& column) {
    return std::ranges::any_of(partitioned, [&](const analysis::Origin& own) { return own.is_same_column(column); });
  };
  const std::vector<plan::ExprPtr> key = lint::key_behind(context, deduplication);
  const auto is_held = [&](const plan::ExprPtr& part) {
    const auto columns = lineage.table_columns(*part);
    return columns && std::ranges::all_of(*columns, is_partitioned);
  };
  std::vector<plan::ExprPtr> ids = key;
  std::erase_if(ids, [&](const plan::ExprPtr& part) {
    return !analysis::names_identifier(analysis::name_of(context.statement(), *part));
  });
  return lint::placement_of(context, *deduplication.window) != analysis::Placement::Direct ||
         std::ranges::all_of(ids.empty() ? key : ids, is_held);
}

/// Whether the values only say when or how the row was loaded. A leading underscore is the custom for such columns.
bool are_load_metadata(const lint::Context& context, const std::vector<plan::ExprPtr>& values) {
  return std::ranges::all_of(values, [&](const plan::ExprPtr& value) {
    const auto* column = value->as<plan::ColumnRef>();
    return column && !context.column(column->id).rest && context.column(column->id).name.starts_with('_');
  });
}

std::string help_for(const lint::Context& context, const Deduplication& deduplication) {
  constexpr std::string_view order = "order by what makes one row the right one, such as the time of the change";
  const auto unrelated = analysis::unrelated_deduplication(context.lineage(), context.deduplications(), context.on());
  if (!unrelated || unrelated->deduplication.call != deduplication.call) return std::string(order);
  return fmt::format("partition by {}, and {}", lint::listed_names(context, unrelated->key), order);
}

bool ends_in_two_ways(verify::Trial& trial) {
  const auto succeeds = [](const verify::Run& run) { return !run.result.error; };
  return trial.outcomes().size() > 1 && std::ranges::all_of(trial.outcomes(), succeeds);
}

void check(const lint::Context& context, lint::Findings& findings) {
  if (context.found().is_approximate()) return;
  for (const Deduplication& deduplication : context.deduplications()) {
    const plan::WindowCall& call = *deduplication.call;
    if (partition_may_cover_row(context.statement(), call) || may_order_by_column(context, deduplication) ||
        !every_row_ties(context.lineage(), deduplication)) {
      continue;
    }
    const std::vector<plan::ExprPtr> contested =
        contested_values(context, deduplication, analysis::values_read(context.merge()));
    if (contested.empty()) continue;

    const std::string partition = lint::listed_names(context, call.partition_by);
    const std::string rows = partition.empty() ? "the rows" : fmt::format("the rows with one {}", partition);
    lint::Finding finding{.message = fmt::format("any of {} may be kept, though they can differ in {}", rows,
                                                 differing_names(context.statement(), contested)),
                          .help = help_for(context, deduplication)};
    if (call.order_by.empty()) {
      lint::point_at(context, call.span, "there is no ORDER BY", finding);
    } else {
      lint::point_at(context, call.order_by.front().value->span, "the same in all of them, so every row ties", finding);
    }
    const auto is_contested = [&](const plan::ExprPtr& value) {
      return !contested_values(context, deduplication, {value}).empty();
    };
    const verify::Search search = lint::show_rows(
        context, {.holds = ends_in_two_ways, .about = lint::written_value(context, is_contested)},
        fmt::format("{} keeps either row, and need not keep the same one twice.", context.engine()), finding);
    if (!search.found() && (plan::has_node<plan::Join>(*deduplication.window) ||
                            lint::placement_of(context, *deduplication.window) != analysis::Placement::Direct)) {
      // Over or beneath a join this is mostly a lookup that takes any match on purpose.
      finding.severity = lint::Severity::Info;
    }
    if (holds_copies(context, deduplication))
      lint::excuse("the rows seem to be copies of one event", finding);
    else if (are_load_metadata(context, contested))
      lint::excuse("the rows differ only in how they were loaded", finding);
    findings.push_back(std::move(finding));
  }
}

}  // namespace

extern const lint::Rule rule{
    .name = "arbitrary-winner",
    .summary = "a deduplication does not say which row wins",
    .check = check,
    .takes_replacing_loads = true,
};

}  // namespace mergelint::rules::arbitrary_winner
