#pragma once

#include "analysis/keys/row_pair.hpp"

namespace mergelint::analysis::keys {

/// The outcome of a settled pair, with what in the block still shows that the rows can differ once every table of
/// which nothing is known has been taken to be joined on its key.
Outcome weigh_evidence(RowPair& pair);

}  // namespace mergelint::analysis::keys
