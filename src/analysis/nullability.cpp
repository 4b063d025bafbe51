#include "analysis/nullability.hpp"

#include "dialect/semantics.hpp"
#include "plan/constants.hpp"
#include "plan/walk.hpp"
#include "text/overloaded.hpp"
#include "value/aggregate.hpp"

namespace mergelint::analysis {
namespace {

using catalog::Trust;

/// Counts columns and operands together, since expression depths add up down a chain of CTEs.
constexpr int deepest_recursion = 5000;

Nullness because(Nullness::Kind kind, Span origin) { return {kind, Trust::Enforced, origin}; }

/// The nullness of a value that is NULL when either operand is.
Nullness either(const Nullness& a, const Nullness& b) {
  if (a.kind != b.kind) return a.kind > b.kind ? a : b;
  return b.trust < a.trust || !a.origin ? b : a;
}

Nullness of_table(const catalog::Table& table, size_t position) {
  const catalog::Column& column = table.columns[position];
  if (const std::optional<Trust> trust = not_null_trust(table, position))
    return {Nullness::Kind::Never, *trust, column.origin};
  const bool has_ddl = column.source == catalog::Column::Source::Defined && column.type_known && !table.uncertain;
  return because(has_ddl ? Nullness::Kind::Allowed : Nullness::Kind::Unknown, column.origin);
}

bool numbers_rows(plan::WindowCall::Kind kind) {
  using Call = plan::WindowCall::Kind;
  return kind == Call::RowNumber || kind == Call::Rank || kind == Call::DenseRank || kind == Call::PercentRank ||
         kind == Call::CumeDist;
}

}  // namespace

std::optional<Trust> not_null_trust(const catalog::Table& table, size_t column) {
  const std::optional<Trust> trust = table.columns[column].not_null;
  return table.uncertain && trust == Trust::Enforced ? Trust::Unenforced : trust;
}

template <class Step>
Nullness Nullability::deeper(Step step) const {
  if (depth_ >= deepest_recursion) return {};
  ++depth_;
  const Nullness nullness = step();
  --depth_;
  return nullness;
}

Nullness Nullability::of(const plan::Expr& value) const {
  return deeper([&] { return of_node(value); });
}

Nullness Nullability::of(plan::ColumnId column) const {
  if (const Span join = lineage_.null_extended(column)) return because(Nullness::Kind::OuterJoin, join);
  if (const Span filter = lineage_.null_filtered(column)) return because(Nullness::Kind::Never, filter);
  if (const auto found = known_.find(column); found != known_.end()) return found->second;
  return known_[column] = deeper([&] { return of_producer(column); });
}

Nullness Nullability::of_producer(plan::ColumnId column) const {
  const auto [rel, position] = lineage_.producer(column);
  if (!rel) return {};
  if (const auto* scan = rel->as<plan::Scan>()) return of_table(*scan->table, position);
  if (const plan::AggregateCall* call = lineage_.call_of(column)) return of_call(column, *call);

  const Lineage::Copied copied = lineage_.copied_from(column);
  if (copied.values.empty() && copied.columns.empty()) return {};
  Nullness nullness = because(Nullness::Kind::Never, {});
  for (const plan::ExprPtr& value : copied.values) nullness = either(nullness, of(*value));
  for (const plan::ColumnId input : copied.columns) nullness = either(nullness, of(input));
  return nullness;
}

Nullness Nullability::of_call(plan::ColumnId column, const plan::AggregateCall& call) const {
  if (call.function && call.function->never_null) return because(Nullness::Kind::Never, call.span);
  if (const plan::WindowCall* window = lineage_.window_call_of(column))
    return because(numbers_rows(window->kind) ? Nullness::Kind::Never : Nullness::Kind::Unknown, call.span);
  if (!call.function || call.arguments.size() != 1) return because(Nullness::Kind::Unknown, call.span);
  const plan::Group& group = *lineage_.producer(column).rel->as<plan::Group>();
  if (call.filter || group.keys.empty() || !group.sets.empty()) return because(Nullness::Kind::Allowed, call.span);
  if (!call.function->returns_input && !call.function->is(Agg::Sum)) return because(Nullness::Kind::Unknown, call.span);
  return of(*call.arguments[0]);
}

Nullness Nullability::of_operands(const plan::Expr& value) const {
  Nullness nullness = because(Nullness::Kind::Never, value.span);
  plan::for_each_operand(value, [&](const plan::ExprPtr& operand) { nullness = either(nullness, of(*operand)); });
  const bool may_be_empty = semantics(lineage_.statement().dialect).empty_string_is_null && value.as<plan::Call>() &&
                            (value.type.kind == TypeKind::Text || value.type.kind == TypeKind::Unknown);
  return may_be_empty ? either(nullness, because(Nullness::Kind::Unknown, value.span)) : nullness;
}

Nullness Nullability::of_case(const plan::Case& choice, Span span) const {
  Nullness nullness = of(*choice.otherwise);
  for (const plan::Case::Arm& arm : choice.arms) nullness = either(nullness, of(*arm.then));
  // The CASE's conditions may be there to filter a column's NULLs, so a nullable result is only Unknown.
  if (!nullness.never() && nullness.kind != Nullness::Kind::Written) return because(Nullness::Kind::Unknown, span);
  if (!nullness.origin) nullness.origin = span;
  return nullness;
}

Nullness Nullability::of_coalesce(const plan::Coalesce& coalesce) const {
  Nullness least = of(*coalesce.operands.front());
  for (size_t i = 1; i < coalesce.operands.size(); ++i) {
    const Nullness next = of(*coalesce.operands[i]);
    if (next.kind < least.kind || (next.never() && next.trust > least.trust)) least = next;
  }
  // The two sides of a full join are never both missing.
  if (least.kind == Nullness::Kind::OuterJoin) least.kind = Nullness::Kind::Unknown;
  return least;
}

Nullness Nullability::of_node(const plan::Expr& value) const {
  const Nullness never = because(Nullness::Kind::Never, value.span);
  const Nullness unknown = because(Nullness::Kind::Unknown, value.span);
  const auto of_function = [&](const plan::Call& call) {
    const Nullness operands = of_operands(value);
    if (!call.function->strict && !operands.never()) return unknown;
    const auto is_date = [](const plan::ExprPtr& argument) { return is_datetime(argument->type.kind); };
    const bool may_be_infinite = semantics(lineage_.statement().dialect).infinite_dates &&
                                 !is_datetime(value.type.kind) && std::ranges::any_of(call.arguments, is_date);
    return call.function->never_null && !may_be_infinite ? operands : either(operands, unknown);
  };
  const auto of_cast = [&](const plan::Cast& cast) {
    // A JSON null becomes NULL.
    const bool json = cast.operand->type.kind == TypeKind::Variant;
    if (cast.null_on_failure || json) return either(of(*cast.operand), because(Nullness::Kind::Allowed, value.span));
    return of(*cast.operand);
  };
  return std::visit(
      Overloaded{
          [&](const plan::Constant& constant) {
            return constant.value.is_null() ? because(Nullness::Kind::Written, value.span) : never;
          },
          [&](const plan::ColumnRef& column) { return column.guessed ? unknown : of(column.id); },
          [&](const plan::Parameter&) { return unknown; },
          [&](const plan::Compare& compare) { return plan::is_null_safe(compare.op) ? never : of_operands(value); },
          [&](const plan::Logical&) { return of_operands(value); },
          [&](const plan::Not&) { return of_operands(value); },
          [&](const plan::IsNull&) { return never; },
          [&](const plan::InList&) { return of_operands(value); },
          [&](const plan::Case& choice) { return of_case(choice, value.span); },
          [&](const plan::Coalesce& coalesce) { return of_coalesce(coalesce); },
          of_cast,
          of_function,
          [&](const plan::Opaque&) { return unknown; },
          [&](const plan::NextValue&) { return never; },
          [&](const plan::Subquery& query) { return query.kind == plan::Subquery::Kind::Exists ? never : unknown; },
      },
      value.node);
}

}  // namespace mergelint::analysis
