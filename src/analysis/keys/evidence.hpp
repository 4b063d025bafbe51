#pragma once

#include "analysis/keys/row_pair.hpp"

namespace mergelint::analysis::keys {

/// The outcome of a settled pair, with any evidence that its rows can still differ, even assuming that every table
/// without known keys is joined on its key.
Outcome weigh_evidence(RowPair& pair);

}  // namespace mergelint::analysis::keys
