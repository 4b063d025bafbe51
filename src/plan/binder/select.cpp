#include <algorithm>
#include <utility>

#include "plan/binder/binder.hpp"
#include "plan/walk.hpp"

namespace mergelint::plan {
namespace {

using Aliases = SelectState::Aliases;

bool has_limit(const ast::Limit& limit) { return limit.count || limit.offset; }

RelPtr sorted(Binder& binder, RelPtr input, std::vector<SortKey> keys, const ast::Query& query) {
  const ast::Limit& limit = query.limit;
  const Scope constants;
  Sort sort{.keys = std::move(keys), .with_ties = limit.with_ties};
  if (limit.count) sort.limit = bind_expr(binder, constants, *limit.count);
  if (limit.offset) sort.offset = bind_expr(binder, constants, *limit.offset);
  for (const ExprPtr& amount : {sort.limit, sort.offset}) {
    if (amount) expect_kind(binder, *amount, TypeKind::Integer, Inference::Strength::Strong);
  }
  if (limit.percent) {
    binder.unmodelled("a limit in percent", limit.count->span, true);
    sort.limit = nullptr;
  }
  const Span span = limit.count ? limit.count->span : query.order_by.empty() ? Span{} : query.order_by[0].value->span;
  std::vector<ColumnId> columns = input->columns;
  sort.input = std::move(input);
  return make_rel(std::move(sort), std::move(columns), span);
}

ExprPtr order_value(Binder& binder, const Scope& scope, const Items& items, const ast::Expr& expr) {
  if (ExprPtr item = item_by_ordinal(binder, items, expr)) return item;
  if (const auto* reference = expr.as<ast::Reference>(); reference != nullptr && reference->parts.size() == 1) {
    for (const Item& item : items.list) {
      if (item.key == reference->parts.front().key) return item.value;
    }
  }
  return bind_expr(binder, scope, expr);
}

std::vector<SortKey> order_keys(Binder& binder, const Scope& scope, const Items& items, const ast::Query& query) {
  std::vector<SortKey> keys;
  for (const ast::OrderItem& order : query.order_by) {
    const auto* reference = order.value->as<ast::Reference>();
    if (reference != nullptr && reference->parts.back().key == "all" && !reference->parts.back().quoted) {
      for (const Item& item : items.list) keys.push_back(sort_key(binder, order, item.value));
    } else {
      keys.push_back(sort_key(binder, order, order_value(binder, scope, items, *order.value)));
    }
  }
  return keys;
}

class SelectBinder {
 public:
  SelectBinder(Binder& binder, const Scope* outer, const ast::Query& query, const ast::Select& syntax)
      : binder_(binder), query_(query), syntax_(syntax), scope_(outer), state_{.syntax = &syntax} {}

  Bound bind() {
    rel_ = syntax_.from ? bind_relation(binder_, scope_, nullptr, *syntax_.from) : make_rel(Values{{{}}}, {}, {});
    if (!syntax_.unmodelled.empty()) binder_.unmodelled(syntax_.unmodelled, query_.span);
    scope_.select = &state_;
    bind_clauses();
    if (syntax_.group_by || having_ || !state_.aggregates.empty()) group();
    rel_ = make_filter(std::move(rel_), having_);
    add_windows();
    rel_ = make_filter(std::move(rel_), qualify_);
    const bool limited = keep_first_rows();
    add_expansions();
    binder_.last_guess = nullptr;
    return output(limited);
  }

 private:
  void enter(bool aliases_visible, bool after_grouping, bool aliases_first = false) {
    const Aliases visible = aliases_first ? Aliases::BeforeColumns : Aliases::AfterColumns;
    state_.alias_use = aliases_visible ? visible : Aliases::Hidden;
    state_.after_grouping = after_grouping;
  }

  void bind_clauses() {
    const BindingFacts& facts = binder_.facts;
    enter(facts.aliases_in_items, true);
    bind_items(binder_, scope_, syntax_.items, state_.items);
    if (facts.functions_may_return_rows && !syntax_.group_by) allow_for_unknown_functions();
    enter(facts.aliases_in_where, false);
    rel_ = make_filter(rel_, bind_condition(binder_, scope_, syntax_.where));
    enter(facts.aliases_in_grouping, true, facts.grouping_prefers_aliases);
    having_ = bind_condition(binder_, scope_, syntax_.having);
    enter(true, true, facts.grouping_prefers_aliases);
    qualify_ = bind_condition(binder_, scope_, syntax_.qualify);
    order_ = order_keys(binder_, scope_, state_.items, query_);
    for (const ast::ExprPtr& value : syntax_.distinct_on) {
      distinct_on_.push_back(order_value(binder_, scope_, state_.items, *value));
    }
  }

  void allow_for_unknown_functions() {
    const auto is_unknown_call = [](const ExprPtr& value) {
      const auto* opaque = value->as<Opaque>();
      return opaque != nullptr && !opaque->deterministic && value->span.text().ends_with(')');
    };
    for (const Item& item : state_.items.list) {
      if (!state_.aggregates.empty() || !state_.expansions.empty() || !is_unknown_call(item.value)) continue;
      state_.expansions.push_back(read_unmodelled(binder_, "a function that may return several rows", item.span).rel);
    }
  }

  void group() {
    std::vector<ExprPtr*> exprs{&having_, &qualify_};
    exprs.reserve(exprs.size() + state_.items.list.size());
    for (Item& item : state_.items.list) exprs.push_back(&item.value);
    for (SortKey& key : order_) exprs.push_back(&key.value);
    for (ExprPtr& value : distinct_on_) exprs.push_back(&value);
    enter(binder_.facts.aliases_in_grouping, false, binder_.facts.grouping_prefers_aliases);
    rel_ = bind_grouping(binder_, scope_, rel_, exprs);
    if (!state_.expansions.empty()) binder_.unmodelled("a set-returning function in a grouped SELECT", query_.span);
  }

  /// Adds a Window node for the window calls that were bound since this was last called.
  void add_windows() {
    if (state_.windows.empty()) return;
    const Span span = state_.windows.front().call.span;
    for (size_t i = 0; i < state_.windows.size(); ++i) {
      const auto kind = state_.windows[i].kind;
      if (kind == WindowCall::Kind::RowNumber || kind == WindowCall::Kind::Rank ||
          kind == WindowCall::Kind::DenseRank) {
        rankings_.push_back(state_.window_columns[i]);
      }
    }
    // A call that is ordered by another's result needs a node of its own.
    for (size_t next = 0; next < state_.windows.size();) {
      Window node{rel_};
      std::vector<ColumnId> columns = rel_->columns;
      const auto is_new = [&](const SortKey& key) {
        return !node.calls.empty() && key.value->as<ColumnRef>() != nullptr &&
               key.value->as<ColumnRef>()->id == columns.back();
      };
      for (; next < state_.windows.size() && std::ranges::none_of(state_.windows[next].order_by, is_new); ++next) {
        node.calls.push_back(std::move(state_.windows[next]));
        columns.push_back(state_.window_columns[next]);
      }
      rel_ = make_rel(std::move(node), std::move(columns), span);
    }
    state_.windows.clear();
    state_.window_columns.clear();
  }

  void keep_rank_one(const ExprPtr& rank) {
    const ExprPtr one = make_constant(binder_, Value::integer(1));
    rel_ = make_filter(rel_, make_compare(binder_, CompareOp::Equal, rank, one, rank->span));
  }

  /// Turns DISTINCT ON, or LIMIT 1 WITH TIES over a ranking, into a window filter. True if that applies the limit.
  bool keep_first_rows() {
    if (!distinct_on_.empty()) {
      const ExprPtr rank = add_window(binder_, state_,
                                      {.kind = WindowCall::Kind::RowNumber,
                                       .call = {.name = "row_number", .span = *syntax_.distinct},
                                       .partition_by = distinct_on_,
                                       .order_by = order_,
                                       .span = *syntax_.distinct});
      add_windows();
      keep_rank_one(rank);
    }
    const ast::Limit& limit = query_.limit;
    const auto* count = limit.count ? limit.count->as<ast::Literal>() : nullptr;
    if (!limit.with_ties || limit.offset || limit.percent || count == nullptr || count->text != "1") return false;
    const auto* ref = order_.size() == 1 && !order_[0].descending ? order_[0].value->as<ColumnRef>() : nullptr;
    if (ref == nullptr || qualify_ || std::ranges::find(rankings_, ref->id) == rankings_.end()) {
      return false;
    }
    keep_rank_one(order_[0].value);
    order_.clear();
    return true;
  }

  void add_expansions() {
    if (state_.expansions.empty()) return;
    if (state_.expansions.size() > 1) binder_.unmodelled("a SELECT with several set-returning functions", query_.span);
    Join join{.first = rel_};
    std::vector<ColumnId> columns = rel_->columns;
    for (const RelPtr& rows : state_.expansions) {
      join.steps.push_back({.kind = Join::Kind::Inner, .right = rows, .lateral = true, .span = rows->span});
      columns.insert(columns.end(), rows->columns.begin(), rows->columns.end());
    }
    rel_ = make_rel(std::move(join), std::move(columns), state_.expansions.front()->span);
  }

  Bound output(bool limited) {
    Items& items = state_.items;
    Bound bound{.star_sources = std::move(items.star_sources), .placed = items.placed.value_or(items.list.size())};
    Project selected{rel_};
    std::vector<ColumnId> columns;
    selected.values.reserve(items.list.size());
    columns.reserve(items.list.size());
    bound.columns.reserve(items.list.size());
    for (Item& item : items.list) {
      columns.push_back(binder_.add_column(*item.value, item.name, item.key, item.span));
      selected.values.push_back(std::move(item.value));
      bound.columns.emplace_back(std::move(item.name), std::move(item.key), columns.back(), item.guessed);
    }
    for (SortKey& key : order_)
      key.value = binder_.read(projected(binder_, selected, columns, key.value), key.value->span);
    rel_ = make_rel(std::move(selected), columns, query_.span);
    const bool distinct = syntax_.distinct && distinct_on_.empty();
    if (distinct) rel_ = make_rel(Distinct{rel_}, columns, *syntax_.distinct);
    if (!order_.empty() || (has_limit(query_.limit) && !limited)) rel_ = sorted(binder_, rel_, order_, query_);
    bound.rel = rel_;
    if (columns.size() == bound.columns.size()) return bound;
    // Drop the columns that only ORDER BY reads.
    project(binder_, bound, binder_.read_all(bound.column_ids()), query_.span);
    if (distinct) bound.rel = make_rel(Distinct{bound.rel}, bound.rel->columns, *syntax_.distinct);
    return bound;
  }

  Binder& binder_;
  const ast::Query& query_;
  const ast::Select& syntax_;
  Scope scope_;
  SelectState state_;
  RelPtr rel_;
  ExprPtr having_;
  ExprPtr qualify_;
  std::vector<SortKey> order_;
  std::vector<ExprPtr> distinct_on_;
  std::vector<ColumnId> rankings_;
};

}  // namespace

Bound bind_select(Binder& binder, const Scope* outer, const ast::Query& query, const ast::Select& select) {
  return SelectBinder(binder, outer, query, select).bind();
}

ColumnId projected(Binder& binder, Project& project, std::vector<ColumnId>& columns, const ExprPtr& value) {
  for (size_t i = 0; i < columns.size(); ++i) {
    if (same_expr(*project.values[i], *value)) return columns[i];
  }
  project.values.push_back(value);
  return columns.emplace_back(binder.add_column(*value));
}

Bound bind_ordering(Binder& binder, const Scope* outer, const ast::Query& query, Bound input) {
  if (query.order_by.empty() && !has_limit(query.limit)) return input;
  Scope scope(outer);
  scope.ranges.push_back(make_range(Bound(input), {}));
  Items items;
  if (!input.is_fully_placed()) items.placed = input.placed;
  for (const Visible& column : input.columns) items.list.push_back({binder.read(column.id), column.name, column.key});
  input.rel = sorted(binder, input.rel, order_keys(binder, scope, items, query), query);
  return input;
}

}  // namespace mergelint::plan
