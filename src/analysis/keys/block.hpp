#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "analysis/keys/terms.hpp"
#include "analysis/source_key.hpp"

namespace mergelint::analysis::keys {

inline constexpr std::string_view stream_action = "metadata$action";
inline constexpr std::string_view stream_row_id = "metadata$row_id";

/// A relation; or, for a join, only its part before step number `steps`.
struct Input {
  const plan::Rel* rel = nullptr;
  size_t steps = SIZE_MAX;

  auto operator<=>(const Input&) const = default;
};

/// A range of a block's members. Each node of the block covers one: its row is made of one row from each member in it.
/// A group counts as its first row.
struct Range {
  size_t begin = 0;
  size_t end = 0;

  bool contains(size_t member) const { return begin <= member && member < end; }
};

/// A leaf of a block: a table, a nested block, a VALUES list or a table function.
struct Member {
  enum class Kind {
    Table,
    Nested,  ///< Rows of one of its `inputs`, each a block of its own.
    Literal,
    Expansion,
    Opaque,
  } kind = Kind::Opaque;
  const plan::Rel* rel = nullptr;
  std::vector<plan::ColumnId> columns;
  std::vector<Input> inputs;
  /// Its rows depend on the row of `other_side`.
  bool lateral = false;
  /// An outer join may leave it out. `conditions` are then the join's conjuncts.
  bool optional = false;
  std::vector<TermId> conditions;
  Range other_side;
  /// A full join: `other_side` is one member, and optional too.
  bool full = false;
  /// For a proof: why rows of different inputs, or different literal rows, cannot share a key.
  KeyFact fact;
};

/// A unique key: two rows that agree on `terms` come from the same row of every member in `rows`.
struct Key {
  enum class Kind {
    Table,
    GroupBy,
    Distinct,
    RowNumber,  ///< The terms are the partition, then the number.
    Rank,       ///< The same terms, but not unique: listed only as evidence of the grain.
    Other,
  } kind = Kind::Other;
  Range rows;
  std::vector<TermId> terms;
  /// It holds only among the rows that have no NULL in it.
  bool nulls_repeat = false;
  /// If set, the key holds only among the rows in which this count is 1.
  TermId count = no_term;
  KeyFact fact;
  const plan::Rel* rel = nullptr;

  const plan::WindowCall* window = nullptr;
  /// Of a window: its ORDER BY. Of a GROUP BY: what it aggregates.
  std::vector<TermId> measures;
};

/// A functional dependency: two rows that agree on `from` agree on `to`.
struct Dependency {
  std::vector<TermId> from;
  std::vector<TermId> to;
  /// Of a declared one.
  std::optional<KeyFact> fact;
};

/// Values that are computed once for each row of `rows`.
struct Computed {
  Range rows;
  std::vector<TermId> terms;
  /// A Project, a Group or a Window.
  const plan::Rel* rel = nullptr;
  /// A window's first FIRST_VALUE or LAST_VALUE, which takes one of several rows' values, and its partition.
  const plan::WindowCall* pick = nullptr;
  std::vector<TermId> partition;
};

/// A query block: a tree of filters, projections, inner joins, groups and windows, flattened into keys and conditions.
/// CTEs, unions and the optional sides of outer joins stay nested, so a shared CTE is never unfolded.
struct Block {
  /// For `homes`: the term belongs to no one member.
  static constexpr size_t mixed = SIZE_MAX;

  std::vector<Member> members;
  /// Inner ones first.
  std::vector<Key> keys;
  std::vector<Dependency> dependencies;
  std::vector<Computed> computed;
  /// True of every row.
  std::vector<TermId> conditions;
  std::vector<std::pair<TermId, catalog::Trust>> not_null;
  /// ROW_NUMBER, the ranks, and COUNT(*) over a partition: whole numbers from 1.
  std::vector<TermId> counters;
  /// Parallel to the input's columns.
  std::vector<TermId> outputs;
  /// Maps each column that the block produces to its member. Any other column belongs to an outer query.
  std::unordered_map<TermId, size_t> homes;
  /// The members whose rows are asked about: all but a MERGE's target.
  Range subject;
};

Block make_block(const plan::Statement& statement, Terms& terms, Input input);

/// The outputs are these values, which read the relation's columns.
Block make_block(const plan::Statement& statement, Terms& terms, const plan::Rel& rel,
                 std::span<const plan::ExprPtr> values);

/// The pairs of rows that satisfy ON and, unless there are no `guards`, at least one of them. Member 0 is the target.
Block make_merge_block(const plan::Statement& statement, Terms& terms, std::span<const plan::ExprPtr> guards);

}  // namespace mergelint::analysis::keys
