#include "script/script.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <ranges>
#include <unordered_map>
#include <utility>

#include "plan/lowering.hpp"
#include "script/ddl_statement.hpp"
#include "script/search_path.hpp"
#include "syntax/ast/statement.hpp"
#include "syntax/outline/merge_text.hpp"
#include "syntax/parse/parser.hpp"
#include "text/ascii.hpp"

namespace mergelint::script {
namespace {

using ScopeKind = syntax::Scope::Kind;

std::optional<std::string> directive_text(std::string_view comment) {
  constexpr std::string_view marker = "mergelint:";
  if (comment.ends_with("*/") || comment.ends_with("#}")) comment.remove_suffix(2);
  const size_t start = comment.find_first_not_of("-/*#{ \t\r\n");
  if (start == std::string_view::npos || !equals_ignoring_case(comment.substr(start, marker.size()), marker)) {
    return std::nullopt;
  }
  return std::string(trim(comment.substr(start + marker.size())));
}

}  // namespace

struct Script::Index {
  struct Parsed {
    std::once_flag once;
    std::unique_ptr<ast::Statement> statement;
    std::unique_ptr<SqlError> error;
    std::once_flag lowering;
    std::unique_ptr<ast::Statement> lowered;
  };
  explicit Index(size_t statements) : parsed(statements) {}

  std::vector<Parsed> parsed;
  std::unordered_map<std::string, std::vector<size_t>> by_name;
  std::once_flag names_read;
  /// By kind of reference.
  std::array<std::unordered_map<std::string, std::vector<Use>>, 2> uses;

  /// A USE or SET, and the search path after it.
  struct Choice {
    size_t statement = 0;
    catalog::SearchPath search_path;
  };
  std::once_flag choices_read;
  /// By routine; 0 is the file.
  std::unordered_map<size_t, std::vector<Choice>> choices;

  const Choice* last_choice(size_t routine, size_t before) const {
    const auto entry = choices.find(routine);
    if (entry == choices.end()) return nullptr;
    const auto next = std::ranges::lower_bound(entry->second, before, {}, &Choice::statement);
    return next == entry->second.begin() ? nullptr : &*(next - 1);
  }
  std::vector<size_t> none;
  std::vector<size_t> transactions;
  /// By statement.
  std::vector<bool> undoes;
  bool has_trigger = false;
};

Script::Script(std::string path, syntax::Outline outline, catalog::SearchPath start, const Script* without_defaults)
    : path_(std::move(path)),
      version_(migration_version(path_)),
      outline_(std::move(outline)),
      start_(std::move(start)),
      without_defaults_(without_defaults),
      index_(std::make_unique<Index>(statements().size())) {
  for (syntax::Outline& other : std::exchange(outline_.alternatives, {}))
    alternatives_.push_back(std::make_unique<const Script>(path_, std::move(other), start_, without_defaults));
  for (syntax::Outline& other : std::exchange(outline_.with_defaults, {}))
    with_defaults_ = std::make_unique<const Script>(path_, std::move(other), start_, this);
  for (size_t i = 0; i < statements().size(); ++i) {
    if (statements()[i].kind == syntax::StatementKind::Transaction) index_->transactions.push_back(i);
    if (statements()[i].kind == syntax::StatementKind::Routine && !index_->has_trigger)
      index_->has_trigger = syntax::has_word(statements()[i].span.text(), "trigger");
    for (const ast::QualifiedName& object : statements()[i].objects) {
      if (object.empty()) continue;
      std::vector<size_t>& naming = index_->by_name[object.last().key];
      if (naming.empty() || naming.back() != i) naming.push_back(i);
    }
  }
  index_->undoes.assign(statements().size(), is_undo_migration(path_));
  for (const Span comment : outline_.comments) read_directive(comment);
}

void Script::read_directive(Span comment) {
  std::optional<std::string> text = directive_text(comment.text());
  const std::optional<bool> is_undoing = starts_undoing(comment.text());
  if (!text && !is_undoing) return;
  const uint32_t place = comment.place().begin;
  const auto next = std::ranges::partition_point(
      statements(), [&](const syntax::FoundStatement& found) { return found.span.place().end <= place; });
  if (is_undoing)
    return std::fill(index_->undoes.begin() + (next - statements().begin()), index_->undoes.end(), *is_undoing);
  try {
    const catalog::SearchPath names = search_path(static_cast<size_t>(next - statements().begin()));
    if (auto declaration = catalog::parse_declaration(*text, dialect(), comment, names))
      declarations_.push_back(std::move(*declaration));
  } catch (const SqlError& error) {
    declaration_errors_.push_back(error);
  }
  directives_.push_back({std::move(*text), comment});
}

Script::~Script() = default;

std::unique_ptr<ast::Statement> Script::parse_anew(size_t index) const {
  return parse_as(index, statements()[index].span);
}

std::unique_ptr<ast::Statement> Script::parse_as(size_t index, Span text) const {
  std::unique_ptr<ast::Statement> tree = parse_written(index, text);
  const syntax::FoundStatement& found = statements()[index];
  if (!found.is_other_form()) return tree;
  const auto deletion = found.deletion ? syntax::parse_statement(found.deletion, dialect()) : nullptr;
  plan::lower(*tree, deletion.get(), found.keyword, dialect());
  return tree;
}

const ast::Statement& Script::lowered(size_t index) const {
  if (!statements()[index].is_other_form()) return parse(index);
  // A function that throws must not be given to call_once, which some C libraries cannot unwind.
  std::unique_ptr<ast::Statement> tree = parse_anew(index);
  Index::Parsed& parsed = index_->parsed[index];
  std::call_once(parsed.lowering, [&] { parsed.lowered = std::move(tree); });
  return *parsed.lowered;
}

std::unique_ptr<ast::Statement> Script::parse_written(size_t index, Span text) const {
  const syntax::FoundStatement& found = statements()[index];
  if (!found.unreadable.empty()) throw SqlError(ErrorCode::Unsupported, found.unreadable, found.keyword);
  if (!syntax::is_parsed(found.kind)) {
    throw SqlError(ErrorCode::Unsupported,
                   found.is_load() ? "it is a part of another statement" : "this kind of statement is not modelled",
                   found.keyword);
  }
  auto tree = syntax::parse_statement(text, dialect());
  // A variable declaration needs no keyword, so garbage such as `MERGE .a b` can parse as one. Refuse that.
  const bool is_misread = tree->as<ast::Set>() ? found.kind != syntax::StatementKind::Set
                                               : found.kind == syntax::StatementKind::Merge && !tree->as<ast::Merge>();
  if (is_misread) throw SqlError(ErrorCode::Syntax, "the statement cannot be read past its first word", found.keyword);
  if (auto* merge = std::get_if<ast::Merge>(&tree->node); merge != nullptr && !merge->conflict) {
    merge->form = found.form;
    merge->inserts_matched = found.inserts_matched;
  }
  return tree;
}

const ast::Statement* Script::try_parse(size_t index) const {
  Index::Parsed& parsed = index_->parsed[index];
  std::call_once(parsed.once, [&] {
    try {
      parsed.statement = parse_written(index, statements()[index].span);
    } catch (const SqlError& error) {
      parsed.error = std::make_unique<SqlError>(error);
    }
  });
  return parsed.statement.get();
}

const ast::Statement& Script::parse(size_t index) const {
  const ast::Statement* statement = try_parse(index);
  if (statement == nullptr) throw SqlError(*index_->parsed[index].error);
  return *statement;
}

const std::vector<size_t>& Script::statements_naming(const std::string& key) const {
  const auto entry = index_->by_name.find(key);
  return entry == index_->by_name.end() ? index_->none : entry->second;
}

catalog::SearchPath Script::chosen_before(size_t index) const {
  const size_t routine = routine_of(index);
  const Index::Choice* own = index_->last_choice(routine, index);
  const Index::Choice* last = own != nullptr ? own : index_->last_choice(0, index);
  catalog::SearchPath names = last != nullptr ? last->search_path : start_;
  if (last != nullptr && (statements()[last->statement].one_of_several() ||
                          (own != nullptr && !always_precedes(last->statement, index)))) {
    // A USE that may not have run leaves the schema unknown: give it a placeholder that is equal only to itself.
    names.further_schemas.insert(names.further_schemas.begin(), names.schema);
    names.schema = "?" + std::string(statements()[last->statement].span.text());
  }
  if (own == nullptr && routine != 0) enter_routine(outline_.scopes[routine], names, dialect());
  return names;
}

void Script::read_search_paths() const {
  using Kind = syntax::StatementKind;
  std::optional<catalog::SearchPath> after_transaction;
  for (size_t i = 0; i < statements().size(); ++i) {
    const syntax::FoundStatement& found = statements()[i];
    if (found.kind == Kind::Transaction && after_transaction)
      index_->choices[routine_of(i)].push_back({i, *std::exchange(after_transaction, std::nullopt)});
    const bool calls = found.kind == Kind::Query && found.span.text().find("set_config") != std::string_view::npos;
    if (found.kind != Kind::Use && found.kind != Kind::Set && found.kind != Kind::Harmless && !calls) continue;
    Index::Choice choice{i, chosen_before(i)};
    if (found.kind == Kind::Harmless) {
      if (!apply_creation(found.span, choice.search_path, dialect())) continue;
    } else if (found.kind != Kind::Use) {
      const auto setting = syntax::search_path_setting(found.span, dialect());
      if (!setting) continue;
      apply(*setting, choice.search_path);
      after_transaction = setting->local ? std::optional(after_transaction.value_or(chosen_before(i))) : std::nullopt;
    } else if (const auto* use = try_parse_as<ast::Use>(i)) {
      if (use->kind == ast::Use::Kind::Other) continue;
      apply(*use, choice.search_path, dialect());
    } else {
      choice.search_path = {.schema = "?" + std::string(found.span.text())};
    }
    index_->choices[routine_of(i)].push_back(std::move(choice));
  }
}

catalog::SearchPath Script::search_path(size_t index) const {
  std::call_once(index_->choices_read, [this] { read_search_paths(); });
  return chosen_before(index);
}

catalog::SearchPath Script::body_search_path(size_t index) const {
  catalog::SearchPath names = search_path(index);
  const syntax::FoundStatement& found = statements()[index];
  if (found.kind == syntax::StatementKind::CreateView && !found.derived && !found.objects.empty())
    enter_body(object_path(index, 0), names, dialect());
  return names;
}

catalog::Path Script::object_path(size_t index, size_t object) const {
  const syntax::FoundStatement& found = statements()[index];
  catalog::Path path = search_path(index).complete(found.objects[object]);
  if (found.kind != syntax::StatementKind::AlterTable || object == 0 || path.size() > 1) return path;
  // A table that is renamed stays in its schema.
  catalog::Path renamed = catalog::path_of(found.objects.front());
  renamed.back() = path.back();
  return renamed;
}

catalog::Path Script::routine_path(size_t index) const {
  const ast::QualifiedName& name = outline_.scopes[routine_of(index)].name;
  if (name.empty()) return {};
  for (const size_t i : std::views::reverse(statements_naming(name.last().key))) {
    if (i < index && statements()[i].kind == syntax::StatementKind::Routine) return object_path(i, 0);
  }
  return catalog::path_of(name);
}

void Script::read_uses(size_t index) const {
  using Kind = syntax::StatementKind;
  using Of = syntax::Reference::Kind;
  const syntax::FoundStatement& found = statements()[index];
  const catalog::SearchPath names = body_search_path(index);
  const auto add = [&](const ast::QualifiedName& name, Of kind) {
    catalog::Path path = names.complete(name);
    std::vector<Use>& uses = index_->uses[static_cast<size_t>(kind)][path.back()];
    if (!uses.empty() && uses.back().statement == index && uses.back().path == path) return;
    std::vector<std::string> others = names.further_schemas;
    if (!names.preferred_schema.empty()) others.push_back(names.preferred_schema);
    for (size_t i = 0; name.parts.size() == 1 && i < others.size(); ++i)
      uses.push_back({index, catalog::SearchPath{names.database, others[i]}.complete(name)});
    uses.push_back({index, std::move(path)});
  };
  const bool defines = is_ddl(found.kind) || found.kind == Kind::Routine;
  for (const ast::QualifiedName& object : found.objects) {
    if (!defines) add(object, found.kind == Kind::Call || found.kind == Kind::ExecuteTask ? Of::Routine : Of::Table);
  }
  // In DDL, the first mention of the defined name is the definition and not a use.
  bool awaits_subject = defines && !found.objects.empty();
  for (const syntax::Reference& reference : syntax::references(found.span, dialect())) {
    const bool is_subject = awaits_subject && reference.name.last().key == found.objects.front().last().key;
    if (!is_subject) add(reference.name, reference.kind);
    awaits_subject = awaits_subject && !is_subject;
  }
}

const std::vector<Script::Use>& Script::uses_of(const std::string& last_part, syntax::Reference::Kind kind) const {
  static const std::vector<Use> none;
  std::call_once(index_->names_read, [this] {
    for (size_t i = 0; i < statements().size(); ++i) read_uses(i);
  });
  const auto& uses = index_->uses[static_cast<size_t>(kind)];
  const auto entry = uses.find(last_part);
  return entry == uses.end() ? none : entry->second;
}

bool Script::encloses(size_t outer, size_t inner) const {
  while (inner != outer && inner != 0) inner = outline_.scopes[inner].parent;
  return inner == outer;
}

bool Script::always_precedes(size_t earlier, size_t later) const {
  if (earlier >= later || routine_of(earlier) != routine_of(later)) return false;
  const size_t target = later < statements().size() ? statements()[later].scope : 0;
  size_t scope = statements()[earlier].scope;
  for (; !encloses(scope, target); scope = outline_.scopes[scope].parent) {
    if (outline_.scopes[scope].kind != ScopeKind::Block) return false;
  }
  return true;
}

bool Script::is_rolled_back(size_t earlier, size_t later) const {
  const auto next = std::ranges::upper_bound(index_->transactions, earlier);
  return next != index_->transactions.end() && always_precedes(*next, later) &&
         equals_ignoring_case(statements()[*next].keyword.text(), "rollback");
}

bool Script::undoes(size_t index) const { return index_->undoes[index]; }

bool Script::has_trigger() const { return index_->has_trigger; }

bool Script::has_variable(size_t index, std::string_view key) const {
  if (index >= statements().size()) return false;
  for (size_t scope = statements()[index].scope;; scope = outline_.scopes[scope].parent) {
    if (std::ranges::count(outline_.scopes[scope].variables, key) > 0) return true;
    if (scope == 0) return false;
  }
}

size_t Script::routine_of(size_t index) const {
  size_t scope = index < statements().size() ? statements()[index].scope : 0;
  const auto is_routine = [](ScopeKind kind) { return kind == ScopeKind::Procedure || kind == ScopeKind::Task; };
  while (scope != 0 && !is_routine(outline_.scopes[scope].kind)) scope = outline_.scopes[scope].parent;
  return scope;
}

}  // namespace mergelint::script
