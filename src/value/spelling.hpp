#pragma once

#include <array>
#include <span>
#include <string_view>

#include "dialect/dialect_set.hpp"

namespace mergelint {

/// What some engines call a function.
struct FunctionSpelling {
  dialect_set::Set dialects = 0;
  /// Separated by commas, the one to write first.
  std::string_view names;
  /// If not -1, the spelling has this meaning only with so many arguments.
  int argument_count = -1;

  std::string_view first_name() const { return names.substr(0, names.find(',')); }
  bool fits(Dialect dialect, size_t arguments) const {
    return dialect_set::contains(dialects, dialect) &&
           (argument_count < 0 || static_cast<size_t>(argument_count) == arguments);
  }
};

/// A list that a constant table can hold. One item too many fails to compile.
template <class Item, size_t Capacity>
class ShortList {
 public:
  constexpr void add(Item item) { items_.at(size_++) = item; }
  constexpr const Item* begin() const { return items_.data(); }
  constexpr const Item* end() const { return items_.data() + size_; }

 private:
  std::array<Item, Capacity> items_{};
  size_t size_ = 0;
};

}  // namespace mergelint
