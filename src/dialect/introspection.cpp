#include "dialect/introspection.hpp"

#include "dialect/dialect_table.hpp"

namespace mergelint {
namespace {

using namespace dialect_set;
using enum Introspection::Scope;

// Positions are counted anew, since a gap means that an export lacks a column, and dropped columns leave gaps.
// A row with a key_sequence is a part of a key, and not a column.

constexpr std::string_view snowflake_catalog =
    R"(SELECT c.table_catalog, c.table_schema, c.table_name, t.table_type, t.clustering_key, t.row_count,
       c.column_name, ROW_NUMBER() OVER (PARTITION BY c.table_schema, c.table_name ORDER BY c.ordinal_position) AS ordinal_position,
       c.data_type, c.is_nullable, c.character_maximum_length, c.numeric_precision, c.numeric_scale,
       c.datetime_precision, c.collation_name, c.column_default, c.expression, c.is_identity{more}
FROM {prefix}information_schema.columns AS c
JOIN {prefix}information_schema.tables AS t ON t.table_schema = c.table_schema AND t.table_name = c.table_name
WHERE c.table_schema {schema_test}
ORDER BY c.table_schema, c.table_name, c.ordinal_position)";

constexpr std::string_view bigquery_catalog =
    R"(SELECT c.table_catalog, c.table_schema, c.table_name, t.table_type, p.row_count, c.column_name, c.ordinal_position,
       c.data_type, c.is_nullable, c.collation_name, c.column_default, c.is_partitioning_column,
       c.clustering_ordinal_position, NULL AS constraint_name, NULL AS key_sequence
FROM {prefix}INFORMATION_SCHEMA.COLUMNS AS c
JOIN {prefix}INFORMATION_SCHEMA.TABLES AS t ON t.table_name = c.table_name
LEFT JOIN (SELECT table_id, row_count FROM {prefix}__TABLES__ WHERE type = 1) AS p ON p.table_id = c.table_name
WHERE c.ordinal_position IS NOT NULL
UNION ALL
SELECT k.table_catalog, k.table_schema, k.table_name, NULL, NULL, k.column_name, NULL, NULL, NULL, NULL, NULL, NULL,
       NULL, k.constraint_name, k.ordinal_position
FROM {prefix}INFORMATION_SCHEMA.KEY_COLUMN_USAGE AS k
WHERE k.position_in_unique_constraint IS NULL
ORDER BY table_name, constraint_name, key_sequence, ordinal_position)";

constexpr std::string_view databricks_catalog =
    R"(SELECT c.table_catalog, c.table_schema, c.table_name, t.table_type, c.column_name,
       ROW_NUMBER() OVER (PARTITION BY c.table_schema, c.table_name ORDER BY c.ordinal_position) AS ordinal_position,
       c.full_data_type AS data_type, c.is_nullable, c.column_default, c.partition_index,
       NULL AS constraint_name, NULL AS key_sequence
FROM {prefix}information_schema.columns AS c
JOIN {prefix}information_schema.tables AS t ON t.table_schema = c.table_schema AND t.table_name = c.table_name
WHERE c.table_schema {schema_test}
UNION ALL
SELECT c.table_catalog, c.table_schema, c.table_name, NULL, c.column_name, NULL, NULL, NULL, NULL, NULL,
       c.constraint_name, c.ordinal_position
FROM {prefix}information_schema.key_column_usage AS c
JOIN {prefix}information_schema.table_constraints AS k
  ON k.constraint_schema = c.constraint_schema AND k.constraint_name = c.constraint_name
WHERE c.table_schema {schema_test} AND k.constraint_type = 'PRIMARY KEY'
ORDER BY table_schema, table_name, constraint_name, key_sequence, ordinal_position)";

// A partial index, one on an expression and that of an inherited-from table are no keys of the rows that a query sees.
constexpr std::string_view postgres_catalog = R"(WITH t AS (
  SELECT r.oid, CAST(n.nspname AS text) AS table_schema, CAST(r.relname AS text) AS table_name, r.relkind, r.reltuples,
         r.relkind = 'r' AND r.relhassubclass AS has_heirs
  FROM pg_catalog.pg_class AS r
  JOIN pg_catalog.pg_namespace AS n ON n.oid = r.relnamespace
  WHERE r.relkind IN ('r', 'p', 'v', 'm', 'f') AND n.nspname !~ '^pg_' AND n.nspname {schema_test}
)
SELECT t.table_schema, t.table_name, CASE WHEN t.relkind IN ('v', 'm') THEN 'VIEW' ELSE 'BASE TABLE' END AS table_type,
       CASE WHEN t.reltuples > 0 AND NOT t.has_heirs THEN CAST(t.reltuples AS bigint) END AS row_count,
       a.attname AS column_name, ROW_NUMBER() OVER (PARTITION BY t.oid ORDER BY a.attnum) AS ordinal_position,
       format_type(a.atttypid, a.atttypmod) AS data_type, CASE WHEN a.attnotnull THEN 'NO' ELSE 'YES' END AS is_nullable,
       CASE WHEN NOT o.collisdeterministic THEN o.collname END AS collation_name,
       CASE WHEN a.attgenerated = '' THEN pg_get_expr(d.adbin, d.adrelid) END AS column_default,
       CASE WHEN a.attgenerated <> '' THEN pg_get_expr(d.adbin, d.adrelid) END AS generation_expression,
       CASE WHEN a.attidentity = '' THEN 'NO' ELSE 'YES' END AS is_identity,
       array_position(CAST(p.partattrs AS int2[]), a.attnum) AS partition_index,
       NULL AS constraint_name, NULL AS key_sequence, NULL AS is_enforced
FROM t
JOIN pg_catalog.pg_attribute AS a ON a.attrelid = t.oid AND a.attnum > 0 AND NOT a.attisdropped
LEFT JOIN pg_catalog.pg_attrdef AS d ON d.adrelid = t.oid AND d.adnum = a.attnum
LEFT JOIN pg_catalog.pg_collation AS o ON o.oid = a.attcollation
LEFT JOIN pg_catalog.pg_partitioned_table AS p ON p.partrelid = t.oid
UNION ALL
SELECT t.table_schema, t.table_name, NULL, NULL, a.attname, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL,
       CAST(CAST(i.indexrelid AS regclass) AS text), k.place, CASE WHEN i.indimmediate THEN 'YES' ELSE 'NO' END
FROM t
JOIN pg_catalog.pg_index AS i ON i.indrelid = t.oid
CROSS JOIN unnest(CAST(i.indkey AS int2[])) WITH ORDINALITY AS k(attnum, place)
JOIN pg_catalog.pg_attribute AS a ON a.attrelid = t.oid AND a.attnum = k.attnum
WHERE i.indisunique AND i.indisvalid AND i.indpred IS NULL AND i.indexprs IS NULL AND k.place <= i.indnkeyatts
  AND NOT i.indisexclusion AND NOT t.has_heirs
ORDER BY table_schema, table_name, ordinal_position, constraint_name, key_sequence)";

// DuckDB lists a generated column's expression as its default.
constexpr std::string_view duckdb_catalog = R"(WITH c AS (
  SELECT c.*, t.estimated_size, t.table_oid IS NULL AS is_view,
         regexp_matches(t.sql, '[( ]"?' || regexp_escape(c.column_name) || '"? ' || regexp_escape(c.data_type)
                               || ' GENERATED ALWAYS') AS is_generated
  FROM duckdb_columns() AS c
  LEFT JOIN duckdb_tables() AS t ON t.database_oid = c.database_oid AND t.table_oid = c.table_oid
  WHERE NOT c.internal AND c.database_name = COALESCE({database}, current_database()) AND c.schema_name {schema_test}
)
SELECT {database} AS table_catalog, c.schema_name AS table_schema, c.table_name,
       CASE WHEN c.is_view THEN 'VIEW' ELSE 'BASE TABLE' END AS table_type, c.estimated_size AS row_count,
       c.column_name, c.column_index AS ordinal_position, c.data_type, c.is_nullable,
       CASE WHEN c.is_generated IS NOT TRUE THEN c.column_default END AS column_default,
       CASE WHEN c.is_generated THEN c.column_default END AS generation_expression,
       NULL AS constraint_name, NULL AS key_sequence, NULL AS is_enforced
FROM c
UNION ALL
SELECT {database}, c.schema_name, c.table_name, NULL, NULL, c.column_name, NULL, NULL, NULL, NULL, NULL,
       k.constraint_name, list_position(k.constraint_column_names, c.column_name), true
FROM c
JOIN duckdb_constraints() AS k ON k.database_oid = c.database_oid AND k.table_oid = c.table_oid
WHERE k.constraint_type IN ('PRIMARY KEY', 'UNIQUE') AND list_contains(k.constraint_column_names, c.column_name)
ORDER BY table_schema, table_name, ordinal_position, constraint_name, key_sequence)";

constexpr std::string_view sql_server_catalog =
    R"(SELECT c.TABLE_SCHEMA, c.TABLE_NAME, CASE o.type WHEN 'V' THEN 'VIEW' ELSE 'BASE TABLE' END AS TABLE_TYPE, c.COLUMN_NAME,
       ROW_NUMBER() OVER (PARTITION BY o.object_id ORDER BY c.ORDINAL_POSITION) AS ORDINAL_POSITION,
       c.DATA_TYPE, c.IS_NULLABLE, c.CHARACTER_MAXIMUM_LENGTH, c.NUMERIC_PRECISION, c.NUMERIC_SCALE, c.DATETIME_PRECISION,
       c.COLLATION_NAME, c.COLUMN_DEFAULT, e.definition AS GENERATION_EXPRESSION, s.is_identity AS IS_IDENTITY
FROM INFORMATION_SCHEMA.COLUMNS AS c
JOIN sys.objects AS o ON o.schema_id = SCHEMA_ID(c.TABLE_SCHEMA) AND o.name = c.TABLE_NAME
JOIN sys.columns AS s ON s.object_id = o.object_id AND s.name = c.COLUMN_NAME
LEFT JOIN sys.computed_columns AS e ON e.object_id = s.object_id AND e.column_id = s.column_id
WHERE c.TABLE_SCHEMA {schema_test}
ORDER BY c.TABLE_SCHEMA, c.TABLE_NAME, c.ORDINAL_POSITION)";

constexpr std::string_view standard_catalog = R"(SELECT c.*
FROM {prefix}information_schema.columns AS c
WHERE c.table_schema {schema_test}
ORDER BY c.table_schema, c.table_name, c.ordinal_position)";

constexpr DialectTable<Introspection> introspection_table{
    {snowflake, {.catalog_query = snowflake_catalog, .clustering_function = "SYSTEM$CLUSTERING_INFORMATION"}},
    {bigquery, {bigquery_catalog, "DATASET or PROJECT.DATASET", Schema}},
    {databricks, {databricks_catalog, "CATALOG or CATALOG.SCHEMA"}},
    {trino, {standard_catalog, "CATALOG or CATALOG.SCHEMA"}},
    {postgres, {.catalog_query = postgres_catalog, .scope = "SCHEMA", .views = Session, .functions_may_write = true}},
    {duckdb, {duckdb_catalog}},
    {tsql, {.catalog_query = sql_server_catalog, .scope = "SCHEMA", .views = Session, .count_function = "COUNT_BIG"}},
    {redshift, {standard_catalog, "SCHEMA", Session}},
    {oracle, {.functions_may_write = true}},
};

}  // namespace

Introspection introspection(Dialect dialect) { return introspection_table[dialect]; }

}  // namespace mergelint
