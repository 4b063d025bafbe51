#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "dialect/semantics.hpp"
#include "value/collation.hpp"
#include "verify/proof/encoder.hpp"

namespace mergelint::verify {
namespace {

using Sort = Formula::Sort;

/// 1900-01-01 and 2200-01-01.
constexpr int64_t earliest_guided_day = -25'567;
constexpr int64_t latest_guided_day = 84'006;

bool has_small_domain(const Type& type) {
  const bool is_short = is_exact(type.kind) && type.precision > 0 && type.precision <= 6 && type.scale >= 0;
  return is_short || type.kind == TypeKind::Date;
}

/// The step between the type's values; nullopt where they may lie arbitrarily close.
std::optional<Decimal> unit_of(const Type& type) {
  if (type.kind == TypeKind::Integer) return Decimal{1, 0};
  if (type.kind == TypeKind::Decimal && type.precision > 0 && type.scale >= 0) return Decimal{1, type.scale};
  if (type.kind == TypeKind::Date) return Decimal{micros_per_day, 0};
  if (type.kind == TypeKind::Timestamp && type.name.empty() && type.precision >= 0 && type.precision <= 6)
    return Decimal{power_of_ten(6 - type.precision), 0};
  return std::nullopt;
}

}  // namespace

bool is_ordered_type(const Type& type, Dialect dialect) {
  if (type.kind == TypeKind::Text)
    return text_comparison(dialect, type).is_exact() && type.collation.empty() && type.name.empty();
  return is_numeric(type.kind) || is_datetime(type.kind) || type.kind == TypeKind::Boolean ||
         (type.kind == TypeKind::Time && !type.zoned);
}

bool is_plain_type(const Type& type, Dialect dialect) {
  if (type.kind == TypeKind::Decimal) return type.scale >= 0 && !semantics(dialect).unbounded_decimals;
  return is_ordered_type(type, dialect) && type.kind != TypeKind::Float && !type.zoned;
}

std::string type_key(const Type& type) {
  return fmt::format("{}({},{},{:d}{:d}{:d}{:d},{},{})", kind_name(type.kind), type.precision, type.scale, type.padded,
                     type.zoned, type.local, type.narrow, type.collation, type.name);
}

std::optional<std::pair<Decimal, Decimal>> range_of(const Type& type, Dialect dialect) {
  if (!is_exact(type.kind) || type.precision <= 0 || type.precision > max_decimal_digits || type.scale < 0)
    return std::nullopt;
  if (type.kind == TypeKind::Decimal || type.precision > 19) {
    const Int128 most = power_of_ten(type.precision) - 1;
    return std::pair(Decimal{-most, type.scale}, Decimal{most, type.scale});
  }
  if (type.precision <= 3 && semantics(dialect).unsigned_tinyint) return std::pair(Decimal{0, 0}, Decimal{255, 0});
  unsigned bits = 7;
  for (const int digits : {3, 5, 10}) bits = type.precision > digits ? 2 * bits + 1 : bits;
  return std::pair(Decimal{-(Int128{1} << bits), 0}, Decimal{(Int128{1} << bits) - 1, 0});
}

Term Theory::input(const Type& type, bool not_null) {
  Formula& f = formula;
  Term term{.type = type, .null = not_null ? Formula::no : f.variable(Sort::Truth)};
  const std::optional<Decimal> unit = unit_of(type);
  if (type.kind == TypeKind::Boolean) {
    term.variable = f.variable(Sort::Truth);
    term.value = truth(term.variable, Formula::no).value;
  } else {
    term.variable = f.variable(unit ? Sort::Integer : Sort::Real);
    term.unit = unit.value_or(term.unit);
    term.value = f.times(term.variable, term.unit);
  }
  const auto lies_between = [&](Decimal least, Decimal most) {
    return f.all({f.at_most(f.number(least), term.value), f.at_most(term.value, f.number(most))});
  };
  if (const auto range = range_of(type, dialect)) f.assume(term.variable, lies_between(range->first, range->second));
  if (is_datetime(type.kind)) {
    guides.push_back(f.all({lies_between({Int128{earliest_guided_day} * micros_per_day, 0},
                                         {Int128{latest_guided_day} * micros_per_day, 0}),
                            f.equal(term.variable, f.floor(term.variable))}));
  }
  // A decimal in a column has the column's scale, even where others keep their own.
  term.identity = unit && !type.zoned ? f.apply(type_key({type.kind, -1, type.scale}), Sort::Real, {term.value})
                                      : f.variable(Sort::Real);
  if (has_small_domain(type)) {
    term.closed = std::make_shared<const plan::Expr>(plan::Expr{plan::ColumnRef{0}, type, true});
    term.argument = small_inputs.size();
    small_inputs.push_back(type);
  }
  return settled(std::move(term));
}

Term Theory::literal(const Value& value, const Type& type, std::string_view spelling) {
  Formula& f = formula;
  Term term{.type = type, .constant = value, .spelling = spelling, .is_fixed = true};
  term.closed = std::make_shared<const plan::Expr>(plan::Expr{plan::Constant{value}, type, true});
  if (value.is_null() || (semantics(dialect).empty_string_is_null && value == Value::text(""))) {
    term.null = Formula::yes;
    term.value = term.identity = f.number(0);
    return term;
  }
  const TypeKind kind = value.kind();
  const std::string text = to_text(value);
  // The plan does not tell N'é' from 'é', nor JSON from JSONB.
  const bool is_wide = std::ranges::any_of(text, [](char c) { return static_cast<unsigned char>(c) > 127; });
  const bool needs_spelling =
      kind == TypeKind::Variant || value.is_zoned() || (is_wide && semantics(dialect).narrow_texts);
  const std::string name =
      fmt::format("constant {} {} {}", type_key({kind, -1, -1, type.padded}), needs_spelling ? spelling : "", text);
  term.identity = f.apply(name, Sort::Real);
  term.value = f.apply("value of " + name, Sort::Real);
  if (needs_spelling) {
    term.constant.reset();
    term.closed = nullptr;
  } else if (kind == TypeKind::Boolean) {
    term.value = f.number(value.as_boolean() ? 1 : 0);
  } else if (is_exact(kind)) {
    term.value = f.number(value.as_decimal());
  } else if (kind == TypeKind::Float && std::isfinite(value.as_double())) {
    // Every double has an exact decimal form of this length.
    term.value = f.number(fmt::format("{:.1074f}", value.as_double()));
    f.assume(term.value, f.negation(f.apply("is NaN", Sort::Truth, {term.value})));
  } else if (is_datetime(kind) || kind == TypeKind::Time) {
    term.value = f.number(value.as_micros());
  } else if (kind == TypeKind::Text) {
    // Texts are in an arbitrary order, since the engine's depends on its locale.
    const auto [entry, is_new] = texts.try_emplace(text);
    if (is_new) {
      entry->second = f.variable(Sort::Real);
      f.assume(entry->second, f.equal(f.apply("which text", Sort::Real, {entry->second}), f.number(texts.size())));
    }
    term.value = entry->second;
  }
  return settled(std::move(term));
}

Term Theory::truth(Node holds, Node null) {
  return settled({.type = {TypeKind::Boolean},
                  .null = null,
                  .value = formula.choice(holds, formula.number(1), formula.number(0))});
}

Term Theory::settled(Term term) {
  if (is_plain_type(term.type, dialect))
    term.identity = formula.apply(type_key({term.type.kind, -1, term.type.scale}), Sort::Real, {term.value});
  return term;
}

Node Theory::differ(const Term& a, const Term& b) {
  Formula& f = formula;
  if (a.type != b.type) return Formula::yes;
  const Node unlike = is_plain_type(a.type, dialect) ? f.unequal(a.value, b.value) : f.unequal(a.identity, b.identity);
  return f.any({f.unequal(a.null, b.null), f.all({f.negation(a.null), unlike}), differ(a.fails, b.fails)});
}

Node Theory::differ(const Failure& a, const Failure& b) {
  return formula.any({formula.unequal(a.may, b.may), formula.unequal(a.must, b.must)});
}

Node Theory::looks_like(const Term& a, const Term& b) {
  return formula.all({formula.equal(a.null, b.null), formula.any({a.null, formula.equal(a.value, b.value)})});
}

void Theory::add(Failure& into, const Failure& more, Node reached) {
  into.may = formula.any({into.may, formula.all({reached, more.may})});
  into.must = formula.any({into.must, formula.all({reached, more.must})});
}

}  // namespace mergelint::verify
