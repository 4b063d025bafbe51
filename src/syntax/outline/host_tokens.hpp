#pragma once

#include <span>
#include <vector>

#include "syntax/outline/string_sql.hpp"

namespace mergelint::syntax {

enum class HostLanguage { JavaScript, Python, Jvm };

struct HostToken {
  enum class Kind { Name, String, Symbol, End } kind = Kind::End;
  Span span;
  /// For a string: the lengths of its opening and closing quotes, with any prefix.
  uint8_t opener = 0;
  uint8_t closer = 0;

  /// It is the first token of a statement, at this indentation; else -1. Only for Python.
  int indent = -1;

  /// Of a string: its contents and how they are escaped.
  QuotedText quoted(HostLanguage language) const;
  /// Of a string: whether the language fills in what stands in braces.
  bool interpolates() const;
  bool is_name(std::string_view name) const { return kind == Kind::Name && span.text() == name; }
  bool opens() const { return is("(") || is("[") || is("{"); }
  bool closes() const { return is(")") || is("]") || is("}"); }
  bool is(std::string_view symbol) const { return kind == Kind::Symbol && span.text() == symbol; }
};

/// Tokenizes a language such as Python just enough to tell its strings from its comments. The last token is an End.
std::vector<HostToken> host_tokens(Span program, HostLanguage language);

/// As for a SQL statement.
std::vector<Concatenation> concatenations(std::span<const HostToken> program, HostLanguage language);

/// Adds a string's text to a concatenation, and each hole of an f-string that is more than a name as an expression.
void add_string(const HostToken& string, HostLanguage language, Concatenation& into);

}  // namespace mergelint::syntax
