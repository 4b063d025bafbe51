#pragma once

#include "analysis/keys/row_pair.hpp"

namespace mergelint::analysis::keys {

/// Evidence that a member's rows are chosen by comparing a column with its own MAX or MIN for each key, by a join, a
/// subquery or a window, and by nothing else.
std::optional<KeyEvidence> extreme_ties(RowPair& pair, size_t member);

}  // namespace mergelint::analysis::keys
