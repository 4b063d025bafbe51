#include "value/datetime/date_format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <vector>

#include "dialect/quirks.hpp"
#include "value/budget.hpp"
#include "value/datetime/calendar.hpp"
#include "value/errors.hpp"

namespace mergelint {
namespace {

using Field = FormatField;
using Element = FormatElement;

// In each table a spelling stands before any that it begins with.
constexpr Element format_model_elements[] = {
    {"yyyy", Field::Year, 4},
    {"yy", Field::ShortYear},
    {"mmmm", Field::MonthName, 0},
    {"mm", Field::Month},
    {"month", Field::MonthName, 9},
    {"mon", Field::MonthName, 3},
    {"ddd", Field::Literal},
    {"dd", Field::Day},
    {"dy", Field::DayName, 3},
    {"hh24", Field::Hour},
    {"hh12", Field::Hour12},
    {"mi", Field::Minute},
    {"ssss", Field::Literal},
    {"ss", Field::Second},
    {"ff3", Field::Fraction, 3},
    {"ff6", Field::Fraction, 6},
    {"ff9", Field::Fraction, 9},
    {"ff", Field::Fraction, 0},
    {"ms", Field::Fraction, 3},
    {"us", Field::Fraction, 6},
    {"am", Field::Noon},
    {"pm", Field::Noon},
    {"tzh:tzm", Field::Zone},
    {"tzhtzm", Field::Zone},
};
constexpr Element percent_elements[] = {
    {"%Y", Field::Year, 4},     {"%y", Field::ShortYear},    {"%m", Field::Month},        {"%d", Field::Day},
    {"%H", Field::Hour},        {"%I", Field::Hour12},       {"%M", Field::Minute},       {"%S", Field::Second},
    {"%f", Field::Fraction, 6}, {"%b", Field::MonthName, 3}, {"%B", Field::MonthName, 0}, {"%a", Field::DayName, 3},
    {"%A", Field::DayName, 0},  {"%p", Field::Noon},         {"%z", Field::Zone},         {"%Ez", Field::Zone},
};
constexpr Element mysql_elements[] = {
    {"%Y", Field::Year, 4},    {"%y", Field::ShortYear},   {"%m", Field::Month},        {"%d", Field::Day},
    {"%H", Field::Hour},       {"%h", Field::Hour12},      {"%i", Field::Minute},       {"%s", Field::Second},
    {"%S", Field::Second},     {"%f", Field::Fraction, 6}, {"%b", Field::MonthName, 3}, {"%M", Field::MonthName, 0},
    {"%a", Field::DayName, 3}, {"%W", Field::DayName, 0},  {"%p", Field::Noon},
};
constexpr Element java_elements[] = {
    {"yyyy", Field::Year, 4},     {"yy", Field::ShortYear},       {"MMMM", Field::MonthName, 0},
    {"MMM", Field::MonthName, 3}, {"MM", Field::Month},           {"M", Field::Month, 0},
    {"dd", Field::Day},           {"d", Field::Day, 0},           {"HH", Field::Hour},
    {"H", Field::Hour, 0},        {"hh", Field::Hour12},          {"mm", Field::Minute},
    {"ss", Field::Second},        {"SSSSSS", Field::Fraction, 6}, {"SSS", Field::Fraction, 3},
    {"EEEE", Field::DayName, 0},  {"EEE", Field::DayName, 3},     {"a", Field::Noon},
    {"XXX", Field::Zone},
};

std::span<const Element> elements_of(FormatStyle style) {
  switch (style) {
    case FormatStyle::Percent: return percent_elements;
    case FormatStyle::MySql: return mysql_elements;
    case FormatStyle::Java: return java_elements;
    case FormatStyle::FormatModel: break;
  }
  return format_model_elements;
}

std::string name_text(std::string_view name, const Element& element, bool follows_case) {
  constexpr int padded = 9;
  std::string text(element.width == 3 ? name.substr(0, 3) : name);
  if (!follows_case) return text;
  if (element.width == padded) text.resize(padded, ' ');
  if (to_upper(element.spelling) == element.spelling) return to_upper(text);
  return to_lower(element.spelling[0]) == element.spelling[0] ? to_lower(text) : text;
}

std::string element_text(const Element& element, int64_t micros, bool follows_case) {
  const CivilDate date = civil_date(day_of(micros));
  const int64_t hour = time_of_day(micros) / micros_per_hour;
  const auto number = [&](int64_t value) { return fmt::format("{:0{}}", value, std::max(element.width, 1)); };
  switch (element.field) {
    case Field::Year: return number(date.year);
    case Field::ShortYear: return number(date.year % 100);
    case Field::Month: return number(date.month);
    case Field::Day: return number(date.day);
    case Field::Hour: return number(hour);
    case Field::Hour12: return number((hour + 11) % 12 + 1);
    case Field::Minute: return number(time_of_day(micros) / micros_per_minute % 60);
    case Field::Second: return number(time_of_day(micros) / micros_per_second % 60);
    case Field::MonthName: return name_text(month_name(date.month), element, follows_case);
    case Field::DayName: return name_text(weekday_name(iso_weekday(day_of(micros))), element, follows_case);
    case Field::Noon: return name_text(hour < 12 ? "AM" : "PM", element, follows_case);
    case Field::Literal: return std::string(element.spelling);
    case Field::Fraction:
      if (element.width == 0) break;
      return fmt::format("{:06}000", floor_modulo(micros, micros_per_second))
          .substr(0, static_cast<size_t>(element.width));
    case Field::Zone: break;
  }
  throw_unmodelled("writing the format element", element.spelling);
}

class FieldReader {
 public:
  FieldReader(std::string_view text, FormatStyle style)
      : cursor_(trim(text)), reads_short_years_(style == FormatStyle::Percent) {}

  bool read(const Element& element) {
    switch (element.field) {
      case Field::Literal:
        return element.spelling == " " ? !cursor_.take_spaces().empty() : cursor_.take(element.spelling);
      case Field::Fraction: fraction_ = take_fraction(cursor_); return true;
      case Field::MonthName: return store(at(Field::Month), take_month_name(cursor_));
      case Field::Zone: offset_ = take_zone_offset(cursor_); return offset_.has_value();
      case Field::Hour12:
        if (!store(at(Field::Hour), cursor_.take_number(2)) || at(Field::Hour) > 12) return false;
        at(Field::Hour) %= 12;
        return true;
      case Field::Noon: afternoon_ = cursor_.take("PM"); return afternoon_ || cursor_.take("AM");
      case Field::ShortYear:
        if (!reads_short_years_) throw_unmodelled("reading the format element", element.spelling);
        if (!store(at(Field::Year), cursor_.take_number(2))) return false;
        at(Field::Year) += at(Field::Year) < 69 ? 2000 : 1900;
        return true;
      case Field::DayName: throw_unmodelled("reading the format element", element.spelling);
      default: return store(at(element.field), cursor_.take_number(element.field == Field::Year ? 4 : 2));
    }
  }

  std::optional<WrittenTimestamp> result() {
    const std::optional<int64_t> days = days_since_epoch({at(Field::Year), at(Field::Month), at(Field::Day)});
    if (!cursor_.done() || !days || at(Field::Hour) > 23 || at(Field::Minute) > 59 || at(Field::Second) > 59) {
      return std::nullopt;
    }
    const int64_t hour = at(Field::Hour) + (afternoon_ && at(Field::Hour) < 12 ? 12 : 0);
    const int64_t seconds = (hour * 60 + at(Field::Minute)) * 60 + at(Field::Second);
    return WrittenTimestamp{*days * micros_per_day + seconds * micros_per_second + fraction_,
                            offset_ ? std::optional(TimeZone::fixed(*offset_)) : std::nullopt};
  }

 private:
  int64_t& at(Field field) { return numbers_.at(static_cast<size_t>(field)); }

  static bool store(int64_t& slot, std::optional<int64_t> number) {
    slot = number.value_or(0);
    return number.has_value();
  }

  TextCursor cursor_;
  bool reads_short_years_;
  /// From Year to Second.
  std::array<int64_t, 6> numbers_ = {1970, 1, 1};
  int64_t fraction_ = 0;
  std::optional<int64_t> offset_;
  bool afternoon_ = false;
};

/// Reads one element, or the several that it is short for.
void take_element(TextCursor& cursor, std::string_view format, FormatStyle style, std::vector<Element>& elements) {
  const bool uses_percent = style == FormatStyle::Percent || style == FormatStyle::MySql;
  const std::string_view quote = style == FormatStyle::Java ? "'" : "\"";
  const std::string_view rest = cursor.rest();
  const auto known = std::ranges::find_if(elements_of(style), [&](const Element& element) {
    const std::string_view start = rest.substr(0, element.spelling.size());
    return style == FormatStyle::FormatModel ? equals_ignoring_case(start, element.spelling)
                                             : start == element.spelling;
  });
  if (known != elements_of(style).end() && known->field != Field::Literal) {
    // A longer run of one letter, such as ddd, is an element of its own.
    const bool runs_on = rest.substr(known->spelling.size()).starts_with(rest[0]);
    if (style == FormatStyle::Java && (runs_on || format.size() == 1)) throw_unmodelled("the date format", format);
    elements.push_back({cursor.take_bytes(known->spelling.size()), known->field, known->width});
  } else if (uses_percent && (rest.starts_with("%F") || rest.starts_with("%T"))) {
    const std::vector<Element> parts =
        read_format(cursor.take_bytes(2) == "%F" ? "%Y-%m-%d" : "%H:%M:%S", FormatStyle::Percent);
    elements.insert(elements.end(), parts.begin(), parts.end());
  } else if (!uses_percent && cursor.take(quote)) {
    elements.push_back({cursor.take_while([&](char c) { return c != quote[0]; }), Field::Literal});
    cursor.take(quote);
  } else if (uses_percent ? rest[0] == '%' : is_letter(rest[0]) && rest[0] != 'T') {
    throw_unmodelled("the date format", format);
  } else {
    elements.push_back({cursor.take_bytes(1), Field::Literal});
  }
}

/// Takes and writes an element that no function reads, and that is not translated. Nullopt if none comes next.
std::optional<std::string> take_written_only(TextCursor& cursor, int64_t micros, bool is_model) {
  const int64_t days = day_of(micros);
  const CivilDate date = civil_date(days);
  const int64_t weekday = iso_weekday(days);
  const auto day_of_year = [](int64_t day) {
    return day - days_since_epoch({civil_date(day).year, 1, 1}).value_or(day);
  };
  const int64_t thursday = days - weekday + 4;
  const int64_t earlier_days = day_of_year(days);
  if (is_model && equals_ignoring_case(cursor.rest().substr(0, 3), "day"))
    return name_text(weekday_name(weekday), {cursor.take_bytes(3), Field::DayName, 9}, true);
  const struct {
    std::string_view model;
    std::string_view percent;
    int64_t number;
    int width;
  } numbers[] = {
      {"IYYY", "%G", civil_date(thursday).year, 4},
      {"IW", "%V", day_of_year(thursday) / 7 + 1, 2},
      {"ID", "%u", weekday, 1},
      {"DDD", "%j", earlier_days + 1, 3},
      {"DD", "%d", date.day, 2},
      {"D", "", weekday % 7 + 1, 1},
      {"", "%w", weekday % 7, 1},
      {"WW", "", earlier_days / 7 + 1, 2},
      {"W", "", (date.day + 6) / 7, 1},
      {"", "%U", (earlier_days + 7 - weekday % 7) / 7, 2},
      {"", "%W", (earlier_days + 8 - weekday) / 7, 2},
      {"Q", "", (date.month + 2) / 3, 1},
      {"HH", "", (time_of_day(micros) / micros_per_hour + 11) % 12 + 1, 2},
  };
  const std::string next = is_model ? to_upper(cursor.rest().substr(0, 4)) : std::string(cursor.rest().substr(0, 2));
  if (next.starts_with("DY") || next == "HH24" || next == "HH12" || next == "IDDD") return std::nullopt;
  for (const auto& [model, percent, number, width] : numbers) {
    const std::string_view spelling = is_model ? model : percent;
    if (spelling.empty() || !next.starts_with(spelling)) continue;
    cursor.take_bytes(spelling.size());
    return fmt::format("{:0{}}", number, width);
  }
  return std::nullopt;
}

}  // namespace

std::vector<FormatElement> read_format(std::string_view format, FormatStyle style) {
  spend(32 * format.size());
  std::vector<Element> elements;
  for (TextCursor cursor(format); !cursor.done();) take_element(cursor, format, style, elements);
  return elements;
}

std::string format_datetime(int64_t micros, std::string_view format, FormatStyle style, Dialect dialect) {
  spend(32 * format.size());
  const bool follows_case = style == FormatStyle::FormatModel && function_facts(dialect).format_model_follows_case;
  const bool is_full_model = style == FormatStyle::FormatModel && quirks(dialect).full_format_model;
  std::string text;
  for (TextCursor cursor(format); !cursor.done();) {
    const bool trims = is_full_model && cursor.rest().size() > 2 && cursor.take("FM");
    std::optional<std::string> part;
    if (is_full_model || style == FormatStyle::Percent) part = take_written_only(cursor, micros, is_full_model);
    std::vector<Element> elements;
    if (!part) take_element(cursor, format, style, elements);
    for (const Element& element : elements) {
      if (trims && (element.field == Field::Fraction || element.field == Field::Literal))
        throw_unmodelled("the date format", format);
      part = part.value_or("") + element_text(element, micros, follows_case);
    }
    text +=
        trims ? trim(std::string_view(*part).substr(std::min(part->find_first_not_of('0'), part->size() - 1))) : *part;
  }
  return text;
}

std::optional<WrittenTimestamp> parse_datetime(std::string_view text, std::string_view format, FormatStyle style) {
  FieldReader reader(text, style);
  for (const Element& element : read_format(format, style)) {
    if (!reader.read(element)) return std::nullopt;
  }
  return reader.result();
}

std::optional<WrittenTimestamp> parse_local_datetime(std::string_view text, Dialect dialect) {
  text = trim(text);
  const std::string_view date = text.substr(0, text.find(' '));
  // Shorter ones leave out digits of the year, which engines fill in by rules of their own.
  if (date.size() < 8 || date[4] == '-') return std::nullopt;
  for (TextCursor formats(function_facts(dialect).date_formats); !formats.done(); formats.take("|")) {
    const std::string_view format = formats.take_while([](char c) { return c != '|'; });
    const std::optional<WrittenTimestamp> day = parse_datetime(date, format, FormatStyle::FormatModel);
    if (!day || civil_date(day_of(day->wall_clock)).year < 1000) continue;
    return parse_timestamp(date_text(day_of(day->wall_clock)).append(text.substr(date.size())));
  }
  return std::nullopt;
}

}  // namespace mergelint
