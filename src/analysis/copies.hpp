#pragma once

#include <optional>
#include <vector>

#include "analysis/lineage.hpp"

/// Which of the source's columns a MERGE's clauses store, for comparing one clause's list with another's.
namespace mergelint::analysis {

/// Whether every clause, and every column that each one writes, is in the text.
bool lists_all_writes(const plan::Merge& merge);

/// The source's column that the value is, casts aside.
std::optional<plan::ColumnId> copied_column(const plan::Expr& value, const plan::Merge& merge);
/// The assignments that store data: a column of the source that may differ from row to row.
std::vector<const plan::Assignment*> copies_in(const Lineage& lineage, const plan::Clause& clause);

/// The first of the target's columns whose stored value is computed from this column, at any depth in the source.
std::optional<size_t> stored_from(const Lineage& lineage, plan::ColumnId column);

/// Whether any clause of this kind names the target's column.
bool is_written_by(const plan::Merge& merge, plan::Match match, size_t column);
/// Whether the condition, which may be null, reads the column.
bool reads_column(const plan::ExprPtr& condition, plan::ColumnId column);

}  // namespace mergelint::analysis
