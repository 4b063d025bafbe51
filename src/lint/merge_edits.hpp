#pragma once

#include <vector>

#include "lint/rule.hpp"
#include "syntax/ast/ast.hpp"

/// Edits that need the MERGE's syntax tree, which rules do not read. Each is empty where it cannot be made.
namespace mergelint::lint {

std::vector<Replacement> add_to_on(const Context& context, const ast::Expr& condition);

/// Adds strings to a setting of a dbt model.
std::vector<Replacement> add_to_setting(const syntax::ListSetting& setting, const std::vector<std::string>& items);

/// Whether the source is a table or a query that means the same in a statement of its own.
bool can_hoist_source(const Context& context);

/// Brackets each OR with its nearest neighbours: `a AND b OR c` becomes `a AND (b OR c)`. ON is a written condition.
std::vector<Replacement> bracket_ors_in_on(const Context& context);

/// Adds a column to the select list of a source that is one SELECT without GROUP BY.
std::vector<Replacement> add_source_column(const Context& context, const ast::Expr& column);

/// Makes an UPDATE, or an INSERT with a list of columns, write one more of the target's columns.
std::vector<Replacement> add_assignment(const Context& context, size_t clause, size_t column,
                                        const ast::ExprPtr& value);

}  // namespace mergelint::lint
