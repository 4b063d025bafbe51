#pragma once

#include <optional>
#include <vector>

#include "analysis/conditions.hpp"
#include "analysis/lineage.hpp"
#include "syntax/ast/name.hpp"

/// What a MERGE's source is made of.
namespace mergelint::analysis {

/// Each Scan beneath the relation, subqueries included.
std::vector<const plan::Rel*> scans_of(const plan::Rel& rel);

/// Whether the name's last part is the table's.
bool may_name(const ast::QualifiedName& name, const catalog::Table& table);

bool source_reads_target(const plan::Merge& merge);
/// Whether the source looks the value up in the target, as it does for a surrogate key.
bool comes_from_target(const Lineage& lineage, const plan::Expr& value);

/// By its shape alone: one literal row, an aggregate of everything, LIMIT 1.
bool has_one_row_at_most(const plan::Rel& rel);

/// The conjuncts of the filters that the rows of the relation's first table pass, from the outermost in.
Conditions leading_filters(const plan::Rel& rel);

/// Whether a filter in the source that passes `test` reads a table's column which the value comes from. True also
/// where the value's origin is unknown.
bool is_filtered_by(const Lineage& lineage, const plan::Expr& value,
                    const std::function<bool(const plan::Expr&)>& test);

/// How the rows of a node reach those of a relation above it, most direct first.
enum class Placement {
  Direct,    ///< Through no join, union or aggregate.
  Combined,  ///< Through some, but always as the first table of a join.
  LookedUp,  ///< As a later table of a join, or in a subquery.
};
Placement placement_of(const plan::Rel& node, const plan::Rel& above);

/// Rows that describe changes to a table.
enum class Feed {
  Stream,
  AppendOnlyStream,
  ChangeFeed,  ///< Delta's, in which `_change_type` tells the kind of change.
};

/// A table without DDL is known by the metadata columns that the statement reads.
std::optional<Feed> feed_of(const catalog::Table& table);
/// Whether the MERGE reads a stream, so that a second run would find its source empty.
bool consumes_stream(const plan::Merge& merge);

}  // namespace mergelint::analysis
