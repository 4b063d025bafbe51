#include "engine/load/notation.hpp"

#include <algorithm>

#include "value/datetime/calendar.hpp"

namespace mergelint::engine {
namespace {

/// Strips the sign, however it is written. Returns whether it is a minus.
bool take_sign(std::string_view& text) {
  if (text.starts_with('(') && text.ends_with(')')) {
    text = text.substr(1, text.size() - 2);
    return true;
  }
  if (text.ends_with('-')) {
    text.remove_suffix(1);
    return true;
  }
  TextCursor cursor(text);
  const bool negative = !cursor.take("+") && (cursor.take("-") || cursor.take("\u2212"));
  text = cursor.rest();
  return negative;
}

bool take_thousands_separator(TextCursor& cursor, char decimal_mark) {
  return cursor.take(decimal_mark == '.' ? "," : ".") || cursor.take(" ") || cursor.take("\u00A0") ||
         cursor.take("\u202F");
}

struct DateField {
  int64_t number = 0;
  bool is_year = false;
  bool is_month = false;
};

std::optional<DateField> take_date_field(TextCursor& cursor) {
  if (const std::optional<int64_t> month = take_month_name(cursor))
    return DateField{.number = *month, .is_month = true};
  const size_t length = cursor.rest().size();
  const std::optional<int64_t> number = cursor.take_number(4);
  if (!number) return std::nullopt;
  return DateField{.number = *number, .is_year = length - cursor.rest().size() == 4};
}

std::optional<CivilDate> take_date(TextCursor& cursor, bool day_first) {
  const auto is_mark = [](char c) { return std::string_view("-/., ").find(c) != std::string_view::npos; };
  const std::optional<DateField> first = take_date_field(cursor);
  const std::string_view mark = cursor.take_while(is_mark, 2);
  const std::optional<DateField> second = take_date_field(cursor);
  const bool has_marks = !mark.empty() && !cursor.take_while(is_mark, 2).empty();
  const std::optional<DateField> third = take_date_field(cursor);
  if (!first || !second || !third || !has_marks || third->is_month) return std::nullopt;
  if (first->is_year) return CivilDate{first->number, second->number, third->number};
  if (!third->is_year) return std::nullopt;
  // Those who write dates with points put the day first.
  if (!first->is_month && (second->is_month || day_first || mark == ".")) {
    return CivilDate{third->number, second->number, first->number};
  }
  return CivilDate{third->number, first->number, second->number};
}

}  // namespace

std::optional<std::string> plain_number(std::string_view text, char decimal_mark) {
  std::string plain = take_sign(text) ? "-" : "";
  TextCursor cursor(text);
  const std::string_view leading = cursor.take_while(is_digit);
  plain += leading;
  while (take_thousands_separator(cursor, decimal_mark)) {
    const std::string_view group = cursor.take_while(is_digit);
    if (leading.empty() || leading.size() > 3 || leading[0] == '0' || group.size() != 3) return std::nullopt;
    plain += group;
  }
  if (cursor.take({&decimal_mark, 1})) plain.append(".").append(cursor.take_while(is_digit));
  if (std::ranges::none_of(plain, is_digit)) return std::nullopt;
  if (cursor.take("e")) {
    plain += !cursor.take("+") && cursor.take("-") ? "e-" : "e";
    plain += cursor.take_while(is_digit);
    if (!is_digit(plain.back())) return std::nullopt;
  }
  return cursor.done() ? std::optional(plain) : std::nullopt;
}

std::optional<std::string> iso_datetime(std::string_view text, bool day_first) {
  TextCursor cursor(text);
  const std::optional<CivilDate> date = take_date(cursor, day_first);
  if (!date) return std::nullopt;
  const std::optional<int64_t> days = days_since_epoch(*date);
  if (!days) return std::nullopt;
  const bool has_clock = (cursor.take("T") || !cursor.take_spaces().empty()) && cursor.rest().find(':') <= 2;
  if (!cursor.done() && !has_clock) return std::nullopt;
  return date_text(*days).append(has_clock ? " " : "").append(cursor.rest());
}

}  // namespace mergelint::engine
