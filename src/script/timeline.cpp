#include "script/timeline.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "plan/bind.hpp"
#include "script/assignments.hpp"
#include "script/candidates.hpp"
#include "script/migration.hpp"
#include "script/resolver.hpp"
#include "syntax/outline/merge_text.hpp"
#include "syntax/outline/settings.hpp"
#include "text/ascii.hpp"

namespace mergelint::script {
namespace {

std::optional<Timeline::Setting> find_setting(Span sql, Dialect dialect, std::string_view name) {
  for (const syntax::Setting& setting : syntax::settings_in(sql, dialect)) {
    if (setting.name == name) return Timeline::Setting{to_lower(setting.value), setting.span};
  }
  return std::nullopt;
}

/// The text of an INSERT ... VALUES up to its rows; empty for any other statement.
std::string_view before_values(const syntax::FoundStatement& found) {
  const std::string_view text = found.span.text();
  const size_t at =
      found.kind == syntax::StatementKind::Insert && !found.is_load() ? syntax::find_word(text, "values") : text.size();
  if (at >= text.size() || !trim(text.substr(at + 6)).starts_with('(')) return {};
  const std::string_view head = text.substr(0, at);
  return std::ranges::count(head, '(') == std::ranges::count(head, ')') ? head : "";
}

catalog::TablePtr as_believed(catalog::TablePtr table, DdlTrust ddl_trust) {
  if (!table->inexact && (!table->unversioned || ddl_trust == DdlTrust::Exact)) return table;
  const auto weaker = std::make_shared<catalog::Table>(*table);
  if (ddl_trust == DdlTrust::Columns) {
    weaker->open = true;
    mark_uncertain(*weaker);
  } else {
    keep_only_declared(*weaker);
  }
  return weaker;
}

}  // namespace

Timeline::Timeline(const Script& script, const Library& library)
    : script_(script), library_(library), resolver_(std::make_unique<Resolver>(library, script.dialect())) {}

Timeline::~Timeline() = default;

std::shared_ptr<const catalog::Catalog> Timeline::catalog_before(size_t index, DdlTrust ddl_trust) const {
  auto names = resolver_->catalog_at({&script(), index}, script().search_path(index));
  if (ddl_trust == DdlTrust::All) return names;
  return catalog::with_changed_tables(std::move(names),
                                      [ddl_trust](catalog::TablePtr table, const ast::QualifiedName&) {
                                        return as_believed(std::move(table), ddl_trust);
                                      });
}

plan::Statement Timeline::bind(size_t index, DdlTrust ddl_trust) const {
  return plan::bind({&script().lowered(index), catalog_before(index, ddl_trust).get(), script().dialect()});
}

std::optional<Timeline::Setting> Timeline::setting(size_t index, std::string_view lower_name) const {
  const size_t routine = script().routine_of(index);
  const auto [entry, is_new] = settings_.try_emplace(std::string(lower_name));
  for (size_t i = 0; is_new && i < script().statements().size(); ++i) {
    const syntax::FoundStatement& found = script().statements()[i];
    if (found.kind != syntax::StatementKind::Set) continue;
    if (auto setting = find_setting(found.span, script().dialect(), lower_name))
      entry->second.emplace_back(i, *setting);
  }
  for (const auto& [at, setting] : std::views::reverse(entry->second)) {
    if (at >= index || script().routine_of(at) != routine) continue;
    return setting.value.empty() ? std::nullopt : std::optional(setting);
  }
  return find_setting(script().outline().scopes[routine].header, script().dialect(), lower_name);
}

Span Timeline::changed_elsewhere(size_t index, const ast::QualifiedName& table, const std::string& column_key) const {
  const catalog::Path path = script().search_path(index).complete(table);
  std::set<std::string_view> heads;
  for (const size_t i : script().statements_naming(table.last().key)) {
    const syntax::StatementKind kind = script().statements()[i].kind;
    const bool updates = kind == syntax::StatementKind::Update || kind == syntax::StatementKind::Merge ||
                         kind == syntax::StatementKind::Insert;
    if (!updates || i == index || !catalog::may_be_same(script().object_path(i, 0), path)) continue;
    // A dump's INSERTs differ only in their rows, and their trees would fill the memory.
    const std::string_view head = before_values(script().statements()[i]);
    if (!head.empty() && !heads.insert(head).second) continue;
    const size_t position = catalog_before(i)->find(table)->find_column(column_key).value_or(SIZE_MAX);
    if (const Span span = assignment_to(script().try_parse(i), column_key, position)) return span;
  }
  for (const Position other : library_.names().updates(path, column_key)) {
    if (other.script->path() != script().path()) return assignment_to(other.script->try_parse(other.index), column_key);
  }
  return {};
}

Span Timeline::superseded_by(size_t index) const {
  const catalog::Path path = script().version() ? script().routine_path(index) : catalog::Path();
  if (path.empty()) return {};
  const std::vector<Position>& all = library_.names().routines(path, script().dialect());
  const auto version_of = [](Position position) -> const auto& { return position.script->version(); };
  for (auto later = std::ranges::upper_bound(all, script().version(), {}, version_of); later != all.end(); ++later) {
    if (to_lower(found_at(*later).span.text()).find("if not exists") == std::string::npos)
      return found_at(*later).keyword;
  }
  return {};
}

}  // namespace mergelint::script
