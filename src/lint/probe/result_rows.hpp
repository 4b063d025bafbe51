#pragma once

#include <string>
#include <vector>

#include "catalog/measurements.hpp"
#include "syntax/print/build.hpp"

/// The SELECTs that give the rows of a probe's result. Each aggregates, so it gives its rows whatever the tables hold.
namespace mergelint::lint {

/// What tells a load's rows from those of others.
struct ProbeLabel {
  std::string id;
  std::string file;
  std::string target;
};

struct CountedKey {
  /// The rows are grouped by these.
  build::Exprs values;
  /// Those of them with which a row matches nothing if they are NULL.
  build::Exprs required;
  ast::With with;
  ast::RelationPtr from;
  ast::ExprPtr where;
};

struct ComparedColumn {
  std::string subject;
  ast::ExprPtr stored;
  ast::ExprPtr incoming;
};

struct ComparedTables {
  ast::With with;
  ast::RelationPtr source;
  ast::RelationPtr target;
  ast::ExprPtr on;
};

class ResultRows {
 public:
  ResultRows(ProbeLabel label, Dialect dialect) : label_(std::move(label)), dialect_(dialect) {}

  ast::QueryPtr size(ast::RelationPtr table) const;
  ast::QueryPtr order(catalog::Measure measure, const std::string& subject, const std::string& table,
                      const std::string& column) const;
  ast::QueryPtr keys(catalog::Measure measure, const std::string& subject, const CountedKey& key) const;
  /// A row for each column, from one join.
  ast::QueryPtr columns(const ComparedTables& tables, const std::vector<ComparedColumn>& compared) const;

 private:
  struct Figures {
    ast::ExprPtr rows, repeated_keys, most_copies, differing_rows, null_rows, clustering;
  };
  ast::QueryPtr row(catalog::Measure measure, const ast::ExprPtr& subject, const Figures& figures,
                    ast::RelationPtr from) const;
  ast::ExprPtr count(const ast::ExprPtr& condition = nullptr) const;

  ProbeLabel label_;
  Dialect dialect_;
};

/// The whole query, with its columns named and typed. `with` has the CTEs that the engine takes nowhere else.
std::string probe_sql(std::vector<ast::QueryPtr> rows, ast::With with, Dialect dialect);

}  // namespace mergelint::lint
