#include "dialect/dbt_adapter.hpp"

#include <algorithm>

namespace mergelint {
namespace {

using Brackets = DbtAdapter::Brackets;
using AllColumns = DbtAdapter::AllColumns;

/// A dialect's usual adapter comes before its others.
constexpr DbtAdapter adapters[] = {
    {.type = "snowflake",
     .dialect = Dialect::Snowflake,
     .merges_by_default = true,
     .heeds_null_flag = true,
     .all_columns = AllColumns::AllByName},
    {.type = "trino", .dialect = Dialect::Trino},
    {.type = "athena",
     .dialect = Dialect::Trino,
     .brackets = Brackets::All,
     .target_alias = "target",
     .source_alias = "src",
     .settings = {.update_condition = "update_condition",
                  .insert_condition = "insert_condition",
                  .delete_condition = "delete_condition",
                  .unmodelled = "merge_update_columns_rules merge_update_columns_default_rule"}},
    {.type = "trino", .dialect = Dialect::Lance},
    {.type = "databricks",
     .dialect = Dialect::Databricks,
     .merges_by_default = true,
     .key_comparison = "<=>",
     .brackets = Brackets::None,
     .text_type = "STRING",
     .settings = {.target_alias = "target_alias",
                  .source_alias = "source_alias",
                  .update_condition = "matched_condition",
                  .insert_condition = "not_matched_condition",
                  .skip_update = "skip_matched_step",
                  .skip_insert = "skip_not_matched_step",
                  .by_source_action = "not_matched_by_source_action",
                  .by_source_condition = "not_matched_by_source_condition"}},
    {.type = "spark", .dialect = Dialect::Databricks, .brackets = Brackets::None, .text_type = "STRING"},
    {.type = "bigquery",
     .dialect = Dialect::BigQuery,
     .merges_by_default = true,
     .heeds_null_flag = true,
     .text_type = "STRING"},
    {.type = "postgres", .dialect = Dialect::Postgres, .heeds_null_flag = true},
    {.type = "duckdb",
     .dialect = Dialect::DuckDb,
     .all_columns = AllColumns::ByName,
     .settings = {.update_condition = "merge_update_condition",
                  .insert_condition = "merge_insert_condition",
                  .unmodelled = "merge_clauses merge_on_using_columns merge_update_set_expressions"}},
    {.type = "sqlserver", .dialect = Dialect::SqlServer, .merges_by_default = true, .text_type = "VARCHAR(8000)"},
    {.type = "fabric", .dialect = Dialect::SqlServer, .merges_by_default = true, .text_type = "VARCHAR(8000)"},
    {.type = "synapse", .dialect = Dialect::SqlServer, .text_type = "VARCHAR(8000)"},
    {.type = "oracle",
     .dialect = Dialect::Oracle,
     .merges_by_default = true,
     .brackets = Brackets::None,
     .text_type = "VARCHAR2(4000)"},
    {.type = "redshift", .dialect = Dialect::Redshift},
};

}  // namespace

const DbtAdapter& dbt_adapter(Dialect dialect, std::string_view type) {
  const auto is_named = [&](const DbtAdapter& each) { return each.dialect == dialect && each.type == type; };
  const auto* found = std::ranges::find_if(adapters, is_named);
  if (found == std::end(adapters)) found = std::ranges::find(adapters, dialect, &DbtAdapter::dialect);
  return found != std::end(adapters) ? *found : adapters[0];
}

}  // namespace mergelint
