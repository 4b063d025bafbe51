#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "text/source_file.hpp"

namespace mergelint::project {

/// What a column of a catalog export holds.
enum class Field {
  Database,
  Schema,
  Table,
  /// The table in SHOW TABLES; other things elsewhere.
  Name,
  TableKind,
  ClusterKey,
  Rows,
  Column,
  Position,
  DataType,
  Nullable,
  Length,
  Precision,
  Scale,
  TimePrecision,
  Collation,
  Default,
  Computed,
  Identity,
  PartitionColumn,
  PartitionPosition,
  ClusterPosition,
  KeyPosition,
  Constraint,
  Enforced,
  MeasuredKey,
  Partitions,
  Depth,
  /// A CREATE statement, under any heading.
  Ddl,
  /// SYSTEM$CLUSTERING_INFORMATION's JSON, under any heading.
  Clustering,
  // The result of a probe.
  ProbeId,
  ProbeFile,
  ProbeTarget,
  Measure,
  Subject,
  CheckedRows,
  RepeatedKeys,
  MostCopies,
  DifferingRows,
  NullRows,
};

/// In any letter case, and with spaces, dashes or nothing for underscores.
std::optional<Field> find_field(std::string_view heading);

/// For messages: "TABLE_NAME".
std::string heading_of(Field field);

/// One row of an export, without the columns that are of no use.
class Record {
 public:
  explicit Record(Span record_origin) : origin(record_origin) {}

  /// Keeps the cell if its heading, or else its text, says what it is. `field` is find_field's answer for the heading.
  void add(std::optional<Field> field, std::string_view heading, std::string_view cell);
  /// Takes the other's cells where it has none of its own.
  void fill_from(const Record& other) { cells_.insert(other.cells_.begin(), other.cells_.end()); }

  /// Whether the export has such a column, even if this cell is empty.
  bool has(Field field) const { return cells_.contains(field); }
  /// Empty for NULL.
  std::string_view text(Field field) const { return has(field) ? cells_.at(field) : std::string_view(); }
  /// Throws InputError if the cell holds something else.
  std::optional<long long> count(Field field) const;
  std::optional<double> number(Field field) const;
  std::optional<bool> truth(Field field) const;

  /// Throws an InputError that names the record's place.
  [[noreturn]] void fail(const std::string& cause) const;

  Span origin;
  /// What stands between the brackets of a heading such as SYSTEM$CLUSTERING_INFORMATION('orders').
  std::string call_arguments;

 private:
  std::map<Field, std::string> cells_;
};

using RecordSink = std::function<void(Record)>;

/// Both readers skip a command-line client's banners, and take several results in a row.
void read_csv_records(const SourceFile& file, const RecordSink& sink);
/// Every object is a record, at any depth. Throws InputError for broken JSON.
void read_json_records(Span text, const RecordSink& sink);

/// Whether the first line that is not a client's banner begins JSON.
bool looks_like_json(std::string_view text);

}  // namespace mergelint::project
