#pragma once

#include <optional>

#include "verify/blind_spots.hpp"
#include "verify/fingerprint.hpp"

/// Ways in which two programs may differ on the engine, though the executor runs them alike.
namespace mergelint::verify {

/// Text that no plan stands for, unless both have it and it bears alike on both.
std::optional<Doubt> unshared_syntax(const Program& before, const Program& after, bool have_one_plan);

/// Cases run in UTC. That is as good as any other zone, unless the difference names a zone of its own.
std::optional<Doubt> zone_dependence(const Model& model, const Suspects& suspects);

/// A cast that only one side has, of a value whose type is a guess: it may have been guessed from that very cast.
std::optional<Doubt> cast_of_guessed_type(const Model& model, const Program& before, const Program& after,
                                          const Fingerprints& of_before);

}  // namespace mergelint::verify
