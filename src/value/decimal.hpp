#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "value/value.hpp"

/// Exact arithmetic. Every optional result is nullopt where it would need more than 38 digits.
namespace mergelint {

inline constexpr int max_decimal_digits = 38;

enum class Rounding { HalfAway, HalfEven, TowardZero, Down, Up };

Int128 power_of_ten(int exponent);
/// At least 1.
int digit_count(Int128 number);
bool fits_int64(Int128 number);

/// A negative `scale` rounds to tens, hundreds and so on, and gives scale 0.
std::optional<Decimal> rescale(Decimal number, int scale, Rounding rounding = Rounding::HalfAway);
/// Without the zeros that end its fraction.
Decimal trimmed(Decimal number);
int compare(Decimal a, Decimal b);

std::optional<Decimal> add(Decimal a, Decimal b);
std::optional<Decimal> multiply(Decimal a, Decimal b);
/// The divisor of these two is not zero.
std::optional<Decimal> divide(Decimal a, Decimal b, int scale, Rounding rounding = Rounding::HalfAway);
std::optional<Decimal> remainder(Decimal a, Decimal b);

/// Reads `-12.50` and `1.5e3`. Nullopt also if the text is no number. Digits past the 38th of a fraction round.
std::optional<Decimal> parse_decimal(std::string_view text);
/// Also reads `NaN` and `Infinity`.
std::optional<double> parse_double(std::string_view text);
std::string decimal_text(Decimal number);
/// The nearest double.
double to_double(Decimal number);

/// An Integer if the number has scale 0 and fits one, else a Decimal.
Value exact_value(Decimal number);

}  // namespace mergelint
