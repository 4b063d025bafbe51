#pragma once

#include <optional>
#include <vector>

#include "analysis/conditions.hpp"
#include "analysis/lineage.hpp"
#include "syntax/ast/name.hpp"

/// What a MERGE's source is made of.
namespace mergelint::analysis {

/// Each relation of this kind beneath the root, subqueries included, in the order of plan::walk.
template <class Node>
std::vector<const plan::Rel*> rels_of(const plan::Rel& root) {
  std::vector<const plan::Rel*> found;
  const auto note = [&](const plan::Rel& rel) {
    if (rel.as<Node>()) found.push_back(&rel);
  };
  plan::walk(root, {.rel = note});
  return found;
}

/// The same for expressions, in an expression, a relation or a statement.
template <class Node, class Tree>
std::vector<const plan::Expr*> exprs_of(const Tree& root) {
  std::vector<const plan::Expr*> found;
  const auto note = [&](const plan::Expr& expr) {
    if (expr.as<Node>()) found.push_back(&expr);
  };
  plan::walk(root, {.expr = note});
  return found;
}

/// The whole condition of each filter and each join beneath the root.
Conditions conditions_in(const plan::Rel& root);

inline const catalog::Table& table_of(const plan::Rel& scan) { return *scan.as<plan::Scan>()->table; }

/// A RIGHT or FULL join, which makes all that stands before it optional.
bool keeps_right_rows(const plan::Join::Step& step);

/// Whether the name's last part is the table's.
bool may_name(const ast::QualifiedName& name, const catalog::Table& table);

/// Whether that holds of any of the names.
bool may_name(std::span<const ast::QualifiedName> names, const catalog::Table& table);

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
/// Whether it is a feed that reading empties.
bool is_stream(const catalog::Table& table);

/// Whether the MERGE reads a stream, so that a second run would find its source empty.
bool consumes_stream(const plan::Merge& merge);

}  // namespace mergelint::analysis
