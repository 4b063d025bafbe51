#pragma once

#include "generate/load.hpp"
#include "syntax/ast/statement.hpp"

namespace mergelint::generate {

/// Its names, types and functions are those of the load's dialect, but its forms may be any dialect's: the transpiler
/// lowers those that the engine lacks. One with a DELETE WHERE has only the engine's own.
ast::Merge build_merge(const Load& load);
/// For Load::deletes_missing.
ast::Delete build_deletion(const Load& load);

}  // namespace mergelint::generate
