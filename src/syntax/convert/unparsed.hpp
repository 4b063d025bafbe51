#pragma once

#include <vector>

#include "syntax/ast/ast.hpp"
#include "syntax/parse/parse_tree.hpp"

namespace mergelint::syntax {

/// Once a tree is converted: the tokens that the converter never read, but for those that can mean nothing more. So a
/// clause that is added to the grammar makes verdicts unknown until somebody models it.
std::vector<ast::Unparsed> unparsed_parts(const ParseTree& tree);

}  // namespace mergelint::syntax
