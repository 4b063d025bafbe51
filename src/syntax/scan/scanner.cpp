#include "syntax/scan/scanner.hpp"

#include <algorithm>
#include <array>

#include "syntax/scan/placeholder.hpp"
#include "text/fragment.hpp"

namespace mergelint::syntax {
namespace {

bool is_punctuation(char c) { return c == ',' || c == '(' || c == ')' || c == ';'; }

bool is_wide(char c) { return static_cast<unsigned char>(c) >= 0x80; }

/// The size of a space that editors and web pages leave behind: no-break, zero-width, typographic, or a stray BOM.
size_t wide_space_size(std::string_view text) {
  // No UTF-8 character starts with this byte. It is the no-break space of the Windows and ISO code pages.
  if (text.starts_with('\xA0')) return 1;
  if (text.starts_with("\xC2\xA0") || text.starts_with("\xC2\x85")) return 2;
  if (text.starts_with("\xEF\xBB\xBF") || text.starts_with("\xE3\x80\x80") || text.starts_with("\xE2\x81\xA0"))
    return 3;
  if (text.size() < 3 || !text.starts_with("\xE2\x80")) return 0;
  const auto last = static_cast<unsigned char>(text[2]);
  return last <= 0x8F || last == 0xA8 || last == 0xA9 || last == 0xAF ? 3 : 0;
}

/// The length of a control character, or of a whole ANSI colour code, which SQL copied from a terminal may hold.
size_t control_size(std::string_view text) {
  const size_t end =
      text.starts_with("\x1B[") ? text.substr(0, 24).find_first_not_of("0123456789;", 2) : std::string_view::npos;
  return end != std::string_view::npos && text[end] == 'm' ? end + 1 : 1;
}

bool is_number_suffix(std::string_view text) {
  return equals_ignoring_case(text, "bd") ||
         (text.size() == 1 && std::string_view("lsydf").find(to_lower(text[0])) != std::string_view::npos);
}

constexpr std::array<std::string_view, 28> common_symbols = {
    "<=>", "->>", "!~*", "::", "||", "<=", ">=", "<>", "!=", "==", "=>", "->", ":=", "<<",
    "**",  "//",  "|>",  "&&", "!~", "~*", "~~", "+=", "-=", "*=", "/=", "^=", "!<", "!>"};
constexpr std::array<std::string_view, 7> containment_symbols = {"#>>", "#>", "#-", "@>", "<@", "?|", "?&"};

}  // namespace

Scanner::Scanner(Span sql, Dialect dialect)
    : fragment_(sql.fragment),
      lexicon_(&lexicon(dialect)),
      text_(sql ? sql.fragment->text().substr(0, sql.end) : ""),
      at_(sql.begin) {}

Token Scanner::next() {
  // Fast path for the commonest tokens, plain words and punctuation, with the position in a local variable.
  const std::string_view text = text_;
  size_t at = at_;
  while (at < text.size() && is_space(text[at])) ++at;
  const auto begin = static_cast<uint32_t>(at);
  if (at < text.size() && is_name_start(text[at])) {
    while (at < text.size() && is_name_part(text[at])) ++at;
    if (at < text.size() && (is_space(text[at]) || is_punctuation(text[at]) || text[at] == '.')) {
      at_ = at;
      return {TokenKind::Word, false, {fragment_, begin, static_cast<uint32_t>(at)}};
    }
  } else if (at < text.size() && is_punctuation(text[at])) {
    at_ = at + 1;
    return {TokenKind::Symbol, false, {fragment_, begin, begin + 1}};
  }
  at_ = begin;
  return next_in_general();
}

Token Scanner::next_in_general() {
  skip_space();
  const auto begin = static_cast<uint32_t>(at_);
  placeholder_ = false;
  const TokenKind kind = at_ < text_.size() ? read() : TokenKind::End;
  return {kind, placeholder_, {fragment_, begin, static_cast<uint32_t>(at_)}};
}

void Scanner::skip_space() {
  while (at_ < text_.size()) {
    const auto c = static_cast<unsigned char>(text_[at_]);
    size_t size = c <= ' ' ? 1 : 0;
    if (c == 0x1B) size = control_size(text_.substr(at_));
    if (c >= 0x80) size = wide_space_size(text_.substr(at_));
    if (size == 0) return;
    at_ += size;
  }
}

TokenKind Scanner::read() {
  const char c = peek();
  if (is_name_start(c) || is_wide(c)) return read_word_or_string();
  if (is_digit(c)) return read_number();
  if (may_open_placeholder(c) && placeholder_size(text_, at_, *lexicon_) > 0) return read_word();
  const char second = peek(1);
  switch (c) {
    case '\'': return read_string(lexicon_->backslash_escapes);
    case '"': return lexicon_->name_quote == '`' ? read_string(true) : read_quoted("\"", TokenKind::QuotedName, false);
    case '`': return read_quoted("`", TokenKind::QuotedName, false);
    case '[': return lexicon_->name_quote == '[' ? read_quoted("]", TokenKind::QuotedName, false) : read_symbol();
    case '-': return second == '-' ? read_line_comment() : read_symbol();
    case '/':
      if (second == '*') return read_block_comment();
      return second == '/' && lexicon_->slash_comments ? read_line_comment() : read_symbol();
    case '#':
      if (lexicon_->hash_comments) return read_line_comment();
      return lexicon_->hash_in_names ? read_word() : read_symbol();
    case '.': {
      const char before = at_ > 0 ? text_[at_ - 1] : ' ';
      const bool continues_name =
          before == '.' || before == '`' || ((is_name_part(before) || before == '}') && lexicon_->digit_first_names);
      return is_digit(second) && !continues_name ? read_number() : read_symbol();
    }
    case '{':
      if (second == '#') return read_through("#}", 2, TokenKind::Comment);
      if (second != '%' && second != '{') return read_symbol();
      placeholder_ = true;
      return read_through(second == '%' ? "%}" : "}}", 2, TokenKind::Word);
    case '$': return read_dollar();
    case '@': return read_at_sign();
    case '?':
      if (lexicon_->containment_operators && (second == '&' || (second == '|' && peek(2) != '|'))) return read_symbol();
      ++at_;
      return TokenKind::Variable;
    default: return read_symbol();
  }
}

TokenKind Scanner::read_through(std::string_view closer, size_t opener_size, TokenKind kind) {
  const size_t found = text_.find(closer, at_ + opener_size);
  at_ = found == std::string_view::npos ? text_.size() : found + closer.size();
  return found == std::string_view::npos ? TokenKind::Unterminated : kind;
}

TokenKind Scanner::read_line_comment() {
  while (at_ < text_.size() && text_[at_] != '\n' && text_[at_] != '\r') ++at_;
  return TokenKind::Comment;
}

TokenKind Scanner::read_block_comment() {
  if (!lexicon_->nested_comments) return read_through("*/", 2, TokenKind::Comment);
  for (size_t depth = 0; at_ < text_.size();) {
    if (peek() == '/' && peek(1) == '*') {
      at_ += 2;
      ++depth;
    } else if (peek() == '*' && peek(1) == '/') {
      at_ += 2;
      if (--depth == 0) return TokenKind::Comment;
    } else {
      ++at_;
    }
  }
  return TokenKind::Unterminated;
}

TokenKind Scanner::read_word() {
  while (at_ < text_.size()) {
    const char c = text_[at_];
    if (is_name_part(c)) {
      ++at_;
    } else if (const size_t size = may_open_placeholder(c) ? placeholder_size(text_, at_, *lexicon_) : 0) {
      placeholder_ = true;
      at_ += size;
    } else {
      // Some write AS$$ or END$$ with no space.
      const bool dollar = c == '$' && (peek(1) != '$' || lexicon_->dollar_quotes == Lexicon::DollarQuotes::None);
      const bool continues_letter = c == '\xA0' && is_wide(text_[at_ - 1]);
      const bool letter = continues_letter || (is_wide(c) && wide_space_size(text_.substr(at_)) == 0);
      if (!dollar && !letter && (c != '#' || !lexicon_->hash_in_names)) break;
      ++at_;
    }
  }
  return TokenKind::Word;
}

TokenKind Scanner::read_word_or_string() {
  const size_t begin = at_;
  if (to_lower(peek()) == 'u' && peek(1) == '&' && peek(2) == '\'') {
    at_ += 2;
    return read_string(false);
  }
  read_word();
  if (peek() == '-' && lexicon_->quoted_paths && (begin == 0 || text_[begin - 1] != '.')) skip_project_dashes();
  const bool quote_follows = peek() == '\'' || (peek() == '"' && lexicon_->name_quote == '`');
  if (!quote_follows || at_ - begin > 2) return TokenKind::Word;

  const std::string prefix = to_lower(text_.substr(begin, at_ - begin));
  if (prefix == "n" || prefix == "x" || prefix == "b") return read_string(lexicon_->backslash_escapes);
  if (prefix == "e" && lexicon_->escape_strings) return read_string(true);
  if ((prefix == "r" || prefix == "rb" || prefix == "br") && lexicon_->raw_strings) {
    // Where quotes cannot be doubled, a backslash protects one even in a raw string.
    return read_string(!lexicon_->doubled_quotes);
  }
  if ((prefix == "q" || prefix == "nq") && lexicon_->alternative_quotes) {
    const size_t bracket = std::string_view("([{<").find(peek(1));
    const std::string closer = {bracket == std::string_view::npos ? peek(1) : ")]}>"[bracket], '\''};
    return read_through(closer, 2, TokenKind::String);
  }
  return TokenKind::Word;
}

/// Takes `my-project` as one word if a data set and a table follow; `a-b.c` stays a subtraction.
void Scanner::skip_project_dashes() {
  const auto skip = [this](size_t at, char extra) {
    while (at < text_.size() && at < at_ + 256 && (is_name_part(text_[at]) || text_[at] == extra)) ++at;
    return at;
  };
  const size_t project_end = skip(at_, '-');
  if (project_end >= text_.size() || text_[project_end] != '.') return;
  if (text_.substr(at_, project_end - at_).find("--") != std::string_view::npos) return;
  const size_t dataset_end = skip(project_end + 1, '_');
  if (dataset_end < text_.size() && std::string_view(".`{$").find(text_[dataset_end]) != std::string_view::npos)
    at_ = project_end;
}

TokenKind Scanner::read_number() {
  const auto skip_digits = [this] {
    while (is_digit(peek()) || (peek() == '_' && is_digit(peek(1)) && !lexicon_->digit_first_names)) ++at_;
  };
  const auto exponent_size = [this](size_t ahead) -> size_t {
    if (to_lower(peek(ahead)) != 'e') return 0;
    const size_t size = peek(ahead + 1) == '+' || peek(ahead + 1) == '-' ? 2 : 1;
    return is_digit(peek(ahead + size)) ? size : 0;
  };
  if (peek() == '0' && to_lower(peek(1)) == 'x') {
    while (is_name_part(peek())) ++at_;
    return TokenKind::Number;
  }
  skip_digits();
  if (peek() == '.' && peek(1) != '.' && (!is_name_start(peek(1)) || exponent_size(1) > 0)) ++at_;
  skip_digits();
  at_ += exponent_size(0);
  skip_digits();
  if (!lexicon_->digit_first_names || !is_name_start(peek())) return TokenKind::Number;
  const size_t suffix = at_;
  read_word();
  const bool typed = lexicon_->number_suffixes && is_number_suffix(text_.substr(suffix, at_ - suffix));
  return typed ? TokenKind::Number : TokenKind::Word;
}

TokenKind Scanner::read_dollar() {
  if (is_digit(peek(1))) {
    for (++at_; is_digit(peek());) ++at_;
    return TokenKind::Positional;
  }
  size_t tag = 1;
  while (lexicon_->dollar_quotes == Lexicon::DollarQuotes::Tagged && is_name_part(peek(tag))) ++tag;
  if (peek(tag) == '$' && lexicon_->dollar_quotes != Lexicon::DollarQuotes::None) {
    const size_t begin = at_;
    const TokenKind kind = read_through(text_.substr(at_, tag + 1), tag + 1, TokenKind::String);
    const std::string_view body = text_.substr(begin + tag + 1, at_ - begin - tag - 1);
    placeholder_ = body.find("{{") != std::string_view::npos || body.find("${") != std::string_view::npos;
    return kind;
  }
  if (!is_name_start(peek(1))) return read_symbol();
  read_word();
  return TokenKind::Variable;
}

TokenKind Scanner::read_at_sign() {
  if (!lexicon_->stages) {
    const size_t signs = peek(1) == '@' ? 2 : 1;
    if (!is_name_part(peek(signs)) && !is_wide(peek(signs))) return read_symbol();
    at_ += signs;
    read_word();
    return TokenKind::Variable;
  }
  for (read_word(); peek() > ' ' && std::string_view("(),;'$").find(peek()) == std::string_view::npos; read_word()) {
    if (peek() != '"') {
      ++at_;
    } else if (read_quoted("\"", TokenKind::Stage, false) == TokenKind::Unterminated) {
      return TokenKind::Unterminated;
    }
  }
  return TokenKind::Stage;
}

TokenKind Scanner::read_string(bool backslashes) {
  const bool triple = lexicon_->triple_quotes && peek(1) == peek() && peek(2) == peek();
  return read_quoted(text_.substr(at_, triple ? 3 : 1), TokenKind::String, backslashes);
}

TokenKind Scanner::read_quoted(std::string_view closer, TokenKind kind, bool backslashes) {
  const char quote = closer.front();
  for (at_ += closer.size(); at_ < text_.size();) {
    const char c = text_[at_];
    if (c == quote) {
      if (closer.size() == 1 && peek(1) == quote && lexicon_->doubled_quotes) {
        at_ += 2;
      } else if (text_.substr(at_).starts_with(closer)) {
        at_ += closer.size();
        return kind;
      } else {
        ++at_;
      }
    } else if (c == '\\' && backslashes) {
      at_ += 2;
    } else if (const size_t size = may_open_placeholder(c) ? quoted_placeholder_size(text_, at_, *lexicon_) : 0) {
      placeholder_ = true;
      at_ += size;
    } else {
      ++at_;
    }
  }
  at_ = text_.size();
  return TokenKind::Unterminated;
}

TokenKind Scanner::read_symbol() {
  const auto longest = [rest = text_.substr(at_)](const auto& symbols) -> size_t {
    for (const std::string_view symbol : symbols) {
      if (rest.starts_with(symbol)) return symbol.size();
    }
    return 1;
  };
  size_t size = 1;
  if (const char second = peek(1); second > ' ' && !is_name_part(second)) {
    size = std::max(longest(common_symbols), lexicon_->containment_operators ? longest(containment_symbols) : 1);
  }
  at_ += size;
  return TokenKind::Symbol;
}

std::vector<Token> scan(Span sql, Dialect dialect) {
  std::vector<Token> tokens;
  tokens.reserve(std::min<size_t>((sql.end - sql.begin) / 4 + 1, 4096));
  Scanner scanner(sql, dialect);
  while (tokens.empty() || tokens.back().kind != TokenKind::End) {
    const Token token = scanner.next();
    if (token.kind != TokenKind::Comment) tokens.push_back(token);
  }
  return tokens;
}

}  // namespace mergelint::syntax
