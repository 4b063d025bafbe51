#pragma once

#include "dialect/dialect.hpp"

/// Sets of dialects, for the rows of this folder's tables: `snowflake | redshift`, `all & ~oracle`.
namespace mergelint::dialect_set {

using Set = unsigned;

constexpr Set only(Dialect dialect) { return 1U << static_cast<unsigned>(dialect); }
constexpr bool contains(Set set, Dialect dialect) { return (set & only(dialect)) != 0; }

inline constexpr Set snowflake = only(Dialect::Snowflake);
inline constexpr Set trino = only(Dialect::Trino) | only(Dialect::Lance);
inline constexpr Set databricks = only(Dialect::Databricks);
inline constexpr Set bigquery = only(Dialect::BigQuery);
inline constexpr Set postgres = only(Dialect::Postgres);
inline constexpr Set duckdb = only(Dialect::DuckDb);
inline constexpr Set tsql = only(Dialect::SqlServer);
inline constexpr Set oracle = only(Dialect::Oracle);
inline constexpr Set redshift = only(Dialect::Redshift);
inline constexpr Set all = snowflake | trino | databricks | bigquery | postgres | duckdb | tsql | oracle | redshift;

}  // namespace mergelint::dialect_set
