#pragma once

#include <vector>

#include "analysis/lineage.hpp"
#include "plan/statement.hpp"

/// How a MERGE's target is stored, and what ON says about that.
namespace mergelint::analysis {

/// A part of the target's layout that reads one column.
struct LayoutKey {
  /// Indexes the target's columns.
  size_t column = 0;
  plan::ExprPtr value;
  const catalog::Layout* layout = nullptr;
  /// The first part of its layout, by which the rows are ordered best.
  bool leads = false;
};

/// One for each column. Empty where a catalog export shows that the rows are in no such order.
std::vector<LayoutKey> layout_keys(const plan::Merge& merge);

/// "is clustered by", for messages.
std::string_view layout_verb(const catalog::Layout& layout);

/// Whether the expression reads a column of the target.
bool reads_target_column(const plan::Expr& expr, const plan::Merge& merge, size_t column);

/// Whether the engine is known to prune by a fixed value like this one: a literal, the clock or a variable.
bool prunes_by(const plan::Expr& fixed, Dialect dialect);

/// Whether a conjunct of ON lets the engine skip partitions by this key.
bool prunes_on(const plan::Expr& condition, const plan::Merge& merge, const LayoutKey& key, Dialect dialect);
/// Whether the engine can bound the expression's values in a partition from the key's minimum and maximum there.
bool sees_through(const plan::Expr& expr, const plan::Merge& merge, const LayoutKey& key, Dialect dialect);

/// Whether the load stores in the key's column the date of `value`, a value of the source, or a coarser part of it.
/// Rows that are in the order of the key are then in the order of that value too.
bool is_derived_from(const LayoutKey& key, const plan::Expr& value, const plan::Merge& merge, const Lineage& lineage);

}  // namespace mergelint::analysis
