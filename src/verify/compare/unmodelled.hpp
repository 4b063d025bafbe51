#pragma once

#include <optional>

#include "verify/harness.hpp"

/// Ways in which two programs may differ on the engine, though the executor runs them alike.
namespace mergelint::verify {

/// Finds syntax that the plans ignore, unless both programs have it and it must affect both alike.
std::optional<Doubt> unshared_syntax(const Program& before, const Program& after, bool have_one_plan);

/// Oracle's hints IGNORE_ROW_ON_DUPKEY_INDEX and CHANGE_DUPKEY_ERROR_INDEX are comments, so no plan shows them.
bool has_duplicate_key_hint(const plan::Statement& statement);

struct UnsharedTrait {
  std::optional<Doubt> doubt;
  /// The plans do not show it, so a proof would not see it either.
  bool rules_out_proof = false;
};

/// Finds a feature that the executor only approximates, such as a sequence, a collation, a clock or a quirk of the
/// engine, and that one side uses in a place where the other does not. A place is a column that is written, the guard
/// of a kind of clause, or the choice of rows.
UnsharedTrait unshared_trait(const Program& before, const Program& after);

}  // namespace mergelint::verify
