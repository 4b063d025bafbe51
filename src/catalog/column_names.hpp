#pragma once

#include <string_view>

#include "value/type.hpp"

namespace mergelint::catalog {

/// Guesses a type from a column's name, only so that the rows of a witness look natural.
TypeKind kind_by_name(std::string_view name);

}  // namespace mergelint::catalog
