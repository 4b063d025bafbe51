#include "dialect/dialect.hpp"

#include <array>
#include <utility>

#include "dialect/dialect_table.hpp"
#include "text/ascii.hpp"

namespace mergelint {
namespace {

struct Names {
  std::string_view flag;
  std::string_view engine;
};

constexpr Names names(Dialect dialect) {
  switch (dialect) {
    case Dialect::Snowflake: return {"snowflake", "Snowflake"};
    case Dialect::Trino: return {"trino", "Trino"};
    case Dialect::Lance: return {"lance", "Trino on Lance"};
    case Dialect::Databricks: return {"databricks", "Databricks"};
    case Dialect::BigQuery: return {"bigquery", "BigQuery"};
    case Dialect::Postgres: return {"postgres", "PostgreSQL"};
    case Dialect::DuckDb: return {"duckdb", "DuckDB"};
    case Dialect::SqlServer: return {"tsql", "SQL Server"};
    case Dialect::Oracle: return {"oracle", "Oracle"};
    case Dialect::Redshift: return {"redshift", "Redshift"};
  }
  return {};
}

constexpr std::array dialects{Dialect::Snowflake, Dialect::Trino,    Dialect::Lance,  Dialect::Databricks,
                              Dialect::BigQuery,  Dialect::Postgres, Dialect::DuckDb, Dialect::SqlServer,
                              Dialect::Oracle,    Dialect::Redshift};
static_assert(dialects.size() == dialect_count && names(static_cast<Dialect>(dialect_count)).flag.empty(),
              "add the new engine to `dialects` and to dialect_set::all");

constexpr std::pair<std::string_view, Dialect> aliases[] = {
    {"postgresql", Dialect::Postgres}, {"sparksql", Dialect::Databricks}, {"spark", Dialect::Databricks},
    {"athena", Dialect::Trino},        {"sqlserver", Dialect::SqlServer}, {"mssql", Dialect::SqlServer},
    {"synapse", Dialect::SqlServer},   {"fabric", Dialect::SqlServer},
};

}  // namespace

std::span<const Dialect> all_dialects() { return dialects; }
std::string_view dialect_name(Dialect dialect) { return names(dialect).flag; }
std::string_view engine_name(Dialect dialect) { return names(dialect).engine; }

bool is_same_engine(Dialect a, Dialect b) {
  return a == b || (dialect_set::contains(dialect_set::trino, a) && dialect_set::contains(dialect_set::trino, b));
}

bool names_older_runtime(std::string_view name) {
  return equals_ignoring_case(name, "spark") || equals_ignoring_case(name, "sparksql");
}

std::optional<Dialect> find_dialect(std::string_view name) {
  for (Dialect dialect : dialects) {
    if (equals_ignoring_case(name, dialect_name(dialect))) return dialect;
  }
  for (const auto& [alias, dialect] : aliases) {
    if (equals_ignoring_case(name, alias)) return dialect;
  }
  return std::nullopt;
}

}  // namespace mergelint
