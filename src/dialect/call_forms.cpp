#include "dialect/forms.hpp"

namespace mergelint {
namespace {

using namespace dialect_set;

constexpr Form calls[] = {
    // Conversions
    {"try cast", bigquery, "SAFE_CAST({0} AS {1})"},
    {"try cast", snowflake | trino | databricks | duckdb | tsql | redshift, "TRY_CAST({0} AS {1})"},

    // Numbers
    {"%", bigquery | oracle, "MOD({0}, {1})"},
    {"%", all, "{0} % {1}"},
    // Snowflake rounds a quotient, which can carry it up to the next integer.
    {"quotient", snowflake, "TRUNC(({0} - {0} % {1}) / {1})"},
    {"quotient", oracle, "TRUNC({0} / {1})"},
    {"quotient", bigquery, "DIV({0}, {1})"},
    {"quotient", databricks, "{0} DIV {1}"},
    {"quotient", duckdb, "{0} // {1}"},
    {"quotient", all, "{0} / {1}"},
    {"round", tsql, "ROUND({0}, 0)"},
    {"trunc", tsql, "ROUND({0}, 0, 1)"},
    {"trunc", databricks, "CASE WHEN {0} < 0 THEN CEIL({0}) ELSE FLOOR({0}) END"},
    {"power", all, "POWER({0}, {1})"},
    {"bitand", all & ~(snowflake | oracle | trino), "{0} & {1}"},
    {"bitor", all & ~(snowflake | oracle | trino), "{0} | {1}"},
    {"uuid", postgres | duckdb, "CAST(GEN_RANDOM_UUID() AS VARCHAR)"},
    {"uuid", trino, "CAST(UUID() AS VARCHAR)"},

    // Text
    {"length", tsql, "LEN({0} + 'x') - 1"},
    {"unpadded_length", all & ~tsql, "LENGTH(RTRIM({0}))"},
    {"substring", tsql, "SUBSTRING({0}, {1}, LEN({0}) + 1)"},
    {"substring", bigquery | trino, "SUBSTR({*})"},
    {"left", oracle | trino, "SUBSTR({0}, 1, {1})"},
    {"right", oracle | trino, "SUBSTR({0}, GREATEST(LENGTH({0}) - {1}, 0) + 1)"},
    {"position", postgres | duckdb | trino | redshift | bigquery, "STRPOS({1}, {0})"},
    {"position", oracle, "INSTR({1}, {0})"},
    {"instr", snowflake | tsql, "CHARINDEX({1}, {0})"},
    {"like", all, "{0} LIKE {1}"},
    {"like", all & ~bigquery, "{0} LIKE {1} ESCAPE {2}"},
    {"ilike", snowflake | databricks | postgres | duckdb | redshift, "{0} ILIKE {1}"},
    {"ilike", snowflake | databricks | postgres | duckdb | redshift, "{0} ILIKE {1} ESCAPE {2}"},

    // The clock
    {"current_date", tsql, "CAST(SYSDATETIME() AS DATE)"},
    {"current_date", oracle, "TRUNC(CURRENT_DATE)"},
    {"current_date", all, "CURRENT_DATE"},
    {"current_timestamp", tsql, "SYSDATETIMEOFFSET()"},
    {"current_timestamp", all, "CURRENT_TIMESTAMP"},
    {"local_timestamp", snowflake, "CAST(CURRENT_TIMESTAMP AS TIMESTAMP_NTZ)"},
    {"local_timestamp", databricks, "LOCALTIMESTAMP()"},
    {"local_timestamp", postgres | duckdb | trino | oracle | redshift, "LOCALTIMESTAMP"},

    // Dates. The first argument is a bare unit.
    {"date_add", snowflake | tsql | redshift | databricks, "DATEADD({0}, {1}, {2})"},
    {"date_add", trino, "DATE_ADD('{0}', {1}, {2})"},
    {"date_add", postgres | duckdb, "{2} + {1} * INTERVAL '1 {0}'"},
    {"date_add", oracle, "{2} + {1} * INTERVAL '1' {0}"},
    {"date_add", bigquery, "DATE_ADD({2}, INTERVAL {1} {0})"},
    {"date_add to timestamp", bigquery, "DATETIME_ADD({2}, INTERVAL {1} {0})"},
    {"date_add to zoned timestamp", bigquery, "TIMESTAMP_ADD({2}, INTERVAL {1} {0})"},
    {"date_add of constant", postgres | duckdb, "{2} + INTERVAL '{1} {0}'"},
    {"date_subtract of constant", postgres | duckdb, "{2} - INTERVAL '{1} {0}'"},
    {"add days to date", postgres | duckdb | oracle | redshift, "{0} + {1}"},
    {"add days to date", databricks, "DATE_ADD({0}, {1})"},
    {"subtract days from date", postgres | duckdb | oracle | redshift, "{0} - {1}"},
    // An interval of months fails on a day that the new month lacks, and ADD_MONTHS keeps to a month's end.
    {"add months", oracle,
     "ADD_MONTHS({0}, {1}) - GREATEST(EXTRACT(DAY FROM ADD_MONTHS({0}, {1})) - EXTRACT(DAY FROM {0}), 0)"},
    {"days between dates", postgres | duckdb | oracle, "{1} - {0}"},
    {"date_diff", snowflake | tsql | redshift, "DATEDIFF({0}, {1}, {2})"},
    {"date_diff", duckdb, "DATE_DIFF('{0}', {1}, {2})"},
    {"date_diff of dates", bigquery, "DATE_DIFF({2}, {1}, {0})"},
    {"whole_date_diff", trino, "DATE_DIFF('{0}', {1}, {2})"},
    {"whole_date_diff", databricks, "TIMESTAMPDIFF({0}, {1}, {2})"},
    {"seconds between", postgres | duckdb, "EXTRACT(EPOCH FROM {1} - {0})"},
    {"date_trunc", bigquery, "DATE_TRUNC({1}, {0})"},
    {"date_trunc", tsql, "DATETRUNC({0}, {1})"},
    {"date_trunc", all & ~oracle, "DATE_TRUNC('{0}', {1})"},
    {"date of", oracle, "TRUNC({0})"},
    {"extract", tsql, "DATEPART({0}, {1})"},
    {"extract", all, "EXTRACT({0} FROM {1})"},

    // Aggregates
    {"listagg", snowflake | oracle | redshift | trino | databricks, "LISTAGG({0}, {1})"},
    {"listagg", postgres | tsql | bigquery | duckdb, "STRING_AGG({0}, {1})"},
    {"ordered listagg", snowflake | oracle | redshift | trino | databricks, "LISTAGG({0}, {1}) WITHIN GROUP ({2})"},
    {"ordered listagg", tsql, "STRING_AGG({0}, {1}) WITHIN GROUP ({2})"},
    {"ordered listagg", postgres | bigquery | duckdb, "STRING_AGG({0}, {1} {2})"},
};

}  // namespace

std::span<const Form> call_forms() { return calls; }

}  // namespace mergelint
