#pragma once

#include <vector>

#include "script/script.hpp"

namespace mergelint::transpile {

/// Whether it is part of a body, a block or a host program, or defines, alters or runs one.
bool is_procedural(const syntax::FoundStatement& found, Dialect dialect);

/// For each statement, whether it is a MERGE inside procedural code, or an earlier statement of the same routine that
/// fills or defines a table for one.
std::vector<bool> loads_in_code(const script::Script& script);

/// The branch or loop around a statement; null if it always runs once.
const syntax::Scope* controlling_scope(const script::Script& script, size_t index);

}  // namespace mergelint::transpile
