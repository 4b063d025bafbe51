#pragma once

#include <string>

#include "generate/load.hpp"

namespace mergelint::generate {

struct MergeText {
  /// Without its semicolon. Its names, types and functions are those of the load's dialect, but its forms may be any
  /// dialect's: the transpiler lowers those that the engine lacks.
  std::string sql;
  /// The condition of a DELETE WHERE that is to follow the UPDATE once it is lowered; empty for none.
  std::string delete_where;
};

MergeText merge_text(const Load& load);

}  // namespace mergelint::generate
