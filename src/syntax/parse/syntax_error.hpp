#pragma once

#include <vector>

#include "syntax/parse/lookahead.hpp"
#include "syntax/scan/token.hpp"
#include "text/error.hpp"

namespace mergelint::syntax {

/// Says what should have stood at `position`. `unclosed` is the open bracket there, if the statement lacks a closer.
SqlError syntax_error(const std::vector<Token>& tokens, size_t position, const Expectation& expected, Span unclosed);

SqlError unterminated_error(const Token& token);

}  // namespace mergelint::syntax
