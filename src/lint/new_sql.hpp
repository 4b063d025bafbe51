#pragma once

#include <string>
#include <vector>

#include "analysis/conditions.hpp"
#include "lint/spelling.hpp"

/// SQL for fixes and their help, in the MERGE's own names and its engine's syntax.
namespace mergelint::lint {

/// As written, on one line and cut short if long: for messages.
std::string excerpt(Span span);

/// Whether all that it copies is a file's own text. A fix must not write down what a template expanded to.
bool copies_file_text(const Context& context, const ast::Expr& sql);

/// Whether it holds a parameter such as `?`. To copy or drop that would shift the arguments.
bool has_positional_parameter(const Context& context, const plan::Expr& value);

/// A value over the source, for another place in the MERGE. Null if it has no text that could be copied.
ast::ExprPtr operand_sql(const Context& context, const plan::Expr& value);

/// The bound, which is no `<>`, said of another subject. Null if a value of it has no text.
ast::ExprPtr bound_sql(const Context& context, const ast::ExprPtr& subject, const analysis::Bound& bound);

/// Makes a written `a = b` or `a <> b` treat NULL as a value. Empty for any other spelling.
std::vector<Replacement> make_null_safe(const Context& context, const plan::Expr& comparison);

/// A condition that is true where the written ones are not all true.
ast::ExprPtr not_true_sql(const Context& context, const std::vector<plan::ExprPtr>& conditions);

/// Adds a condition to a clause's guard. Empty for null, for an expansion, and where the engine has no guards.
std::vector<Replacement> guard_with(const Context& context, size_t clause, const ast::ExprPtr& condition);

}  // namespace mergelint::lint
