#pragma once

#include "analysis/keys/block.hpp"

namespace mergelint::analysis::keys {

/// Adds the keys and NOT NULL columns of the table or stream that `scan` reads, which is the block's member `rows`.
void add_table_facts(Block& block, Terms& terms, const plan::Rel& scan, Range rows);

/// One call of a Window node, in a block's terms.
struct WindowTerms {
  const plan::Rel& rel;
  const plan::WindowCall& call;
  Range rows;
  std::vector<TermId> partition;
  std::vector<TermId> order;
  TermId result = no_term;
};

/// Adds the keys and dependencies that follow from numbering, ranking or counting the rows of a partition.
void add_window_facts(Block& block, const plan::Statement& statement, const WindowTerms& window);

}  // namespace mergelint::analysis::keys
