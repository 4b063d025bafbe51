#include <fmt/format.h>

#include "engine/context.hpp"
#include "engine/subquery.hpp"
#include "text/error.hpp"
#include "value/cast.hpp"

namespace mergelint::engine {

/// The meaning of each kind of expression.
class Context::Evaluation {
 public:
  Evaluation(Context& context, const plan::Expr& expr) : context_(context), expr_(expr) {}

  Value operator()(const plan::Constant& constant) const { return constant.value; }
  Value operator()(const plan::ColumnRef& column) const { return context_[column.id]; }

  Value operator()(const plan::Parameter& parameter) const {
    const Environment& environment = context_.environment();
    const auto found = environment.parameters.find(parameter.name);
    if (found != environment.parameters.end()) return found->second;
    if (environment.unknown) return environment.unknown(expr_, {});
    throw unknown_value(expr_);
  }

  Value operator()(const plan::Compare& comparison) const {
    const Value left = of(comparison.left);
    return context_.compare_values(comparison.op, left, of(comparison.right),
                                   comparison_type(comparison.left->type, comparison.right->type));
  }

  Value operator()(const plan::Logical& logical) const {
    const bool decisive = logical.op == plan::Logical::Op::Or;
    Value result = Value::boolean(!decisive);
    for (const plan::ExprPtr& operand : logical.operands) {
      Value truth = truth_of(operand);
      if (truth.is_null()) {
        result = Value();
      } else if (truth.as_boolean() == decisive) {
        return truth;
      }
    }
    return result;
  }

  Value operator()(const plan::Not& negation) const {
    const Value truth = truth_of(negation.operand);
    return truth.is_null() ? Value() : Value::boolean(!truth.as_boolean());
  }

  Value operator()(const plan::IsNull& test) const {
    return Value::boolean(of(test.operand).is_null() != test.negated);
  }

  Value operator()(const plan::InList& list) const {
    const Value operand = of(list.operand);
    Value result = Value::boolean(false);
    for (const plan::ExprPtr& item : list.items) {
      Value equal = context_.compare_values(plan::CompareOp::Equal, operand, of(item),
                                            comparison_type(list.operand->type, item->type));
      if (equal.is_true()) return equal;
      if (equal.is_null()) result = Value();
    }
    return result;
  }

  Value operator()(const plan::Case& choice) const {
    for (const plan::Case::Arm& arm : choice.arms) {
      if (truth_of(arm.when).is_true()) return of(arm.then);
    }
    return of(choice.otherwise);
  }

  Value operator()(const plan::Coalesce& coalesce) const {
    for (const plan::ExprPtr& operand : coalesce.operands) {
      if (Value value = of(operand); !value.is_null()) return value;
    }
    return {};
  }

  Value operator()(const plan::Cast& conversion) const {
    const Value operand = of(conversion.operand);
    if (conversion.null_on_failure) return try_cast(operand, expr_.type, context_.dialect()).value_or(Value());
    return cast(operand, expr_.type, context_.dialect());
  }

  Value operator()(const plan::Call& call) const {
    return with_arguments(call.arguments, [&](Row arguments) {
      return call.function->evaluate(arguments, context_.call_context(expr_.type));
    });
  }

  Value operator()(const plan::Opaque& opaque) const {
    const auto& unknown = context_.environment().unknown;
    if (!unknown) throw unknown_value(expr_);
    return with_arguments(opaque.arguments, [&](Row arguments) { return unknown(expr_, arguments); });
  }

  Value operator()(const plan::NextValue& next) const {
    const auto [draws, is_first] = context_.draws_.try_emplace(next.sequence);
    if (is_first) draws->second = context_.database().drawn(next.sequence);
    int64_t value = 0;
    if (__builtin_mul_overflow(draws->second++, next.step, &value) ||
        __builtin_add_overflow(value, next.start, &value)) {
      throw SqlError(ErrorCode::Conversion, fmt::format("sequence {} has run out of values", next.sequence));
    }
    return Value::integer(value);
  }

  Value operator()(const plan::Subquery& subquery) const { return context_.subqueries.at(&subquery)->value(context_); }

 private:
  Value of(const plan::ExprPtr& operand) const { return context_.evaluate(*operand); }

  Value truth_of(const plan::ExprPtr& operand) const {
    Value value = of(operand);
    if (value.is_null() || value.kind() == TypeKind::Boolean) return value;
    return cast(value, {.kind = TypeKind::Boolean}, context_.dialect());
  }

  template <class Use>
  Value with_arguments(const std::vector<plan::ExprPtr>& arguments, const Use& use) const {
    std::vector<Value>& stack = context_.arguments_;
    const size_t base = stack.size();
    for (const plan::ExprPtr& argument : arguments) {
      Value value = of(argument);
      stack.push_back(std::move(value));
    }
    Value result = use(Row(stack).subspan(base));
    stack.resize(base);
    return result;
  }

  Context& context_;
  const plan::Expr& expr_;
};

SqlError unknown_value(const plan::Expr& expr) {
  const auto* parameter = expr.as<plan::Parameter>();
  if (!parameter) return {ErrorCode::Unsupported, fmt::format("{} is not modelled", expr.as<plan::Opaque>()->name)};
  const bool is_variable = parameter->kind == plan::Parameter::Kind::Variable;
  return {ErrorCode::Unsupported,
          fmt::format("{} {} has no value", is_variable ? "variable" : "placeholder", parameter->name)};
}

Value Context::evaluate(const plan::Expr& expr) {
  if (const auto* column = expr.as<plan::ColumnRef>(); column && !probe_) return registers_[column->id];
  // A shared operand is evaluated at each use, so a small expression can be a long job.
  constexpr uint64_t evaluations_per_step = 64;
  if (++evaluations_ % evaluations_per_step == 0) step();
  const size_t depth = arguments_.size();
  try {
    Value value = std::visit(Evaluation(*this, expr), expr.node);
    if (probe_) probe_->evaluated(expr, value);
    return value;
  } catch (SqlError& error) {
    arguments_.resize(depth);
    if (!error.span) error.span = expr.span;
    throw;
  }
}

}  // namespace mergelint::engine
