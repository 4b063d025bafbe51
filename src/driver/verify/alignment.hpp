#pragma once

#include <array>
#include <optional>
#include <vector>

#include "script/script.hpp"
#include "verify/model.hpp"

namespace mergelint::driver {

/// What part each statement of a script plays in a comparison, by index.
struct Roles {
  /// The statements before this one are set-up.
  size_t setup_end = 0;
  std::vector<size_t> compared;
};

struct Alignment {
  std::array<Roles, 2> sides;
  /// The scripts could not be run whole, so `compared` holds only the statements in which they differ.
  bool narrowed = false;
  /// Why not even those can be run.
  std::optional<verify::Doubt> obstacle;
  /// Why the scripts may differ even if those do not.
  std::optional<verify::Doubt> doubt_of_rest;
};

/// Statements that both scripts begin with, up to the first MERGE, are set-up, and so is DDL that either begins with.
Alignment align(const script::Script& before, const script::Script& after);

/// The same tokens, but for the case of words that are not keys in a path such as `body:shipId`.
bool same_text(Span a, Span b, Dialect dialect);

}  // namespace mergelint::driver
