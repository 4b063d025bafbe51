#include "driver/verify/body.hpp"

#include <algorithm>
#include <ranges>

#include "dialect/word_list.hpp"
#include "driver/verify/alignment.hpp"
#include "driver/verify/steering.hpp"
#include "script/ddl_statement.hpp"
#include "script/name_index.hpp"
#include "script/search_path.hpp"
#include "syntax/ast/statement.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/source_file.hpp"
#include "text/split.hpp"

namespace mergelint::driver {
namespace {

using Kind = syntax::StatementKind;
using Reach = Body::Step::Reach;

std::string plain_name(std::string_view text) {
  std::string name = to_lower(text);
  std::erase_if(name, [](char c) { return std::string_view("@$\"`[]").find(c) != std::string_view::npos; });
  return name;
}

std::string last_name(const catalog::Table& table) { return plain_name(table.id.substr(table.id.rfind('.') + 1)); }

void add_words(Span sql, Dialect dialect, std::set<std::string>& words) {
  for (const syntax::Token& token : syntax::scan(sql, dialect)) {
    using enum syntax::TokenKind;
    if (token.kind == Word || token.kind == QuotedName || token.kind == Variable)
      words.insert(plain_name(token.span.text()));
  }
}

/// Whether running it has no effect of its own. Views and USE matter only through later statements' names.
bool does_nothing(const syntax::FoundStatement& found, Dialect dialect) {
  return found.kind == Kind::CreateView || found.kind == Kind::Use || found.kind == Kind::Routine ||
         (found.kind == Kind::Set && syntax::search_path_setting(found.span, dialect)) ||
         (found.kind == Kind::Harmless && !steers(found)) || (found.derived && found.kind != Kind::Merge);
}

bool is_in_loop(const script::Script& script, size_t index) {
  return scope_around(script, index, {syntax::Scope::Kind::Loop}) != 0;
}

/// The routine that a statement is in, or that it defines.
size_t owner_of(const script::Script& script, size_t index) {
  if (script.statements()[index].kind != Kind::Routine) return script.routine_of(index);
  const std::vector<syntax::Scope>& scopes = script.outline().scopes;
  return static_cast<size_t>(std::ranges::find(scopes, script.statements()[index].span, &syntax::Scope::header) -
                             scopes.begin());
}

/// The words and symbols of text in any language, in lower case and without semicolons. All from a line's first quote
/// to its last is one word, and stays as it is. NUL stands where a statement or a comment was.
std::vector<std::string> code_words(std::string_view text) {
  const auto is_in_word = [](char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '$'; };
  std::vector<std::string> words;
  for (const std::string_view line : split(text, std::string_view("\n\0", 2))) {
    for (size_t begin = 0, end = 0; begin < line.size(); begin = end) {
      const bool is_quote = line[begin] == '\'' || line[begin] == '"';
      end = is_quote ? line.find_last_of("'\"") + 1 : begin + 1;
      while (is_in_word(line[begin]) && end < line.size() && is_in_word(line[end])) ++end;
      const std::string_view word = line.substr(begin, end - begin);
      if (!is_space(word[0]) && word != ";") words.push_back(is_quote ? std::string(word) : to_lower(word));
    }
  }
  return words;
}

}  // namespace

Body::Body(const project::Document& document, size_t routine)
    : document_(document), routine_(routine), timeline_(document.script(), document.library()) {
  if (!document.is_derived()) code_ = code_of(document, routine, true);
  for (size_t index = 0; index < script().statements().size(); ++index) {
    if (script().routine_of(index) != routine || does_nothing(script().statements()[index], script().dialect()))
      continue;
    steps_.push_back(read_step(index));
    steps_.back().place = code_.places[index];
  }
}

Code code_of(const project::Document& document, size_t routine, bool with_conditions) {
  const script::Script& script = document.script();
  std::string text(document.file().text());
  std::multimap<uint32_t, size_t> in_order;
  const auto blank = [&](Span span) {
    const Place place = span.place();
    if (place.file == &document.file()) std::fill(text.begin() + place.begin, text.begin() + place.end, '\0');
    return place.begin;
  };
  std::ranges::for_each(script.outline().comments, blank);
  for (size_t i = 0; i < script.statements().size(); ++i) in_order.emplace(blank(script.statements()[i].span), i);
  if (!with_conditions) {
    std::ranges::for_each(script.outline().client_commands, blank);
    for (const syntax::Scope& scope : script.outline().scopes) {
      if (scope.header) blank(scope.header);
    }
  }

  Code code;
  size_t done = 0;
  size_t last_owner = 0;
  const auto add_until = [&](size_t end, bool is_own) {
    std::vector<std::string> piece = is_own ? code_words(text.substr(done, end - done)) : std::vector<std::string>();
    if (piece.size() > 1 || (!piece.empty() && piece[0] != "go" && piece[0] != "/"))
      code.pieces.push_back(std::move(piece));
    done = end;
  };
  for (const auto& [begin, index] : in_order) {
    const size_t owner = owner_of(script, index);
    // The text that ends one routine precedes the next statement, but is not part of that statement's control flow.
    const bool opens_branch = owner == routine && script.statements()[index].scope != routine &&
                              script.statements()[index].kind != Kind::Routine;
    add_until(begin, last_owner == routine || opens_branch);
    code.places[index] = code.pieces.size();
    last_owner = owner;
  }
  add_until(text.size(), last_owner == routine);
  return code;
}

std::string Body::header() const {
  const std::vector<syntax::Token> tokens =
      syntax::scan(script().outline().scopes[routine_].header, script().dialect());
  std::string text;
  for (size_t i = 0; i + 1 < tokens.size(); ++i) {
    const std::string word = to_lower(tokens[i].span.text());
    if (tokens[i + 1].spells("=") && is_listed("warehouse comment schedule", word)) {
      i += 2;
    } else if (!is_listed("create or replace alter", word)) {
      text.append(tokens[i].kind == syntax::TokenKind::Word ? word : std::string(tokens[i].span.text())).append(" ");
    }
  }
  return text;
}

void Body::add_names(Span sql, const catalog::Catalog& names, Step& step) const {
  add_words(sql, script().dialect(), step.reads);
  for (const syntax::Reference& reference : syntax::references(sql, script().dialect())) {
    if (reference.kind == syntax::Reference::Kind::Routine) {
      step.calls.push_back(catalog::path_of(reference.name));
      continue;
    }
    step.reads.insert(plain_name(reference.name.last().text));
    for (catalog::TablePtr table = names.find(reference.name); table; table = table->stream_of) {
      if (std::ranges::count(step.tables, table->id, &catalog::Table::id) > 0) break;
      step.tables.push_back(table);
      step.reads.insert(last_name(*table));
      // Reading a stream empties it.
      if (table->stream_of) step.writes.insert(plain_name(reference.name.last().text));
      if (table->kind == catalog::Table::Kind::View && table->contents.query != nullptr)
        add_names(table->contents.query->span, *table->contents.catalog, step);
    }
  }
}

Body::Step Body::read_step(size_t index) const {
  const syntax::FoundStatement& found = script().statements()[index];
  const std::shared_ptr<const catalog::Catalog> names = timeline_.catalog_before(index);
  Step step{index};
  add_names(found.span, *names, step);
  for (const Span condition : conditions_around(script(), index)) add_words(condition, script().dialect(), step.reads);
  const bool calls = found.kind == Kind::Call || found.kind == Kind::ExecuteTask;
  for (const ast::QualifiedName& object : found.objects) {
    if (calls) step.calls.push_back(catalog::path_of(object));
    if (calls) continue;
    const catalog::TablePtr table = names->find(object);
    if (std::ranges::count(step.tables, table->id, &catalog::Table::id) == 0) step.tables.push_back(table);
    step.writes.insert(plain_name(object.last().text));
    // A DELETE or an UPDATE of a CTE writes to what that reads.
    if (found.span.begin < found.keyword.begin && !table->defined && object.parts.size() == 1 &&
        (found.kind == Kind::Update || found.kind == Kind::Delete)) {
      for (const catalog::TablePtr& each : step.tables) step.writes.insert(last_name(*each));
    }
    if (object.last().placeholder || (table->kind == catalog::Table::Kind::View && !script::is_ddl(found.kind)))
      step.reach = Reach::Any;
  }
  if (calls || found.kind == Kind::Other) step.reach = Reach::Any;
  if (found.kind == Kind::Transaction || found.kind == Kind::Harmless) step.reach = Reach::Session;

  if (const auto* set = found.kind == Kind::Set ? script().try_parse_as<ast::Set>(index) : nullptr) {
    if (set->session_parameter) step.reach = Reach::Session;
    for (const ast::Set::Item& item : set->items) step.writes.insert(plain_name(item.name));
  } else if (found.kind == Kind::Set) {
    step.reach = Reach::Any;
  } else if (found.kind == Kind::Query) {
    // A query may assign to any variable that it names, or call a function that writes.
    for (const syntax::Token& token : syntax::scan(found.span, script().dialect())) {
      if (token.kind == syntax::TokenKind::Variable) step.writes.insert(plain_name(token.span.text()));
    }
    const auto is_own_routine = [&](const catalog::Path& path) {
      return !document_.library().names().routines(path, script().dialect()).empty();
    };
    const bool assigns = found.objects.empty() && step.reads.contains("into");
    if (assigns || std::ranges::any_of(step.calls, is_own_routine)) step.reach = Reach::Any;
  }
  return step;
}

const Body::Step* Body::step(size_t index) const {
  const auto found = std::ranges::lower_bound(steps_, index, {}, &Step::index);
  return found != steps_.end() && found->index == index ? &*found : nullptr;
}

void Body::add_dependencies(size_t index, std::set<size_t>& slice) const {
  std::set<std::string> needed = step(index)->reads;
  bool needs_all = false;
  // In a loop, a later statement can affect an earlier one on the next iteration.
  const bool repeats = is_in_loop(script(), index);
  for (int round = repeats ? 2 : 1; round > 0; --round) {
    for (const Step& other : std::views::reverse(steps_)) {
      if (other.index > index && !(repeats && is_in_loop(script(), other.index))) continue;
      const auto is_needed = [&](const std::string& name) { return needs_all || needed.contains(name); };
      if (other.index != index && other.reach == Reach::Named && std::ranges::none_of(other.writes, is_needed))
        continue;
      slice.insert(other.index);
      needed.insert(other.reads.begin(), other.reads.end());
      needs_all = needs_all || (other.reach == Reach::Any && other.index != index);
    }
  }
}

std::set<size_t> Body::slice(size_t index) const {
  std::set<size_t> slice;
  add_dependencies(index, slice);
  const std::set<std::string>& written = step(index)->writes;
  // A jump before a COMMIT or a ROLLBACK decides whether that runs.
  std::set<size_t> jumps;
  for (const Step& later : steps_) {
    const Kind kind = script().statements()[later.index].kind;
    if (later.index <= index || kind == Kind::Merge) continue;
    const auto is_written = [&](const std::string& name) { return written.contains(name); };
    if (kind == Kind::Harmless) jumps.insert(later.index);
    if (kind == Kind::Transaction) {
      slice.insert(later.index);
      slice.merge(jumps);
    }
    if (std::ranges::any_of(later.writes, is_written)) add_dependencies(later.index, slice);
  }
  return slice;
}

}  // namespace mergelint::driver
