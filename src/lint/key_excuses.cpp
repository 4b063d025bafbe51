#include "lint/key_excuses.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/names.hpp"
#include "analysis/naming_hints.hpp"
#include "analysis/source_shape.hpp"
#include "lint/duplicates.hpp"
#include "lint/facts.hpp"
#include "lint/key_finding.hpp"
#include "lint/probe/key_findings.hpp"
#include "plan/walk.hpp"
#include "text/ascii.hpp"
#include "text/ranges.hpp"

namespace mergelint::lint {
namespace {

using analysis::KeyEvidence;
using analysis::Placement;
using Kind = KeyEvidence::Kind;

bool names_period(const std::string& name) {
  return analysis::names_time(name) || analysis::names_coarser_time(name, "timestamp");
}

bool tells_rows_apart(const std::string& name) { return analysis::names_dimension(name) || names_period(name); }

/// A model's author writes its grain in `unique_key`, and repeats in GROUP BY whatever else is selected. A test of
/// uniqueness often lists more columns than it needs, too.
std::string excuse_in_model(const Context& context, const KeyEvidence& evidence) {
  std::vector<std::string> key = key_names(context);
  // A surrogate key counts as the columns that it is made of.
  if (const auto columns = key.size() == 1 && !context.on().keys.empty()
                               ? context.lineage().table_columns(*context.on().keys[0].source)
                               : std::nullopt)
    key = transformed(*columns, [](const analysis::Origin& each) { return each.column().name; });
  const auto times = static_cast<size_t>(std::ranges::count_if(key, names_period));
  if (evidence.kind == Kind::Distinct && evidence.rel && context.merge().form == LoadForm::Snapshot &&
      analysis::rels_of<plan::Scan>(*evidence.rel).size() == 1)
    return "a DISTINCT over one table mostly only guards against copies";
  if (evidence.kind == Kind::GroupBy && std::ranges::any_of(key, analysis::names_event) &&
      std::ranges::all_of(evidence.parts, names_period))
    return "unique_key names an event, which has one time";
  if (evidence.kind == Kind::GroupBy && std::ranges::all_of(evidence.parts, analysis::names_label))
    return fmt::format("the GROUP BY seems only to carry {} along", analysis::listed(evidence.parts));
  if ((evidence.kind == Kind::TableKey || evidence.kind == Kind::JoinedKey) && key.size() > 1 &&
      std::ranges::none_of(evidence.parts, analysis::names_dimension))
    return fmt::format("the other table's key may list {} without need", analysis::listed(evidence.parts));
  if (std::ranges::any_of(evidence.parts, tells_rows_apart)) return {};
  if (evidence.kind == Kind::GroupBy && times > 0 && times < key.size())
    return fmt::format("unique_key names a thing and a time, which are likely to fix {}",
                       analysis::listed(evidence.parts));
  if (evidence.kind == Kind::GroupBy && key.size() > 1 &&
      std::ranges::any_of(evidence.parts, analysis::names_attribute))
    return fmt::format("the GROUP BY seems only to carry {} along", analysis::listed(evidence.parts));
  return {};
}

/// Whether DDL lets each of these columns be NULL.
bool are_optional(const Context& context, const std::vector<plan::ExprPtr>& values) {
  return std::ranges::all_of(values, [&](const plan::ExprPtr& value) {
    const analysis::Origin origin = context.lineage().origins(*value).front();
    const auto is_required = [](const catalog::Column& column) { return column.not_null.has_value(); };
    const auto is_unique = [](const catalog::Key& key) { return !key.primary; };
    return !context.found().derived && origin.table && !is_required(origin.column()) &&
           std::ranges::any_of(origin.table->columns, is_required) &&
           std::ranges::any_of(origin.table->keys, is_unique);
  });
}

/// Whether the DISTINCT pairs a thing's id with that thing's own date: `voyage_id` and `voyage_date`.
bool looks_up_own_date(const Context& context, const KeyEvidence& evidence) {
  return std::ranges::any_of(evidence.rel->columns, [&](plan::ColumnId id) {
    const std::string name = to_lower(context.column(id).name);
    const auto is_own_date = [&](const std::string& part) {
      return analysis::names_time(part) && to_lower(part).starts_with(name.substr(0, name.size() - 2));
    };
    return name.ends_with("_id") && std::ranges::any_of(evidence.parts, is_own_date);
  });
}

/// Whether a filter beneath keeps only each row's current version.
bool reads_live_rows(const Context& context, const plan::Rel& rel) {
  const auto is_flag = [&](plan::ColumnId id) {
    return analysis::names_live_flag(context.column(id).name) == analysis::Hint::Strong;
  };
  return plan::has_node<plan::Filter>(rel, [&](const plan::Filter& filter) {
    return std::ranges::any_of(plan::columns_read(*filter.condition), is_flag);
  });
}

bool is_filtered_afterwards(const Context& context, const plan::Rel& window) {
  const auto is_it = [&](const plan::Window& each) { return &each == window.as<plan::Window>(); };
  return plan::has_node<plan::Filter>(*context.merge().source, [&](const plan::Filter& filter) {
    return plan::has_node<plan::Window>(*filter.input, is_it);
  });
}

bool starts_version(const std::string& name) {
  const std::string lower = to_lower(name);
  return analysis::names_version_start(name) &&
         (lower.find("effective") != std::string::npos || lower.find("valid") != std::string::npos);
}

}  // namespace

std::string key_excuse(const Context& context, const KeyEvidence& evidence) {
  const auto& duplicates = context.shared<Duplicates>();
  if (duplicates.by_script || has_measured_duplicates(context)) return {};
  if (!evidence.excuse.empty()) return evidence.excuse;
  if (evidence.kind == Kind::LiteralRows) return {};
  if (context.found().derived && compares_target_key(context))
    return "the model tests its key, and that test would have failed on a full build";
  if (evidence.kind == Kind::Union) return {};
  if (std::string reason = context.found().derived ? excuse_in_model(context, evidence) : ""; !reason.empty())
    return reason;
  if (evidence.kind == Kind::ExtremeTies && !context.deduplications().empty())
    return "the source also keeps one row of several, which is likely to break the ties";
  if (evidence.kind == Kind::ExtremeTies && !evidence.parts.empty() &&
      std::ranges::all_of(evidence.parts, starts_version))
    return "two versions of one thing seldom start at one moment";
  const Placement placement = evidence.rel ? placement_of(context, *evidence.rel) : Placement::Direct;
  const bool is_direct = placement == Placement::Direct;
  const bool is_list = evidence.kind == Kind::GroupBy || evidence.kind == Kind::Distinct;
  if (is_list && !is_direct && std::ranges::any_of(evidence.parts, analysis::names_label) &&
      std::ranges::none_of(evidence.parts, tells_rows_apart))
    return "it looks up what a thing is called, which seldom has two answers";
  if (evidence.kind == Kind::Distinct && placement == Placement::LookedUp &&
      std::ranges::none_of(evidence.parts, tells_rows_apart))
    return "a DISTINCT in a lookup mostly only guards against copies";
  if (evidence.kind == Kind::Partition && !is_direct &&
      (context.deduplications().size() > 1 || std::ranges::none_of(evidence.parts, analysis::names_dimension)))
    return "the deduplication is of one of the source's inputs, and mostly lists more columns than it needs";
  if (evidence.kind == Kind::JoinedKey && are_optional(context, evidence.values))
    return fmt::format("the key's {} may be NULL, and is likely to be for the rows that are joined",
                       analysis::listed(evidence.parts));
  if (evidence.kind == Kind::WindowRows && is_filtered_afterwards(context, *evidence.rel))
    return "a later filter may keep one of those rows";
  if (evidence.kind == Kind::Versions && placement != Placement::LookedUp)
    return "a load that starts from a history table is mostly given one version of each row";
  const bool is_grain = (evidence.kind == Kind::GroupBy && is_direct) || evidence.kind == Kind::Expansion ||
                        evidence.kind == Kind::Versions;
  if (context.merge().form == LoadForm::UpdateFrom && !is_grain)
    return "an UPDATE mostly just looks a value up, and the rows that it finds agree on it";
  if (evidence.kind == Kind::Distinct && !is_direct && looks_up_own_date(context, evidence))
    return "it looks up a thing's own date, which seldom has two answers";
  if (evidence.kind == Kind::Distinct && evidence.rel && reads_live_rows(context, *evidence.rel))
    return "it reads only current versions, of which a key seldom has two";
  const bool sets_grain = evidence.kind == Kind::GroupBy && !context.found().derived
                              ? placement != Placement::LookedUp
                              : is_direct && evidence.kind != Kind::Distinct;
  // Without rows, nothing shows that the two which an UPDATE may pick from differ in what it stores.
  if (duplicates.search.found() || (sets_grain && context.merge().form != LoadForm::UpdateFrom)) return {};
  return "no rows were found that show it";
}

}  // namespace mergelint::lint
