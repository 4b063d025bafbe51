#include "dialect/function_facts.hpp"

namespace mergelint {
namespace {

constexpr std::string_view white_space = " \t\n\r\f\v";
/// Unicode's space separators.
constexpr std::string_view unicode_spaces =
    " \u00A0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200A\u202F\u205F\u3000";
/// Java's, which leaves out the spaces that do not break.
constexpr std::string_view java_white_space =
    " \t\n\r\f\v\x1C\x1D\x1E\x1F\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2008\u2009\u200A\u2028\u2029\u205F"
    "\u3000";

constexpr std::string_view month_first_formats = "YYYYMMDD|YYYY/MM/DD|MM/DD/YYYY|MM-DD-YYYY|DD-MON-YYYY";

constexpr FunctionFacts snowflake{
    .splits_from_end = true,
    .count_digits = 38,
    .limits_product_scale = true,
    .sums_stay_64_bit = false,
    .array_agg_keeps_nulls = false,
    .any_value_takes_nulls = true,
    .keeps_month_end = true,
    .date_formats = "MM/DD/YYYY|DD-MON-YYYY",
    .format_model_follows_case = false,
    .lenient_format_model = false,
};

constexpr FunctionFacts trino{
    .zero_start = EarlyStart::GivesEmpty,
    .trimmed_characters = java_white_space,
    .perl_expressions = true,
    .dollar_groups = true,
    .replaces_empty_text = true,
    .timestamp_text_varies = true,
    .divides_floats_by_zero = true,
    .rounding_keeps_scale = true,
    .float_average = true,
    .checks_subscripts = true,
    .sunday = 7,
    .counts_microseconds = false,
    .subtracts_dates_to_intervals = true,
    .dates_refuse_time_units = true,
};

constexpr FunctionFacts databricks{
    .early_start = EarlyStart::Counts,
    .splits_from_end = true,
    .like_escapes_by_default = true,
    .perl_expressions = true,
    .dollar_groups = true,
    .count_digits = 10,
    .sheds_scale = true,
    .float_average = true,
    .array_agg_keeps_nulls = false,
    .any_value_takes_nulls = true,
    .checks_subscripts = true,
    .sunday = 1,
    .seconds_have_fractions = true,
    .subtracts_dates_to_intervals = true,
    .date_functions_give_timestamps = true,
};

constexpr FunctionFacts bigquery{
    .early_start = EarlyStart::IsFirst,
    .refuses_negative_lengths = true,
    .trimmed_characters = white_space,
    .like_escapes_by_default = true,
    .perl_expressions = true,
    .rounds_integers_as_floats = true,
    .float_average = true,
    .checks_subscripts = true,
    .sunday = 1,
    .weeks_start_on_sunday = true,
    .subtracts_dates_to_intervals = true,
};

constexpr FunctionFacts postgres{
    .negative_start_counts_from_end = false,
    .zero_start = EarlyStart::Counts,
    .early_start = EarlyStart::Counts,
    .negative_count_drops = true,
    .refuses_negative_lengths = true,
    .splits_from_end = true,
    .like_escapes_by_default = true,
    .posix_expressions = true,
    .concatenates_initials = true,
    .cuts_numbers = true,
    .count_digits = 10,
    .widens_reals = true,
    .rounds_floats_to_even = true,
    .rounds_integers_as_floats = true,
    .sums_stay_64_bit = false,
    .extracts_decimals = true,
    .seconds_have_fractions = true,
    .subseconds_include_seconds = true,
    .date_functions_give_timestamps = true,
    .date_formats = month_first_formats,
};

constexpr FunctionFacts duckdb{
    .zero_start = EarlyStart::Counts,
    .early_start = EarlyStart::Counts,
    .negative_count_drops = true,
    .splits_from_end = true,
    .trimmed_characters = unicode_spaces,
    .perl_expressions = true,
    .rounds_integers_as_floats = true,
    .sums_stay_64_bit = false,
    .float_average = true,
    .counts_whole_weeks = true,
    .subseconds_include_seconds = true,
    .date_functions_give_timestamps = true,
};

constexpr FunctionFacts sql_server{
    .negative_start_counts_from_end = false,
    .zero_start = EarlyStart::Counts,
    .early_start = EarlyStart::Counts,
    .refuses_negative_lengths = true,
    .like_has_classes = true,
    .timestamp_text_varies = true,
    .count_digits = 10,
    .sheds_scale = true,
    .rounding_keeps_scale = true,
    .sunday = 1,
    .weeks_start_on_sunday = true,
    .m_is_month = true,
    .adds_days_to_timestamps = true,
    .date_formats = month_first_formats,
};

constexpr FunctionFacts oracle{
    .escapes_in_brackets = false,
    .timestamp_text_varies = true,
    .omits_leading_zero = true,
    .count_digits = 38,
    .remainder_of_zero_is_dividend = true,
    .sums_stay_64_bit = false,
    .seconds_have_fractions = true,
    .adds_days_to_timestamps = true,
    .keeps_month_end = true,
    .date_formats = "DD-MON-YYYY",
};

constexpr FunctionFacts redshift{
    .negative_start_counts_from_end = false,
    .zero_start = EarlyStart::Counts,
    .early_start = EarlyStart::Counts,
    .refuses_negative_lengths = true,
    .like_escapes_by_default = true,
    .escapes_in_brackets = false,
    .count_digits = 10,
    .date_functions_give_timestamps = true,
    .keeps_month_end = true,
    .date_formats = month_first_formats,
};

}  // namespace

const FunctionFacts& function_facts(Dialect dialect) {
  switch (dialect) {
    case Dialect::Snowflake: break;
    case Dialect::Trino:
    case Dialect::Lance: return trino;
    case Dialect::Databricks: return databricks;
    case Dialect::BigQuery: return bigquery;
    case Dialect::Postgres: return postgres;
    case Dialect::DuckDb: return duckdb;
    case Dialect::SqlServer: return sql_server;
    case Dialect::Oracle: return oracle;
    case Dialect::Redshift: return redshift;
  }
  return snowflake;
}

}  // namespace mergelint
