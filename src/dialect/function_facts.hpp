#pragma once

#include <string_view>

#include "dialect/dialect.hpp"

namespace mergelint {

/// What SUBSTRING does with a start that lies before the text.
enum class EarlyStart {
  Counts,  ///< The missing characters use up part of the length.
  IsFirst,
  GivesEmpty,
};

/// The notation of an engine's TO_CHAR, FORMAT_DATE and the like.
enum class FormatStyle {
  FormatModel,  ///< YYYY-MM-DD HH24:MI:SS
  Percent,      ///< %Y-%m-%d %H:%M:%S
  MySql,        ///< %Y-%m-%d %H:%i:%s
  Java,         ///< yyyy-MM-dd HH:mm:ss
};

/// Small ways in which one function differs between engines. Larger ones make two functions: see value/functions.
struct FunctionFacts {
  bool negative_start_counts_from_end = true;
  EarlyStart zero_start = EarlyStart::IsFirst;
  EarlyStart early_start = EarlyStart::GivesEmpty;
  /// LEFT(x, -1) is all but the last character, where others fail or give nothing.
  bool negative_count_drops = false;
  /// A negative length of a substring is an error, where others give nothing.
  bool refuses_negative_lengths = false;
  /// SPLIT_PART(x, ',', -1) is the last part.
  bool splits_from_end = false;
  /// What TRIM removes unless told.
  std::string_view trimmed_characters = " ";
  /// A backslash in a LIKE pattern escapes, with no ESCAPE clause.
  bool like_escapes_by_default = false;
  /// LIKE '[a-c]%'
  bool like_has_classes = false;
  /// Regular expressions take the longest match, `.` matches a line break, and `\b` is no word boundary.
  bool posix_expressions = false;
  /// Regular expressions have `(?i)`, `(?:...)`, `\b` and `*?`.
  bool perl_expressions = false;
  /// A backslash escapes inside the `[...]` of a regular expression.
  bool escapes_in_brackets = true;
  /// CONCAT writes booleans as t and f.
  bool concatenates_initials = false;
  /// LIKE, CONCAT and OCTET_LENGTH get a CHAR(n) with its blanks, though other functions do not.
  bool shows_padding = false;
  /// A replacement refers to a group as $1, not as \1.
  bool dollar_groups = false;
  /// REPLACE finds an empty text between any two characters.
  bool replaces_empty_text = false;
  /// A cast to text cuts a number that is too long, as it does a text.
  bool cuts_numbers = false;
  /// How a cast writes a timestamp depends on its declared type or on the session, and so is not modelled.
  bool timestamp_text_varies = false;
  /// A cast to text writes 0.5 as `.5`.
  bool omits_leading_zero = false;
  /// Digits of the integer that LENGTH and the like return.
  int count_digits = 19;

  /// A float divided by zero is infinite.
  bool divides_floats_by_zero = false;
  /// MOD(x, 0) is x.
  bool remainder_of_zero_is_dividend = false;
  /// The product of two decimals keeps at most 12 places, or as many as an operand has.
  bool limits_product_scale = false;
  /// A decimal result of more than 38 digits gives up places, down to 6.
  bool sheds_scale = false;
  /// Arithmetic on a REAL and an exact number is done in double precision.
  bool widens_reals = false;
  /// An integer that multiplies an interval, moves a date or sizes a padding must have 32 bits.
  bool narrow_factors = false;
  /// ROUND and TRUNC of a decimal keep its scale.
  bool rounding_keeps_scale = false;
  /// ROUND of a float goes to the even neighbour.
  bool rounds_floats_to_even = false;
  /// CEIL and FLOOR of an integer are floats.
  bool rounds_integers_as_floats = false;
  /// SUM of integers is a 64-bit integer, where others widen it.
  bool sums_stay_64_bit = true;
  /// AVG of exact numbers, whatever `/` gives.
  bool float_average = false;
  bool array_agg_keeps_nulls = true;
  bool any_value_takes_nulls = false;
  /// COUNT(DISTINCT x) OVER (...)
  bool distinct_windows = false;
  /// An aggregate over a window may have an order of its own.
  bool ordered_windows = false;
  /// COUNT(DISTINCT a, b)
  bool counts_several = false;
  /// The separator of STRING_AGG may be computed, or NULL.
  bool any_separator = false;
  /// MIN and MAX take UUIDs, and order them as their texts.
  bool orders_uuids = true;
  /// LAG and LEAD cast their default to the type of their value.
  bool default_takes_type = false;
  /// A subscript outside a typed array is an error, not NULL.
  bool checks_subscripts = false;

  /// The number of Sunday as a day of the week: 0, 1, or 7 where Monday is 1.
  int sunday = 0;
  bool weeks_start_on_sunday = false;
  /// A difference in weeks is that in days over 7, not a count of the weeks that began.
  bool counts_whole_weeks = false;
  /// The unit `m` is a month, `y` a day of the year and `w` a day of the week.
  bool m_is_month = false;
  /// EXTRACT gives a decimal, and SECOND has its fraction.
  bool extracts_decimals = false;
  /// EXTRACT(SECOND ...) has the fraction too.
  bool seconds_have_fractions = false;
  /// Microseconds can be added to a timestamp, and counted between two.
  bool counts_microseconds = true;
  /// MILLISECOND and MICROSECOND count from the start of the minute.
  bool subseconds_include_seconds = false;
  /// The difference of two dates is an interval, not a number of days.
  bool subtracts_dates_to_intervals = false;
  /// A number can be added to a timestamp, as days.
  bool adds_days_to_timestamps = false;
  /// DATE_TRUNC and DATEADD of a date give a timestamp.
  bool date_functions_give_timestamps = false;
  /// Hours and smaller units cannot be applied to a date.
  bool dates_refuse_time_units = false;
  /// DATE_TRUNC takes a time of day.
  bool truncates_times = false;
  /// ADD_MONTHS takes a month's last day to a last day.
  bool keeps_month_end = false;
  /// TO_DATE formats, separated by bars, that a cast to a date takes besides YYYY-MM-DD. A time may follow.
  std::string_view date_formats;
  /// In a format model, MONTH is padded and Mon follows its own case.
  bool format_model_follows_case = true;
  /// A text may depart from its format model, and still be read.
  bool lenient_format_model = true;
};

const FunctionFacts& function_facts(Dialect dialect);

}  // namespace mergelint
