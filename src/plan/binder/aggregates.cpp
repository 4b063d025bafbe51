#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "plan/binder/binder.hpp"
#include "plan/constants.hpp"
#include "text/ranges.hpp"
#include "value/aggregate.hpp"
#include "value/datetime/datetime_text.hpp"
#include "value/function.hpp"

namespace mergelint::plan {
namespace {

using Kind = WindowCall::Kind;

Kind window_kind(std::string_view name) {
  constexpr std::pair<std::string_view, Kind> kinds[] = {
      {"row_number", Kind::RowNumber},
      {"rank", Kind::Rank},
      {"dense_rank", Kind::DenseRank},
      {"percent_rank", Kind::PercentRank},
      {"cume_dist", Kind::CumeDist},
      {"ntile", Kind::Ntile},
      {"lag", Kind::Lag},
      {"lead", Kind::Lead},
      {"first_value", Kind::FirstValue},
      {"last_value", Kind::LastValue},
      {"nth_value", Kind::NthValue},
  };
  const auto* found = std::ranges::find(kinds, name, &std::pair<std::string_view, Kind>::first);
  return found != std::end(kinds) ? found->second : Kind::Aggregate;
}

bool returns_argument(Kind kind) {
  return kind == Kind::Lag || kind == Kind::Lead || kind == Kind::FirstValue || kind == Kind::LastValue ||
         kind == Kind::NthValue;
}

std::vector<SortKey> sort_keys(Binder& binder, const Scope& scope, const std::vector<ast::OrderItem>& items) {
  return transformed(
      items, [&](const ast::OrderItem& item) { return sort_key(binder, item, bind_expr(binder, scope, *item.value)); });
}

AggregateCall bind_arguments(Binder& binder, const Scope& scope, const ast::Call& call, Span span) {
  AggregateCall bound{.name = function_name(call), .distinct = call.distinct, .span = span};
  for (const ast::Argument& argument : call.arguments) {
    const auto* star = argument.value->as<ast::Star>();
    const bool counts_rows = star != nullptr && star->qualifier.empty() && bound.name.starts_with("count");
    const auto* row = row_items(*argument.value);
    if (row != nullptr && bound.name == "count" && find_function(binder.dialect, "row value", row->size()) != nullptr) {
      bound.arguments.push_back(make_call(binder, "row value", bind_exprs(binder, scope, *row), argument.value->span));
    } else if (!counts_rows || call.distinct) {
      bound.arguments.push_back(bind_expr(binder, scope, *argument.value));
    }
  }
  bound.filter = bind_condition(binder, scope, call.filter);
  bound.order_by = sort_keys(binder, scope, call.order_by);
  const size_t direct = bound.name == "mode" ? 0 : 1;
  const bool is_ordered_set = (direct == 0 || bound.name.starts_with("percentile_")) &&
                              bound.arguments.size() == direct && bound.order_by.size() == 1;
  if (is_ordered_set && find_aggregate(binder.dialect, bound.name, direct + 1) != nullptr) {
    bound.arguments.insert(bound.arguments.begin(), bound.order_by[0].value);
    if (bound.order_by[0].descending) bound.arguments.push_back(make_constant(binder, Value::boolean(true)));
  }
  bound.function = find_aggregate(binder.dialect, bound.name, bound.arguments.size());
  if (bound.arguments.empty()) return bound;
  // A window function keeps the words in WindowCall::ignore_nulls.
  if (call.ignore_nulls && (bound.function != nullptr || !call.over)) {
    ExprPtr present = make_condition(IsNull{bound.arguments.front(), true}, span);
    bound.filter = bound.filter ? make_logical(Logical::Op::And, {bound.filter, present}, span) : present;
  }
  if (bound.function == nullptr) return bound;
  const Expr& first = *bound.arguments.front();
  if (bound.function->is(Agg::Sum, Agg::Avg) || bound.function->takes_numbers)
    expect_kind(binder, first, TypeKind::Integer, Inference::Strength::Strong);
  if (bound.function->is(Agg::BoolAnd, Agg::BoolOr, Agg::CountIf)) {
    expect_kind(binder, first, TypeKind::Boolean, Inference::Strength::Strong);
  }
  return bound;
}

ColumnId result_column(Binder& binder, const AggregateCall& call) {
  if (call.function == nullptr) return binder.add_column(Column{.span = call.span});
  std::vector<Type> types;
  bool known = true;
  for (const ExprPtr& argument : call.arguments) {
    types.push_back(likely_type(binder, *argument));
    known = known && argument->type_known;
  }
  const Type type = call.function->result_type(types, binder.dialect);
  known = type.kind != TypeKind::Unknown && (known || call.function->is(Agg::Count));
  return binder.add_column({.type = type, .type_known = known, .span = call.span},
                           call.function->returns_input ? slot_of(binder, *call.arguments.front()) : std::nullopt);
}

ExprPtr add_aggregate(Binder& binder, SelectState& select, AggregateCall&& call) {
  const Span span = call.span;
  select.aggregates.reserve(select.items.list.capacity());
  select.aggregate_columns.push_back(result_column(binder, call));
  select.aggregates.push_back(std::move(call));
  return binder.read(select.aggregate_columns.back(), span);
}

/// Applies a window's own clauses and those of the named windows that it builds on. Gives its frame, which may be null.
const ast::Frame* bind_spec(Binder& binder, const Scope& scope, const ast::WindowSpec& own, WindowCall& window) {
  const ast::Frame* frame = nullptr;
  const auto& named = scope.select->syntax->windows;
  const ast::WindowSpec* spec = &own;
  for (size_t steps = 0; spec != nullptr && steps <= named.size(); ++steps) {
    if (window.partition_by.empty()) window.partition_by = bind_exprs(binder, scope, spec->partition_by);
    if (window.order_by.empty()) window.order_by = sort_keys(binder, scope, spec->order_by);
    if (frame == nullptr && spec->frame) frame = &*spec->frame;
    if (!spec->base) return frame;
    const auto* base =
        find_or_null(named, [&](const ast::NamedWindow& each) { return each.name.key == spec->base->key; });
    spec = base != nullptr ? &base->spec : nullptr;
  }
  binder.unmodelled(fmt::format("the window {}", own.base->text), own.span);
  return frame;
}

/// A constant number of rows, of groups or of units of the key; or an interval of fixed length, in microseconds.
std::optional<long long> frame_distance(const Binder& binder, const Expr& amount, const WindowCall& window) {
  const Value value = constant_value(amount, binder.dialect).value_or(Value());
  const Type key = window.by_peers && window.order_by.size() == 1 ? window.order_by[0].value->type : Type();
  if (value.kind() == TypeKind::Integer && value.as_integer() >= 0 && (!window.by_peers || is_exact(key.kind)))
    return value.as_integer();
  if (!is_datetime(key.kind) || key.zoned || value.is_null()) return std::nullopt;
  const std::optional<Interval> span = value.kind() == TypeKind::Interval ? value.as_interval()
                                       : value.kind() == TypeKind::Text   ? parse_interval(value.as_text())
                                                                          : std::nullopt;
  constexpr int most_days = 1'000'000;
  if (!span || span->months != 0 || span->days < 0 || span->days > most_days || span->micros < 0 ||
      span->micros > most_days * micros_per_day)
    return std::nullopt;
  return span->days * micros_per_day + span->micros;
}

/// Sets `offset` from a frame bound. False if the bound is not modelled.
bool set_bound(Binder& binder, const Scope& scope, const ast::FrameBound& bound, const WindowCall& window,
               std::optional<long long>& offset) {
  using Bound = ast::FrameBound::Kind;
  offset = std::nullopt;
  if (bound.kind == Bound::CurrentRow) offset = 0;
  if (bound.kind != Bound::Preceding && bound.kind != Bound::Following) return true;
  offset = frame_distance(binder, *bind_expr(binder, scope, *bound.offset), window);
  if (offset && bound.kind == Bound::Preceding) offset = -*offset;
  return offset.has_value();
}

void set_frame(Binder& binder, const Scope& scope, const ast::Frame* frame, WindowCall& window) {
  if (frame == nullptr) {
    const bool whole =
        window.order_by.empty() || (returns_argument(window.kind) && binder.facts.navigation_sees_partition);
    if (!whole) window.frame_end = 0;
    return;
  }
  window.by_peers = frame->unit != ast::Frame::Unit::Rows;
  // A frame of groups is a range of dense ranks.
  if (frame->unit == ast::Frame::Unit::Groups && (frame->start.offset || frame->end.offset)) {
    const WindowCall rank{.kind = Kind::DenseRank,
                          .call = {.name = "dense_rank", .span = window.span},
                          .partition_by = window.partition_by,
                          .order_by = window.order_by,
                          .frame_end = 0,
                          .span = window.span};
    window.order_by = {{add_window(binder, *scope.select, rank)}};
  }
  if (set_bound(binder, scope, frame->start, window, window.frame_start) &&
      set_bound(binder, scope, frame->end, window, window.frame_end) && !frame->has_exclusion) {
    return;
  }
  // Assume the narrowest frame, so that the analysis does not take the value to be constant in its partition.
  window.by_peers = false;
  window.frame_start = window.frame_end = 0;
  window.kind = Kind::Aggregate;
  window.call.function = nullptr;
  binder.unmodelled("this window frame", window.span, true);
}

}  // namespace

ExprPtr bind_aggregate(Binder& binder, const Scope& scope, const ast::Call& call, Span span) {
  SelectState* select = scope.select;
  if (select == nullptr || !select->after_grouping) {
    AggregateCall bound = bind_arguments(binder, scope, call, span);
    binder.invalid(fmt::format("the aggregate {} is not allowed here", bound.name), span, bound.function != nullptr);
    return make_opaque(bound.name, std::move(bound.arguments), false, span);
  }
  select->after_grouping = false;
  const SelectState::Aliases aliases = select->alias_use;
  if (aliases == SelectState::Aliases::BeforeColumns) select->alias_use = SelectState::Aliases::AfterColumns;
  AggregateCall bound = bind_arguments(binder, scope, call, span);
  select->alias_use = aliases;
  select->after_grouping = true;
  ++select->aggregate_reads;
  if (bound.name == "grouping" && bound.arguments.size() == 1 &&
      find_function(binder.dialect, "grouping mark", 0) != nullptr) {
    // See Grouper::mark_groupings().
    const ColumnId mark = add_aggregate(binder, *select, std::move(bound))->as<ColumnRef>()->id;
    binder.result.columns[mark].type = {TypeKind::Integer, 10, 0};
    binder.result.columns[mark].type_known = true;
    return make_coalesce(binder, {binder.read(mark, span), make_constant(binder, Value::integer(1))}, span);
  }
  return add_aggregate(binder, *select, std::move(bound));
}

ExprPtr any_value(Binder& binder, SelectState& select, const ExprPtr& column) {
  return add_aggregate(binder, select,
                       {.function = find_aggregate(default_dialect, "any_value", 1),
                        .name = "any_value",
                        .arguments = {column},
                        .span = column->span});
}

ExprPtr bind_window(Binder& binder, const Scope& scope, const ast::Call& call, Span span) {
  if (scope.select == nullptr || !scope.select->after_grouping) {
    binder.invalid("a window function is not allowed here", span);
    return make_opaque(function_name(call), {}, false, span);
  }
  WindowCall window{.kind = window_kind(function_name(call)),
                    .call = bind_arguments(binder, scope, call, span),
                    .ignore_nulls = call.ignore_nulls,
                    .span = call.over->span};
  std::vector<ExprPtr>& arguments = window.call.arguments;
  const size_t fewest = window.kind == Kind::NthValue ? 2 : 1;
  if ((returns_argument(window.kind) || window.kind == Kind::Ntile) && arguments.size() < fewest) {
    binder.invalid(fmt::format("{} needs more arguments", window.call.name), span);
    window.kind = Kind::Aggregate;
  }
  if (window.kind != Kind::Aggregate) window.call.function = nullptr;
  if (returns_argument(window.kind)) {
    const size_t most = window.kind == Kind::Lag || window.kind == Kind::Lead ? 3 : fewest;
    const auto* flag = arguments.size() == most + 1 ? arguments.back()->as<Constant>() : nullptr;
    if (flag != nullptr && flag->value.kind() == TypeKind::Boolean) {
      // Spark's spelling of IGNORE NULLS.
      window.ignore_nulls = window.ignore_nulls || flag->value.as_boolean();
      arguments.pop_back();
    }
    // Any other argument, such as FROM LAST, makes it a function that is not modelled.
    if (arguments.size() > most) window.kind = Kind::Aggregate;
  }
  if ((window.kind == Kind::Lag || window.kind == Kind::Lead) && arguments.size() == 3) {
    unify(binder, std::array{&arguments.front(), &arguments.back()}, Purpose::Combine);
  }
  set_frame(binder, scope, bind_spec(binder, scope, *call.over, window), window);
  return add_window(binder, *scope.select, std::move(window));
}

ExprPtr add_window(Binder& binder, SelectState& select, WindowCall call) {
  const Span span = call.call.span;
  ColumnId id = 0;
  if (call.kind == Kind::Aggregate) {
    id = result_column(binder, call.call);
  } else if (returns_argument(call.kind)) {
    id = binder.add_column(*call.call.arguments.front(), {}, {}, span);
  } else {
    const bool fraction = call.kind == Kind::PercentRank || call.kind == Kind::CumeDist;
    const Type type = default_type(binder.dialect, fraction ? TypeKind::Float : TypeKind::Integer);
    id = binder.add_column(Column{.type = type, .type_known = true, .span = span});
  }
  ++select.aggregate_reads;
  select.window_columns.push_back(id);
  select.windows.push_back(std::move(call));
  return binder.read(id, span);
}

}  // namespace mergelint::plan
