#pragma once

#include <optional>

#include "lint/rule.hpp"

namespace mergelint::rules::lossy_key {

/// A cast in ON that gives one result for keys that differ.
struct LossyCast {
  enum class Kind { ToFloat, DropsFraction, DropsTime, CutsText, ParsesText } kind{};
  plan::ExprPtr cast;
  plan::ExprPtr operand;
};

std::optional<LossyCast> lossy_cast_in(const lint::Context& context, const plan::ExprPtr& key);

/// Two values of varying width that are concatenated without a separator, so that 1 || 11 equals 11 || 1.
struct GluedParts {
  const plan::Expr* concatenation = nullptr;
  plan::ExprPtr first;
  plan::ExprPtr second;
};

/// Looks into hashes and other functions, and into the source's own expressions.
std::optional<GluedParts> glued_parts_in(const lint::Context& context, const plan::Expr& key);

}  // namespace mergelint::rules::lossy_key
