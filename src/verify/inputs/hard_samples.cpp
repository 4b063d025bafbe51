#include "verify/inputs/hard_samples.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "text/ascii.hpp"
#include "value/datetime/calendar.hpp"
#include "value/decimal.hpp"
#include "value/unicode.hpp"
#include "verify/search/rng.hpp"

namespace mergelint::verify {
namespace {

/// Makes random texts that a regular expression or a LIKE pattern is likely to match.
class PatternSampler {
 public:
  PatternSampler(std::string_view pattern, Rng& rng) : rest_(pattern), rng_(rng) {}

  std::string alternatives() {
    std::vector<std::string> texts(1);
    while (!rest_.empty() && !take(')')) {
      if (take('|')) {
        texts.emplace_back();
      } else {
        const std::string once = item();
        for (size_t count = repeats(); count > 0 && texts.back().size() < longest; --count) texts.back() += once;
      }
    }
    return rng_.pick(texts);
  }

 private:
  static constexpr size_t longest = 500;

  bool take(char c) {
    const bool is_next = rest_.starts_with(c);
    if (is_next) rest_.remove_prefix(1);
    return is_next;
  }

  std::string_view until(char end) {
    const std::string_view inside = rest_.substr(0, rest_.find(end, 1));
    rest_.remove_prefix(std::min(inside.size() + 1, rest_.size()));
    return inside;
  }

  std::string one_of(std::string_view characters) { return {characters[rng_.below(characters.size())]}; }

  std::string item() {
    if (take('^') || take('$')) return "";
    if (take('%')) return rng_.below(2) == 0 ? "" : "x";
    if (take('.') || take('_')) return one_of("x7 ._");
    if (take('(')) {
      if (take('?')) take(':');
      return alternatives();
    }
    if (take('[')) {
      std::string members(until(']'));
      std::erase(members, '-');
      return members.empty() || members[0] == '^' || members[0] == '[' ? one_of("a7Z -") : one_of(members);
    }
    const bool is_escaped = take('\\') && !rest_.empty();
    const std::string character(first_characters(rest_, 1));
    rest_.remove_prefix(character.size());
    if (is_escaped && character == "d") return one_of("059");
    if (is_escaped && character == "s") return one_of(" \t\n");
    return is_escaped && is_letter(character[0]) ? one_of("aZ_7") : character;
  }

  size_t repeats() {
    if (take('?')) return rng_.below(2);
    if (take('*')) return rng_.below(3);
    if (take('+')) return 1 + rng_.below(3);
    if (!take('{')) return 1;
    const std::string bounds(until('}'));
    const size_t comma = bounds.find(',');
    const size_t least = std::strtoul(bounds.c_str(), nullptr, 10);
    if (comma == std::string::npos || rng_.below(2) == 0) return least;
    return std::max(least + 1, std::strtoul(bounds.c_str() + comma + 1, nullptr, 10));
  }

  std::string_view rest_;
  Rng& rng_;
};

std::vector<Value> hard_texts(std::span<const Value> arguments) {
  constexpr size_t most_arguments = 12;
  Rng rng;
  std::vector<std::string> parts;
  for (const Value& argument : arguments.first(std::min(arguments.size(), most_arguments))) {
    if (argument.kind() != TypeKind::Text || argument.as_text().size() > 200) continue;
    for (size_t i = 0; i < 8; ++i) {
      const std::string text =
          i == 0 ? std::string(argument.as_text()) : PatternSampler(argument.as_text(), rng).alternatives();
      if (std::ranges::count(parts, text) == 0) parts.push_back(text);
    }
  }
  std::vector<Value> values;
  const auto add_around = [&](const std::string& part, std::initializer_list<std::string_view> forms) {
    for (const std::string_view form : forms) values.push_back(Value::text(fmt::format(fmt::runtime(form), part)));
  };
  for (const std::string& part : parts) {
    add_around(part, {"{0}", "a{0}", "{0}a", "a{0}b", "{0}{0}", "a{0}b{0}", "{0}a{0}", "a{0}{0}b", "a{0}{0}{0}b",
                      "a{0}b{0}c", "{0}0", "0{0}", " {0}", "{0} ", "{0}\n", "{0}{0}a", "a{0}{0}", "{0}{0}{0}{0}{0}"});
    for (const std::string& changed :
         {to_upper(part), to_lower(part), std::string(first_characters(part, character_count(part) - 1))})
      add_around(changed, {"{0}", "a{0}b"});
  }
  for (const char* part :
       {"\t", "\n", "\r", " ", "  ", "   ", "\u00a0", "ß", "İ", "É", "é", "e\u0301", "😀", "0", "00"})
    add_around(part, {"{0}", "a{0}", "{0}a", "a{0}b", "{0}7", "7{0}"});
  for (const char* text : {"-1",
                           "+1",
                           "1.0",
                           "1.5",
                           "1e3",
                           "10",
                           "9",
                           "1,000",
                           "99999999999",
                           "null",
                           "NULL",
                           "true",
                           "mcDonald o'neil",
                           "2025-02-03",
                           "2025-2-3",
                           "2025-02-30",
                           "03/02/2025",
                           "20250203",
                           "a@b.c",
                           "a.b@c@d.e",
                           "{}",
                           "[]"})
    values.push_back(Value::text(text));
  for (char c = '!'; c <= '~'; ++c) add_around({c}, {"{0}", "a{0}b", "{0}a", "a{0}"});
  for (size_t i = 0; i < parts.size() * parts.size() && i < 400; ++i) {
    const std::string& first = parts[i / parts.size()];
    const std::string& second = parts[i % parts.size()];
    for (const std::string_view form : {"{0}{1}", "a{0}b{1}c", "{0}a{1}"})
      values.push_back(Value::text(fmt::format(fmt::runtime(form), first, second)));
  }
  return values;
}

std::vector<Value> hard_numbers() {
  std::vector<Value> values;
  const auto add = [&](Int128 unscaled, int scale) {
    for (const Int128 sign : {1, -1}) values.push_back(exact_value({sign * unscaled, scale}));
  };
  // Halves, and what rounds to a half, at each place.
  for (int scale = 0; scale <= 7; ++scale) {
    for (const int digits : {5, 15, 25, 45, 46, 49, 95, 99, 445, 1005, 2675, 1, 3, 7}) {
      add(digits, scale);
      add(power_of_ten(scale) + digits, scale);
    }
  }
  for (int exponent = 1; exponent <= 18; ++exponent) {
    for (const int step : {-1, 0, 1}) add(power_of_ten(exponent) + step, 0);
  }
  for (int number = 0; number <= 400; ++number) add(number, 0);
  for (int cents = 1; cents < 200; ++cents) add(cents, 2);
  return values;
}

std::vector<Value> hard_times(TypeKind kind) {
  const auto midnight = [](CivilDate date) { return days_since_epoch(date).value_or(0) * micros_per_day; };
  std::vector<Value> values;
  for (int64_t year = 2020; year <= 2028; ++year) {
    for (const CivilDate edge : {CivilDate{year, 1, 1}, CivilDate{year, 3, 1}}) {
      for (int64_t days = -4; days <= 4; ++days)
        values.push_back(Value::timestamp(midnight(edge) + days * micros_per_day));
    }
  }
  for (const int64_t year : {1900, 1969, 1999, 2000, 2070, 2100, 999})
    values.push_back(Value::timestamp(midnight({year, 3, 1}) - micros_per_day));
  for (int64_t quarter = 1; quarter <= 96 && kind == TypeKind::Timestamp; ++quarter) {
    for (const int64_t before : {0, 1, 400'000, 20'000'000})
      values.push_back(Value::timestamp(midnight({2025, 3, 31}) + quarter * 15 * micros_per_minute - before));
  }
  for (int64_t day = 0; day < 731; ++day)
    values.push_back(Value::timestamp(midnight({2024, 1, 1}) + day * micros_per_day));
  return values;
}

}  // namespace

std::vector<Value> hard_samples(TypeKind kind, std::span<const Value> arguments) {
  if (is_numeric(kind)) return hard_numbers();
  if (is_datetime(kind)) return hard_times(kind);
  return kind == TypeKind::Text ? hard_texts(arguments) : std::vector<Value>();
}

}  // namespace mergelint::verify
