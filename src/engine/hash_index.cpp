#include "engine/hash_index.hpp"

#include <algorithm>
#include <bit>

namespace mergelint::engine {

void HashIndex::reset(size_t expected_items) {
  entries_.clear();
  entries_.reserve(expected_items);
  spread_over(expected_items);
}

void HashIndex::add(uint64_t hash) {
  if (entries_.size() == heads_.size()) spread_over(2 * entries_.size());
  entries_.push_back({hash, none});
  link(static_cast<uint32_t>(entries_.size() - 1));
}

void HashIndex::spread_over(size_t items) {
  heads_.assign(std::bit_ceil(2 * std::max<size_t>(items, 8)), none);
  shift_ = 64U - static_cast<unsigned>(std::countr_zero(heads_.size()));
  for (uint32_t item = 0; item < entries_.size(); ++item) link(item);
}

void HashIndex::link(uint32_t item) {
  uint32_t& head = heads_[entries_[item].hash >> shift_];
  entries_[item].next = head;
  head = item;
}

void RowSet::reset(size_t width) {
  rows_.reset(width);
  index_.reset();
}

std::optional<size_t> RowSet::find(Row row, uint64_t hash) const {
  // Charge four cache misses: the bucket, the entry, the row, and the caller's data for the row.
  spend(4 * (probe_cost(rows_.size()) + row.size()));
  for (uint32_t item = index_.latest(hash); item != HashIndex::none; item = index_.before(item)) {
    if (compare_rows(rows_[item], row) == 0) return item;
    // Numbers that differ only past the digits of a double share a hash, so this chain can be long.
    spend(6 + 2 * row.size());
  }
  return std::nullopt;
}

RowSet::Added RowSet::add(Row row) {
  const uint64_t hash = hash_row(row);
  if (const auto found = find(row, hash)) return {*found, false};
  rows_.add(row);
  index_.add(hash);
  return {rows_.size() - 1, true};
}

}  // namespace mergelint::engine
