#pragma once

#include "fuzz/target.hpp"
#include "syntax/outline/outline.hpp"
#include "syntax/parse/parser.hpp"

namespace mergelint::fuzz {

inline bool is_for_parser(const syntax::FoundStatement& found) {
  return found.unreadable.empty() && syntax::is_parsed(found.kind);
}

/// Each statement has a place, and parses or fails with a place.
inline void read_statements(const SourceFile& file, Dialect dialect) {
  const syntax::Outline outline = syntax::outline(file.whole(), dialect);
  for (const Span comment : outline.comments) require_place(comment, file);
  for (const syntax::FoundStatement& found : outline.statements) {
    require_place(found.span, file);
    require_place(found.keyword, file);
    require(found.scope < outline.scopes.size(), "a statement has a scope");
    if (!is_for_parser(found)) continue;
    try {
      require_place(syntax::parse_statement(found.span, dialect)->span, file);
    } catch (const SqlError& error) {
      require(static_cast<bool>(error.span), "a syntax error has a place", error.what());
      require_place(error.span, file);
    }
  }
}

}  // namespace mergelint::fuzz
