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
     .default_strategy = LoadForm::Merge,
     .heeds_null_flag = true,
     .all_columns = AllColumns::AllByName},
    {.type = "trino", .dialect = Dialect::Trino},
    {.type = "athena",
     .dialect = Dialect::Trino,
     .default_strategy = LoadForm::InsertOverwrite,
     .overwrites_whole_table = false,
     .overwritten_partitions = "partitioned_by",
     .batch_strategy = LoadForm::InsertOverwrite,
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
     .default_strategy = LoadForm::Merge,
     .overwritten_partitions = "partition_by",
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
    {.type = "spark",
     .dialect = Dialect::Databricks,
     .overwritten_partitions = "partition_by",
     .batch_strategy = LoadForm::InsertOverwrite,
     .brackets = Brackets::None,
     .text_type = "STRING"},
    {.type = "bigquery",
     .dialect = Dialect::BigQuery,
     .default_strategy = LoadForm::Merge,
     .overwritten_partitions = "partition_by",
     .batch_strategy = LoadForm::InsertOverwrite,
     .heeds_null_flag = true,
     .text_type = "STRING"},
    {.type = "postgres",
     .dialect = Dialect::Postgres,
     .default_strategy = LoadForm::DeleteInsert,
     .batch_strategy = LoadForm::Merge,
     .heeds_null_flag = true},
    {.type = "duckdb",
     .dialect = Dialect::DuckDb,
     .default_strategy = LoadForm::DeleteInsert,
     .filters_batch = true,
     .all_columns = AllColumns::ByName,
     .settings = {.update_condition = "merge_update_condition",
                  .insert_condition = "merge_insert_condition",
                  .unmodelled = "merge_clauses merge_on_using_columns merge_update_set_expressions"}},
    {.type = "sqlserver",
     .dialect = Dialect::SqlServer,
     .default_strategy = LoadForm::Merge,
     .text_type = "VARCHAR(8000)"},
    {.type = "fabric",
     .dialect = Dialect::SqlServer,
     .default_strategy = LoadForm::Merge,
     .text_type = "VARCHAR(8000)"},
    {.type = "synapse",
     .dialect = Dialect::SqlServer,
     .default_strategy = LoadForm::DeleteInsert,
     .text_type = "VARCHAR(8000)"},
    {.type = "oracle",
     .dialect = Dialect::Oracle,
     .default_strategy = LoadForm::Merge,
     .brackets = Brackets::None,
     .text_type = "VARCHAR2(4000)"},
    {.type = "redshift", .dialect = Dialect::Redshift, .default_strategy = LoadForm::DeleteInsert},
};

}  // namespace

std::span<const DbtAdapter> dbt_adapters() { return adapters; }

const DbtAdapter& dbt_adapter(Dialect dialect, std::string_view type) {
  const auto is_named = [&](const DbtAdapter& each) { return each.dialect == dialect && each.type == type; };
  const auto* found = std::ranges::find_if(adapters, is_named);
  if (found == std::end(adapters)) found = std::ranges::find(adapters, dialect, &DbtAdapter::dialect);
  return found != std::end(adapters) ? *found : adapters[0];
}

}  // namespace mergelint
