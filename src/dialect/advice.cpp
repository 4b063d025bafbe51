#include "dialect/advice.hpp"

#include "dialect/dialect_table.hpp"

namespace mergelint {

namespace {

using namespace dialect_set;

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

constexpr DialectTable<Advice> advice_table{
    {snowflake, {.join_columns = true, .ranges_of_all_columns = true, .needs_layout = true, .has_natural_order = true}},
    {only(Dialect::Trino) | duckdb, {.join_columns = true, .ranges_of_all_columns = true}},
    {databricks, {.ranges_of_all_columns = true, .batch_script = &databricks_batch, .needs_layout = true}},
    {redshift, {.ranges_of_all_columns = true}},
    {bigquery, {.batch_script = &bigquery_batch, .needs_layout = true}},
    {tsql, {.reads_spelled_null_safe_join = true}},
    {oracle, {.binds_by_position = true}},
    {only(Dialect::Lance) | postgres, {}},
};

}  // namespace

Advice advice(Dialect dialect) { return advice_table[dialect]; }

}  // namespace mergelint
