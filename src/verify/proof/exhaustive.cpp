#include "verify/proof/exhaustive.hpp"

#include <algorithm>

#include "engine/executor.hpp"
#include "text/error.hpp"
#include "value/cast.hpp"
#include "value/datetime/calendar.hpp"

namespace mergelint::verify {
namespace {

using Tabulable = Encoder::Tabulable;

/// Of one term on one value. All dates of the calendar take about a second.
constexpr int64_t most_evaluations = 30'000'000;

/// NULL, then every value of the type, from the everyday ones on.
class Domain {
 public:
  Domain(const Type& type, Dialect dialect) : type_(type) {
    if (const auto range = range_of(type, dialect)) {
      least_ = static_cast<int64_t>(range->first.unscaled);
      most_ = static_cast<int64_t>(range->second.unscaled);
    } else {
      least_ = days_since_epoch({1, 1, 1}).value_or(0);
      most_ = days_since_epoch({9999, 12, 31}).value_or(0);
      start_ = days_since_epoch({2025, 1, 1}).value_or(0);
    }
  }

  int64_t size() const { return most_ - least_ + 2; }
  Value operator[](int64_t index) const {
    if (index == 0) return {};
    const int64_t count = least_ + (start_ - least_ + index - 1) % (size() - 1);
    if (type_.kind == TypeKind::Date) return Value::date(count);
    return type_.kind == TypeKind::Integer ? Value::integer(count) : Value::decimal({count, type_.scale});
  }

 private:
  Type type_;
  int64_t least_ = 0;
  int64_t most_ = 0;
  int64_t start_ = 0;
};

std::vector<const Tabulable*> own_terms(const Theory& theory, const Encoder& side, const Encoder& other, size_t input) {
  std::vector<const Tabulable*> terms;
  for (const Tabulable& each : side.tabulable()) {
    const Term& term = each.term;
    const auto is_it = [&](const Tabulable& known) {
      return known.term.value == term.value && known.term.null == term.null;
    };
    const bool is_comparable =
        is_ordered_type(term.type, theory.dialect) && term.type.kind != TypeKind::Float && !term.type.zoned;
    if (term.argument == input && is_comparable && std::ranges::none_of(other.tabulable(), is_it) &&
        std::ranges::none_of(terms, [&](const Tabulable* known) { return is_it(*known); }))
      terms.push_back(&each);
  }
  return terms;
}

class Tabulator {
 public:
  Tabulator(Theory& theory, const plan::Statement& statement, Tabulation& result)
      : theory_(theory), exprs_(statement, std::array<plan::ColumnId, 1>{0}), result_(result) {}

  void compare(const Tabulable& a, const Tabulable& b, const Domain& domain) {
    bool ever_fails = false;
    for (int64_t index = 0; index < domain.size(); ++index) {
      evaluations_ += 2;
      if (evaluations_ > most_evaluations) return;
      const Value value = domain[index];
      try {
        const std::optional<Value> result = evaluate(a, value);
        ever_fails = ever_fails || !result;
        if (result == evaluate(b, value)) continue;
        if (!value.is_null()) result_.leads.push_back(value);
        return;
      } catch (const SqlError& error) {
        if (!error.past_calendar) return;
        theory_.moves_dates = true;
      }
    }
    Formula& f = theory_.formula;
    result_.lemmas.push_back(
        f.all({theory_.looks_like(a.term, b.term), f.negation(theory_.differ(a.term.fails, b.term.fails))}));
    if (!ever_fails) result_.lemmas.push_back(f.negation(f.any({a.term.fails.may, a.term.fails.must})));
  }

 private:
  /// Nullopt where the engine fails.
  std::optional<Value> evaluate(const Tabulable& each, const Value& input) {
    try {
      const Value value = exprs_.value(*each.term.closed, {&input, 1}, {}, database_, environment_);
      return each.stored ? assignment_cast(value, each.term.type, theory_.dialect) : value;
    } catch (const SqlError& error) {
      if (error.is_unmodelled()) throw;
      return std::nullopt;
    }
  }

  Theory& theory_;
  engine::PreparedExprs exprs_;
  engine::Database database_;
  engine::Environment environment_;
  Tabulation& result_;
  int64_t evaluations_ = 0;
};

}  // namespace

void tabulate(Theory& theory, const std::array<Encoder, 2>& sides, Tabulation& result) {
  // A SET may have no column at all.
  if (sides[0].tabulable().empty()) return;
  std::set<size_t> inputs;
  for (const Tabulable& each : sides[0].tabulable()) inputs.insert(*each.term.argument);
  Tabulator tabulator(theory, sides[0].statement(), result);
  for (const size_t input : inputs) {
    const Domain domain(theory.small_inputs[input], theory.dialect);
    const std::vector<const Tabulable*> others = own_terms(theory, sides[1], sides[0], input);
    for (const Tabulable* a : own_terms(theory, sides[0], sides[1], input)) {
      for (const Tabulable* b : others) {
        const auto is_abstract = [&](const Term& term) { return theory.formula.is_abstract(term.value); };
        if (family_of(a->term.type.kind) == family_of(b->term.type.kind) &&
            (is_abstract(a->term) || is_abstract(b->term)))
          tabulator.compare(*a, *b, domain);
      }
    }
  }
}

}  // namespace mergelint::verify
