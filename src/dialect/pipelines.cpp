#include "dialect/pipelines.hpp"

namespace mergelint {
namespace {

constexpr PipelineFacts snowflake_pipelines{.feed = {.noun = "stream",
                                                     .action = "METADATA$ACTION",
                                                     .removals = "DELETE",
                                                     .create = "CREATE STREAM {feed} ON TABLE {table}"},
                                            .task = {.create = "CREATE OR REPLACE TASK {}",
                                                     .warehouse = "WAREHOUSE = {}",
                                                     .schedule = "SCHEDULE = {}",
                                                     .cron = "USING CRON {}",
                                                     .when_changed = "WHEN SYSTEM$STREAM_HAS_DATA({})",
                                                     .start = "ALTER TASK {} RESUME"},
                                            .hashes_null_safe_joins = true};
constexpr PipelineFacts databricks_pipelines{
    .feed = {.noun = "change feed",
             .action = "_change_type",
             .removals = "delete,update_preimage",
             .commit = "_commit_version",
             .create = "CREATE VIEW {feed} AS SELECT * FROM table_changes('{table}', 0)"},
    .hashes_null_safe_joins = true};
constexpr PipelineFacts postgres_pipelines{.overrides_system_value = true};
constexpr PipelineFacts duckdb_pipelines{.hashes_null_safe_joins = true};
constexpr PipelineFacts sql_server_pipelines{.identity_switch = "SET IDENTITY_INSERT {table} {state}",
                                             .hashes_null_safe_joins = true};
constexpr PipelineFacts no_pipelines{};

}  // namespace

const PipelineFacts& pipeline_facts(Dialect dialect) {
  switch (dialect) {
    case Dialect::Snowflake: return snowflake_pipelines;
    case Dialect::Databricks: return databricks_pipelines;
    case Dialect::Postgres: return postgres_pipelines;
    case Dialect::DuckDb: return duckdb_pipelines;
    case Dialect::SqlServer: return sql_server_pipelines;
    case Dialect::Trino:
    case Dialect::Lance:
    case Dialect::BigQuery:
    case Dialect::Oracle:
    case Dialect::Redshift: break;
  }
  return no_pipelines;
}

}  // namespace mergelint
