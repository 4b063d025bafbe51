#include "dialect/semantics.hpp"

namespace mergelint {
namespace {

constexpr Semantics snowflake{
    .integer_division = IntegerDivision::Decimal,
    .quotient_scale = QuotientScale::SixMoreUpToTwelve,
    .integer_literal_digits = 38,
    .exact_exponent_literals = true,
    .integer_text_may_have_fraction = true,
    .cast_truncates_text = false,
    .hexadecimal_binary_casts = true,
    .kept_zone = KeptZone::Offset,
    .zone_suffix = ZoneSuffix::OffsetOrZ,
    .epoch_text = true,
    .rounds_timestamps = false,
    .timestamp_text_digits = 3,
    .variant_arrays = true,
    .first_array_index = 0,
    .variant_casts_wrap = true,
    .variant_casts_unwrap = true,
};

constexpr Semantics trino{
    .null_order = NullOrder::AlwaysLast,
    .coercion = Coercion::Strict,
    .untyped_string_literals = false,
    .quotient_scale = QuotientScale::LargerOperand,
    .float_text = FloatText::Unmodelled,
    .adds_days_to_dates = false,
    .kept_zone = KeptZone::Region,
    .zone_suffix = ZoneSuffix::Name,
    .interval_days = IntervalDays::Hours24,
    .offsets_name_zones = true,
    .timestamp_text_digits = 3,
    .variant_casts_unwrap = true,
};

constexpr Semantics databricks{
    .null_order = NullOrder::Lowest,
    .integer_division = IntegerDivision::Float,
    .float_text = FloatText::RoundedWithPoint,
    .cast_to_integer_truncates = true,
    .cast_truncates_text = false,
    .zone_suffix = ZoneSuffix::None,
    .interval_days = IntervalDays::CalendarFromHours,
    .offsets_name_zones = true,
    .rounds_timestamps = false,
    .first_array_index = 0,
    .variant_casts_wrap = true,
    .variant_casts_unwrap = true,
};

constexpr Semantics bigquery{
    .null_order = NullOrder::Lowest,
    .coercion = Coercion::Strict,
    .integer_division = IntegerDivision::Float,
    .quotient_scale = QuotientScale::Nine,
    .integer_literal_digits = 19,
    .float_literals = true,
    .trims_decimals = true,
    .cast_truncates_text = false,
    .date_arithmetic_keeps_dates = false,
    .session_zone = SessionZone::UsuallyUtc,
    .offsets_name_zones = true,
    .first_array_index = 0,
};

constexpr Semantics postgres{
    .coercion = Coercion::OnAssignment,
    .quotient_scale = QuotientScale::SixteenSignificant,
    .exact_exponent_literals = true,
    .unbounded_decimals = true,
    .float_text = FloatText::Shortest,
    .rounds_floats_to_even = true,
    .char_keeps_padding = false,
    .date_arithmetic_keeps_dates = false,
    .infinite_dates = true,
};

constexpr Semantics duckdb{
    .null_order = NullOrder::AlwaysLast,
    .integer_division = IntegerDivision::Float,
    .quotient_scale = QuotientScale::Float,
    .tolerates_zero_divisor = true,
    .float_text = FloatText::ShortestWithPoint,
    .rounds_floats_to_even = true,
    .integer_text_may_have_fraction = true,
    .date_arithmetic_keeps_dates = false,
    .infinite_dates = true,
};

constexpr Semantics sql_server{
    .null_order = NullOrder::Lowest,
    .unsigned_tinyint = true,
    .cast_to_integer_truncates = true,
    .integer_average = true,
    .numeric_booleans = true,
    .plus_concatenates = true,
    .narrow_texts = true,
    .ignores_case = true,
    .ignores_trailing_blanks = true,
    .session_zone = SessionZone::ClockOnly,
    .kept_zone = KeptZone::Offset,
    .zone_suffix = ZoneSuffix::Offset,
    .timestamp_text_digits = 7,
};

constexpr Semantics oracle{
    .integer_division = IntegerDivision::Decimal,
    .quotient_scale = QuotientScale::AllDigits,
    .integer_literal_digits = 38,
    .exact_exponent_literals = true,
    .trims_decimals = true,
    .unbounded_decimals = true,
    .float_text = FloatText::Unmodelled,
    .integer_text_may_have_fraction = true,
    .numeric_booleans = true,
    .empty_string_is_null = true,
    .hexadecimal_binary_casts = true,
    .kept_zone = KeptZone::Region,
    .interval_days = IntervalDays::Hours24,
    .offsets_name_zones = true,
};

constexpr Semantics redshift{
    .quotient_scale = QuotientScale::AtLeastFour,
    .exact_exponent_literals = true,
    .rounds_floats_to_even = true,
    .integer_average = true,
    .plus_concatenates = true,
    .ignores_trailing_blanks = true,
    .char_keeps_padding = false,
    .date_arithmetic_keeps_dates = false,
    .variant_arrays = true,
    .first_array_index = 0,
    .variant_casts_wrap = true,
    .variant_casts_unwrap = true,
    .infinite_dates = true,
};

}  // namespace

const Semantics& semantics(Dialect dialect) {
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

bool nulls_sort_first(Dialect dialect, bool descending) {
  const NullOrder order = semantics(dialect).null_order;
  return order == (descending ? NullOrder::Highest : NullOrder::Lowest);
}

}  // namespace mergelint
