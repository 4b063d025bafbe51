#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "catalog/table.hpp"
#include "project/document.hpp"
#include "verify/harness.hpp"

namespace mergelint::ast {
struct TypeName;
}

/// What the types of columns and variables say that no plan holds.
namespace mergelint::driver {

class BoundPair;

/// The spelling of the column's type, where that says more than its Type: MONEY, BINARY(2), INT[]. Otherwise empty.
std::string approximate_type(const catalog::Table& table, const catalog::Column& column,
                             const project::Document& document);

/// The type that the routine's last declaration of the variable, up to this statement, gives it; else null.
const ast::TypeName* variable_type(const script::Script& script, size_t index, std::string_view name);

/// Finds a variable that the programs read and the scripts declare differently, or a scratch table through which only
/// one passes its rows in an approximate type.
std::optional<verify::Doubt> unlike_declarations(const BoundPair& pair);

}  // namespace mergelint::driver
