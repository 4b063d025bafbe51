#pragma once

#include <span>

#include "analysis/lineage.hpp"

/// Whether two branches of a union can hold the same key. `key` lists positions among their columns.
namespace mergelint::analysis::keys {

/// Whether they cannot, for keys without a NULL: one branch keeps only the keys that some table lacks, and the other
/// only those that it has.
bool exclude_each_other(const plan::Statement& statement, const plan::Rel& a, const plan::Rel& b,
                        std::span<const size_t> key);

enum class Overlap {
  Unlikely,
  Suspected,  ///< Both read one table with a key, under conditions that may or may not keep them apart.
  Feeds,      ///< They copy the key from different tables, which seldom share one.
  Plain,      ///< Both copy it from one table, or one from the target, and no condition seems meant to keep them apart.
};

Overlap likely_overlap(const Lineage& lineage, const plan::Rel& a, const plan::Rel& b, std::span<const size_t> key);

}  // namespace mergelint::analysis::keys
