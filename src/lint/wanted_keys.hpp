#pragma once

#include <string>
#include <vector>

#include "lint/rule.hpp"

namespace mergelint::lint {

/// Columns of one table that the source would have to be unique on.
struct WantedKey {
  const catalog::Table* table = nullptr;
  /// As SQL.
  std::vector<std::string> columns;

  /// What a probe's result calls it.
  std::string subject() const;
};

/// The keys to declare, so that the source is unique on the key that ON compares. A few at most.
std::vector<WantedKey> wanted_keys(const Context& context);

}  // namespace mergelint::lint
