#include "dialect/pipelines.hpp"

#include "dialect/dialect_table.hpp"

namespace mergelint {
namespace {

using namespace dialect_set;

constexpr DialectTable<PipelineFacts> pipeline_table{
    {snowflake,
     {.feed = {.noun = "stream",
               .action = "METADATA$ACTION",
               .removals = "DELETE",
               .create = "CREATE STREAM {feed} ON TABLE {table}"},
      .task = {.create = "CREATE OR REPLACE TASK {}",
               .warehouse = "WAREHOUSE = {}",
               .schedule = "SCHEDULE = {}",
               .cron = "USING CRON {}",
               .when_changed = "WHEN SYSTEM$STREAM_HAS_DATA({})",
               .start = "ALTER TASK {} RESUME"},
      .hashes_null_safe_joins = true}},
    {databricks,
     {.feed = {.noun = "change feed",
               .action = "_change_type",
               .removals = "delete,update_preimage",
               .commit = "_commit_version",
               .create = "CREATE VIEW {feed} AS SELECT * FROM table_changes('{table}', 0)"},
      .hashes_null_safe_joins = true}},
    {postgres, {.overrides_system_value = true}},
    {duckdb, {.hashes_null_safe_joins = true}},
    {tsql, {.identity_switch = "SET IDENTITY_INSERT {table} {state}", .hashes_null_safe_joins = true}},
    {trino | bigquery | oracle | redshift, {}},
};

}  // namespace

const PipelineFacts& pipeline_facts(Dialect dialect) { return pipeline_table[dialect]; }

}  // namespace mergelint
