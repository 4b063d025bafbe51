// Table functions in FROM.

#include "transpile/block.hpp"

namespace mergelint::transpile {

void write_expansion(Writer& /*writer*/, const plan::Rel& rel, const plan::Join::Step* /*step*/, Block& /*block*/) {
  refuse("this table function is not translated", rel.span);
}

}  // namespace mergelint::transpile
