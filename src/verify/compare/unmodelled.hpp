#pragma once

#include <optional>

#include "verify/compare/blind_spots.hpp"
#include "verify/compare/fingerprint.hpp"

/// Ways in which two programs may differ on the engine, though the executor runs them alike.
namespace mergelint::verify {

/// Text that no plan stands for, unless both have it and it bears alike on both.
std::optional<Doubt> unshared_syntax(const Program& before, const Program& after, bool have_one_plan);

/// Something of one side alone that the executor does not tell from its like: a sequence, a collation, a clock,
/// national text, or a cast of a value whose type may have been guessed from that very cast.
std::optional<Doubt> unshared_trait(const Harness& harness, const Program& before, const Program& after,
                                    const Fingerprints& of_before);

}  // namespace mergelint::verify
