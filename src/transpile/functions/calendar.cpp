#include "transpile/functions/calendar.hpp"

#include "dialect/function_facts.hpp"

namespace mergelint::transpile {
namespace {

using enum DatePart;

bool starts_on_sunday(Dialect dialect) { return function_facts(dialect).weeks_start_on_sunday; }

}  // namespace

Step counted(DatePart unit, int64_t count) { return {unit, whole(count), count}; }

Step scaled(const Step& step, DatePart unit, int64_t factor) {
  int64_t product = 0;
  if (step.count && !__builtin_mul_overflow(*step.count, factor, &product)) return counted(unit, product);
  if (factor == 1) return {unit, step.amount};
  if (factor == -1) return {unit, negative(step.amount)};
  return {unit, times(step.amount, whole(factor))};
}

Sql Calendar::word(DatePart unit) const {
  constexpr std::string_view words[] = {"", "microsecond", "millisecond", "second", "minute", "hour", "day", "week",
                                        "", "month",       "quarter",     "year"};
  const bool is_too_fine = unit == Microsecond && !engine.counts_microseconds;
  if (unit > Year || is_too_fine || words[static_cast<size_t>(unit)].empty()) give_up();
  return {std::string(words[static_cast<size_t>(unit)])};
}

Typed Calendar::moment_of(const plan::Expr& expr) const {
  if (is_moment(expr.type) || expr.type.kind == TypeKind::Unknown) return {value(writer, expr), expr.type};
  if (expr.type.kind != TypeKind::Text && expr.type.kind != TypeKind::Variant)
    refuse(expr.span, "this function of an interval or a number is not translated");
  return {stored(writer, expr, timestamp_type), timestamp_type};
}

Typed Calendar::epoch(const Type& like) const {
  const Type type{.kind = TypeKind::Timestamp, .zoned = like.zoned};
  return {literal(writer, Value::timestamp(0, like.zoned), type), type};
}

Typed Calendar::as_date(const Typed& moment) const {
  return {convert(writer, moment.sql, moment.type, date_type, span), date_type};
}

Typed Calendar::as_timestamp(const Typed& moment) const {
  return moment.type.kind == TypeKind::Date ? Typed{cast(moment.sql, timestamp_type), timestamp_type} : moment;
}

Sql Calendar::fitted(const Typed& moment, const Type& wanted) const {
  const bool is_known = is_datetime(moment.type.kind) && is_datetime(wanted.kind);
  if (!is_known || (moment.type.kind == wanted.kind && moment.type.zoned == wanted.zoned)) return moment.sql;
  return convert(writer, moment.sql, moment.type, wanted, span);
}

Type Calendar::result_of(const Type& argument) const {
  const bool widens = argument.kind == TypeKind::Date && engine.date_functions_give_timestamps;
  return widens ? timestamp_type : argument;
}

Typed Calendar::shifted(Typed start, Step by) const {
  if (by.unit == Week) by = scaled(by, Day, 7);
  if (by.unit == Quarter) by = scaled(by, Month, 3);
  if (by.unit < Day) start = as_timestamp(start);
  // There a sum is rounded to the digits of its timestamp, and a literal has only those that are written.
  if (by.unit < Second && start.type.kind == TypeKind::Timestamp && !engine.counts_microseconds) {
    start.sql = cast(start.sql, start.type);
  }
  const bool goes_back = by.count && *by.count < 0;
  const Sql size = goes_back ? scaled(by, by.unit, -1).amount : by.amount;
  std::optional<Sql> sql;
  if (by.unit == Day && start.type.kind == TypeKind::Date) {
    if (goes_back) sql = try_use("subtract days from date", {start.sql, size});
    if (!sql) sql = try_use("add days to date", {start.sql, by.amount});
  }
  if (by.unit >= Month) {
    const Sql months = scaled(by, Month, by.unit == Year ? 12 : 1).amount;
    sql = try_use(start.type.zoned ? "add months to zoned timestamp" : "add months", {start.sql, months});
    if (!sql) sql = try_use("add months", {start.sql, months});
  }
  if (!sql && by.unit < Second) sql = try_use("add " + std::string(word(by.unit).atom()) + "s", {start.sql, by.amount});
  if (sql) return {*sql, start.type};
  if (by.count)
    sql = try_use(goes_back ? "date_subtract of constant" : "date_add of constant", {word(by.unit), size, start.sql});
  if (!sql && by.unit <= Second)
    sql = try_use("add many " + std::string(word(by.unit).atom()) + "s", {start.sql, by.amount});
  if (!sql && start.type.kind == TypeKind::Timestamp) {
    sql = try_use(start.type.zoned ? "date_add to zoned timestamp" : "date_add to timestamp",
                  {word(by.unit), by.amount, start.sql});
  }
  if (!sql) sql = use("date_add", {word(by.unit), by.amount, start.sql});
  return {*sql, result_of(start.type)};
}

Typed Calendar::truncated(DatePart unit, const Typed& moment) const {
  if (moment.type.kind == TypeKind::Date && unit <= Day) return moment;
  if (moment.type.kind == TypeKind::Time && !engine.truncates_times && !writer.keeps_engine()) give_up();
  const bool from_sunday = unit == Week && starts_on_sunday(writer.from);
  if (unit == IsoWeek) unit = Week;
  const int offset = unit != Week ? 0 : static_cast<int>(from_sunday) - static_cast<int>(starts_on_sunday(writer.to));
  Typed result = offset == 0 ? moment : shifted(moment, counted(Day, offset));
  // PostgreSQL would truncate a date as a zoned timestamp.
  if (result.type.kind == TypeKind::Date && engine.extracts_decimals) result = as_timestamp(result);
  std::optional<Sql> sql = try_use("start of " + std::string(word(unit).atom()), {result.sql});
  if (!sql && result.type.kind == TypeKind::Timestamp) {
    sql = try_use(result.type.zoned ? "date_trunc of zoned timestamp" : "date_trunc of timestamp",
                  {word(unit), result.sql});
  }
  result = {sql ? *sql : use("date_trunc", {word(unit), result.sql}), result_of(result.type)};
  return offset == 0 ? result : shifted(result, counted(Day, -offset));
}

Typed Calendar::month_end(const Typed& moment) const {
  const Typed day = as_date(moment);
  if (std::optional<Sql> same = try_use("last_day", {day.sql})) return {*same, date_type};
  return as_date(shifted(shifted(truncated(Month, moment), counted(Month, 1)), counted(Day, -1)));
}

Sql Calendar::integer(const Sql& extracted) const {
  return engine.extracts_decimals ? cast(extracted, count_type) : extracted;
}

Sql Calendar::part(DatePart unit, const Typed& moment) const {
  const auto own = [&](std::string_view meaning) { return try_use(meaning, {moment.sql}); };
  std::optional<Sql> sql;
  switch (unit) {
    case DayOfWeek: return integer(use("days since Sunday", {moment.sql}));
    case IsoDayOfWeek:
      sql = own("ISO weekday");
      return sql ? integer(*sql) : plus(use("%", {plus(part(DayOfWeek, moment), 6), whole(7)}), 1);
    case DayOfYear:
      sql = own("day of year");
      return sql ? integer(*sql) : plus(boundaries(Day, truncated(Year, moment), moment), 1);
    case Week:
      if (starts_on_sunday(writer.from)) give_up();
      [[fallthrough]];
    case IsoWeek: return integer(use("ISO week", {moment.sql}));
    // A week belongs to the year of its Thursday.
    case IsoYear: return part(Year, shifted(truncated(IsoWeek, moment), counted(Day, 3)));
    case EpochSecond: return boundaries(Second, epoch(moment.type), moment);
    case EpochMillisecond: return boundaries(Millisecond, epoch(moment.type), moment);
    case EpochMicrosecond: return boundaries(Microsecond, epoch(moment.type), moment);
    case Quarter: sql = own("quarter of year"); break;
    case Second: sql = try_use("whole second", {as_timestamp(moment).sql}); break;
    default:
      if (unit < Second) give_up();
  }
  if (!sql && unit < Day) sql = try_use("extract of time", {word(unit), moment.sql});
  return integer(sql ? *sql : use("extract", {word(unit), (unit < Day ? as_timestamp(moment) : moment).sql}));
}

Sql Calendar::boundaries(DatePart unit, const Typed& start, const Typed& end) const {
  if (unit == Week || unit == IsoWeek) {
    const Sql days = original.counts_whole_weeks ? boundaries(Day, start, end)
                                                 : boundaries(Day, truncated(unit, start), truncated(unit, end));
    return use("quotient", {days, whole(7)});
  }
  if (unit < Hour) {
    if (std::optional<Sql> wide = try_use("wide date_diff", {word(unit), start.sql, end.sql})) return *wide;
  }
  if (std::optional<Sql> same = try_use("date_diff", {word(unit), start.sql, end.sql})) return *same;
  if (unit < Day) return whole_units(unit, truncated(unit, as_timestamp(start)), truncated(unit, as_timestamp(end)));
  const Sql first = as_date(start).sql;
  const Sql last = as_date(end).sql;
  if (std::optional<Sql> same = try_use("date_diff of dates", {word(unit), first, last})) return *same;
  if (unit == Day) {
    const std::optional<Sql> days = try_use("days between dates", {first, last});
    return days ? *days : use("whole_date_diff", {word(Day), first, last});
  }
  const auto between = [&](DatePart each) { return minus(part(each, end), part(each, start)); };
  return unit == Year ? between(Year) : plus(times(between(Year), whole(unit == Month ? 12 : 4)), between(unit));
}

Sql Calendar::whole_months(const Typed& start, const Typed& end) const {
  const Sql months = boundaries(Month, start, end);
  const Step step{Month, cast(months, count_type)};
  const auto overshoots = [&](const Typed& first, const Typed& last, int direction) {
    const Sql reached = fitted(shifted(first, scaled(step, Month, direction)), first.type);
    return both(infix(first.sql, "<", last.sql), infix(reached, ">", last.sql));
  };
  return minus(
      months, choice({{overshoots(start, end, 1), whole(1)}, {overshoots(end, start, -1), whole(-1)}, {{}, whole(0)}}));
}

Sql Calendar::whole_units(DatePart unit, const Typed& start, const Typed& end) const {
  if (std::optional<Sql> same = try_use("whole_date_diff", {word(unit), start.sql, end.sql})) return *same;
  const Interval length = make_interval({1, 0}, unit);
  if (length.months > 0)
    return unit == Month ? whole_months(start, end) : use("quotient", {whole_months(start, end), whole(length.months)});
  if (start.type.kind == TypeKind::Date && end.type.kind == TypeKind::Date && unit >= Day) {
    return unit == Day ? boundaries(Day, start, end) : use("quotient", {boundaries(Day, start, end), whole(7)});
  }
  const int64_t micros = length.days * micros_per_day + length.micros;
  const Sql count = use("microseconds between", {as_timestamp(start).sql, as_timestamp(end).sql});
  return micros == 1 ? count : use("quotient", {count, whole(micros)});
}

Sql Calendar::seconds_between(const Typed& start, const Typed& end) const {
  const std::vector moments{as_timestamp(start).sql, as_timestamp(end).sql};
  if (std::optional<Sql> same = try_use("seconds between", moments)) return *same;
  const bool is_fine = engine.counts_microseconds;
  if (!is_fine) differ(Difference::Precision, "{} measures a span of time only to the millisecond", writer.to);
  const Sql count =
      is_fine ? use("microseconds between", moments) : whole_units(Millisecond, as_timestamp(start), as_timestamp(end));
  return times(count, literal(writer, Value::decimal({1, is_fine ? 6 : 3})));
}

}  // namespace mergelint::transpile
