#include "syntax/outline/string_sql.hpp"

#include <algorithm>

#include "dialect/word_list.hpp"
#include "syntax/outline/cursor.hpp"
#include "syntax/scan/placeholder.hpp"

namespace mergelint::syntax {
namespace {

void skip_case(Cursor& cursor) {
  for (size_t depth = 0; !cursor.at_end();) {
    if (cursor.is("case")) ++depth;
    if (cursor.is("end")) --depth;
    cursor.advance();
    if (depth == 0) return;
  }
}

void skip_operand(Cursor& cursor) {
  cursor.accept(":");
  if (cursor.is("case")) {
    skip_case(cursor);
  } else if (!cursor.is("(")) {
    cursor.advance();
  }
  while (true) {
    if (cursor.is("(")) {
      cursor.skip_brackets();
    } else if (cursor.accept_any({".", "::", ":", "%"})) {
      cursor.advance();
    } else if (cursor.accept("[")) {
      cursor.skip_past("]");
    } else {
      return;
    }
  }
}

Concatenation read_concatenation(Cursor& cursor, bool comma_joins) {
  Concatenation result;
  do {
    const Token first = cursor.token();
    if (first.kind == TokenKind::String) {
      result.parts.push_back({open_string(cursor.take(), cursor.rules())});
    } else {
      skip_operand(cursor);
      result.parts.push_back({{cursor.since(first.span.begin)}, true});
    }
  } while (cursor.accept_any({"||", "+"}) || (comma_joins && cursor.accept(",")) ||
           cursor.token().kind == TokenKind::String);
  return result;
}

/// The variable that a statement or a declaration gives a value, without its sigil.
std::string assigned_variable(Cursor cursor) {
  cursor.accept_any({"set", "let", "declare", "select"});
  cursor.accept_any({"var", "variable"});
  cursor.accept(":");
  std::string name = to_lower(cursor.token().span.text());
  for (int i = 0; i < 8 && !cursor.at_end(); ++i) {
    cursor.advance();
    if (cursor.any({":=", "=", "+=", "default"})) return name;
  }
  return {};
}

bool mentions_again(Cursor cursor, std::string_view variable) {
  int mentions = 0;
  for (; !cursor.at_end(); cursor.advance()) {
    std::string_view text = cursor.token().span.text();
    if (text.starts_with('$')) text.remove_prefix(1);
    if (cursor.is("+=") || equals_ignoring_case(text, variable)) ++mentions;
  }
  return mentions > 1;
}

/// CHR(10) and the like are white space; any other expression is a placeholder named after it.
std::string stand_in(std::string_view expression) {
  std::string name = to_lower(expression.substr(0, 200));
  std::erase_if(name, [](char c) { return is_space(c) || c == ':' || c == '@'; });
  const bool ends_in_code = name.ends_with("(9)") || name.ends_with("(10)") || name.ends_with("(13)");
  if (ends_in_code && is_listed("chr char nchar", name.substr(0, name.find('(')))) return "\n";
  std::ranges::replace_if(name, [](char c) { return !is_name_part(c); }, '_');
  return "${" + (name.empty() ? "value" : name) + "}";
}

}  // namespace

std::vector<Concatenation> concatenations(Span statement, Dialect dialect) {
  Cursor cursor(statement, dialect);
  const std::string variable = assigned_variable(cursor);
  const bool continues = !variable.empty() && mentions_again(cursor, variable);
  std::vector<Concatenation> found;
  if (continues) found.push_back({.variable = variable, .continues = true});
  for (Spelling function; !cursor.at_end();) {
    if (cursor.is("(")) function = cursor.previous();
    if (cursor.token().kind != TokenKind::String) {
      cursor.advance();
      continue;
    }
    const bool first_argument = cursor.previous() == "(";
    const bool bracketed = first_argument || cursor.previous() == ",";
    const bool joined = cursor.previous().any({"||", "+"});
    Concatenation& next = found.emplace_back(read_concatenation(cursor, bracketed && function == "concat"));
    next.variable = variable;
    next.continues = continues || joined;
    next.formatted = first_argument && function.any({"format", "format_string", "formatmessage", "replace"});
    next.bracketed = bracketed;
  }
  return found;
}

std::shared_ptr<const Fragment> joined_text(const Concatenation& concatenation) {
  const bool editable = concatenation.parts.size() == 1 && !concatenation.formatted;
  FragmentBuilder builder(concatenation.parts.front().text.quoting);
  if (!editable) builder.lock();
  for (const Concatenation::Part& part : concatenation.parts) {
    if (part.spliced) {
      builder.generate(stand_in(part.text.inside.text()), part.text.inside);
    } else {
      unquote(part.text, builder);
    }
    if (part.ends_line) builder.generate("\n", part.text.inside);
  }
  return builder.finish();
}

std::string spliced_clause(Span merge, Dialect dialect) {
  size_t depth = 0;
  Spelling before_bracket;
  for (Cursor cursor(merge, dialect); !cursor.at_end(); cursor.advance()) {
    if (cursor.is("(") && depth++ == 0) before_bracket = cursor.previous();
    if (cursor.is(")") && depth > 0) --depth;
    if (!cursor.token().is_bare_placeholder()) continue;
    const Cursor next = cursor.ahead();
    if (!next.at_end() && !next.any({")", "when", ";"})) continue;
    const bool bracketed = depth == 1 && cursor.previous() == "(";
    if (depth > 0 && !bracketed) continue;
    const Spelling& clause = bracketed ? before_bracket : cursor.previous();
    if (clause == "on") return "its ON condition";
    if (clause == "using") return "its source query";
    if (clause == "set") return "its SET list";
    if (clause == "then") return "an action";
  }
  return {};
}

}  // namespace mergelint::syntax
