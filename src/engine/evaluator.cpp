#include "engine/evaluator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "dialect/semantics.hpp"
#include "engine/context.hpp"
#include "plan/walk.hpp"
#include "value/cast.hpp"
#include "value/collation.hpp"
#include "value/errors.hpp"
#include "value/unicode.hpp"

namespace mergelint::engine {
namespace {

constexpr size_t items_worth_sorting = 16;
const Type boolean_type{.kind = TypeKind::Boolean};

/// Returns a reference to a column's or constant's own value without copying; any other is put in `scratch`.
inline const Value& evaluate(Node& node, Context& context, Value& scratch) {
  if (!node.leaf) scratch = node.compute(node, context);
  const Value& value = node.leaf ? *node.leaf : scratch;
  if (node.site != Probe::unwatched) context.probe()->evaluated(node.site, value);
  return value;
}

inline Value evaluate(Node& node, Context& context) {
  Value value = node.leaf ? *node.leaf : node.compute(node, context);
  if (node.site != Probe::unwatched) context.probe()->evaluated(node.site, value);
  return value;
}

/// Evaluates one node, with an overload for each kind of expression.
class Evaluation {
 public:
  Evaluation(Node& node, Context& context) : node_(node), expr_(*node.expr), context_(context) {}

  Value operator()(const plan::Parameter& parameter) const {
    spend(8);
    const Environment& environment = context_.environment();
    const auto found = environment.parameters.find(parameter.name);
    if (found != environment.parameters.end()) return found->second;
    if (environment.unknown) return environment.unknown(expr_, {});
    throw unknown_value(expr_);
  }

  Value operator()(const plan::Compare& comparison) const {
    Value scratch;
    return compare_with(comparison.op, evaluate(operand(0), context_, scratch), operand(1));
  }

  Value operator()(const plan::Logical& logical) const {
    const bool decisive = logical.op == plan::Logical::Op::Or;
    bool is_unknown = false;
    for (Node* part : node_.operands) {
      const std::optional<bool> truth = truth_of(*part);
      if (truth == decisive) return Value::boolean(decisive);
      is_unknown = is_unknown || !truth;
    }
    return is_unknown ? Value() : Value::boolean(!decisive);
  }

  Value operator()(const plan::Not& /*negation*/) const {
    const std::optional<bool> truth = truth_of(operand(0));
    return truth ? Value::boolean(!*truth) : Value();
  }

  Value operator()(const plan::IsNull& test) const {
    Value scratch;
    return Value::boolean(evaluate(operand(0), context_, scratch).is_null() != test.negated);
  }

  Value operator()(const plan::InList& list) const {
    Value scratch;
    const Value& sought = evaluate(operand(0), context_, scratch);
    if (const std::vector<Value>& sorted = node_.sorted_items; !sorted.empty()) {
      spend(32);
      if (sought.is_null()) return {};
      if (sought.kind() == sorted[0].kind()) {
        if (std::ranges::binary_search(sorted, sought, is_less)) return Value::boolean(true);
        return sorted.size() < list.items.size() ? Value() : Value::boolean(false);
      }
    }
    bool is_unknown = false;
    for (Node* item : std::span(node_.operands).subspan(1)) {
      Value equal = compare_with(plan::CompareOp::Equal, sought, *item);
      if (equal.is_true()) return equal;
      is_unknown = is_unknown || equal.is_null();
    }
    return is_unknown ? Value() : Value::boolean(false);
  }

  Value operator()(const plan::Case& choice) const {
    for (size_t arm = 0; arm < choice.arms.size(); ++arm) {
      if (truth_of(operand(2 * arm)) == true) return evaluate(operand(2 * arm + 1), context_);
    }
    return evaluate(*node_.operands.back(), context_);
  }

  Value operator()(const plan::Coalesce& /*coalesce*/) const {
    for (Node* part : node_.operands) {
      spend(1);
      if (Value value = evaluate(*part, context_); !value.is_null()) return value;
    }
    return {};
  }

  Value operator()(const plan::Cast& conversion) const {
    Value scratch;
    const Value& value = evaluate(operand(0), context_, scratch);
    if (conversion.null_on_failure) return try_cast(value, expr_.type, context_.dialect()).value_or(Value());
    return cast(value, expr_.type, context_.dialect());
  }

  Value operator()(const plan::Call& call) const {
    return with_arguments([&](std::span<Value> arguments) {
      for (size_t i = 0; i < arguments.size(); ++i) {
        if (call.arguments[i]->type.padded && arguments[i].kind() == TypeKind::Text) refill(call, i, arguments[i]);
      }
      CallContext given = context_.call_context(expr_.type);
      given.heeds_case = call.function->has(SearchesText) && heeds_case(call);
      return call.function->evaluate(arguments, given);
    });
  }

  Value operator()(const plan::Opaque& /*opaque*/) const {
    const auto& unknown = context_.environment().unknown;
    if (!unknown) throw unknown_value(expr_);
    spend(32);
    return with_arguments([&](Row arguments) { return unknown(expr_, arguments); });
  }

  Value operator()(const plan::NextValue& next) const {
    int64_t value = 0;
    if (__builtin_mul_overflow(context_.draw(next.sequence), next.step, &value) ||
        __builtin_add_overflow(value, next.start, &value)) {
      throw SqlError(ErrorCode::Conversion, fmt::format("sequence {} has run out of values", next.sequence));
    }
    return Value::integer(value);
  }

  Value operator()(const plan::Subquery& /*subquery*/) const { return (*node_.subquery)(context_); }

 private:
  Node& operand(size_t index) const { return *node_.operands[index]; }

  /// A CHAR(n) is held as most of the engine's functions see it, which this one may not.
  void refill(const plan::Call& call, size_t index, Value& text) const {
    const Type& type = call.arguments[index]->type;
    const bool is_filled = sees_padding(context_.dialect(), *call.function, index, type);
    if (is_filled == semantics(context_.dialect()).char_keeps_padding) return;
    std::string seen(without_trailing_blanks(text.as_text()));
    if (is_filled) seen.append(static_cast<size_t>(std::max<int64_t>(type.precision - character_count(seen), 0)), ' ');
    text = Value::text(seen);
  }

  /// Whether a collation makes the search exact. Throws for one that loosens it in a way that the default does not.
  bool heeds_case(const plan::Call& call) const {
    for (const plan::ExprPtr& argument : call.arguments) {
      const Type& type = argument->type;
      if (type.collation.empty()) continue;
      const TextComparison own = text_comparison(context_.dialect(), type);
      TextComparison usual = text_comparison(context_.dialect(), {.kind = type.kind, .padded = type.padded});
      usual.ignores_case = usual.ignores_case && own.ignores_case;
      if (own != usual) throw_unmodelled("a search in a text of the collation", type.collation);
      return !own.ignores_case;
    }
    return false;
  }

  /// `left` is the first operand's value.
  Value compare_with(plan::CompareOp op, const Value& left, Node& other) const {
    spend(2);
    Value scratch;
    const Value& right = evaluate(other, context_, scratch);
    if (left.kind() == right.kind() && !left.is_null() && (node_.compares_bytes || left.kind() != TypeKind::Text)) {
      return Value::boolean(plan::satisfies(op, compare(left, right)));
    }
    return context_.compare_values(op, left, right, comparison_type(operand(0).expr->type, other.expr->type));
  }

  /// Nullopt for NULL.
  std::optional<bool> truth_of(Node& test) const {
    spend(1);
    Value value = evaluate(test, context_);
    if (value.kind() != TypeKind::Boolean) value = cast(value, boolean_type, context_.dialect());
    return value.is_null() ? std::nullopt : std::optional(value.as_boolean());
  }

  template <class Use>
  Value with_arguments(const Use& use) const {
    const size_t count = node_.operands.size();
    spend(count);
    std::array<Value, 3> few;
    std::vector<Value> many(count > few.size() ? count : 0);
    const std::span<Value> arguments(many.empty() ? few.data() : many.data(), count);
    for (size_t i = 0; i < count; ++i) arguments[i] = evaluate(operand(i), context_);
    return use(arguments);
  }

  Node& node_;
  const plan::Expr& expr_;
  Context& context_;
};

template <class Kind>
Value compute(Node& node, Context& context) {
  // A shared operand is evaluated at each use, so a small expression can be a long job.
  spend(5);
  return context.at(*node.expr, [&] { return Evaluation(node, context)(*node.expr->as<Kind>()); });
}

/// Caches the node's value for as long as `time` is the same. An error is not cached.
template <class Kind>
Value compute_once_at(int64_t time, Node& node, Context& context) {
  if (node.folded_at != time) {
    node.folded = compute<Kind>(node, context);
    node.folded_at = time;
  }
  return node.folded;
}

template <class Kind>
Value compute_once(Node& node, Context& context) {
  return compute_once_at<Kind>(context.environment().clock, node, context);
}

/// Evaluates a random function once per expression: the arms of `CASE x WHEN` share one node for x.
Value draw_once(Node& node, Context& context) { return compute_once_at<plan::Call>(*node.evaluation, node, context); }

/// An IN list's items, sorted for binary search. Empty unless it is long and holds only constants of one kind.
std::vector<Value> sorted_items(const Node& list) {
  if (list.operands.size() <= items_worth_sorting) return {};
  std::vector<Value> items;
  for (const Node* item : std::span(list.operands).subspan(1)) {
    const auto* constant = item->expr->as<plan::Constant>();
    if (!constant) return {};
    const TypeKind kind = constant->value.kind();
    if (kind == TypeKind::Unknown) continue;
    if ((!items.empty() && kind != items[0].kind()) || (kind == TypeKind::Text && !list.compares_bytes)) return {};
    items.push_back(constant->value);
  }
  std::ranges::sort(items, is_less);
  return items;
}

bool compares_bytes(const Node& test, Dialect dialect) {
  return std::all_of(test.operands.begin() + 1, test.operands.end(), [&](const Node* other) {
    return text_comparison(dialect, comparison_type(test.operands[0]->expr->type, other->expr->type)).is_exact();
  });
}

/// Fills in what belongs to the node's kind. Its operands are prepared.
template <class Kind>
void specialise(Node& node, const Kind& kind, Context& context) {
  if constexpr (std::is_same_v<Kind, plan::Constant>) {
    node.leaf = &kind.value;
    node.is_constant = true;
  } else if constexpr (std::is_same_v<Kind, plan::ColumnRef>) {
    node.leaf = &context[kind.id];
  } else if constexpr (std::is_same_v<Kind, plan::Cast> || std::is_same_v<Kind, plan::Call>) {
    node.is_constant = std::ranges::all_of(node.operands, &Node::is_constant);
    if constexpr (std::is_same_v<Kind, plan::Call>) {
      node.is_constant = node.is_constant && kind.function->volatility != Volatility::Volatile;
    }
    node.compute = node.is_constant ? compute_once<Kind> : compute<Kind>;
  } else {
    node.compute = compute<Kind>;
  }
  if constexpr (std::is_same_v<Kind, plan::Compare> || std::is_same_v<Kind, plan::InList>) {
    node.compares_bytes = compares_bytes(node, context.dialect());
    node.sorted_items = sorted_items(node);
  }
  if constexpr (std::is_same_v<Kind, plan::Subquery>) node.subquery = &context.subqueries.at(&kind);
}

}  // namespace

Value Evaluator::value_of(const plan::Expr& expr) {
  ++evaluations_;
  Node* known = place_of(expr);
  return evaluate(known ? *known : prepare(expr), context_);
}

Node*& Evaluator::place_of(const plan::Expr& expr) {
  const size_t mask = nodes_by_address_.size() - 1;
  size_t place = (std::hash<const void*>()(&expr) * 0x9E3779B97F4A7C15ULL >> 32U) & mask;
  while (nodes_by_address_[place] && nodes_by_address_[place]->expr != &expr) place = (place + 1) & mask;
  return nodes_by_address_[place];
}

Node& Evaluator::prepare(const plan::Expr& expr) {
  if (Node* known = place_of(expr)) return *known;
  Node made{.expr = &expr, .site = context_.probe() ? context_.probe()->site_of(expr) : Probe::unwatched};
  plan::for_each_operand(expr, [&](const plan::ExprPtr& operand) { made.operands.push_back(&prepare(*operand)); });
  std::visit([&](const auto& kind) { specialise(made, kind, context_); }, expr.node);
  if (const auto* call = expr.as<plan::Call>(); call && call->function->volatility == Volatility::Volatile) {
    made.evaluation = &evaluations_;
    made.compute = draw_once;
  }

  if (2 * (nodes_.size() + 1) > nodes_by_address_.size()) {
    nodes_by_address_.assign(4 * nodes_by_address_.size(), nullptr);
    for (Node& node : nodes_) place_of(*node.expr) = &node;
  }
  return *(place_of(expr) = &nodes_.emplace_back(std::move(made)));
}

SqlError unknown_value(const plan::Expr& expr) {
  const auto* parameter = expr.as<plan::Parameter>();
  if (!parameter) return {ErrorCode::Unsupported, fmt::format("{} is not modelled", expr.as<plan::Opaque>()->name)};
  const bool is_variable = parameter->kind == plan::Parameter::Kind::Variable;
  return {ErrorCode::Unsupported,
          fmt::format("{} {} has no value", is_variable ? "variable" : "placeholder", parameter->name)};
}

}  // namespace mergelint::engine
