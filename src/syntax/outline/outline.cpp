#include "syntax/outline.hpp"

#include "syntax/outline/finder.hpp"

namespace mergelint::syntax {

Outline outline(Span text, Dialect dialect) {
  Outline result{.dialect = dialect};
  result.scopes.emplace_back();
  read_cells(result, text);
  return result;
}

}  // namespace mergelint::syntax
