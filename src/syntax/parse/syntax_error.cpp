#include "syntax/parse/syntax_error.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "text/ascii.hpp"
#include "text/encoding.hpp"

namespace mergelint::syntax {
namespace {

constexpr size_t longest_excerpt = 40;
constexpr size_t most_alternatives = 5;

std::string excerpt(const Token& token) {
  const std::string_view text = token.span.text();
  if (token.kind == TokenKind::Symbol) return fmt::format("\"{}\"", text);
  size_t length = std::min({text.size(), longest_excerpt, text.find_first_of("\r\n")});
  if (length == text.size()) return std::string(text);
  while (length > 0 && is_continuation_byte(text[length])) --length;
  return fmt::format("{}...", text.substr(0, length));
}

bool is_one_of(const Token& token, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return token.spells(word); });
}

std::string_view subject(const std::vector<Token>& tokens) {
  const bool merges = std::ranges::any_of(tokens, [](const Token& token) { return token.spells("MERGE"); });
  return merges ? "the MERGE" : "the statement";
}

std::string list_of(const TokenSet& required) {
  std::vector<std::string> choices;
  for (size_t type = 0; type < token_count; ++type) {
    const std::string_view spelling = spellings[type];
    if (!required[type] || spelling.empty()) continue;
    choices.push_back(is_letter(spelling.front()) ? std::string(spelling) : fmt::format("\"{}\"", spelling));
  }
  if (required[Kind(Terminal::String).id]) choices.emplace_back("a string");
  if (required[Kind(Terminal::Number).id]) choices.emplace_back("a number");
  if (choices.empty()) return "more";
  if (choices.size() > most_alternatives) {
    choices.resize(most_alternatives - 1);
    choices.emplace_back("the like");
  }
  if (choices.size() == 1) return choices.front();
  return fmt::format("{} or {}", fmt::join(choices.begin(), choices.end() - 1, ", "), choices.back());
}

std::string expectation(const std::vector<Token>& tokens, size_t position, const Expectation& expected) {
  const auto needs = [&](Kind kind) { return expected.required()[kind.id]; };
  if (needs(Terminal::End)) {
    return fmt::format("{}the end of {}", expected.accepts("WHEN") ? "WHEN or " : "", subject(tokens));
  }
  if (needs("CASE")) {
    const bool is_condition = position > 0 && is_one_of(tokens[position - 1], {"ON", "WHERE", "AND", "OR", "WHEN",
                                                                               "HAVING", "QUALIFY", "NOT"});
    return is_condition ? "a condition" : "an expression";
  }
  if (needs("CREATE")) return "a statement";
  if (needs("SELECT")) return "a query";
  if (needs(Terminal::QueryBracket)) return needs(Terminal::Word) ? "a table or a query" : "a query in brackets";
  if (needs("STRUCT <")) return "a type";
  if (needs(Terminal::Word)) return "a name";
  if (needs("REMOVE DUPLICATES")) return "WHEN";
  if (needs("DO NOTHING")) return "UPDATE, DELETE or INSERT";
  if (needs("+=")) return "\"=\"";
  if (needs("OVERRIDING USER VALUE")) return "VALUES";
  if (needs("ON") && needs("USING")) return "ON";
  if (needs(")")) return needs(",") ? "\",\" or \")\"" : "\")\"";
  return list_of(expected.required());
}

bool may_start_clause(const Token& before, const Token& token) {
  const bool ends_operand = before.kind == TokenKind::Symbol
                                ? before.spells(")")
                                : !is_one_of(before, {"ON", "AND", "OR", "SET", "WHERE", "SELECT"});
  return ends_operand && before.span.place().line != token.span.place().line;
}

/// Whether a placeholder may expand to the SQL that seems to be missing: one at the error, any earlier macro call, or
/// one that starts a line where no operand or query is due. One that stands for a table's name, or part of a name,
/// cannot.
bool placeholder_may_mend(const std::vector<Token>& tokens, size_t position) {
  constexpr size_t near = 2;
  for (size_t at = 0; at <= position; ++at) {
    if (!tokens[at].is_bare_placeholder() || tokens[at + 1].spells(".")) continue;
    const bool is_name = at > 0 && is_one_of(tokens[at - 1], {".", "MERGE", "INTO"});
    const bool is_call = tokens[at].span.text().find('(', 2) != std::string_view::npos;
    const bool is_table = at > 0 && is_one_of(tokens[at - 1], {"USING", "FROM", "JOIN"});
    if (!is_name &&
        (at + near >= position || (!is_table && (is_call || (at > 0 && may_start_clause(tokens[at - 1], tokens[at]))))))
      return true;
  }
  return false;
}

/// The first `...` that stands for left-out SQL; nowhere if there is none. In `server...orders` it is part of a name.
Span first_ellipsis(const std::vector<Token>& tokens) {
  for (size_t at = 1; at + 2 < tokens.size(); ++at) {
    const Span dots =
        tokens[at].spells(".") && tokens[at + 2].spells(".") ? tokens[at].span.through(tokens[at + 2].span) : Span();
    const bool follows_name =
        tokens[at - 1].kind != TokenKind::Symbol && tokens[at - 1].span.end == tokens[at].span.begin;
    if (dots && dots.text() == "..." && !follows_name) return dots;
  }
  return {};
}

}  // namespace

SqlError syntax_error(const std::vector<Token>& tokens, size_t position, const Expectation& expected, Span unclosed) {
  if (const Span dots = first_ellipsis(tokens)) return {ErrorCode::Syntax, "a part of it is left out", dots};
  const ErrorCode code = placeholder_may_mend(tokens, position) ? ErrorCode::Unsupported : ErrorCode::Syntax;
  const Token& found = tokens[position];
  const bool at_end = found.kind == TokenKind::End;
  if (unclosed && expected.accepts(")")) {
    const std::string before = at_end ? fmt::format("the end of {}", subject(tokens)) : excerpt(found);
    return {code, fmt::format("this bracket is never closed; expected \")\" before {}", before), unclosed};
  }
  const std::string wanted = expectation(tokens, position, expected);
  if (!at_end) return {code, fmt::format("expected {}, found {}", wanted, excerpt(found)), found.span};
  if (position == 0) return {code, fmt::format("expected {}, found nothing", wanted), found.span};
  const Token& last = tokens[position - 1];
  return {code, fmt::format("{} ends after {}; expected {}", subject(tokens), excerpt(last), wanted), last.span};
}

SqlError unterminated_error(const Token& token) {
  const std::string_view text = token.span.text();
  std::string_view what = "string";
  if (text.starts_with("/*") || text.starts_with("{#")) {
    what = "comment";
  } else if (text.starts_with('"') || text.starts_with('`') || text.starts_with('[')) {
    what = "quote";
  } else if (text.substr(0, text.find_first_of("'\"")).find('{') != std::string_view::npos && !text.starts_with("$$")) {
    what = "placeholder";
  }
  return {ErrorCode::Syntax, fmt::format("this {} is never closed", what), token.span.part(0, 1)};
}

}  // namespace mergelint::syntax
