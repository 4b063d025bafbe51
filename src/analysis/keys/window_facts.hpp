#pragma once

#include "analysis/keys/block.hpp"

namespace mergelint::analysis::keys {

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
