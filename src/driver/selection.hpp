#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lint/finding.hpp"

namespace mergelint::lint {
struct Rule;
}
namespace mergelint::project {
class Document;
}

namespace mergelint::driver {

/// --select and --ignore.
struct RuleFilter {
  std::vector<std::string> select;
  std::vector<std::string> ignore;
};

struct ActiveRule {
  const lint::Rule* rule = nullptr;
  /// The level that the configuration gives all its findings.
  std::optional<lint::Severity> level;
};

/// The rules that run on one file. --select turns on a rule that is off, unless an override turns it off for this
/// path.
std::vector<ActiveRule> active_rules(const RuleFilter& filter, const project::Document& document);
/// Throws InputError for a name that no rule has.
void validate(const RuleFilter& filter);

/// Null if it does not run.
const ActiveRule* find_active(const std::vector<ActiveRule>& rules, std::string_view name);

}  // namespace mergelint::driver
