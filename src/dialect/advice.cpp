#include "dialect/advice.hpp"

namespace mergelint {

Advice advice(Dialect dialect) {
  switch (dialect) {
    case Dialect::Snowflake:
    case Dialect::Trino:
    case Dialect::DuckDb: return {.join_columns = true, .ranges_of_all_columns = true};
    case Dialect::Databricks:
    case Dialect::Redshift: return {.ranges_of_all_columns = true};
    case Dialect::BigQuery: return {.script_variables = true};
    case Dialect::SqlServer: return {.reads_spelled_null_safe_join = true};
    case Dialect::Lance:
    case Dialect::Postgres:
    case Dialect::Oracle: break;
  }
  return {};
}

}  // namespace mergelint
