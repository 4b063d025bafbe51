#pragma once

#include <cstdint>

#include "text/ascii.hpp"
#include "text/span.hpp"

namespace mergelint::syntax {

enum class TokenKind : uint8_t {
  End,
  /// A keyword or a bare name. `#temp`, `METADATA$ACTION` and `${db}_raw` are one word each, and so is a placeholder
  /// that stands alone.
  Word,
  QuotedName,
  /// With its prefix and quotes, dollar quotes included.
  String,
  Number,
  /// `@x`, `@@x`, `$x`, `$action`, `?`. A `:x` is a Symbol and a Word, since only the grammar can tell it from a path.
  Variable,
  /// `$1`
  Positional,
  /// `@stage/path`, where the dialect has stages.
  Stage,
  /// An operator or punctuation; the longest match, but `>>` is two, for nested types.
  Symbol,
  Comment,
  /// A string, quoted name, comment or placeholder that never closes.
  Unterminated,
};

struct Token {
  TokenKind kind = TokenKind::End;
  /// A Word, QuotedName or String that holds a template placeholder.
  bool placeholder = false;
  Span span;

  bool is_name() const { return kind == TokenKind::Word || kind == TokenKind::QuotedName; }
  /// A placeholder outside quotes, which may expand to any SQL.
  bool is_bare_placeholder() const { return placeholder && kind == TokenKind::Word; }
  /// In any letter case.
  bool spells(std::string_view text) const { return equals_ignoring_case(span.text(), text); }
};

}  // namespace mergelint::syntax
