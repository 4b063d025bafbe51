#pragma once

#include "script/script.hpp"

/// What can be told of a statement of DDL without parsing it.
namespace mergelint::script {

/// The point just before a statement of a script; its end if there is no such statement.
struct Position {
  const Script* script = nullptr;
  size_t index = 0;
};

inline const syntax::FoundStatement& found_at(Position position) {
  return position.script->statements()[position.index];
}

bool creates(syntax::StatementKind kind);
bool is_ddl(syntax::StatementKind kind);
bool is_temporary(Position position);
/// A CREATE, or an ALTER that renames or swaps.
bool defines(Position position);

}  // namespace mergelint::script
