#pragma once

#include "analysis/keys/block.hpp"

namespace mergelint::analysis::keys {

/// Adds the keys and NOT NULL columns of the table or stream that `scan` reads, which is the block's member `rows`.
void add_table_facts(Block& block, Terms& terms, const plan::Rel& scan, Range rows);

}  // namespace mergelint::analysis::keys
