#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/names.hpp"
#include "analysis/on_condition.hpp"
#include "analysis/source_key.hpp"
#include "catalog/declaration.hpp"
#include "lint/duplicates.hpp"
#include "lint/facts.hpp"
#include "lint/key_finding.hpp"
#include "lint/probe/key_findings.hpp"
#include "lint/source_key.hpp"
#include "lint/wanted_keys.hpp"

namespace mergelint::rules::unproven_source_key {
namespace {

constexpr size_t longest_quoted_source = 160;

std::string test_query(const lint::Context& context, const std::vector<plan::ExprPtr>& on_key) {
  std::vector<std::string_view> columns;
  columns.reserve(on_key.size());
  for (const plan::ExprPtr& value : on_key) columns.push_back(value->span.text());
  const plan::Merge& merge = context.merge();
  std::string from(merge.source_span.text());
  if (from.size() > longest_quoted_source || from.find('\n') != std::string::npos || merge.renames_source_columns) {
    from = "(the USING query)";
  }
  if (context.found().derived) from = "(the model's query)";
  if (merge.source_alias) from.append(" ").append(merge.source_alias.text());
  return fmt::format("SELECT {0}, COUNT(*) FROM {1} GROUP BY {0} HAVING COUNT(*) > 1", fmt::join(columns, ", "), from);
}

std::string advice(const lint::Context& context, lint::Finding& finding) {
  const std::vector<plan::ExprPtr> on_key = lint::on_of(context).source_key();
  if (on_key.empty()) return "qualify the columns in ON, and equate each part of the key with the source's";

  std::vector<lint::WantedKey> keys = lint::wanted_keys(context);
  const bool is_measured = lint::add_clean_measurement(context, keys, finding);
  std::string help =
      is_measured ? "that shows only today's rows; "
                  : fmt::format("this query finds the keys that are there twice:\n  {}\n", test_query(context, on_key));
  if (keys.empty()) {
    return help + fmt::format("if {}, choose one row for each key with ROW_NUMBER",
                              is_measured ? "a key can come twice" : "there can be any");
  }
  help += is_measured ? "if it must always hold, declare it:" : "if there can be none, say why:";
  for (const lint::WantedKey& key : keys) {
    help.append("\n  ").append(
        catalog::declaration_comment(catalog::Declaration::Kind::Unique, key.table->qualified_name, key.columns));
  }
  return help;
}

/// Whether the source's key is unique before ON converts it. The conversion is then at fault, and lossy-key reports it.
bool is_unique_until_converted(const lint::Context& context) {
  std::vector<plan::ExprPtr> key = lint::on_of(context).source_key();
  bool converted = false;
  for (plan::ExprPtr& part : key) {
    const auto* cast = part->as<plan::Cast>();
    if (!cast || !cast->implicit || !is_numeric(part->type.kind)) continue;
    part = plan::ExprPtr(cast->operand);
    converted = true;
  }
  return converted &&
         analysis::agreement(lint::lineage_of(context), *context.merge().source, key, {}, analysis::Certainty::Certain)
             .same_row;
}

void check(const lint::Context& context, lint::Findings& findings) {
  const auto& duplicates = context.shared<lint::Duplicates>();
  if (lint::source_key(context).verdict != analysis::KeyVerdict::Unknown ||
      duplicates.harm == lint::Duplicates::Harm::None || duplicates.guarded || is_unique_until_converted(context)) {
    return;
  }
  const bool inserts = duplicates.harm == lint::Duplicates::Harm::DuplicateInsert;
  findings.push_back({
      .severity = lint::Severity::Info,
      .message =
          fmt::format("nothing shows that the source has one row per {}", analysis::listed(lint::key_names(context))),
      .span = context.merge().source_span,
      .label = fmt::format("two rows with one key would both {} {}", inserts ? "be inserted into" : "change one row of",
                           context.merge().target.table->name),
  });
  findings.back().help = advice(context, findings.back());
  if (const catalog::TablePtr& near = duplicates.nearly_proven_by; near && near->of_tests) {
    findings.back().notes.push_back({fmt::format("a test's {} would show it", near->name), near->origin});
    findings.back().help = "if that is the table's own DDL, name its file under `schema` in mergelint.toml";
  } else if (near) {
    findings.back().notes.push_back(
        {fmt::format("{} would show it, but its name only nearly fits", near->name), near->origin});
    findings.back().help =
        "if it is the same table, write its database and schema alike, or set search_path in mergelint.toml";
  }
}

}  // namespace

extern const lint::Rule rule{"unproven-source-key", lint::Severity::Info,
                             "nothing shows that the source is unique on the key that ON compares", check};

}  // namespace mergelint::rules::unproven_source_key
