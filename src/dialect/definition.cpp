#include "dialect/definition.hpp"

#include "dialect/dialect_table.hpp"

namespace mergelint {
namespace {

using namespace dialect_set;

constexpr DialectTable<DefinitionSyntax> definition_table{
    {snowflake,
     {.json_in_values = false, .next_value = "{}.NEXTVAL", .create_database = "CREATE DATABASE IF NOT EXISTS {}"}},
    {postgres, {.next_value = "nextval('{}')"}},
    {duckdb, {.adds_plain_columns = true, .next_value = "nextval('{}')"}},
    {tsql, {.create_table_as = false, .next_value = "NEXT VALUE FOR {}", .create_schema = "", .batch_separator = "GO"}},
    {oracle, {.multi_row_values = false, .next_value = "{}.NEXTVAL", .create_schema = ""}},
    {trino | databricks | bigquery | redshift, {}},
};

}  // namespace

DefinitionSyntax definition_syntax(Dialect dialect) { return definition_table[dialect]; }

}  // namespace mergelint
