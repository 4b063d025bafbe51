// Dates as text and texts as dates, by formats in four notations.

#include <fmt/core.h>

#include <algorithm>

#include "dialect/date_styles.hpp"
#include "dialect/function_facts.hpp"
#include "text/ascii.hpp"
#include "transpile/functions/calendar.hpp"
#include "value/datetime/date_format.hpp"
#include "value/function.hpp"

namespace mergelint::transpile {
namespace {

using enum FormatStyle;

struct FormattingFunction {
  Fn id;
  FormatStyle style;
  bool reads = false;
  /// The other of the two arguments is the value.
  size_t format_at = 1;
};

constexpr FormattingFunction functions[] = {
    {Fn::ToText, FormatModel},
    {Fn::PercentFormat, Percent, false, 0},
    {Fn::Strftime, Percent},
    {Fn::MysqlFormat, MySql},
    {Fn::JavaFormat, Java},
    {Fn::ToDate, FormatModel, true},
    {Fn::TryToDate, FormatModel, true},
    {Fn::ToTimestamp, FormatModel, true},
    {Fn::TryToTimestamp, FormatModel, true},
    {Fn::ToZonedTimestamp, FormatModel, true},
    {Fn::TryToZonedTimestamp, FormatModel, true},
    {Fn::ToLocalTimestamp, FormatModel, true},
    {Fn::TryToLocalTimestamp, FormatModel, true},
    {Fn::PercentParseDate, Percent, true, 0},
    {Fn::PercentParseTimestamp, Percent, true, 0},
    {Fn::PercentParseZoned, Percent, true, 0},
    {Fn::Strptime, Percent, true},
    {Fn::TryStrptime, Percent, true},
    {Fn::MysqlParse, MySql, true},
    {Fn::JavaParseDate, Java, true},
    {Fn::JavaParseZoned, Java, true},
};

/// The meaning under which call_forms.cpp has each engine's spelling.
std::string meaning_of(const FormatElement& element) {
  const bool is_padded = element.width > 0;
  switch (element.field) {
    case FormatField::Year: return "year";
    case FormatField::ShortYear: return "short year";
    case FormatField::Month: return is_padded ? "month" : "unpadded month";
    case FormatField::Day: return is_padded ? "day" : "unpadded day";
    case FormatField::Hour: return is_padded ? "hour" : "unpadded hour";
    case FormatField::Hour12: return "hour of 12";
    case FormatField::Minute: return "minute";
    case FormatField::Second: return "second";
    case FormatField::Fraction: return fmt::format("fraction {}", element.width);
    case FormatField::MonthName: return fmt::format("month name {}", element.width);
    case FormatField::DayName: return fmt::format("day name {}", element.width);
    case FormatField::Noon: return "noon";
    case FormatField::Zone:
    case FormatField::Literal: break;
  }
  return {};
}

class Format : Site {
 public:
  Format(const Site& site, std::string_view format, FormatStyle style)
      : Site(site),
        elements_(read_format(format, style)),
        follows_case_(style == FormatModel && original.format_model_follows_case) {}

  bool has(FormatField field) const { return std::ranges::count(elements_, field, &FormatElement::field) > 0; }
  bool has_time() const {
    using enum FormatField;
    return has(Hour) || has(Hour12) || has(Minute) || has(Second) || has(Fraction) || has(Noon);
  }

  /// Whether a cast reads what fits it.
  bool is_iso() const {
    std::string shape;
    for (const FormatElement& each : elements_) {
      shape += each.field == FormatField::Literal    ? std::string(each.spelling)
               : each.field == FormatField::Fraction ? "fraction"
                                                     : meaning_of(each);
    }
    return shape == "year-month-day" || shape == "year-month-day hour:minute:second" ||
           shape == "year-month-day hour:minute:second.fraction";
  }

  /// Nullopt if the engine lacks one of its elements.
  std::optional<Sql> for_reading() const { return respelled(elements_); }

  Sql write(const Typed& moment) const {
    const Calendar calendar{*this};
    const Typed suited = has_time() ? calendar.as_timestamp(moment) : moment;
    std::vector<Sql> parts;
    // A name in another case than usual is written apart from the rest.
    for (auto first = elements_.begin(); first != elements_.end();) {
      const std::string_view recasing = recased(*first);
      const auto last = std::find_if(first, elements_.end(), [&](const FormatElement& each) {
        return recased(each) != recasing &&
               (each.field != FormatField::Literal || std::ranges::any_of(each.spelling, is_letter)) &&
               (recasing.empty() || each.field > FormatField::Fraction);
      });
      const Sql part = written(suited, {first, last});
      parts.push_back(recasing.empty() ? part : function_call(recasing, {part}));
      first = last;
    }
    if (parts.empty()) refuse(span, "an empty format is not translated");
    return concatenate(parts);
  }

 private:
  std::string_view recased(const FormatElement& element) const {
    if (!follows_case_ || (element.field != FormatField::MonthName && element.field != FormatField::DayName &&
                           element.field != FormatField::Noon))
      return {};
    if (to_lower(element.spelling[0]) == element.spelling[0]) return "LOWER";
    return element.field != FormatField::Noon && to_upper(element.spelling) == element.spelling ? "UPPER" : "";
  }

  Sql written(const Typed& moment, std::span<const FormatElement> elements) const {
    const std::optional<Sql> format = respelled(elements);
    if (!format && elements.size() > 1 && elements.back().field == FormatField::Fraction &&
        elements.back().width == 3) {
      return concatenate(
          {written(moment, elements.first(elements.size() - 1)), use("milliseconds as text", {moment.sql})});
    }
    if (!format) refuse(span, "a part of this format has no like on {}", writer.to);
    const std::string_view kind = moment.type.kind == TypeKind::Date ? "date"
                                  : moment.type.zoned                ? "zoned timestamp"
                                                                     : "timestamp";
    if (std::optional<Sql> sql = try_use(fmt::format("{} as text", kind), {moment.sql, *format})) return *sql;
    return use("moment as text", {moment.sql, *format});
  }

  std::optional<Sql> respelled(std::span<const FormatElement> elements) const {
    std::string text;
    for (const FormatElement& element : elements) {
      std::string part;
      if (element.field != FormatField::Literal) {
        const bool is_padded_name = element.field == FormatField::MonthName && element.width > 3;
        part = phrase(writer.to, "format " + meaning_of(is_padded_name && !follows_case_
                                                            ? FormatElement{{}, FormatField::MonthName, 0}
                                                            : element));
        if (part.empty()) return std::nullopt;
      } else if (element.spelling.find_first_of("%'\"\\") != std::string_view::npos) {
        return std::nullopt;
      } else {
        const bool is_plain = element.spelling.find_first_not_of(" -/:.,") == std::string_view::npos;
        part = is_plain ? std::string(element.spelling) : phrase(writer.to, "format literal", element.spelling);
      }
      text += part;
    }
    return text_literal(writer, text);
  }

  std::vector<FormatElement> elements_;
  bool follows_case_;
};

Sql parsed(const CallSite& site, const Format& format, const Sql& text, bool tries) {
  // Engines fill in a missing year or month, and the century, each in its own way.
  if (!format.has(FormatField::Year) || (!format.has(FormatField::Month) && !format.has(FormatField::MonthName)))
    site.give_up();
  const Calendar calendar{site};
  if (const std::optional<Sql> pattern = format.for_reading()) {
    const std::string prefix = tries ? "try to read " : "read ";
    std::optional<Sql> sql =
        site.expr.type.kind == TypeKind::Date ? site.try_use(prefix + "date", {text, *pattern}) : std::nullopt;
    if (sql) return *sql;
    sql = site.try_use(prefix + "timestamp", {text, *pattern});
    if (sql) return calendar.fitted({*sql, timestamp_type}, site.expr.type);
    sql = site.try_use(prefix + "zoned timestamp", {text, *pattern});
    if (sql) return calendar.fitted({*sql, {.kind = TypeKind::Timestamp, .zoned = true}}, site.expr.type);
  }
  if (!format.is_iso() || (tries && format.has_time())) site.give_up();
  const Sql sql = convert(site.writer, text, text_type, site.expr.type, site.span, tries);
  return tries ? when(site.use("like", {text, "'____-__-__'"}), sql) : sql;
}

}  // namespace

Sql formatted(const Site& site, const Typed& moment, std::string_view format_model) {
  return Format(site, format_model, FormatModel).write(moment);
}

std::optional<Sql> lower_format(const CallSite& site) {
  if (site.is(Fn::DateStyle)) {
    if (site.kind(0) == TypeKind::Text) return site.sql(0);
    if (!is_datetime(site.kind(0))) site.give_up();
    return formatted(site, {site.sql(0), site.argument(0).type}, date_style(site.known_integer(1).value_or(0)));
  }
  const bool tries = site.node.function->has(NullOnFailure);
  const auto* function = std::ranges::find(functions, site.node.function->id, &FormattingFunction::id);
  if (function == std::end(functions) || site.count() != 2) return std::nullopt;
  const std::string notation = site.constant_text(function->format_at, "a format");
  const plan::Expr& given = site.argument(1 - function->format_at);
  if (function->reads == is_datetime(given.type.kind) || (!function->reads && is_numeric(given.type.kind))) {
    if (given.type.kind != TypeKind::Unknown && (given.type.kind != TypeKind::Text || site.is(Fn::ToText)))
      site.give_up();
  }
  const Format format(site, notation, function->style);
  if (function->reads) return parsed(site, format, as_text(site.writer, given), tries);
  return format.write(Calendar{site}.moment_of(given));
}

}  // namespace mergelint::transpile
