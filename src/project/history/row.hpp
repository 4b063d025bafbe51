#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "dialect/dialect.hpp"
#include "project/history/input.hpp"

/// The rows of an exported query history, as text. A cell may hold a customer's data, so no message quotes one.
namespace mergelint::project::history {

enum class Column {
  Text,
  Type,
  Status,
  ErrorCode,
  ErrorMessage,
  /// A JSON object with the error's reason and message.
  ErrorRecord,
  MultiMatch,
  Start,
  End,
  ElapsedMs,
  ExecutionMs,
  SlotMs,
  Credits,
  AccelerationCredits,
  BytesBilled,
  BytesScanned,
  BytesWritten,
  RowsInserted,
  RowsUpdated,
  RowsDeleted,
  /// A JSON object with the three counts of rows.
  RowsRecord,
  PartitionsScanned,
  PartitionsPruned,
  PartitionsTotal,
  TargetScanned,
  TargetTotal,
};

struct Heading {
  Column column{};
  std::string_view name;
  /// Set for the column of the SQL.
  std::optional<Dialect> engine;
};

/// In any letter case, and with spaces, dashes or nothing for underscores. Null for a column that is of no use.
const Heading* find_heading(std::string_view name);

class Row {
 public:
  /// Empties it for the row at this line.
  void reset(size_t line);
  /// Of two cells for one column, the first that is not NULL stays.
  void set(const Heading& heading, std::string_view cell);

  size_t line() const { return line_; }
  /// Null if the export lacks the column.
  const Heading* heading(Column column) const { return cell(column).heading; }
  /// Empty for NULL. All but the SQL is trimmed.
  std::string_view text(Column column) const { return cell(column).text; }
  /// BigQuery's console continues a row's arrays on further rows, which are blank in the columns that count.
  bool is_blank() const;

 private:
  struct Cell {
    const Heading* heading = nullptr;
    std::string text;
  };
  const Cell& cell(Column column) const { return cells_[static_cast<size_t>(column)]; }

  size_t line_ = 0;
  std::array<Cell, static_cast<size_t>(Column::TargetTotal) + 1> cells_;
};

using RowSink = std::function<void(const Row&)>;

/// Both give the rows that are not blank, and throw InputError, with the line, for a malformed file.
void read_csv_rows(Input& input, const RowSink& sink);
void read_json_rows(Input& input, const RowSink& sink);

/// Adds the members of a JSON object, which a CSV cell holds for a nested column. False if it is no JSON.
bool add_json_members(Row& row, std::string_view json);

/// Throws the InputError for a file that has no column of SQL.
[[noreturn]] void reject_as_no_history(const Input& input);

}  // namespace mergelint::project::history
