// Dates and times: every engine has its own words for them, and its own idea of the result's type.

#include <fmt/core.h>

#include <algorithm>

#include "dialect/function_facts.hpp"
#include "dialect/semantics.hpp"
#include "dialect/word_list.hpp"
#include "transpile/writer.hpp"
#include "value/date_parts.hpp"
#include "value/function.hpp"

namespace mergelint::transpile {
namespace {

using enum DatePart;

const Type date_type{TypeKind::Date};
const Type timestamp_type{TypeKind::Timestamp};
const Type integer_type{TypeKind::Integer, 19, 0};

bool is_moment(const Type& type) { return is_datetime(type.kind) || type.kind == TypeKind::Time; }

/// So many units. `count` is set where it is a constant.
struct Step {
  DatePart unit{};
  Sql amount;
  std::optional<int64_t> count;
};

Step counted(DatePart unit, int64_t count) {
  return {unit, {std::to_string(count), count < 0 ? Binds::Sum : Binds::Atom}, count};
}

Step times(const Step& step, DatePart unit, int64_t factor) {
  if (step.count) return counted(unit, *step.count * factor);
  if (factor == 1) return {unit, step.amount};
  if (factor == -1) return {unit, {"-" + operand(step.amount, Binds::Atom), Binds::Sum}};
  return {unit, infix(step.amount, "*", counted(unit, factor).amount, Binds::Product)};
}

class DateWriter {
 public:
  DateWriter(Writer& writer, const plan::Expr& expr, const plan::Call& node)
      : writer_(writer), expr_(expr), name_(node.function->name), arguments_(node.arguments) {}

  std::optional<Sql> write() {
    if (is_listed("current_date current_timestamp local_timestamp", name_)) return clock();
    if (name_ == "+" || name_ == "-") return arithmetic();
    if (name_ == "date_add") return moved(2, {step(unit(0), *arguments_[1])});
    if (name_ == "add_interval" || name_ == "subtract_interval")
      return moved(0, steps(*arguments_[1]), name_[0] == 's');
    if (name_ == "add_days" || name_ == "subtract_days") {
      return shifted(as_date(moment(0)), times(step(Day, *arguments_[1]), Day, name_[0] == 's' ? -1 : 1)).sql;
    }
    if (name_ == "add_months" && !function_facts(writer_.from).keeps_month_end)
      return moved(0, {step(Month, *arguments_[1])});
    if (name_ == "date_diff") return boundaries(unit(0), moment(1), moment(2));
    if (name_ == "date_diff_unit_last") return boundaries(unit(2), moment(1), moment(0));
    if (name_ == "days_between") return boundaries(Day, moment(1), moment(0));
    if (name_ == "whole_date_diff") return whole_units(unit(0), moment(1), moment(2));
    if (name_ == "whole_date_diff_unit_last") return whole_units(unit(2), moment(1), moment(0));
    if (name_ == "date_trunc") return fitted(truncated(unit(0), moment(1)));
    if (name_ == "date_trunc_unit_last" || name_ == "date_trunc_by_name") return fitted(truncated(unit(1), moment(0)));
    if (name_ == "extract" || name_ == "extract_float") return part_as_result(unit(0), moment(1));
    if (is_listed("year quarter month day hour minute", name_))
      return part_as_result(*find_date_part(name_), moment(0));
    return std::nullopt;
  }

 private:
  [[noreturn]] void give_up() const {
    refuse(fmt::format("no way is known to compute this on {}", writer_.engine()), expr_.span);
  }
  Sql use(std::string_view meaning, const std::vector<Sql>& arguments) const {
    return call(writer_, meaning, arguments, expr_.span);
  }

  Sql word(DatePart part) const {
    constexpr std::string_view words[] = {"", "microsecond", "millisecond", "second", "minute", "hour", "day", "week",
                                          "", "month",       "quarter",     "year"};
    if (part > Year || words[static_cast<size_t>(part)].empty()) give_up();
    return {std::string(words[static_cast<size_t>(part)])};
  }

  DatePart unit_of(const plan::Expr& expr) const {
    const std::optional<Value> known = folded(expr, writer_.from);
    if (!known || known->kind() != TypeKind::Text)
      refuse("a unit of time must be a constant to be translated", expr.span);
    return date_part_named(known->as_text(), writer_.from);
  }
  DatePart unit(size_t index) const { return unit_of(*arguments_[index]); }

  Typed moment(size_t index) {
    const plan::Expr& argument = *arguments_[index];
    if (is_moment(argument.type) || argument.type.kind == TypeKind::Unknown)
      return {value(writer_, argument), argument.type};
    return {stored(writer_, argument, timestamp_type), timestamp_type};
  }

  Typed as_date(const Typed& moment) const {
    return {convert(writer_, moment.sql, moment.type, date_type, expr_.span), date_type};
  }
  Typed as_timestamp(const Typed& moment) const {
    return moment.type.kind == TypeKind::Date
               ? Typed{cast_to(writer_, moment.sql, timestamp_type, expr_.span), timestamp_type}
               : moment;
  }

  Sql fitted(const Typed& result) const {
    const Type& wanted = expr_.type;
    const bool is_known = is_datetime(result.type.kind) && is_datetime(wanted.kind);
    if (!is_known || (result.type.kind == wanted.kind && result.type.zoned == wanted.zoned)) return result.sql;
    return convert(writer_, result.sql, result.type, wanted, expr_.span);
  }

  Sql clock() const {
    if (name_ == "current_date" && !arguments_.empty()) give_up();
    writer_.job.remark(Remark::Level::Note, "the clock is taken to run in UTC on both engines", expr_.span);
    return use(name_, {});
  }

  Step step(DatePart part, const plan::Expr& amount) {
    const std::optional<Value> known = folded(amount, writer_.from);
    constexpr int64_t largest = 1'000'000'000'000;
    if (known && known->kind() == TypeKind::Integer && std::abs(known->as_integer()) < largest)
      return counted(part, known->as_integer());
    return {part, as_count(writer_, amount)};
  }

  static std::vector<Step> steps(Interval span) {
    std::vector<Step> all;
    if (span.months != 0)
      all.push_back(span.months % 12 == 0 ? counted(Year, span.months / 12) : counted(Month, span.months));
    if (span.days != 0 || (span.months == 0 && span.micros == 0)) all.push_back(counted(Day, span.days));
    for (const DatePart part : {Hour, Minute, Second, Millisecond, Microsecond}) {
      const int64_t length = make_interval({1, 0}, part).micros;
      if (span.micros == 0 || span.micros % length != 0) continue;
      all.push_back(counted(part, span.micros / length));
      break;
    }
    return all;
  }

  std::vector<Step> steps(const plan::Expr& interval) {
    if (const std::optional<Value> known = folded(interval, writer_.from);
        known && known->kind() == TypeKind::Interval) {
      return steps(known->as_interval());
    }
    const auto* node = interval.as<plan::Call>();
    if (node == nullptr || node->arguments.size() != 2) give_up();
    const std::vector<plan::ExprPtr>& parts = node->arguments;
    if (node->function->name == "interval") return {step(unit_of(*parts[1]), *parts[0])};
    const size_t factor = parts[0]->type.kind == TypeKind::Interval ? 1 : 0;
    const TypeKind kind = parts[factor]->type.kind;
    if (node->function->name != "*" || (kind != TypeKind::Integer && kind != TypeKind::Unknown)) give_up();
    std::vector<Step> all = steps(*parts[1 - factor]);
    for (Step& each : all) {
      if (!each.count) give_up();
      each = times(step(each.unit, *parts[factor]), each.unit, *each.count);
    }
    return all;
  }

  Typed shifted(Typed start, Step by) const {
    if (by.unit == Week) by = times(by, Day, 7);
    if (by.unit == Quarter) by = times(by, Month, 3);
    if (by.unit < Day) start = as_timestamp(start);
    const bool goes_back = by.count && *by.count < 0;
    const Sql size = goes_back ? times(by, by.unit, -1).amount : by.amount;
    std::optional<Sql> sql;
    if (by.unit == Day && start.type.kind == TypeKind::Date) {
      if (goes_back) sql = try_call(writer_, "subtract days from date", {start.sql, size});
      if (!sql) sql = try_call(writer_, "add days to date", {start.sql, by.amount});
    }
    if (by.unit >= Month)
      sql = try_call(writer_, "add months", {start.sql, times(by, Month, by.unit == Year ? 12 : 1).amount});
    if (sql) return {*sql, start.type};
    if (by.count)
      sql = try_call(writer_, goes_back ? "date_subtract of constant" : "date_add of constant",
                     {word(by.unit), size, start.sql});
    if (!sql && start.type.kind == TypeKind::Timestamp) {
      sql = try_call(writer_, start.type.zoned ? "date_add to zoned timestamp" : "date_add to timestamp",
                     {word(by.unit), by.amount, start.sql});
    }
    if (!sql) sql = use("date_add", {word(by.unit), by.amount, start.sql});
    return {*sql, result_of(start.type)};
  }

  Type result_of(const Type& argument) const {
    const bool widens = argument.kind == TypeKind::Date && function_facts(writer_.to).date_functions_give_timestamps;
    return widens ? timestamp_type : argument;
  }

  Sql moved(size_t index, const std::vector<Step>& all, bool backwards = false) {
    Typed result = moment(index);
    for (const Step& each : all) result = shifted(result, backwards ? times(each, each.unit, -1) : each);
    return fitted(result);
  }

  std::optional<Sql> arithmetic() {
    const bool backwards = name_ == "-";
    const bool is_swapped =
        !backwards && (is_moment(arguments_[1]->type) || arguments_[0]->type.kind == TypeKind::Interval);
    const size_t start = is_swapped ? 1 : 0;
    const Type& type = arguments_[start]->type;
    const plan::Expr& other = *arguments_[1 - start];
    if (other.type.kind == TypeKind::Interval && type.kind != TypeKind::Interval)
      return moved(start, steps(other), backwards);
    if (!is_moment(type) && !is_moment(other.type)) return std::nullopt;
    if (backwards && is_moment(other.type)) {
      if (expr_.type.kind != TypeKind::Integer) give_up();
      return boundaries(Day, moment(1), moment(0));
    }
    const std::optional<Value> days = folded(other, writer_.from);
    if (days && days->kind() == TypeKind::Decimal)
      return moved(start, steps(make_interval(days->as_decimal(), Day)), backwards);
    if (other.type.kind != TypeKind::Integer && !(other.type.kind == TypeKind::Decimal && other.type.scale == 0))
      give_up();
    return moved(start, {step(Day, other)}, backwards);
  }

  Typed truncated(DatePart part, const Typed& moment) const {
    const auto starts_on_sunday = [](Dialect dialect) { return function_facts(dialect).weeks_start_on_sunday; };
    if (moment.type.kind == TypeKind::Date && part <= Day) return moment;
    const bool from_sunday = part == Week && starts_on_sunday(writer_.from);
    if (part == IsoWeek) part = Week;
    const int offset =
        part != Week ? 0 : static_cast<int>(from_sunday) - static_cast<int>(starts_on_sunday(writer_.to));
    Typed result = offset == 0 ? moment : shifted(moment, counted(Day, offset));
    // PostgreSQL would truncate a date as a zoned timestamp.
    if (result.type.kind == TypeKind::Date && function_facts(writer_.to).extracts_decimals)
      result = as_timestamp(result);
    result = {use("date_trunc", {word(part), result.sql}), result_of(result.type)};
    return offset == 0 ? result : shifted(result, counted(Day, -offset));
  }

  Sql part(DatePart unit, const Typed& moment) const {
    const Sql sql = use("extract", {word(unit), (unit < Day ? as_timestamp(moment) : moment).sql});
    return function_facts(writer_.to).extracts_decimals ? cast_to(writer_, sql, {TypeKind::Integer, 10, 0}, expr_.span)
                                                        : sql;
  }

  Sql part_as_result(DatePart unit, const Typed& moment) const {
    if (unit < Minute || unit == Week || arguments_.back()->type.kind == TypeKind::Interval) give_up();
    const Sql sql = part(unit, moment);
    return expr_.type.kind == TypeKind::Float ? cast_to(writer_, sql, expr_.type, expr_.span) : sql;
  }

  /// How many starts of the unit lie between them.
  Sql boundaries(DatePart unit, const Typed& start, const Typed& end) const {
    if (unit == Week || unit == IsoWeek) {
      const Sql days = function_facts(writer_.from).counts_whole_weeks
                           ? boundaries(Day, start, end)
                           : boundaries(Day, truncated(unit, start), truncated(unit, end));
      return use("quotient", {days, {"7"}});
    }
    if (std::optional<Sql> same = try_call(writer_, "date_diff", {word(unit), start.sql, end.sql})) return *same;
    if (unit < Day) return whole_units(unit, truncated(unit, as_timestamp(start)), truncated(unit, as_timestamp(end)));
    const Sql first = as_date(start).sql;
    const Sql last = as_date(end).sql;
    if (std::optional<Sql> same = try_call(writer_, "date_diff of dates", {word(unit), first, last})) return *same;
    if (unit == Day) {
      const std::optional<Sql> days = try_call(writer_, "days between dates", {first, last});
      return days ? *days : use("whole_date_diff", {word(Day), first, last});
    }
    const auto between = [&](DatePart each) { return infix(part(each, end), "-", part(each, start), Binds::Sum); };
    if (unit == Year) return between(Year);
    return infix(infix(between(Year), "*", {unit == Month ? "12" : "4"}, Binds::Product), "+", between(unit),
                 Binds::Sum);
  }

  Sql whole_units(DatePart unit, const Typed& start, const Typed& end) const {
    if (std::optional<Sql> same = try_call(writer_, "whole_date_diff", {word(unit), start.sql, end.sql})) return *same;
    const bool of_dates = start.type.kind == TypeKind::Date && end.type.kind == TypeKind::Date;
    if (of_dates && unit == Day) return boundaries(Day, start, end);
    if (of_dates && unit == Week) return use("quotient", {boundaries(Day, start, end), {"7"}});
    if (unit < Second || unit > Week) give_up();
    const Interval length = make_interval({1, 0}, unit);
    const Sql seconds{std::to_string((length.days * micros_per_day + length.micros) / micros_per_second)};
    const Sql span = use("seconds between", {as_timestamp(start).sql, as_timestamp(end).sql});
    return cast_to(writer_, use("trunc", {infix(span, "/", seconds, Binds::Product)}), integer_type, expr_.span);
  }

  Writer& writer_;
  const plan::Expr& expr_;
  std::string_view name_;
  const std::vector<plan::ExprPtr>& arguments_;
};

}  // namespace

std::optional<Sql> lower_date(Writer& writer, const plan::Expr& expr, const plan::Call& node) {
  return DateWriter(writer, expr, node).write();
}

}  // namespace mergelint::transpile
