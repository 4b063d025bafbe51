#pragma once

#include "engine/storage.hpp"

/// The rows of a stream: the table's columns, then METADATA$ACTION, METADATA$ISUPDATE and METADATA$ROW_ID.
namespace mergelint::engine {

/// The net change between two versions, either of which may be null. An update is a DELETE and an INSERT.
Rows net_changes(const TableVersion* from, const TableVersion* to, size_t table_width);

/// The rows that `to` has inserted since `from`, which may be null.
Counted<RowRef> inserted_rows(const TableVersion* from, const TableVersion& to);

inline constexpr size_t stream_metadata_columns = 3;

}  // namespace mergelint::engine
