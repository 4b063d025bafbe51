#include "dialect/conditions.hpp"

#include "dialect/dialect_table.hpp"

namespace mergelint {
namespace {

using namespace dialect_set;

constexpr DialectTable<ConditionFacts> condition_table{
    {tsql | oracle, {.distinct_from = false, .conditions_are_values = false}},
    {redshift, {.distinct_from = false}},
    {duckdb, {.subqueries_in_outer_joins = false}},
    {snowflake | databricks | postgres | trino | bigquery, {}},
};

}  // namespace

ConditionFacts condition_facts(Dialect dialect) { return condition_table[dialect]; }

}  // namespace mergelint
