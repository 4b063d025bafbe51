#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

/// Bounds on the work and the memory of running SQL. Both are counted, not measured, so a statement meets them at the
/// same place on every machine. The counts are the thread's: values are made, hashed and compared where no context
/// is at hand.
namespace mergelint {

/// A unit of work is about two nanoseconds. A step is the work on one row or one pair of rows.
inline constexpr uint64_t units_per_step = 16;
inline constexpr uint64_t default_memory_budget = 1'200'000'000;

/// While it lives, spend() and take_memory() throw SqlError(Limit) past its bounds. It replaces an outer one.
class Budget {
 public:
  using Progress = std::function<void(uint64_t steps)>;

  /// `bytes` covers all that the thread holds, earlier tables included. `progress` may be null.
  Budget(uint64_t steps, uint64_t bytes, const Progress* progress = nullptr);
  ~Budget();
  Budget(const Budget&) = delete;
  Budget& operator=(const Budget&) = delete;

  uint64_t steps() const { return (meter.spent - first_) / units_per_step; }
  /// Whether it has thrown.
  bool is_exceeded() const { return exceeded_; }

  static bool is_set() { return meter.current != nullptr; }
  /// Differs between any two budgets of a thread; 0 while none is set.
  static uint64_t current_number() { return is_set() ? meter.current->number_ : 0; }
  /// All the work of this thread so far, under a budget or not.
  static uint64_t units_spent() { return meter.spent; }

 private:
  friend void spend(uint64_t units);
  friend void take_memory(size_t bytes);
  friend void return_memory(size_t bytes) noexcept;

  struct Meter {
    uint64_t spent;
    uint64_t next_check;
    /// Signed, as a value may be freed by another thread than the one that made it.
    int64_t held;
    int64_t most_held;
    uint64_t budgets;
    Budget* current;
  };
  static constinit inline thread_local Meter meter{0, UINT64_MAX, 0, INT64_MAX, 0, nullptr};

  void arm() const;
  void check_work();
  [[noreturn]] void refuse_memory();

  Budget* outer_;
  uint64_t number_;
  uint64_t first_;
  uint64_t steps_;
  int64_t bytes_;
  const Progress* progress_;
  bool exceeded_ = false;
};

inline void spend(uint64_t units) {
  Budget::meter.spent += units;
  if (Budget::meter.spent > Budget::meter.next_check) Budget::meter.current->check_work();
}

/// For reading or writing a text. Most functions have a cost that even a short one pays.
inline void spend_on_text(size_t bytes) {
  spend(8 + 2 * std::min<size_t>(bytes, 16) + (bytes < 256 ? bytes / 4 : bytes));
}

inline void take_memory(size_t bytes) {
  const int64_t held = Budget::meter.held + static_cast<int64_t>(bytes);
  if (held > Budget::meter.most_held) Budget::meter.current->refuse_memory();
  Budget::meter.held = held;
}

inline void return_memory(size_t bytes) noexcept { Budget::meter.held -= static_cast<int64_t>(bytes); }

template <class Item>
struct CountingAllocator {
  using value_type = Item;  // NOLINT(readability-identifier-naming): the standard's name.

  CountingAllocator() = default;
  template <class Other>
  CountingAllocator(const CountingAllocator<Other>& /*other*/) {}

  Item* allocate(size_t count) {
    take_memory(count * sizeof(Item));
    return std::allocator<Item>().allocate(count);
  }
  void deallocate(Item* items, size_t count) noexcept {
    return_memory(count * sizeof(Item));
    std::allocator<Item>().deallocate(items, count);
  }
  bool operator==(const CountingAllocator&) const = default;
};

/// For whatever grows with the number of rows.
template <class Item>
using Counted = std::vector<Item, CountingAllocator<Item>>;

}  // namespace mergelint
