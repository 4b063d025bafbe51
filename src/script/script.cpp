#include "script/script.hpp"

#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "dialect/binding.hpp"
#include "script/ddl.hpp"
#include "syntax/parser.hpp"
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
  };
  explicit Index(size_t statements) : parsed(statements) {}

  std::vector<Parsed> parsed;
  std::unordered_map<std::string, std::vector<size_t>> by_name;
  /// A USE, and what is chosen after it.
  struct Choice {
    size_t statement = 0;
    catalog::SearchPath search_path;
  };
  std::once_flag uses_read;
  /// By routine; 0 is the file.
  std::unordered_map<size_t, std::vector<Choice>> choices;

  const Choice* last_choice(size_t routine, size_t before) const {
    const auto entry = choices.find(routine);
    if (entry == choices.end()) return nullptr;
    const auto next = std::ranges::lower_bound(entry->second, before, {}, &Choice::statement);
    return next == entry->second.begin() ? nullptr : &*(next - 1);
  }
  std::vector<size_t> none;
};

Script::Script(std::string path, syntax::Outline outline)
    : path_(std::move(path)), outline_(std::move(outline)), index_(std::make_unique<Index>(statements().size())) {
  for (size_t i = 0; i < statements().size(); ++i) {
    for (const ast::QualifiedName& object : statements()[i].objects) {
      if (object.empty()) continue;
      std::vector<size_t>& naming = index_->by_name[object.last().key];
      if (naming.empty() || naming.back() != i) naming.push_back(i);
    }
  }
  for (const Span comment : outline_.comments) {
    std::optional<std::string> text = directive_text(comment.text());
    if (!text) continue;
    try {
      if (auto declaration = catalog::parse_declaration(*text, dialect(), comment)) {
        declarations_.push_back(std::move(*declaration));
      }
    } catch (const SqlError& error) {
      declaration_errors_.push_back(error);
    }
    directives_.push_back({std::move(*text), comment});
  }
}

Script::~Script() = default;

std::unique_ptr<ast::Statement> Script::parse_anew(size_t index) const {
  const syntax::FoundStatement& found = statements()[index];
  if (!found.unreadable.empty()) throw SqlError(ErrorCode::Unsupported, found.unreadable, found.keyword);
  if (!syntax::is_parsed(found.kind)) {
    throw SqlError(ErrorCode::Unsupported, "this kind of statement is not modelled", found.keyword);
  }
  auto tree = syntax::parse_statement(found.span, dialect());
  // A declaration needs no keyword, so `MERGE .a b`, whose first word is taken for a name, parses as one.
  const bool is_misread = tree->as<ast::Set>() ? found.kind != syntax::StatementKind::Set
                                               : found.kind == syntax::StatementKind::Merge && !tree->as<ast::Merge>();
  if (is_misread) throw SqlError(ErrorCode::Syntax, "the statement cannot be read past its first word", found.keyword);
  return tree;
}

const ast::Statement* Script::try_parse(size_t index) const {
  Index::Parsed& parsed = index_->parsed[index];
  std::call_once(parsed.once, [&] {
    try {
      parsed.statement = parse_anew(index);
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

catalog::SearchPath Script::search_path(size_t index) const {
  std::call_once(index_->uses_read, [this] {
    for (size_t i = 0; i < statements().size(); ++i) {
      const ast::Statement* statement = statements()[i].kind == syntax::StatementKind::Use ? try_parse(i) : nullptr;
      if (statement == nullptr || statement->as<ast::Use>() == nullptr) continue;
      const Index::Choice* last = index_->last_choice(routine_of(i), i);
      if (last == nullptr) last = index_->last_choice(0, i);
      Index::Choice choice{i, last != nullptr ? last->search_path : catalog::SearchPath()};
      apply(*statement->as<ast::Use>(), choice.search_path, dialect());
      index_->choices[routine_of(i)].push_back(std::move(choice));
    }
  });
  const size_t routine = routine_of(index);
  if (const Index::Choice* own = index_->last_choice(routine, index)) return own->search_path;
  const Index::Choice* outer = index_->last_choice(0, index);
  catalog::SearchPath search_path = outer != nullptr ? outer->search_path : catalog::SearchPath();
  // A task or procedure runs in the schema that holds it.
  const catalog::Path home = catalog::path_of(outline_.scopes[routine].name);
  if (binding_facts(dialect()).routines_run_in_own_schema) {
    if (home.size() >= 2) search_path.schema = home[home.size() - 2];
    if (home.size() >= 3) search_path.database = home[home.size() - 3];
  }
  return search_path;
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

size_t Script::routine_of(size_t index) const {
  size_t scope = index < statements().size() ? statements()[index].scope : 0;
  const auto is_routine = [](ScopeKind kind) { return kind == ScopeKind::Procedure || kind == ScopeKind::Task; };
  while (scope != 0 && !is_routine(outline_.scopes[scope].kind)) scope = outline_.scopes[scope].parent;
  return scope;
}

}  // namespace mergelint::script
