#pragma once

#include <optional>
#include <vector>

#include "analysis/layout.hpp"
#include "lint/rule.hpp"
#include "syntax/ast/ast.hpp"

namespace mergelint::rules::missing_pruning_column::pruning_column {

/// A layout column that ON could compare too.
struct Candidate {
  analysis::LayoutKey key;
  /// The condition to add. The first form that prunes is taken.
  std::vector<ast::ExprPtr> conditions;
  /// Edits that add the column to the source's select list, if it is not there.
  std::vector<Replacement> passes_on;
  bool declared = false;
  /// Why the column may differ between a matched source and target row, which keeps the fix unsafe.
  std::optional<lint::Finding::Note> doubt;
};

/// Nothing if the source has no value for the column, the statement means to change it, or a probe saw it change.
std::optional<Candidate> candidate_for(const lint::Context& context, const analysis::LayoutKey& key);

}  // namespace mergelint::rules::missing_pruning_column::pruning_column
