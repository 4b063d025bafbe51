#include "dialect/definition.hpp"

namespace mergelint {

DefinitionSyntax definition_syntax(Dialect dialect) {
  switch (dialect) {
    case Dialect::Snowflake:
      return {
          .json_in_values = false, .next_value = "{}.NEXTVAL", .create_database = "CREATE DATABASE IF NOT EXISTS {}"};
    case Dialect::Postgres:
    case Dialect::DuckDb: return {.next_value = "nextval('{}')"};
    case Dialect::SqlServer:
      return {
          .create_table_as = false, .next_value = "NEXT VALUE FOR {}", .create_schema = "", .batch_separator = "GO"};
    case Dialect::Oracle: return {.multi_row_values = false, .next_value = "{}.NEXTVAL", .create_schema = ""};
    case Dialect::Trino:
    case Dialect::Lance:
    case Dialect::Databricks:
    case Dialect::BigQuery:
    case Dialect::Redshift: break;
  }
  return {};
}

}  // namespace mergelint
