#pragma once

#include <string>
#include <vector>

#include "analysis/conditions.hpp"
#include "lint/rule.hpp"

/// SQL for fixes and their help, in the MERGE's own names and its engine's syntax.
namespace mergelint::lint {

/// As written, on one line and cut short if long: for messages.
std::string excerpt(Span span);

/// A qualified reference to a column of the target.
std::string target_column_sql(const Context& context, size_t column);

/// A value over the source that can stand as an operand. Empty if it has no text that could be copied.
std::string operand_sql(const Context& context, const plan::Expr& value);

/// The bound, which is no `<>`, said of another subject.
std::string bound_sql(std::string_view subject, const analysis::Bound& bound);

/// True where the two operands differ, NULL being a value like any other.
std::string differs_sql(const Context& context, std::string_view a, std::string_view b);

/// Makes a written `a = b` or `a <> b` treat NULL as a value. Empty for any other spelling.
std::vector<Replacement> make_null_safe(const Context& context, const plan::Expr& comparison);

/// A condition that is true where the written ones are not all true.
std::string not_true_sql(const Context& context, const std::vector<plan::ExprPtr>& conditions);

/// Adds a condition to a clause's guard. Empty where the engine has no guards.
std::vector<Replacement> guard_with(const Context& context, size_t clause, std::string_view condition);

}  // namespace mergelint::lint
