#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace mergelint::lint {
struct Rule;
}

namespace mergelint::driver {

struct ListedRule {
  const lint::Rule& rule;
  /// Its rule.md.
  std::string_view page;
};

/// One for each folder under rules/, sorted by name. The build writes this list.
std::span<const ListedRule> all_rules();

std::vector<std::string_view> rule_names();
/// Null if there is none.
const ListedRule* find_rule(std::string_view name);
/// Throws InputError, with the nearest name.
const ListedRule& require_rule(std::string_view name);

}  // namespace mergelint::driver
