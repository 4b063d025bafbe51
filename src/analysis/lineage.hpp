#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "plan/statement.hpp"
#include "value/aggregate.hpp"

namespace mergelint::analysis {

/// Where a value starts, after following plain copies through projections, CTEs, views, GROUP BY keys and unions.
struct Origin {
  enum class Kind {
    Column,    ///< Column `position` of `table`, which `rel` scans.
    Constant,  ///< `value` reads no column and does not vary: a literal, a variable, the clock.
    Computed,  ///< By `value`; or, where that is null, as column `position` of `rel`: an aggregate, a window, FLATTEN.
    Unknown,   ///< A guessed reference, a placeholder, a guessed pairing, or too many origins to list.
  } kind = Kind::Unknown;
  const plan::Rel* rel = nullptr;
  size_t position = 0;
  const catalog::Table* table = nullptr;
  const plan::Expr* value = nullptr;
  /// A cast stands on the way.
  bool cast = false;
  /// An outer join or a ROLLUP on the way that may put NULL in its place; nowhere if there is none.
  Span null_extended;

  bool operator==(const Origin&) const = default;

  /// These are for a Column.
  const catalog::Column& column() const { return table->columns[position]; }
  /// Whether the two are one column of one table, perhaps in different scans of it.
  bool is_same_column(const Origin& other) const { return table->id == other.table->id && position == other.position; }
};

/// Traces the columns of one statement, which must outlive it, back to their origins. For one thread. Each answer is
/// about the column after all the joins and filters of its own SELECT.
class Lineage {
 public:
  explicit Lineage(const plan::Statement& statement);

  const plan::Statement& statement() const { return statement_; }
  /// These two are for a statement that is a MERGE.
  const plan::Merge& merge() const { return std::get<plan::Merge>(statement_.node); }
  bool is_target(const catalog::Table& table) const { return table.id == merge().target.table->id; }

  /// Never empty; several for the branches of a union or the rows of a VALUES.
  std::vector<Origin> origins(const plan::Expr& value) const;
  const std::vector<Origin>& origins(plan::ColumnId column) const;

  /// The tables' columns that a value is copied or computed from, aggregates and windows included. Nullopt if an
  /// origin is unknown.
  std::optional<std::vector<Origin>> table_columns(const plan::Expr& value) const;
  /// The same, but none if an origin is unknown.
  std::vector<Origin> known_columns(const plan::Expr& value) const;
  /// The table's column of which the value is a copy in every row, casts aside.
  std::optional<Origin> sole_column(const plan::Expr& value) const;

  /// The node that makes a column, and the column's position among that node's. Null for RETURNING's own columns.
  struct Producer {
    const plan::Rel* rel = nullptr;
    size_t position = 0;
  };
  Producer producer(plan::ColumnId column) const { return columns_[column].producer; }

  /// One step back: the expressions, or the columns, of which this column is a copy. Both are empty for a column that
  /// its node computes or scans.
  struct Copied {
    std::vector<plan::ExprPtr> values;
    std::vector<plan::ColumnId> columns;
  };
  Copied copied_from(plan::ColumnId column) const;

  /// The aggregate or window call that makes the column; else null.
  const plan::AggregateCall* call_of(plan::ColumnId column) const;
  const plan::AggregateCall* call_of(const Origin& origin) const;
  const plan::WindowCall* window_call_of(plan::ColumnId column) const;

  /// Within the column's own SELECT: the outer join or ROLLUP that may make it NULL, unless a filter drops those rows;
  /// and the filter that drops the rows in which it was NULL to begin with. Either span may be empty.
  Span null_extended(plan::ColumnId column) const;
  Span null_filtered(plan::ColumnId column) const { return columns_[column].filtered; }

 private:
  struct Column {
    Producer producer;
    /// Indexes `extensions_`: the first of each chain.
    std::vector<size_t> extensions;
    Span filtered;
  };

  void note_producer(const plan::Rel& rel);
  void note_conditions(const plan::Rel& rel);
  void note_join(const plan::Join& join);
  void extend(const std::vector<plan::ColumnId>& columns, Span cause);
  void filter(const plan::Expr& condition, const std::vector<plan::ColumnId>& visible);
  std::vector<Origin> trace(plan::ColumnId column) const;

  const plan::Statement& statement_;
  std::vector<Column> columns_;
  /// One side of an outer join, whose columns may be filled with NULLs.
  struct Extension {
    /// The join; nowhere once a filter has dropped the NULL rows.
    Span cause;
    /// The next RIGHT or FULL step of the same join, which extends these columns too.
    std::optional<size_t> next;
  };
  std::vector<Extension> extensions_;
  mutable std::unordered_map<plan::ColumnId, std::vector<Origin>> origins_;
  mutable int depth_ = 0;
};

/// Whether it is a call of one of these aggregates. It may be null.
template <class... Ids>
bool is_call_of(const plan::AggregateCall* call, Ids... ids) {
  return call != nullptr && call->function != nullptr && call->function->is(ids...);
}

/// How many copies deep a column is followed before it counts as unknown.
inline constexpr int deepest_trace = 1000;

}  // namespace mergelint::analysis
