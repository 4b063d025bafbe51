// Date functions: every engine has its own words for them, and its own idea of the result's type.

#include "dialect/function_facts.hpp"
#include "dialect/semantics.hpp"
#include "transpile/functions/calendar.hpp"
#include "value/datetime/date_parts.hpp"
#include "value/decimal.hpp"
#include "value/function.hpp"

namespace mergelint::transpile {
namespace {

using enum DatePart;

constexpr int64_t seconds_per_day = micros_per_day / micros_per_second;

std::vector<Step> steps_of(Interval span) {
  std::vector<Step> all;
  if (span.months != 0)
    all.push_back(span.months % 12 == 0 ? counted(Year, span.months / 12) : counted(Month, span.months));
  if (span.days != 0 || (span.months == 0 && span.micros == 0)) all.push_back(counted(Day, span.days));
  for (const DatePart unit : {Hour, Minute, Second, Millisecond, Microsecond}) {
    const int64_t length = make_interval({1, 0}, unit).micros;
    if (span.micros == 0 || span.micros % length != 0) continue;
    all.push_back(counted(unit, span.micros / length));
    break;
  }
  return all;
}

class DateWriter : CallSite {
 public:
  explicit DateWriter(const CallSite& site) : CallSite(site) {}

  std::optional<Sql> write() const {
    switch (node.function->id) {
      case Fn::Add:
      case Fn::Subtract: return arithmetic();
      case Fn::DateAdd: return moved(2, {step(unit(0), argument(1))});
      case Fn::AddInterval: return moved(0, steps(argument(1)));
      case Fn::SubtractInterval: return moved(0, steps(argument(1)), true);
      case Fn::AddDays: return days_on(1);
      case Fn::SubtractDays: return days_on(-1);
      case Fn::AddMonths: return months_on();

      case Fn::DateDiff: return calendar_.boundaries(unit(0), moment(1), moment(2));
      case Fn::DateDiffUnitLast: return calendar_.boundaries(unit(2), moment(1), moment(0));
      case Fn::DaysBetween: return calendar_.boundaries(Day, moment(1), moment(0));
      case Fn::WholeDateDiff: return calendar_.whole_units(unit(0), moment(1), moment(2));
      case Fn::WholeDateDiffUnitLast: return calendar_.whole_units(unit(2), moment(1), moment(0));
      case Fn::Extract:
      case Fn::ExtractFloat: return extracted(unit(0));
      case Fn::Week: return part(IsoWeek, moment(0));
      case Fn::ToEpochSeconds: return part(EpochSecond, moment(0));
      case Fn::ToEpochMillis: return part(EpochMillisecond, moment(0));
      case Fn::ToEpochMicros: return part(EpochMicrosecond, moment(0));

      case Fn::DateTrunc: return fitted(calendar_.truncated(unit(0), moment(1)));
      case Fn::DateTruncUnitLast:
      case Fn::DateTruncByName: return fitted(calendar_.truncated(unit(1), moment(0)));
      case Fn::LastDay: return month_end(moment(0));
      case Fn::TimeSlice: return sliced();

      case Fn::MakeDate:
      case Fn::DateFromParts: return from_parts();
      case Fn::FromEpochSeconds: return from_epoch(0);
      case Fn::FromEpochMillis: return from_epoch(3);
      case Fn::FromEpochMicros: return from_epoch(6);
      default: break;
    }
    if (is(Fn::Year, Fn::Quarter, Fn::Month, Fn::Day, Fn::DayOfWeek, Fn::DayOfYear, Fn::Hour, Fn::Minute, Fn::Second))
      return part(date_part_named(name, writer.from), moment(0));
    if (is(Fn::CurrentDate, Fn::CurrentTimestamp, Fn::LocalTimestamp, Fn::CurrentUtc, Fn::CurrentZonedUtc))
      return clock();
    if (is(Fn::Trunc) && is_datetime(kind(0))) {
      const DatePart size = count() > 1 ? unit(1) : Day;
      // Oracle's WW and W are weeks that start on the weekday that the year or the month did.
      if (size == Week) give_up();
      return fitted(calendar_.truncated(size, moment(0)));
    }
    if (!is(Fn::ToTimestamp, Fn::ToZonedTimestamp, Fn::ToLocalTimestamp) || !is_numeric(kind(0))) return std::nullopt;
    if (count() > 1 && kind(1) == TypeKind::Text) return std::nullopt;
    return from_epoch(count() > 1 ? known_integer(1).value_or(-1) : 0);
  }

 private:
  DatePart unit_of(const plan::Expr& word) const {
    const Value known = writer.constant(word);
    if (known.kind() != TypeKind::Text) refuse(word.span, "a unit of time must be a constant to be translated");
    return date_part_named(known.as_text(), writer.from);
  }
  DatePart unit(size_t index) const { return unit_of(argument(index)); }
  Typed moment(size_t index) const { return calendar_.moment_of(argument(index)); }
  Sql fitted(const Typed& moment) const { return calendar_.fitted(moment, result_); }

  Sql clock() const {
    writer.job.note(span, "the clock is taken to run in UTC on both engines");
    if (is(Fn::CurrentZonedUtc)) return use("current_timestamp", {});
    return use(is(Fn::CurrentUtc) ? "local_timestamp" : name, {});
  }

  Step step(DatePart size, const plan::Expr& amount) const {
    const Value known = writer.constant(amount);
    if (known.kind() == TypeKind::Integer) return counted(size, known.as_integer());
    // Seconds soon outgrow 32 bits.
    const bool is_wide = size <= Second && is_whole(amount.type) && amount.type.precision > 10;
    if (!is_wide) return {size, as_count(writer, amount)};
    const Sql sql = value(writer, amount);
    const bool needs_cast = amount.type.precision > wide_integer.precision &&
                            semantics(writer.to).integer_literal_digits < max_decimal_digits;
    return {size, needs_cast ? cast_to(writer, sql, wide_integer, amount.span) : sql};
  }

  std::vector<Step> steps(const plan::Expr& interval) const {
    const Value known = writer.constant(interval);
    if (known.kind() == TypeKind::Interval) return steps_of(known.as_interval());
    const auto* inner = interval.as<plan::Call>();
    if (inner == nullptr || inner->arguments.size() != 2) give_up();
    const std::vector<plan::ExprPtr>& parts = inner->arguments;
    if (inner->function->is(Fn::Interval)) return {step(unit_of(*parts[1]), *parts[0])};
    const size_t factor = parts[0]->type.kind == TypeKind::Interval ? 1 : 0;
    const Type& type = parts[factor]->type;
    if (!inner->function->is(Fn::Multiply) || (!is_whole(type) && type.kind != TypeKind::Unknown)) give_up();
    std::vector<Step> all = steps(*parts[1 - factor]);
    for (Step& each : all) {
      if (!each.count) give_up();
      each = scaled(step(each.unit, *parts[factor]), each.unit, *each.count);
    }
    return all;
  }

  Sql moved(size_t index, const std::vector<Step>& all, bool backwards = false) const {
    Typed result = moment(index);
    for (const Step& each : all) result = calendar_.shifted(result, backwards ? scaled(each, each.unit, -1) : each);
    return fitted(result);
  }

  std::optional<Sql> arithmetic() const {
    const bool backwards = is(Fn::Subtract);
    const bool is_swapped = !backwards && (is_moment(argument(1).type) || kind(0) == TypeKind::Interval);
    const size_t start = is_swapped ? 1 : 0;
    const Type& type = argument(start).type;
    const plan::Expr& other = argument(1 - start);
    if (other.type.kind == TypeKind::Interval && type.kind != TypeKind::Interval)
      return moved(start, steps(other), backwards);
    if (!is_moment(type) && !is_moment(other.type)) return std::nullopt;
    if (backwards && is_moment(other.type)) return difference();
    if (const Value days = writer.constant(other); days.kind() == TypeKind::Decimal) {
      // A fraction of a day, such as 1/24, is meant to the second.
      const std::optional<Decimal> seconds =
          multiply(rescale(days.as_decimal(), 12).value_or(days.as_decimal()), {seconds_per_day, 0});
      const std::optional<Decimal> rounded = seconds ? rescale(*seconds, 0) : std::nullopt;
      if (!rounded) give_up();
      return moved(start, steps_of(make_interval(*rounded, Second)), backwards);
    }
    if (is_whole(other.type)) return moved(start, {step(Day, other)}, backwards);
    if (!original.adds_days_to_timestamps || other.type.kind != TypeKind::Decimal) give_up();
    const Sql seconds = times(value(writer, other), whole(seconds_per_day));
    return moved(start, {{Second, cast_to(writer, use("round", {seconds}), wide_integer, other.span)}}, backwards);
  }

  Sql difference() const {
    if (result_.kind == TypeKind::Integer) return calendar_.boundaries(Day, moment(1), moment(0));
    if (result_.kind != TypeKind::Decimal) give_up();
    return divide(*this, {calendar_.boundaries(Second, moment(1), moment(0)), wide_integer},
                  {whole(seconds_per_day), count_type}, result_);
  }

  /// Keeps the time of day, unless the result is a date.
  Sql month_end(const Typed& start) const {
    const Typed last = calendar_.month_end(start);
    if (result_.kind == TypeKind::Date) return last.sql;
    if (start.type.kind == TypeKind::Date) return fitted(last);
    return fitted(calendar_.shifted(start, {Day, minus(calendar_.part(Day, last), calendar_.part(Day, start))}));
  }

  Sql days_on(int direction) const {
    const Step days = scaled(step(Day, argument(1)), Day, direction);
    return fitted(calendar_.shifted(calendar_.as_date(moment(0)), days));
  }

  Sql months_on() const {
    const Step months = step(Month, argument(1));
    if (!original.keeps_month_end) return moved(0, {months});
    const Typed start = moment(0);
    if (engine.keeps_month_end) {
      return fitted({use("add_months", {start.sql, months.amount}),
                     engine.date_functions_give_timestamps ? timestamp_type : start.type});
    }
    // The day after a month's last is the first of a month, and stays so.
    const Typed next = calendar_.shifted(start, counted(Day, 1));
    const Typed to_last = calendar_.shifted(calendar_.shifted(next, months), counted(Day, -1));
    return when(infix(calendar_.part(Day, next), "=", whole(1)), fitted(to_last),
                fitted(calendar_.shifted(start, months)));
  }

  Sql part(DatePart size, const Typed& moment) const {
    if (size != DayOfWeek) return calendar_.part(size, moment);
    return original.sunday == 7 ? calendar_.part(IsoDayOfWeek, moment)
                                : plus(calendar_.part(DayOfWeek, moment), original.sunday);
  }

  Sql extracted(DatePart size) const {
    const plan::Expr& source = argument(1);
    const bool has_fraction =
        size == Second ? original.seconds_have_fractions : size == EpochSecond && original.subseconds_include_seconds;
    Sql sql;
    if (source.type.kind == TypeKind::Interval) {
      const auto* inner = source.as<plan::Call>();
      if (size != EpochSecond || inner == nullptr || !inner->function->is(Fn::Subtract)) give_up();
      sql = calendar_.seconds_between(calendar_.moment_of(*inner->arguments[1]),
                                      calendar_.moment_of(*inner->arguments[0]));
    } else if (const Typed moment = calendar_.moment_of(source); has_fraction && moment.type.kind != TypeKind::Date) {
      if (result_.kind == TypeKind::Integer) give_up();
      sql = calendar_.seconds_between(
          size == Second ? calendar_.truncated(Minute, moment) : calendar_.epoch(moment.type), moment);
    } else {
      sql = part(size, moment);
    }
    return result_.kind == TypeKind::Float ? cast(sql, result_) : sql;
  }

  Sql sliced() const {
    const DatePart size = unit(2);
    const std::optional<int64_t> length = known_integer(1);
    // Slices count from 1970, so those that divide an hour or a day start afresh with each.
    const int64_t cycle = size == Hour ? 24 : size == Minute || size == Second ? 60 : 1;
    if (!length || *length < 1 || cycle % *length != 0) give_up();
    const Typed start = moment(0);
    const Typed cut = calendar_.truncated(size, start);
    if (*length == 1) return fitted(cut);
    return fitted(
        calendar_.shifted(cut, scaled({size, use("%", {calendar_.part(size, start), whole(*length)})}, size, -1)));
  }

  Sql from_parts() const {
    const std::vector<Sql> parts = all_sql();
    if (std::optional<Sql> same = try_use(name, parts)) return *same;
    // Months and days that are out of range carry over.
    const Typed origin{literal(writer, Value::date(0), date_type), date_type};
    const Sql months = plus(plus(times(plus(parts[0], -1970), whole(12)), parts[1]), -1);
    const Typed first = calendar_.as_date(calendar_.shifted(origin, {Month, months}));
    return fitted(calendar_.shifted(first, {Day, plus(parts[2], -1)}));
  }

  Sql from_epoch(int64_t places) const {
    const Type& type = argument(0).type;
    if ((places != 0 && places != 3 && places != 6) || (!is_whole(type) && type.kind != TypeKind::Unknown)) give_up();
    const DatePart size = places == 0 ? Second : places == 3 ? Millisecond : Microsecond;
    return calendar_.shifted(calendar_.epoch(result_), step(size, argument(0))).sql;
  }

  const Type& result_ = expr.type;
  Calendar calendar_{*this};
};

}  // namespace

std::optional<Sql> lower_date(const CallSite& site) { return DateWriter(site).write(); }

}  // namespace mergelint::transpile
