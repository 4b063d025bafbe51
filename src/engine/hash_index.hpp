#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/rows.hpp"

namespace mergelint::engine {

/// The budget cost of one random access among so many items: more once they outgrow the processor's cache.
constexpr uint64_t probe_cost(size_t items) { return items < 50'000 ? 4 : 64; }

/// Finds items by their hashes. Items are numbered from 0 as they are added.
class HashIndex {
 public:
  static constexpr uint32_t none = UINT32_MAX;

  void reset(size_t expected_items = 0);
  void add(uint64_t hash);

  /// The latest item with this hash, and the one before `item`; or `none`.
  uint32_t latest(uint64_t hash) const { return skip_to(hash, heads_[hash >> shift_]); }
  uint32_t before(uint32_t item) const { return skip_to(entries_[item].hash, entries_[item].next); }

 private:
  struct Entry {
    uint64_t hash;
    uint32_t next;
  };

  uint32_t skip_to(uint64_t hash, uint32_t item) const {
    while (item != none && entries_[item].hash != hash) item = entries_[item].next;
    return item;
  }
  void spread_over(size_t items);
  void link(uint32_t item);

  Counted<uint32_t> heads_;
  Counted<Entry> entries_;
  unsigned shift_ = 0;
};

/// Distinct rows, numbered from 0 as they are added. Call reset() first.
class RowSet {
 public:
  void reset(size_t width);
  std::optional<size_t> find(Row row) const { return find(row, hash_row(row)); }

  struct Added {
    size_t index;
    bool is_new;
  };
  Added add(Row row);

  const Rows& rows() const { return rows_; }

 private:
  std::optional<size_t> find(Row row, uint64_t hash) const;

  Rows rows_;
  HashIndex index_;
};

}  // namespace mergelint::engine
