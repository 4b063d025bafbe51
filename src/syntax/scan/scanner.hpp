#pragma once

#include <memory>
#include <string>
#include <vector>

#include "dialect/lexicon.hpp"
#include "syntax/ast/name.hpp"
#include "syntax/scan/token.hpp"

namespace mergelint::syntax {

/// Gives tokens one at a time, comments too, and then End for ever. A copy looks ahead.
class Scanner {
 public:
  Scanner(Span sql, Dialect dialect);

  Token next();
  /// Goes on from an offset of the fragment.
  void seek(uint32_t offset) { at_ = offset; }

 private:
  char peek(size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }
  [[gnu::noinline]] Token next_in_general();
  void skip_space();
  TokenKind read();
  TokenKind read_through(std::string_view closer, size_t opener_size, TokenKind kind);
  TokenKind read_line_comment();
  TokenKind read_block_comment();
  TokenKind read_word();
  TokenKind read_word_or_string();
  TokenKind read_number();
  TokenKind read_dollar();
  TokenKind read_at_sign();
  TokenKind read_string(bool backslashes);
  TokenKind read_quoted(std::string_view closer, TokenKind kind, bool backslashes);
  TokenKind read_symbol();
  void skip_project_dashes();

  const Fragment* fragment_;
  const Lexicon* lexicon_;
  /// The fragment up to the end of the span, so that offsets are the fragment's own.
  std::string_view text_;
  size_t at_;
  bool placeholder_ = false;
};

/// The tokens of `sql` without its comments, closed by an End token. Never fails.
std::vector<Token> scan(Span sql, Dialect dialect);

/// A String token's value, with its escapes resolved.
std::string string_value(const Token& token, Dialect dialect);

/// The same as a fragment that maps back to the token, for a string that holds SQL.
std::shared_ptr<const Fragment> string_body(const Token& token, Dialect dialect);

/// Appends the name that a Word or QuotedName spells; several for BigQuery's `a.b.c`.
void append_names(std::vector<ast::Name>& names, const Token& token, Dialect dialect);
/// The last of them.
ast::Name name_of(const Token& token, Dialect dialect);

/// Reads a dotted name out of plain text, as in IDENTIFIER('a."b"'). Each part gets the span `origin`.
ast::QualifiedName parse_name(std::string_view text, Dialect dialect, Span origin = {});

}  // namespace mergelint::syntax
