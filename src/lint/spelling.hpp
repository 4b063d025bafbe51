#pragma once

#include <functional>
#include <string>

#include "lint/rule.hpp"
#include "syntax/print/build.hpp"

/// Parts of a bound MERGE as SQL that can stand anywhere in it, spelled as the statement spells them.
namespace mergelint::lint {

/// Without a qualifier.
std::string spell_column(const Context& context, plan::ColumnId id);
std::string spell_target_column(const Context& context, size_t column);

/// A qualified reference to a column of the target.
ast::ExprPtr target_column_sql(const Context& context, size_t column);

/// An expression as it is written. Null if it has no text.
ast::ExprPtr written_sql(const Context& context, const plan::Expr& expr);

/// The same with something else for each column that it reads. Null where that is null, and if it has a subquery.
ast::ExprPtr with_columns(const Context& context, const plan::Expr& expr,
                          const std::function<ast::ExprPtr(const plan::Expr& column)>& replacement);

/// An expression over the target's and the source's columns, each with its qualifier. It may come from DDL. Null if it
/// has no text of its own, or reads a source that has no name.
ast::ExprPtr qualified_sql(const Context& context, const plan::Expr& expr);

/// On one line, and fit to follow AND: for messages. Empty for null.
std::string sql_text(const Context& context, const ast::ExprPtr& sql);

/// The target as the statement names it.
std::string target_name(const Context& context);

/// "dock_id and day", for messages.
std::string listed_names(const Context& context, std::span<const plan::ExprPtr> values);

}  // namespace mergelint::lint
