#pragma once

#include <optional>
#include <string>
#include <vector>

#include "verify/harness.hpp"

/// What a search that found nothing may have missed.
namespace mergelint::verify {

/// The coverage that a site must reach before the verdict can be `same`.
struct Suspect {
  /// The other program has no such site.
  bool differs = false;
  /// Every result that it can give must be seen.
  bool any = false;
  /// Otherwise, the results that must be seen.
  Seen needs = 0;
};
/// Parallel to InputAnalysis::sites().
using Suspects = std::vector<Suspect>;

/// The start of some SQL on one line, in backticks.
std::string excerpt(Span span);
/// A doubt at the span, whose excerpt stands for the `{}` in the reason.
Doubt doubt_at(Span span, std::string_view reason);

/// Whether the statement's text alone shows that no row can reach the clause.
bool is_plainly_unreachable(const Harness& harness, const plan::Statement& statement, size_t clause);

/// Finds a suspect that the cases may not have exercised: a test that always gave one answer and is not a plain
/// comparison of columns and constants, a threshold on a count, a function that never gave a value or had no effect, or
/// a part of a query that never gave a row.
std::optional<Doubt> find_blind_spot(const Harness& harness, const Suspects& suspects);
/// The same for a search for a fault in a statement, where each filter, join condition and guard is such a suspect.
/// Gives the reason; empty if there is none.
std::string blind_spot_in_gates(const Harness& harness, const plan::Statement& statement, Suspect gate);

}  // namespace mergelint::verify
