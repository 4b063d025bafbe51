#include "dialect/casts.hpp"

#include "dialect/dialect_table.hpp"

namespace mergelint {
namespace {

using namespace dialect_set;

constexpr std::string_view yes = "true t yes y 1";
constexpr std::string_view no = "false f no n 0";
constexpr std::string_view yes_or_on = "true t yes y on 1";
constexpr std::string_view no_or_off = "false f no n off 0";

constexpr DialectTable<CastFacts> cast_table{
    {snowflake, {.true_words = yes_or_on, .false_words = no_or_off, .trims_words = true, .epoch_seconds = true}},
    {oracle, {.true_words = yes_or_on, .false_words = no_or_off, .trims_words = true}},
    {redshift, {yes, no, true}},
    {trino,
     {.true_words = "true t 1",
      .false_words = "false f 0",
      .other_floats = "1d",
      .trims_numbers = false,
      .reads_t = false}},
    {databricks, {.true_words = yes, .false_words = no, .trims_words = true, .epoch_seconds = true}},
    {bigquery, {"true", "false", false, "0x1F"}},
    {postgres,
     {.true_words = "true tru tr t yes ye y on 1",
      .false_words = "false fals fal fa f no n off of 0",
      .trims_words = true,
      .other_numbers = "NaN, 1_000, 0x1F or 0o17",
      .float_digits = FloatDigits::Fifteen,
      .escapes_bytes = true,
      .rounding_origin = 2000}},
    {duckdb,
     {.true_words = yes,
      .false_words = no,
      .other_numbers = "1_000 or 0x1F",
      .float_digits = FloatDigits::Scaled,
      .escapes_bytes = true,
      .rounding_origin = 1970,
      .digit_step = 3}},
    {tsql, {.true_words = "true 1", .false_words = "false 0", .trims_words = true, .blank_is_zero = true}},
};

}  // namespace

CastFacts cast_facts(Dialect dialect) { return cast_table[dialect]; }

}  // namespace mergelint
