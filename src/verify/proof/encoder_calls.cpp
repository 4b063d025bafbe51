// The part of Encoder that knows casts and functions.
#include <fmt/format.h>

#include <algorithm>

#include "dialect/semantics.hpp"
#include "dialect/word_list.hpp"
#include "plan/constants.hpp"
#include "text/ascii.hpp"
#include "text/ranges.hpp"
#include "value/datetime/calendar.hpp"
#include "value/datetime/date_parts.hpp"
#include "value/function.hpp"
#include "verify/proof/encoder.hpp"

namespace mergelint::verify {
namespace {

bool is_wall_clock(const Type& type) { return is_datetime(type.kind) && !type.zoned && type.name.empty(); }

bool keeps_micros(const Type& type) { return type.precision < 0 || type.precision >= 6; }

/// The most digits that an exact number has after its point; nullopt if there is no bound.
std::optional<int> places_in(const Term& number) {
  if (number.places) return number.places;
  if (number.constant && !number.constant->is_null()) return number.constant->as_decimal().scale;
  if (number.type.kind == TypeKind::Integer) return 0;
  return number.type.precision > 0 && number.type.scale >= 0 ? std::optional(number.type.scale) : std::nullopt;
}

std::optional<Decimal> exact_constant(const Term& term) {
  return term.constant && is_exact(term.constant->kind()) ? std::optional(term.constant->as_decimal()) : std::nullopt;
}

std::optional<DatePart> unit_named(const Term& term) {
  // Abbreviations differ between engines.
  const std::string word =
      term.constant && term.constant->kind() == TypeKind::Text ? to_lower(term.constant->as_text()) : "";
  return is_listed("day hour minute second", word) ? find_date_part(word) : std::nullopt;
}

bool names_time_unit(const Term& term, Dialect dialect) {
  const bool is_word = term.constant && term.constant->kind() == TypeKind::Text;
  return is_word && find_date_part(term.constant->as_text(), dialect).value_or(DatePart::Day) < DatePart::Day;
}

int64_t micros_in(DatePart unit) {
  const Interval span = make_interval({1, 0}, unit);
  return span.days * micros_per_day + span.micros;
}

/// Whether the function takes the argument as it is, or as a text.
bool needs_no_parsing(const Function& function, size_t index, TypeKind kind) {
  const TypeKind wanted = function.parameter_kind(index);
  return wanted == TypeKind::Text || wanted == kind || (wanted == TypeKind::Decimal && is_numeric(kind)) ||
         (wanted == TypeKind::Timestamp && is_datetime(kind));
}

}  // namespace

Term Encoder::strict(const Type& type, Node value, const Terms& operands) {
  Term result{
      .type = type, .null = f_.any(transformed(operands, [](const Term& each) { return each.null; })), .value = value};
  for (const Term& operand : operands) theory_.add(result.fails, operand.fails);
  return theory_.settled(std::move(result));
}

/// Fails outside its type's range.
Term Encoder::fitted(Term number) {
  if (const auto range = range_of(number.type, theory_.dialect)) {
    const Node is_outside =
        f_.any({f_.less(number.value, f_.number(range->first)), f_.less(f_.number(range->second), number.value)});
    theory_.add(number.fails, {is_outside, is_outside}, f_.negation(number.null));
  }
  return number;
}

Node Encoder::rounded(Node number, int places, Rounding mode) {
  const Decimal factor = places >= 0 ? Decimal{power_of_ten(places), 0} : Decimal{1, -places};
  const Node scaled = f_.times(number, factor);
  const Node half = f_.number(Decimal{mode == Rounding::HalfAway ? 5 : 0, 1});
  const Node down = f_.floor(f_.sum(scaled, half));
  const Node up = f_.times(f_.floor(f_.sum(f_.times(scaled, {-1, 0}), half)), {-1, 0});
  Node goes_up = mode == Rounding::Up ? Formula::yes : Formula::no;
  if (mode == Rounding::HalfAway || mode == Rounding::TowardZero) goes_up = f_.less(number, f_.number(0));
  return f_.over(f_.choice(goes_up, up, down), factor);
}

Term Encoder::converted(const Term& value, const Type& to, const std::string& kind_of_cast) {
  const Type& from = value.type;
  const Semantics& engine = semantics(theory_.dialect);
  const bool is_common = kind_of_cast == "common";
  Term same = value;
  same.type = to;
  same.constant.reset();
  if (value.null == Formula::yes || (from == to && to.kind != TypeKind::Unknown && to.kind < TypeKind::Variant &&
                                     (is_common || to.kind != TypeKind::Decimal) && !to.padded))
    return same;

  if (is_exact(from.kind) && is_exact(to.kind) && (to.scale >= 0 || to.precision < 0) &&
      to.precision <= max_decimal_digits) {
    const bool is_whole = to.kind == TypeKind::Integer;
    const int places = is_whole ? 0 : to.scale;
    const bool rounds = (is_whole || to.precision > 0) && places_in(value).value_or(INT32_MAX) > places;
    const Rounding mode = is_whole && engine.cast_to_integer_truncates ? Rounding::TowardZero : Rounding::HalfAway;
    Term number = strict(to, rounds ? rounded(value.value, places, mode) : value.value, {value});
    // Where decimals carry their own scale, only a cast that is written, or a column, sets it.
    if (!is_plain_type(to, theory_.dialect)) {
      const bool sets_scale = to.precision > 0 && !is_common;
      number.identity = sets_scale ? f_.apply(type_key({to.kind, -1, to.scale}), Formula::Sort::Real, {number.value})
                                   : value.identity;
    }
    return is_widening_cast(from, to) && !rounds ? number : fitted(std::move(number));
  }
  if (is_wall_clock(from) && is_wall_clock(to)) {
    if (to.kind == TypeKind::Date)
      return strict(to, f_.times(f_.floor(f_.over(value.value, {micros_per_day, 0})), {micros_per_day, 0}), {value});
    if (from.kind == TypeKind::Date || (from.precision >= 0 && to.precision >= from.precision))
      return strict(to, value.value, {value});
  }
  if (from.kind == TypeKind::Text && to.kind == TypeKind::Text && !to.padded && is_widening_cast(from, to)) return same;

  Term result = unknown(kind_of_cast + " cast", to, {value});
  // A JSON null becomes NULL, and on some engines an empty text does.
  const bool may_be_null = kind_of_cast.starts_with("try") || engine.empty_string_is_null ||
                           from.kind == TypeKind::Unknown || from.kind >= TypeKind::Variant;
  result.null = f_.any({value.null, may_be_null ? result.null : Formula::no});
  Failure own = std::exchange(result.fails, value.fails);
  if (to.kind != TypeKind::Text || to.precision >= 0 || !to.name.empty() || from.kind == TypeKind::Binary)
    theory_.add(result.fails, own, f_.negation(value.null));
  return result;
}

Term Encoder::cast_of(const plan::Expr& expr, const Term& operand) {
  const auto& cast = *expr.as<plan::Cast>();
  std::string kind = cast.implicit ? "common" : "written";
  if (cast.null_on_failure) kind = "try";
  // A Type does not hold all of such a type's name.
  if (!cast.implicit && expr.type.kind >= TypeKind::Variant && expr.span) {
    const Span inner = cast.operand->span;
    kind += to_lower(inner && expr.span.contains(inner) ? expr.span.text().substr(inner.end - expr.span.begin)
                                                        : expr.span.text());
  }
  Term result = converted(operand, expr.type_known ? expr.type : Type(), kind);
  if (!cast.null_on_failure) return result;
  // It is NULL where the cast would fail, unless the operand does: the statement fails then anyway.
  Term safe = operand;
  safe.fails = {};
  result.null = f_.any({result.null, converted(safe, result.type, kind).fails.must});
  result.fails = operand.fails;
  return result;
}

Term Encoder::stored(const Term& value, const catalog::Column& column) {
  const Type type = column.type_known ? column.type : Type();
  Term result = converted(value, type, column.type_known ? "stored" : "stored in " + column.key);
  result.closed = value.closed;
  result.argument = value.argument;
  offer(result, true);
  return result;
}

Term Encoder::called(const plan::Expr& expr, const Terms& arguments) {
  const Function& function = *expr.as<plan::Call>()->function;
  const Type type = expr.type_known ? expr.type : Type();
  const std::string name = fmt::format("call {}", function.name);
  if (function.volatility == Volatility::Volatile) return unknown(own_draw(name), type, arguments);

  if (function.is(Fn::Interval, Fn::Negate) &&
      std::ranges::all_of(arguments, [](const Term& each) { return each.constant.has_value(); })) {
    const std::vector<Value> values = transformed(arguments, [](const Term& each) { return *each.constant; });
    if (const auto value = plan::apply_to_constants(expr, values, theory_.dialect))
      return theory_.literal(*value, type, value->kind() == TypeKind::Interval || !expr.span ? "" : expr.span.text());
  }

  Terms ordered = arguments;
  const bool are_numbers = std::ranges::all_of(arguments, [](const Term& each) { return is_numeric(each.type.kind); });
  if (are_numbers && function.is(Fn::Add, Fn::Multiply) && ordered[0].identity > ordered[1].identity)
    std::swap(ordered[0], ordered[1]);
  Term result = unknown(name, type, ordered);
  if (type != Type() && !arguments.empty()) {
    if (auto known = picked(function, type, arguments)) return *std::move(known);
    if (auto known = moved(function, type, arguments)) return *std::move(known);
    if (auto known = calculated(function, type, ordered)) {
      known->identity = result.identity;
      theory_.computes_decimals = theory_.computes_decimals || type.kind == TypeKind::Decimal;
      return theory_.settled(fitted(*std::move(known)));
    }
  }

  bool can_fail = function.can_fail || function.has(ReadsJson | UsesRegex | Converts | ReadsFormat);
  bool may_be_null = !function.never_null || semantics(theory_.dialect).empty_string_is_null;
  Term plain = strict(type, result.value, arguments);
  const auto is_time_unit = [&](const Term& each) { return names_time_unit(each, theory_.dialect); };
  for (size_t i = 0; i < arguments.size(); ++i) {
    const TypeKind kind = arguments[i].type.kind;
    can_fail = can_fail || !needs_no_parsing(function, i, expr.as<plan::Call>()->arguments[i]->type.kind);
    // Some engines refuse to take a date apart by hours.
    can_fail = can_fail || (kind == TypeKind::Date && std::ranges::any_of(arguments, is_time_unit));
    may_be_null = may_be_null || kind == TypeKind::Unknown || kind >= TypeKind::Variant ||
                  (is_datetime(kind) && semantics(theory_.dialect).infinite_dates);
  }
  if (function.strict) result.null = f_.any({plain.null, may_be_null ? result.null : Formula::no});
  if (can_fail) theory_.add(plain.fails, result.fails, function.strict ? f_.negation(plain.null) : Formula::yes);
  result.fails = plain.fails;
  result.is_fixed = arguments.empty();
  return result;
}

/// NULLIF, GREATEST and their like.
std::optional<Term> Encoder::picked(const Function& function, const Type& type, const Terms& arguments) {
  const bool is_greatest = function.is(Fn::Greatest, Fn::GreatestSkippingNulls);
  if (!is_greatest && !function.is(Fn::Least, Fn::LeastSkippingNulls, Fn::NullIf, Fn::ZeroIfNull)) return std::nullopt;
  const auto is_comparable = [&](const Term& each) {
    return is_ordered_type(each.type, theory_.dialect) && each.type.kind != TypeKind::Float && !each.type.zoned &&
           each.type.name.empty() && family_of(each.type.kind) == family_of(type.kind);
  };
  if (!std::ranges::all_of(arguments, is_comparable) || (is_numeric(type.kind) && !is_exact(type.kind)))
    return std::nullopt;

  const Term whole = strict(type, arguments[0].value, arguments);
  Term best = converted(arguments[0], type, "common");
  for (const Term& argument : std::span(arguments).subspan(1)) {
    if (function.is(Fn::NullIf)) {
      best.null =
          f_.any({best.null, f_.all({f_.negation(argument.null), f_.equal(arguments[0].value, argument.value)})});
      continue;
    }
    const Term other = converted(argument, type, "common");
    const Node is_better = is_greatest ? f_.less(best.value, other.value) : f_.less(other.value, best.value);
    Failure fails = best.fails;
    theory_.add(fails, other.fails);
    best = chosen(type, {f_.all({f_.negation(other.null), f_.any({best.null, is_better})})}, {other, best});
    best.fails = fails;
  }
  if (function.is(Fn::ZeroIfNull))
    best = chosen(type, {best.null}, {theory_.literal(Value::integer(0), {TypeKind::Integer, 3, 0}), best});
  if (function.strict) best.null = whole.null;
  Failure fails = whole.fails;
  theory_.add(fails, best.fails, function.strict ? f_.negation(whole.null) : Formula::yes);
  best.fails = fails;
  best.constant.reset();
  return best;
}

/// Linear arithmetic and rounding, on exact numbers. The result has no identity yet.
std::optional<Term> Encoder::calculated(const Function& function, const Type& type, const Terms& arguments) {
  const auto is_exact_term = [](const Term& each) { return is_exact(each.type.kind); };
  if (!is_exact(type.kind) || !std::ranges::all_of(arguments, is_exact_term)) return std::nullopt;
  const Term& a = arguments.front();
  const Term& b = arguments.back();
  const auto places_of = [](const Term& each) { return places_in(each).value_or(1000); };
  // Engines differ in how they round a result whose type lacks the places.
  const auto exactly = [&](Node value, int places) -> std::optional<Term> {
    const bool holds_it = type.kind == TypeKind::Decimal && type.precision < 0
                              ? semantics(theory_.dialect).unbounded_decimals
                              : places <= std::max(type.scale, 0);
    if (!holds_it) return std::nullopt;
    Term result = strict(type, value, arguments);
    if (places <= max_decimal_digits) result.places = places;
    return result;
  };
  const int places = std::max(places_of(a), places_of(b));
  const std::optional<Decimal> last = arguments.size() > 1 ? exact_constant(b) : Decimal{0, 0};
  switch (function.id) {
    case Fn::Add: return exactly(f_.sum(a.value, b.value), places);
    case Fn::Subtract: return exactly(f_.sum(a.value, f_.times(b.value, {-1, 0})), places);
    case Fn::Negate: return exactly(f_.times(a.value, {-1, 0}), places);
    case Fn::Multiply: {
      const std::optional<Decimal> factor = last ? last : exact_constant(a);
      if (!factor) return std::nullopt;
      return exactly(f_.times(last ? a.value : b.value, *factor), places_of(a) + places_of(b));
    }
    case Fn::Divide:
    case Fn::Remainder: {
      if (!last || last->unscaled <= 0 || type.kind != TypeKind::Integer || places > 0) return std::nullopt;
      const Node quotient = rounded(f_.over(a.value, *last), 0, Rounding::TowardZero);
      return exactly(
          function.is(Fn::Divide) ? quotient : f_.sum(a.value, f_.times(quotient, {-last->unscaled, last->scale})), 0);
    }
    case Fn::Round:
    case Fn::Floor:
    case Fn::Ceil:
    case Fn::Trunc: {
      if (!last || last->scale != 0 || last->unscaled < -18 || last->unscaled > 18) return std::nullopt;
      const auto kept = static_cast<int>(last->unscaled);
      Rounding mode = function.is(Fn::Round) ? Rounding::HalfAway : Rounding::TowardZero;
      if (function.is(Fn::Floor, Fn::Ceil)) mode = function.is(Fn::Floor) ? Rounding::Down : Rounding::Up;
      return exactly(places_of(a) <= kept ? a.value : rounded(a.value, kept, mode), std::min(kept, places_of(a)));
    }
    default: return std::nullopt;
  }
}

/// A date or a zoneless timestamp, moved or truncated by days or less.
std::optional<Term> Encoder::moved(const Function& function, const Type& type, const Terms& arguments) {
  if (arguments.size() == 1 && function.is(Fn::ToDate) && is_wall_clock(arguments[0].type) &&
      type.kind == TypeKind::Date)
    return converted(arguments[0], type, "written");
  if (arguments.size() < 2) return std::nullopt;
  const Term& moment = function.is(Fn::DateAdd, Fn::DateTrunc) ? arguments.back() : arguments.front();
  const Term& amount = arguments[1];
  if (!is_wall_clock(moment.type)) return std::nullopt;
  const bool is_date = moment.type.kind == TypeKind::Date;
  if (function.is(Fn::Subtract) && is_date && amount.type.kind == TypeKind::Date && type.kind == TypeKind::Integer)
    return strict(type, f_.over(f_.sum(moment.value, f_.times(amount.value, {-1, 0})), {micros_per_day, 0}), arguments);
  if (!is_wall_clock(type) || (!is_date && (type.kind == TypeKind::Date || !keeps_micros(type)))) return std::nullopt;

  if (function.is(Fn::DateTrunc, Fn::DateTruncUnitLast)) {
    const std::optional<DatePart> unit = unit_named(function.is(Fn::DateTrunc) ? arguments[0] : amount);
    if (!unit || (is_date && unit != DatePart::Day)) return std::nullopt;
    const Decimal step{micros_in(*unit), 0};
    return strict(type, f_.times(f_.floor(f_.over(moment.value, step)), step), arguments);
  }

  // Only constant steps, as a column may hold a number of days that no calendar has.
  if (!amount.constant || amount.constant->is_null()) return std::nullopt;
  const Value& count = *amount.constant;
  std::optional<Int128> micros;
  if (count.kind() == TypeKind::Interval && arguments.size() == 2 && count.as_interval().months == 0 &&
      function.is(Fn::Add, Fn::Subtract, Fn::AddInterval, Fn::SubtractInterval)) {
    micros = Int128{count.as_interval().days} * micros_per_day + count.as_interval().micros;
  } else if (count.kind() == TypeKind::Integer && function.is(Fn::DateAdd) && unit_named(arguments[0])) {
    micros = Int128{count.as_integer()} * micros_in(*unit_named(arguments[0]));
  } else if (count.kind() == TypeKind::Integer && is_date && function.is(Fn::Add, Fn::Subtract) &&
             semantics(theory_.dialect).adds_days_to_dates) {
    micros = Int128{count.as_integer()} * micros_per_day;
  }
  constexpr Int128 century = Int128{36'525} * micros_per_day;
  if (!micros || *micros > century || *micros < -century || (is_date && *micros % micros_per_day != 0))
    return std::nullopt;
  theory_.moves_dates = true;
  return strict(type,
                f_.sum(moment.value, f_.number(function.is(Fn::Subtract, Fn::SubtractInterval) ? -*micros : *micros)),
                arguments);
}

}  // namespace mergelint::verify
