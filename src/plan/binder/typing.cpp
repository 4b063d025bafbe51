// Builds typed expressions: common types, implicit casts, and hints for columns without DDL.

#include <fmt/format.h>

#include <array>

#include "dialect/function_facts.hpp"
#include "dialect/quirks.hpp"
#include "dialect/semantics.hpp"
#include "plan/binder/binder.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "text/ranges.hpp"
#include "value/cast.hpp"
#include "value/datetime/calendar.hpp"
#include "value/datetime/infinity.hpp"
#include "value/function.hpp"

namespace mergelint::plan {
namespace {

using Strength = Inference::Strength;

bool is_null_literal(const Expr& expr) {
  const auto* constant = expr.as<Constant>();
  return constant != nullptr && constant->value.is_null() && expr.type.kind == TypeKind::Unknown;
}

/// Whether it is a string literal as written, and not the folded result of a cast.
bool is_string_literal(const Expr& expr) {
  const auto* constant = expr.as<Constant>();
  if (constant == nullptr || constant->value.kind() != TypeKind::Text) return false;
  return !expr.span || expr.span.text().ends_with('\'') || expr.span.text().ends_with('"') ||
         expr.span.text().ends_with('$');
}

/// What a column that is compared with this string probably is.
TypeKind kind_suggested_by(std::string_view text) {
  constexpr size_t date_length = 10;
  const bool dated = text.size() >= date_length && is_digit(text[0]) && is_digit(text[3]) && text[4] == '-' &&
                     is_digit(text[5]) && text[7] == '-' && is_digit(text[9]);
  if (!dated) return TypeKind::Text;
  return text.size() == date_length ? TypeKind::Date : TypeKind::Timestamp;
}

std::optional<Value> fold(const Value& value, const Type& type, Dialect dialect) {
  try {
    // Fold the cast only if its result is the same in every session time zone.
    const SessionTimeZone utc({}, dialect);
    std::optional<Value> result = try_cast(value, type, dialect);
    // The analysis and the prover know only finite numbers and dates, and arrays whose items have a sure type.
    if (result && (is_infinite_date(*result) || (is_nan(*result) && type.kind == TypeKind::Decimal) ||
                   (value.kind() == TypeKind::Text && type.name == "array" && quirks(dialect).array_literals)))
      return std::nullopt;
    if (!result || (!type.zoned && !value.is_zoned())) return result;
    const SessionTimeZone elsewhere(TimeZone::fixed(13 * micros_per_hour), dialect);
    const std::optional<Value> there = try_cast(value, type, dialect);
    if (!type.zoned) return value.has_own_zone() ? result : std::nullopt;
    return there == result ? result : Value::local_instant(result->as_micros());
  } catch (const SqlError&) {
    return std::nullopt;
  }
}

/// A string compared with a number keeps its own digits: rounding '1.5' to the column's scale would change the answer.
ExprPtr literal_as_number(Binder& binder, const ExprPtr& literal, const Type& type) {
  try {
    return make_constant(binder, parse_number(binder.dialect, trim(literal->as<Constant>()->value.as_text())),
                         literal->span);
  } catch (const SqlError&) {
    return make_cast(binder, literal, type, {.implicit = true}, literal->span);
  }
}

bool needs_cast(const Type& from, const Type& to, Purpose purpose) {
  if (from.kind == TypeKind::Unknown || from.kind == TypeKind::Other || to.kind == TypeKind::Other) return false;
  if (purpose == Purpose::Compare) return from.kind != to.kind && !(is_exact(from.kind) && is_exact(to.kind));
  return from.kind != to.kind || (from.kind == TypeKind::Decimal && from.scale != to.scale);
}

std::optional<Type> common_type_of(Binder& binder, std::span<ExprPtr* const> operands) {
  const Semantics& rules = semantics(binder.dialect);
  Type common;
  for (const bool literals : {false, true}) {
    const bool literals_adapt = rules.untyped_string_literals && common.kind != TypeKind::Unknown &&
                                common.kind != TypeKind::Text &&
                                (common.kind != TypeKind::Variant || !rules.variant_arrays);
    if (literals && literals_adapt) break;
    for (const ExprPtr* operand : operands) {
      const Expr& expr = **operand;
      if (expr.type.kind == TypeKind::Unknown || is_string_literal(expr) != literals) continue;
      std::optional<Type> wider = common_type(binder.dialect, common, expr.type);
      if (!wider) return std::nullopt;
      common = std::move(*wider);
    }
  }
  return common;
}

/// Some names mean another function for arrays, or for JSON.
const Function* find_overload(Dialect dialect, const std::string& name, const std::vector<ExprPtr>& arguments) {
  const auto is_container = [](const ExprPtr& each) {
    return each->type.kind == TypeKind::Variant && each->type_known;
  };
  const auto container = std::ranges::find_if(arguments, is_container);
  const auto is_text = [](const ExprPtr& each) {
    return each->type.kind == TypeKind::Text && !is_string_literal(*each);
  };
  if (container != arguments.end() && (name != "||" || std::ranges::none_of(arguments, is_text))) {
    const std::string own = name + ((*container)->type.name == "array" ? " of array" : " of json");
    if (const Function* function = find_function(dialect, own, arguments.size())) return function;
  }
  return find_function(dialect, name, arguments.size());
}

}  // namespace

ExprPtr with_span(const Expr& value, Span span) {
  return std::make_shared<Expr>(value.node, value.type, value.type_known, span);
}

ExprPtr make_constant(const Binder& binder, Value value, Span span) {
  const Type type = type_of(binder.dialect, value);
  return make_expr(Constant{std::move(value)}, type, true, span);
}

ExprPtr make_opaque(std::string name, std::vector<ExprPtr> arguments, bool deterministic, Span span) {
  return make_expr(Opaque{std::move(name), std::move(arguments), deterministic}, {}, false, span);
}

ExprPtr make_cast(Binder& binder, const ExprPtr& operand, const Type& type, Cast cast, Span span) {
  if (const auto* constant = operand->as<Constant>()) {
    if (auto value = fold(constant->value, type, binder.dialect)) {
      return make_expr(Constant{std::move(*value), constant->approximate_type + cast.approximate_type}, type, true,
                       span);
    }
  }
  // Guess that what is cast to a date is a timestamp, so that a search can see what the cast loses.
  expect_kind(binder, *operand, type.kind == TypeKind::Date ? TypeKind::Timestamp : type.kind, Strength::Weak);
  cast.operand = operand;
  return make_expr(std::move(cast), type, true, span);
}

std::optional<TypeSlot> slot_of(Binder& binder, const Expr& expr) {
  if (const auto* ref = expr.as<ColumnRef>()) return binder.slots[ref->id];
  if (const auto* parameter = expr.as<Parameter>()) return binder.inference.parameter_slot(parameter->name);
  if (const auto* coalesce = expr.as<Coalesce>()) return slot_of(binder, *coalesce->operands.front());
  if (const auto* choice = expr.as<Case>()) {
    const auto slot = slot_of(binder, *choice->arms.front().then);
    return slot ? slot : slot_of(binder, *choice->otherwise);
  }
  if (const auto* subquery = expr.as<Subquery>(); subquery != nullptr && subquery->kind == Subquery::Kind::Scalar) {
    return binder.slots[subquery->query->columns.front()];
  }
  return std::nullopt;
}

void expect_kind(Binder& binder, const Expr& expr, TypeKind kind, Strength strength) {
  if (kind == TypeKind::Unknown || kind == TypeKind::Other) return;
  if (const auto slot = slot_of(binder, expr)) binder.inference.hint(*slot, kind, strength);
}

void inform(Binder& binder, TypeSlot slot, const Expr& operand) {
  if (const auto other = slot_of(binder, operand)) {
    binder.inference.link(slot, *other);
  } else if (is_string_literal(operand)) {
    const TypeKind kind = kind_suggested_by(operand.as<Constant>()->value.as_text());
    binder.inference.hint(slot, kind, kind == TypeKind::Text ? Strength::Strong : Strength::Weak);
  } else if (operand.type_known && operand.as<ColumnRef>() != nullptr) {
    binder.inference.hint(slot, operand.type, Strength::Strong);
  } else if (operand.type.kind != TypeKind::Unknown) {
    const bool is_settled = operand.type_known || binder.inference.applies_types();
    binder.inference.hint(slot, operand.type.kind, is_settled ? Strength::Strong : Strength::Likely);
  }
}

const Type& likely_type(Binder& binder, const Expr& expr) {
  const bool is_awaited = expr.type.kind == TypeKind::Unknown && binder.inference.is_outdated();
  const std::optional<TypeSlot> slot = is_awaited ? slot_of(binder, expr) : std::nullopt;
  return slot ? binder.inference.guessed_type(*slot) : expr.type;
}

void expect_column(Binder& binder, const Expr& value, ColumnId column) {
  if (const auto slot = binder.slots[column]) {
    inform(binder, *slot, value);
  } else if (const auto value_slot = slot_of(binder, value)) {
    binder.inference.hint(*value_slot, binder.result.columns[column].type, Strength::Strong);
  }
}

Unified unify(Binder& binder, std::span<ExprPtr* const> operands, Purpose purpose) {
  Unified unified{.known = true};
  bool has_untyped = false;
  for (const ExprPtr* operand : operands) {
    const Expr& expr = **operand;
    if (is_null_literal(expr) || expr.type_known) continue;
    unified.known = false;
    has_untyped = has_untyped || expr.type.kind == TypeKind::Unknown;
    if (!unified.slot) unified.slot = slot_of(binder, expr);
  }
  if (unified.slot) {
    for (const ExprPtr* operand : operands) inform(binder, *unified.slot, **operand);
  }

  const std::optional<Type> common = common_type_of(binder, operands);
  if (!common) {
    const Expr& first = **operands.front();
    const Expr& last = **operands.back();
    if (unified.known) {
      binder.invalid(fmt::format("{} does not mix {} with {}", engine_name(binder.dialect), kind_name(first.type.kind),
                                 kind_name(last.type.kind)),
                     last.span, false);
    }
    return {.slot = unified.slot};
  }
  // With an operand of unknown type, the common type is only a guess, so cast nothing to it.
  unified.type = has_untyped && common->kind != TypeKind::Unknown ? Type{} : *common;
  for (ExprPtr* operand : operands) {
    const Expr& expr = **operand;
    if (has_untyped || !needs_cast(expr.type, *common, purpose)) continue;
    if (is_string_literal(expr) && is_exact(common->kind) && purpose == Purpose::Compare) {
      *operand = literal_as_number(binder, *operand, *common);
    } else if (unified.known || expr.as<Constant>() != nullptr) {
      *operand = make_cast(binder, *operand, *common, {.implicit = true}, expr.span);
    }
  }
  return unified;
}

Unified unify(Binder& binder, std::vector<ExprPtr>& operands, Purpose purpose) {
  const std::vector<ExprPtr*> places = transformed(operands, [](ExprPtr& operand) { return &operand; });
  return unify(binder, places, purpose);
}

ExprPtr as_condition(Binder& binder, const ExprPtr& expr) {
  expect_kind(binder, *expr, TypeKind::Boolean, Strength::Strong);
  const TypeKind kind = expr->type.kind;
  if (kind == TypeKind::Boolean || kind == TypeKind::Unknown) return expr;
  const Type boolean{.kind = TypeKind::Boolean};
  if (expr->type_known && !is_string_literal(*expr) &&
      !allows_implicit_cast(binder.dialect, expr->type, boolean, CastContext::Expression)) {
    binder.invalid(fmt::format("a condition must be boolean, not {}", kind_name(kind)), expr->span, false);
  }
  return make_cast(binder, expr, boolean, {.implicit = true}, expr->span);
}

ExprPtr make_compare(Binder& binder, CompareOp op, ExprPtr left, ExprPtr right, Span span) {
  for (const auto& [real, exact] : {std::pair(&left, &right), std::pair(&right, &left)}) {
    const bool is_real = (*real)->type_known && (*real)->type.kind == TypeKind::Float && (*real)->type.precision == 7;
    if (is_real && (*exact)->type_known && is_exact((*exact)->type.kind) && function_facts(binder.dialect).widens_reals)
      *exact = make_cast(binder, *exact, {TypeKind::Float}, {.implicit = true}, (*exact)->span);
  }
  unify(binder, std::array{&left, &right}, Purpose::Compare);
  return make_condition(Compare{op, std::move(left), std::move(right)}, span);
}

ExprPtr make_logical(Logical::Op op, const std::vector<ExprPtr>& operands, Span span) {
  if (operands.size() == 1) return operands.front();
  Logical flat{op, {}};
  flat.operands.reserve(operands.size());
  for (const ExprPtr& operand : operands) {
    const auto* inner = operand->as<Logical>();
    if (inner != nullptr && inner->op == op) {
      flat.operands.insert(flat.operands.end(), inner->operands.begin(), inner->operands.end());
    } else {
      flat.operands.push_back(operand);
    }
  }
  return make_condition(std::move(flat), span);
}

ExprPtr make_case(Binder& binder, Case node, Span span) {
  if (!node.otherwise) node.otherwise = make_constant(binder, Value());
  std::vector<ExprPtr*> results;
  results.reserve(node.arms.size() + 1);
  for (Case::Arm& arm : node.arms) results.push_back(&arm.then);
  results.push_back(&node.otherwise);
  const Unified unified = unify(binder, results, Purpose::Combine);
  return make_expr(std::move(node), unified.type, unified.known, span);
}

ExprPtr make_coalesce(Binder& binder, std::vector<ExprPtr> operands, Span span) {
  const Unified unified = unify(binder, operands, Purpose::Combine);
  return make_expr(Coalesce{std::move(operands)}, unified.type, unified.known, span);
}

ExprPtr make_call(Binder& binder, const std::string& name, std::vector<ExprPtr> arguments, Span span) {
  const Function* function = find_overload(binder.dialect, name, arguments);
  if (function == nullptr) {
    return make_opaque(name, std::move(arguments), is_known_deterministic(binder.dialect, name), span);
  }
  std::vector<Type> types;
  std::vector<Type> known_types;
  std::vector<Value> constants;
  types.reserve(arguments.size());
  known_types.reserve(arguments.size());
  constants.reserve(arguments.size());
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Expr& argument = *arguments[i];
    const TypeKind wanted = function->parameter_kind(i);
    // Only a weak hint for these: anything converts to text, and a date converts to a timestamp.
    const bool is_weak = wanted == TypeKind::Text || wanted == TypeKind::Timestamp;
    expect_kind(binder, argument, wanted, is_weak ? Strength::Weak : Strength::Strong);
    const auto* constant = argument.as<Constant>();
    constants.push_back(constant != nullptr ? constant->value : Value());
    types.push_back(likely_type(binder, argument));
    known_types.push_back(argument.type_known ? argument.type : Type{});
  }
  const Type type = function->result_type(types, binder.dialect, constants);
  const bool known = types == known_types || function->result_type(known_types, binder.dialect, constants) == type;
  return make_expr(Call{function, std::move(arguments)}, type, known, span);
}

RelPtr make_filter(RelPtr input, ExprPtr condition) {
  if (!condition) return input;
  std::vector<ColumnId> columns = input->columns;
  const Span span = condition->span;
  return make_rel(Filter{std::move(input), std::move(condition)}, std::move(columns), span);
}

}  // namespace mergelint::plan
