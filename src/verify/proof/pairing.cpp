#include "verify/proof/pairing.hpp"

#include <algorithm>

#include "plan/walk.hpp"
#include "text/error.hpp"
#include "text/overloaded.hpp"
#include "text/ranges.hpp"
#include "value/aggregate.hpp"
#include "verify/inputs/constraints.hpp"

namespace mergelint::verify {
namespace {

constexpr size_t most_keys = 4;
/// Subqueries whose texts differ are tried against this many others.
constexpr size_t most_subquery_trials = 20;

std::vector<Term> terms_of(const Encoder& side, std::span<const plan::ColumnId> columns) {
  return transformed(columns, [&](plan::ColumnId id) { return side.column(id); });
}

/// Whether the two give the same rows for the same outer values, as far as that shows without the solver.
bool are_one_subquery(PairingState& state, Both<const plan::Statement*> statements,
                      Both<const plan::Subquery*> queries) {
  Claims claims;
  const size_t guides = state.theory.guides.size();
  try {
    Pairer pairer(state, claims, *statements[0], *statements[1]);
    pairer.bind_any(queries[0]->correlated, queries[1]->correlated);
    pairer.pair_whole(queries[0]->query, queries[1]->query);
  } catch (const SqlError& error) {
    if (error.code == ErrorCode::Limit) throw;
    claims.differences.push_back(Formula::yes);
  }
  state.theory.guides.resize(guides);
  return claims.differences.empty();
}

}  // namespace

void need_alike(bool are_alike) {
  if (!are_alike) throw SqlError(ErrorCode::Unsupported, "their plans have other shapes");
}

std::string name_subquery(PairingState& state, const plan::Statement& statement, const plan::Subquery& subquery) {
  if (const auto known = state.subquery_names.find(&subquery); known != state.subquery_names.end())
    return known->second;
  const auto others = state.distinct_subqueries;
  for (const auto& [owner, other] : others) {
    const bool is_likely =
        others.size() <= most_subquery_trials || other->query->span.text() == subquery.query->span.text();
    if (is_likely && are_one_subquery(state, {owner, &statement}, {other, &subquery}))
      return state.subquery_names[&subquery] = state.subquery_names.at(other);
  }
  state.distinct_subqueries.emplace_back(&statement, &subquery);
  return state.subquery_names[&subquery] = std::to_string(++state.theory.places);
}

void Pairer::next_place() {
  ++theory_.places;
  for (Encoder& side : sides) side.enter(theory_.places);
}

void Pairer::claim(Node difference, Node given) {
  const Node both = f_.all({difference, given});
  if (both != Formula::no) claims_.differences.push_back(both);
}

void Pairer::note_edit(const plan::ExprPtr& a, const plan::ExprPtr& b) {
  if (a && b && a->span && b->span && a->span.text() != b->span.text()) claims_.edits.push_back({a->span, b->span});
}

void Pairer::agree(const plan::ExprPtr& a, const plan::ExprPtr& b, Node given) {
  need_alike(!a == !b);
  if (!a) return;
  note_edit(a, b);
  const Both<Term> terms{sides[0].term(a), sides[1].term(b)};
  for (const size_t side : {0U, 1U}) sides[side].offer(terms[side]);
  claim(theory_.differ(terms[0], terms[1]), given);
}

void Pairer::agree(const Exprs& a, const Exprs& b, Node given) {
  for_each_pair(a, b, [&](const plan::ExprPtr& x, const plan::ExprPtr& y) { agree(x, y, given); });
}

void Pairer::agree(const std::vector<plan::SortKey>& a, const std::vector<plan::SortKey>& b, Node given) {
  for_each_pair(a, b, [&](const plan::SortKey& x, const plan::SortKey& y) {
    need_alike(x.descending == y.descending && x.nulls_first == y.nulls_first);
    agree(x.value, y.value, given);
  });
}

void Pairer::agree(const plan::AggregateCall& a, const plan::AggregateCall& b, Node given) {
  need_alike(a.function == b.function && (a.function || a.name == b.name) && a.distinct == b.distinct);
  agree_as_tests(a.filter, b.filter, given);
  agree(a.arguments, b.arguments, given);
  agree(a.order_by, b.order_by, given);
}

/// `right` is set for the condition of a join. Gives when they hold.
Node Pairer::agree_as_tests(const plan::ExprPtr& a, const plan::ExprPtr& b, Node given, Both<const plan::Rel*> right) {
  note_edit(a, b);
  const Test first = right[0] ? sides[0].join_test(a, right[0]->columns) : sides[0].test(a);
  const Test second = right[1] ? sides[1].join_test(b, right[1]->columns) : sides[1].test(b);
  claim(f_.any({f_.unequal(first.holds, second.holds), theory_.differ(first.fails, second.fails)}), given);
  return state_.is_literal ? Formula::yes : first.holds;
}

std::vector<Term> Pairer::bind_any(Columns a, Columns b) {
  for_each_pair(a, b, [&](plan::ColumnId x, plan::ColumnId y) {
    need_alike(sides[0].type_of_column(x) == sides[1].type_of_column(y));
    const Term value = theory_.input(sides[0].type_of_column(x));
    sides[0].bind(x, value);
    sides[1].bind(y, value);
  });
  return terms_of(sides[0], a);
}

void Pairer::pad(Both<Columns> columns, Node absent) {
  for (const size_t side : {0U, 1U}) {
    for (const plan::ColumnId id : columns[side]) {
      const Term& own = sides[side].column(id);
      sides[side].offer(own);
      Term padded{.type = own.type, .null = f_.any({own.null, absent}), .value = own.value, .identity = own.identity};
      theory_.add(padded.fails, own.fails, f_.negation(absent));
      sides[side].bind(id, std::move(padded));
    }
  }
}

void Pairer::settle(PairedRows& rows) {
  claim(f_.any({f_.unequal(rows.kept[0], rows.kept[1]), theory_.differ(rows.fails[0], rows.fails[1])}));
  rows.kept[1] = rows.kept[0];
  rows.fails = {};
}

PairedRows Pairer::pair_inputs(const plan::RelPtr& a, const plan::RelPtr& b) {
  PairedRows rows = pair(a, b);
  settle(rows);
  next_place();
  return rows;
}

PairedRows Pairer::pair_whole(const plan::RelPtr& a, const plan::RelPtr& b) {
  PairedRows rows = pair_inputs(a, b);
  for_each_pair(a->columns, b->columns, [&](plan::ColumnId x, plan::ColumnId y) {
    sides[0].offer(sides[0].column(x));
    sides[1].offer(sides[1].column(y));
    claim(theory_.differ(sides[0].column(x), sides[1].column(y)), rows.kept[0]);
  });
  return rows;
}

/// The input of a node that needs no counterpart on the other side; else null.
plan::RelPtr Pairer::row_wise_input(const plan::Rel& rel) const {
  if (state_.is_literal) return nullptr;
  // The readers of one definition may all see one choice among ties, which copies of it need not.
  if (const auto* shared = rel.as<plan::Shared>())
    return state_.readers.at(shared->definition.get()) == 1 ? shared->definition->query : nullptr;
  if (!rel.as<plan::Filter>() && !rel.as<plan::Project>()) return nullptr;
  bool is_bound = false;
  plan::for_each_expr(rel, [&](const plan::ExprPtr& expr) { is_bound = is_bound || depends_on_place(*expr); });
  if (is_bound) return nullptr;
  return rel.as<plan::Filter>() ? rel.as<plan::Filter>()->input : rel.as<plan::Project>()->input;
}

void Pairer::keep(size_t side, const Test& test, PairedRows& rows) {
  // An engine may apply filters in any order.
  theory_.add(rows.fails[side], {test.fails.may, f_.all({rows.kept[side], test.fails.must})});
  rows.kept[side] = f_.all({rows.kept[side], test.holds});
}

void Pairer::apply(size_t side, const plan::Rel& rel, PairedRows& rows) {
  Encoder& own = sides[side];
  if (const auto* filter = rel.as<plan::Filter>()) return keep(side, own.test(filter->condition), rows);
  const auto* project = rel.as<plan::Project>();
  for (size_t i = 0; i < rel.columns.size(); ++i) {
    const Term value =
        project ? own.term(project->values[i]) : own.column(rel.as<plan::Shared>()->definition->query->columns[i]);
    // Whether a column that nothing reads is computed is up to the engine.
    theory_.add(rows.fails[side], {.may = value.fails.may}, rows.kept[side]);
    own.bind(rel.columns[i], value);
  }
}

PairedRows Pairer::pair(const plan::RelPtr& a, const plan::RelPtr& b) {
  need_alike(!a == !b);
  if (!a) return {};
  for (const size_t side : {0U, 1U}) {
    const plan::Rel& own = side == 0 ? *a : *b;
    const plan::RelPtr input = row_wise_input(own);
    if (!input) continue;
    PairedRows rows = side == 0 ? pair(input, b) : pair(a, input);
    next_place();
    apply(side, own, rows);
    return rows;
  }
  need_alike(a->node.index() == b->node.index());
  return pair_nodes(*a, *b);
}

PairedRows Pairer::pair_nodes(const plan::Rel& a, const plan::Rel& b) {
  const auto other = [&]<class Kind>(const Kind&) -> const Kind& { return *b.as<Kind>(); };
  const auto any_rows = [&] {
    bind_any(a.columns, b.columns);
    return PairedRows();
  };
  return std::visit(
      Overloaded{
          [&](const plan::Scan&) { return pair_scans(a, b); },
          [&](const plan::Shared&) { return pair_definitions(a, b); },
          [&](const plan::Join&) { return pair_joins(a, b); },
          [&](const plan::Group&) { return pair_groups(a, b); },
          [&](const plan::Window&) { return pair_windows(a, b); },
          [&](const plan::Values& values) {
            next_place();
            for_each_pair(values.rows, other(values).rows,
                          [&](const Exprs& x, const Exprs& y) { agree(x, y, Formula::yes); });
            PairedRows rows = any_rows();
            if (values.rows.size() == 1) rows.keys.emplace_back();
            return rows;
          },
          [&](const plan::Filter& filter) {
            PairedRows rows = pair_inputs(filter.input, other(filter).input);
            rows.kept.fill(
                f_.all({rows.kept[0], agree_as_tests(filter.condition, other(filter).condition, rows.kept[0])}));
            return rows;
          },
          [&](const plan::Project& project) {
            PairedRows rows = pair_inputs(project.input, other(project).input);
            agree(project.values, other(project).values, rows.kept[0]);
            if (state_.is_literal) return any_rows();
            apply(0, a, rows);
            apply(1, b, rows);
            return rows;
          },
          [&](const plan::Distinct& distinct) {
            PairedRows rows = pair_whole(distinct.input, other(distinct).input);
            rows.keys.push_back({terms_of(sides[0], a.columns)});
            return rows;
          },
          [&](const plan::SetOperation& set) {
            need_alike(set.op == other(set).op && set.all == other(set).all);
            const std::vector<Term> columns = bind_any(a.columns, b.columns);
            Nodes origins;
            for_each_pair(set.inputs, other(set).inputs, [&](const plan::RelPtr& x, const plan::RelPtr& y) {
              Nodes is_it{pair_whole(x, y).kept[0]};
              for (size_t i = 0; i < columns.size(); ++i)
                is_it.push_back(theory_.looks_like(columns[i], sides[0].column(x->columns[i])));
              origins.push_back(f_.all(is_it));
            });
            theory_.guides.push_back(f_.any(origins));
            return PairedRows();
          },
          [&](const plan::Sort& sort) {
            need_alike(sort.with_ties == other(sort).with_ties);
            PairedRows rows = pair_inputs(sort.input, other(sort).input);
            agree(sort.keys, other(sort).keys, rows.kept[0]);
            agree({sort.limit, sort.offset}, Exprs{other(sort).limit, other(sort).offset}, Formula::yes);
            return rows;
          },
          [&](const plan::Expand& expand) {
            need_alike(expand.kind == other(expand).kind && expand.first_position == other(expand).first_position);
            next_place();
            agree(expand.arguments, other(expand).arguments, Formula::yes);
            return any_rows();
          },
          [&](const plan::Recursion& recursion) {
            need_alike(recursion.all == other(recursion).all && recursion.id == other(recursion).id);
            pair_whole(recursion.anchor, other(recursion).anchor);
            pair_whole(recursion.step, other(recursion).step);
            return any_rows();
          },
          [&](const plan::Previous& previous) {
            need_alike(previous.id == other(previous).id);
            return any_rows();
          },
      },
      a.node);
}

PairedRows Pairer::pair_scans(const plan::Rel& a, const plan::Rel& b) {
  const catalog::Table& table = *a.as<plan::Scan>()->table;
  const catalog::Table& twin = *b.as<plan::Scan>()->table;
  const auto first_id = [&](const std::string& id) { return state_.scratch.contains(id) ? state_.scratch.at(id) : id; };
  need_alike(first_id(table.id) == first_id(twin.id));
  for_each_pair(table.columns, twin.columns, [](const catalog::Column& x, const catalog::Column& y) {
    need_alike(x.key == y.key && x.not_null == y.not_null && x.type_known == y.type_known &&
               (!x.type_known || x.type == y.type));
  });
  for_each_pair(table.keys, twin.keys, [](const catalog::Key& x, const catalog::Key& y) {
    need_alike(x.columns == y.columns && x.trust == y.trust && x.nulls_repeat == y.nulls_repeat);
  });

  using catalog::Trust;
  Trust least = state_.premises.unenforced_constraints ? Trust::Unenforced : Trust::Declared;
  if (state_.written.contains(table.id)) least = Trust::Enforced;
  const auto holds = [&](std::optional<Trust> trust) {
    return !state_.is_literal && !table.stream_of && trust >= least;
  };
  Claims::Row row{table.id};
  for (size_t i = 0; i < table.columns.size(); ++i) {
    const catalog::Column& column = table.columns[i];
    const bool is_in_key = std::ranges::any_of(table.keys, [&](const catalog::Key& key) {
      return bars_null(key) && holds(key.trust) && std::ranges::count(key.columns, column.key) > 0;
    });
    const bool not_null = is_in_key || holds(column.not_null) || (column.immutable && holds(Trust::Declared));
    row.cells.push_back(theory_.input(sides[0].type_of_column(a.columns[i]), not_null));
    sides[0].bind(a.columns[i], row.cells.back());
    sides[1].bind(b.columns[i], row.cells.back());
  }
  PairedRows rows;
  for (const catalog::Key& key : table.keys) {
    const std::vector<Term> parts = transformed(key_columns(table, key), [&](size_t i) { return row.cells[i]; });
    if (holds(key.trust) && !parts.empty() && parts.size() == key.columns.size())
      rows.keys.push_back({parts, key.nulls_repeat});
  }
  claims_.rows.push_back(std::move(row));
  return rows;
}

/// Each definition is paired once, for all its readers.
PairedRows Pairer::pair_definitions(const plan::Rel& a, const plan::Rel& b) {
  const plan::Definition* first = a.as<plan::Shared>()->definition.get();
  const plan::Definition* second = b.as<plan::Shared>()->definition.get();
  need_alike(first->name == second->name);
  const bool is_across = &sides[0].statement() != &sides[1].statement();
  if (first->correlated || second->correlated) {
    need_alike(state_.readers.at(first) == 1 && state_.readers.at(second) == 1);
    pair_whole(first->query, second->query);
  } else if (is_across && !state_.twins.contains(first) && !state_.twins.contains(second)) {
    Pairer own(state_, state_.claims, sides[0].statement(), sides[1].statement());
    const PairedRows rows = own.pair_whole(first->query, second->query);
    state_.twins[first] = {second, rows.kept[0], terms_of(own.sides[0], first->query->columns)};
    state_.twins[second] = {first, rows.kept[0], state_.twins[first].columns};
  } else {
    need_alike(first == second || (state_.twins.contains(first) && state_.twins[first].definition == second));
  }
  const std::vector<Term> columns = bind_any(a.columns, b.columns);
  if (const auto twin = state_.twins.find(first); twin != state_.twins.end()) {
    theory_.guides.push_back(twin->second.kept);
    for (size_t i = 0; i < columns.size(); ++i)
      theory_.guides.push_back(theory_.looks_like(columns[i], twin->second.columns[i]));
  }
  return {};
}

PairedRows Pairer::pair_joins(const plan::Rel& a, const plan::Rel& b) {
  using Kind = plan::Join::Kind;
  const Both<const plan::Join*> joins{a.as<plan::Join>(), b.as<plan::Join>()};
  PairedRows rows = pair(joins[0]->first, joins[1]->first);
  Both<std::vector<plan::ColumnId>> left{joins[0]->first->columns, joins[1]->first->columns};
  for_each_pair(joins[0]->steps, joins[1]->steps, [&](const plan::Join::Step& x, const plan::Join::Step& y) {
    need_alike(x.kind == y.kind && x.lateral == y.lateral);
    const size_t first_right_row = claims_.rows.size();
    PairedRows right = pair(x.right, y.right);
    next_place();
    const auto is_bound = [](const plan::ExprPtr& condition) { return condition && depends_on_place(*condition); };
    if (x.kind == Kind::Inner && !x.lateral && !state_.is_literal && !is_bound(x.condition) && !is_bound(y.condition)) {
      for (const size_t side : {0U, 1U}) {
        const plan::Join::Step& step = side == 0 ? x : y;
        rows.kept[side] = f_.all({rows.kept[side], right.kept[side]});
        theory_.add(rows.fails[side], right.fails[side]);
        keep(side, sides[side].join_test(step.condition, step.right->columns), rows);
      }
    } else {
      settle(rows);
      settle(right);
      const Node both = f_.all({rows.kept[0], right.kept[0]});
      const Node joined =
          f_.all({both, agree_as_tests(x.condition, y.condition, both, {x.right.get(), y.right.get()})});
      Nodes ways{joined};
      if (x.kind != Kind::Inner && x.kind != Kind::Right && x.kind != Kind::Semi) {
        const Node absent = x.kind == Kind::Anti ? Formula::yes : f_.variable(Formula::Sort::Truth);
        pad({x.right->columns, y.right->columns}, absent);
        ways.push_back(f_.all({absent, rows.kept[0]}));
        for (size_t i = first_right_row; i < claims_.rows.size(); ++i) claims_.rows[i].absent.push_back(absent);
      }
      if (x.kind == Kind::Right || x.kind == Kind::Full) {
        const Node absent = f_.variable(Formula::Sort::Truth);
        pad({left[0], left[1]}, absent);
        ways.push_back(f_.all({absent, right.kept[0]}));
      }
      rows.kept.fill(f_.any(ways));
    }
    if (x.kind == Kind::Semi || x.kind == Kind::Anti) return;
    std::vector<PairedRows::Key> keys;
    for (const PairedRows::Key& own : x.kind == Kind::Inner ? rows.keys : keys) {
      for (PairedRows::Key key : right.keys) {
        key.parts.insert(key.parts.end(), own.parts.begin(), own.parts.end());
        key.nulls_repeat = key.nulls_repeat || own.nulls_repeat;
        if (keys.size() < most_keys) keys.push_back(std::move(key));
      }
    }
    rows.keys = std::move(keys);
    left[0].insert(left[0].end(), x.right->columns.begin(), x.right->columns.end());
    left[1].insert(left[1].end(), y.right->columns.begin(), y.right->columns.end());
  });
  return rows;
}

/// Over the one row of a case, most aggregates give their argument.
void Pairer::guide_call(const plan::AggregateCall& call, const Term& result) {
  if (!call.function) return;
  if (call.function->is(Agg::Count)) {
    theory_.guides.push_back(f_.all({f_.negation(result.null), f_.equal(result.value, f_.number(1))}));
  } else if (call.function->returns_input || call.function->is(Agg::Sum, Agg::Avg)) {
    theory_.guides.push_back(theory_.looks_like(result, sides[0].term(call.arguments[0])));
  }
}

PairedRows Pairer::pair_groups(const plan::Rel& a, const plan::Rel& b) {
  const plan::Group& x = *a.as<plan::Group>();
  const plan::Group& y = *b.as<plan::Group>();
  need_alike(x.sets == y.sets);
  const PairedRows input = pair_inputs(x.input, y.input);
  agree(x.keys, y.keys, input.kept[0]);
  for_each_pair(x.calls, y.calls, [&](const auto& one, const auto& other) { agree(one, other, input.kept[0]); });
  const std::vector<Term> columns = bind_any(a.columns, b.columns);
  for (size_t i = 0; i < x.calls.size(); ++i) guide_call(x.calls[i], columns[x.keys.size() + i]);
  if (!x.sets.empty() || state_.is_literal) return {};

  // A group has the keys of one of its rows. With no keys, it may have no row.
  PairedRows rows{.keys = {{}}};
  theory_.guides.push_back(input.kept[0]);
  if (!x.keys.empty()) rows.kept = input.kept;
  for (size_t i = 0; i < x.keys.size(); ++i) {
    rows.keys[0].parts.push_back(sides[0].term(x.keys[i]));
    sides[0].bind(a.columns[i], rows.keys[0].parts.back());
    sides[1].bind(b.columns[i], rows.keys[0].parts.back());
  }
  return rows;
}

PairedRows Pairer::pair_windows(const plan::Rel& a, const plan::Rel& b) {
  using Kind = plan::WindowCall::Kind;
  const std::vector<plan::WindowCall>& calls = a.as<plan::Window>()->calls;
  PairedRows rows = pair_inputs(a.as<plan::Window>()->input, b.as<plan::Window>()->input);
  for_each_pair(calls, b.as<plan::Window>()->calls, [&](const plan::WindowCall& x, const plan::WindowCall& y) {
    need_alike(x.kind == y.kind && x.ignore_nulls == y.ignore_nulls && x.by_peers == y.by_peers &&
               x.frame_start == y.frame_start && x.frame_end == y.frame_end);
    agree(x.call, y.call, rows.kept[0]);
    agree(x.partition_by, y.partition_by, rows.kept[0]);
    agree(x.order_by, y.order_by, rows.kept[0]);
  });
  const std::vector<Term> results =
      bind_any(Columns(a.columns).last(calls.size()), Columns(b.columns).last(calls.size()));
  for (size_t i = 0; i < calls.size() && !state_.is_literal; ++i) {
    guide_call(calls[i].call, results[i]);
    if (calls[i].kind != Kind::RowNumber && calls[i].kind != Kind::Rank && calls[i].kind != Kind::DenseRank) continue;
    const Node one = f_.number(1);
    f_.assume(results[i].variable, f_.at_most(one, results[i].value));
    f_.assume(results[i].null, f_.negation(results[i].null));
    theory_.guides.push_back(f_.equal(results[i].value, one));
    if (calls[i].kind != Kind::RowNumber) continue;
    rows.keys.push_back(
        {transformed(calls[i].partition_by, [&](const plan::ExprPtr& key) { return sides[0].term(key); })});
    rows.keys.back().parts.push_back(results[i]);
  }
  return rows;
}

}  // namespace mergelint::verify
