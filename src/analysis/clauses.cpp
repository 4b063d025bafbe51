#include "analysis/clauses.hpp"

#include <algorithm>
#include <map>

#include "analysis/expression.hpp"
#include "analysis/on_condition.hpp"
#include "dialect/execution.hpp"
#include "plan/walk.hpp"

namespace mergelint::analysis {
namespace {

using plan::Expr;
using plan::ExprPtr;

bool same_origin(const Origin& a, const Origin& b) {
  if (a.kind != b.kind || a.kind == Origin::Kind::Unknown) return false;
  if (a.value && b.value) return plan::same_expr(without_casts(*a.value), without_casts(*b.value));
  return a.rel == b.rel && a.position == b.position && a.value == b.value;
}

bool is_paired_elsewhere(const plan::Merge& merge, const std::vector<KeyPair>& keys, const plan::Assignment& written) {
  const Expr& value = without_casts(*written.value);
  const auto in_on = [&](const KeyPair& pair) {
    return target_column_of(*pair.target, merge) == written.column &&
           plan::same_expr(without_casts(*pair.source), value);
  };
  const auto in_update = [&](const plan::Clause& clause) {
    const bool named = clause.action == plan::Action::Update && !clause.shorthand;
    const plan::Assignment* set = named ? assignment_to(clause, written.column) : nullptr;
    return set && plan::same_expr(without_casts(*set->value), value);
  };
  return std::ranges::any_of(keys, in_on) || std::ranges::any_of(merge.clauses, in_update);
}

}  // namespace

bool has_clause(const plan::Merge& merge, plan::Match match) {
  return std::ranges::find(merge.clauses, match, &plan::Clause::match) != merge.clauses.end();
}

bool has_clause(const plan::Merge& merge, plan::Match match, plan::Action action) {
  return std::ranges::any_of(
      merge.clauses, [&](const plan::Clause& clause) { return clause.match == match && clause.action == action; });
}

std::vector<size_t> clauses_of(const plan::Merge& merge, plan::Match match, plan::Action action) {
  std::vector<size_t> found;
  for (size_t i = 0; i < merge.clauses.size(); ++i) {
    if (merge.clauses[i].match == match && merge.clauses[i].action == action) found.push_back(i);
  }
  return found;
}

std::vector<size_t> insert_clauses(const plan::Merge& merge) {
  return clauses_of(merge, plan::Match::NotMatched, plan::Action::Insert);
}

std::vector<size_t> clauses_before(const plan::Merge& merge, size_t clause, Dialect dialect) {
  const bool reorders = execution(dialect).tries_unconditional_clause_last;
  const auto place = [&](size_t i) { return std::pair(reorders && !merge.clauses[i].guard, i); };
  std::vector<size_t> before;
  for (size_t i = 0; i < merge.clauses.size(); ++i) {
    if (merge.clauses[i].match == merge.clauses[clause].match && place(i) < place(clause)) before.push_back(i);
  }
  return before;
}

Conditions conditions_to_reach(const plan::Merge& merge, size_t clause, Dialect dialect) {
  Conditions conditions = plan::conjuncts(merge.clauses[clause].guard);
  for (const size_t earlier : clauses_before(merge, clause, dialect)) {
    const ExprPtr& guard = merge.clauses[earlier].guard;
    conditions.push_back(guard ? not_true(guard) : literal(Value::boolean(false)));
  }
  return conditions;
}

const plan::Assignment* assignment_to(const plan::Clause& clause, size_t column) {
  // Lists mostly follow the table's order, less a few columns. Looking there first keeps a wide table linear.
  constexpr size_t near = 8;
  const size_t end = std::min(column + 1, clause.assignments.size());
  for (size_t i = end; i > 0 && i + near > end; --i) {
    if (clause.assignments[i - 1].column == column) return &clause.assignments[i - 1];
  }
  const auto found = std::ranges::find(clause.assignments, column, &plan::Assignment::column);
  return found == clause.assignments.end() ? nullptr : &*found;
}

ExprPtr on_inserted_row(const plan::Merge& merge, const plan::Clause& insert, const ExprPtr& expr) {
  const catalog::Table& table = *merge.target.table;
  return substitute(expr, [&](const ExprPtr& reference) -> ExprPtr {
    if (reference->as<plan::ColumnRef>()->guessed) return nullptr;
    const std::optional<size_t> column = target_column_of(*reference, merge);
    if (!column) return reference;
    if (const plan::Assignment* written = assignment_to(insert, *column)) return written->value;
    const catalog::Column& omitted = table.columns[*column];
    const bool is_null = omitted.source == catalog::Column::Source::Defined && omitted.type_known &&
                         !omitted.computed && !table.uncertain && !insert.incomplete && !insert.shorthand;
    return is_null ? literal(Value()) : nullptr;
  });
}

std::vector<size_t> target_columns_read(const Expr& expr, const plan::Merge& merge) {
  std::vector<size_t> columns;
  for (const plan::ColumnId id : plan::columns_read(expr)) {
    if (const std::optional<size_t> column = target_position(id, merge)) columns.push_back(*column);
  }
  return columns;
}

bool share_a_column(const Expr& a, const Expr& b) {
  const std::vector<plan::ColumnId> first = plan::columns_read(a);
  return std::ranges::find_first_of(first, plan::columns_read(b)) != first.end();
}

bool same_value(const Lineage& lineage, const Expr& a, const Expr& b) {
  return plan::same_expr(without_casts(a), without_casts(b)) ||
         std::ranges::equal(lineage.origins(a), lineage.origins(b), same_origin);
}

std::vector<Swap> swapped_columns(const plan::Statement& statement, const plan::Clause& insert) {
  const plan::Merge& merge = *statement.as<plan::Merge>();
  std::map<size_t, std::pair<size_t, const plan::Assignment*>> misplaced;
  for (const plan::Assignment& written : insert.assignments) {
    const auto* reference = without_casts(*written.value).as<plan::ColumnRef>();
    if (reference && statement.columns[reference->id].key == merge.target.table->columns[written.column].key) continue;
    const auto namesake =
        reference ? merge.target.table->find_column(statement.columns[reference->id].key) : std::nullopt;
    if (namesake && *namesake != written.column) misplaced[written.column] = {*namesake, &written};
  }
  if (misplaced.size() < 2 || insert.incomplete) return {};

  const std::vector<KeyPair> keys = read_on(merge, statement.dialect).keys;
  std::vector<Swap> swaps;
  while (!misplaced.empty()) {
    const size_t first = misplaced.begin()->first;
    size_t next = first;
    Swap swap;
    while (const auto link = misplaced.extract(next)) {
      swap.push_back(link.mapped().second);
      next = link.mapped().first;
    }
    const auto is_meant = [&](const plan::Assignment* written) { return is_paired_elsewhere(merge, keys, *written); };
    if (next == first && std::ranges::none_of(swap, is_meant)) swaps.push_back(std::move(swap));
  }
  return swaps;
}

}  // namespace mergelint::analysis
