#pragma once

#include <string_view>

#include "value/type.hpp"

namespace mergelint::catalog {

/// For a column that nothing gives a type. It only makes the rows of a witness look natural.
TypeKind kind_by_name(std::string_view name);

}  // namespace mergelint::catalog
