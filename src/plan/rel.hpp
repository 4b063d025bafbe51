#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "catalog/table.hpp"
#include "plan/expr.hpp"

namespace mergelint {
struct Aggregate;
}

namespace mergelint::plan {

struct SortKey {
  ExprPtr value;
  bool descending = false;
  /// The dialect's default is already applied.
  bool nulls_first = false;
};

/// Its columns are the table's, in order.
struct Scan {
  catalog::TablePtr table;
};

/// A SELECT without FROM reads one row of no columns.
struct Values {
  std::vector<std::vector<ExprPtr>> rows;
};

/// A CTE, a view, or a snapshot (the query that filled a table). Its readers share it: a plan is a graph, not a tree.
struct Definition {
  enum class Kind { Cte, View, Snapshot } kind{};
  std::string name;
  /// The Table::id of a view or snapshot.
  std::string id;
  RelPtr query;
  /// Names of the query's columns as its readers see them.
  std::vector<std::string> column_names;
  /// A CTE that reads an outer row, or a recursion's last round: its rows cannot be kept from one reading to the next.
  bool correlated = false;
  /// The query's text.
  Span span;
};

/// Reads a Definition. Its columns are new, and parallel to the query's.
struct Shared {
  std::shared_ptr<const Definition> definition;
};

/// WHERE, HAVING and QUALIFY.
struct Filter {
  RelPtr input;
  ExprPtr condition;
};

/// Its columns are new, one for each value.
struct Project {
  RelPtr input;
  std::vector<ExprPtr> values;
};

/// A chain of joins, applied from left to right. Its columns are all the inputs', but for Semi and Anti steps.
struct Join {
  enum class Kind { Inner, Left, Right, Full, Semi, Anti };
  struct Step {
    Kind kind{};
    RelPtr right;
    /// Null for a cross join.
    ExprPtr condition;
    /// `right` reads columns of the row on its left.
    bool lateral = false;
    Span span;
  };
  RelPtr first;
  std::vector<Step> steps;
};

struct AggregateCall {
  /// Null where it is not modelled.
  const mergelint::Aggregate* function = nullptr;
  std::string name;
  std::vector<ExprPtr> arguments;
  bool distinct = false;
  ExprPtr filter;
  std::vector<SortKey> order_by;
  Span span;
};

/// Its columns are new: the keys, then the calls. With no key it gives one row, even from no input.
struct Group {
  RelPtr input;
  std::vector<ExprPtr> keys;
  std::vector<AggregateCall> calls;
  /// ROLLUP, CUBE and GROUPING SETS, as indexes of keys; empty for a plain GROUP BY.
  std::vector<std::vector<size_t>> sets;
};

struct WindowCall {
  enum class Kind {
    RowNumber,
    Rank,
    DenseRank,
    PercentRank,
    CumeDist,
    Ntile,
    Lag,
    Lead,
    FirstValue,
    LastValue,
    NthValue,
    Aggregate,  ///< Also a window function that is not modelled: `call.function` is then null.
  } kind{};
  /// Holds the name and the arguments for every kind.
  AggregateCall call;
  bool ignore_nulls = false;
  std::vector<ExprPtr> partition_by;
  std::vector<SortKey> order_by;
  /// The engine's default frame is already applied. A bound is an offset from the current row, negative for
  /// PRECEDING, and nullopt for UNBOUNDED. In a frame by peers it is in the key's units, or in microseconds.
  bool by_peers = true;
  std::optional<long long> frame_start;
  std::optional<long long> frame_end;
  /// The OVER clause's contents.
  Span span;
};

/// Its columns are the input's, then a new one for each call.
struct Window {
  RelPtr input;
  std::vector<WindowCall> calls;
};

/// Its columns are the input's. DISTINCT ON and `ORDER BY ROW_NUMBER() ... WITH TIES` become a Filter on a Window.
struct Distinct {
  RelPtr input;
};

/// Its columns are new, and parallel to each input's.
struct SetOperation {
  enum class Op { Union, Intersect, Except } op{};
  bool all = false;
  std::vector<RelPtr> inputs;
  /// A `*` over tables without DDL hides which columns pair up. They were paired by name, which proves nothing.
  bool paired_by_guess = false;
};

/// ORDER BY, LIMIT or both. Its columns are the input's.
struct Sort {
  RelPtr input;
  std::vector<SortKey> keys;
  /// Null where absent. A limit that is NULL means none.
  ExprPtr limit;
  ExprPtr offset;
  bool with_ties = false;
};

/// Rows made by a function. Its columns are new.
struct Expand {
  enum class Kind {
    Flatten,  ///< (input, path, outer, recursive, mode), each always given: SEQ, KEY, PATH, INDEX, VALUE, THIS.
    Unnest,   ///< (array): the element, then its position counted from `first_position`.
    Series,   ///< (start, stop, step): the value.
    Repeat,   ///< (count): no columns. Snowflake's GENERATOR.
  } kind{};
  std::vector<ExprPtr> arguments;
  int first_position = 0;
};

/// A recursive CTE. Its columns are new, and parallel to the anchor's and the step's. The step reads the last round's
/// rows through a Previous with the same `id`.
struct Recursion {
  size_t id = 0;
  RelPtr anchor;
  RelPtr step;
  bool all = true;
};

struct Previous {
  size_t id = 0;
};

struct Rel {
  std::variant<Scan, Values, Shared, Filter, Project, Join, Group, Window, Distinct, SetOperation, Sort, Expand,
               Recursion, Previous>
      node;
  std::vector<ColumnId> columns;
  /// The clause or keyword that it comes from.
  Span span;

  template <class Node>
  const Node* as() const {
    return std::get_if<Node>(&node);
  }
};

}  // namespace mergelint::plan
