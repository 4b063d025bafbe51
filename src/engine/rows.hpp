#pragma once

#include <span>
#include <vector>

#include "value/budget.hpp"
#include "value/value.hpp"

namespace mergelint::engine {

using Row = std::span<const Value>;

/// Rows of one width, in one block of memory. Adding a row invalidates the spans of the others.
class Rows {
 public:
  Rows() = default;
  explicit Rows(size_t width) : width_(width) {}
  /// Rows of NULLs, to be filled in.
  Rows(size_t width, size_t size) : cells_(width * size), width_(width), size_(size) {}

  size_t width() const { return width_; }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Row operator[](size_t row) const { return {cells_.data() + row * width_, width_}; }
  std::span<Value> edit(size_t row) { return {cells_.data() + row * width_, width_}; }

  /// Adds a row of NULLs, to be filled in.
  std::span<Value> add() {
    cells_.resize(cells_.size() + width_);
    return edit(size_++);
  }
  /// `row` must not be one of these rows.
  void add(Row row) {
    cells_.insert(cells_.end(), row.begin(), row.end());
    ++size_;
  }
  void reserve(size_t rows) { cells_.reserve(rows * width_); }
  /// Drops the rows and keeps the memory.
  void reset(size_t width) {
    cells_.clear();
    width_ = width;
    size_ = 0;
  }

 private:
  Counted<Value> cells_;
  size_t width_ = 0;
  size_t size_ = 0;
};

inline bool is_less(const Value& a, const Value& b) { return compare(a, b) < 0; }

/// A total order, in which NULLs are equal.
int compare_rows(Row a, Row b);
uint64_t hash_row(Row row);
bool same_rows_in_order(const Rows& a, const Rows& b);
/// The same rows, each as often, in any order.
bool same_rows(const Rows& a, const Rows& b);

}  // namespace mergelint::engine
