#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "analysis/expression.hpp"
#include "analysis/names.hpp"
#include "analysis/on_condition.hpp"
#include "analysis/source_key.hpp"
#include "catalog/declaration.hpp"
#include "lint/duplicates.hpp"
#include "lint/facts.hpp"
#include "lint/key_finding.hpp"
#include "plan/walk.hpp"
#include "syntax/print/style.hpp"

namespace mergelint::rules::unproven_source_key {
namespace {

constexpr size_t most_declarations = 4;
constexpr size_t longest_quoted_source = 160;

/// Columns of one table that the source would have to be unique on.
struct WantedKey {
  const catalog::Table* table = nullptr;
  std::vector<std::string> columns;

  bool operator==(const WantedKey&) const = default;
};

/// The values, if those that are not constant are all copied from one scan.
std::optional<WantedKey> wanted_key(const lint::Context& context, const std::vector<plan::ExprPtr>& values) {
  WantedKey key;
  const plan::Rel* scan = nullptr;
  for (const plan::ExprPtr& value : values) {
    const std::vector<analysis::Origin> origins = lint::lineage_of(context).origins(*value);
    const analysis::Origin& origin = origins.front();
    if (origins.size() == 1 && origin.kind == analysis::Origin::Kind::Constant) continue;
    if (origins.size() > 1 || !origin.table || origin.cast || (scan && scan != origin.rel)) return std::nullopt;
    scan = origin.rel;
    key.table = origin.table;
    const catalog::Column& column = origin.table->columns[origin.position];
    key.columns.push_back(syntax::spell_name(column.name, column.key, context.dialect()));
  }
  const bool has_name = key.table && key.table->kind != catalog::Table::Kind::Stage &&
                        key.table->kind != catalog::Table::Kind::Unmodelled;
  return has_name ? std::optional(std::move(key)) : std::nullopt;
}

/// The side of each equality that reads the joined relation.
std::vector<plan::ExprPtr> join_key(const plan::Join::Step& step) {
  std::vector<plan::ExprPtr> key;
  for (const plan::ExprPtr& condition : plan::conjuncts(step.condition)) {
    const std::optional<analysis::Equality> equality = analysis::as_equality(*condition);
    if (!equality) continue;
    for (const plan::ExprPtr& side : {equality->left, equality->right}) {
      const auto* column = side->as<plan::ColumnRef>();
      if (column && std::ranges::count(step.right->columns, column->id) > 0) key.push_back(side);
    }
  }
  return key;
}

std::vector<WantedKey> wanted_keys(const lint::Context& context, const std::vector<plan::ExprPtr>& on_key) {
  std::vector<WantedKey> keys;
  const auto add = [&](const std::vector<plan::ExprPtr>& values) {
    std::optional<WantedKey> key = wanted_key(context, values);
    const auto same_table = [&](const WantedKey& other) { return other.table == key->table; };
    if (key && key->table->keys.empty() && keys.size() < most_declarations && std::ranges::none_of(keys, same_table)) {
      keys.push_back(std::move(*key));
    }
  };
  add(on_key);
  plan::walk(*context.merge().source, {.rel = [&](const plan::Rel& rel) {
    const auto* join = rel.as<plan::Join>();
    for (size_t i = 0; join && i < join->steps.size(); ++i) {
      const std::vector<plan::ExprPtr> key = join_key(join->steps[i]);
      if (key.empty() || keys.size() == most_declarations) continue;
      const analysis::Lineage& lineage = lint::lineage_of(context);
      if (!analysis::agreement(lineage, *join->steps[i].right, key, {}, analysis::Certainty::Certain).same_row)
        add(key);
    }
  }});
  return keys;
}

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

std::string advice(const lint::Context& context) {
  const std::vector<plan::ExprPtr> on_key = lint::on_of(context).source_key();
  if (on_key.empty()) return "qualify the columns in ON, and equate each part of the key with the source's";

  std::string help =
      fmt::format("this query finds the keys that are there twice:\n  {}\n", test_query(context, on_key));
  const std::vector<WantedKey> keys = wanted_keys(context, on_key);
  if (keys.empty()) return help + "if there can be any, choose one row for each key with ROW_NUMBER";
  help += "if there can be none, say why:";
  for (const WantedKey& key : keys) {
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
  if (duplicates.key.verdict != analysis::KeyVerdict::Unknown || duplicates.harm == lint::Duplicates::Harm::None ||
      duplicates.guarded || is_unique_until_converted(context)) {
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
      .help = advice(context),
  });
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
