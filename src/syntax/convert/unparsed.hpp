#pragma once

#include <vector>

#include "syntax/ast/ast.hpp"
#include "syntax/parse/parse_tree.hpp"

namespace mergelint::syntax {

/// Call it after conversion. Gives the tokens that the converter never read, except those that add no meaning. So a
/// clause that is added to the grammar makes verdicts unknown until it is modelled.
std::vector<ast::Unparsed> unparsed_parts(const ParseTree& tree);

}  // namespace mergelint::syntax
