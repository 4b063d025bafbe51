#pragma once

#include "catalog/path.hpp"
#include "syntax/outline.hpp"

namespace mergelint::ast {
struct Use;
}

/// What chooses the database and schema of the names that follow.
namespace mergelint::script {

void apply(const ast::Use& use, catalog::SearchPath& search_path, Dialect dialect);

/// Applies a setting such as `search_path` or CURRENT_SCHEMA, in a statement or a routine's header. False if the SQL
/// has none.
bool apply_setting(Span sql, catalog::SearchPath& search_path, Dialect dialect);

/// The search path with which the body of a procedure or task starts.
void enter_routine(const syntax::Scope& routine, catalog::SearchPath& search_path, Dialect dialect);

}  // namespace mergelint::script
