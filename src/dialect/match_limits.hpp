#pragma once

#include <string_view>

#include "dialect/dialect.hpp"

namespace mergelint {

/// Whether the engine's manual forbids one source row to match several target rows. No engine checks it.
constexpr bool forbids_target_fanout(Dialect dialect) { return dialect == Dialect::Lance; }

/// The last version, if one is still in use, that lets two source rows change one target row without an error.
constexpr std::string_view last_version_without_duplicate_check(Dialect dialect) {
  return dialect == Dialect::DuckDb ? "1.5" : "";
}

}  // namespace mergelint
