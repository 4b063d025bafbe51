// Finds SQL in the strings of SQL statements: EXECUTE IMMEDIATE, and text that is built in variables.

#include <algorithm>

#include "syntax/outline/expanded.hpp"
#include "syntax/outline/finder.hpp"
#include "syntax/outline/load_forms.hpp"
#include "syntax/outline/merge_builders.hpp"
#include "syntax/outline/merge_text.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"

namespace mergelint::syntax {
namespace {

constexpr std::string_view assembled = "the statement is assembled at run time";
/// How far past its first string the rest of an assembled MERGE is looked for.
constexpr size_t assembly_reach = 16384;

bool mentions_load(std::string_view text) { return has_word(text, "merge") || may_start_other_form(text); }

/// The ON CONFLICT of a text that is joined to an INSERT elsewhere; nowhere if it has none.
Span loose_conflict_clause(Span text) {
  const size_t at = find_word(text.text(), "on conflict");
  if (at == std::string_view::npos || trim(text.text().substr(0, at)).size() >= 2) return {};
  return has_word(text.text(), "do update set", at) || has_word(text.text(), "do nothing", at) ? text.part(at) : Span();
}

/// Steps to the string that EXECUTE IMMEDIATE, EXEC (...) or sp_executesql runs.
bool skip_to_executed(Cursor& words) {
  if (!words.accept_any({"execute", "exec"})) return false;
  if (!words.accept_any({"immediate", "("}) && words.at_name()) {
    const ast::QualifiedName called = words.read_name();
    if (called.empty() || called.last().key != "sp_executesql") return false;
    if (words.token().kind == TokenKind::Variable && words.ahead().is("=")) words = words.ahead(2);
  }
  return true;
}

}  // namespace

void Finder::read_program(HostLanguage language) {
  add_unread(StatementKind::Call, text_);
  if (language == HostLanguage::Python) return read_python();
  if (!mentions_load(text_.text()) && !mentions(text_, "mergeinto")) return;
  const std::vector<HostToken> tokens = host_tokens(text_, language);
  for (const Concatenation& text : concatenations(tokens, language)) read_concatenation(text, true);
  if (language != HostLanguage::Jvm) return;
  for (const BuiltMerge& built : built_merges(tokens)) add_built(built);
}

bool Finder::read_executed_constant(const FoundStatement& statement) {
  if (statement.kind != StatementKind::Call) return false;
  Cursor words(statement.span, outline_.dialect);
  if (!skip_to_executed(words) || words.token().kind != TokenKind::String) return false;
  const Cursor next = words.ahead();
  if (!next.at_end() && !next.any({")", ",", "using", "into"})) return false;
  read_body(string_body(words.token(), outline_.dialect), add_scope(Scope::Kind::String, scope()));
  return true;
}

void Finder::read_strings(const ReadStatement& holder) {
  const StatementKind kind = holder.statement.kind;
  const bool assigns = kind == StatementKind::Set || kind == StatementKind::Query;
  if (!holder.quotes_load && !(assigns && !held_merges_.empty())) return;
  // In any other statement, a string is data or a comment.
  if (!assigns && kind != StatementKind::Call && kind != StatementKind::Other) return;
  for (const Concatenation& text : concatenations(holder.statement.span, outline_.dialect)) {
    const bool only_selected = kind == StatementKind::Query && text.variable.empty() && !text.bracketed;
    if (!only_selected || text.parts.size() > 1) read_concatenation(text, !only_selected);
  }
}

/// Unless it `runs` there and then, it is put under a branch. A tool such as Airflow expands its template first.
void Finder::read_string_body(const std::shared_ptr<const Fragment>& body, bool runs) {
  try {
    if (jinja::has_statements(body->text())) {
      jinja::Host no_values;
      jinja::Answers answers;
      const Span text = outline_.keep(body);
      const jinja::Template file = jinja::parse_template(text);
      return add_rendering(outline_, jinja::render(file, text, no_values, answers, outline_.dialect).main, true);
    }
  } catch (const SqlError&) {
    runs = false;  // The tags stay in the text, where the parser reports them.
  }
  read_body(body, add_scope(Scope::Kind::String, runs ? scope() : add_scope(Scope::Kind::Branch, scope())));
}

/// `may_run` is false for text that a query only produces.
void Finder::read_concatenation(const Concatenation& text, bool may_run) {
  // The variable's MERGEs are forgotten. If its text goes on, they were not whole.
  if (const auto held = held_merges_.extract(text.variable); held && text.continues) {
    for (const size_t index : held.mapped()) {
      outline_.statements[index].unreadable = assembled;
      outline_.statements[index].templated = true;
    }
  }
  const auto may_hold_one = [](const Concatenation::Part& part) {
    return !part.spliced && mentions_load(part.text.inside.text());
  };
  if (std::ranges::none_of(text.parts, may_hold_one)) return;
  const auto body = joined_text(text);
  const auto keyword = find_merge(body->whole(), outline_.dialect);
  if (!keyword && (!may_run || !holds_other_form(body->whole(), outline_.dialect))) {
    if (const Span clause = may_run ? loose_conflict_clause(body->whole()) : Span()) {
      outline_.fragments.push_back(body);
      add({.kind = StatementKind::Other,
           .span = clause,
           .keyword = clause.start(),
           .unreadable = std::string(assembled),
           .templated = true,
           .form = LoadForm::OnConflict});
    }
    return;
  }
  const bool whole = keyword && reaches_when_clause(body->text().substr(keyword->end));
  if (keyword && (!whole || !may_run || text.continues)) {
    const Span last = text.parts.back().text.inside;
    const bool sourced =
        has_word(body->text(), "using", keyword->end) && body->text().find('=', keyword->end) != std::string_view::npos;
    // These two words alone are something that the program looks for.
    if (text.parts.size() == 1 && text.variable.empty() && equals_ignoring_case(body->text(), "merge into")) return;
    if (!whole && !sourced && !reaches_when_clause(last.fragment->text().substr(last.end, assembly_reach))) return;
    return add_classified(
        {.span = keyword->through(outline_.keep(body)), .unreadable = std::string(assembled), .templated = true});
  }

  const size_t first = outline_.statements.size();
  read_string_body(body, text.runs);
  const bool spliced = text.formatted || std::ranges::any_of(text.parts, &Concatenation::Part::spliced);
  for (size_t index = first; index < outline_.statements.size(); ++index) {
    FoundStatement& statement = outline_.statements[index];
    statement.templated = statement.templated || spliced;
    if (!statement.is_load()) continue;
    if (text.continues) statement.unreadable = assembled;
    if (!text.variable.empty()) held_merges_[text.variable].push_back(index);
    const std::string clause = spliced ? spliced_clause(statement.span, outline_.dialect) : "";
    if (!clause.empty()) statement.unreadable = clause + " is assembled at run time";
  }
}

}  // namespace mergelint::syntax
