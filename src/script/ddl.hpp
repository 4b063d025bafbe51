#pragma once

#include <memory>

#include "catalog/catalog.hpp"
#include "syntax/ast/statement.hpp"

/// What each DDL statement makes of a table. The results point into the statement.
namespace mergelint::script {

/// `path` is the new object's completed name; `catalog` holds the names in force before the statement.
struct DdlContext {
  catalog::Path path;
  std::shared_ptr<const catalog::Catalog> catalog;
  Dialect dialect = default_dialect;
};

/// Columns, keys and layout, also through AS, LIKE and CLONE. `contents` is left empty.
catalog::Table define(const ast::CreateTable& create, const DdlContext& context);
catalog::Table define(const ast::CreateView& create, const DdlContext& context);
catalog::Table define(const ast::CreateStream& create, const DdlContext& context);
catalog::Table define(const ast::CreateSequence& create, const DdlContext& context);

/// Takes from a CREATE or ALTER the options that bear on a load. The tree leaves options out.
void read_options(catalog::Table& table, Span statement, Dialect dialect);

/// Applies a change to columns, keys or layout. Rename and Swap move names, which is for the catalog to do.
void alter(catalog::Table& table, const ast::AlterTable::Change& change, Dialect dialect);

}  // namespace mergelint::script
