#pragma once

#include <string>
#include <vector>

#include "text/span.hpp"

namespace mergelint::ast {

struct Name {
  /// As written, without its quotes.
  std::string text;
  /// Equal for two spellings of one name, also across dialects: lower case if the name can be written without quotes
  /// or the engine ignores case, else a double quote followed by the exact text.
  std::string key;
  bool quoted = false;
  /// Holds a template placeholder, or is computed as in IDENTIFIER(:x).
  bool placeholder = false;
  Span span;
  /// `text` is SQL already, with any quotes that it needs. The parser makes no such name.
  bool verbatim = false;
};

/// Outermost part first. A BigQuery `a.b.c` and a constant IDENTIFIER('a.b.c') are split into their parts.
struct QualifiedName {
  std::vector<Name> parts;
  Span span;

  bool empty() const { return parts.empty(); }
  const Name& last() const { return parts.back(); }
};

}  // namespace mergelint::ast
