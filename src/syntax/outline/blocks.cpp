// Follows procedural blocks: BEGIN, IF, CASE, loops, handlers and their ENDs.

#include <utility>

#include "syntax/outline/classify.hpp"
#include "syntax/outline/client.hpp"
#include "syntax/outline/finder.hpp"

namespace mergelint::syntax {
namespace {

/// Whether an item of a DECLARE section is a plain variable with a first value.
bool gives_value(Span item, Dialect dialect) {
  Cursor words(item, dialect);
  while (!words.at_end() && !words.any({"default", ":=", "=", "cursor", "resultset"})) words.advance();
  return words.any({"default", ":=", "="});
}

}  // namespace

bool Finder::read_block_word() {
  if (cursor_.is("begin")) return read_begin();
  if (cursor_.is("end")) return read_end();
  if (cursor_.any({"if", "case"})) {
    read_conditional(Scope::Kind::Branch);
  } else if (cursor_.any({"while", "for", "foreach", "forall"})) {
    read_conditional(Scope::Kind::Loop);
  } else if (cursor_.accept_any({"loop", "repeat"})) {
    open(Scope::Kind::Loop, Frame::Closer::EndLoop);
  } else if (cursor_.any({"else", "elseif", "elsif", "when"})) {
    read_arm();
  } else if (cursor_.accept("until")) {
    skip_condition();
  } else {
    return cursor_.accept("exception");
  }
  return true;
}

bool Finder::read_begin() {
  const Lexicon& rules = cursor_.rules();
  const Cursor next = cursor_.ahead();
  const bool transaction = next.at_end() || next.any({"transaction", "tran", "work", "name", "distributed"}) ||
                           (next.is(";") && !rules.optional_semicolons) || (rules.blocks_only_in_bodies && !in_block());
  if (transaction && !rules.pl_sql_blocks && !next.ahead().is(":=")) return false;
  cursor_.advance();
  if (!frames_.empty() && frames_.back().declaring) {
    frames_.back().declaring = false;
    return true;
  }
  open(cursor_.is("catch") ? Scope::Kind::Branch : Scope::Kind::Block, Frame::Closer::End);
  outline_.scopes[scope()].handler = cursor_.is("catch");
  while (cursor_.accept_any({"try", "catch", "not", "atomic"})) continue;
  return true;
}

bool Finder::read_end() {
  const Lexicon& rules = cursor_.rules();
  if (!in_block() && rules.blocks_only_in_bodies) return false;
  cursor_.advance();
  auto closer = Frame::Closer::End;
  const bool try_ends = cursor_.is("try");
  if (rules.optional_semicolons) {
    cursor_.accept_any({"try", "catch"});
  } else {
    // Snowflake also closes a CASE with a bare END.
    const bool in_case = !frames_.empty() && frames_.back().closer == Frame::Closer::EndCase;
    if (cursor_.accept("case") || (in_case && cursor_.is(";"))) {
      closer = Frame::Closer::EndCase;
    } else if (cursor_.accept("if")) {
      closer = Frame::Closer::EndIf;
    } else if (cursor_.accept_any({"loop", "for", "while", "repeat"})) {
      closer = Frame::Closer::EndLoop;
    }
    if (cursor_.at_name() && !cursor_.starts_line() && !cursor_.is("end")) cursor_.advance();
  }
  // Also close a few inner blocks that were left open.
  for (size_t count = frames_.size(); count > 0 && count + 8 > frames_.size(); --count) {
    if (frames_[count - 1].closer != closer) continue;
    frames_.resize(count - 1);
    if (!try_ends) statement_done();
    break;
  }
  return true;
}

bool Finder::read_declaration() {
  const bool declaring = !frames_.empty() && frames_.back().declaring;
  if (cursor_.is("declare")) {
    const Lexicon& rules = cursor_.rules();
    if (!rules.declare_sections || (rules.blocks_only_in_bodies && !in_block()) || !cursor_.ahead().at_name())
      return false;
    cursor_.advance();
    if (!declaring) open(Scope::Kind::Block, Frame::Closer::End);
    frames_.back().declaring = true;
    return true;
  }
  if (!declaring || cursor_.any({"begin", "end"})) return false;
  if (cursor_.any({"merge", "select", "insert", "update", "delete", "create", "set", "with", "if"})) {
    frames_.pop_back();  // No BEGIN came: the DECLARE was a statement of its own.
    return false;
  }
  declare(cursor_.token(), scope());
  ReadStatement read = read_statement(cursor_, true);
  for (FoundStatement& inner : read.nested) add(std::move(inner));
  read.statement.kind = StatementKind::Set;
  read_strings(read);
  if (gives_value(read.statement.span, outline_.dialect)) {
    // Prefix the item with DECLARE, so that it parses as a statement of its own.
    FragmentBuilder text;
    text.generate("DECLARE ", read.statement.keyword);
    text.copy(read.statement.span);
    add({.kind = StatementKind::Set,
         .span = outline_.keep(text.finish()),
         .keyword = read.statement.keyword,
         .templated = read.statement.templated});
  }
  return true;
}

void Finder::read_conditional(Scope::Kind kind) {
  const Spelling word = cursor_.spelling();
  const uint32_t begin = cursor_.take().span.begin;
  const Token variable = cursor_.token();
  skip_condition();
  const bool has_body = cursor_.accept_any({"then", "do", "loop"}) || word == "case";
  auto closer = kind == Scope::Kind::Loop ? Frame::Closer::EndLoop : Frame::Closer::EndIf;
  if (word == "case") closer = Frame::Closer::EndCase;
  open(kind, has_body ? closer : Frame::Closer::OneStatement);
  frames_.back().base = outline_.scopes[scope()].parent;
  outline_.scopes[scope()].header = cursor_.since(begin);
  if (word.any({"for", "foreach", "forall"})) declare(variable, scope());
}

void Finder::read_arm() {
  const bool conditional = !cursor_.is("else");
  const uint32_t begin = cursor_.take().span.begin;
  if (conditional) {
    skip_condition();
    cursor_.accept("then");
  }
  if (cursor_.rules().optional_semicolons || frames_.empty()) {
    open(Scope::Kind::Branch, Frame::Closer::OneStatement);
  } else {
    frames_.back().scope = add_scope(Scope::Kind::Branch, frames_.back().base);
    outline_.scopes[scope()].handler = frames_.back().closer == Frame::Closer::End;
  }
  outline_.scopes[scope()].header = cursor_.since(begin);
}

/// Stops before THEN, DO, LOOP, WHEN or END, or before the one statement that the condition governs.
void Finder::skip_condition() {
  const bool optional_semicolons = cursor_.rules().optional_semicolons;
  for (size_t depth = 0; !cursor_.at_end() && !cursor_.is(";") && !at_batch_end(cursor_); cursor_.advance()) {
    if (cursor_.previous() == ".") continue;
    if (starts_merge(cursor_)) return;
    if (cursor_.any({"(", "case"})) {
      ++depth;
    } else if (depth > 0) {
      if (cursor_.any({")", "end"})) --depth;
    } else if (cursor_.any({"then", "do", "loop", "when", "end", "begin"})) {
      return;
    } else if (optional_semicolons ? is_statement_word(cursor_) || cursor_.is("with")
                                   : cursor_.any({"insert", "update", "delete"})) {
      // UPDATE(column) is a trigger's test, and FOR UPDATE ends a cursor's query.
      if (!cursor_.is("update") || !(cursor_.ahead().is("(") || cursor_.previous() == "for")) return;
    }
  }
}

void Finder::open(Scope::Kind kind, Frame::Closer closer) {
  const size_t inner = add_scope(kind, scope());
  frames_.push_back({closer, inner, inner});
}

void Finder::statement_done() {
  while (!frames_.empty() && frames_.back().closer == Frame::Closer::OneStatement) {
    const bool branch = outline_.scopes[scope()].kind == Scope::Kind::Branch;
    frames_.pop_back();
    // Before an ELSE, stop: it belongs to the innermost IF, so the blocks around that stay open.
    if (branch && (cursor_.is("else") || (cursor_.is(";") && cursor_.ahead().is("else")))) return;
  }
}

}  // namespace mergelint::syntax
