#include "dialect/dbt_adapter.hpp"

namespace mergelint {

DbtAdapter dbt_adapter(Dialect dialect) {
  switch (dialect) {
    case Dialect::Snowflake:
      return {.type = "snowflake", .merges_by_default = true, .all_columns = DbtAdapter::AllColumns::AllByName};
    case Dialect::Trino:
    case Dialect::Lance: return {.type = "trino"};
    case Dialect::Databricks:
      return {.type = "databricks", .merges_by_default = true, .key_comparison = "<=>", .text_type = "STRING"};
    case Dialect::BigQuery: return {.type = "bigquery", .merges_by_default = true, .text_type = "STRING"};
    case Dialect::Postgres: return {.type = "postgres"};
    case Dialect::DuckDb: return {.type = "duckdb", .all_columns = DbtAdapter::AllColumns::ByName};
    case Dialect::SqlServer: return {.type = "sqlserver", .text_type = "VARCHAR(8000)"};
    case Dialect::Oracle: return {.type = "oracle", .merges_by_default = true, .text_type = "VARCHAR2(4000)"};
    case Dialect::Redshift: return {.type = "redshift"};
  }
  return {};
}

}  // namespace mergelint
