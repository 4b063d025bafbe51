#pragma once

#include <optional>
#include <string>
#include <vector>

#include "verify/witness/search.hpp"

/// Runs a load more than once: builds its table from the first rows, lets more arrive, loads them, and compares the
/// table with a build from all the rows.
namespace mergelint::verify {

/// Two MERGEs into one table that were bound together, and must outlive the search.
struct IncrementalLoad {
  const plan::Statement* load = nullptr;
  /// It is run on an empty table.
  const plan::Statement* build = nullptr;
  /// The load without the condition that is blamed, over tables of the same columns; may be null. Drift counts only
  /// where this has none.
  const plan::Statement* mended = nullptr;
  /// The columns in whose order rows arrive. A table that has none is whole from the start, unless no table has one.
  struct Order {
    std::string table_id;
    size_t column = 0;
  };
  std::vector<Order> order;
  /// Conditions of the load. A row that fails one on arriving is late, as when a day's run was missed.
  std::vector<const plan::Expr*> timely;
  /// What the load compares those columns with.
  std::vector<const plan::Expr*> bounds;
};

/// RepeatedRows are extra rows that a run adds although nothing is new.
enum class Drift { Any, OtherValues, ExtraRows, RepeatedRows, MissingRows };

struct ReplayGoal {
  Drift drift = Drift::Any;
  /// Keys of the target's columns that the fault is about. For OtherValues, one of them must differ.
  std::vector<std::string> columns;
  /// The first build is of no rows. Otherwise it must store one.
  bool starts_empty = false;
  /// Rows may arrive in any order.
  bool late_rows = false;
  /// A row may be replaced by a newer one with its key.
  bool changed_rows = false;
  /// Any column may be NULL. Otherwise only those are that a full build tests for NULL.
  bool takes_nulls = false;
  /// A column that doubtful DDL lacks is taken to be there. That is enough to show a fault, but not for a verdict.
  bool adds_columns = false;
  size_t budget = 400;
};

struct Replay {
  Search::Status status = Search::Status::Unknown;
  /// Why it is Unknown.
  std::string reason;
  size_t cases = 0;
  /// The most rows that a generated table had.
  size_t max_rows = 0;
  /// What was taken for granted, each as a phrase.
  std::vector<std::string> assumes;
  /// The rest is set where it is Found: the tables at the first build and at the second run, the empty target first.
  Example first;
  Example second;
  /// The target after the second run, unless that fails, and after a full build.
  engine::Rows incremental;
  std::optional<SqlError> error;
  engine::Rows full;

  bool found() const { return status == Search::Status::Found; }
};

/// Columns that hold the time of the run or a generated value are not compared. The same on every machine.
Replay replay(const IncrementalLoad& load, const ReplayGoal& goal, const Premises& premises);

}  // namespace mergelint::verify
