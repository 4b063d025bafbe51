#include "verify/compare/quirks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "dialect/quirks.hpp"
#include "plan/walk.hpp"
#include "value/datetime/calendar.hpp"
#include "value/function.hpp"

namespace mergelint::verify {
namespace {

const plan::Expr& as_written(const plan::Expr& operand) {
  const auto* cast = operand.as<plan::Cast>();
  return cast != nullptr && cast->implicit ? *cast->operand : operand;
}

/// The types of the operands, if the engine computes a sum or a product in a narrower type than the executor; else
/// empty.
std::string narrow_operands(const plan::Expr& expr, Dialect dialect) {
  constexpr int word_digits = 18;
  if (!quirks(dialect).narrow_arithmetic || !expr.calls(Fn::Add, Fn::Subtract, Fn::Multiply)) return {};
  std::multiset<std::string> types;
  bool is_narrow = false;
  for (const plan::ExprPtr& argument : expr.as<plan::Call>()->arguments) {
    const plan::Expr& operand = as_written(*argument);
    if (operand.as<plan::Constant>() != nullptr || !operand.type_known) continue;
    // A literal beside a narrow value takes its type there, so only a cast that is written surely widens.
    types.insert(type_sql(dialect, operand.type) + (operand.as<plan::Cast>() != nullptr ? " by a cast" : ""));
    const bool is_small =
        operand.type.kind == TypeKind::Integer && expr.type.kind == TypeKind::Integer && operand.type != expr.type;
    is_narrow = is_narrow || is_small ||
                (operand.type.kind == TypeKind::Decimal && operand.type.precision <= word_digits &&
                 expr.type.precision > word_digits);
  }
  return is_narrow ? fmt::format("{}", fmt::join(types, " ")) : "";
}

/// Whether two decimals are compared in a type that cannot hold both, so that the comparison itself can fail.
bool compares_too_many_digits(const plan::Expr& expr) {
  constexpr int most_digits = 38;
  const auto* test = expr.as<plan::Compare>();
  if (test == nullptr) return false;
  int whole = 0;
  int places = 0;
  for (const plan::ExprPtr& side : {test->left, test->right}) {
    const plan::Expr& operand = as_written(*side);
    if (!operand.type_known || operand.as<plan::Constant>() != nullptr || !is_exact(operand.type.kind)) return false;
    const int scale = std::max<int>(operand.type.scale, 0);
    whole = std::max(whole, operand.type.precision - scale);
    places = std::max(places, scale);
  }
  return whole + places > most_digits;
}

/// Whether a bound is the last microsecond of a second. The executor has no later time in it, but an engine may.
bool is_last_microsecond(const plan::Expr& expr) {
  const auto* constant = expr.as<plan::Constant>();
  return constant != nullptr && constant->value.kind() == TypeKind::Timestamp &&
         (constant->value.as_micros() + 1) % micros_per_second == 0;
}

/// The binder takes two rows apart, into comparisons that each have the text of the whole.
bool compares_rows(const plan::Expr& expr) {
  const auto* parts = expr.as<plan::Logical>();
  return parts != nullptr && std::ranges::any_of(parts->operands, [&](const plan::ExprPtr& part) {
           return part->as<plan::Compare>() != nullptr && part->span && part->span.text().starts_with('(') &&
                  std::ranges::count(parts->operands, part->span, &plan::Expr::span) > 1;
         });
}

void add_updated_keys(const plan::Merge& merge, std::map<std::string, Span>& met) {
  const catalog::Table& table = *merge.target.table;
  for (const plan::Clause& clause : merge.clauses) {
    if (clause.action != plan::Action::Update) continue;
    for (const plan::Assignment& set : clause.assignments) {
      const auto holds = [&](const auto& key) {
        return std::ranges::count(key.columns, table.columns[set.column].key) > 0;
      };
      if (std::ranges::any_of(table.keys, holds))
        met["key of " + table.id] = set.value->span ? set.value->span : clause.span;
    }
  }
}

/// A place for each way in which the program meets a quirk.
std::map<std::string, Span> quirks_met(const Program& program) {
  std::map<std::string, Span> met;
  for (const Program::Step& step : program.steps) {
    if (!step.statement) continue;
    const Dialect dialect = step.statement->dialect;
    plan::walk(*step.statement, {.expr = [&](const plan::Expr& expr) {
      if (const std::string types = narrow_operands(expr, dialect); !types.empty()) met[types] = expr.span;
      if (quirks(dialect).rows_equal_on_nulls && compares_rows(expr)) met["rows"] = expr.span;
      if (const auto* test = expr.as<plan::Compare>();
          test != nullptr &&
          (plan::any_expr(*test->left, is_last_microsecond) || plan::any_expr(*test->right, is_last_microsecond)))
        met["microseconds"] = expr.span;
      if (quirks(dialect).narrow_arithmetic && compares_too_many_digits(expr)) met["digits"] = expr.span;
    }});
    const auto* merge = step.statement->as<plan::Merge>();
    if (merge == nullptr) continue;
    if (quirks(dialect).reinserts_on_key_update) add_updated_keys(*merge, met);
    if (!quirks(dialect).applies_every_clause) continue;
    const auto updates = std::ranges::count_if(merge->clauses, [](const plan::Clause& clause) {
      return clause.match == plan::Match::Matched && clause.action == plan::Action::Update;
    });
    if (updates > 1) met[fmt::format("{} updates", updates)] = step.statement->span;
  }
  return met;
}

}  // namespace

std::optional<Doubt> unshared_quirk(const Program& before, const Program& after) {
  // A translation names its own differences.
  if (first_dialect({&before, 1}) != first_dialect({&after, 1})) return std::nullopt;
  const std::map<std::string, Span> sides[] = {quirks_met(before), quirks_met(after)};
  for (const size_t side : {0, 1}) {
    for (const auto& [quirk, span] : sides[side]) {
      if (!sides[1 - side].contains(quirk))
        return Doubt{fmt::format("only one side has {}, whose effect is not modelled in full", excerpt(span)), span};
    }
  }
  return std::nullopt;
}

}  // namespace mergelint::verify
