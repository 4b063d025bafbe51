#include "project/dbt/artifacts.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "project/paths.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "text/source_file.hpp"

namespace mergelint::project::dbt {
namespace {

using Json = nlohmann::json;

/// Seconds of tolerance when comparing file times: files that are checked out together differ slightly.
constexpr time_t clock_slack = 2;

time_t modified(const std::string& location) {
  struct stat status{};
  return ::stat(location.c_str(), &status) == 0 ? status.st_mtime : 0;
}

/// The `nodes` of an artifact. Most of a manifest is macros and documentation, which are dropped as they are read.
Json read_nodes(const std::string& location) {
  std::shared_ptr<const SourceFile> file;
  try {
    if (kind_of(location) == PathKind::File) file = SourceFile::read(location);
  } catch (const InputError&) {
    return Json::object();
  }
  const auto keep = [](int depth, Json::parse_event_t event, const Json& parsed) {
    return depth <= 8 && (event != Json::parse_event_t::key || depth != 1 || parsed == "nodes");
  };
  Json all = Json::parse(file ? file->text() : "", keep, false);
  return all.is_object() && all["nodes"].is_object() ? std::move(all["nodes"]) : Json::object();
}

const Json& member(const Json& object, const char* name) {
  static const Json nothing;
  return object.contains(name) ? object[name] : nothing;
}

std::string text_of(const Json& value) { return value.is_string() ? value.get<std::string>() : ""; }

Value to_value(const Json& json) {
  if (json.is_string()) return Value::string(text_of(json));
  if (json.is_boolean()) return Value::boolean(json.get<bool>());
  if (!json.is_structured()) return Value::none();
  std::vector<Value> items;
  for (const auto& entry : json.items()) {
    if (json.is_object()) items.push_back(Value::string(entry.key()));
    items.push_back(to_value(entry.value()));
  }
  return json.is_object() ? Value::dict(std::move(items)) : Value::list(std::move(items));
}

std::string comparable(std::string_view code) {
  std::string text(trim(code));
  std::erase(text, '\r');
  return text;
}

std::string compiled_with_plain_names(const Json& node, const Json& nodes) {
  std::string sql = text_of(member(node, node.contains("compiled_sql") ? "compiled_sql" : "compiled_code"));
  const auto rename = [&](const Json& named) {
    const std::string relation = text_of(member(named, "relation_name"));
    if (relation.empty()) return;
    const std::string name = text_of(member(named, "name"));
    for (size_t at = sql.find(relation); at != std::string::npos; at = sql.find(relation, at + 1)) {
      const char next = sql[at + relation.size()];
      if (!is_letter(next) && !is_digit(next) && next != '_') sql.replace(at, relation.size(), name);
    }
  };
  rename(node);
  for (const Json& id : member(member(node, "depends_on"), "nodes")) rename(member(nodes, text_of(id).c_str()));
  return sql;
}

std::map<std::string, std::vector<BuiltColumn>> read_catalog(const std::string& location) {
  std::map<std::string, std::vector<BuiltColumn>> tables;
  const Json nodes = read_nodes(location);
  for (const auto& node : nodes.items()) {
    std::multimap<long long, BuiltColumn> ordered;
    for (const Json& column : member(node.value(), "columns")) {
      const Json& index = member(column, "index");
      const std::string name = text_of(member(column, "name"));
      // BigQuery lists the fields of a record as columns too.
      if (name.empty() || name.find('.') != std::string::npos) continue;
      ordered.emplace(index.is_number_integer() ? index.get<long long>() : 0,
                      BuiltColumn{name, text_of(member(column, "type"))});
    }
    for (auto& [index, column] : ordered) tables[node.key()].push_back(std::move(column));
  }
  return tables;
}

}  // namespace

Artifacts::Manifest Artifacts::read_manifest() const {
  const std::string location = join_path(files_.target_folder(), "manifest.json");
  Manifest found;
  const Json nodes = read_nodes(location);
  for (const auto& entry : nodes.items()) {
    const Json& json = entry.value();
    std::string path = text_of(member(json, "original_file_path"));
    if (member(json, "resource_type") != "model" || path.empty()) continue;
    std::ranges::replace(path, '\\', '/');
    Node node{entry.key(), comparable(text_of(member(json, json.contains("raw_sql") ? "raw_sql" : "raw_code")))};
    add_settings(node.settings, to_value(member(json, "config")).items());
    node.compiled = compiled_with_plain_names(json, nodes);
    found.by_location.emplace(absolute_path(path, files_.root()), std::move(node));
  }
  const time_t written = modified(location) + clock_slack;
  found.settings_are_fresh =
      !found.by_location.empty() && std::ranges::all_of(files_.shared_inputs(), [&](const std::string& input) {
        return !files_.set().is_overlaid(input) && modified(input) <= written;
      });
  return found;
}

const Artifacts::Manifest& Artifacts::manifest() const {
  return manifest_.get([this] { return read_manifest(); });
}

const Artifacts::Node* Artifacts::unchanged_node(const std::string& location, std::string_view text) const {
  const auto found = manifest().by_location.find(location);
  return found != manifest().by_location.end() && found->second.code == comparable(text) ? &found->second : nullptr;
}

const Artifacts::Node* Artifacts::current_node(const std::string& location, std::string_view text) const {
  return settings_are_fresh() ? unchanged_node(location, text) : nullptr;
}

std::vector<BuiltColumn> Artifacts::columns(const std::string& location, std::string_view text) const {
  const std::string catalog = join_path(files_.target_folder(), "catalog.json");
  const Node* node = modified(location) <= modified(catalog) + clock_slack ? unchanged_node(location, text) : nullptr;
  if (!node) return {};
  const auto& tables = catalog_.get([&catalog] { return read_catalog(catalog); });
  const auto found = tables.find(node->id);
  return found == tables.end() ? std::vector<BuiltColumn>() : found->second;
}

}  // namespace mergelint::project::dbt
