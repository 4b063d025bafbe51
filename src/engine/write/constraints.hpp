#pragma once

#include "engine/hash_index.hpp"
#include "engine/planner.hpp"
#include "engine/write/change.hpp"

namespace mergelint::engine {

/// The constraints of a target that the engine enforces. A breach throws SqlError.
class Constraints {
 public:
  Constraints(Planner& planner, const plan::Target& target);

  /// NOT NULL and CHECK. Changes the target's registers.
  void check_row(Context& context, Row row) const;
  /// Primary and unique keys, on the table as the whole change leaves it. `old` may be null.
  void check_keys(Context& context, const TableVersion* old, const Change& change);

 private:
  struct Key {
    const catalog::Key* definition = nullptr;
    std::vector<size_t> columns;
  };

  /// Fills `values_`. False if a NULL exempts the row.
  bool read_key(Context& context, const Key& key, const RowRef& row);
  void check_old_rows(Context& context, const Key& key, const TableVersion& old, const Change& change);
  [[noreturn]] void fail(const Key& key, const RowRef& row) const;

  const plan::Target& target_;
  std::vector<size_t> required_;
  std::vector<Key> keys_;
  std::vector<Value> values_;
  RowSet written_;
};

}  // namespace mergelint::engine
