#pragma once

#include "dialect/dialect.hpp"
#include "text/span.hpp"

namespace mergelint::syntax {

/// Throws InputError, with the place, on a byte of a string or a name that is not UTF-8. Comments may hold any bytes.
void require_utf8_outside_comments(Span sql, Dialect dialect);

}  // namespace mergelint::syntax
