#pragma once

#include "analysis/keys/row_pair.hpp"

namespace mergelint::analysis::keys {

/// The outcome of a settled pair, with any evidence that its rows can still differ, even assuming that every table
/// without known keys is joined on its key.
Outcome weigh_evidence(RowPair& pair);

/// Evidence that a member's rows are chosen by comparing a column with its own MAX or MIN for each key, by a join, a
/// subquery or a window, and by nothing else.
std::optional<KeyEvidence> extreme_ties(RowPair& pair, size_t member);

/// Whether a key that ON does not cover is evidence that the source really has duplicates. This is for a GROUP BY, a
/// DISTINCT, or a filter on a row's number or rank.
std::optional<KeyEvidence> grain_evidence(RowPair& pair, const Key& key);

/// The same for the keys of a table, a view or a stream.
std::optional<KeyEvidence> table_evidence(RowPair& pair, size_t member);

}  // namespace mergelint::analysis::keys
