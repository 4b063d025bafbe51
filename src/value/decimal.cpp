#include "value/decimal.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>

#include "text/ascii.hpp"
#include "value/budget.hpp"

namespace mergelint {
namespace {

using Magnitude = __uint128_t;

constexpr auto powers_of_ten = [] {
  std::array<Int128, max_decimal_digits + 1> powers{1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();
constexpr auto too_large = static_cast<Magnitude>(powers_of_ten.back());

Magnitude magnitude(Int128 number) { return static_cast<Magnitude>(number < 0 ? -number : number); }

std::optional<Decimal> with_sign(Magnitude digits, bool negative, int scale) {
  if (digits >= too_large || scale > max_decimal_digits) return std::nullopt;
  const auto unscaled = static_cast<Int128>(digits);
  return Decimal{negative ? -unscaled : unscaled, scale};
}

/// A division under way, of magnitudes.
struct Quotient {
  Magnitude whole;
  Magnitude rest;
  Magnitude divisor;

  Quotient(Magnitude dividend, Magnitude by) : whole(dividend / by), rest(dividend % by), divisor(by) {}

  /// Ten times the rest may pass 128 bits, so it is added up.
  bool append_digit() {
    if (whole >= too_large / 10) return false;
    spend(8);
    whole *= 10;
    const Magnitude step = rest;
    rest = 0;
    for (int i = 0; i < 10; ++i) {
      rest += step;
      if (rest >= divisor) {
        rest -= divisor;
        ++whole;
      }
    }
    return true;
  }

  bool rounds_up(Rounding rounding, bool negative) const {
    switch (rounding) {
      case Rounding::HalfAway: return 2 * rest >= divisor;
      case Rounding::HalfEven: return 2 * rest > divisor || (2 * rest == divisor && whole % 2 == 1);
      case Rounding::Down: return negative && rest != 0;
      case Rounding::Up: return !negative && rest != 0;
      case Rounding::TowardZero: break;
    }
    return false;
  }

  Magnitude rounded(Rounding rounding, bool negative) const { return whole + (rounds_up(rounding, negative) ? 1 : 0); }
};

std::optional<Magnitude> shifted_left(Magnitude digits, int places) {
  if (digits == 0) return 0;
  if (places > max_decimal_digits || digits >= magnitude(power_of_ten(max_decimal_digits - places)))
    return std::nullopt;
  return digits * magnitude(power_of_ten(places));
}

/// Splits `1.5e3` into its digits and their scale, which may be negative.
bool split_number(std::string_view text, std::string& digits, int& scale) {
  const size_t marker = text.find_first_of("eE");
  bool in_fraction = false;
  for (const char c : text.substr(0, marker)) {
    if (c == '.' && !in_fraction) {
      in_fraction = true;
      continue;
    }
    if (!is_digit(c)) return false;
    digits += c;
    scale += in_fraction ? 1 : 0;
  }
  if (marker != std::string_view::npos) {
    std::string_view exponent = text.substr(marker + 1);
    if (exponent.starts_with('+')) exponent.remove_prefix(1);
    int16_t power = 0;
    const auto [end, error] = std::from_chars(exponent.data(), exponent.data() + exponent.size(), power);
    if (error != std::errc() || end != exponent.data() + exponent.size()) return false;
    scale -= power;
  }
  return !digits.empty();
}

}  // namespace

Int128 power_of_ten(int exponent) { return powers_of_ten.at(static_cast<size_t>(exponent)); }

int digit_count(Int128 number) {
  const Int128 size = number < 0 ? -number : number;
  return static_cast<int>(std::upper_bound(powers_of_ten.begin() + 1, powers_of_ten.end(), size) -
                          powers_of_ten.begin());
}

bool fits_int64(Int128 number) { return number == static_cast<int64_t>(number); }

std::optional<Decimal> rescale(Decimal number, int scale, Rounding rounding) {
  if (scale == number.scale) return number;
  const bool negative = number.unscaled < 0;
  std::optional<Magnitude> digits = magnitude(number.unscaled);
  if (scale > number.scale) {
    digits = shifted_left(*digits, scale - number.scale);
  } else {
    const int dropped = number.scale - scale;
    const Magnitude divisor = dropped > max_decimal_digits ? 3 * too_large : magnitude(power_of_ten(dropped));
    digits = shifted_left(Quotient(*digits, divisor).rounded(rounding, negative), std::max(-scale, 0));
  }
  return digits ? with_sign(*digits, negative, std::max(scale, 0)) : std::nullopt;
}

Decimal trimmed(Decimal number) {
  while (number.scale > 0 && number.unscaled % 10 == 0) number = {number.unscaled / 10, number.scale - 1};
  return number;
}

int compare(Decimal a, Decimal b) {
  const int scale = std::max(a.scale, b.scale);
  const std::optional<Decimal> left = rescale(a, scale);
  const std::optional<Decimal> right = rescale(b, scale);
  // One that outgrows the common scale is the further from zero.
  if (!left) return a.unscaled < 0 ? -1 : 1;
  if (!right) return b.unscaled < 0 ? 1 : -1;
  return static_cast<int>(left->unscaled > right->unscaled) - static_cast<int>(left->unscaled < right->unscaled);
}

std::optional<Decimal> add(Decimal a, Decimal b) {
  const int scale = std::max(a.scale, b.scale);
  const std::optional<Decimal> left = rescale(a, scale);
  const std::optional<Decimal> right = rescale(b, scale);
  Int128 sum = 0;
  if (!left || !right || __builtin_add_overflow(left->unscaled, right->unscaled, &sum)) return std::nullopt;
  if (sum <= -powers_of_ten.back()) return std::nullopt;
  return with_sign(magnitude(sum), sum < 0, scale);
}

std::optional<Decimal> multiply(Decimal a, Decimal b) {
  Magnitude product = 0;
  if (__builtin_mul_overflow(magnitude(a.unscaled), magnitude(b.unscaled), &product)) return std::nullopt;
  return with_sign(product, (a.unscaled < 0) != (b.unscaled < 0), a.scale + b.scale);
}

std::optional<Decimal> divide(Decimal a, Decimal b, int scale, Rounding rounding) {
  spend(64);
  const bool negative = (a.unscaled < 0) != (b.unscaled < 0);
  const int places = scale + b.scale - a.scale;
  if (places < 0) {
    const std::optional<Decimal> finer = divide(a, b, scale - places, Rounding::TowardZero);
    return finer ? rescale(*finer, scale, rounding) : std::nullopt;
  }
  const std::optional<Magnitude> shifted = shifted_left(magnitude(a.unscaled), places);
  Quotient quotient(shifted.value_or(magnitude(a.unscaled)), magnitude(b.unscaled));
  for (int place = shifted ? places : 0; place < places; ++place) {
    if (!quotient.append_digit()) return std::nullopt;
  }
  return with_sign(quotient.rounded(rounding, negative), negative, scale);
}

std::optional<Decimal> remainder(Decimal a, Decimal b) {
  const int scale = std::max(a.scale, b.scale);
  const std::optional<Decimal> left = rescale(a, scale);
  const std::optional<Decimal> right = rescale(b, scale);
  if (!left || !right) return left;
  return Decimal{left->unscaled % right->unscaled, scale};
}

std::optional<Decimal> parse_decimal(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  std::string digits;
  int scale = 0;
  if (!split_number(text, digits, scale)) return std::nullopt;
  digits.erase(0, digits.find_first_not_of('0'));

  const int length = static_cast<int>(digits.size());
  const int excess = std::max({0, length - max_decimal_digits, scale - max_decimal_digits});
  if (excess > std::max(scale, 0)) return std::nullopt;
  Magnitude number = 0;
  for (int i = 0; i < length - excess; ++i) number = number * 10 + static_cast<Magnitude>(digits[i] - '0');
  if (excess > 0 && excess <= length && digits[length - excess] >= '5') ++number;
  const std::optional<Magnitude> whole = shifted_left(number, std::max(-scale, 0));
  return whole ? with_sign(*whole, negative, std::max(scale - excess, 0)) : std::nullopt;
}

std::optional<double> parse_double(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::string decimal_text(Decimal number) {
  std::string text;
  Magnitude rest = magnitude(number.unscaled);
  for (int place = 0; rest != 0 || place <= number.scale; ++place, rest /= 10) {
    if (place == number.scale && place > 0) text += '.';
    text += static_cast<char>('0' + static_cast<int>(rest % 10));
  }
  if (number.unscaled < 0) text += '-';
  std::ranges::reverse(text);
  return text;
}

double to_double(Decimal number) {
  // Below these bounds both operands are exact, so the one division rounds correctly.
  constexpr Magnitude exact_limit = Magnitude{1} << std::numeric_limits<double>::digits;
  if (magnitude(number.unscaled) <= exact_limit && number.scale <= 22) {
    return static_cast<double>(number.unscaled) / static_cast<double>(power_of_ten(number.scale));
  }
  return *parse_double(decimal_text(number));
}

Value exact_value(Decimal number) {
  if (number.scale == 0 && fits_int64(number.unscaled)) return Value::integer(static_cast<int64_t>(number.unscaled));
  return Value::decimal(number);
}

}  // namespace mergelint
