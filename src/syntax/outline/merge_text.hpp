#pragma once

#include <optional>
#include <string_view>

#include "syntax/outline/cursor.hpp"

/// Finds MERGEs in text that has not been, or could not be, cut into statements.
namespace mergelint::syntax {

/// The offset of a whole word in any letter case, or npos. `word` is in lower case.
size_t find_word(std::string_view text, std::string_view word, size_t from = 0);
inline bool has_word(std::string_view text, std::string_view word, size_t from = 0) {
  return find_word(text, word, from) != std::string_view::npos;
}
/// Whether the text has the word, in any letter case.
bool mentions(Span text, std::string_view word);

/// The keyword of the first MERGE in `text` that starts the text or a line, or follows a semicolon, a bracket or BEGIN.
/// With `anywhere`, any other that has a WHEN clause counts too.
std::optional<Span> find_merge(Span text, Dialect dialect, bool anywhere = false);

/// Whether a WHEN clause comes before any other MERGE does, which tells a statement from a log message.
bool reaches_when_clause(std::string_view after_keyword);

/// For a quote or comment at the cursor that was left open and has swallowed a MERGE: where to go on reading.
std::optional<uint32_t> recovery_point(const Cursor& cursor);

}  // namespace mergelint::syntax
