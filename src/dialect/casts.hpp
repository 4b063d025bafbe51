#pragma once

#include <string_view>

#include "dialect/dialect.hpp"

namespace mergelint {

/// What a cast to a decimal takes a float for, before it rounds half away from zero.
enum class FloatDigits {
  Shortest,  ///< The fewest digits that give the float back.
  Fifteen,
  Scaled,  ///< Its product with a power of ten, computed in floating point: 1.005 has become 100.49999999999999.
};

/// How an engine's CAST reads values.
struct CastFacts {
  /// In lower case.
  std::string_view true_words;
  std::string_view false_words;
  /// Blanks may stand around such a word.
  bool trims_words = false;
  /// The spellings of numbers that it takes beyond digits, a sign, a point and an exponent; empty for none.
  std::string_view other_numbers;
  FloatDigits float_digits = FloatDigits::Shortest;
  /// Further spellings that only a cast to a float takes.
  std::string_view other_floats;
  /// Blanks may stand around an exact number.
  bool trims_numbers = true;
  /// A T may stand between a date and its time.
  bool reads_t = true;
};

CastFacts cast_facts(Dialect dialect);

}  // namespace mergelint
