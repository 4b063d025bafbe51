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

/// Applies CREATE SCHEMA or CREATE DATABASE, where the engine then enters it. False for any other SQL.
bool apply_creation(Span sql, catalog::SearchPath& search_path, Dialect dialect);

/// The search path of the body of the view, procedure or task of that name.
void enter_body(catalog::Path name, catalog::SearchPath& search_path, Dialect dialect);
/// The same, with what the routine's header sets.
void enter_routine(const syntax::Scope& routine, catalog::SearchPath& search_path, Dialect dialect);

}  // namespace mergelint::script
