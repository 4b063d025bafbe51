#include <utility>

#include "syntax/outline/classify.hpp"
#include "syntax/outline/client.hpp"
#include "syntax/outline/finder.hpp"
#include "syntax/outline/merge_text.hpp"
#include "text/ascii.hpp"

namespace mergelint::syntax {
namespace {

constexpr int deepest_quotes = 16;

std::optional<HostLanguage> host_language(std::string_view name) {
  if (name == "javascript" || name == "js" || name == "plv8") return HostLanguage::JavaScript;
  if (name == "python" || name.starts_with("plpython")) return HostLanguage::Python;
  if (name == "java" || name == "scala") return HostLanguage::Jvm;
  return std::nullopt;
}

/// The language that follows the word LANGUAGE at the cursor.
std::string language_name(const Cursor& cursor) {
  std::string name = to_lower(cursor.ahead().token().span.text());
  std::erase(name, '\'');
  return name;
}

/// The length of a body's opening quote if the body never closes, or ends early at a quote that was not doubled; else
/// 0. Such a body is read as if it had no quotes.
uint32_t broken_opener_size(const Cursor& cursor) {
  const std::string_view text = cursor.token().span.text();
  const bool open = cursor.token().kind == TokenKind::Unterminated;
  if (text.starts_with('$')) return open ? static_cast<uint32_t>(text.find('$', 1)) + 1 : 0;
  if (!text.starts_with('\'')) return 0;
  const Cursor next = cursor.ahead();
  const bool ends_early = !next.at_end() && !next.any({";", ","}) && next.token().span.begin == cursor.token().span.end;
  return open || ends_early ? 1 : 0;
}

/// Whether an ALTER gives a routine a new body: any in SQL Server, or ALTER TASK ... MODIFY AS.
bool alters_body(Cursor words) {
  if (words.rules().optional_semicolons) return true;
  words.advance();
  if (words.accept("if")) words.advance();
  words.read_name();
  return words.accept("modify") && words.is("as");
}

}  // namespace

bool Finder::read_routine() {
  const Span keyword = cursor_.token().span;
  if (cursor_.any({"create", "alter"})) {
    Cursor words = cursor_.ahead(0);
    skip_to_object_kind(words);
    if (words.is("table") && words.ahead().is("function")) words.advance();
    if (!is_routine_kind(words) && !(words.is("type") && words.ahead().is("body"))) return false;
    if (cursor_.is("alter") && !alters_body(words)) return false;
    while (cursor_.token().span != words.token().span) cursor_.advance();
    if (cursor_.rules().optional_semicolons || cursor_.rules().pl_sql_blocks) frames_.clear();
  } else if (cursor_.is("with")) {
    // Snowflake's WITH name AS PROCEDURE ... CALL name().
    if (!cursor_.ahead(2).is("as") || !cursor_.ahead(3).is("procedure")) return false;
  } else {
    if (frames_.empty() || !frames_.back().declaring) return false;
    cursor_.accept_any({"member", "static", "constructor"});
    if (!cursor_.any({"procedure", "function"})) return false;
  }
  read_routine_from(keyword);
  return true;
}

/// The cursor is at the word before the routine's name.
void Finder::read_routine_from(Span keyword) {
  const bool task = cursor_.any({"task", "alert"});
  const bool trigger = cursor_.is("trigger");
  cursor_.advance();
  cursor_.accept("body");
  if (cursor_.accept("if")) {
    cursor_.accept("not");
    cursor_.accept("exists");
  }
  const ast::QualifiedName name = cursor_.read_name();
  if (cursor_.is("as") && cursor_.ahead().is("procedure")) cursor_.jump(cursor_.ahead().token().span.end);

  const size_t routine = add_scope(task ? Scope::Kind::Task : Scope::Kind::Procedure, scope());
  outline_.scopes[routine].name = name;
  read_parameters(routine);
  std::string language = skip_header();
  const Span header = cursor_.since(keyword.begin);
  outline_.scopes[routine].header = header;
  FoundStatement statement{.kind = StatementKind::Routine, .span = header, .keyword = keyword};
  if (!name.empty()) statement.objects.push_back(name);
  add(std::move(statement));

  const bool introduced = cursor_.accept_any({"as", "is"});
  const Lexicon& rules = cursor_.rules();
  if (const uint32_t opener = broken_opener_size(cursor_)) {
    cursor_.jump(cursor_.token().span.begin + opener);
    frames_.push_back({Frame::Closer::OneStatement, routine, routine});
  } else if (cursor_.token().kind == TokenKind::String) {
    read_quoted_body(routine, std::move(language));
  } else if (rules.optional_semicolons) {
    frames_.push_back({Frame::Closer::Batch, routine, routine});
  } else if (rules.pl_sql_blocks && introduced && !trigger) {
    frames_.push_back({Frame::Closer::End, routine, routine, true});
  } else if (cursor_.is("(") && !task) {
    cursor_.skip_brackets();  // A function whose body is one expression.
  } else if (!cursor_.is(";")) {
    frames_.push_back({Frame::Closer::OneStatement, routine, routine});
  }
}

void Finder::read_parameters(size_t routine) {
  if (!cursor_.is("(")) return;
  while (cursor_.accept_any({"(", ","})) {
    while (cursor_.accept_any({"in", "out", "inout", "variadic"})) continue;
    declare(cursor_.token(), routine);
    while (!cursor_.at_end() && !cursor_.any({",", ")", ";"}) && !starts_merge(cursor_)) cursor_.skip_item();
  }
  cursor_.accept(")");
}

/// Stops before the body, or before the AS or IS that introduces it. Gives the body's language.
std::string Finder::skip_header() {
  std::string language;
  const bool pl_sql = cursor_.rules().pl_sql_blocks;
  bool after_variable = false;
  while (!cursor_.at_end() && !cursor_.any({";", "begin", "declare"}) && !at_batch_end(cursor_) &&
         !starts_merge(cursor_)) {
    const bool names_another =
        after_variable || cursor_.previous().any({"execute", "exec", "new", "old", "table", "self"});
    if ((cursor_.is("as") || (pl_sql && cursor_.is("is"))) && !names_another) break;
    if (cursor_.is("as") && cursor_.ahead().any({"return", "select", "with"})) break;
    if (cursor_.is("language")) language = language_name(cursor_);
    after_variable = cursor_.token().kind == TokenKind::Variable && cursor_.rules().optional_semicolons;
    cursor_.skip_item();
  }
  return language;
}

bool Finder::read_do() {
  if (!cursor_.accept("do")) return false;
  std::string language;
  if (cursor_.is("language")) {
    language = language_name(cursor_);
    cursor_.advance();
    cursor_.advance();
  }
  if (cursor_.token().kind == TokenKind::String) read_quoted_body(add_scope(Scope::Kind::Block, scope()), language);
  return true;
}

void Finder::read_quoted_body(size_t routine, std::string language) {
  const auto body = string_body(cursor_.take(), outline_.dialect);
  // PostgreSQL's options may follow the body.
  while (!cursor_.at_end() && !cursor_.any({";", "create", "call", "merge", "go", "drop", "select", "insert"})) {
    if (cursor_.is("language")) language = language_name(cursor_);
    cursor_.advance();
  }
  if (const auto host = host_language(language)) {
    Finder(outline_, outline_.keep(body), routine, quote_depth_ + 1).read_program(*host);
  } else {
    read_body(body, routine);
  }
  statement_done();
}

void Finder::read_body(const std::shared_ptr<const Fragment>& body, size_t scope_index) {
  const Span text = outline_.keep(body);
  if (quote_depth_ < deepest_quotes) {
    Finder(outline_, text, scope_index, quote_depth_ + 1).read_sql();
  } else if (const auto merge = find_merge(text, outline_.dialect)) {
    add({.kind = StatementKind::Merge,
         .span = *merge,
         .keyword = *merge,
         .unreadable = "quoted bodies are nested deeper than the limit of 16"});
  }
}

}  // namespace mergelint::syntax
