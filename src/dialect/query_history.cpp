#include "dialect/query_history.hpp"

#include "dialect/dialect_table.hpp"

namespace mergelint {
namespace {

using namespace dialect_set;

// The pruning view has one row for an hour of runs and no query id, so each run gets the mean of its statement's runs.
constexpr std::string_view snowflake_query = R"sql(WITH merges AS (
  SELECT *,
         SPLIT(UPPER(REPLACE(REGEXP_SUBSTR(query_text, 'merge\\s+into\\s+([^\\s(]+)', 1, 1, 'ie', 1), '"')), '.') AS target
  FROM snowflake.account_usage.query_history
  WHERE start_time >= DATEADD(day, -{days}, CURRENT_TIMESTAMP())
    AND (query_type = 'MERGE' OR (query_type = 'UNKNOWN' AND query_text ILIKE '%merge%into%'))
), credits AS (
  SELECT query_id, SUM(credits_attributed_compute) AS compute, SUM(credits_used_query_acceleration) AS acceleration
  FROM snowflake.account_usage.query_attribution_history
  WHERE start_time >= DATEADD(day, -{days}, CURRENT_TIMESTAMP())
  GROUP BY query_id
), pruning AS (
  SELECT query_hash, UPPER(schema_name) AS table_schema, UPPER(table_name) AS target_name,
         ROUND(SUM(partitions_scanned) / NULLIF(SUM(num_queries), 0)) AS scanned,
         ROUND(SUM(partitions_scanned + partitions_pruned) / NULLIF(SUM(num_queries), 0)) AS total
  FROM snowflake.account_usage.table_query_pruning_history
  WHERE interval_end_time >= DATEADD(day, -{days}, CURRENT_TIMESTAMP())
  GROUP BY 1, 2, 3
  HAVING COUNT(DISTINCT database_name) = 1
)
SELECT m.query_id, m.start_time, m.query_type, m.execution_status,
       m.error_message ILIKE '%Duplicate row detected%' AS multi_match,
       m.total_elapsed_time, c.compute AS credits_attributed_compute, c.acceleration AS credits_used_query_acceleration,
       m.bytes_scanned, m.bytes_written, m.rows_inserted, m.rows_updated, m.rows_deleted,
       m.partitions_scanned, m.partitions_total,
       p.scanned AS target_partitions_scanned, p.total AS target_partitions_total,
       m.query_text
FROM merges AS m
LEFT JOIN credits AS c ON c.query_id = m.query_id
LEFT JOIN pruning AS p
  ON p.query_hash = m.query_hash
 AND p.target_name = GET(m.target, ARRAY_SIZE(m.target) - 1)::VARCHAR
 AND p.table_schema = GET(ARRAY_PREPEND(m.target, UPPER(m.schema_name)), ARRAY_SIZE(m.target) - 1)::VARCHAR;
)sql";

constexpr std::string_view bigquery_query = R"sql(SELECT job_id, start_time, statement_type,
       IF(error_result IS NULL, 'SUCCESS', 'FAIL') AS execution_status,
       error_result.message LIKE '%must match at most one source row%' AS multi_match,
       TIMESTAMP_DIFF(end_time, start_time, MILLISECOND) AS total_duration_ms,
       total_bytes_billed, total_bytes_processed, total_slot_ms,
       dml_statistics.inserted_row_count, dml_statistics.updated_row_count, dml_statistics.deleted_row_count,
       query
FROM `region-{region}`.INFORMATION_SCHEMA.JOBS
WHERE creation_time >= TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL {days} DAY)
  AND job_type = 'QUERY' AND state = 'DONE'
  AND (statement_type = 'MERGE' OR (statement_type IS NULL AND REGEXP_CONTAINS(query, r'(?i)\bmerge\b')));
)sql";

constexpr std::string_view databricks_query = R"sql(SELECT statement_id, start_time, statement_type, execution_status,
       error_message ILIKE '%multiple source rows matched%' AS multi_match,
       total_duration_ms, read_bytes, written_bytes, read_files, pruned_files,
       statement_text
FROM system.query.history
WHERE start_time >= CURRENT_TIMESTAMP() - INTERVAL {days} DAYS
  AND (statement_type = 'MERGE' OR (execution_status = 'FAILED' AND statement_text ILIKE '%merge%into%'));
)sql";

constexpr DialectTable<QueryHistory> history_table{
    {snowflake, {"query_text", "Duplicate row detected", "partitions", snowflake_query}},
    {bigquery, {"query", "must match at most one source row", "partitions", bigquery_query, "us"}},
    {databricks, {"statement_text", "multiple source rows matched", "files", databricks_query}},
    {trino | postgres | duckdb | tsql | oracle | redshift, {}},
};

}  // namespace

QueryHistory query_history(Dialect dialect) { return history_table[dialect]; }

}  // namespace mergelint
