#pragma once

#include <vector>

#include "dialect/dialect.hpp"
#include "syntax/ast/name.hpp"

namespace mergelint::syntax {

struct Reference {
  ast::QualifiedName name;
  /// A Table is anything that FROM can name, or a sequence. A Routine may be one of the engine's own functions.
  enum class Kind { Table, Routine } kind{};
};

/// The tables, views, sequences and routines that SQL names, without its own CTEs. It needs no tree, so it also reads
/// what the parser does not.
std::vector<Reference> references(Span sql, Dialect dialect);

}  // namespace mergelint::syntax
