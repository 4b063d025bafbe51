#pragma once

#include "dialect/dialect.hpp"

namespace mergelint {

enum class NullOrder { Lowest, Highest, AlwaysLast };

/// What `/` gives for two integers.
enum class IntegerDivision { Truncates, Decimal, Float };

/// How the scale of a quotient of decimals is chosen.
enum class QuotientScale {
  SixMoreUpToTwelve,  ///< The dividend's scale plus 6, but not past 12.
  LargerOperand,
  AtLeastSix,   ///< The dividend's scale plus the divisor's precision plus 1, and at least 6.
  AtLeastFour,  ///< The dividend's scale plus the divisor's whole digits plus 1, and at least 4.
  Nine,
  SixteenSignificant,
  AllDigits,
  Float,
};

/// Which kinds an engine converts between without being asked.
enum class Coercion {
  Strict,        ///< Only among numbers, and from dates to timestamps.
  OnAssignment,  ///< As Strict, but storing in a column converts more.
  Lenient,       ///< Also from text to anything.
};

/// How a cast to text writes a float.
enum class FloatText {
  Shortest,
  ShortestWithPoint,  ///< 1.0
  Rounded,            ///< As Shortest for numbers of a few digits; others are not modelled.
  RoundedWithPoint,
  Unmodelled,
};

/// What the session's time zone affects.
enum class SessionZone {
  Everything,
  ClockOnly,   ///< Only the clock, in the server's zone. A zoneless timestamp is read in UTC.
  UsuallyUtc,  ///< As Everything, but it is UTC unless the script sets another.
};

/// What a zoned timestamp remembers beside its instant.
enum class KeptZone { None, Offset, Region };

/// What a cast to text puts after a zoned timestamp.
enum class ZoneSuffix {
  None,
  ShortOffset,  ///< `+00`, `+05:30`
  Offset,       ///< ` +00:00`
  OffsetOrZ,    ///< ` Z`, ` +0530`
  Name,         ///< ` UTC`, ` Asia/Tokyo`
};

/// What the days of an interval are, when it moves a zoned timestamp across a change of the clocks.
enum class IntervalDays {
  Calendar,
  Hours24,
  CalendarFromHours,  ///< Each 24 hours count as a day of the calendar too.
};

/// How an engine computes with values, under its default settings.
struct Semantics {
  NullOrder null_order = NullOrder::Highest;
  Coercion coercion = Coercion::Lenient;
  /// A string literal takes the type that its context wants, even where a text column would be refused.
  bool untyped_string_literals = true;

  IntegerDivision integer_division = IntegerDivision::Truncates;
  QuotientScale quotient_scale = QuotientScale::AtLeastSix;
  /// Division by zero gives infinity, and a remainder NULL, in place of an error.
  bool tolerates_zero_divisor = false;
  /// Digits of the narrowest type that an integer literal takes.
  int integer_literal_digits = 10;
  /// `1.5` is a float.
  bool float_literals = false;
  /// `1e3` is exact.
  bool exact_exponent_literals = false;
  /// Decimals print without trailing zeros.
  bool trims_decimals = false;
  /// A decimal that declares no precision holds any number.
  bool unbounded_decimals = false;
  bool unsigned_tinyint = false;
  FloatText float_text = FloatText::Rounded;
  bool cast_to_integer_truncates = false;
  /// A float that is cast to an integer rounds half to even. Decimals round away from zero everywhere.
  bool rounds_floats_to_even = false;
  /// '1.5' can be cast to an integer.
  bool integer_text_may_have_fraction = false;
  /// AVG of integers is an integer.
  bool integer_average = false;
  /// Booleans are written 1 and 0.
  bool numeric_booleans = false;

  /// '' is NULL, and so `||` skips NULLs.
  bool empty_string_is_null = false;
  bool plus_concatenates = false;
  /// Only the types whose names begin with N hold every character.
  bool narrow_texts = false;
  bool ignores_case = false;
  bool ignores_trailing_blanks = false;
  /// CAST to a text type cuts what is too long, in place of failing.
  bool cast_truncates_text = true;
  /// CHAR(n) keeps its blanks when it is used as a text.
  bool char_keeps_padding = true;
  /// A cast between text and binary goes through hexadecimal digits, not UTF-8.
  bool hexadecimal_binary_casts = false;

  /// A date plus a number is a date so many days on.
  bool adds_days_to_dates = true;
  /// A date plus whole days or months, or truncated to them, is still a date.
  bool date_arithmetic_keeps_dates = true;
  SessionZone session_zone = SessionZone::Everything;
  KeptZone kept_zone = KeptZone::None;
  ZoneSuffix zone_suffix = ZoneSuffix::ShortOffset;
  IntervalDays interval_days = IntervalDays::Calendar;
  /// '+05:30' can stand for a zone, and is east of UTC.
  bool offsets_name_zones = false;
  /// A text of digits can be cast to a timestamp, as a time since 1970.
  bool epoch_text = false;
  /// A cast to fewer fractional digits of a second rounds, in place of cutting.
  bool rounds_timestamps = true;
  /// The digits of a second's fraction in a timestamp that is cast to text; -1 for as many as are needed.
  int timestamp_text_digits = -1;

  /// Arrays hold variants, not values of one declared type.
  bool variant_arrays = false;
  int first_array_index = 1;
  /// A cast of a text to a variant makes a string of it, in place of parsing it.
  bool variant_casts_wrap = false;
  /// A cast of a variant string to text drops the quotes.
  bool variant_casts_unwrap = false;
  /// A date may be infinity, whose parts are NULL.
  bool infinite_dates = false;
};

const Semantics& semantics(Dialect dialect);

/// Where NULLs go in an ORDER BY that does not say.
bool nulls_sort_first(Dialect dialect, bool descending);

}  // namespace mergelint
