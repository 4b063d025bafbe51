#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "value/budget.hpp"
#include "value/value.hpp"

namespace mergelint::engine {

/// A Bloom filter, fast enough to test every row of a column. It handles integers, dates, timestamps and texts compared
/// by bytes; once it is given anything else, every value passes.
class BloomFilter {
 public:
  void reset(size_t expected_values);
  void add(const Value& value);

  /// Takes out of `rows` those whose value in `column` equals none that was added.
  void sift(std::span<const Value> column, std::vector<uint32_t>& rows) const;

 private:
  uint64_t position_of(const Value& value) const;

  Counted<uint64_t> bits_;
  unsigned shift_ = 0;
  /// The kind of all the values added; Unknown before the first, and Other once it cannot filter.
  TypeKind kind_ = TypeKind::Unknown;
};

}  // namespace mergelint::engine
