#pragma once

#include <string>

#include "dialect/lexicon.hpp"
#include "syntax/scan/token.hpp"
#include "text/fragment.hpp"

namespace mergelint::syntax {

inline constexpr Escapes python_escapes{.letters = "abfnrtvxuU", .keeps_unknown = true};

/// The text between a string's quotes, and how it is escaped.
struct QuotedText {
  Span inside;
  Quoting quoting;
  Escapes escapes;
};

/// Of a String token.
QuotedText open_string(const Token& token, const Lexicon& rules);

std::string unquote(const QuotedText& quoted);
/// Appends the same text, mapped back to its source.
void unquote(const QuotedText& quoted, FragmentBuilder& builder);

}  // namespace mergelint::syntax
