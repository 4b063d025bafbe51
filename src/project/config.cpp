#include "project/config.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "lint/severity.hpp"
#include "project/paths.hpp"
#include "project/spelling.hpp"
#include "project/toml.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/error.hpp"
#include "text/ranges.hpp"
#include "text/source_file.hpp"

namespace mergelint::project {
namespace {

class ConfigReader {
 public:
  ConfigReader(const FileSet& files, const std::string& location, const std::vector<std::string_view>& rule_names)
      : files_(files), rule_names_(rule_names), config_{.file = files.file(location), .location = location} {
    config_.bases = {std::string(parent_of(location)), files.working_folder(), "/"};
  }

  Config read() {
    toml::table top = parse();
    check_keys(top, "key",
               {"dialect", "older_runtime", "search_path", "schema", "include", "exclude", "declarations", "rules",
                "overrides", "accept"});
    config_.older_runtime = is_on(top, "older_runtime");
    config_.dialect = dialect(top);
    config_.implies_older_runtime = implies_older_runtime(top);
    config_.search_path = search_path(top).value_or(catalog::SearchPath());
    config_.levels = levels(top);
    config_.include = patterns(top, "include");
    config_.exclude = patterns(top, "exclude");
    for (const Text* path : texts(top, "schema")) config_.schema.push_back(schema_path(*path));
    for (const Text* text : texts(top, "declarations")) config_.declarations.push_back(declaration(*text));
    if (const toml::node* overrides = top.get("overrides")) read_overrides(*overrides);
    for (const Text* name : texts(top, "accept")) at(*name, [&] { accept_difference(config_.accepted, name->get()); });
    top.erase("declarations");
    top.erase("accept");
    std::ostringstream settings;
    settings << top;
    config_.settings = settings.str();
    return std::move(config_);
  }

 private:
  using Text = toml::value<std::string>;

  const SourceFile& source() const { return config_.file->source(); }

  [[noreturn]] void fail(const toml::source_region& where, std::string_view cause) const {
    throw InputError(fmt::format("{}:{}:{}: {}", config_.file->path(), where.begin.line, where.begin.column, cause));
  }

  /// What `read` gives. Its error is reported at the node.
  template <class Read>
  std::invoke_result_t<Read> at(const toml::node& node, const Read& read) const {
    try {
      return read();
    } catch (const std::runtime_error& error) {
      fail(node.source(), error.what());
    }
  }

  /// toml++ limits nested brackets, but recurses without a limit on the parts of a dotted key.
  void check_dots() const {
    constexpr size_t most_dots = 100'000;
    size_t dots = 0;
    for (int line = 1; line <= source().line_count(); ++line) {
      dots += static_cast<size_t>(std::ranges::count(source().line(line), '.'));
      if (dots <= most_dots) continue;
      throw InputError(
          fmt::format("{}:{}: more than {} dots in keys and names", config_.file->path(), line, most_dots));
    }
  }

  toml::table parse() const {
    check_dots();
    try {
      return toml::parse(source().text());
    } catch (const toml::parse_error& error) {
      fail(error.source(), error.description());
    }
  }

  void check_keys(const toml::table& table, std::string_view kind, const std::vector<std::string_view>& known) const {
    for (const auto& [key, value] : table) {
      if (std::ranges::find(known, key.str()) == known.end()) fail(key.source(), unknown_name(kind, key.str(), known));
    }
  }

  const Text& text(const toml::node& node, std::string_view key) const {
    if (!node.is_string()) fail(node.source(), fmt::format("'{}' takes text in quotes", key));
    return *node.as_string();
  }

  /// A key's list of strings. A single string counts as a list of one.
  std::vector<const Text*> texts(const toml::table& table, std::string_view key) const {
    const toml::node* node = table.get(key);
    if (node == nullptr) return {};
    if (!node->is_array()) return {&text(*node, key)};
    return transformed(*node->as_array(), [&](const toml::node& item) { return &text(item, key); });
  }

  Patterns patterns(const toml::table& table, std::string_view key) const {
    Patterns found;
    for (const Text* pattern : texts(table, key)) found.add(pattern->get());
    return found;
  }

  bool is_on(const toml::table& table, std::string_view key) const {
    const toml::node* node = table.get(key);
    if (node != nullptr && !node->is_boolean()) fail(node->source(), fmt::format("{} must be true or false", key));
    return node != nullptr && node->as_boolean()->get();
  }

  static bool implies_older_runtime(const toml::table& table) {
    return names_older_runtime(table["dialect"].value_or(std::string_view()));
  }

  std::optional<Dialect> dialect(const toml::table& table) {
    const toml::node* node = table.get("dialect");
    if (node == nullptr) return std::nullopt;
    const std::string& name = text(*node, "dialect").get();
    return at(*node, [&] { return require_dialect(name); });
  }

  std::optional<catalog::SearchPath> search_path(const toml::table& table) {
    std::optional<catalog::SearchPath> found;
    for (const Text* written : texts(table, "search_path")) {
      const Dialect spelling = dialect(table).value_or(config_.dialect.value_or(default_dialect));
      const catalog::Path path = catalog::path_of(syntax::parse_name(written->get(), spelling));
      if (path.empty() || path.size() > (found ? 1 : 2) || written->get().find(',') != std::string::npos)
        fail(written->source(),
             R"('search_path' takes "schema" or "database.schema", or a list that goes on with schemas)");
      if (found) found->further_schemas.push_back(path.back());
      if (!found) found = {.database = path.size() > 1 ? path.front() : "", .schema = path.back()};
    }
    return found;
  }

  Config::Levels levels(const toml::table& table) const {
    const toml::node* node = table.get("rules");
    if (node == nullptr) return {};
    if (!node->is_table()) fail(node->source(), "'rules' takes a table, such as { multi-match = \"error\" }");
    check_keys(*node->as_table(), "rule", rule_names_);
    Config::Levels found;
    for (const auto& [rule, value] : *node->as_table()) {
      const std::string& name = text(value, rule.str()).get();
      const auto level = lint::find_severity(name);
      if (!level) fail(value.source(), unknown_name("level", name, {"error", "warning", "info", "off"}));
      found.emplace(rule.str(), *level);
    }
    return found;
  }

  std::string schema_path(const Text& written) const {
    std::string path = absolute_path(written.get(), config_.bases[0]);
    if (files_.kind_of(path) == PathKind::Missing)
      fail(written.source(), fmt::format("'{}' does not exist", written.get()));
    return path;
  }

  Span line_of(const toml::node& node) const {
    const std::string_view line = source().line(static_cast<int>(node.source().begin.line));
    const auto begin = static_cast<uint32_t>(line.data() - source().text().data());
    return {source().whole().fragment, begin, begin + static_cast<uint32_t>(line.size())};
  }

  catalog::Declaration declaration(const Text& written) const {
    const Dialect spelling = config_.dialect.value_or(default_dialect);
    auto found = at(written, [&] { return catalog::parse_declaration(written.get(), spelling, line_of(written)); });
    if (found) return std::move(*found);
    const std::string word = written.get().substr(0, written.get().find(' '));
    fail(written.source(), unknown_name("declaration", word, {"unique", "immutable", "cluster", "determines"}));
  }

  void read_overrides(const toml::node& node) {
    if (!node.is_array_of_tables()) fail(node.source(), "each override is a table that starts with [[overrides]]");
    for (const toml::node& item : *node.as_array()) {
      const toml::table& table = *item.as_table();
      check_keys(table, "key of an override", {"paths", "dialect", "search_path", "rules"});
      config_.overrides.push_back(
          {patterns(table, "paths"), dialect(table), search_path(table), levels(table), implies_older_runtime(table)});
      if (config_.overrides.back().paths.empty()) fail(item.source(), "this override has no 'paths'");
    }
  }

  const FileSet& files_;
  const std::vector<std::string_view>& rule_names_;
  Config config_;
};

}  // namespace

bool Config::covers(const Patterns& patterns, std::string_view path, bool is_folder) const {
  if (patterns.empty()) return false;
  for (const std::string& base : bases) {
    if (path == base) return false;
    if (const auto under = path_under(base, path)) return patterns.cover(*under, is_folder);
  }
  return false;
}

std::optional<Dialect> Config::dialect_of(std::string_view path) const {
  std::optional<Dialect> found = dialect;
  for (const Override& each : overrides) {
    if (each.dialect && covers(each.paths, path)) found = each.dialect;
  }
  return found;
}

bool Config::has_older_runtime(std::string_view path) const {
  bool implied = implies_older_runtime;
  for (const Override& each : overrides) {
    if (each.dialect && covers(each.paths, path)) implied = each.implies_older_runtime;
  }
  return older_runtime || implied;
}

catalog::SearchPath Config::search_path_of(std::string_view path) const {
  catalog::SearchPath found = search_path;
  for (const Override& each : overrides) {
    if (each.search_path && covers(each.paths, path)) found = *each.search_path;
  }
  return found;
}

Config::Levels Config::overridden_levels(std::string_view path) const {
  Levels found;
  for (const Override& each : overrides) {
    if (!covers(each.paths, path)) continue;
    for (const auto& [rule, level] : each.levels) found[rule] = level;
  }
  return found;
}

void accept_difference(std::set<transpile::Difference>& accepted, std::string_view name) {
  std::vector<std::string_view> names{"all"};
  for (const transpile::DifferenceFacts& each : transpile::all_differences()) {
    names.push_back(each.name);
    if (name == each.name || name == "all") accepted.insert(each.difference);
  }
  if (std::ranges::count(names, name) == 0) throw InputError(unknown_name("difference", name, names));
}

Config read_config(const FileSet& files, const std::string& location, const std::vector<std::string_view>& rule_names) {
  return ConfigReader(files, location, rule_names).read();
}

}  // namespace mergelint::project
