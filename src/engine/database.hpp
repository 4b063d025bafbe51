#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "catalog/table.hpp"
#include "engine/storage.hpp"

namespace mergelint::engine {

/// The rows of every table, the offsets of streams and the state of sequences, by catalog::Table::id. A copy shares
/// all rows with the original and is independent of it.
class Database {
 public:
  /// Null if the table was never loaded or written. Statements read such a table as empty.
  VersionPtr find(std::string_view id) const;
  /// In the order of their ids.
  const std::vector<VersionPtr>& tables() const { return tables_; }
  /// No rows, and no width, where find() gives null.
  Rows rows(std::string_view id) const;

  /// Replaces the table's rows, keeping their order. They must have the bound table's columns and types. Rows loaded
  /// under a stream's id stand for its changes, and are gone once it is consumed.
  void load(std::string_view id, const Rows& rows, size_t partition_rows = default_partition_rows);
  /// Makes `version` current. Its rows from the old version's `next_row_id` on count as inserted.
  void put(VersionPtr version);
  /// Forgets a table, stream or sequence.
  void drop(std::string_view id);
  /// Streams follow their table.
  void rename(std::string_view from, std::string_view to);

  /// Starts a stream at its table's present version.
  void open_stream(const catalog::Table& stream);
  /// What a scan of the table or stream reads; may be null. Throws SqlError for a stale stream.
  VersionPtr read(const catalog::Table& table) const;
  /// Records that a write has read the stream: its offset moves now, or when the open transaction commits.
  void consume(const std::string& stream_id);

  /// How many values the sequence has given out. A rollback does not take them back.
  int64_t drawn(std::string_view sequence) const;
  void set_drawn(std::string_view sequence, int64_t count) { drawn_[std::string(sequence)] = count; }

  /// Each does nothing where it makes no sense: BEGIN in a transaction, COMMIT or ROLLBACK outside one.
  void begin();
  void commit();
  void rollback();

 private:
  struct Stream {
    std::string id;
    std::string table_id;
    bool append_only = false;
    /// The table at the offset; may be null.
    VersionPtr offset;
    /// The first read gives the rows at the offset, and nothing else.
    bool shows_initial_rows = false;
    /// Of an append-only stream: the rows inserted since the offset, as they were then.
    TableVersion appended;
  };

  void advance(const std::string& stream_id, const Database& seen);

  std::vector<VersionPtr> tables_;
  std::vector<Stream> streams_;
  std::map<std::string, int64_t, std::less<>> drawn_;
  /// The state at BEGIN, and the streams that were consumed since.
  std::shared_ptr<const Database> start_;
  std::vector<std::string> consumed_;
};

}  // namespace mergelint::engine
