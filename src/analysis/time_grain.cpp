#include "analysis/time_grain.hpp"

#include <algorithm>

#include "analysis/expression.hpp"
#include "analysis/naming_hints.hpp"
#include "dialect/word_list.hpp"
#include "plan/constants.hpp"
#include "plan/walk.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "value/aggregate.hpp"
#include "value/cast.hpp"
#include "value/datetime/calendar.hpp"
#include "value/datetime/date_parts.hpp"
#include "value/function.hpp"

namespace mergelint::analysis {
namespace {

using plan::Expr;

Grain coarser(Grain a, Grain b) { return falls_on(a, b) ? a : b; }

Grain grain_of_part(DatePart part) {
  switch (part) {
    case DatePart::Minute: return Grain::Minute;
    case DatePart::Hour: return Grain::Hour;
    case DatePart::Day: return Grain::Day;
    case DatePart::Week:
    case DatePart::IsoWeek: return Grain::Week;
    case DatePart::Month: return Grain::Month;
    case DatePart::Quarter: return Grain::Quarter;
    case DatePart::Year: return Grain::Year;
    default: return Grain::Instant;
  }
}

Grain grain_of_micros(int64_t micros) {
  if (micros % micros_per_day == 0) return Grain::Day;
  if (micros % micros_per_hour == 0) return Grain::Hour;
  return micros % micros_per_minute == 0 ? Grain::Minute : Grain::Instant;
}

Grain grain_of_moment(int64_t micros) {
  const CivilDate date = civil_date(day_of(micros));
  if (time_of_day(micros) != 0 || date.day != 1) return grain_of_micros(micros);
  if (date.month == 1) return Grain::Year;
  return date.month % 3 == 1 ? Grain::Quarter : Grain::Month;
}

/// The edges that a time stays on when it is moved by so much.
Grain grain_of_step(Interval step) {
  if (step.micros != 0) return grain_of_micros(step.micros);
  if (step.days != 0) return step.days % 7 == 0 && step.months == 0 ? Grain::Week : Grain::Day;
  if (step.months % 12 == 0) return Grain::Year;
  return step.months % 3 == 0 ? Grain::Quarter : Grain::Month;
}

/// `block_date` is of days, and `hour` of hours. Nullopt if the name's last word is no unit.
std::optional<Grain> grain_by_name(std::string_view name) {
  const std::string lower = to_lower(name);
  const std::string_view last = std::string_view(lower).substr(lower.rfind('_') + 1);
  if (is_listed("date dt day on", last) || lower.starts_with("date_")) return Grain::Day;
  if (!is_listed("minute hour week month quarter year", last)) return std::nullopt;
  return grain_of_part(*find_date_part(last));
}

class TimeTracer {
 public:
  explicit TimeTracer(const Lineage& lineage) : lineage_(lineage), dialect_(lineage.statement().dialect) {}

  TimeValue of(const Expr& value) {
    if (--steps_left_ < 0) return {.grain = std::nullopt};
    if (const auto* column = value.as<plan::ColumnRef>())
      return column->guessed ? TimeValue{.grain = std::nullopt} : of(column->id);
    if (const auto* constant = value.as<plan::Constant>()) return of_constant(constant->value);
    if (const auto* subquery = value.as<plan::Subquery>(); subquery && subquery->kind == plan::Subquery::Kind::Scalar)
      return of(subquery->query->columns.front());
    // The other operands stand in for a missing value.
    if (const auto* choice = value.as<plan::Coalesce>()) return of(*choice->operands.front());
    if (const auto* cast = value.as<plan::Cast>()) {
      TimeValue inner = of(*cast->operand);
      return value.type.kind == TypeKind::Date && !cast->implicit ? as_date(std::move(inner)) : inner;
    }
    if (const auto* call = value.as<plan::Call>()) return of_call(value, *call);
    return {.grain = std::nullopt};
  }

 private:
  static TimeValue truncated(TimeValue value, std::optional<Grain> unit) {
    value.is_time = true;
    value.is_truncated = value.is_truncated || !unit || !value.grain || !falls_on(*value.grain, *unit);
    value.grain = value.grain && unit ? coarser(*value.grain, *unit) : unit;
    return value;
  }

  /// A field that nothing shows to be a time, such as one of a staged file, is only read as a date.
  static TimeValue as_date(TimeValue value) {
    const bool is_parsed = !value.is_time && !value.columns.empty();
    value = truncated(std::move(value), Grain::Day);
    value.is_truncated = value.is_truncated && !is_parsed;
    return value;
  }

  static void add(TimeValue& all, const TimeValue& more) {
    all.columns.insert(all.columns.end(), more.columns.begin(), more.columns.end());
    all.grain = all.grain && more.grain ? std::optional(finer(*all.grain, *more.grain)) : std::nullopt;
    all.is_truncated = all.is_truncated || more.is_truncated;
    all.is_aggregated = all.is_aggregated || more.is_aggregated;
    all.is_time = all.is_time || more.is_time;
  }

  TimeValue of_constant(const Value& value) const {
    const bool may_be_date = value.kind() == TypeKind::Text && value.as_text().find('-') == 4;
    if (!is_datetime(value.kind()) && !may_be_date) return {};
    try {
      return {.grain = grain_of_moment(cast(value, default_type(dialect_, TypeKind::Timestamp), dialect_).as_micros())};
    } catch (const SqlError&) {
      return {};
    }
  }

  TimeValue of(plan::ColumnId column) {
    const auto [rel, position] = lineage_.producer(column);
    if (const auto* scan = rel != nullptr ? rel->as<plan::Scan>() : nullptr)
      return of_stored(*rel, *scan->table, position);
    if (const plan::AggregateCall* call = lineage_.call_of(column)) {
      if (!is_call_of(call, Agg::Min, Agg::Max, Agg::AnyValue)) return {};
      TimeValue picked = of(*call->arguments.front());
      picked.is_aggregated = true;
      return picked;
    }
    const Lineage::Copied copied = lineage_.copied_from(column);
    std::optional<TimeValue> all;
    const auto join = [&](const TimeValue& more) {
      if (all) add(*all, more);
      if (!all) all = more;
    };
    for (const plan::ExprPtr& value : copied.values) join(of(*value));
    for (const plan::ColumnId input : copied.columns)
      join(--steps_left_ < 0 ? TimeValue{.grain = std::nullopt} : of(input));
    return all.value_or(TimeValue{.grain = std::nullopt});
  }

  TimeValue of_stored(const plan::Rel& scan, const catalog::Table& table, size_t position) {
    const auto* merge = lineage_.statement().as<plan::Merge>();
    if (merge != nullptr && table.id == merge->target.table->id && !is_in_target_) {
      if (const plan::ExprPtr stored = plan::carried_value(lineage_.statement(), *merge, position)) {
        is_in_target_ = true;
        TimeValue value = of(*stored);
        is_in_target_ = false;
        return value;
      }
    }
    const catalog::Column& column = table.columns[position];
    const bool may_be_time = !column.type_known || is_datetime(column.type.kind);
    std::optional<Grain> grain = may_be_time ? grain_by_name(column.name) : std::nullopt;
    if (column.type_known && column.type.kind == TypeKind::Date)
      grain = coarser(grain.value_or(Grain::Day), Grain::Day);
    return {.columns = {{.kind = Origin::Kind::Column, .rel = &scan, .position = position, .table = &table}},
            .grain = grain.value_or(Grain::Instant),
            .is_time = may_be_time && (column.type_known || grain || names_time(column.name))};
  }

  std::optional<Grain> unit_in(const plan::Call& call) const {
    for (const plan::ExprPtr& argument : call.arguments) {
      const auto* word = argument->as<plan::Constant>();
      const auto part =
          word && word->value.kind() == TypeKind::Text ? find_date_part(word->value.as_text(), dialect_) : std::nullopt;
      if (part) return grain_of_part(*part);
    }
    return std::nullopt;
  }

  TimeValue moved(const Expr& time, std::optional<Grain> step) {
    TimeValue value = of(time);
    // An unknown step changes nothing of a time that lies on no edge.
    if (value.grain != Grain::Instant)
      value.grain = value.grain && step ? std::optional(finer(*value.grain, *step)) : std::nullopt;
    return value;
  }

  std::optional<Grain> step_of(const Expr& amount) const {
    const std::optional<Value> step = plan::constant_value(amount, dialect_);
    if (!step || step->is_null()) return amount.calls(Fn::Interval) ? unit_in(*amount.as<plan::Call>()) : std::nullopt;
    if (step->kind() == TypeKind::Interval) return grain_of_step(step->as_interval());
    return step->kind() == TypeKind::Integer ? std::optional(Grain::Day) : std::nullopt;
  }

  TimeValue of_call(const Expr& value, const plan::Call& call) {
    const std::vector<plan::ExprPtr>& given = call.arguments;
    if (is_clock(value)) return {.grain = value.calls(Fn::CurrentDate) ? Grain::Day : Grain::Instant, .is_time = true};
    if (call.function->has(TruncatesDate))
      return truncated(of(*given[value.calls(Fn::DateTrunc) ? 1 : 0]), given.size() == 1 ? Grain::Day : unit_in(call));
    if (value.calls(Fn::ToDate, Fn::TryToDate)) return as_date(of(*given[0]));
    if (value.calls(Fn::ToTimestamp, Fn::ToZonedTimestamp, Fn::ToLocalTimestamp, Fn::FromEpochSeconds,
                    Fn::FromEpochMillis))
      return of(*given[0]);
    if (value.calls(Fn::DateAdd)) return moved(*given[2], unit_in(call));
    if (value.calls(Fn::AddDays, Fn::SubtractDays)) return moved(*given[0], Grain::Day);
    if (value.calls(Fn::AddMonths)) return moved(*given[0], Grain::Month);
    if (value.calls(Fn::Add, Fn::Subtract, Fn::AddInterval, Fn::SubtractInterval) &&
        plan::columns_read(*given[1]).empty())
      return moved(*given[0], step_of(*given[1]));
    if (!value.calls(Fn::Greatest, Fn::Least, Fn::GreatestSkippingNulls, Fn::LeastSkippingNulls))
      return {.grain = std::nullopt};
    TimeValue all = of(*given[0]);
    for (const plan::ExprPtr& other : std::span(given).subspan(1)) add(all, of(*other));
    return all;
  }

  const Lineage& lineage_;
  Dialect dialect_;
  int steps_left_ = 600;
  /// Keeps a column that is computed from the target's own from being followed for ever.
  bool is_in_target_ = false;
};

}  // namespace

std::string_view grain_name(Grain grain) {
  constexpr std::string_view names[] = {"instant", "minute", "hour", "day", "week", "month", "quarter", "year"};
  return names[static_cast<size_t>(grain)];
}

bool falls_on(Grain edge, Grain unit) { return unit == Grain::Week ? edge == unit : edge >= unit; }

Grain finer(Grain a, Grain b) {
  if (falls_on(a, b)) return b;
  return falls_on(b, a) ? a : Grain::Day;
}

bool TimeValue::shares_column(const TimeValue& other) const {
  const auto key = [](const Origin& origin) -> const std::string& { return origin.column().key; };
  return std::ranges::find_first_of(columns, other.columns, {}, key, key) != columns.end();
}

TimeValue time_value(const Lineage& lineage, const plan::Expr& value) { return TimeTracer(lineage).of(value); }

}  // namespace mergelint::analysis
