#pragma once

#include "catalog/path.hpp"
#include "syntax/outline/settings.hpp"

namespace mergelint::ast {
struct Use;
}

/// What chooses the database and schema of the names that follow.
namespace mergelint::script {

void apply(const ast::Use& use, catalog::SearchPath& search_path, Dialect dialect);
void apply(const syntax::SearchPathSetting& setting, catalog::SearchPath& search_path);

/// Applies CREATE SCHEMA or CREATE DATABASE, where the engine then enters it. False for any other SQL.
bool apply_creation(Span sql, catalog::SearchPath& search_path, Dialect dialect);

/// The search path of the body of the view, procedure or task of that name.
void enter_body(catalog::Path name, catalog::SearchPath& search_path, Dialect dialect);
/// The same, with what the routine's header sets.
void enter_routine(const syntax::Scope& routine, catalog::SearchPath& search_path, Dialect dialect);

}  // namespace mergelint::script
