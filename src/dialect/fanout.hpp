#pragma once

#include "dialect/dialect.hpp"

namespace mergelint {

/// Whether the engine's manual forbids one source row to match several target rows. No engine checks it.
constexpr bool forbids_target_fanout(Dialect dialect) { return dialect == Dialect::Lance; }

}  // namespace mergelint
