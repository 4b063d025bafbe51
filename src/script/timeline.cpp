#include "script/timeline.hpp"

#include <array>
#include <ranges>

#include "plan/bind.hpp"
#include "script/migration.hpp"
#include "script/neighbours.hpp"
#include "script/resolver.hpp"
#include "syntax/parser.hpp"
#include "syntax/scanner.hpp"
#include "text/ascii.hpp"
#include "text/fragment.hpp"

namespace mergelint::script {
namespace {

/// `name = value` among the tokens; a bare name, as in UNSET, gives an empty value.
std::optional<Timeline::Setting> find_setting(Span sql, Dialect dialect, std::string_view name) {
  if (!sql) return std::nullopt;
  const std::vector<syntax::Token> tokens = syntax::scan(sql, dialect);
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (!tokens[i].spells(name)) continue;
    if (i + 2 >= tokens.size() || tokens[i + 1].span.text() != "=") return Timeline::Setting{{}, tokens[i].span};
    const syntax::Token& value = tokens[i + 2];
    const bool quoted = value.kind == syntax::TokenKind::String;
    return Timeline::Setting{to_lower(quoted ? syntax::string_value(value, dialect) : value.span.text()),
                             tokens[i].span.through(value.span)};
  }
  return std::nullopt;
}

/// Keeps the places of all that the replacements leave alone.
std::shared_ptr<const Fragment> rewrite(Span span, std::span<const Replacement> replacements) {
  std::multimap<uint32_t, const Replacement*> ordered;
  for (const Replacement& replacement : replacements) ordered.emplace(replacement.span.begin, &replacement);
  FragmentBuilder builder;
  for (const auto& [begin, replacement] : ordered) {
    if (!span.contains(replacement->span)) {
      throw SqlError(ErrorCode::Unsupported, "the change reaches outside the statement", replacement->span);
    }
    builder.copy({span.fragment, span.begin, begin});
    builder.generate(replacement->text, replacement->span);
    span.begin = replacement->span.end;
  }
  builder.copy(span);
  return builder.finish();
}

Span assignment_to(const std::vector<ast::Assignment>& assignments, const std::string& key, bool copies_count) {
  for (const ast::Assignment& assignment : assignments) {
    const auto* copied = assignment.value->as<ast::Reference>();
    if (!copies_count && copied != nullptr && copied->parts.back().key == key) continue;
    for (const ast::QualifiedName& column : assignment.columns) {
      if (column.last().key == key) return assignment.span;
    }
  }
  return {};
}

Span assignment_to(const ast::Statement* statement, const std::string& key) {
  if (statement == nullptr) return {};
  if (const auto* update = statement->as<ast::Update>()) return assignment_to(update->assignments, key, true);
  if (const auto* merge = statement->as<ast::Merge>()) {
    for (const ast::MergeClause& clause : merge->clauses) {
      if (const Span span = assignment_to(clause.assignments, key, false)) return span;
    }
  }
  return {};
}

}  // namespace

struct Timeline::State {
  const Script& script;
  const Library& library;
  Resolver resolver{script, library, LooseDdl::Believed};
  Resolver doubting_resolver{script, library, LooseDdl::Doubted};
  /// By name: the statements that set it, in order.
  std::map<std::string, std::vector<std::pair<size_t, Setting>>> settings;
  /// Plans of rewritten statements point into these.
  std::vector<std::shared_ptr<const Fragment>> fragments;
  std::vector<std::unique_ptr<ast::Statement>> trees;
};

Timeline::Timeline(const Script& script, const Library& library)
    : state_(std::make_unique<State>(State{script, library})) {}

Timeline::~Timeline() = default;

const Script& Timeline::script() const { return state_->script; }

std::shared_ptr<const catalog::Catalog> Timeline::catalog_before(size_t index) const {
  return state_->resolver.catalog_at({&script(), index}, script().search_path(index));
}

plan::Statement Timeline::bind(size_t index) const {
  return plan::bind({&script().parse(index), catalog_before(index).get(), script().dialect()});
}

plan::Statement Timeline::bind_doubting_loose_ddl(size_t index) const {
  const auto catalog = state_->doubting_resolver.catalog_at({&script(), index}, script().search_path(index));
  return plan::bind({&script().parse(index), catalog.get(), script().dialect()});
}

Timeline::Rewritten Timeline::bind_rewritten(size_t index, std::span<const Replacement> replacements,
                                             bool read_snapshots) const {
  const Dialect dialect = script().dialect();
  const Span text = state_->fragments.emplace_back(rewrite(script().statements()[index].span, replacements))->whole();
  const ast::Statement& after = *state_->trees.emplace_back(syntax::parse_statement(text, dialect));
  const auto catalog = catalog_before(index);
  std::vector<plan::Statement> both =
      plan::bind_together(std::array{plan::BindRequest{&script().parse(index), catalog.get(), dialect, read_snapshots},
                                     plan::BindRequest{&after, catalog.get(), dialect, read_snapshots}});
  return {std::move(both[0]), std::move(both[1])};
}

std::optional<Timeline::Setting> Timeline::setting(size_t index, std::string_view lower_name) const {
  const size_t routine = script().routine_of(index);
  const auto [entry, is_new] = state_->settings.try_emplace(std::string(lower_name));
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
  for (const Script* other : project_with(state_->library, table.last().text, script())) {
    for (const size_t i : other->statements_naming(table.last().key)) {
      const syntax::FoundStatement& found = other->statements()[i];
      const bool updates = found.kind == syntax::StatementKind::Update || found.kind == syntax::StatementKind::Merge;
      if (!updates || (other == &script() && i == index)) continue;
      if (!catalog::may_be_same(other->search_path(i).complete(found.objects.front()), path)) continue;
      if (const Span span = assignment_to(other->try_parse(i), column_key)) return span;
    }
  }
  return {};
}

Span Timeline::superseded_by(size_t index) const {
  const ast::QualifiedName& name = script().outline().scopes[script().routine_of(index)].name;
  const auto version = migration_version(script().path());
  if (name.empty() || !version) return {};
  const catalog::Path path = script().search_path(index).complete(name);
  Span first;
  auto first_version = version;
  for (const Script* other : state_->library.project_scripts(name.last().text)) {
    const auto later = migration_version(other->path());
    if (!later || *later <= *version || (first && *later >= *first_version)) continue;
    for (const size_t i : other->statements_naming(name.last().key)) {
      const syntax::FoundStatement& found = other->statements()[i];
      if (found.kind != syntax::StatementKind::Routine) continue;
      if (!catalog::may_be_same(other->search_path(i).complete(found.objects.front()), path)) continue;
      if (to_lower(found.span.text()).find("if not exists") != std::string::npos) continue;
      first = found.keyword;
      first_version = later;
      break;
    }
  }
  return first;
}

}  // namespace mergelint::script
