#pragma once

#include <cstdint>
#include <string>

#include "text/span.hpp"

namespace mergelint::ast {
struct Statement;
}

namespace mergelint::script {

/// Where an UPDATE or MERGE gives the column a new value, or an INSERT leaves it out, fills it from the clock or writes
/// all rows anew; nowhere if it does not, or is null. A MERGE that copies the source's column of the same name does not
/// count. `position` is the column's in its table, where that is known.
Span assignment_to(const ast::Statement* statement, const std::string& key, size_t position = SIZE_MAX);

}  // namespace mergelint::script
