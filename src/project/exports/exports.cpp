#include "project/exports/exports.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "dialect/word_list.hpp"
#include "project/exports/probe_result.hpp"
#include "project/index/words.hpp"
#include "project/paths.hpp"
#include "syntax/ast/statement.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/ascii.hpp"
#include "text/ranges.hpp"
#include "text/split.hpp"

namespace mergelint::project {
namespace {

using Exported = script::Library::Exported;

/// In SHOW TABLES a table is under `name`, as are a column in DESCRIBE and a schema in SHOW SCHEMAS.
std::string_view table_name(const Record& record) {
  if (record.has(Field::Table)) return record.text(Field::Table);
  const bool lists_tables = record.has(Field::ClusterKey) || record.has(Field::Rows) || record.has(Field::MeasuredKey);
  return lists_tables ? record.text(Field::Name) : std::string_view();
}

/// The table name in a file name such as ORDERS.clustering.json or clustering_info_orders.json.
std::string hint_of(std::string_view path) {
  const std::string name = to_lower(name_of(path));
  std::string hint;
  for (const std::string_view word : split(std::string_view(name).substr(0, name.rfind('.')), "._- $")) {
    if (is_listed("system clustering cluster information info depth export stats", word)) continue;
    const auto start = static_cast<size_t>(std::to_address(word.begin()) - name.data());
    if (start > 0 && name[start - 1] == '.') hint.clear();
    hint.append(hint.empty() ? "" : "_").append(word);
  }
  return hint;
}

std::vector<const ast::Layout*> layouts_in(const script::Script& script, size_t index) {
  std::vector<const ast::Layout*> layouts;
  if (const auto* create = script.try_parse_as<ast::CreateTable>(index)) {
    for (const ast::Layout& layout : create->layouts) layouts.push_back(&layout);
  } else if (const auto* alter = script.try_parse_as<ast::AlterTable>(index)) {
    for (const ast::AlterTable::Change& change : alter->changes) {
      if (const auto* layout = std::get_if<ast::Layout>(&change)) layouts.push_back(layout);
    }
  }
  return layouts;
}

bool clusters_by(const script::Script& script, const std::string& word, const std::vector<std::string>& columns) {
  for (const size_t index : script.statements_naming(word)) {
    const syntax::StatementKind kind = script.statements()[index].kind;
    if (kind != syntax::StatementKind::CreateTable && kind != syntax::StatementKind::AlterTable) continue;
    for (const ast::Layout* layout : layouts_in(script, index)) {
      if (layout->keys.empty()) continue;
      if (columns_in(layout->keys.front()->span.through(layout->keys.back()->span), script.dialect()) == columns)
        return true;
    }
  }
  return false;
}

}  // namespace

bool Exports::has_export_name(std::string_view path) {
  return is_listed(".csv .tsv .json .jsonl .ndjson", to_lower(path.substr(std::min(path.size(), path.rfind('.')))));
}

void Exports::add(const SourceFile& file) {
  if (add_if_export(file)) return;
  throw InputError(fmt::format(
      "{}: no row describes a table. An export needs a header with TABLE_NAME, or what SHOW TABLES, GET_DDL or "
      "SYSTEM$CLUSTERING_INFORMATION returns; `mergelint schema-query` prints a query that makes one. "
      "A probe's result needs its header too",
      file.path()));
}

bool Exports::add_if_export(const SourceFile& file) {
  bool describes_tables = false;
  const RecordSink sink = [&](Record record) {
    describes_tables = add_record(std::move(record), file) || describes_tables;
  };
  if (looks_like_json(file.text())) {
    read_json_records(file.whole(), sink);
  } else {
    read_csv_records(file, sink);
  }
  return describes_tables;
}

bool Exports::add_record(Record record, const SourceFile& file) {
  if (const std::string_view report = record.text(Field::Clustering); !report.empty()) {
    read_json_records(cells_.sql(report, record), [&](const Record& inner) { record.fill_from(inner); });
  }
  if (is_probe_result(record)) {
    measurements_.add(read_measurement(record));
    return true;
  }
  const std::string_view ddl = record.text(Field::Ddl);
  if (!ddl.empty()) {
    Definition& definition = definitions_.emplace_back();
    definition.path = file.path();
    definition.text = cells_.sql(ddl, record);
  }
  if (TableExport* table = table_of(record)) {
    table->add(record, cells_, dialect_);
    return true;
  }
  if (!record.has(Field::MeasuredKey)) return !ddl.empty();
  Report& report = reports_.emplace_back();
  report.facts.add(record, cells_, dialect_);
  report.columns = columns_in(cells_.sql(record.text(Field::MeasuredKey), record), dialect_);
  report.hint = hint_of(file.path());
  return true;
}

TableExport* Exports::table_of(const Record& record) {
  const std::string_view stored = table_name(record);
  ast::QualifiedName name;
  if (record.has(Field::MeasuredKey) && !record.has(Field::Schema)) {
    // Here the name is the function's argument, so it is written as in SQL.
    const std::string_view argument =
        trim(std::string_view(record.call_arguments).substr(0, record.call_arguments.find(',')));
    const bool quoted = argument.size() > 2 && argument.front() == '\'';
    name = syntax::parse_name(stored.empty() && quoted ? argument.substr(1, argument.size() - 2) : stored, dialect_,
                              record.origin);
  } else if (!stored.empty()) {
    const std::string_view schema = record.text(Field::Schema);
    for (const std::string_view part : {schema.empty() ? schema : record.text(Field::Database), schema, stored}) {
      if (!part.empty()) name.parts.push_back(stored_name(part, record, dialect_));
    }
  }
  if (name.empty()) return nullptr;
  TableExport& table = tables_[to_lower(name.last().text)][catalog::path_of(name)];
  table.name = name.last().text;
  return &table;
}

std::optional<std::vector<catalog::Path>> Exports::paths() const {
  if (!reports_.empty() || !definitions_.empty() || !measurements_.empty()) return std::nullopt;
  std::vector<catalog::Path> all;
  for (const auto& [word, named] : tables_) {
    for (const auto& [path, table] : named) all.push_back(path);
  }
  return all;
}

std::vector<Exported> Exports::tables(std::string_view word, const script::Library& library) const {
  if (empty()) return {};
  const std::string key = to_lower(word);
  return assembled_.get(key, [&] { return assemble(key, library); });
}

std::vector<Exported> Exports::assemble(const std::string& word, const script::Library& library) const {
  const auto named = tables_.find(word);
  std::map<catalog::Path, TableExport> found;
  if (named != tables_.end()) found = named->second;
  for (const Report& report : reports_) {
    if (!describes(report, word, library)) continue;
    TableExport& table = found[{word}];
    if (table.name.empty()) table.name = word;
    table.fill_from(report.facts);
  }
  // Merge the facts about `orders` into those about `sales.public.orders`, if that is the only such table.
  for (auto partial = found.begin(); partial != found.end();) {
    const auto is_fuller = [&](const auto& other) {
      return other.first.size() > partial->first.size() && catalog::may_be_same(other.first, partial->first);
    };
    if (std::ranges::count_if(found, is_fuller) != 1) {
      ++partial;
      continue;
    }
    std::ranges::find_if(found, is_fuller)->second.fill_from(partial->second);
    partial = found.erase(partial);
  }
  return transformed(found, [](const auto& each) { return Exported{each.first, each.second.table(each.first)}; });
}

/// Whether a clustering report is about this table: by its file's name, or failing that, by its cluster key.
bool Exports::describes(const Report& report, const std::string& word, const script::Library& library) const {
  if (report.hint == word) return true;
  const auto scripts_holding = [&](const std::string& name) {
    std::vector<const script::Script*> scripts = library.schema_scripts(name);
    std::ranges::copy(library.project_scripts(name), std::back_inserter(scripts));
    return scripts;
  };
  const auto names_hint = [&](const script::Script* script) { return !script->statements_naming(report.hint).empty(); };
  if (!report.hint.empty() &&
      (tables_.contains(report.hint) || std::ranges::any_of(scripts_holding(report.hint), names_hint))) {
    return false;
  }
  const auto named = tables_.find(word);
  const auto has_key = [&](const auto& table) { return table.second.key_columns() == report.columns; };
  if (named != tables_.end() && std::ranges::any_of(named->second, has_key)) return true;
  return std::ranges::any_of(scripts_holding(word),
                             [&](const script::Script* script) { return clusters_by(*script, word, report.columns); });
}

std::vector<const script::Script*> Exports::scripts(std::string_view word) const {
  if (word.empty()) return {};
  const std::string lower = to_lower(word);
  std::vector<const script::Script*> found;
  for (const Definition& definition : definitions_) {
    const auto read = [&] {
      return std::make_unique<const script::Script>(definition.path, syntax::outline(definition.text, dialect_));
    };
    if (says(definition.text.text(), lower)) found.push_back(definition.script.get(read).get());
  }
  return found;
}

}  // namespace mergelint::project
