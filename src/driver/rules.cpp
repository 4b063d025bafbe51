#include "driver/rules.hpp"

#include "lint/rule.hpp"
#include "project/spelling.hpp"
#include "text/ascii.hpp"
#include "text/ranges.hpp"

namespace mergelint::driver {

std::vector<std::string_view> rule_names() {
  return transformed(all_rules(), [](const ListedRule& listed) { return listed.rule.name; });
}

const ListedRule* find_rule(std::string_view name) {
  for (const ListedRule& listed : all_rules()) {
    if (equals_ignoring_case(listed.rule.name, name)) return &listed;
  }
  return nullptr;
}

const ListedRule& require_rule(std::string_view name) {
  if (const ListedRule* listed = find_rule(name)) return *listed;
  throw InputError(project::unknown_name("rule", name, rule_names()));
}

}  // namespace mergelint::driver
