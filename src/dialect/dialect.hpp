#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace mergelint {

/// Only dialect/ names an enumerator. All other code asks one of this folder's tables for a fact.
enum class Dialect { Snowflake, Trino, Lance, Databricks, BigQuery, Postgres, DuckDb, SqlServer, Oracle, Redshift };

inline constexpr Dialect default_dialect = Dialect::Snowflake;

std::span<const Dialect> all_dialects();
/// The name that flags and comments use: "tsql".
std::string_view dialect_name(Dialect dialect);
/// The name that messages use: "SQL Server".
std::string_view engine_name(Dialect dialect);
/// Whether one engine runs both, perhaps on other storage.
bool is_same_engine(Dialect a, Dialect b);
/// Also takes the names that sqlfluff and dbt use.
std::optional<Dialect> find_dialect(std::string_view name);
/// Whether the name is of an engine that handles duplicate matches like an older runtime: see duplicate_policy().
bool names_older_runtime(std::string_view name);

}  // namespace mergelint
