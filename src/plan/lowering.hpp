#pragma once

#include <vector>

#include "dialect/dialect.hpp"
#include "syntax/ast/statement.hpp"

namespace mergelint::plan {

/// Turns an UPDATE ... FROM, or an INSERT with any DELETE before it, into an ast::Merge. `deletion` may be null. Throws
/// SqlError where no MERGE does the same.
void lower(ast::Statement& statement, const ast::Statement* deletion, Span keyword, Dialect dialect);

/// SQL Server's UPDATE and DELETE may name their target again in FROM. An alias there that is the target's name
/// counts in any dialect, since it can mean nothing else.
struct RepeatedTarget {
  /// Null where FROM does not.
  const ast::Relation* target = nullptr;
  /// Whether the joins are all inner, so that FROM is the product of `tables` under `conditions`.
  bool is_plain = false;
  std::vector<const ast::Relation*> tables;
  std::vector<ast::ExprPtr> conditions;
};
RepeatedTarget repeated_target(const ast::Relation& target, const ast::RelationPtr& from, Dialect dialect);

}  // namespace mergelint::plan
