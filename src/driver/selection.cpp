#include "driver/selection.hpp"

#include <algorithm>

#include "driver/rules.hpp"
#include "lint/rule.hpp"
#include "project/document.hpp"
#include "text/ascii.hpp"
#include "text/ranges.hpp"

namespace mergelint::driver {
namespace {

using lint::Severity;

bool names(const std::vector<std::string>& list, std::string_view rule) {
  return std::ranges::any_of(list, [&](const std::string& name) { return equals_ignoring_case(trim(name), rule); });
}

std::optional<Severity> level_in(const project::Config::Levels& levels, std::string_view rule) {
  const auto found = levels.find(rule);
  return found != levels.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace

std::vector<ActiveRule> active_rules(const RuleFilter& filter, const project::Document& document) {
  const project::Config::Levels overridden = document.config().overridden_levels(document.location());
  std::vector<ActiveRule> active;
  for (const ListedRule& listed : all_rules()) {
    const std::string_view name = listed.rule.name;
    const bool selected = names(filter.select, name);
    if (names(filter.ignore, name) || (!filter.select.empty() && !selected)) continue;
    std::optional<Severity> level = level_in(document.config().levels, name);
    if (selected && level == Severity::Off) level.reset();
    if (const auto for_path = level_in(overridden, name)) level = for_path;
    const bool runs = level ? level != Severity::Off : selected || listed.rule.level != Severity::Off;
    if (runs) active.push_back({&listed.rule, level});
  }
  return active;
}

void validate(const RuleFilter& filter) {
  for (const std::string& name : filter.select) require_rule(trim(name));
  for (const std::string& name : filter.ignore) require_rule(trim(name));
}

const ActiveRule* find_active(const std::vector<ActiveRule>& rules, std::string_view name) {
  return find_or_null(rules, [&](const ActiveRule& each) { return each.rule->name == name; });
}

}  // namespace mergelint::driver
