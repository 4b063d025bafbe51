#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "dialect/dialect.hpp"
#include "text/span.hpp"

namespace mergelint::project::history {

/// What the runs of one statement have in common: its tokens, without letter case, quotes and comments. Each literal
/// is a mark, and a list that only repeats an item of literals, as in IN or VALUES, has that item once.
struct Shape {
  /// Each token is followed by a space.
  std::string tokens;
  /// The target in the same form, and as it is written. Both are empty if the statement is no MERGE.
  std::string target_tokens;
  std::string target;
  /// A hash of the literals.
  size_t literals = 0;
  /// The `node_id` in dbt's query comment, or empty.
  std::string dbt_node;
  /// False where it ends as no MERGE can: in a quote or bracket, after an operator, or before any action.
  bool is_complete = false;

  static constexpr char literal = '\x01';
  /// Stands for a template's placeholder, as a token or inside one.
  static constexpr char wildcard = '\x02';
};

/// Whether the first statement of the text is a MERGE. Quick for one that is not.
bool starts_merge(Span sql, Dialect dialect);

/// The shape of the first statement. Only a template has wildcards.
enum class TextKind { Executed, Template };
Shape shape_of(Span sql, Dialect dialect, TextKind kind);

/// The tokens with a mark for the part that a tool makes up in the name of a staging table: a time stamp or a UUID.
std::string without_generated_names(std::string_view tokens);

/// Whether a template's tokens can give the executed ones, or, with `is_prefix`, can begin with them.
bool can_expand_to(std::string_view pattern, std::string_view tokens, bool is_prefix = false);

}  // namespace mergelint::project::history
