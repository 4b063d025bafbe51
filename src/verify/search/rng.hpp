#pragma once

#include <cstddef>
#include <cstdint>

#include "value/function.hpp"

namespace mergelint::verify {

/// Seeded choices that are the same on every machine.
class Rng {
 public:
  explicit Rng(uint64_t seed = 0) : entropy_(seed) {}

  /// `count` is not zero.
  size_t below(size_t count) { return static_cast<size_t>(entropy_.next() % count); }
  bool chance(size_t percent) { return below(100) < percent; }
  template <class Items>
  const auto& pick(const Items& items) {
    return items[below(items.size())];
  }

 private:
  Entropy entropy_;
};

}  // namespace mergelint::verify
