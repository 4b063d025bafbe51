#include "project/exports/queries.hpp"

#include <fmt/core.h>

#include "syntax/scan/scanner.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "text/source_file.hpp"

namespace mergelint::project {
namespace {

using StoredName = std::vector<std::string>;

/// Parses a name from the command line into its parts, in the case in which the catalog stores them.
StoredName read_name(const std::string& text, size_t most_parts, std::string_view form) {
  const auto file = SourceFile::from_bytes("name", text);
  const std::vector<syntax::Token> tokens = syntax::scan(file->whole(), default_dialect);
  bool well_formed = tokens.size() % 2 == 0 && tokens.size() <= most_parts * 2;
  std::vector<ast::Name> parts;
  for (size_t at = 0; well_formed && at + 1 < tokens.size(); ++at) {
    const syntax::TokenKind kind = tokens[at].kind;
    const bool is_name = kind == syntax::TokenKind::Word || kind == syntax::TokenKind::QuotedName;
    well_formed = at % 2 == 0 ? is_name : tokens[at].span.text() == ".";
    if (is_name) syntax::append_names(parts, tokens[at], default_dialect);
  }
  if (!well_formed) {
    throw InputError(
        fmt::format("expected {}, found '{}'; put a name with other characters in double quotes", form, text));
  }
  StoredName stored;
  stored.reserve(parts.size());
  for (const ast::Name& part : parts) stored.push_back(part.quoted ? part.text : to_upper(part.text));
  return stored;
}

std::string enclosed(std::string_view text, char quote, std::string_view doubled) {
  std::string result(1, quote);
  for (const char c : text) result.append(doubled.find(c) == std::string_view::npos ? 1 : 2, c);
  return result + quote;
}

std::string as_string(std::string_view text) { return enclosed(text, '\'', "'\\"); }

std::string as_name(const StoredName& name) {
  std::string text;
  for (const std::string& part : name) {
    if (!text.empty()) text += '.';
    text += enclosed(part, '"', "\"");
  }
  return text;
}

/// The SQL for a column that holds the clustering report, on each table's first row only.
std::string clustering_column(const std::vector<StoredName>& tables) {
  if (tables.empty()) return {};
  std::string text =
      ",\n       CASE WHEN ROW_NUMBER() OVER (PARTITION BY c.table_schema, c.table_name ORDER BY c.ordinal_position) > "
      "1 THEN NULL";
  for (const StoredName& table : tables) {
    text += fmt::format("\n            WHEN c.table_name = {}", as_string(table.back()));
    if (table.size() > 1) text += fmt::format(" AND c.table_schema = {}", as_string(table[table.size() - 2]));
    text += fmt::format("\n            THEN SYSTEM$CLUSTERING_INFORMATION({})", as_string(as_name(table)));
  }
  return text + "\n       END AS clustering_information";
}

}  // namespace

std::string export_query(const std::string& scope, const std::vector<std::string>& measured) {
  StoredName listed = scope.empty() ? StoredName() : read_name(scope, 2, "DATABASE or DATABASE.SCHEMA");
  std::vector<StoredName> tables;
  for (const std::string& text : measured) {
    StoredName& table = tables.emplace_back(read_name(text, 3, "TABLE, SCHEMA.TABLE or DATABASE.SCHEMA.TABLE"));
    if (table.size() == 3 && listed.empty()) listed.push_back(table.front());
    if (table.size() == 1 && listed.size() == 2) table.insert(table.begin(), listed.back());
    if (table.size() == 2 && !listed.empty()) table.insert(table.begin(), listed.front());
    if (table.size() == 3 && (table[0] != listed[0] || (listed.size() == 2 && table[1] != listed[1]))) {
      throw InputError(fmt::format("{} is outside {}; make one export for each", text, as_name(listed)));
    }
  }
  return fmt::format(R"(-- Save the result as CSV or JSON, and give the file to --schema.
SELECT c.table_catalog, c.table_schema, c.table_name, t.table_type, t.clustering_key, t.row_count,
       c.column_name, ROW_NUMBER() OVER (PARTITION BY c.table_schema, c.table_name ORDER BY c.ordinal_position) AS ordinal_position,
       c.data_type, c.is_nullable, c.character_maximum_length, c.numeric_precision, c.numeric_scale,
       c.datetime_precision, c.collation_name, c.column_default, c.is_identity{0}
FROM {1}information_schema.columns AS c
JOIN {1}information_schema.tables AS t ON t.table_schema = c.table_schema AND t.table_name = c.table_name
WHERE c.table_schema {2}
ORDER BY c.table_schema, c.table_name, c.ordinal_position;
)",
                     clustering_column(tables), listed.empty() ? "" : as_name({listed.front()}) + ".",
                     listed.size() == 2 ? "= " + as_string(listed.back()) : "<> 'INFORMATION_SCHEMA'");
}

}  // namespace mergelint::project
