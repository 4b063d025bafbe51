#pragma once

#include <array>
#include <bit>
#include <initializer_list>
#include <stdexcept>

#include "dialect/dialect_set.hpp"

namespace mergelint {

inline constexpr size_t dialect_count = std::popcount(dialect_set::all);

/// Facts for each engine. It fails to compile unless each engine is in just one row. A row lists its engines and never
/// says `all`, so that a new engine is in none.
template <class Facts>
class DialectTable {
 public:
  struct Row {
    dialect_set::Set dialects;
    Facts facts;
  };

  consteval DialectTable(std::initializer_list<Row> rows) {
    for (size_t i = 0; i < dialect_count; ++i) {
      int count = 0;
      for (const Row& row : rows) {
        if (!dialect_set::contains(row.dialects, static_cast<Dialect>(i))) continue;
        facts_[i] = row.facts;
        ++count;
      }
      if (count != 1) throw std::logic_error("each engine needs one row in this table");
    }
  }

  const Facts& operator[](Dialect dialect) const { return facts_[static_cast<size_t>(dialect)]; }

 private:
  std::array<Facts, dialect_count> facts_{};
};

}  // namespace mergelint
