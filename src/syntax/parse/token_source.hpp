#pragma once

#include <optional>
#include <vector>

#include "dialect/phrasing.hpp"
#include "syntax/parse/lookahead.hpp"
#include "syntax/parse/phrases.hpp"
#include "syntax/scan/token.hpp"

namespace mergelint::syntax {

/// The scanner's tokens as the grammar's. A token has several possible readings (part of a phrase, a keyword, a name,
/// text to skip), and gets the first that the parser can take. That keeps keywords usable as names, and lets the parser
/// decide everything on one token.
class TokenSource {
 public:
  struct Reading {
    Kind kind;
    /// How many of the scanner's tokens it covers; none if it is only implied.
    uint32_t length = 0;
  };

  /// Throws for a string, name or comment that never closes.
  TokenSource(const std::vector<Token>& tokens, Dialect dialect);

  uint32_t position() const { return position_; }
  /// Throws a syntax error if the parser can take no reading of the next token.
  Reading read(const Expectation& expected) const;
  void advance(Reading reading);

 private:
  struct Mark {
    Phrases::Term term = 0;
    /// The literal that is this token alone, or End.
    Kind literal;
    bool opens_query = false;
    /// Where a ( closes; 0 if it never does.
    uint32_t closer = 0;
  };

  void match_brackets();
  bool opens_query(uint32_t bracket) const;
  bool is(uint32_t at, Kind literal) const { return marks_[at].literal == literal; }
  bool matches(uint32_t at, const Phrases::Phrase& phrase) const;
  bool touches_previous(uint32_t at) const;
  bool continues_name(uint32_t at) const;
  bool is_unusual_name(uint32_t at) const;
  bool starts_lambda(uint32_t at) const;
  bool is_in_dialect(Kind keyword) const;
  bool is_keyword_here(uint32_t at, const Phrases::Phrase& phrase) const;

  template <class Expected>
  std::optional<Reading> reading(uint32_t at, const Expected& expected) const;
  template <class Expected>
  std::optional<Reading> word_reading(uint32_t at, const Expected& expected) const;
  template <class Expected>
  std::optional<Reading> symbol_reading(uint32_t at, const Expected& expected) const;
  std::optional<Reading> implied_reading(const Expectation& expected) const;
  Span unclosed_bracket() const;

  const std::vector<Token>& tokens_;
  const Phrases& phrases_ = Phrases::of_grammar();
  const Phrasing& phrasing_;
  /// Parallel to the tokens, with a few more for looking past the end.
  std::vector<Mark> marks_;
  uint32_t position_ = 0;
  Reading last_{Terminal::End, 1};
};

}  // namespace mergelint::syntax
