#include "engine/database.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "engine/stream.hpp"
#include "text/error.hpp"
#include "text/ranges.hpp"

namespace mergelint::engine {
namespace {

/// The table's position in the sorted list, or where it would be inserted.
template <class Tables>
auto place_of(Tables& tables, std::string_view id) {
  return std::ranges::lower_bound(tables, id, {}, [](const VersionPtr& each) { return std::string_view(each->id); });
}

template <class Items>
auto* find_by_id(Items& items, std::string_view id) {
  return find_or_null(items, [&](const auto& item) { return item.id == id; });
}

VersionPtr version_of(std::string_view id, const Rows& rows, RowId first_id, size_t partition_rows) {
  auto version = std::make_shared<TableVersion>(TableVersion{std::string(id), rows.width(), {}, first_id});
  version->append(rows, partition_rows);
  return version;
}

void require_width(const VersionPtr& version, size_t width, const catalog::Table& table) {
  if (!version || version->partitions.empty() || version->width == width) return;
  throw SqlError(ErrorCode::Unsupported, fmt::format("the columns of {} changed after it was filled", table.name));
}

}  // namespace

VersionPtr Database::find(std::string_view id) const {
  spend(4 * static_cast<uint64_t>(std::bit_width(tables_.size())));
  const auto found = place_of(tables_, id);
  return found == tables_.end() || (*found)->id != id ? nullptr : *found;
}

Rows Database::rows(std::string_view id) const {
  const VersionPtr version = find(id);
  return version ? version->rows() : Rows();
}

void Database::load(std::string_view id, const Rows& rows, size_t partition_rows) {
  const VersionPtr old = find(id);
  put(version_of(id, rows, old ? old->next_row_id : 0, partition_rows));
}

void Database::put(VersionPtr version) {
  const auto slot = place_of(tables_, version->id);
  const bool is_new = slot == tables_.end() || (*slot)->id != version->id;
  for (Stream& stream : streams_) {
    if (!stream.append_only || stream.table_id != version->id) continue;
    append_partitions(stream.appended.partitions, inserted_rows(is_new ? nullptr : slot->get(), *version),
                      version->width, default_partition_rows);
  }
  if (is_new) {
    tables_.insert(slot, std::move(version));
  } else {
    *slot = std::move(version);
  }
}

void Database::drop(std::string_view id) {
  std::erase_if(tables_, [&](const VersionPtr& version) { return version->id == id; });
  std::erase_if(streams_, [&](const Stream& stream) { return stream.id == id; });
  drawn_.erase(std::string(id));
  for (Stream& stream : streams_) {
    if (stream.table_id == id) stream.table_id.clear();
  }
}

void Database::rename(std::string_view from, std::string_view to) {
  if (const VersionPtr old = find(from)) {
    auto renamed = std::make_shared<TableVersion>(*old);
    renamed->id = to;
    tables_.erase(place_of(tables_, from));
    tables_.insert(place_of(tables_, to), std::move(renamed));
  }
  for (Stream& stream : streams_) {
    if (stream.table_id == from) stream.table_id = to;
  }
}

void Database::open_stream(const catalog::Table& stream) {
  drop(stream.id);
  const std::string& table_id = stream.stream_of->id;
  streams_.push_back({stream.id, table_id, stream.append_only, find(table_id), stream.show_initial_rows, {}});
}

VersionPtr Database::read(const catalog::Table& table) const {
  const bool is_stream = table.kind == catalog::Table::Kind::Stream;
  // All through a transaction, a stream shows what it held at the start.
  const Database& seen = is_stream && start_ ? *start_ : *this;
  const Stream* stream = is_stream ? find_by_id(seen.streams_, table.id) : nullptr;
  if (!stream) {
    VersionPtr version = seen.find(table.id);
    require_width(version, table.columns.size(), table);
    return version;
  }
  if (stream->table_id.empty()) {
    throw SqlError(ErrorCode::Invalid,
                   fmt::format("stream {} is stale: its table was dropped or replaced", table.name));
  }
  const size_t width = table.columns.size() - stream_metadata_columns;
  const VersionPtr current = seen.find(stream->table_id);
  require_width(stream->offset, width, table);
  require_width(current, width, table);
  const Rows changes = stream->shows_initial_rows ? net_changes(nullptr, stream->offset.get(), width)
                       : stream->append_only      ? net_changes(nullptr, &stream->appended, width)
                                                  : net_changes(stream->offset.get(), current.get(), width);
  return version_of(table.id, changes, 0, default_partition_rows);
}

void Database::consume(const std::string& stream_id) {
  if (!start_) {
    advance(stream_id, *this);
  } else if (std::ranges::find(consumed_, stream_id) == consumed_.end()) {
    consumed_.push_back(stream_id);
  }
}

void Database::advance(const std::string& stream_id, const Database& seen) {
  Stream* stream = find_by_id(streams_, stream_id);
  const Stream* as_read = find_by_id(seen.streams_, stream_id);
  if (!stream || !as_read) {
    if (const VersionPtr loaded = find(stream_id)) load(stream_id, Rows(loaded->width));
  } else if (stream->shows_initial_rows) {
    stream->shows_initial_rows = false;
  } else {
    stream->offset = seen.find(stream->table_id);
    // A stream that was replaced since it was read may hold fewer.
    std::vector<StoredPartition>& appended = stream->appended.partitions;
    const ptrdiff_t consumed = std::min(std::ssize(appended), std::ssize(as_read->appended.partitions));
    appended.erase(appended.begin(), appended.begin() + consumed);
  }
}

int64_t Database::drawn(std::string_view sequence) const {
  const auto found = drawn_.find(sequence);
  return found != drawn_.end() ? found->second : 0;
}

void Database::begin() {
  if (!start_) start_ = std::make_shared<const Database>(*this);
}

void Database::commit() {
  const std::shared_ptr<const Database> start = std::exchange(start_, nullptr);
  for (const std::string& stream_id : std::exchange(consumed_, {})) advance(stream_id, *start);
}

void Database::rollback() {
  const std::shared_ptr<const Database> start = std::exchange(start_, nullptr);
  if (!start) return;
  tables_ = start->tables_;
  streams_ = start->streams_;
  consumed_.clear();
}

}  // namespace mergelint::engine
