#include "syntax/parse/token_source.hpp"

#include <ranges>
#include <type_traits>

#include "syntax/parse/syntax_error.hpp"

namespace mergelint::syntax {
namespace {

constexpr size_t longest_look = 4;

/// What may follow a keyword, for looking one token past it.
struct FollowSet {
  const TokenSet& tokens;
  bool accepts(Kind kind) const { return tokens[kind.id]; }
};

Kind plain_kind(TokenKind kind) {
  switch (kind) {
    case TokenKind::QuotedName: return Terminal::Quoted;
    case TokenKind::String: return Terminal::String;
    case TokenKind::Number: return Terminal::Number;
    case TokenKind::Variable: return Terminal::Variable;
    case TokenKind::Positional: return Terminal::Positional;
    case TokenKind::Stage: return Terminal::Stage;
    default: return Terminal::End;
  }
}

}  // namespace

TokenSource::TokenSource(const std::vector<Token>& tokens, Dialect dialect)
    : tokens_(tokens), phrasing_(phrasing(dialect)), marks_(tokens.size() + longest_look) {
  for (size_t at = 0; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    if (token.kind == TokenKind::Unterminated) throw unterminated_error(token);
    if (token.kind == TokenKind::Word || token.kind == TokenKind::Symbol) {
      marks_[at].term = phrases_.find(token.span.text());
      marks_[at].literal = phrases_.alone(marks_[at].term);
    }
  }
  match_brackets();
}

void TokenSource::match_brackets() {
  std::vector<uint32_t> all;
  std::vector<uint32_t> open;
  for (uint32_t at = 0; at < tokens_.size(); ++at) {
    if (is(at, "(")) {
      all.push_back(at);
      open.push_back(at);
    } else if (is(at, ")") && !open.empty()) {
      marks_[open.back()].closer = at;
      open.pop_back();
    }
  }
  for (const uint32_t at : std::views::reverse(all)) marks_[at].opens_query = opens_query(at);
}

/// In `((SELECT 1) UNION ...)` both brackets open a query; in `((SELECT 1) + 1)` only the inner one does.
bool TokenSource::opens_query(uint32_t bracket) const {
  const auto starts_select = [&](uint32_t at) { return is(at, "SELECT") || is(at, "WITH"); };
  const auto joins_queries = [&](uint32_t at) {
    return is(at, "UNION") || is(at, "INTERSECT") || is(at, "EXCEPT") || is(at, "MINUS");
  };
  const uint32_t first = bracket + 1;
  if (starts_select(first) || is(first, "FROM")) return true;
  if (is(first, "VALUES")) return !is(first + 1, ",") && !is(first + 1, ")");
  if (is(first, "TABLE")) return !is(first + 1, "(");
  if (tokens_[first].placeholder) return starts_select(first + 1) || joins_queries(first + 1);
  if (!marks_[first].opens_query) return false;
  if (marks_[first].closer == 0) return true;
  const uint32_t next = marks_[first].closer + 1;
  return is(next, ")") || joins_queries(next) || is(next, "LIMIT") || is(next, "OFFSET") || is(next, "FETCH") ||
         marks_[next].term == phrases_.find("ORDER");
}

bool TokenSource::matches(uint32_t at, const Phrases::Phrase& phrase) const {
  // The End token is in no phrase, so this stops before the tokens do.
  for (size_t part = 1; part < phrase.terms.size(); ++part) {
    if (marks_[at + part].term != phrase.terms[part]) return false;
  }
  return true;
}

bool TokenSource::touches_previous(uint32_t at) const {
  return at > 0 && tokens_[at - 1].span.end == tokens_[at].span.begin;
}

inline bool TokenSource::continues_name(uint32_t at) const {
  if (!touches_previous(at)) return false;
  switch (tokens_[at].kind) {
    case TokenKind::Number:
    case TokenKind::Variable:
    case TokenKind::Stage: return true;
    case TokenKind::Word: return last_.kind == Terminal::Glued;
    case TokenKind::Symbol:
      if (is(at, "*")) return tokens_[at - 1].span.text().ends_with('_');
      return (is(at, "-") || is(at, ":")) && touches_previous(at + 1);
    default: return false;
  }
}

bool TokenSource::starts_lambda(uint32_t at) const {
  const uint32_t arrow = (marks_[at].closer != 0 ? marks_[at].closer : at) + 1;
  if (!is(arrow, "->") || (tokens_[at].kind != TokenKind::Word && !is(at, "("))) return false;
  const TokenKind body = tokens_[arrow + 1].kind;
  return !phrasing_.arrow_paths || (body != TokenKind::String && body != TokenKind::Number);
}

/// Whether a word that the parser would also accept as a name is the keyword here.
bool TokenSource::is_keyword_here(uint32_t at, const Phrases::Phrase& phrase) const {
  if (phrase.terms.size() > 1) return true;
  if (is(at + 1, ".")) return false;
  // As the type of a cast, INTERVAL may be followed by any operator.
  if (phrase.kind == "INTERVAL" && at > 0 && is(at - 1, "::") && tokens_[at + 1].kind != TokenKind::Word) return false;
  // These two also end a test or a type, so what may follow them does not tell.
  if (phrase.kind == "ARRAY") return is(at + 1, "(") ? marks_[at + 1].opens_query : is(at + 1, "[");
  if (phrase.kind == "JSON") return tokens_[at + 1].kind == TokenKind::String;
  const Lookahead::Next& after = lookahead.sets[lookahead.after[phrase.kind.id]];
  if (after.may_end) return true;
  // These could be names, but after a word such as INTERVAL they far more often end or test a column.
  const Kind next = marks_[at + 1].literal;
  if (next == "END" || next == "ASC" || next == "DESC" || next == "LIKE" || next == "ILIKE")
    return after.tokens[next.id];
  return reading(at + 1, FollowSet{after.tokens}).has_value();
}

bool TokenSource::is_in_dialect(Kind keyword) const {
  if (keyword == "CONVERT" || keyword == "TRY_CONVERT") return phrasing_.convert_is_cast;
  if (keyword == "GEOGRAPHY ::" || keyword == "GEOMETRY ::" || keyword == "HIERARCHYID ::")
    return phrasing_.static_methods;
  return keyword != "SELECT FROM" || phrasing_.empty_select_lists;
}

template <class Expected>
std::optional<TokenSource::Reading> TokenSource::word_reading(uint32_t at, const Expected& expected) const {
  if (is(at + 1, "=")) {
    if (expected.accepts(Terminal::SettingName)) return Reading{Terminal::SettingName, 1};
  } else if (tokens_[at].placeholder && !is(at + 1, ".") && !is(at + 1, "AS") &&
             expected.accepts(Terminal::Placeholder)) {
    const bool starts_expression = expected.accepts(Terminal::Word) && expected.accepts(Terminal::Number);
    if (!starts_expression) return Reading{Terminal::Placeholder, 1};
  }
  // Spark lets a table be called `order`.
  const bool qualifies = is(at + 1, ".") && touches_previous(at + 1) && tokens_[at + 2].kind == TokenKind::Word;
  const Kind as_name = phrases_.is_reserved(marks_[at].term) && !qualifies ? Terminal::Reserved : Terminal::Word;
  const bool may_be_name = expected.accepts(as_name);
  for (const Phrases::Phrase& phrase : phrases_.starting_with(marks_[at].term)) {
    if (!matches(at, phrase) || !expected.accepts(phrase.kind) || !is_in_dialect(phrase.kind)) continue;
    if constexpr (std::is_same_v<Expected, Expectation>) {
      if (may_be_name && !is_keyword_here(at, phrase)) continue;
    }
    return Reading{phrase.kind, static_cast<uint32_t>(phrase.terms.size())};
  }
  if (phrasing_.any_typed_literal && as_name == Terminal::Word && tokens_[at + 1].kind == TokenKind::String &&
      expected.accepts(Terminal::LiteralType)) {
    return Reading{Terminal::LiteralType, 1};
  }
  if (may_be_name) return Reading{as_name, 1};
  return std::nullopt;
}

template <class Expected>
std::optional<TokenSource::Reading> TokenSource::symbol_reading(uint32_t at, const Expected& expected) const {
  if (marks_[at].opens_query && expected.accepts(Terminal::QueryBracket)) return Reading{Terminal::QueryBracket, 1};
  if (is(at, ",") && ((is(at + 1, "FROM") && !is(at + 2, ",") && !is(at + 2, ".")) || is(at + 1, ")") ||
                      is(at + 1, "SELECT") || tokens_[at + 1].kind == TokenKind::End)) {
    if (expected.accepts(Terminal::LastComma)) return Reading{Terminal::LastComma, 1};
  }
  if (is(at, ":") && expected.accepts(Terminal::Slice)) {
    const bool is_path_or_bind = tokens_[at + 1].kind == TokenKind::Word && tokens_[at - 1].kind != TokenKind::Number;
    if (!is_path_or_bind) return Reading{Terminal::Slice, 1};
  }
  for (const Phrases::Phrase& phrase : phrases_.starting_with(marks_[at].term)) {
    if (matches(at, phrase) && expected.accepts(phrase.kind)) {
      return Reading{phrase.kind, static_cast<uint32_t>(phrase.terms.size())};
    }
  }
  if (phrasing_.assigns_by_double_equals && is(at, "==") && expected.accepts("=")) return Reading{"=", 1};
  const bool is_operator =
      marks_[at].term == 0 && tokens_[at].span.text().find_first_not_of("+-*/<>=~!@#%^&|?") == std::string_view::npos;
  if (is_operator && expected.accepts(Terminal::Operator)) return Reading{Terminal::Operator, 1};
  return std::nullopt;
}

template <class Expected>
std::optional<TokenSource::Reading> TokenSource::reading(uint32_t at, const Expected& expected) const {
  const TokenKind kind = tokens_[at].kind;
  std::optional<Reading> found;
  if (kind == TokenKind::Word) {
    found = word_reading(at, expected);
  } else if (kind == TokenKind::Symbol) {
    found = symbol_reading(at, expected);
  } else if (kind == TokenKind::String && !phrasing_.loose_aliases && expected.accepts(Terminal::MoreString)) {
    found = Reading{Terminal::MoreString, 1};
  } else if (expected.accepts(plain_kind(kind))) {
    found = Reading{plain_kind(kind), 1};
  } else if (tokens_[at].span.text() == "?" && expected.accepts(Terminal::Operator)) {
    found = Reading{Terminal::Operator, 1};
  }
  if (found || kind == TokenKind::End || is(at, "(") || is(at, ")") || is(at, ",")) return found;
  if (expected.accepts(Terminal::Other)) return Reading{Terminal::Other, 1};
  return std::nullopt;
}

/// Supplies a token that a placeholder may expand to: a comma, an AND, or after a MERGE's ON the WHEN clauses.
std::optional<TokenSource::Reading> TokenSource::implied_reading(const Expectation& expected) const {
  const Token& token = tokens_[position_];
  if (token.kind == TokenKind::End) {
    if (last_.kind != Terminal::Placeholder || !expected.required()[Kind("REMOVE DUPLICATES").id]) return std::nullopt;
    return Reading{"REMOVE DUPLICATES", 0};
  }
  if (!token.is_bare_placeholder() && (position_ == 0 || !tokens_[position_ - 1].is_bare_placeholder()))
    return std::nullopt;
  if (token.kind == TokenKind::Symbol && !is(position_, "(")) return std::nullopt;
  for (const Kind separator : {Kind(","), Kind("AND")}) {
    if (expected.accepts(separator)) return Reading{separator, 0};
  }
  return std::nullopt;
}

/// Whether a token that has no other reading is a name after all.
bool TokenSource::is_unusual_name(uint32_t at) const {
  if (at == 0) return false;
  if (tokens_[at].kind == TokenKind::Number)
    return phrasing_.numbered_fields && is(at - 1, ".") && touches_previous(at) && touches_previous(at - 1);
  // The address in XMLNAMESPACES(DEFAULT '...') stands where an alias would.
  if (tokens_[at].kind == TokenKind::String)
    return at > 2 && is(at - 1, "DEFAULT") && tokens_[at - 3].spells("XMLNAMESPACES");
  // The neighbours must call for a name, or a missing operand would be reported in the wrong place.
  return phrasing_.reserves_nothing && tokens_[at].kind == TokenKind::Word &&
         (is(at + 1, "=") || is(at + 1, "<>") || is(at + 1, "!=") || is(at + 1, "AS") || is(at + 1, ",") ||
          is(at + 1, ")") || (is(at, "JOIN") && is(at - 1, "FROM")));
}

TokenSource::Reading TokenSource::read(const Expectation& expected) const {
  const bool may_imply = last_.length > 0;
  if (may_imply && phrasing_.arrow_lambdas && starts_lambda(position_) && expected.accepts(Terminal::LambdaAhead))
    return {Terminal::LambdaAhead, 0};
  if (continues_name(position_) && expected.accepts(Terminal::Glued)) return {Terminal::Glued, 1};
  std::optional<Reading> found = reading(position_, expected);
  if (!found && may_imply) found = implied_reading(expected);
  if (!found && expected.accepts(Terminal::Word) && is_unusual_name(position_)) found = Reading{Terminal::Word, 1};
  if (!found) throw syntax_error(tokens_, position_, expected, unclosed_bracket());
  return *found;
}

void TokenSource::advance(Reading reading) {
  last_ = reading;
  if (reading.kind != Terminal::End) position_ += reading.length;
}

/// The innermost bracket that is open here, if the statement lacks a closing one.
Span TokenSource::unclosed_bracket() const {
  Span innermost;
  bool lacks_closer = false;
  for (uint32_t at = 0; at < position_; ++at) {
    if (!is(at, "(")) continue;
    lacks_closer = lacks_closer || marks_[at].closer == 0;
    if (marks_[at].closer == 0 || marks_[at].closer >= position_) innermost = tokens_[at].span;
  }
  return lacks_closer ? innermost : Span{};
}

}  // namespace mergelint::syntax
