#include "verify/compare/quirks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "dialect/quirks.hpp"
#include "plan/walk.hpp"
#include "value/function.hpp"

namespace mergelint::verify {
namespace {

/// The types of the operands, if the engine computes a sum or a product in a narrower type than the executor; else
/// empty.
std::string narrow_operands(const plan::Expr& expr, Dialect dialect) {
  constexpr int word_digits = 18;
  if (!quirks(dialect).narrow_arithmetic || !expr.calls(Fn::Add, Fn::Subtract, Fn::Multiply)) return {};
  std::multiset<std::string> types;
  bool is_narrow = false;
  for (const plan::ExprPtr& argument : expr.as<plan::Call>()->arguments) {
    const auto* cast = argument->as<plan::Cast>();
    const plan::Expr& operand = cast != nullptr && cast->implicit ? *cast->operand : *argument;
    if (operand.as<plan::Constant>() != nullptr || !operand.type_known) continue;
    types.insert(type_sql(dialect, operand.type));
    const bool is_small =
        operand.type.kind == TypeKind::Integer && expr.type.kind == TypeKind::Integer && operand.type != expr.type;
    is_narrow = is_narrow || is_small ||
                (operand.type.kind == TypeKind::Decimal && operand.type.precision <= word_digits &&
                 expr.type.precision > word_digits);
  }
  return is_narrow ? fmt::format("{}", fmt::join(types, " ")) : "";
}

/// The binder takes two rows apart, into comparisons that each have the text of the whole.
bool compares_rows(const plan::Expr& expr) {
  const auto* parts = expr.as<plan::Logical>();
  return parts != nullptr && std::ranges::any_of(parts->operands, [&](const plan::ExprPtr& part) {
           return part->as<plan::Compare>() != nullptr && part->span && part->span.text().starts_with('(') &&
                  std::ranges::count(parts->operands, part->span, &plan::Expr::span) > 1;
         });
}

/// A place for each way in which the program meets a quirk.
std::map<std::string, Span> quirks_met(const Program& program, bool older_runtime) {
  std::map<std::string, Span> met;
  for (const Program::Step& step : program.steps) {
    if (!step.statement) continue;
    const Dialect dialect = step.statement->dialect;
    plan::walk(*step.statement, {.expr = [&](const plan::Expr& expr) {
      if (const std::string types = narrow_operands(expr, dialect); !types.empty()) met[types] = expr.span;
      if (quirks(dialect).rows_equal_on_nulls && compares_rows(expr)) met["rows"] = expr.span;
    }});
    const auto* merge = step.statement->as<plan::Merge>();
    if (merge == nullptr || !quirks(dialect).applies_every_clause || !older_runtime) continue;
    const auto updates = std::ranges::count_if(merge->clauses, [](const plan::Clause& clause) {
      return clause.match == plan::Match::Matched && clause.action == plan::Action::Update;
    });
    if (updates > 1) met[fmt::format("{} updates", updates)] = step.statement->span;
  }
  return met;
}

}  // namespace

std::optional<Doubt> unshared_quirk(const Program& before, const Program& after, bool older_runtime) {
  // A translation names its own differences.
  if (first_dialect({&before, 1}) != first_dialect({&after, 1})) return std::nullopt;
  const std::map<std::string, Span> sides[] = {quirks_met(before, older_runtime), quirks_met(after, older_runtime)};
  for (const size_t side : {0, 1}) {
    for (const auto& [quirk, span] : sides[side]) {
      if (!sides[1 - side].contains(quirk))
        return Doubt{fmt::format("only one side has {}, whose effect is not modelled in full", excerpt(span)), span};
    }
  }
  return std::nullopt;
}

}  // namespace mergelint::verify
