#pragma once

#include "syntax/outline/cursor.hpp"
#include "syntax/outline/outline.hpp"

namespace mergelint::syntax {

/// Sets the kind, keyword and objects of the statement that starts at `words`, from its first words.
void classify(Cursor words, FoundStatement& statement);

/// Steps over CREATE, ALTER or DROP and the modifiers after it, up to the kind of object: TABLE, TASK, INDEX...
/// True if they make it temporary.
bool skip_to_object_kind(Cursor& words);
bool is_routine_kind(const Cursor& words);

/// Whether a MERGE statement starts here, and not a join hint, a column or a partition command.
bool starts_merge(const Cursor& cursor);

}  // namespace mergelint::syntax
