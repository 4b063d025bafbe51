#pragma once

#include <optional>
#include <string>

#include "analysis/conditions.hpp"
#include "analysis/layout.hpp"
#include "lint/pruning_fix.hpp"

/// Ways to bound a target on an engine that does not prune by a join.
namespace mergelint::lint {

/// Two values that are equal wherever a target row and a source row match. `target` reads the layout key's column.
struct LayoutMatch {
  analysis::LayoutKey key;
  plan::ExprPtr target;
  plan::ExprPtr source;
  bool null_safe = false;
};

struct Remedy {
  Proposal proposal;
  /// Why the new condition loses no match.
  Finding::Note reason;
  std::string help;
};

/// Why the engine may order the two values differently.
std::optional<Finding::Note> doubt_about_types(const LayoutMatch& match);

/// Whether the bound can be copied into ON. A variable in a view or an earlier statement may have another value here.
bool can_be_copied(const Context& context, const analysis::Bound& bound);

/// Says in ON what `bounds` say of `subject`, a value of the target. `because` tells why they hold.
std::optional<Remedy> repeat_bounds(const Context& context, const plan::Expr& subject,
                                    const std::vector<analysis::Bound>& bounds, std::string_view because);

/// Repeats on the target the constant bounds that the source's filters put on its value.
std::optional<Remedy> carry_filter(const Context& context, const LayoutMatch& match);

/// Makes the MERGE a script that stores its batch, puts the batch's values in variables, and bounds the target by them.
std::optional<Remedy> bound_by_variables(const Context& context, const LayoutMatch& match);

}  // namespace mergelint::lint
