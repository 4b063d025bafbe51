#include "syntax/outline/finder.hpp"

#include <utility>

#include "syntax/limits.hpp"
#include "syntax/outline/classify.hpp"
#include "syntax/outline/client.hpp"
#include "syntax/outline/load_forms.hpp"
#include "syntax/outline/merge_text.hpp"
#include "text/ascii.hpp"

namespace mergelint::syntax {

Finder::Finder(Outline& outline, Span text, size_t scope, int quote_depth)
    : outline_(outline), text_(text), cursor_(text, outline.dialect), scope_(scope), quote_depth_(quote_depth) {}

void Finder::read_sql() {
  cursor_ = Cursor(text_, outline_.dialect, &outline_.comments);
  while (!cursor_.at_end()) read_next();
}

void Finder::read_next() {
  if (cursor_.accept_any({";", "}", "->>"})) return;
  const Span first = cursor_.token().span;
  if (at_batch_end(cursor_) || (cursor_.is("/") && cursor_.starts_line())) {
    frames_.clear();
    if (cursor_.ahead().token().kind == TokenKind::Number && cursor_.is("go"))
      outline_.client_commands.push_back(first.through(cursor_.ahead().token().span));
    cursor_.skip_line();
    return;
  }
  if (const ClientCommand command = skip_client_command(cursor_, !in_block()); command != ClientCommand::None) {
    if (command == ClientCommand::RunsOtherSql) add_unread(StatementKind::Call, cursor_.since(first.begin));
    if (command == ClientCommand::Harmless) outline_.client_commands.push_back(cursor_.since(first.begin));
    return;
  }
  if (cursor_.token().is_bare_placeholder()) {
    // A template expression on a line of its own stands for whole statements, also where `-}}` joins it to a MERGE.
    const bool joined = to_lower(first.text()).ends_with("}}merge");
    if (joined || cursor_.ahead().starts_line()) {
      const Span tag{first.fragment, first.begin, first.end - (joined ? 5 : 0)};
      cursor_.jump(tag.end);
      add({.span = tag, .keyword = tag, .templated = true});
      return;
    }
  }
  if (!skip_label() && !read_routine() && !read_do() && !read_declaration() && !read_block_word()) {
    read_plain_statement();
  }
}

/// Steps over `name:` or `<<name>>`.
bool Finder::skip_label() {
  const bool bracketed = cursor_.is("<<");
  if (!bracketed && !at_label(cursor_)) return false;
  cursor_.advance();
  cursor_.advance();
  while (bracketed && cursor_.accept(">")) continue;
  return true;
}

void Finder::read_plain_statement() {
  const bool only_plans = cursor_.any({"explain", "prepare"});
  const bool declares = cursor_.any({"declare", "let"});
  const bool copies = cursor_.is("copy");
  ReadStatement read = read_statement(cursor_, in_block());
  if (read.left_open && ++open_quotes_ > limits::open_quotes) {
    refuse_text(read.statement.span, limits::open_quotes, "quotes, comments or tags that are never closed");
  }
  if (declares) declare_variables(read.statement.span);
  for (FoundStatement& inner : read.nested) add(std::move(inner));
  if (!read_executed_constant(read.statement)) {
    read_strings(read);
    add(std::move(read.statement));
  }
  if (only_plans && cursor_.is("merge")) {
    open(Scope::Kind::Branch, Frame::Closer::OneStatement);
    return;
  }
  if (copies && cursor_.is(";") && mentions(outline_.statements.back().span, "stdin")) {
    skip_inline_rows(cursor_);
  }
  statement_done();
}

void Finder::add(FoundStatement statement) {
  if (outline_.statements.size() >= limits::file_statements)
    refuse_text(statement.span, limits::file_statements, "statements");
  statement.scope = scope();
  if (statement.span.end - statement.span.begin > limits::statement_bytes) {
    statement.unreadable = "the statement is larger than the limit of 16 MB";
  } else if (frames_.size() > limits::nesting) {
    statement.unreadable = "blocks are nested deeper than the limit of 256";
  }
  if (statement.form == LoadForm::Merge) statement.form = written_form(statement, outline_.dialect);
  if (statement.kind == StatementKind::Insert && !statement.is_load()) {
    statement.deletion = deletion_before(statement, outline_);
    if (statement.deletion) {
      statement.form = LoadForm::DeleteInsert;
    } else if (refills_table(statement, outline_)) {
      statement.form = LoadForm::Append;
    }
  }
  outline_.statements.push_back(std::move(statement));
}

void Finder::add_classified(FoundStatement statement) {
  classify(Cursor(statement.span, outline_.dialect), statement);
  add(std::move(statement));
}

void Finder::add_unread(StatementKind kind, Span span) { add({.kind = kind, .span = span, .keyword = span}); }

size_t Finder::add_scope(Scope::Kind kind, size_t parent) {
  if (outline_.scopes.size() > limits::file_statements) refuse_text(cursor_.rest(), limits::file_statements, "blocks");
  // Past the nesting limit nothing is read, so attach the scope higher up to keep chains short.
  if (frames_.size() > limits::nesting) parent = frames_[limits::nesting].base;
  outline_.scopes.push_back({.kind = kind, .parent = parent});
  return outline_.scopes.size() - 1;
}

void Finder::declare(const Token& name, size_t scope_index) {
  if (name.is_name()) outline_.scopes[scope_index].variables.push_back(name_of(name, outline_.dialect).key);
}

/// Notes the variables of `DECLARE a, b INT` or `LET a := 1`. Those with a sigil cannot pass for columns: skip them.
void Finder::declare_variables(Span statement) {
  Cursor words(statement, outline_.dialect);
  words.advance();
  while (words.accept_any({"or", "replace", "variable", "var"})) continue;
  do {
    declare(words.take(), scope());
  } while (words.accept(","));
}

}  // namespace mergelint::syntax
