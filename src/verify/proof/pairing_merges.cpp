// The part of Pairer that compares two MERGEs by what they do to one target row and one source row, and to a second
// source row that matches too.
#include <algorithm>

#include "dialect/execution.hpp"
#include "dialect/semantics.hpp"
#include "engine/write/duplicates.hpp"
#include "text/ranges.hpp"
#include "verify/inputs/constraints.hpp"
#include "verify/proof/pairing.hpp"

namespace mergelint::verify {
namespace {

using plan::Action;

/// Cells are compared as SQL values, but texts and offsets must be spelled alike.
Node cell_of(const Term& term, Dialect dialect) {
  const bool keeps_zone = term.type.zoned && !term.type.local && semantics(dialect).kept_zone != KeptZone::None;
  return is_ordered_type(term.type, dialect) && !keeps_zone ? term.value : term.identity;
}

std::vector<const plan::Clause*> clauses_in_turn(const plan::Merge& merge, plan::Match kind, Dialect dialect) {
  std::vector<const plan::Clause*> clauses;
  for (const plan::Clause& clause : merge.clauses) {
    if (clause.match == kind) clauses.push_back(&clause);
  }
  if (execution(dialect).tries_unconditional_clause_last)
    std::ranges::stable_partition(clauses, [](const plan::Clause* clause) { return clause->guard != nullptr; });
  return clauses;
}

using Taken = std::vector<std::pair<const plan::Clause*, Node>>;

/// Whether a glance shows that both take clauses of one kind for the same rows.
bool take_alike(const Taken& a, const Taken& b) {
  return std::ranges::equal(a, b, [](const auto& x, const auto& y) {
    if (x.second != y.second || !x.first || !y.first) return x == y;
    return x.first->action == y.first->action && !x.first->guard == !y.first->guard &&
           std::ranges::is_permutation(x.first->assignments, y.first->assignments, {}, &plan::Assignment::column,
                                       &plan::Assignment::column);
  });
}

}  // namespace

/// What the clauses of one kind do with a row, or a pair of rows.
struct Pairer::Effect {
  /// When each clause is the one that is taken. The last is null, for none.
  Taken taken;
  Node updates = Formula::no;
  Node deletes = Formula::no;
  Node inserts = Formula::no;
  Node does_anything = Formula::no;
  Failure fails;
  /// The row as it is left: whether each cell is NULL, and its value.
  std::vector<std::pair<Node, Node>> row;
};

/// One source row beside the target row.
struct Pairer::Match {
  PairedRows source;
  Both<Node> matches{};
  Both<Failure> fails;
  Both<Effect> effects;
  /// What `immutable` says of the two rows.
  Node premise = Formula::yes;
};

Pairer::Effect Pairer::effect(size_t side, const plan::Merge& merge, plan::Match kind, Node applies,
                              const std::vector<Term>& old_row) {
  Encoder& own = sides[side];
  const catalog::Table& table = *merge.target.table;
  // A computed column may tell 1.0 from 1.00.
  const bool is_exact_row = std::ranges::any_of(table.columns, &catalog::Column::computed);
  const auto cell = [&](const Term& term) { return is_exact_row ? term.identity : cell_of(term, theory_.dialect); };
  Effect result{.row = transformed(old_row, [&](const Term& term) { return std::pair(term.null, cell(term)); })};
  Node reached = applies;
  for (const plan::Clause* clause : clauses_in_turn(merge, kind, theory_.dialect)) {
    need_alike(kind == plan::Match::NotMatched ? clause->action != Action::Update && clause->action != Action::Delete
                                               : clause->action != Action::Insert);
    const Test guard = own.test(clause->guard);
    theory_.add(result.fails, guard.fails, reached);
    const Node taken = f_.all({reached, guard.holds});
    reached = f_.all({reached, f_.negation(guard.holds)});
    result.taken.emplace_back(clause, taken);
    if (clause->action == Action::Update) result.updates = f_.any({result.updates, taken});
    if (clause->action == Action::Delete) result.deletes = f_.any({result.deletes, taken});
    if (clause->action == Action::Insert) result.inserts = f_.any({result.inserts, taken});
    if (clause->action == Action::Error) theory_.add(result.fails, {taken, taken});
    Both<Nodes> failures;
    for (const plan::Assignment& assignment : clause->assignments) {
      const Term value = own.stored(own.term(assignment.value), table.columns[assignment.column]);
      auto& [null, content] = result.row[assignment.column];
      null = f_.choice(taken, value.null, null);
      content = f_.choice(taken, cell(value), content);
      failures[0].push_back(value.fails.may);
      failures[1].push_back(value.fails.must);
    }
    theory_.add(result.fails, {f_.any(failures[0]), f_.any(failures[1])}, taken);
  }
  result.taken.emplace_back(nullptr, reached);
  result.does_anything = f_.any({result.updates, result.deletes, result.inserts, result.fails.may, result.fails.must});
  return result;
}

Node Pairer::differ(const Effect& a, const Effect& b, bool counts_idle_updates) {
  claims_.write_alike = claims_.write_alike && take_alike(a.taken, b.taken);
  Nodes ways{f_.unequal(a.deletes, b.deletes), f_.unequal(a.inserts, b.inserts), theory_.differ(a.fails, b.fails)};
  if (counts_idle_updates) ways.push_back(f_.unequal(a.updates, b.updates));
  for (size_t i = 0; i < a.row.size(); ++i) {
    ways.push_back(f_.unequal(a.row[i].first, b.row[i].first));
    ways.push_back(f_.all({f_.negation(a.row[i].first), f_.unequal(a.row[i].second, b.row[i].second)}));
  }
  return f_.any(ways);
}

Pairer::Match Pairer::match(Both<const plan::Merge*> merges, const std::vector<Term>& target, Claims::Row::Role role) {
  const size_t first_row = claims_.rows.size();
  Match found{pair(merges[0]->source, merges[1]->source)};
  for (size_t i = first_row; i < claims_.rows.size(); ++i) claims_.rows[i].role = role;
  for (const size_t side : {0U, 1U}) {
    for (size_t i = 0; i < target.size(); ++i) sides[side].bind(merges[side]->target.scan->columns[i], target[i]);
  }

  next_place();
  const Both<const plan::Statement*> statements{&sides[0].statement(), &sides[1].statement()};
  for (const size_t side : {0U, 1U}) {
    const Test on = sides[side].join_test(merges[side]->on, merges[side]->source->columns);
    found.matches[side] = f_.all({found.source.kept[side], on.holds});
    theory_.add(found.fails[side], on.fails, found.source.kept[side]);
  }
  for (const size_t side : {0U, 1U}) {
    if (!state_.written.empty()) break;
    Encoder& own = sides[side];
    const ImmutableColumns immutable = immutable_columns(own.statement(), statements, state_.premises);
    Nodes tests{found.source.kept[side]};
    for (const plan::ExprPtr& test : immutable.on) tests.push_back(own.test(test).holds);
    for (const auto& [index, carried] : immutable.columns) {
      found.premise = f_.all({found.premise, f_.negation(target[index].null)});
      if (!carried || depends_on_place(*carried)) continue;
      const Term value = own.stored(own.term(carried), merges[side]->target.table->columns[index]);
      const Term is_same = own.compared(plan::CompareOp::NotDistinct, target[index], value);
      const Node agrees = f_.any({value.fails.may, f_.equal(is_same.value, f_.number(1))});
      found.premise = f_.all({found.premise, f_.any({f_.negation(f_.all(tests)), agrees})});
    }
  }

  next_place();
  for (const size_t side : {0U, 1U})
    found.effects[side] = effect(side, *merges[side], plan::Match::Matched, found.matches[side], target);
  return found;
}

/// Two source rows that match one target row. Each engine's rule fails on some two of the rows, or not at all.
void Pairer::pair_duplicates(Both<const plan::Merge*> merges, const Match& first, const Match& second) {
  Nodes given{first.premise, second.premise};
  for_each_pair(first.source.keys, second.source.keys, [&](const PairedRows::Key& x, const PairedRows::Key& y) {
    Nodes agree;
    for_each_pair(x.parts, y.parts, [&](const Term& a, const Term& b) {
      const Node is_one = f_.equal(cell_of(a, theory_.dialect), cell_of(b, theory_.dialect));
      agree.push_back(
          f_.choice(f_.any({a.null, b.null}), x.nulls_repeat ? Formula::no : f_.all({a.null, b.null}), is_one));
    });
    given.push_back(f_.negation(f_.all(agree)));
  });

  const DuplicateRule rule = duplicate_policy(theory_.dialect, state_.premises.environment.older_runtime).rule;
  Both<Node> refuses{};
  Nodes both_act;
  Nodes acts_otherwise;
  for (const size_t side : {0U, 1U}) {
    Nodes ways;
    for (const auto& [one, takes_one] : first.effects[side].taken) {
      for (const auto& [other, takes_other] : second.effects[side].taken) {
        const Both<engine::Pairing> pairs{{{0, one}, {1, other}}};
        const Node takes_both = f_.all({takes_one, takes_other});
        if (state_.checks_duplicates && engine::is_refused(rule, pairs, merges[side]->clauses))
          ways.push_back(takes_both);
        if (pairs[0].acts() && pairs[1].acts()) both_act.push_back(takes_both);
      }
    }
    refuses[side] = f_.any(ways);
    const Both<Effect>& effects = (side == 0 ? first : second).effects;
    acts_otherwise.push_back(f_.unequal(effects[0].updates, effects[1].updates));
  }
  claim(f_.unequal(refuses[0], refuses[1]), f_.all(given));
  // Where the engine picks one of them, an update that changes nothing is one more possible outcome.
  claim(f_.all({f_.negation(refuses[0]), f_.any(both_act), f_.any(acts_otherwise)}), f_.all(given));
}

void Pairer::pair_merges(Both<const plan::Merge*> merges) {
  pair(merges[0]->target.scan, merges[1]->target.scan);
  claims_.rows.back().role = Claims::Row::Role::Target;
  const std::vector<Term> target = claims_.rows.back().cells;
  const bool counts_idle_updates =
      !state_.is_last || std::ranges::any_of(merges[0]->target.table->columns, &catalog::Column::computed);

  const Match first = match(merges, target, Claims::Row::Role::Source);
  claim(theory_.differ(first.source.fails[0], first.source.fails[1]));
  claim(f_.any({theory_.differ(first.fails[0], first.fails[1]),
                differ(first.effects[0], first.effects[1], counts_idle_updates)}),
        first.premise);

  // A row that some clause would take if it had no match must have the same matches on both sides.
  for (const plan::Match kind : {plan::Match::NotMatched, plan::Match::NotMatchedBySource}) {
    const bool is_source_row = kind == plan::Match::NotMatched;
    const auto no_value = [&](const Term& term) { return theory_.literal(Value(), term.type); };
    const std::vector<Term> row = is_source_row ? transformed(target, no_value) : target;
    next_place();
    Both<Effect> effects;
    for (const size_t side : {0U, 1U}) {
      Encoder& own = sides[side];
      for (size_t i = 0; i < row.size(); ++i) own.bind(merges[side]->target.scan->columns[i], row[i]);
      for (const plan::ColumnId id : merges[side]->source->columns) {
        if (!is_source_row) own.bind(id, no_value(own.column(id)));
      }
      effects[side] = effect(side, *merges[side], kind, is_source_row ? first.source.kept[side] : Formula::yes, row);
    }
    claim(differ(effects[0], effects[1], counts_idle_updates));
    claim(f_.all({f_.any({effects[0].does_anything, effects[1].does_anything}),
                  f_.unequal(first.matches[0], first.matches[1])}),
          first.premise);
  }

  if (!take_alike(first.effects[0].taken, first.effects[1].taken))
    pair_duplicates(merges, first, match(merges, target, Claims::Row::Role::SecondSource));
}

}  // namespace mergelint::verify
