#include "project/exports/queries.hpp"

#include <fmt/format.h>

#include "dialect/introspection.hpp"
#include "syntax/print/names.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "text/ranges.hpp"
#include "text/source_file.hpp"
#include "value/value.hpp"

namespace mergelint::project {
namespace {

using StoredName = std::vector<std::string>;

/// A bare name in the case in which the catalog stores it.
std::string as_stored(const std::string& name, Dialect dialect) {
  switch (lexicon(dialect).name_case) {
    case Lexicon::NameCase::Upper: return to_upper(name);
    case Lexicon::NameCase::Lower: return to_lower(name);
    case Lexicon::NameCase::Ignored: break;
  }
  return name;
}

/// Parses a name from the command line into its parts.
StoredName read_name(const std::string& text, size_t most_parts, std::string_view form, Dialect dialect) {
  // A project's name may hold dashes.
  const bool is_path = lexicon(dialect).quoted_paths && text.find_first_of("` ") == std::string::npos;
  const auto file = SourceFile::from_bytes("name", is_path ? syntax::quote_name(text, dialect) : text);
  const std::vector<syntax::Token> tokens = syntax::scan(file->whole(), dialect);
  bool well_formed = tokens.size() % 2 == 0;
  std::vector<ast::Name> parts;
  for (size_t at = 0; well_formed && at + 1 < tokens.size(); ++at) {
    const syntax::TokenKind kind = tokens[at].kind;
    const bool is_name = kind == syntax::TokenKind::Word || kind == syntax::TokenKind::QuotedName;
    well_formed = at % 2 == 0 ? is_name : tokens[at].span.text() == ".";
    if (is_name) syntax::append_names(parts, tokens[at], dialect);
  }
  if (!well_formed || parts.size() > most_parts) {
    throw InputError(fmt::format("expected {}, found '{}'; quote a name with other characters, as in {}", form, text,
                                 syntax::quote_name("a b", dialect)));
  }
  return transformed(parts,
                     [&](const ast::Name& part) { return part.quoted ? part.text : as_stored(part.text, dialect); });
}

std::string as_string(const std::string& text, Dialect dialect) { return sql_literal(dialect, Value::text(text)); }

std::string as_name(const StoredName& name, Dialect dialect) {
  std::string text;
  for (const std::string& part : name) text.append(text.empty() ? "" : ".").append(syntax::quote_name(part, dialect));
  return text;
}

/// The SQL for a column that holds the clustering report, on each table's first row only.
std::string clustering_column(const std::vector<StoredName>& tables, Dialect dialect) {
  if (tables.empty()) return {};
  std::string text =
      ",\n       CASE WHEN ROW_NUMBER() OVER (PARTITION BY c.table_schema, c.table_name ORDER BY c.ordinal_position) > "
      "1 THEN NULL";
  for (const StoredName& table : tables) {
    text += fmt::format("\n            WHEN c.table_name = {}", as_string(table.back(), dialect));
    if (table.size() > 1) text += fmt::format(" AND c.table_schema = {}", as_string(table[table.size() - 2], dialect));
    text += fmt::format("\n            THEN {}({})", introspection(dialect).clustering_function,
                        as_string(as_name(table, dialect), dialect));
  }
  return text + "\n       END AS clustering_information";
}

/// Completes the tables' names from `listed`, and that from them.
std::vector<StoredName> measured_tables(const std::vector<std::string>& measured, StoredName& listed, Dialect dialect) {
  if (!measured.empty() && introspection(dialect).clustering_function.empty())
    throw InputError(fmt::format("{} has no report on a table's clustering", engine_name(dialect)));
  std::vector<StoredName> tables;
  for (const std::string& text : measured) {
    StoredName& table =
        tables.emplace_back(read_name(text, 3, "TABLE, SCHEMA.TABLE or DATABASE.SCHEMA.TABLE", dialect));
    if (table.size() == 3 && listed.empty()) listed.push_back(table.front());
    if (table.size() == 1 && listed.size() == 2) table.insert(table.begin(), listed.back());
    if (table.size() == 2 && !listed.empty()) table.insert(table.begin(), listed.front());
    if (table.size() == 3 && (table[0] != listed[0] || (listed.size() == 2 && table[1] != listed[1]))) {
      throw InputError(fmt::format("{} is outside {}; make one export for each", text, as_name(listed, dialect)));
    }
  }
  return tables;
}

}  // namespace

std::string export_query(const std::string& scope, const std::vector<std::string>& measured, Dialect dialect) {
  using Scope = Introspection::Scope;
  const Introspection facts = introspection(dialect);
  if (facts.catalog_query.empty()) {
    throw InputError(
        fmt::format("there is no such query for {}; give --schema its tables' DDL instead", engine_name(dialect)));
  }
  StoredName listed;
  if (!scope.empty()) listed = read_name(scope, facts.views == Scope::Session ? 1 : 2, facts.scope, dialect);
  const std::vector<StoredName> tables = measured_tables(measured, listed, dialect);

  const bool has_database = facts.views == Scope::Database && !listed.empty();
  const bool has_schema = listed.size() > (has_database ? 1 : 0);
  StoredName holder = facts.views == Scope::Session ? StoredName() : listed;
  if (has_database) holder.resize(1);
  const std::string schema_test = has_schema ? "= " + as_string(listed.back(), dialect)
                                             : "<> " + as_string(as_stored("information_schema", dialect), dialect);
  const std::string query = fmt::format(
      fmt::runtime(facts.catalog_query), fmt::arg("prefix", holder.empty() ? "" : as_name(holder, dialect) + "."),
      fmt::arg("database", has_database ? as_string(listed.front(), dialect) : "NULL"),
      fmt::arg("schema_test", schema_test), fmt::arg("more", clustering_column(tables, dialect)));
  const bool needs_default = facts.views == Scope::Schema && listed.empty();
  return fmt::format(
      "-- Save the result as CSV or JSON, and give the file to --schema.\n{}{};\n",
      needs_default ? fmt::format("-- Run it with a default dataset, or give schema-query a {}.\n", facts.scope) : "",
      query);
}

}  // namespace mergelint::project
