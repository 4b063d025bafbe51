#pragma once

#include <optional>

#include "verify/compare/blind_spots.hpp"
#include "verify/compare/fingerprint.hpp"

/// Ways in which two programs may differ on the engine, though the executor runs them alike.
namespace mergelint::verify {

/// Finds syntax that the plans ignore, unless both programs have it and it must affect both alike.
std::optional<Doubt> unshared_syntax(const Program& before, const Program& after, bool have_one_plan);

/// Finds a feature that only one side uses and that the executor only approximates: a sequence, a collation, a clock,
/// national text, or a cast of a value whose type may have been guessed from that very cast.
std::optional<Doubt> unshared_trait(const Harness& harness, const Program& before, const Program& after,
                                    const Fingerprints& of_before);

}  // namespace mergelint::verify
