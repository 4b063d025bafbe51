#include "analysis/clauses.hpp"

#include <algorithm>
#include <map>

#include "analysis/expression.hpp"
#include "analysis/on_condition.hpp"
#include "dialect/execution.hpp"
#include "plan/walk.hpp"
#include "text/ranges.hpp"

namespace mergelint::analysis {
namespace {

using plan::Expr;
using plan::ExprPtr;

bool same_origin(const Origin& a, const Origin& b) {
  if (a.kind != b.kind || a.kind == Origin::Kind::Unknown) return false;
  if (a.value && b.value) return same_but_for_casts(*a.value, *b.value);
  return a.rel == b.rel && a.position == b.position && a.value == b.value;
}

bool is_paired_elsewhere(const plan::Merge& merge, const std::vector<KeyPair>& keys, const plan::Assignment& written) {
  const auto in_on = [&](const KeyPair& pair) {
    return pair.column == written.column && same_but_for_casts(*pair.source, *written.value);
  };
  const auto in_update = [&](const plan::Clause& clause) {
    const bool named = clause.action == plan::Action::Update && !clause.shorthand;
    const plan::Assignment* set = named ? assignment_to(clause, written.column) : nullptr;
    return set && same_but_for_casts(*set->value, *written.value);
  };
  return std::ranges::any_of(keys, in_on) || std::ranges::any_of(merge.clauses, in_update);
}

void collect_change_tests(const ExprPtr& condition, bool negated, const plan::Merge& merge,
                          std::vector<ChangeTest>& tests) {
  if (const auto* negation = condition->as<plan::Not>())
    collect_change_tests(negation->operand, !negated, merge, tests);
  if (const auto* logical = condition->as<plan::Logical>()) {
    for (const ExprPtr& operand : logical->operands) collect_change_tests(operand, negated, merge, tests);
  }
  const auto* compare = condition->as<plan::Compare>();
  if (!compare || !tests_difference(negated ? plan::opposite(compare->op) : compare->op)) return;
  ChangeTest test{condition, compare->left, compare->right};
  if (put_target_first(test.target, test.source, merge)) tests.push_back(std::move(test));
}

}  // namespace

bool has_clause(const plan::Merge& merge, plan::Match match) {
  return std::ranges::find(merge.clauses, match, &plan::Clause::match) != merge.clauses.end();
}

bool has_clause(const plan::Merge& merge, plan::Match match, plan::Action action) {
  return !clauses_of(merge, match, action).empty();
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

std::vector<size_t> update_clauses(const plan::Merge& merge) {
  return clauses_of(merge, plan::Match::Matched, plan::Action::Update);
}

std::vector<ExprPtr> values_read(const plan::Merge& merge) {
  std::vector<ExprPtr> values{merge.on};
  for (const plan::Clause& clause : merge.clauses) {
    if (clause.guard) values.push_back(clause.guard);
    if (clause.delete_where) values.push_back(clause.delete_where);
    for (const plan::Assignment& assignment : clause.assignments) values.push_back(assignment.value);
  }
  return values;
}

std::set<plan::ColumnId> columns_used(const plan::Merge& merge) {
  std::set<plan::ColumnId> used;
  for (const ExprPtr& value : values_read(merge))
    std::ranges::copy(plan::columns_read(*value), std::inserter(used, used.end()));
  return used;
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
  return find_or_null(clause.assignments, [&](const plan::Assignment& set) { return set.column == column; });
}

const plan::Assignment* written_to(const plan::Clause& clause, size_t column) {
  const plan::Assignment* set = assignment_to(clause, column);
  return set && !set->defaulted ? set : nullptr;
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

std::optional<size_t> only_target_column(const Expr& expr, const plan::Merge& merge) {
  const std::vector<size_t> columns = target_columns_read(expr, merge);
  return columns.size() == 1 ? std::optional(columns[0]) : std::nullopt;
}

std::vector<ChangeTest> change_tests(const ExprPtr& condition, const plan::Merge& merge) {
  std::vector<ChangeTest> tests;
  if (condition) collect_change_tests(condition, false, merge, tests);
  return tests;
}

bool share_a_column(const Expr& a, const Expr& b) {
  const std::vector<plan::ColumnId> first = plan::columns_read(a);
  return std::ranges::find_first_of(first, plan::columns_read(b)) != first.end();
}

bool same_value(const Lineage& lineage, const Expr& a, const Expr& b) {
  return same_but_for_casts(a, b) || std::ranges::equal(lineage.origins(a), lineage.origins(b), same_origin);
}

std::vector<Swap> swapped_columns(const plan::Statement& statement, const plan::Clause& insert) {
  const plan::Merge& merge = *statement.as<plan::Merge>();
  std::map<size_t, std::pair<size_t, const plan::Assignment*>> misplaced;
  for (const plan::Assignment& written : insert.assignments) {
    const auto* reference = without_casts(*written.value).as<plan::ColumnRef>();
    if (!reference) continue;
    const std::string& key = statement.columns[reference->id].key;
    if (key == merge.target.table->columns[written.column].key) continue;
    const std::optional<size_t> namesake = merge.target.table->find_column(key);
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
