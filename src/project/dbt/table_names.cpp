#include "project/dbt/table_names.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "syntax/print/names.hpp"

namespace mergelint::project::dbt {
namespace {

/// The entry's `setting` if that is plain text, else its `name`.
const std::string& plain_or_name(const Value& entry, std::string_view setting) {
  const Value& value = under(entry, {setting});
  return value.is(Value::Kind::String) && value.known() ? value.text : under(entry, {"name"}).text;
}

std::string source_sql(const Files& files, const std::string& schema, const std::string& name, Dialect dialect) {
  // Models have no schema here, so a source with a model's name is renamed to keep the two apart.
  if (files.has_model(name)) return sql_name(schema + "__" + name, dialect);
  return sql_name(schema, dialect) + "." + sql_name(name, dialect);
}

/// The sort key of a model's version, as dbt orders them: by number, or else as text.
auto rank_of(const Described& model) {
  const Value& version = under(*model.version, {"v"});
  return std::pair(version.number, version.text);
}

}  // namespace

std::string sql_name(std::string_view name, Dialect dialect) { return syntax::spell_name(name, {}, dialect); }

std::string table_of(const Files& files, const Described& described, Dialect dialect) {
  if (described.kind != Described::Kind::Source) return sql_name(files.file_name_of(described), dialect);
  const std::string& schema = plain_or_name(*described.source, "schema");
  const std::string& name = plain_or_name(*described.entry, "identifier");
  const auto is_namesake = [&](const Described& other) {
    return other.kind == Described::Kind::Source && plain_or_name(*other.source, "schema") == schema &&
           plain_or_name(*other.entry, "identifier") == name &&
           under(*other.source, {"database"}).text != under(*described.source, {"database"}).text;
  };
  // Names here have no database, so two sources with one schema and table are told apart by the source's name.
  const bool is_shared = std::ranges::any_of(files.properties().find(name, schema + " sources").entries, is_namesake);
  return source_sql(files, is_shared ? under(*described.source, {"name"}).text : schema, name, dialect);
}

Answer referenced_table(const Files& files, std::string_view name, std::string_view version, Dialect dialect) {
  Properties::Found found = files.properties().find(name, "versions");
  std::erase_if(found.entries, [&](const Described& each) { return each.version == nullptr || each.name() != name; });
  if (found.entries.empty())
    return {sql_name(version.empty() ? std::string(name) : fmt::format("{}_v{}", name, version), dialect)};
  const Value& latest = under(*found.entries.front().entry, {"latest_version"});
  const std::string wanted = version.empty() ? latest.printed() : std::string(version);
  auto chosen = std::ranges::find(found.entries, wanted,
                                  [](const Described& each) { return under(*each.version, {"v"}).printed(); });
  if (chosen == found.entries.end()) chosen = std::ranges::max_element(found.entries, {}, rank_of);
  return {table_of(files, *chosen, dialect), std::move(found.files)};
}

Answer source_table(const Files& files, std::string_view group, std::string_view table, Dialect dialect) {
  Properties::Found found = files.properties().find(table, fmt::format("{} sources", group));
  for (const Described& each : found.entries) {
    if (each.source != nullptr && under(*each.source, {"name"}).text == group && each.name() == table)
      return {table_of(files, each, dialect), std::move(found.files)};
  }
  return {source_sql(files, std::string(group), std::string(table), dialect), std::move(found.files)};
}

}  // namespace mergelint::project::dbt
