#include "dialect/advice.hpp"

namespace mergelint {

namespace {

constexpr BatchScript bigquery_batch{.begin = "BEGIN",
                                     .end = "END",
                                     .declare = "DECLARE",
                                     .set = "SET",
                                     .drop_table = "DROP TABLE",
                                     .is_among = "{0} IN UNNEST({1})"};
constexpr BatchScript databricks_batch{.declare = "DECLARE OR REPLACE VARIABLE",
                                       .set = "SET VARIABLE",
                                       .drop_table = "DROP TEMPORARY TABLE",
                                       .is_among = "ARRAY_CONTAINS({1}, {0})",
                                       .needs = "a temporary table needs a SQL warehouse, or runtime 18.1 or later"};

}  // namespace

Advice advice(Dialect dialect) {
  switch (dialect) {
    case Dialect::Snowflake:
      return {.join_columns = true, .ranges_of_all_columns = true, .needs_layout = true, .has_natural_order = true};
    case Dialect::Trino:
    case Dialect::DuckDb: return {.join_columns = true, .ranges_of_all_columns = true};
    case Dialect::Databricks:
      return {.ranges_of_all_columns = true, .batch_script = &databricks_batch, .needs_layout = true};
    case Dialect::Redshift: return {.ranges_of_all_columns = true};
    case Dialect::BigQuery: return {.batch_script = &bigquery_batch, .needs_layout = true};
    case Dialect::SqlServer: return {.reads_spelled_null_safe_join = true};
    case Dialect::Lance:
    case Dialect::Postgres:
    case Dialect::Oracle: break;
  }
  return {};
}

}  // namespace mergelint
