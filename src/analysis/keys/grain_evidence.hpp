#pragma once

#include "analysis/keys/row_pair.hpp"

/// Whether a key that ON does not cover is evidence that the source really has duplicates.
namespace mergelint::analysis::keys {

/// For a GROUP BY, a DISTINCT, or a filter on a row's number or rank.
std::optional<KeyEvidence> grain_evidence(RowPair& pair, const Key& key);

struct TableEvidence {
  KeyEvidence evidence;
  /// See Outcome::weak_evidence.
  bool weak = false;
};

/// For the keys of a table, a view or a stream.
std::optional<TableEvidence> table_evidence(RowPair& pair, size_t member);

}  // namespace mergelint::analysis::keys
