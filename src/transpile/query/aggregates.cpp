// Aggregates, windows and the order of NULLs.

#include <algorithm>

#include "dialect/binding.hpp"
#include "dialect/function_facts.hpp"
#include "dialect/semantics.hpp"
#include "dialect/word_list.hpp"
#include "text/ascii.hpp"
#include "text/ranges.hpp"
#include "transpile/functions/calls.hpp"
#include "value/aggregate.hpp"
#include "value/functions/families.hpp"

namespace mergelint::transpile {
namespace {

std::vector<ast::OrderItem> order_by(Writer& writer, std::span<const plan::SortKey> order) {
  std::vector<ast::OrderItem> keys;
  for (const plan::SortKey& key : order)
    std::ranges::move(write_sort_key(writer, value(writer, *key.value), key), std::back_inserter(keys));
  return keys;
}

ast::Call call_of(std::string_view name, const std::vector<Sql>& arguments, const ast::WindowSpec* over) {
  ast::Call node = *function_call(name, arguments).as<ast::Call>();
  if (over != nullptr) node.over = *over;
  return node;
}

class AggregateWriter {
 public:
  AggregateWriter(Writer& writer, const plan::AggregateCall& node, const Type& result, const ast::WindowSpec* over)
      : writer_(writer), node_(node), result_(result), over_(over), filter_(condition(writer, node.filter)) {}

  Sql write() {
    if (node_.function == nullptr || functions::is_statistic(*node_.function)) {
      if (node_.distinct || node_.filter || !node_.order_by.empty())
        refuse(node_.span, "this aggregate is not translated");
      Sql unknown =
          write_unknown(writer_, node_.name, node_.arguments, node_.span.text().ends_with(')') ? node_.span : Span{});
      if (over_ == nullptr) return unknown;
      if (unknown.as<ast::Call>() == nullptr) writer_.lacks(node_.span, "such function over a window");
      std::get<ast::Call>(unknown.tree->node).over = *over_;
      return unknown;
    }
    if (!writer_.keeps_engine()) require_form();
    const std::string_view name = node_.function->name;
    if (node_.function->is(Agg::Count) && node_.arguments.size() <= 1)
      return node_.arguments.empty() ? count_where({}) : fold("COUNT", counted());
    if (node_.function->is(Agg::CountIf)) {
      if (node_.distinct) refuse(node_.span, "this aggregate is not translated");
      return count_where(condition(writer_, node_.arguments.front()));
    }
    if (node_.function->is(Agg::Sum)) return sum();
    if (node_.function->is(Agg::Avg)) return average();
    const bool of_booleans = !node_.arguments.empty() && node_.arguments.front()->type.kind == TypeKind::Boolean;
    if (node_.function->is(Agg::BoolAnd, Agg::BoolOr)) return fold_booleans(node_.function->is(Agg::BoolOr));
    if (node_.function->is(Agg::Min, Agg::Max))
      return of_booleans ? fold_booleans(node_.function->is(Agg::Max)) : extreme(to_upper(name));
    if (node_.function->is(Agg::Listagg, Agg::ListaggOrEmpty, Agg::ListaggWithCommas)) return list();
    if (node_.function->is(Agg::MaxBy, Agg::MinBy, Agg::ArgMax, Agg::ArgMin) && own_name(name).empty())
      return best_by();
    if (node_.function->is(Agg::AnyValue) && (over_ == nullptr || writer_.from == writer_.to)) {
      // Any value will do, and the least is one.
      const bool may_pick_null =
          function_facts(writer_.to).any_value_takes_nulls && !function_facts(writer_.from).any_value_takes_nulls;
      if (own_name("any_value").empty() || semantics(writer_.to).numeric_booleans || may_pick_null)
        return of_booleans ? fold_booleans(false) : extreme("MIN");
    }
    const std::string own = own_name(name);
    if (own.empty() || !node_.order_by.empty() || result_.kind == TypeKind::Variant ||
        (node_.filter && !writer_.offers(Construct::AggregateFilter))) {
      refuse(node_.span, "no way is known to compute {} on {}", to_upper(node_.name), writer_.to);
    }
    return build::expr(aggregate(own, values(writer_, node_.arguments)));
  }

 private:
  /// The executor runs all of these on any engine, so no check would find that one rejects them.
  void require_form() const {
    const FunctionFacts& engine = function_facts(writer_.to);
    if (over_ != nullptr && node_.distinct && !engine.distinct_windows)
      writer_.lacks(node_.span, "DISTINCT over a window");
    if (over_ != nullptr && !node_.order_by.empty() && !engine.ordered_windows)
      writer_.lacks(node_.span, "ordered aggregate over a window");
    if (node_.function->is(Agg::Count) && node_.arguments.size() > 1 && !engine.counts_several)
      writer_.lacks(node_.span, "COUNT of several values");
  }

  /// MIN or MAX. Where any value will do, the order does not matter.
  Sql extreme(std::string_view name) {
    const Type& type = node_.arguments.front()->type;
    if (type.name != "uuid" || writer_.keeps_engine()) return fold(name, argument());
    if (!node_.function->is(Agg::AnyValue) && !function_facts(writer_.from).orders_uuids) writer_.give_up(node_.span);
    if (function_facts(writer_.to).orders_uuids) return fold(name, argument());
    return cast_to(writer_, fold(name, cast_to(writer_, argument(), text_type, node_.span)), type, node_.span);
  }

  Sql argument() { return value(writer_, *node_.arguments.front()); }

  Sql counted() {
    return node_.distinct ? comparable(writer_, argument(), node_.arguments.front()->type, node_.span) : argument();
  }

  /// MAX_BY and MIN_BY. DuckDB's own pass over a row whose value is NULL.
  Sql best_by() {
    const std::string_view meaning = node_.function->is(Agg::MaxBy, Agg::ArgMax) ? "max_by" : "min_by";
    if (node_.arguments.size() != 2 || node_.distinct) refuse(node_.span, "this aggregate is not translated");
    const Sql item = argument();
    const Sql key = value(writer_, *node_.arguments[1]);
    const Sql counts = both(filter_, node_.function->is(Agg::ArgMax, Agg::ArgMin) ? is_null(item, true) : Sql{});
    const std::string own = own_name(meaning);
    if (own.empty() && over_ != nullptr) writer_.lacks(node_.span, "such function over a window");
    if (own.empty()) return call(writer_, meaning, {item, key, both(counts, is_null(key, true))}, node_.span);
    return build::expr(call_of(own, {item, counts.empty() ? key : when(counts, key)}, over_));
  }

  std::string own_name(std::string_view meaning) const { return to_upper(aggregate_name(writer_.to, meaning)); }

  /// Where a filter cannot be written, the first argument is NULL in the rows that it leaves out.
  ast::Call aggregate(std::string_view name, std::vector<Sql> arguments) const {
    const bool has_filter = writer_.offers(Construct::AggregateFilter);
    if (!filter_.empty() && !has_filter) arguments.front() = when(filter_, arguments.front());
    ast::Call node = call_of(name, arguments, over_);
    node.distinct = node_.distinct;
    if (has_filter) node.filter = filter_.tree;
    return node;
  }

  Sql fold(std::string_view name, const Sql& sql) const { return build::expr(aggregate(name, {sql})); }

  Sql count_where(const Sql& test) {
    filter_ = both(filter_, test);
    return fold("COUNT", {filter_.empty() || writer_.offers(Construct::AggregateFilter) ? "*" : "1"});
  }

  Sql sum() {
    const plan::Expr& summed = *node_.arguments.front();
    const Sql total = fold("SUM", as_number(writer_, summed));
    const Type given = node_.function->result_type({&summed.type, 1}, writer_.to);
    // A sum that became a decimal would no longer divide as an integer.
    const bool was_widened = result_.kind == TypeKind::Integer && given.kind == TypeKind::Decimal &&
                             semantics(writer_.from).integer_division == IntegerDivision::Truncates;
    return was_widened ? cast_to(writer_, total, result_, node_.span) : total;
  }

  Sql average() {
    const plan::Expr& averaged = *node_.arguments.front();
    const Sql sql = as_number(writer_, averaged);
    const Type given = node_.function->result_type({&averaged.type, 1}, writer_.to);
    if (result_.kind == TypeKind::Float)
      return fold("AVG", given.kind == TypeKind::Float ? sql : cast_to(writer_, sql, result_, node_.span));
    if (result_.kind == TypeKind::Decimal && semantics(writer_.to).unbounded_decimals) {
      // The mean of large numbers would keep no more places than they have.
      const bool is_wide = result_.scale > 0 && averaged.type.precision > 10;
      const Sql mean =
          fold("AVG", is_wide ? cast_to(writer_, sql, {TypeKind::Decimal, 38, result_.scale}, node_.span) : sql);
      return result_.scale < 0 ? mean : function_call("ROUND", {mean, std::to_string(result_.scale)});
    }
    Sql total = fold("SUM", sql);
    if (result_.kind == TypeKind::Integer) total = cast_to(writer_, total, wide_integer, node_.span);
    return divide({writer_, node_.span}, {total, averaged.type}, {fold("COUNT", sql), wide_integer}, result_);
  }

  Sql fold_booleans(bool any) {
    const std::string name = own_name(any ? "bool_or" : "bool_and");
    if (!name.empty()) return fold(name, argument());
    return fold(any ? "MAX" : "MIN", cast_to(writer_, argument(), count_type, node_.span));
  }

  Sql list() {
    if (node_.arguments.size() > 1 && !writer_.keeps_engine() && writer_.constant(*node_.arguments[1]).is_null() &&
        (function_facts(writer_.from).any_separator || function_facts(writer_.to).any_separator))
      refuse(node_.span, "a separator must be a constant to be translated");
    const Sql separator = node_.arguments.size() > 1 ? as_text(writer_, *node_.arguments[1])
                                                     : Sql{node_.function->is(Agg::ListaggWithCommas) ? "','" : "''"};
    ast::Call node = aggregate(phrase(writer_.to, "listagg"), {as_text(writer_, *node_.arguments.front()), separator});
    node.order_by = order_by(writer_, node_.order_by);
    const auto is_listed_value = [&](const ast::OrderItem& key) {
      return writer_.same(key.value, node.arguments.front().value);
    };
    if (node_.distinct && !writer_.keeps_engine() && !std::ranges::all_of(node.order_by, is_listed_value))
      writer_.lacks(node_.span, "way to order distinct texts by other values");
    // Trino insists on an order, and any will do.
    if (node.order_by.empty() && semantics(writer_.to).coercion == Coercion::Strict && !node_.distinct && !node_.filter)
      node.order_by.push_back({node.arguments.front().value});
    Sql all = build::expr(std::move(node));
    const Aggregate* own = find_aggregate(writer_.to, "listagg", 2);
    const bool gives_empty = own != nullptr && own->never_null;
    if (gives_empty == node_.function->never_null) return all;
    if (!gives_empty) return or_empty(all);
    return when(infix(fold("COUNT", argument()), ">", "0"), all);
  }

  Writer& writer_;
  const plan::AggregateCall& node_;
  const Type& result_;
  const ast::WindowSpec* over_;
  Sql filter_;
};

ast::FrameBound bound_of(std::optional<long long> offset, bool is_start) {
  using enum ast::FrameBound::Kind;
  if (!offset) return {is_start ? UnboundedPreceding : UnboundedFollowing};
  if (*offset == 0) return {CurrentRow};
  return {*offset < 0 ? Preceding : Following, build::number(std::abs(*offset))};
}

/// Whether the default of LAG or LEAD may have a fraction or a time that the value's own type lacks.
bool has_finer_default(const plan::AggregateCall& call, const Type& result) {
  if (call.arguments.size() != 3) return false;
  const auto* widened = call.arguments.front()->as<plan::Cast>();
  const Type& own = (widened != nullptr && widened->implicit ? widened->operand : call.arguments.front())->type;
  const Type& fallback = call.arguments.back()->type;
  if (own.kind == TypeKind::Date) return result.kind == TypeKind::Timestamp;
  return is_exact(own.kind) && own.scale >= 0 && is_numeric(fallback.kind) && is_numeric(result.kind) &&
         (fallback.scale < 0 || fallback.scale > own.scale);
}

/// Nullopt where the engine's default frame is the same.
std::optional<ast::Frame> frame_of(const Writer& writer, const plan::WindowCall& node) {
  const bool navigates = node.kind == plan::WindowCall::Kind::FirstValue ||
                         node.kind == plan::WindowCall::Kind::LastValue ||
                         node.kind == plan::WindowCall::Kind::NthValue;
  if (!navigates && node.kind != plan::WindowCall::Kind::Aggregate) return {};
  if (node.by_peers && (node.frame_start.value_or(0) != 0 || node.frame_end.value_or(0) != 0))
    refuse(node.span, "this window frame is not translated");
  const bool is_unbounded = !node.frame_start && !node.frame_end;
  const bool is_running = node.by_peers && !node.frame_start && node.frame_end == 0;
  const bool default_is_whole =
      node.order_by.empty() || (navigates && binding_facts(writer.to).navigation_sees_partition);
  if (default_is_whole ? is_unbounded : is_running) return {};
  return ast::Frame{node.by_peers && !is_unbounded ? ast::Frame::Unit::Range : ast::Frame::Unit::Rows,
                    bound_of(node.frame_start, true), bound_of(node.frame_end, false)};
}

}  // namespace

std::vector<ast::OrderItem> write_sort_key(const Writer& writer, const Sql& key, const plan::SortKey& order) {
  if (order.value->as<plan::Constant>() != nullptr || key.is_null()) return {};
  const ast::OrderItem item{comparable(writer, key, order.value->type, order.value->span).tree, order.descending};
  if (order.nulls_first == nulls_sort_first(writer.to, order.descending)) return {item};
  if (writer.offers(Construct::NullsOrder)) return {{item.value, item.descending, order.nulls_first}};
  return {{when(is_null(key, !order.nulls_first), "0", "1").tree}, item};
}

Sql write_aggregate(Writer& writer, const plan::AggregateCall& node, const Type& result, const ast::WindowSpec* over) {
  return AggregateWriter(writer, node, result, over).write();
}

Sql write_window(Writer& writer, const plan::WindowCall& node, const Type& result) {
  ast::WindowSpec over;
  for (const plan::ExprPtr& key : node.partition_by) {
    if (key->as<plan::Constant>() == nullptr)
      over.partition_by.push_back(comparable(writer, value(writer, *key), key->type, key->span).tree);
  }
  over.order_by = order_by(writer, node.order_by);
  over.frame = frame_of(writer, node);
  const std::string any_order = phrase(writer.to, "any order");
  if (over.order_by.empty() && (node.kind != plan::WindowCall::Kind::Aggregate || over.frame) && !any_order.empty())
    over.order_by.push_back({build::verbatim(any_order)});
  if (node.kind == plan::WindowCall::Kind::Aggregate) return write_aggregate(writer, node.call, result, &over);

  std::vector<Sql> arguments;
  for (const plan::ExprPtr& argument : node.call.arguments) {
    const bool counts = node.kind == plan::WindowCall::Kind::Ntile || arguments.size() == 1;
    arguments.push_back(counts ? as_count(writer, *argument) : value(writer, *argument));
  }
  if (!writer.keeps_engine() && has_finer_default(node.call, result)) {
    // The plan has their common type, and so is no model of an engine that rounds the default.
    if (function_facts(writer.from).default_takes_type) writer.give_up(node.call.span);
    arguments.front() = cast_to(writer, arguments.front(), result, node.call.span);
  }
  if (node.ignore_nulls && !has_form(writer.to, "ignore nulls", 2)) writer.lacks(node.call.span, "IGNORE NULLS");
  ast::Call written = call_of(to_upper(node.call.name), arguments, &over);
  written.ignore_nulls = node.ignore_nulls;
  return build::expr(std::move(written));
}

}  // namespace mergelint::transpile
