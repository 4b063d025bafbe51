#pragma once

#include <string_view>
#include <vector>

#include "lint/finding.hpp"

namespace mergelint::script {
class Script;
}

namespace mergelint::driver {

/// One rule of one `mergelint: ignore` or `noqa` comment.
struct Ignore {
  /// Empty for every rule.
  std::string_view rule;
  Span comment;
  /// It stands on a line of its own, and so covers a statement and not that line.
  bool for_statement = false;
  /// A bare `noqa`, which may be meant for another tool.
  bool shared = false;
};

struct Directives {
  std::vector<Ignore> ignores;
  /// The findings of the rule invalid-directive.
  std::vector<lint::Finding> faults;
};

Directives read_directives(const script::Script& script);

}  // namespace mergelint::driver
