#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <tuple>
#include <vector>

#include "catalog/table.hpp"
#include "dialect/dialect.hpp"

namespace mergelint::ast {
struct Statement;
}

namespace mergelint::script {

/// The definitions that were followed to work a table out.
struct Derivation {
  /// The longest chain of them.
  size_t height = 0;
  /// False where a circle or the limit on depth cut a chain: the table then depends on which name was asked for first.
  bool complete = true;

  void add(const Derivation& other) {
    height = std::max(height, other.height);
    complete = complete && other.complete;
  }
};

struct DerivedTable {
  catalog::TablePtr table;
  Derivation derivation;
};

/// Tables that are the same for every reader: the result of a CREATE TABLE, or of the first so many migrations. No lock
/// is held while one is computed, since that may need any other. Safe to share between threads.
class ReplayCache {
 public:
  /// A script and one of its statements, or a history and a number of its events; and the reader's dialect.
  using Key = std::tuple<const void*, size_t, Dialect>;

  /// Null if it is not known yet.
  const DerivedTable* find(const Key& key) const {
    const std::lock_guard lock(mutex_);
    const auto found = tables_.find(key);
    return found != tables_.end() ? &found->second : nullptr;
  }

  void add(const Key& key, DerivedTable table) const {
    const std::lock_guard lock(mutex_);
    tables_.emplace(key, std::move(table));
  }

  /// For a tree that tables point into.
  void keep_alive(std::shared_ptr<const ast::Statement> tree) const {
    const std::lock_guard lock(mutex_);
    trees_.push_back(std::move(tree));
  }

 private:
  mutable std::mutex mutex_;
  mutable std::map<Key, DerivedTable> tables_;
  mutable std::vector<std::shared_ptr<const ast::Statement>> trees_;
};

}  // namespace mergelint::script
