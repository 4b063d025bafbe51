#pragma once

#include <array>
#include <cstring>
#include <initializer_list>
#include <vector>

#include "syntax/scan/scanner.hpp"

namespace mergelint::syntax {

/// A keyword in lower case, or a symbol. Empty for any other token, so that it equals no keyword.
class Spelling {
 public:
  Spelling() = default;
  explicit Spelling(const Token& token, std::string_view text);

  std::string_view view() const { return {letters_.data(), size_}; }
  /// The sizes are compared first, so that a literal's test is a few instructions and no call.
  [[gnu::always_inline]] bool operator==(std::string_view other) const {
    return size_ == other.size() && std::memcmp(letters_.data(), other.data(), other.size()) == 0;
  }
  /// Inlined, each comparison is a few instructions, which matters as this runs several times for every token.
  [[gnu::always_inline]] bool any(std::initializer_list<std::string_view> others) const {
#pragma GCC unroll 16
    for (const std::string_view other : others) {
      if (*this == other) return true;
    }
    return false;
  }

 private:
  std::array<char, 15> letters_{};
  uint8_t size_ = 0;
};

/// Throws the InputError for a text with more than `limit` of these things.
[[noreturn]] void refuse_text(Span place, size_t limit, std::string_view things);

/// Walks over tokens without keeping them.
class Cursor {
 public:
  /// Adds the comments that it passes to `comments`, if given.
  Cursor(Span sql, Dialect dialect, std::vector<Span>* comments = nullptr);

  const Token& token() const { return token_; }
  const Spelling& spelling() const { return spelling_; }
  const Spelling& previous() const { return previous_; }
  Dialect dialect() const { return dialect_; }
  const Lexicon& rules() const { return lexicon(dialect_); }

  bool at_end() const { return token_.kind == TokenKind::End; }
  [[gnu::always_inline]] bool is(std::string_view keyword) const { return spelling_ == keyword; }
  [[gnu::always_inline]] bool any(std::initializer_list<std::string_view> keywords) const {
    return spelling_.any(keywords);
  }
  bool at_name() const { return token_.is_name(); }
  /// No other token comes before this one on its line.
  bool starts_line() const;
  /// From an offset to the end of the last token passed.
  Span since(uint32_t begin) const { return {sql_.fragment, begin, previous_end_ > begin ? previous_end_ : begin}; }
  /// From this token to the end of the text.
  Span rest() const { return {sql_.fragment, token_.span.begin, sql_.end}; }

  void advance();
  /// Steps over this token, and gives it.
  Token take();
  bool accept(std::string_view keyword) { return accept_any({keyword}); }
  bool accept_any(std::initializer_list<std::string_view> keywords);
  /// Steps over a bracket and what it holds; gives up at a semicolon, or after `most` tokens.
  void skip_brackets(size_t most = SIZE_MAX);
  /// Steps over one token, or over a bracket and what it holds.
  void skip_item() { is("(") ? skip_brackets() : advance(); }
  /// Steps over the next such keyword and all before it. False, at the end of the text, if there is none.
  bool skip_past(std::string_view keyword);
  /// Skips to a later offset, as if all before it were one token.
  void jump(uint32_t offset);
  void skip_line();

  /// A copy, `steps` tokens on, for looking ahead.
  Cursor ahead(int steps = 1) const;

  /// Reads a dotted name, IDENTIFIER(...) or a variable that stands for a table; empty if there is none.
  ast::QualifiedName read_name();

 private:
  Span sql_;
  std::string_view text_;
  Dialect dialect_;
  Scanner scanner_;
  std::vector<Span>* comments_;
  Token token_;
  Spelling spelling_;
  Spelling previous_;
  uint32_t previous_end_;
};

}  // namespace mergelint::syntax
