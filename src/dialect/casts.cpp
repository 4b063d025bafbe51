#include "dialect/casts.hpp"

namespace mergelint {

CastFacts cast_facts(Dialect dialect) {
  switch (dialect) {
    case Dialect::Snowflake:
    case Dialect::Oracle:
    case Dialect::Redshift: break;
    case Dialect::Trino:
    case Dialect::Lance:
      return {.true_words = "true t 1",
              .false_words = "false f 0",
              .other_floats = "1d",
              .trims_numbers = false,
              .reads_t = false};
    case Dialect::Databricks: return {"true t yes y 1", "false f no n 0", true};
    case Dialect::BigQuery: return {"true", "false", false, "0x1F"};
    case Dialect::Postgres:
      return {"true tru tr t yes ye y on 1", "false fals fal fa f no n off of 0", true, "NaN, 1_000, 0x1F or 0o17",
              FloatDigits::Fifteen};
    case Dialect::DuckDb: return {"true t yes y 1", "false f no n 0", false, "1_000 or 0x1F", FloatDigits::Scaled};
    case Dialect::SqlServer: return {"true 1", "false 0", true};
  }
  return {"true t yes y on 1", "false f no n off 0", true};
}

}  // namespace mergelint
