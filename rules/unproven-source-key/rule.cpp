#include <fmt/format.h>

#include <set>

#include "analysis/clauses.hpp"
#include "analysis/deduplication.hpp"
#include "analysis/names.hpp"
#include "analysis/naming_hints.hpp"
#include "analysis/source_key.hpp"
#include "analysis/source_shape.hpp"
#include "catalog/declaration.hpp"
#include "lint/assumption_queries.hpp"
#include "lint/duplicates.hpp"
#include "lint/key_finding.hpp"
#include "lint/new_sql.hpp"
#include "lint/probe/key_findings.hpp"
#include "lint/repair/repair.hpp"
#include "lint/source_key.hpp"
#include "lint/wanted_keys.hpp"
#include "plan/walk.hpp"

namespace mergelint::rules::unproven_source_key {
namespace {

constexpr size_t longest_quoted_source = 160;

/// Empty unless the source is short, and means the same outside its script.
std::string test_query(const lint::Context& context) {
  const std::string_view source = context.merge().source_span.text();
  if (source.size() > longest_quoted_source || context.found().derived || context.found().templated ||
      plan::has_node<plan::Parameter>(*context.merge().source))
    return {};
  return lint::repeated_keys_query(context);
}

/// What keeps a source that looks deduplicated from being proven so.
struct Doubt {
  /// As a clause, and what would remove it. Both are empty if the source does not look deduplicated.
  std::string cause;
  std::string remedy;
};

/// The cast or call that a part of the key passes through after the rows were made unique; else null.
const plan::Expr* conversion_of(const lint::Context& context, const plan::Expr& value) {
  const analysis::Lineage& lineage = context.lineage();
  const plan::Expr* next = &value;
  for (const plan::ColumnRef* column = next->as<plan::ColumnRef>(); column; column = next->as<plan::ColumnRef>()) {
    analysis::Lineage::Copied copied{.columns = {column->id}};
    while (copied.values.empty() && copied.columns.size() == 1) {
      const plan::Rel* producer = lineage.producer(copied.columns[0]).rel;
      if (!producer || producer->as<plan::Group>()) return nullptr;
      copied = lineage.copied_from(copied.columns[0]);
    }
    if (copied.values.size() != 1) return nullptr;
    next = copied.values[0].get();
  }
  return next->span && !analysis::is_fixed(*next) ? next : nullptr;
}

/// Whether the conversion is of a value that the rows were made unique by, and is no such value itself.
bool converts_grain(const lint::Context& context, const plan::Expr& conversion) {
  std::vector<plan::ExprPtr> grain;
  for (const analysis::Deduplication& each : context.deduplications())
    std::ranges::copy(each.call->partition_by, std::back_inserter(grain));
  for (const plan::Rel* group : analysis::rels_of<plan::Group>(*context.merge().source))
    std::ranges::copy(group->as<plan::Group>()->keys, std::back_inserter(grain));
  const auto is_read = [&](const plan::ExprPtr& value) {
    return plan::any_expr(
        conversion, [&](const plan::Expr& part) { return analysis::same_value(context.lineage(), part, *value); });
  };
  const auto is_itself = [&](const plan::ExprPtr& value) { return plan::same_expr(conversion, *value); };
  return std::ranges::any_of(grain, is_read) && std::ranges::none_of(grain, is_itself);
}

Doubt doubt_about(const lint::Context& context) {
  const plan::Rel& source = *context.merge().source;
  if (context.shared<lint::Duplicates>().as_expanded >= analysis::KeyVerdict::Declared)
    return {"its template can expand in other ways too", ""};
  const std::vector<analysis::Deduplication>& ranked = context.deduplications();
  if (ranked.empty() &&
      !plan::has_node<plan::Group>(source, [](const plan::Group& group) { return !group.keys.empty(); }))
    return {};
  if (plan::has_node<plan::SetOperation>(source))
    return {"two branches of its union may hold one key", "deduplicate after the union"};
  const std::vector<plan::ExprPtr> key = context.on().source_key();
  for (const plan::ExprPtr& part : key) {
    const plan::Expr* conversion = conversion_of(context, *part);
    if (!conversion || !converts_grain(context, *conversion)) continue;
    const std::string text = lint::excerpt(conversion->span);
    const auto* cast = conversion->as<plan::Cast>();
    const std::string cause =
        !cast ? text : fmt::format("the cast {} {}", cast->implicit ? "that ON makes of" : "in", text);
    return {cause + " may make two keys equal", "deduplicate by the converted value"};
  }
  if (plan::has_node<plan::Join>(source)) return {"a join may repeat its rows", "deduplicate after the joins"};
  if (analysis::is_unique_on(context.lineage(), source, key, analysis::Certainty::Likely))
    return {"ON compares something computed from what it is deduplicated by", "deduplicate by what ON compares"};
  return {"it is deduplicated by other values than these", "deduplicate by what ON compares"};
}

/// Notes the tables whose stated key is compared only in part. That is no evidence, as what is compared beside it may
/// complete another key, but it is where to look first.
void note_open_keys(const lint::Context& context, lint::Finding& finding) {
  constexpr size_t most_notes = 3;
  const auto has_key = [](const plan::Rel* scan) { return !scan->as<plan::Scan>()->table->keys.empty(); };
  if (std::ranges::none_of(context.source_scans(), has_key)) return;
  std::set<std::pair<const plan::Rel*, std::string>> compared;
  const auto note = [&](const plan::ExprPtr& value) {
    for (const analysis::Origin& column : context.lineage().known_columns(*value))
      compared.emplace(column.rel, column.column().key);
  };
  std::ranges::for_each(context.on().source_key(), note);
  std::ranges::for_each(analysis::conditions_in(*context.merge().source), note);
  std::set<std::string> noted;
  for (const plan::Rel* scan : context.source_scans()) {
    const catalog::Table& table = analysis::table_of(*scan);
    const auto is_compared = [&](const std::string& column) { return compared.contains({scan, column}); };
    const auto is_covered = [&](const catalog::Key& key) { return std::ranges::all_of(key.columns, is_compared); };
    const auto is_begun = [&](const catalog::Key& key) { return std::ranges::any_of(key.columns, is_compared); };
    const auto key = std::ranges::find_if(table.keys, is_begun);
    if (key == table.keys.end() || std::ranges::any_of(table.keys, is_covered)) continue;
    std::vector<std::string> open = key->columns;
    // A coarser time is mostly computed again from one that is compared.
    std::erase_if(open, [&](const std::string& column) {
      return is_compared(column) || analysis::names_coarser_time(column, "timestamp");
    });
    if (open.empty() || noted.size() == most_notes || !noted.insert(table.id).second) continue;
    finding.notes.push_back(
        {fmt::format("the key of {} also has {}, which nothing here compares", table.name, analysis::listed(open)),
         key->origin});
  }
}

std::string advice(const lint::Context& context, const Doubt& doubt, lint::Finding& finding) {
  if (context.on().keys.empty()) return "qualify the columns in ON, and equate each part of the key with the source's";
  std::vector<lint::WantedKey> keys = lint::wanted_keys(context);
  const bool is_measured = lint::add_clean_measurement(context, keys, finding);
  std::string help = "that shows only today's rows";
  if (context.found().is_other_form()) {
    help = "count the rows of each key in the source, to see whether any is there twice";
  } else if (!is_measured) {
    const std::string query = test_query(context);
    help = query.empty() ? "this prints a query that counts the keys that are there twice:\n  " +
                               lint::command_for(context, "probe", false)
                         : "this query finds the keys that are there twice:\n  " + query;
  }
  const char* condition = is_measured ? "if a key can come twice" : "if there can be any";
  if (!doubt.remedy.empty()) {
    help += fmt::format("\n{}, {}", condition, lint::in_terms_of_file(context, doubt.remedy));
  } else if (doubt.cause.empty() && lint::can_keep_latest(context)) {
    help += fmt::format("\n{}, keep one row per key:\n  {} --keep-latest COLUMN", condition,
                        lint::command_for(context, "fix", true));
  }
  if (!keys.empty()) help += is_measured ? "\nif it must always hold, declare it:" : "\nif there can be none, say why:";
  for (const lint::WantedKey& key : keys) {
    help.append("\n  ").append(
        catalog::declaration_comment(catalog::Declaration::Kind::Unique, key.table->qualified_name, key.columns));
  }
  return help;
}

/// Whether the source's key is unique before ON converts it. The conversion is then at fault, and lossy-key reports it.
bool is_unique_until_converted(const lint::Context& context) {
  std::vector<plan::ExprPtr> key = context.on().source_key();
  bool converted = false;
  for (plan::ExprPtr& part : key) {
    const auto* cast = part->as<plan::Cast>();
    if (!cast || !cast->implicit || !is_numeric(part->type.kind)) continue;
    part = plan::ExprPtr(cast->operand);
    converted = true;
  }
  return converted && analysis::is_unique_on(context.lineage(), *context.merge().source, key);
}

void check(const lint::Context& context, lint::Findings& findings) {
  const auto& duplicates = context.shared<lint::Duplicates>();
  if (lint::source_key(context).verdict != analysis::KeyVerdict::Unknown ||
      duplicates.harm == lint::Duplicates::Harm::None || duplicates.guarded || is_unique_until_converted(context)) {
    return;
  }
  const bool inserts = duplicates.harm == lint::Duplicates::Harm::DuplicateInsert;
  lint::Finding& finding = findings.emplace_back(lint::Finding{
      .severity = lint::Severity::Info,
      .message = fmt::format("nothing shows that the source has one row per {}", lint::listed_key(context)),
      .span = context.merge().source_span,
      .label = fmt::format("two rows with one key would both {} {}", inserts ? "be inserted into" : "change one row of",
                           context.target().name),
  });
  const Doubt doubt = doubt_about(context);
  if (!doubt.cause.empty()) finding.message += lint::in_terms_of_file(context, ", since " + doubt.cause);
  finding.help = advice(context, doubt, finding);
  note_open_keys(context, finding);
  if (const catalog::TablePtr& near = duplicates.nearly_proven_by; near && near->of_tests) {
    finding.notes.push_back({fmt::format("a test's {} would show it", near->name), near->origin});
    finding.help = "if that is the table's own DDL, name its file under `schema` in mergelint.toml";
  } else if (near) {
    finding.notes.push_back({fmt::format("{} would show it, but its name only nearly fits", near->name), near->origin});
    finding.help = "if it is the same table, write its database and schema alike, or set search_path in mergelint.toml";
  }
}

}  // namespace

extern const lint::Rule rule{
    .name = "unproven-source-key",
    .level = lint::Severity::Info,
    .summary = "nothing shows that the source is unique on the key that ON compares",
    .check = check,
    .brief_help = "mergelint probe measures it, and -v says more",
    .topic = lint::Topic::UnprovenKey,
    .generate_help = "if it has more, choose each key's row with --latest-by",
};

}  // namespace mergelint::rules::unproven_source_key
