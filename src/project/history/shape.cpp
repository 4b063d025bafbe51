#include "project/history/shape.hpp"

#include <algorithm>
#include <vector>

#include "dialect/word_list.hpp"
#include "syntax/scan/placeholder.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/ascii.hpp"

namespace mergelint::project::history {
namespace {

using syntax::Token;
using syntax::TokenKind;

bool is_mark(char c) { return c == Shape::literal || c == Shape::wildcard; }

std::string node_id_in(std::string_view comment) {
  constexpr std::string_view key = "\"node_id\"";
  const size_t at = comment.find(key);
  if (at == std::string_view::npos) return {};
  const size_t open = comment.find_first_not_of(": \t\r\n", at + key.size());
  if (open == std::string_view::npos || comment[open] != '"') return {};
  constexpr size_t longest = 500;
  return std::string(comment.substr(open + 1, std::min(comment.find('"', open + 1) - open - 1, longest)));
}

class ShapeWriter {
 public:
  ShapeWriter(Span sql, Dialect dialect, TextKind kind) : scanner_(sql, dialect), dialect_(dialect), kind_(kind) {
    out_.reserve(sql.text().size());
    next_ = read_token();
  }

  Shape write() {
    for (advance(); token_.kind != TokenKind::End && !token_.spells(";"); advance()) {
      const bool is_keyword = token_.kind == TokenKind::Word && commas_.size() == 1;
      if (is_keyword && shape_.target.empty() && token_.spells("merge")) {
        write_head();
        continue;
      }
      has_action_ = has_action_ || (is_keyword && token_.spells("then"));
      write_token();
    }
    shape_.is_complete = has_action_ && commas_.size() == 1 && !is_unterminated_ && ends_statement();
    // dbt's comment may follow the semicolon.
    while (token_.kind != TokenKind::End) advance();
    shape_.tokens = std::move(out_);
    return std::move(shape_);
  }

 private:
  Token read_token() {
    Token token = scanner_.next();
    for (; token.kind == TokenKind::Comment; token = scanner_.next()) {
      if (shape_.dbt_node.empty()) shape_.dbt_node = node_id_in(token.span.text());
    }
    return token;
  }

  void advance() {
    token_ = next_;
    if (next_.kind != TokenKind::End) next_ = read_token();
  }

  /// Without its space; empty at the start.
  std::string_view last_written() const {
    if (out_.empty()) return {};
    const std::string_view all(out_.data(), out_.size() - 1);
    return all.substr(all.rfind(' ') + 1);
  }

  bool expects_operand() const {
    const std::string_view last = last_written();
    if (last.empty() || is_mark(last.back()) || last == ")" || last == "]") return false;
    return !syntax::is_name_part(last.back()) || is_listed("select when then else and or between in on like", last);
  }

  bool ends_statement() const {
    const std::string_view last = last_written();
    return last == "*" || last == "}" || !(expects_operand() || is_listed("update set insert values matched", last));
  }

  void write_head() {
    out_ += "merge ";
    // Databricks has MERGE WITH SCHEMA EVOLUTION INTO.
    const bool has_options = next_.spells("with");
    for (const std::string_view word : {"with", "schema", "evolution", "into"}) {
      if (!next_.spells(word) || (!has_options && word != "into")) continue;
      advance();
      write_name(word, false);
    }
    const size_t begin = out_.size();
    for (bool goes_on = true; goes_on && next_.kind != TokenKind::End && !next_.spells(";");) {
      advance();
      const bool is_dot = token_.spells(".") || token_.spells("-");
      write_token(&shape_.target);
      goes_on = is_dot || commas_.size() > 1 || next_.spells(".") || next_.spells("-") || next_.spells("(") ||
                next_.span.begin == token_.span.end;
      goes_on = goes_on && !next_.spells("using") && !next_.spells("as");
    }
    shape_.target_tokens = out_.substr(std::min(begin, out_.size()));
  }

  /// Adds a name as it is written to `spelled`, if that is given.
  void write_token(std::string* spelled = nullptr) {
    const std::string_view text = token_.span.text();
    if (token_.kind == TokenKind::QuotedName) return write_quoted_name(spelled);
    if (token_.kind == TokenKind::Word && next_.spells("(") && token_.spells("identifier") && write_identifier(spelled))
      return;
    if (spelled != nullptr) {
      // A variable or a number is part of the name here.
      *spelled += text;
      if (token_.kind != TokenKind::Symbol || token_.spells(":")) return write_name(text, token_.placeholder);
    }
    switch (token_.kind) {
      case TokenKind::Unterminated: is_unterminated_ = true; return;
      case TokenKind::String:
      case TokenKind::Number:
      case TokenKind::Variable: return write_literal();
      case TokenKind::Symbol: return write_symbol(text);
      case TokenKind::Word: return write_word(text);
      default: return write_name(text, token_.placeholder);
    }
  }

  void write_word(std::string_view text) {
    if (next_.kind == TokenKind::String && is_listed("date time timestamp datetime", to_lower(text))) return;
    const bool is_constant = token_.spells("null") || token_.spells("true") || token_.spells("false");
    if (is_constant && last_written() != "is" && last_written() != "not") return write_literal();
    write_name(text, token_.placeholder);
    if (token_.placeholder) drop_repeated_item();
  }

  void write_symbol(std::string_view text) {
    const bool is_sign = (text == "-" || text == "+") && (next_.kind == TokenKind::Number || next_.placeholder);
    if (is_sign && expects_operand()) return;
    if (text == ":" && (next_.kind == TokenKind::Word || next_.kind == TokenKind::Number) && expects_operand()) {
      advance();
      return write_literal();
    }
    const bool closes = (text == ")" || text == "]") && commas_.size() > 1;
    if (closes || text == ",") drop_repeated_item();
    if (text == ",") commas_.back() = out_.size();
    out_.append(text).push_back(' ');
    if (text == "(" || text == "[") commas_.push_back(no_comma);
    if (!closes) return;
    commas_.pop_back();
    drop_repeated_item();
  }

  void write_literal() {
    shape_.literals = shape_.literals * 31 + std::hash<std::string_view>()(token_.span.text());
    out_ += {Shape::literal, ' '};
    if (next_.kind != TokenKind::Symbol) drop_repeated_item();
  }

  void write_name(std::string_view text, bool has_placeholder) {
    const bool has_wildcards = has_placeholder && kind_ == TextKind::Template;
    const size_t begin = out_.size();
    if (!has_wildcards) out_ += text;
    for (size_t at = 0; has_wildcards && at < text.size();) {
      const size_t size =
          text.substr(at).starts_with("{%") ? text.size() - at : syntax::placeholder_size(text, at, lexicon(dialect_));
      out_ += size > 0 ? Shape::wildcard : text[at];
      at += std::max<size_t>(size, 1);
    }
    for (size_t at = begin; at < out_.size(); ++at) out_[at] = to_lower(out_[at]);
    out_ += ' ';
  }

  void write_parts(const std::vector<ast::Name>& parts, std::string* spelled) {
    for (const ast::Name& part : parts) {
      const bool is_first = &part == &parts.front();
      if (!is_first) out_ += ". ";
      write_name(part.text, part.placeholder);
      if (spelled != nullptr) spelled->append(is_first ? "" : ".").append(part.text);
    }
  }

  void write_quoted_name(std::string* spelled) {
    std::vector<ast::Name> parts;
    syntax::append_names(parts, token_, dialect_);
    write_parts(parts, spelled);
  }

  /// IDENTIFIER('a.b') is a name, and no literal.
  bool write_identifier(std::string* spelled) {
    syntax::Scanner ahead = scanner_;
    const Token argument = ahead.next();
    if (argument.kind != TokenKind::String || !ahead.next().spells(")")) return false;
    const ast::QualifiedName name = syntax::parse_name(syntax::string_value(argument, dialect_), dialect_);
    if (name.empty()) return false;
    write_parts(name.parts, spelled);
    for (int i = 0; i < 3; ++i) advance();
    return true;
  }

  /// Takes back what follows the last comma, if it holds a literal and the same stands before the comma.
  void drop_repeated_item() {
    const size_t comma = commas_.back();
    if (comma == no_comma) return;
    const std::string_view item = std::string_view(out_).substr(comma + 2);
    if (item.size() >= comma) return;
    const size_t twin = comma - item.size();
    const auto are_alike = [](char a, char b) { return a == b || (is_mark(a) && is_mark(b)); };
    if (out_[twin - 1] != ' ' || !std::equal(item.begin(), item.end(), out_.data() + twin, are_alike)) return;
    if (std::ranges::none_of(item, is_mark)) return;
    for (size_t i = 0; i < item.size(); ++i) {
      if (item[i] == Shape::wildcard) out_[twin + i] = Shape::wildcard;
    }
    out_.resize(comma);
    commas_.back() = no_comma;
  }

  static constexpr size_t no_comma = std::string::npos;

  syntax::Scanner scanner_;
  Dialect dialect_;
  TextKind kind_;
  Shape shape_;
  Token token_;
  Token next_;
  std::string out_;
  /// For the statement and each open bracket, where its last comma is in `out_`.
  std::vector<size_t> commas_{no_comma};
  bool has_action_ = false;
  bool is_unterminated_ = false;
};

/// What a wildcard may stand for: anything but a WHEN clause, or a template would fit every longer statement.
bool fits_wildcard(std::string_view gap) { return gap.find(" matched ") == std::string_view::npos; }

/// Bounds what a wildcard may stand for in text that was cut off, where it could otherwise take all the rest.
constexpr size_t longest_cut_wildcard = 200;

/// Whether tokens that were cut off end in a wildcard, or in the piece of the pattern that follows it.
bool ends_after_wildcard(std::string_view tokens, std::string_view piece) {
  constexpr size_t anchor_size = 6;
  const size_t at = tokens.find(piece.substr(0, anchor_size));
  if (at == std::string_view::npos) return tokens.size() <= longest_cut_wildcard;
  return at <= longest_cut_wildcard && piece.starts_with(tokens.substr(at));
}

}  // namespace

bool starts_merge(Span sql, Dialect dialect) {
  syntax::Scanner scanner(sql, dialect);
  Token token = scanner.next();
  while (token.kind == TokenKind::Comment || token.spells(";")) token = scanner.next();
  if (!token.spells("with")) return token.spells("merge");
  for (int depth = 0; token.kind != TokenKind::End; token = scanner.next()) {
    depth += token.spells("(") ? 1 : token.spells(")") ? -1 : 0;
    if (depth == 0 && token.spells("merge")) return true;
    if (depth == 0 && (token.spells("select") || token.spells(";"))) break;
  }
  return false;
}

Shape shape_of(Span sql, Dialect dialect, TextKind kind) { return ShapeWriter(sql, dialect, kind).write(); }

std::string without_generated_names(std::string_view tokens) {
  constexpr size_t shortest = 8;
  const auto is_hex = [](char c) { return is_digit(c) || (c >= 'a' && c <= 'f'); };
  std::string plain;
  size_t copied = 0;
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (!is_digit(tokens[at])) continue;
    size_t begin = at;
    while (begin > copied && is_hex(tokens[begin - 1])) --begin;
    while (at < tokens.size() && is_hex(tokens[at])) ++at;
    if (at - begin < shortest) continue;
    // The further groups of a UUID are shorter.
    while (at < tokens.size() && (is_hex(tokens[at]) || tokens[at] == '_' || tokens[at] == '-')) ++at;
    plain.append(tokens.substr(copied, begin - copied)).push_back(Shape::literal);
    copied = at;
  }
  return plain.append(tokens.substr(copied));
}

bool can_expand_to(std::string_view pattern, std::string_view tokens, bool is_prefix) {
  for (bool is_first = true;; is_first = false) {
    const size_t stop = pattern.find(Shape::wildcard);
    const std::string_view piece = pattern.substr(0, stop);
    const bool is_last = stop == std::string_view::npos;
    size_t at = is_first ? 0 : tokens.find(piece);
    if (is_last && !is_first && !is_prefix) at = tokens.size() - std::min(tokens.size(), piece.size());
    if (is_prefix && (is_first ? piece.starts_with(tokens) : ends_after_wildcard(tokens, piece))) return true;
    if (at == std::string_view::npos || !tokens.substr(at).starts_with(piece) || !fits_wildcard(tokens.substr(0, at)))
      return false;
    tokens.remove_prefix(at + piece.size());
    if (is_last) return tokens.empty();
    // A wildcard that is a whole token may stand for none, so its space is optional.
    const bool is_token = (piece.empty() || piece.back() == ' ') && pattern.substr(stop + 1).starts_with(' ');
    pattern.remove_prefix(stop + (is_token ? 2 : 1));
  }
}

}  // namespace mergelint::project::history
