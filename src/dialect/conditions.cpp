#include "dialect/conditions.hpp"

namespace mergelint {

ConditionFacts condition_facts(Dialect dialect) {
  switch (dialect) {
    case Dialect::SqlServer:
    case Dialect::Oracle: return {.distinct_from = false, .conditions_are_values = false};
    case Dialect::Redshift: return {.distinct_from = false};
    case Dialect::Snowflake:
    case Dialect::Databricks:
    case Dialect::Postgres:
    case Dialect::Trino:
    case Dialect::Lance:
    case Dialect::BigQuery:
    case Dialect::DuckDb: break;
  }
  return {};
}

}  // namespace mergelint
