#pragma once

#include <optional>
#include <vector>

#include "plan/statement.hpp"

namespace mergelint::analysis {

/// A comparison in a guard that lets a clause act where the target's value differs from the source's.
struct ChangeTest {
  /// `<>` or IS DISTINCT FROM; under NOT, their opposites.
  plan::ExprPtr comparison;
  plan::ExprPtr target;
  plan::ExprPtr source;
};

/// Those that stand under nothing but AND, OR and NOT, in the order written. None for null.
std::vector<ChangeTest> change_tests(const plan::ExprPtr& condition, const plan::Merge& merge);

/// The index of the target's column, if the expression reads just one.
std::optional<size_t> only_target_column(const plan::Expr& expr, const plan::Merge& merge);

}  // namespace mergelint::analysis
