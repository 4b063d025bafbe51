#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "syntax/outline/host_tokens.hpp"

namespace mergelint::syntax {

/// A call of Delta's or Snowpark's `merge`, as SQL. Its source is a table of which nothing is known.
struct BuiltMerge {
  /// The word `merge`.
  Span call;
  std::shared_ptr<const Fragment> sql;
  /// Why the SQL lacks a part; else empty.
  std::string unreadable;
};

/// A call counts only if it has a clause such as `whenMatchedUpdate`, which pandas' `merge` never has.
std::vector<BuiltMerge> built_merges(std::span<const HostToken> tokens);

}  // namespace mergelint::syntax
