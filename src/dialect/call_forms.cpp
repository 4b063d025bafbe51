#include "dialect/forms.hpp"

namespace mergelint {
namespace {

using namespace dialect_set;

/// By the notation of their date formats.
constexpr Set format_models = snowflake | postgres | oracle | redshift;
constexpr Set percents = bigquery | duckdb | trino;
constexpr Set letters = databricks | tsql;

constexpr Form calls[] = {
    // Conversions
    {"try cast", bigquery, "SAFE_CAST({0} AS {1})"},
    {"try cast", snowflake | trino | databricks | duckdb | tsql | redshift, "TRY_CAST({0} AS {1})"},
    {"try cast", postgres, "CASE WHEN PG_INPUT_IS_VALID({0}, '{1}') THEN CAST({0} AS {1}) END"},
    {"boolean as text", snowflake | postgres | duckdb | trino, "CAST({0} AS VARCHAR)"},
    {"boolean as text", bigquery | databricks, "CAST({0} AS STRING)"},
    // A cast would follow the session's format.
    {"date from text", oracle, "TO_DATE({0}, 'YYYY-MM-DD')"},
    {"timestamp from text", oracle, "TO_TIMESTAMP({0}, 'YYYY-MM-DD HH24:MI:SS.FF')"},

    // Numbers
    {"remainder of floats", snowflake | trino | databricks | duckdb, "{0} % {1}"},

    // Text
    {"character", tsql, "NCHAR({0})"},
    {"character", oracle, "NCHR({0})"},
    {"character", all & ~databricks, "CHR({0})"},
    {"escaped text", postgres, "E'{0}'"},
    {"escaped text", snowflake | databricks | bigquery, "'{0}'"},

    // Digests, as lower-case digits or as bytes. Those "of bytes" take no text.
    {"md5 digits", snowflake | postgres | duckdb | redshift | databricks, "MD5({0})"},
    {"sha1 digits", snowflake | duckdb | redshift | databricks, "SHA1({0})"},
    {"sha256 digits", snowflake | redshift | databricks, "SHA2({0}, 256)"},
    {"sha256 digits", duckdb, "SHA256({0})"},
    {"sha512 digits", snowflake | redshift | databricks, "SHA2({0}, 512)"},
    {"md5 bytes", snowflake, "MD5_BINARY({0})"},
    {"md5 bytes", bigquery, "MD5({0})"},
    {"md5 bytes", oracle, "STANDARD_HASH({0}, 'MD5')"},
    {"md5 bytes of bytes", trino, "MD5({0})"},
    {"sha1 bytes", bigquery, "SHA1({0})"},
    {"sha1 bytes", oracle, "STANDARD_HASH({0}, 'SHA1')"},
    {"sha1 bytes of bytes", trino, "SHA1({0})"},
    {"sha256 bytes", bigquery, "SHA256({0})"},
    {"sha256 bytes", oracle, "STANDARD_HASH({0}, 'SHA256')"},
    {"sha256 bytes of bytes", trino | postgres, "SHA256({0})"},
    {"sha512 bytes", bigquery, "SHA512({0})"},
    {"sha512 bytes", oracle, "STANDARD_HASH({0}, 'SHA512')"},
    {"sha512 bytes of bytes", trino | postgres, "SHA512({0})"},

    // Moving dates
    {"date_add to timestamp", bigquery, "DATETIME_ADD({2}, INTERVAL {1} {0})"},
    {"date_add to zoned timestamp", bigquery, "TIMESTAMP_ADD({2}, INTERVAL {1} {0})"},
    {"date_add of constant", postgres | duckdb, "{2} + INTERVAL '{1} {0}'"},
    {"date_subtract of constant", postgres | duckdb, "{2} - INTERVAL '{1} {0}'"},
    {"add milliseconds", oracle, "{0} + {1} * INTERVAL '0.001' SECOND"},
    {"add microseconds", oracle, "{0} + {1} * INTERVAL '0.000001' SECOND"},
    // An interval can be multiplied only by a number of 32 bits.
    {"add many seconds", duckdb, "{0} + INTERVAL ({1}) SECOND"},
    {"add many milliseconds", duckdb, "{0} + INTERVAL ({1}) MILLISECOND"},
    {"add many microseconds", duckdb, "{0} + INTERVAL ({1}) MICROSECOND"},
    {"add days to date", postgres | duckdb | oracle | redshift, "{0} + {1}"},
    {"add days to date", databricks, "DATE_ADD({0}, {1})"},
    {"subtract days from date", postgres | duckdb | oracle | redshift, "{0} - {1}"},
    // An interval of months fails on a day that the new month lacks, and ADD_MONTHS keeps to a month's end.
    {"add months", oracle,
     "ADD_MONTHS({0}, {1}) - GREATEST(EXTRACT(DAY FROM ADD_MONTHS({0}, {1})) - EXTRACT(DAY FROM {0}), 0)"},
    {"add months to zoned timestamp", bigquery, "TIMESTAMP(DATETIME_ADD(DATETIME({0}), INTERVAL {1} MONTH))"},

    // Zones. The second argument names one.
    {"wall clock in zone", postgres | duckdb | redshift, "TIMEZONE({1}, {0})"},
    {"wall clock in zone", snowflake, "CAST(CONVERT_TIMEZONE({1}, {0}) AS TIMESTAMP_NTZ)"},
    {"wall clock in zone", trino, "CAST(AT_TIMEZONE({0}, {1}) AS TIMESTAMP(6))"},
    {"wall clock in zone", databricks, "CONVERT_TIMEZONE({1}, {0})"},
    {"wall clock in zone", bigquery, "DATETIME({0}, {1})"},
    {"instant in zone", postgres | duckdb | redshift, "TIMEZONE({1}, {0})"},
    {"instant in zone", snowflake, "CAST(CONVERT_TIMEZONE({1}, 'UTC', {0}) AS TIMESTAMP_LTZ)"},
    {"instant in zone", trino, "AT_TIMEZONE(WITH_TIMEZONE({0}, {1}), 'UTC')"},
    {"instant in zone", databricks, "CAST(CONVERT_TIMEZONE({1}, 'UTC', {0}) AS TIMESTAMP)"},
    {"instant in zone", bigquery, "TIMESTAMP({0}, {1})"},

    // Spans of time
    {"days between dates", postgres | duckdb | oracle, "{1} - {0}"},
    {"wide date_diff", tsql, "DATEDIFF_BIG({0}, {1}, {2})"},
    {"date_diff of dates", bigquery, "DATE_DIFF({2}, {1}, {0})"},
    {"seconds between", postgres | duckdb, "EXTRACT(EPOCH FROM {1} - {0})"},
    {"microseconds between", postgres, "CAST(EXTRACT(EPOCH FROM {1} - {0}) * 1000000 AS BIGINT)"},
    {"microseconds between", duckdb, "DATE_DIFF('microsecond', {0}, {1})"},
    {"microseconds between", snowflake | redshift, "DATEDIFF(microsecond, {0}, {1})"},
    {"microseconds between", tsql, "DATEDIFF_BIG(microsecond, {0}, {1})"},
    {"microseconds between", databricks, "TIMESTAMPDIFF(MICROSECOND, {0}, {1})"},
    {"microseconds between", bigquery, "TIMESTAMP_DIFF(TIMESTAMP({1}), TIMESTAMP({0}), MICROSECOND)"},

    // Parts of dates
    {"date_trunc of timestamp", bigquery, "DATETIME_TRUNC({1}, {0})"},
    {"date_trunc of zoned timestamp", bigquery, "TIMESTAMP_TRUNC({1}, {0})"},
    {"start of minute", oracle, "TRUNC({0}, 'MI')"},
    {"start of hour", oracle, "TRUNC({0}, 'HH24')"},
    {"start of day", oracle, "TRUNC({0})"},
    {"start of week", oracle, "TRUNC({0}, 'IW')"},
    {"start of month", oracle, "TRUNC({0}, 'MM')"},
    {"start of quarter", oracle, "TRUNC({0}, 'Q')"},
    {"start of year", oracle, "TRUNC({0}, 'YYYY')"},
    {"date of", oracle, "TRUNC({0})"},
    {"extract of time", oracle, "EXTRACT({0} FROM CAST({1} AS TIMESTAMP))"},
    {"whole second", postgres, "FLOOR(EXTRACT(SECOND FROM {0}))"},
    {"whole second", oracle, "FLOOR(EXTRACT(SECOND FROM CAST({0} AS TIMESTAMP)))"},
    {"whole second", databricks, "SECOND({0})"},
    {"quarter of year", oracle, "TRUNC((EXTRACT(MONTH FROM {0}) + 2) / 3)"},
    {"days since Sunday", snowflake | postgres | duckdb | redshift, "EXTRACT(DOW FROM {0})"},
    {"days since Sunday", trino, "DAY_OF_WEEK({0}) % 7"},
    {"days since Sunday", bigquery | databricks, "EXTRACT(DAYOFWEEK FROM {0}) - 1"},
    {"days since Sunday", tsql, "DATEPART(weekday, {0}) - 1"},
    {"days since Sunday", oracle, "MOD(TRUNC({0}) - TRUNC({0}, 'IW') + 1, 7)"},
    {"ISO weekday", postgres | duckdb, "EXTRACT(ISODOW FROM {0})"},
    {"ISO weekday", trino, "DAY_OF_WEEK({0})"},
    {"day of year", snowflake | postgres | duckdb | redshift | trino | databricks, "EXTRACT(DOY FROM {0})"},
    {"day of year", bigquery, "EXTRACT(DAYOFYEAR FROM {0})"},
    {"day of year", tsql, "DATEPART(dayofyear, {0})"},
    {"ISO week", snowflake, "WEEKISO({0})"},
    {"ISO week", postgres | duckdb | redshift | trino | databricks, "EXTRACT(WEEK FROM {0})"},
    {"ISO week", bigquery, "EXTRACT(ISOWEEK FROM {0})"},
    {"ISO week", tsql, "DATEPART(iso_week, {0})"},

    // Dates by a format, which is the second argument
    {"moment as text", format_models, "TO_CHAR({0}, {1})"},
    {"moment as text", trino | databricks, "DATE_FORMAT({0}, {1})"},
    {"moment as text", duckdb, "STRFTIME({0}, {1})"},
    {"moment as text", tsql, "FORMAT({0}, {1})"},
    {"moment as text", bigquery, "FORMAT_TIMESTAMP({1}, {0})"},
    {"date as text", bigquery, "FORMAT_DATE({1}, {0})"},
    {"timestamp as text", bigquery, "FORMAT_DATETIME({1}, {0})"},
    // DATE_FORMAT rounds to the millisecond, which can reach the next day.
    {"timestamp as text", trino, "DATE_FORMAT(DATE_TRUNC('millisecond', {0}), {1})"},
    {"zoned timestamp as text", trino, "DATE_FORMAT(DATE_TRUNC('millisecond', {0}), {1})"},
    {"milliseconds as text", duckdb, "LEFT(STRFTIME({0}, '%f'), 3)"},
    {"milliseconds as text", trino, "FORMAT_DATETIME(DATE_TRUNC('millisecond', {0}), 'SSS')"},
    {"read date", format_models | databricks, "TO_DATE({0}, {1})"},
    {"read date", bigquery, "PARSE_DATE({1}, {0})"},
    {"read timestamp", snowflake, "TO_TIMESTAMP_NTZ({0}, {1})"},
    {"read timestamp", oracle, "TO_TIMESTAMP({0}, {1})"},
    {"read timestamp", bigquery, "PARSE_DATETIME({1}, {0})"},
    {"read timestamp", duckdb, "STRPTIME({0}, {1})"},
    {"read timestamp", trino, "DATE_PARSE({0}, {1})"},
    {"read zoned timestamp", postgres | redshift | databricks, "TO_TIMESTAMP({0}, {1})"},
    {"try to read date", snowflake, "TRY_TO_DATE({0}, {1})"},
    {"try to read timestamp", snowflake, "TRY_TO_TIMESTAMP_NTZ({0}, {1})"},
    {"try to read timestamp", duckdb, "TRY_STRPTIME({0}, {1})"},

    // The elements of a format. A name is in the case of a sentence, and its number is its length, or 0 for all of it.
    {"format year", format_models, "YYYY"},
    {"format year", percents, "%Y"},
    {"format year", letters, "yyyy"},
    {"format short year", format_models, "YY"},
    {"format short year", percents, "%y"},
    {"format short year", letters, "yy"},
    {"format month", format_models | letters, "MM"},
    {"format month", percents, "%m"},
    {"format unpadded month", databricks, "M"},
    {"format day", format_models, "DD"},
    {"format day", percents, "%d"},
    {"format day", letters, "dd"},
    {"format unpadded day", databricks, "d"},
    {"format hour", format_models, "HH24"},
    {"format hour", percents, "%H"},
    {"format hour", letters, "HH"},
    {"format unpadded hour", databricks, "H"},
    {"format hour of 12", format_models, "HH12"},
    {"format hour of 12", trino, "%h"},
    {"format hour of 12", percents, "%I"},
    {"format hour of 12", letters, "hh"},
    {"format minute", format_models, "MI"},
    {"format minute", trino, "%i"},
    {"format minute", percents, "%M"},
    {"format minute", letters, "mm"},
    {"format second", format_models, "SS"},
    {"format second", percents, "%S"},
    {"format second", letters, "ss"},
    {"format fraction 3", snowflake | oracle, "FF3"},
    {"format fraction 3", postgres | redshift, "MS"},
    {"format fraction 3", databricks, "SSS"},
    {"format fraction 6", snowflake | oracle, "FF6"},
    {"format fraction 6", postgres | redshift, "US"},
    {"format fraction 6", duckdb, "%f"},
    {"format fraction 6", databricks, "SSSSSS"},
    {"format month name 3", format_models, "Mon"},
    {"format month name 3", percents, "%b"},
    {"format month name 3", letters, "MMM"},
    {"format month name 9", postgres | oracle | redshift, "Month"},
    {"format month name 0", snowflake | letters, "MMMM"},
    {"format month name 0", postgres, "FMMonth"},
    {"format month name 0", trino, "%M"},
    {"format month name 0", percents, "%B"},
    {"format day name 3", format_models, "Dy"},
    {"format day name 3", percents, "%a"},
    {"format day name 3", databricks, "EEE"},
    {"format day name 0", postgres, "FMDay"},
    {"format day name 0", trino, "%W"},
    {"format day name 0", percents, "%A"},
    {"format day name 0", databricks, "EEEE"},
    {"format noon", format_models, "AM"},
    {"format noon", percents, "%p"},
    {"format noon", databricks, "a"},
    {"format literal", format_models, "\"{0}\""},
    {"format literal", percents, "{0}"},
    {"format literal", letters, "'{0}'"},

    // Built-in functions that the executor does not run, each under "call" and its name.
    {"call median", postgres, "PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY {0})"},
    {"call median", snowflake | databricks | duckdb | oracle | redshift, "MEDIAN({0})"},
    {"call approx_count_distinct", snowflake | databricks | bigquery | duckdb | tsql | oracle,
     "APPROX_COUNT_DISTINCT({0})"},
    {"call approx_count_distinct", all, "COUNT(DISTINCT {0})"},
    {"call current_user", bigquery, "SESSION_USER()"},
    {"call current_user", oracle, "USER"},
    {"call current_user", all, "CURRENT_USER"},
    {"call is_real", postgres, "JSONB_TYPEOF(TO_JSONB({0})) = 'number'"},
    {"call is_real", databricks, "TO_JSON({0}) RLIKE '^-?[0-9]'"},
    {"call is_boolean", postgres, "JSONB_TYPEOF(TO_JSONB({0})) = 'boolean'"},
    {"call is_boolean", databricks, "TO_JSON({0}) IN ('true', 'false')"},
    {"call is_varchar", postgres, "JSONB_TYPEOF(TO_JSONB({0})) = 'string'"},
    {"call is_varchar", databricks, "STARTSWITH(TO_JSON({0}), '\"')"},

    // JSON
    {"as array", postgres,
     "CASE WHEN JSONB_TYPEOF({0}) = 'array' THEN {0} WHEN JSONB_TYPEOF({0}) <> 'null' THEN JSONB_BUILD_ARRAY({0}) END"},
    {"as array", databricks,
     "CASE WHEN STARTSWITH(TO_JSON({0}), '[') THEN {0} WHEN TO_JSON({0}) <> 'null' THEN PARSE_JSON('[' || TO_JSON({0}) "
     "|| ']') END"},

    // Aggregates
    {"listagg", snowflake | oracle | redshift | trino | databricks, "LISTAGG"},
    {"listagg", postgres | tsql | bigquery | duckdb, "STRING_AGG"},
    {"max_by", postgres, "(ARRAY_AGG({0} ORDER BY {1} DESC) FILTER (WHERE {2}))[1]"},
    {"min_by", postgres, "(ARRAY_AGG({0} ORDER BY {1}) FILTER (WHERE {2}))[1]"},
};

}  // namespace

std::span<const Form> call_forms() { return calls; }

}  // namespace mergelint
