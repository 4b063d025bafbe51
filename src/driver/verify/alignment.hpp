#pragma once

#include <array>
#include <optional>
#include <set>
#include <vector>

#include "script/script.hpp"
#include "verify/harness.hpp"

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
  /// Why the scripts may differ even if the compared statements do not.
  std::optional<verify::Doubt> doubt_of_rest;
};

/// Statements that both scripts begin with, up to the first MERGE, are set-up, and so is DDL that either begins with.
Alignment align(const script::Script& before, const script::Script& after);

/// Some statements of a script, in order.
struct Excerpt {
  const script::Script& script;
  std::vector<size_t> statements;
  /// The statements that may behave differently from the other script's statement with the same text.
  std::set<size_t> changed;
};
/// Aligns two excerpts, none of whose statements is set-up.
Alignment align(const Excerpt& before, const Excerpt& after);

/// Whether the statement only defines something, or inserts rows that are written out, which in a script are samples.
bool only_sets_up(const script::Script& script, size_t index);

/// The innermost scope of one of these kinds around a statement; 0 for none.
size_t scope_around(const script::Script& script, size_t index, std::initializer_list<syntax::Scope::Kind> kinds);

/// The same tokens, but for the case of words that are not keys in a path such as `body:shipId`.
bool same_text(Span a, Span b, Dialect dialect);

}  // namespace mergelint::driver
