#pragma once

#include <vector>

#include <string>
#include "analysis/lineage.hpp"
#include "analysis/on_condition.hpp"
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

/// The target's other columns that the SQL shows to rise with the key's: the time that it is the date of, say. Empty
/// on an engine that keeps no range of them.
std::vector<size_t> companions_of(const LayoutKey& key, const Lineage& lineage, const OnCondition& on);
/// Those of all the layout's keys, by catalog::Column::key.
std::vector<std::string> companion_keys(const Lineage& lineage);

}  // namespace mergelint::analysis
