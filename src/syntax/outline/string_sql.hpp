#pragma once

#include <memory>
#include <string>
#include <vector>

#include "dialect/dialect.hpp"
#include "syntax/scan/unquote.hpp"

/// SQL that a program holds in strings.
namespace mergelint::syntax {

/// Strings and the expressions between them, joined into one text.
struct Concatenation {
  struct Part {
    /// For an expression, `inside` is the expression itself.
    QuotedText text;
    bool spliced = false;
    bool ends_line = false;
  };
  std::vector<Part> parts;
  /// The variable that it is assigned to, in lower case; empty if none.
  std::string variable;
  /// It is joined to, or made from, text that came before: `q += ...`, `q := q || ...`.
  bool continues = false;
  /// The program fills in its placeholders, as with format() or a template literal.
  bool formatted = false;
  /// It is an argument of a call, or in brackets.
  bool bracketed = false;
  /// It is handed to a function that runs SQL, there and then.
  bool runs = false;
  /// Where it begins in a program.
  uint32_t start = 0;
};

/// The concatenations of a SQL statement, in order. An assignment that changes a variable's own text is always listed,
/// even if it has no parts.
std::vector<Concatenation> concatenations(Span statement, Dialect dialect);

/// The joined text, with a placeholder for each expression. Only a single string can be edited.
std::shared_ptr<const Fragment> joined_text(const Concatenation& concatenation);

/// Why a MERGE's placeholders must stand for more than names and values; empty if they need not.
std::string spliced_clause(Span merge, Dialect dialect);

}  // namespace mergelint::syntax
