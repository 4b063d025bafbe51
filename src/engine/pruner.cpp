#include "engine/pruner.hpp"

#include <algorithm>
#include <bit>

#include "dialect/execution.hpp"
#include "plan/constants.hpp"
#include "plan/walk.hpp"
#include "text/error.hpp"
#include "text/ranges.hpp"
#include "value/collation.hpp"
#include "value/variant.hpp"

namespace mergelint::engine {
namespace {

using plan::CompareOp;

/// The operand in which an expression is monotonic: a greater operand never gives a smaller result.
struct OrderedOperand {
  const plan::Expr* operand = nullptr;
  bool is_date_function = false;
};

OrderedOperand ordered_operand(const plan::Cast& conversion, const Type& to) {
  const TypeKind from = conversion.operand->type.kind;
  if (conversion.null_on_failure) return {};
  if (is_datetime(from) && is_datetime(to.kind)) return {conversion.operand.get(), true};
  if (is_numeric(from) && is_numeric(to.kind)) return {conversion.operand.get(), false};
  return {};
}

OrderedOperand ordered_operand(const plan::Call& call) {
  const plan::Expr* varying = nullptr;
  for (const plan::ExprPtr& argument : call.arguments) {
    if (argument->as<plan::Constant>()) continue;
    if (varying) return {};
    varying = argument.get();
  }
  if (!varying) return {};
  const TypeKind kind = varying->type.kind;
  const bool truncates = (call.function->is(Fn::ToDate) && call.arguments.size() == 1) ||
                         call.function->has(TruncatesDate) || call.function->is(Fn::Year);
  if (is_datetime(kind) && truncates) return {varying, true};
  // Adding months to a timestamp is not monotonic: several days at a month's end map to one, keeping their times.
  const bool shifts_in_order = is_exact(kind) || kind == TypeKind::Date;
  const bool shifts =
      call.function->is(Fn::Add) ||
      (call.function->is(Fn::Subtract) && varying == call.arguments[0].get() && call.arguments.size() == 2) ||
      (call.function->is(Fn::DateAdd) && kind == TypeKind::Date);
  return {shifts && shifts_in_order ? varying : nullptr, false};
}

}  // namespace

/// Reads a condition into tests.
class Pruner::Reader {
 public:
  Reader(const plan::Rel& scan, const Columns& joined, Dialect dialect)
      : scan_(scan), joined_(joined), dialect_(dialect), facts_(pruning(dialect)) {}

  /// `required` is false under an OR. Engines prune by a join's values only on conditions that every match satisfies.
  Test read(const plan::Expr& condition, bool required) const {
    if (const auto* logical = condition.as<plan::Logical>()) {
      const bool all = logical->op == plan::Logical::Op::And;
      Test test{.kind = all ? Test::Kind::All : Test::Kind::Any};
      for (const plan::ExprPtr& operand : logical->operands) test.operands.push_back(read(*operand, required && all));
      return test;
    }
    if (const auto* comparison = condition.as<plan::Compare>()) {
      Test test = compared(*comparison->left, comparison->op, {comparison->right.get()}, required);
      if (test.kind != Test::Kind::Pass) return test;
      return compared(*comparison->right, plan::mirrored(comparison->op), {comparison->left.get()}, required);
    }
    if (const auto* list = condition.as<plan::InList>()) {
      return compared(*list->operand, CompareOp::Equal, transformed(list->items, &plan::ExprPtr::get), false);
    }
    if (!may_prune(facts_.constants)) return {};
    if (condition.calls(Fn::InUnnest, Fn::ArrayHolds)) return listed(*condition.as<plan::Call>());
    if (const auto* constant = condition.as<plan::Constant>()) {
      const bool fails = constant->value.is_null() || constant->value == Value::boolean(false);
      return {.kind = fails ? Test::Kind::Any : Test::Kind::Pass};
    }
    const auto* null_test = condition.as<plan::IsNull>();
    const auto column = null_test ? position_of(*null_test->operand) : std::nullopt;
    if (!column) return {};
    return {.kind = null_test->negated ? Test::Kind::IsNotNull : Test::Kind::IsNull, .column = *column};
  }

 private:
  Test compared(const plan::Expr& subject, CompareOp op, std::vector<const plan::Expr*> others, bool required) const {
    const auto column = ordered_column(subject);
    if (!column || op == CompareOp::NotEqual || op == CompareOp::Distinct) return {};
    const auto is_joined = [&](plan::ColumnId id) { return std::ranges::count(joined_, id) > 0; };
    const bool from_join = required && plan::only_reads(*others[0], is_joined);
    for (const plan::Expr* other : others) {
      if (!is_repeatable(*other) || !compares_as_stored(comparison_type(subject.type, other->type))) return {};
      if (!(from_join ? may_prune(join_fact(op)) : is_usable_constant(*other))) return {};
    }
    return {.kind = Test::Kind::Compare,
            .subject = &subject,
            .column = *column,
            .op = op,
            .others = std::move(others),
            .reads_joined = from_join};
  }

  Test listed(const plan::Call& call) const {
    const size_t subject_at = call.function->is(Fn::InUnnest) ? 0 : 1;
    const plan::Expr& subject = *call.arguments[subject_at];
    const plan::Expr& array = *call.arguments[1 - subject_at];
    const auto column = ordered_column(subject);
    if (!column || !is_repeatable(array) || !is_usable_constant(array)) return {};
    // Delta evaluates any condition on a partition's value, but only comparisons on a file's least and greatest.
    const std::vector<catalog::Layout>& layouts = scan_.as<plan::Scan>()->table->layouts;
    if (call.function->is(Fn::ArrayHolds) && (layouts.empty() || layouts[0].kind != catalog::Layout::Kind::Partition))
      return {};
    return {.kind = Test::Kind::Compare,
            .subject = &subject,
            .column = *column,
            .op = CompareOp::Equal,
            .others = {&array},
            .reads_array = true};
  }

  bool compares_as_stored(const Type& type) const {
    const TypeKind kind = type.kind;
    if (kind == TypeKind::Text) return text_comparison(dialect_, type).is_exact();
    return is_numeric(kind) || is_datetime(kind) || kind == TypeKind::Time || kind == TypeKind::Boolean;
  }

  std::optional<size_t> position_of(const plan::Expr& expr) const {
    const auto* column = expr.as<plan::ColumnRef>();
    return column ? plan::find_position(scan_.columns, column->id) : std::nullopt;
  }

  std::optional<size_t> ordered_column(const plan::Expr& expr) const {
    if (!compares_as_stored(expr.type)) return std::nullopt;
    OrderedOperand inner;
    if (const auto* conversion = expr.as<plan::Cast>()) {
      inner = ordered_operand(*conversion, expr.type);
      if (inner.operand && conversion->implicit) return ordered_column(*inner.operand);
    } else if (const auto* call = expr.as<plan::Call>()) {
      inner = ordered_operand(*call);
    }
    if (!inner.operand) return position_of(expr);
    if (!may_prune(inner.is_date_function ? facts_.date_functions : facts_.ordered_functions)) return std::nullopt;
    return ordered_column(*inner.operand);
  }

  Prunes join_fact(CompareOp op) const {
    if (op == CompareOp::NotDistinct) return facts_.null_safe_join;
    return op == CompareOp::Equal ? facts_.join_equality : facts_.join_inequality;
  }

  bool is_usable_constant(const plan::Expr& expr) const {
    return may_prune(facts_.constants) && plan::columns_read(expr).empty() &&
           (may_prune(facts_.variables) || !plan::reads_variable(expr)) &&
           (may_prune(facts_.scalar_subqueries) || !plan::has_node<plan::Subquery>(expr));
  }

  const plan::Rel& scan_;
  const Columns& joined_;
  Dialect dialect_;
  const Pruning& facts_;
};

Pruner::Pruner(const plan::Rel& scan, const plan::Expr* condition, const Columns& joined, Dialect dialect)
    : scan_(scan), root_(condition ? Reader(scan, joined, dialect).read(*condition, true) : Test()) {}

void Pruner::start(Test& test, Context& context, const Lookup* joined) {
  for (Test& operand : test.operands) start(operand, context, joined);
  if (test.kind != Test::Kind::Compare) return;
  test.usable = false;
  test.admits_null = false;
  Counted<Value> values;
  const auto add = [&](const Value& value) {
    if (value.is_null()) {
      test.admits_null = test.op == CompareOp::NotDistinct;
    } else if (values.empty() || values.back() != value) {
      values.push_back(value);
    }
    return value.is_null() || family_of(value.kind()) == family_of(test.subject->type.kind);
  };
  try {
    for (size_t i = 0; i < (test.reads_joined ? joined->size() : test.others.size()); ++i) {
      if (test.reads_joined) joined->load(context, i);
      const Value value = context.evaluate(*test.others[test.reads_joined ? 0 : i]);
      const bool is_list = test.reads_array && has_shape(value, VariantShape::Array);
      if (!(is_list ? std::ranges::all_of(value.as_variant().elements, add) : add(value))) return;
    }
  } catch (const SqlError&) {
    // Give up pruning. If the error is real, the scan will raise it.
    context.forget_failure();
    return;
  }
  summarise(test, values);
  test.usable = true;
}

void Pruner::summarise(Test& test, Counted<Value>& values) {
  test.ranges.clear();
  if (values.empty()) return;
  spend(values.size() * std::bit_width(values.size()) * 4);
  std::ranges::sort(values, is_less);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  if (test.op == CompareOp::Less || test.op == CompareOp::LessOrEqual) {
    test.ranges.push_back({Value(), values.back()});
  } else if (test.op == CompareOp::Greater || test.op == CompareOp::GreaterOrEqual) {
    test.ranges.push_back({values.front(), Value()});
  } else {
    const size_t count = test.reads_joined ? std::min(values.size(), summary_ranges) : values.size();
    for (size_t i = 0; i < count; ++i) {
      test.ranges.push_back({values[i * values.size() / count], values[(i + 1) * values.size() / count - 1]});
    }
  }
}

bool Pruner::may_hold(const Test& test, Context& context, const Partition& partition) const {
  spend(8);
  const auto operand_may_hold = [&](const Test& operand) { return may_hold(operand, context, partition); };
  switch (test.kind) {
    case Test::Kind::Pass: return true;
    case Test::Kind::All: return std::ranges::all_of(test.operands, operand_may_hold);
    case Test::Kind::Any: return std::ranges::any_of(test.operands, operand_may_hold);
    case Test::Kind::IsNull: return partition.summary(test.column).nulls > 0;
    case Test::Kind::IsNotNull: return partition.summary(test.column).nulls < partition.size();
    case Test::Kind::Compare: break;
  }
  return !test.usable || may_compare(test, context, partition.summary(test.column));
}

bool Pruner::may_compare(const Test& test, Context& context, const ColumnSummary& summary) const {
  if (test.admits_null && (summary.nulls > 0 || !test.subject->as<plan::ColumnRef>())) return true;
  if (summary.min.is_null()) return false;
  const auto subject_at = [&](const Value& stored) {
    if (test.subject->as<plan::ColumnRef>()) return stored;
    context[scan_.columns[test.column]] = stored;
    return context.evaluate(*test.subject);
  };
  Range own;
  try {
    own = {subject_at(summary.min), subject_at(summary.max)};
  } catch (const SqlError&) {
    context.forget_failure();
    return true;
  }
  const TypeKind family = family_of(test.subject->type.kind);
  if (family_of(own.low.kind()) != family || family_of(own.high.kind()) != family) return true;

  const bool strict = test.op == CompareOp::Less || test.op == CompareOp::Greater;
  const auto precedes = [&](const Value& high, const Value& low) {
    return !high.is_null() && !low.is_null() && compare(high, low) < (strict ? 1 : 0);
  };
  const auto first =
      std::ranges::partition_point(test.ranges, [&](const Range& r) { return precedes(r.high, own.low); });
  return first != test.ranges.end() && !precedes(own.high, first->low);
}

}  // namespace mergelint::engine
