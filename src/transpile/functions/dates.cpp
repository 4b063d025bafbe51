// Date functions: every engine has its own words for them, and its own idea of the result's type.

#include <algorithm>

#include "dialect/function_facts.hpp"
#include "dialect/semantics.hpp"
#include "transpile/functions/calendar.hpp"
#include "value/datetime/date_parts.hpp"
#include "value/decimal.hpp"
#include "value/function.hpp"

namespace mergelint::transpile {
namespace {

using enum DatePart;

bool is_whole(const Type& type) {
  return type.kind == TypeKind::Integer || (type.kind == TypeKind::Decimal && type.scale == 0);
}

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

class DateWriter {
 public:
  explicit DateWriter(const CallSite& site)
      : site_(site),
        writer_(site.writer),
        name_(site.name),
        result_(site.expr.type),
        calendar_(site.writer, site.expr.span),
        original_(function_facts(site.writer.from)) {}

  std::optional<Sql> write() const {
    for (const auto family : {&DateWriter::moving, &DateWriter::measuring, &DateWriter::cutting, &DateWriter::making}) {
      if (std::optional<Sql> sql = (this->*family)()) return sql;
    }
    return std::nullopt;
  }

 private:
  std::optional<Sql> moving() const {
    if (site_.is(Fn::Add, Fn::Subtract)) return arithmetic();
    if (site_.is(Fn::DateAdd)) return moved(2, {step(unit(0), site_.argument(1))});
    if (site_.is(Fn::AddInterval, Fn::SubtractInterval))
      return moved(0, steps(site_.argument(1)), site_.is(Fn::SubtractInterval));
    if (site_.is(Fn::AddDays, Fn::SubtractDays)) {
      const Step days = scaled(step(Day, site_.argument(1)), Day, site_.is(Fn::SubtractDays) ? -1 : 1);
      return fitted(calendar_.shifted(calendar_.as_date(moment(0)), days));
    }
    return site_.is(Fn::AddMonths) ? std::optional(months_on()) : std::nullopt;
  }

  std::optional<Sql> measuring() const {
    if (site_.is(Fn::DateDiff)) return calendar_.boundaries(unit(0), moment(1), moment(2));
    if (site_.is(Fn::DateDiffUnitLast)) return calendar_.boundaries(unit(2), moment(1), moment(0));
    if (site_.is(Fn::DaysBetween)) return calendar_.boundaries(Day, moment(1), moment(0));
    if (site_.is(Fn::WholeDateDiff)) return calendar_.whole_units(unit(0), moment(1), moment(2));
    if (site_.is(Fn::WholeDateDiffUnitLast)) return calendar_.whole_units(unit(2), moment(1), moment(0));
    if (site_.is(Fn::Extract, Fn::ExtractFloat)) return extracted(unit(0));
    if (site_.is(Fn::ToEpochSeconds)) return calendar_.part(EpochSecond, moment(0));
    if (site_.is(Fn::ToEpochMillis)) return calendar_.part(EpochMillisecond, moment(0));
    if (site_.is(Fn::ToEpochMicros)) return calendar_.part(EpochMicrosecond, moment(0));
    if (!site_.is(Fn::Year, Fn::Quarter, Fn::Month, Fn::Week, Fn::Day, Fn::DayOfWeek, Fn::DayOfYear, Fn::Hour,
                  Fn::Minute, Fn::Second))
      return std::nullopt;
    return part(site_.is(Fn::Week) ? IsoWeek : date_part_named(name_, writer_.from), moment(0));
  }

  std::optional<Sql> cutting() const {
    if (site_.is(Fn::DateTrunc)) return fitted(calendar_.truncated(unit(0), moment(1)));
    if (site_.is(Fn::DateTruncUnitLast, Fn::DateTruncByName)) return fitted(calendar_.truncated(unit(1), moment(0)));
    if (site_.is(Fn::Trunc) && is_datetime(site_.argument(0).type.kind)) {
      const DatePart size = site_.count() > 1 ? unit(1) : Day;
      // Oracle's WW and W are weeks that start on the weekday that the year or the month did.
      if (size == Week) site_.give_up();
      return fitted(calendar_.truncated(size, moment(0)));
    }
    if (site_.is(Fn::LastDay)) {
      const Typed start = moment(0);
      if (result_.kind == TypeKind::Date) return calendar_.month_end(start).sql;
      return fitted(to_month_end(start));
    }
    return site_.is(Fn::TimeSlice) ? std::optional(sliced()) : std::nullopt;
  }

  std::optional<Sql> making() const {
    if (site_.is(Fn::CurrentDate, Fn::CurrentTimestamp, Fn::LocalTimestamp, Fn::CurrentUtc, Fn::CurrentZonedUtc))
      return clock();
    if (site_.is(Fn::MakeDate, Fn::DateFromParts)) return from_parts();
    if (site_.is(Fn::FromEpochSeconds)) return from_epoch(0);
    if (site_.is(Fn::FromEpochMillis)) return from_epoch(3);
    if (site_.is(Fn::FromEpochMicros)) return from_epoch(6);
    if (!site_.is(Fn::ToTimestamp, Fn::ToZonedTimestamp, Fn::ToLocalTimestamp) ||
        !is_numeric(site_.argument(0).type.kind))
      return std::nullopt;
    if (site_.count() > 1 && site_.argument(1).type.kind == TypeKind::Text) return std::nullopt;
    return from_epoch(site_.count() > 1 ? site_.known_integer(1).value_or(-1) : 0);
  }

  DatePart unit_of(const plan::Expr& expr) const {
    const std::optional<Value> known = constant_value(expr, writer_.from);
    if (!known || known->kind() != TypeKind::Text)
      refuse("a unit of time must be a constant to be translated", expr.span);
    return date_part_named(known->as_text(), writer_.from);
  }
  DatePart unit(size_t index) const { return unit_of(site_.argument(index)); }
  Typed moment(size_t index) const { return Calendar::moment(writer_, site_.argument(index)); }
  Sql fitted(const Typed& moment) const { return calendar_.fitted(moment, result_); }

  Sql clock() const {
    writer_.job.note("the clock is taken to run in UTC on both engines", site_.expr.span);
    if (site_.is(Fn::CurrentZonedUtc)) return site_.use("current_timestamp", {});
    return site_.use(site_.is(Fn::CurrentUtc) ? "local_timestamp" : name_, {});
  }

  Step step(DatePart size, const plan::Expr& amount) const {
    const std::optional<Value> known = constant_value(amount, writer_.from);
    if (known && known->kind() == TypeKind::Integer) return counted(size, known->as_integer());
    // Seconds soon outgrow 32 bits.
    const bool is_wide = size <= Second && is_whole(amount.type) && amount.type.precision > 10;
    if (!is_wide) return {size, as_count(writer_, amount)};
    const Sql sql = value(writer_, amount);
    const bool needs_cast = amount.type.precision > wide_integer.precision &&
                            semantics(writer_.to).integer_literal_digits < max_decimal_digits;
    return {size, needs_cast ? cast_to(writer_, sql, wide_integer, amount.span) : sql};
  }

  std::vector<Step> steps(const plan::Expr& interval) const {
    if (const std::optional<Value> known = constant_value(interval, writer_.from);
        known && known->kind() == TypeKind::Interval) {
      return steps_of(known->as_interval());
    }
    const auto* node = interval.as<plan::Call>();
    if (node == nullptr || node->arguments.size() != 2) site_.give_up();
    const std::vector<plan::ExprPtr>& parts = node->arguments;
    if (node->function->is(Fn::Interval)) return {step(unit_of(*parts[1]), *parts[0])};
    const size_t factor = parts[0]->type.kind == TypeKind::Interval ? 1 : 0;
    const Type& type = parts[factor]->type;
    if (!node->function->is(Fn::Multiply) || (!is_whole(type) && type.kind != TypeKind::Unknown)) site_.give_up();
    std::vector<Step> all = steps(*parts[1 - factor]);
    for (Step& each : all) {
      if (!each.count) site_.give_up();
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
    const bool backwards = site_.is(Fn::Subtract);
    const bool is_swapped =
        !backwards && (is_moment(site_.argument(1).type) || site_.argument(0).type.kind == TypeKind::Interval);
    const size_t start = is_swapped ? 1 : 0;
    const Type& type = site_.argument(start).type;
    const plan::Expr& other = site_.argument(1 - start);
    if (other.type.kind == TypeKind::Interval && type.kind != TypeKind::Interval)
      return moved(start, steps(other), backwards);
    if (!is_moment(type) && !is_moment(other.type)) return std::nullopt;
    if (backwards && is_moment(other.type)) return difference();
    const std::optional<Value> days = constant_value(other, writer_.from);
    if (days && days->kind() == TypeKind::Decimal) {
      // A fraction of a day, such as 1/24, is meant to the second.
      const std::optional<Decimal> seconds = multiply(rescale(days->as_decimal(), 12).value_or(days->as_decimal()),
                                                      {micros_per_day / micros_per_second, 0});
      const std::optional<Decimal> rounded = seconds ? rescale(*seconds, 0) : std::nullopt;
      if (!rounded) site_.give_up();
      return moved(start, steps_of(make_interval(*rounded, Second)), backwards);
    }
    if (is_whole(other.type)) return moved(start, {step(Day, other)}, backwards);
    if (!original_.adds_days_to_timestamps || other.type.kind != TypeKind::Decimal) site_.give_up();
    const Sql seconds = times(value(writer_, other), whole(micros_per_day / micros_per_second));
    return moved(start, {{Second, cast_to(writer_, site_.use("round", {seconds}), wide_integer, other.span)}},
                 backwards);
  }

  Sql difference() const {
    if (result_.kind == TypeKind::Integer) return calendar_.boundaries(Day, moment(1), moment(0));
    if (result_.kind != TypeKind::Decimal) site_.give_up();
    return divide(writer_, {calendar_.boundaries(Second, moment(1), moment(0)), wide_integer},
                  {whole(micros_per_day / micros_per_second), {TypeKind::Integer, 10, 0}}, result_, site_.expr.span);
  }

  /// Keeps the time of day.
  Typed to_month_end(const Typed& start) const {
    if (start.type.kind == TypeKind::Date) return calendar_.month_end(start);
    return calendar_.shifted(start,
                             {Day, minus(calendar_.part(Day, calendar_.month_end(start)), calendar_.part(Day, start))});
  }

  Sql months_on() const {
    const Step months = step(Month, site_.argument(1));
    if (!original_.keeps_month_end) return moved(0, {months});
    const Typed start = moment(0);
    const FunctionFacts& engine = function_facts(writer_.to);
    if (engine.keeps_month_end) {
      return fitted({site_.use("add_months", {start.sql, months.amount}),
                     engine.date_functions_give_timestamps ? Type{TypeKind::Timestamp} : start.type});
    }
    // The day after a month's last is the first of a month, and stays so.
    const Typed next = calendar_.shifted(start, counted(Day, 1));
    const Typed to_last = calendar_.shifted(calendar_.shifted(next, months), counted(Day, -1));
    return when(compared(calendar_.part(Day, next), "=", whole(1)), fitted(to_last),
                fitted(calendar_.shifted(start, months)));
  }

  Sql part(DatePart size, const Typed& moment) const {
    if (size != DayOfWeek) return calendar_.part(size, moment);
    return original_.sunday == 7 ? calendar_.part(IsoDayOfWeek, moment)
                                 : plus(calendar_.part(DayOfWeek, moment), original_.sunday);
  }

  Sql extracted(DatePart size) const {
    const plan::Expr& source = site_.argument(1);
    const bool has_fraction =
        size == Second ? original_.seconds_have_fractions : size == EpochSecond && original_.subseconds_include_seconds;
    Sql sql;
    if (source.type.kind == TypeKind::Interval) {
      const auto* node = source.as<plan::Call>();
      if (size != EpochSecond || node == nullptr || !node->function->is(Fn::Subtract)) site_.give_up();
      sql = calendar_.seconds_between(Calendar::moment(writer_, *node->arguments[1]),
                                      Calendar::moment(writer_, *node->arguments[0]));
    } else if (const Typed moment = Calendar::moment(writer_, source);
               has_fraction && moment.type.kind != TypeKind::Date) {
      if (result_.kind == TypeKind::Integer) site_.give_up();
      sql = calendar_.seconds_between(
          size == Second ? calendar_.truncated(Minute, moment) : calendar_.epoch(moment.type), moment);
    } else {
      sql = part(size, moment);
    }
    return result_.kind == TypeKind::Float ? cast_to(writer_, sql, result_, site_.expr.span) : sql;
  }

  Sql sliced() const {
    const DatePart size = unit(2);
    const std::optional<int64_t> length = site_.known_integer(1);
    // Slices count from 1970, so those that divide an hour or a day start afresh with each.
    const int64_t cycle = size == Hour ? 24 : size == Minute || size == Second ? 60 : 1;
    if (!length || *length < 1 || cycle % *length != 0) site_.give_up();
    const Typed start = moment(0);
    const Typed cut = calendar_.truncated(size, start);
    if (*length == 1) return fitted(cut);
    return fitted(calendar_.shifted(
        cut, scaled({size, site_.use("%", {calendar_.part(size, start), whole(*length)})}, size, -1)));
  }

  Sql from_parts() const {
    const std::vector<Sql> parts = site_.all_sql();
    if (std::optional<Sql> same = site_.try_use(name_, parts)) return *same;
    // Months and days that are out of range carry over.
    const Typed origin{literal(writer_, Value::date(0), date_type), date_type};
    const Sql months = plus(plus(times(plus(parts[0], -1970), whole(12)), parts[1]), -1);
    const Typed first = calendar_.as_date(calendar_.shifted(origin, {Month, months}));
    return fitted(calendar_.shifted(first, {Day, plus(parts[2], -1)}));
  }

  Sql from_epoch(int64_t places) const {
    const Type& type = site_.argument(0).type;
    if ((places != 0 && places != 3 && places != 6) || (!is_whole(type) && type.kind != TypeKind::Unknown))
      site_.give_up();
    const DatePart size = places == 0 ? Second : places == 3 ? Millisecond : Microsecond;
    return calendar_.shifted(calendar_.epoch(result_), step(size, site_.argument(0))).sql;
  }

  const CallSite& site_;
  Writer& writer_;
  std::string_view name_;
  const Type& result_;
  Calendar calendar_;
  const FunctionFacts& original_;
};

}  // namespace

std::optional<Sql> lower_date(const CallSite& site) { return DateWriter(site).write(); }

}  // namespace mergelint::transpile
