#include "verify/inputs/hard_samples.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "dialect/quirks.hpp"
#include "dialect/semantics.hpp"
#include "text/ascii.hpp"
#include "text/ranges.hpp"
#include "text/split.hpp"
#include "value/datetime/calendar.hpp"
#include "value/datetime/infinity.hpp"
#include "value/decimal.hpp"
#include "value/unicode.hpp"
#include "value/variant.hpp"
#include "verify/inputs/samples.hpp"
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
      if (members.starts_with("[:")) take(']');
      if (members.empty() || members[0] == '^' || members[0] == '[') return one_of("a7Z -");
      const size_t dash = members.find('-', 1);
      if (dash < members.size() - 1 && members[dash - 1] < members[dash + 1] && rng_.chance(30))
        return {static_cast<char>(members[dash - 1] + static_cast<int>(rng_.below(static_cast<size_t>(
                                                          members[dash + 1] - members[dash - 1]))))};
      if (dash < members.size() - 1) members.erase(dash, 1);
      return one_of(members);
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
    if (take('+')) return 1 + rng_.below(rng_.chance(80) ? 3 : 24);
    if (!take('{')) return 1;
    const std::string bounds(until('}'));
    const size_t comma = bounds.find(',');
    const size_t least = std::strtoul(bounds.c_str(), nullptr, 10);
    if (comma == std::string::npos || rng_.below(2) == 0) return least;
    return std::max(least + 1 + rng_.below(2) * rng_.below(8), std::strtoul(bounds.c_str() + comma + 1, nullptr, 10));
  }

  std::string_view rest_;
  Rng& rng_;
};

/// Joins parts at random. It repeats them, and pads them, by the numbers among the constants.
std::string composed_text(const std::vector<std::string>& parts, const std::vector<size_t>& lengths, Rng& rng) {
  constexpr std::array<std::string_view, 14> fillers{"a", "a",  "b",  "1", "0", " ", "A",
                                                     "é", "ab", "12", "-", ".", "_", ","};
  const auto piece = [&]() -> std::string {
    if (parts.empty() || rng.chance(35)) return std::string(rng.pick(fillers));
    const std::string& part = rng.pick(parts);
    if (part.empty() || rng.chance(75)) return part;
    return rng.chance(50) ? std::string(rng.pick(split_characters(part))) : PatternSampler(part, rng).alternatives();
  };
  const auto length = [&] { return rng.pick(lengths) + rng.below(3) - 1; };
  std::vector<std::string> pieces(1 + rng.below(5));
  std::ranges::generate(pieces, piece);
  if (rng.chance(20)) {
    std::string& repeated = pieces[rng.below(pieces.size())];
    const std::string once = rng.chance(50) ? repeated : repeated + piece();
    for (size_t count = length(); count > 0 && repeated.size() < 6000; --count) repeated += once;
  }
  if (rng.chance(40)) {
    // Either the whole, or what comes before some piece, gets the length.
    const size_t at = rng.below(pieces.size() + 1);
    const size_t counted = rng.chance(50) ? at : pieces.size();
    auto missing = static_cast<int64_t>(length());
    for (size_t i = 0; i < counted; ++i) missing -= character_count(pieces[i]);
    pieces.insert(pieces.begin() + static_cast<ptrdiff_t>(at),
                  std::string(static_cast<size_t>(std::max<int64_t>(missing, 0)), rng.chance(50) ? 'x' : '1'));
  }
  return fmt::format("{}", fmt::join(pieces, ""));
}

std::vector<Value> hard_texts(std::span<const Value> arguments, size_t most) {
  constexpr size_t most_arguments = 12;
  constexpr size_t most_composed = 5000;
  Rng rng;
  std::vector<std::string> parts;
  std::vector<size_t> lengths{2, 5, 10, 20};
  size_t texts = 0;
  for (const Value& argument : arguments) {
    if (argument.kind() == TypeKind::Integer && argument.as_integer() > 1 && argument.as_integer() <= 5000)
      lengths.insert(lengths.end(), 3, static_cast<size_t>(argument.as_integer()));
    if (argument.kind() != TypeKind::Text || argument.as_text().size() > 200 || ++texts > most_arguments) continue;
    add_once(parts, std::string(argument.as_text()));
    for (size_t i = 0; i < 7; ++i) add_once(parts, PatternSampler(argument.as_text(), rng).alternatives());
  }
  std::vector<Value> values;
  const auto add_around = [&](const std::string& part, std::initializer_list<std::string_view> forms) {
    for (const std::string_view form : forms) values.push_back(Value::text(fmt::format(fmt::runtime(form), part)));
  };
  for (const std::string& part : parts) {
    add_around(part, {"{0}", "a{0}", "{0}a", "a{0}b", "{0}{0}", "a{0}b{0}", "{0}a{0}", "a{0}{0}b", "a{0}{0}{0}b",
                      "a{0}b{0}c", "{0}0", "0{0}", " {0}", "{0} ", "{0}\n", "{0}{0}a", "a{0}{0}", "{0}{0}{0}{0}{0}"});
    for (const std::string& changed :
         {to_upper(part), to_lower(part),
          to_upper(part.substr(0, 1)) + to_lower(part.substr(std::min<size_t>(part.size(), 1))),
          std::string(first_characters(part, character_count(part) - 1))})
      add_around(changed, {"{0}", "a{0}b"});
  }
  for (const char* part : {"\t", "\n",     "\r", " ",    "  ", "   ", "\u00a0",  "ß",  "İ", "ı", "ς",
                           "ñ",  "\u3000", "٣",  "\r\n", "É",  "é",   "e\u0301", "😀", "0", "00"})
    add_around(part, {"{0}", "a{0}", "{0}a", "a{0}b", "{0}7", "7{0}"});
  for (const char* text : {"-1",          "+1",
                           "1.0",         "1.5",
                           "1e3",         "10",
                           "9",           "1,000",
                           "99999999999", "9999999999999999999",
                           "-0",          ".5",
                           "5.",          "NaN",
                           "null",        "NULL",
                           "true",        "mcDonald o'neil",
                           "2025-02-03",  "2025-2-3",
                           "2025-02-30",  "03/02/2025",
                           "20250203",    "a@b.c",
                           "a.b@c@d.e",   "{}",
                           "[]"})
    values.push_back(Value::text(text));
  for (char c = '!'; c <= '~'; ++c) add_around({c}, {"{0}", "a{0}b", "{0}a", "a{0}"});
  for (size_t i = 0; i < parts.size() * parts.size() && i < 400; ++i) {
    const std::string& first = parts[i / parts.size()];
    const std::string& second = parts[i % parts.size()];
    for (const std::string_view form : {"{0}{1}", "a{0}b{1}c", "{0}a{1}"})
      values.push_back(Value::text(fmt::format(fmt::runtime(form), first, second)));
  }
  for (size_t i = 0; i < std::min(most, most_composed); ++i)
    values.push_back(Value::text(composed_text(parts, lengths, rng)));
  return values;
}

std::vector<Value> hard_numbers(const Type& type, std::span<const Value> constants) {
  std::vector<Value> values;
  if (type.kind == TypeKind::Float) {
    for (const double size :
         {0.0, 1.7e308, 1e200, 1e20, 1e16, 1e-200, 5e-324, 0.49999999999999994, 0.1 + 0.2, 3e38, 4503599627370497.0}) {
      for (const double sign : {-1, 1}) values.push_back(Value::floating(sign * size));
    }
  }
  const auto add = [&](Int128 unscaled, int scale) {
    for (const Int128 sign : {1, -1}) values.push_back(exact_value({sign * unscaled, scale}));
  };
  std::vector<int64_t> wholes;
  for (const Value& constant : constants) {
    if (!is_exact(constant.kind()) || constant.as_double() <= 1 || constant.as_double() > 1e9 || wholes.size() == 6)
      continue;
    wholes.push_back(static_cast<int64_t>(constant.as_double()));
  }
  for (const int64_t whole : wholes) {
    for (const int64_t other : wholes) {
      for (const int64_t step : {-1, 0, 1}) add(whole * other + step, 0);
    }
    for (int64_t factor = 2; factor <= 2000 && factor < whole; ++factor) {
      if (whole % factor == 0) add(factor, 0);
    }
  }
  for (const unsigned bits : {7, 8, 15, 16, 24, 30, 31, 32, 53, 62, 63}) {
    for (const int step : {-1, 0, 1}) add((Int128{1} << bits) + step, 0);
  }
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
  // Numbers of every size that use all their digits.
  Rng rng;
  const int scale = type.kind == TypeKind::Integer ? 0 : (type.scale < 0 ? 6 : type.scale);
  const size_t most_digits =
      type.precision > 0 ? static_cast<size_t>(std::min(type.precision, max_decimal_digits)) : 18;
  for (size_t i = 0; i < 200; ++i) {
    Int128 digits = 0;
    for (size_t count = 1 + i % most_digits; count > 0; --count) digits = digits * 10 + static_cast<int>(rng.below(10));
    add(digits, std::min(scale, max_decimal_digits));
  }
  for (int number = 0; number <= 400; ++number) add(number, 0);
  for (int cents = 1; cents < 200; ++cents) add(cents, 2);
  return values;
}

/// Microseconds since midnight: the end of each quarter of an hour, and the moments just before it.
std::vector<int64_t> quarter_hours() {
  std::vector<int64_t> times;
  for (int64_t quarter = 1; quarter <= 96; ++quarter) {
    for (const int64_t before : {0, 1, 400'000, 20'000'000}) times.push_back(quarter * 15 * micros_per_minute - before);
  }
  return times;
}

std::vector<Value> hard_times(TypeKind kind) {
  std::vector<Value> values;
  const auto add = [&](CivilDate date, int64_t days, int64_t micros = 0) {
    values.push_back(Value::timestamp((days_since_epoch(date).value_or(0) + days) * micros_per_day + micros));
  };
  // Leap days and months' ends come first, since mixed cases prefer the first samples.
  for (const int64_t year : {2024, 2023, 2004, 2000}) {
    for (int64_t month = 1; month <= 12; ++month) {
      for (const int64_t days : {-1, -2}) add({year, month, 1}, days);
      add({year, 3, 1}, -1);
    }
  }
  for (int64_t year = 2020; year <= 2028; ++year) {
    for (const int64_t month : {1, 3}) {
      for (int64_t days = -4; days <= 4; ++days) add({year, month, 1}, days);
    }
  }
  for (const int64_t year : {1900, 1969, 1999, 2000, 2070, 2100, 999}) add({year, 3, 1}, -1);
  if (kind == TypeKind::Timestamp) {
    for (const int64_t micros : quarter_hours()) add({2025, 3, 31}, 0, micros);
    // The days on which clocks change in America, Europe and Australia, and a summer's and a winter's.
    constexpr CivilDate changes[] = {{2024, 3, 10}, {2024, 3, 31}, {2024, 10, 27}, {2024, 11, 3},
                                     {2024, 4, 7},  {2024, 10, 6}, {2024, 7, 1},   {2025, 1, 1}};
    for (const CivilDate day : changes) {
      for (int64_t hour = -24; hour < 24; ++hour) add(day, 0, hour * micros_per_hour + 30 * micros_per_minute);
    }
  }
  for (int64_t year = 1940; year < 2110; year += year < 1990 || year > 2030 ? 10 : 1) {
    for (const CivilDate day : {CivilDate{year, 1, 1}, {year, 3, 20}, {year, 7, 1}}) add(day, 0);
  }
  for (int64_t days = 0; days < 731; ++days) add({2024, 1, 1}, days);
  return values;
}

std::vector<Value> hard_intervals(std::span<const Value> constants) {
  std::vector<Value> values;
  std::ranges::copy_if(constants, std::back_inserter(values),
                       [](const Value& each) { return each.kind() == TypeKind::Interval; });
  for (const int32_t sign : {1, -1}) {
    for (const int32_t months : {0, 1, 12, 13}) {
      for (const int32_t days : {0, 1, 7, 30, 31, 360, 365}) {
        for (const int64_t seconds : {0, 1, 59, 90, 3600, 5400, 86'399, 86'400, 108'000})
          values.push_back(Value::interval({sign * months, sign * days, sign * seconds * micros_per_second}));
      }
    }
  }
  values.push_back(Value::interval({.micros = 600'000}));
  return values;
}

/// JSON of each kind, alone, in an array, and under each text among the constants as a key or a path.
std::vector<Value> hard_json(std::span<const Value> constants) {
  std::vector<Value> items;
  for (const char* json : {"null",
                           "1",
                           R"("1")",
                           "1.0",
                           "1.5",
                           "0",
                           "-1",
                           "true",
                           "false",
                           R"("true")",
                           R"("")",
                           R"("null")",
                           R"("a")",
                           R"("A b")",
                           R"("a\"b")",
                           "3000000000",
                           "[]",
                           "[null]",
                           "[1]",
                           "[1,1]",
                           "[2,1,3]",
                           R"(["a"])",
                           "[[1]]",
                           "{}",
                           R"({"a":null})",
                           R"({"a":1})",
                           R"({"a":2})",
                           R"({"b":1})",
                           R"({"0":1})",
                           R"({"a":{"a":null}})",
                           R"({"a":{"b":1}})"})
    items.push_back(*parse_json(json));
  std::vector<PathPattern> paths{{}, {std::nullopt}};
  for (const Value& constant : constants) {
    if (constant.kind() == TypeKind::Variant && is_container(constant)) {
      items.push_back(constant);
      for (const VariantMember& member : constant.as_variant().members) paths.push_back({member.key});
    }
    if (constant.kind() != TypeKind::Text || paths.size() > 20 || constant.as_text().size() > 200) continue;
    const std::string_view text = constant.as_text();
    const std::optional<Value> json = parse_json(text);
    items.push_back(to_variant(constant));
    if (json) items.push_back(*json);
    PathPattern path = parse_json_path(text);
    if (text.starts_with('{')) {
      path.clear();
      for (const std::string_view key : split(text, "{},:\" ")) path.emplace_back(key);
    }
    for (; !path.empty(); path.pop_back()) paths.push_back(path);
  }
  std::vector<Value> values;
  for (const bool in_array : {false, true}) {
    for (const PathPattern& path : paths) {
      for (const Value& item : items) values.push_back(nested_at(path, in_array ? make_array({item}) : item, 1));
    }
  }
  return values;
}

/// Of items of one kind, with repeats and NULLs.
std::vector<Value> hard_arrays(TypeKind kind, std::span<const Value> constants) {
  std::vector<Value> items{Value(), plain_sample(kind, 0, INT64_MAX), plain_sample(kind, 1, INT64_MAX),
                           plain_sample(kind, 2, INT64_MAX)};
  std::ranges::copy_if(constants, std::back_inserter(items), [&](const Value& each) { return each.kind() == kind; });
  if (kind == TypeKind::Text) items.insert(items.end(), {Value::text(""), Value::text("A"), Value::text("a,b")});
  std::vector<Value> values{make_array({}), make_array({Value()})};
  Rng rng;
  for (size_t i = 0; i < 400; ++i) {
    std::vector<Value> elements(1 + rng.below(1 + i / 25));
    std::ranges::generate(elements, [&] { return rng.pick(items); });
    values.push_back(make_array(std::move(elements)));
  }
  return values;
}

}  // namespace

std::vector<Value> hard_samples(const Slot& slot, std::span<const Value> constants, Dialect dialect, size_t most) {
  if (slot.shape == "array" && slot.content < TypeKind::Variant && !semantics(dialect).variant_arrays)
    return slot.content == TypeKind::Unknown ? std::vector<Value>() : hard_arrays(slot.content, constants);
  std::vector<Value> values;
  if (!slot.shape.empty()) return values;
  if (slot.type.kind == TypeKind::Variant || slot.content == TypeKind::Variant) values = hard_json(constants);
  const auto add = [&](const std::vector<Value>& more) { values.insert(values.end(), more.begin(), more.end()); };
  if (!slot.children.empty()) return values;
  if (is_numeric(slot.content)) add(hard_numbers(slot.type, constants));
  if (is_datetime(slot.content)) add(hard_times(slot.content));
  if (slot.content == TypeKind::Time)
    add(transformed(quarter_hours(), [](int64_t micros) { return Value::time(micros % micros_per_day); }));
  if (slot.content == TypeKind::Interval && quirks(dialect).splits_intervals) add(hard_intervals(constants));
  if (slot.type.kind == TypeKind::Text ? slot.content != TypeKind::Variant : slot.content == TypeKind::Text)
    add(hard_texts(constants, most));
  return values;
}

std::vector<Value> non_finite_samples(const Type& type, Dialect dialect) {
  using Limits = std::numeric_limits<double>;
  if (!quirks(dialect).orders_nan) return {};
  if (is_datetime(type.kind)) return {infinite_date(type.kind, false), infinite_date(type.kind, true)};
  if (type.kind == TypeKind::Decimal && semantics(dialect).unbounded_decimals)
    return {Value::floating(Limits::quiet_NaN())};
  if (type.kind != TypeKind::Float) return {};
  return {Value::floating(Limits::quiet_NaN()), Value::floating(Limits::infinity()),
          Value::floating(-Limits::infinity())};
}

}  // namespace mergelint::verify
