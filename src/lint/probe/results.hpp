#pragma once

#include <span>
#include <string>
#include <vector>

#include "catalog/measurements.hpp"
#include "lint/rule.hpp"

/// Which saved measurements are of which load.
namespace mergelint::lint {

/// The same wherever the load stands and however it is formatted. It changes with the load's words, its search path and
/// the views that it reads.
std::string load_id(const Context& context);
std::string target_id(const Context& context);

/// For Context::shared.
struct ProbeResults {
  explicit ProbeResults(const Context& context);

  /// From any load into this target, and any version of it.
  std::span<const catalog::Measurement> of_target;
  /// Of this load as it now is.
  std::vector<const catalog::Measurement*> current;
  /// Of an earlier version, if there is none of this one; else null.
  const catalog::Measurement* stale = nullptr;

  /// Of several results, the one with the most faults. Null if there is none. An empty subject fits any.
  const catalog::Measurement* find(catalog::Measure measure, std::string_view subject = {}) const;
};

/// That this load's matching rows differ in a column of the target, or hold NULL there; else null. No remedy that
/// takes the column for immutable should then be advised.
const catalog::Measurement* measured_change(const Context& context, size_t column);

}  // namespace mergelint::lint
