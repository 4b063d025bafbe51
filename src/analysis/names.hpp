#pragma once

#include <span>
#include <string>
#include <vector>

#include "plan/statement.hpp"

/// The user's own words for parts of a plan, for messages.
namespace mergelint::analysis {

/// A column's name without its qualifier; any other expression as written, on one line and cut short if long.
std::string name_of(const plan::Statement& statement, const plan::Expr& expr);
std::vector<std::string> names_of(const plan::Statement& statement, std::span<const plan::ExprPtr> exprs);

/// "a", "a and b", "a, b and c", "a, b, c, d and 7 more".
std::string listed(std::span<const std::string> names);

}  // namespace mergelint::analysis
