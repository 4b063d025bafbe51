#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "catalog/catalog.hpp"
#include "plan/statement.hpp"

namespace mergelint::ast {
struct Relation;
struct Statement;
}  // namespace mergelint::ast

namespace mergelint::plan {

/// A table, query or function in FROM or USING, and the node that gives its rows.
struct FromItem {
  RelPtr rel;
  const ast::Relation* syntax = nullptr;
};

struct BindRequest {
  /// A MERGE, query, INSERT, UPDATE, DELETE, SET, or TRUNCATE of one table. The plan points into it.
  const ast::Statement* statement = nullptr;
  const catalog::Catalog* catalog = nullptr;
  Dialect dialect = default_dialect;
  /// Whether to expand snapshots: tables that one earlier query filled (Table::contents), read as that query.
  bool read_snapshots = true;
  /// With a CREATE TABLE ... AS, the table that it makes: the result is the INSERT that fills it.
  catalog::TablePtr created;
  /// Stands in for `statement`: the query of a view, say.
  const ast::Query* query = nullptr;
  /// Whether to guess missing types. That takes more passes, and only running the plan needs it. Set it on the first.
  bool guesses_types = true;
  /// The dialect of the tables' defaults, checks and computed columns, where it is not the statement's.
  std::optional<Dialect> ddl_dialect;
  /// Values to read in place of these variables, by plan::Parameter::name. May be null.
  const std::map<std::string, ExprPtr>* variables = nullptr;
  /// Filled unless it is null.
  std::vector<FromItem>* from_items = nullptr;
};

/// Resolves names and types. A mistake in the SQL is a Problem of the result, and binding goes on; only a statement
/// past a limit throws SqlError. A view is read as its query, unless a key is declared for it.
Statement bind(const BindRequest& request);

/// Binds several statements that are to run on the same data: a table has the same columns and types in all of them.
std::vector<Statement> bind_together(std::span<const BindRequest> requests);

/// A query on its own, with no snapshot read.
Statement bind_query(const ast::Query& query, const catalog::Catalog& catalog, Dialect dialect);

/// The INSERT that fills `table` from a query, as CREATE TABLE ... AS does. Without a query, the Insert has no `rows`
/// and its assignments are the defaults: that is for loading rows from elsewhere.
Statement bind_fill(const catalog::TablePtr& table, const ast::Query* query, const catalog::Catalog& catalog,
                    Dialect dialect);

}  // namespace mergelint::plan
