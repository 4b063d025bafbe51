#include "dialect/binding.hpp"

namespace mergelint {
namespace {

constexpr BindingFacts snowflake{
    .aliases_in_items = true,
    .aliases_in_where = true,
    .aliases_in_grouping = true,
    .implicit_recursion = true,
    .positional_columns = true,
    .one_row_table = "dual",
    .navigation_sees_partition = true,
    .like_copies_constraints = true,
    .routines_run_in_own_schema = true,
    .default_schema = "public",
};

constexpr BindingFacts trino{
    .struct_fields = true,
    .values_prefix = "_col",
    .values_first = 0,
    .clauses_see_both_sides = true,
    .use_chooses_schema = true,
};

constexpr BindingFacts databricks{
    .aliases_in_items = true,
    .aliases_in_grouping = true,
    .struct_fields = true,
    .bare_variables = true,
    .names_calls = true,
    .values_prefix = "col",
    .like_copies_constraints = true,
    .use_chooses_schema = true,
    .default_schema = "default",
    .starts_in_default_schema = true,
};

constexpr BindingFacts bigquery{
    .aliases_in_grouping = true,
    .grouping_prefers_aliases = true,
    .struct_fields = true,
    .whole_row_values = true,
    .mixes_date_with_timestamps = false,
    .unnest_exposes_fields = true,
    .bare_variables = true,
    .date_part_last = true,
    .like_copies_constraints = true,
    .table_names_have_case = true,
};

constexpr BindingFacts postgres{
    .aliases_in_grouping = true,
    .whole_row_values = true,
    .names_calls = true,
    .functions_may_return_rows = true,
    .short_inserts = true,
    .returning_star_has_source = true,
    .enforces_keys = true,
    .functions_return_sets = true,
    .default_schema = "public",
    .starts_in_default_schema = true,
};

constexpr BindingFacts duckdb{
    .aliases_in_items = true,
    .aliases_in_where = true,
    .aliases_in_grouping = true,
    .struct_fields = true,
    .whole_row_values = true,
    .values_prefix = "col",
    .values_first = 0,
    .star_by_position = true,
    .enforces_keys = true,
    .use_chooses_schema = true,
    .functions_return_sets = true,
    .collation_setting = "default_collation",
    .default_schema = "main",
    .starts_in_default_schema = true,
};

constexpr BindingFacts sql_server{
    .grouping_ordinals = false,
    .implicit_recursion = true,
    .from_repeats_target = true,
    .unsized_cast_length = 30,
    .inserts_skip_identity = true,
    .enforces_keys = true,
    .unique_admits_one_null = true,
    .routines_try_own_schema = true,
    .default_schema = "dbo",
    .starts_in_default_schema = true,
};

constexpr BindingFacts oracle{
    .grouping_ordinals = false,
    .implicit_recursion = true,
    .one_row_table = "dual",
    .enforces_keys = true,
    .routines_try_own_schema = true,
    .collation_setting = "nls_comp",
};

constexpr BindingFacts redshift{
    .aliases_in_items = true,
    .aliases_in_where = true,
    .aliases_in_grouping = true,
    .struct_fields = true,
    .names_calls = true,
    .short_inserts = true,
    .enforces_checks = false,
    .default_schema = "public",
    .starts_in_default_schema = true,
};

}  // namespace

const BindingFacts& binding_facts(Dialect dialect) {
  switch (dialect) {
    case Dialect::Snowflake: return snowflake;
    case Dialect::Trino:
    case Dialect::Lance: return trino;
    case Dialect::Databricks: return databricks;
    case Dialect::BigQuery: return bigquery;
    case Dialect::Postgres: return postgres;
    case Dialect::DuckDb: return duckdb;
    case Dialect::SqlServer: return sql_server;
    case Dialect::Oracle: return oracle;
    case Dialect::Redshift: break;
  }
  return redshift;
}

}  // namespace mergelint
