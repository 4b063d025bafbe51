#pragma once

#include <string>
#include <vector>

#include "engine/session.hpp"
#include "script/timeline.hpp"
#include "support/sql.hpp"
#include "verify/compare/compare.hpp"

namespace mergelint::test {

/// A script whose last statements are bound.
class Bound {
 public:
  explicit Bound(std::string text, Dialect dialect = Dialect::Snowflake);

  /// The last statement.
  const plan::Statement& merge() const { return statements_.back(); }
  /// Its statements from the first that is no DDL on, bound together.
  const std::vector<plan::Statement>& statements() const { return statements_; }

 private:
  script::Script script_;
  script::Timeline timeline_;
  std::vector<plan::Statement> statements_;
};

/// Compares one statement with one or more, after the DDL.
verify::Comparison compare_sql(const std::string& ddl, const std::string& before, const std::string& after,
                               Dialect dialect = Dialect::Snowflake, const verify::CompareOptions& options = {});

/// Runs a script on an empty database, to its first failure. Gives the last result.
engine::Result run_sql(const std::string& text, Dialect dialect = Dialect::Snowflake);

}  // namespace mergelint::test
