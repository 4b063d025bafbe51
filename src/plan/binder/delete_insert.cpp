// Binds a DELETE and the INSERT that follows it as one MERGE, and a further INSERT as a MERGE that matches nothing.

#include <algorithm>

#include "plan/binder/binder.hpp"
#include "plan/walk.hpp"
#include "text/error.hpp"
#include "text/ranges.hpp"

namespace mergelint::plan {
namespace {

/// A query that only filters one table, view or CTE, and computes values from its rows.
struct Selection {
  RelPtr input;
  std::vector<ExprPtr> tests;
  std::vector<ExprPtr> values;
};

/// `as_set` where only which rows there are matters, not how often.
Selection selection_of(RelPtr rel, bool as_set) {
  if (as_set && rel->as<Distinct>()) rel = RelPtr(rel->as<Distinct>()->input);
  Selection found{rel};
  if (const auto* project = rel->as<Project>()) found = {project->input, {}, project->values};
  if (const auto* filter = found.input->as<Filter>()) {
    found.tests = conjuncts(filter->condition);
    found.input = RelPtr(filter->input);
  }
  return found;
}

bool give_same_rows(const Rel& a, const Rel& b) {
  if (a.as<Scan>() && b.as<Scan>())
    return a.as<Scan>()->table->id == b.as<Scan>()->table->id && a.columns.size() == b.columns.size();
  return a.as<Shared>() && b.as<Shared>() && a.as<Shared>()->definition == b.as<Shared>()->definition &&
         is_repeatable(a);
}

class ReplacementBinder {
 public:
  ReplacementBinder(Binder& binder, const ast::Merge& syntax) : binder_(binder), syntax_(syntax) {}

  Merge bind() {
    bind_with(binder_, nullptr, syntax_.deletion->with);
    const Joined joined = bind_joined(binder_, syntax_.deletion->target, syntax_.deletion->from);
    const ExprPtr where = bind_where(binder_, joined, syntax_.deletion->where);
    binder_.ctes.clear();
    const std::string& table = joined.target.target.table->id;
    if (binder_.find(syntax_.insert->table)->id != table)
      refuse("the DELETE may be of another table", syntax_.deletion_span);
    binder_.result.table_mentions.push_back({table, syntax_.insert->table.span});
    insert_ = bind_inserted_rows(binder_, joined.target, *syntax_.insert);
    if (has_node<Scan>(*insert_.rows, [&](const Scan& scan) { return scan.table->id == table; }))
      refuse("its rows depend on what the DELETE leaves", syntax_.source.span);

    merge_ = merge_head(syntax_, joined.target.target);
    merge_.clauses = {
        {.match = Match::Matched, .action = Action::Delete, .span = merge_.deletion, .head = merge_.deletion},
        insertion()};
    if (!replace_keys(joined.from, conjuncts(where))) replace_range(joined.from, where);
    return std::move(merge_);
  }

  Merge bind_append() {
    const BoundTarget target =
        bind_target(binder_, binder_.find(syntax_.insert->table), syntax_.insert->table, std::nullopt);
    insert_ = bind_inserted_rows(binder_, target, *syntax_.insert);
    merge_ = merge_head(syntax_, target.target);
    merge_.clauses = {insertion()};
    merge_.source = insert_.rows;
    merge_.on = make_constant(binder_, Value::boolean(false), merge_.keyword);
    return std::move(merge_);
  }

 private:
  Clause insertion() const {
    return {.match = Match::NotMatched,
            .action = Action::Insert,
            .assignments = insert_.assignments,
            .incomplete = insert_.assignments.empty(),
            .column_list = column_list_of(*syntax_.insert),
            .span = merge_.keyword.through(syntax_.target.span),
            .head = merge_.keyword};
  }

  [[noreturn]] static void refuse(const char* reason, Span span) {
    throw SqlError(ErrorCode::Unsupported, reason, span);
  }

  /// Where the DELETE matches against the very table that the INSERT reads, that table is the source.
  bool replace_keys(const RelPtr& from, std::vector<ExprPtr> tests) {
    const Selection inserted = selection_of(insert_.rows, false);
    const RelPtr source = from ? from : take_subquery(*inserted.input, tests);
    const auto is_plain = [](const ExprPtr& value) { return !has_node<Subquery>(*value); };
    if (!source || tests.empty() || inserted.values.empty() || !give_same_rows(*source, *inserted.input) ||
        !std::ranges::all_of(inserted.values, is_plain) || !std::ranges::all_of(inserted.tests, is_plain))
      return false;
    const std::vector<ExprPtr> columns = transformed(source->columns, [&](ColumnId id) { return binder_.read(id); });
    const auto of_source = [&](const ExprPtr& value) { return substituted(value, inserted.input->columns, columns); };
    Clause& clause = merge_.clauses.back();
    for (Assignment& each : clause.assignments)
      each.value = of_source(substituted(each.value, insert_.rows->columns, inserted.values));
    if (!inserted.tests.empty())
      clause.guard =
          make_logical(Logical::Op::And, transformed(inserted.tests, of_source), inserted.tests.back()->span);
    merge_.source = source;
    merge_.on = make_logical(Logical::Op::And, tests, merge_.deletion);
    merge_.inserts_matched = true;
    return true;
  }

  /// Turns an IN or EXISTS over these rows into the tests of a join, and gives the subquery's table. Else null.
  static RelPtr take_subquery(const Rel& rows, std::vector<ExprPtr>& tests) {
    for (size_t at = 0; at < tests.size(); ++at) {
      const ExprPtr test = tests[at];
      const auto* subquery = test->as<Subquery>();
      if (subquery == nullptr || (subquery->kind != Subquery::Kind::Any && subquery->kind != Subquery::Kind::Exists))
        continue;
      const Selection found = selection_of(subquery->query, true);
      if (!give_same_rows(*found.input, rows) || found.values.size() < subquery->operands.size()) continue;
      tests.erase(tests.begin() + static_cast<ptrdiff_t>(at));
      tests.insert(tests.end(), found.tests.begin(), found.tests.end());
      for (size_t i = 0; i < subquery->operands.size(); ++i)
        tests.push_back(make_condition(Compare{subquery->op, subquery->operands[i], found.values[i]}, test->span));
      return found.input;
    }
    return nullptr;
  }

  /// Any other pair: nothing matches, and the DELETE is of rows that no source row has matched.
  void replace_range(const RelPtr& from, ExprPtr where) {
    if (from) {
      Subquery joins{.kind = Subquery::Kind::Exists, .query = where ? make_filter(from, where) : from};
      for (const ColumnId id : where ? columns_read(*where) : std::vector<ColumnId>()) {
        if (find_position(merge_.target.scan->columns, id)) joins.correlated.push_back(id);
      }
      where = make_condition(std::move(joins), merge_.deletion);
    }
    merge_.source = insert_.rows;
    merge_.on = make_constant(binder_, Value::boolean(false), merge_.deletion);
    merge_.clauses.front().match = Match::NotMatchedBySource;
    merge_.clauses.front().guard = std::move(where);
  }

  Binder& binder_;
  const ast::Merge& syntax_;
  Insert insert_;
  Merge merge_;
};

}  // namespace

ExprPtr substituted(const ExprPtr& expr, const std::vector<ColumnId>& columns, const std::vector<ExprPtr>& values) {
  const auto* read = expr->as<ColumnRef>();
  if (read == nullptr)
    return map_operands(expr, [&](const ExprPtr& operand) { return substituted(operand, columns, values); });
  const std::optional<size_t> at = find_position(columns, read->id);
  if (!at) return expr;
  Expr value = *values[*at];
  if (!value.span) value.span = expr->span;
  return std::make_shared<const Expr>(std::move(value));
}

Merge bind_delete_insert(Binder& binder, const ast::Merge& syntax) {
  ReplacementBinder replacement(binder, syntax);
  return syntax.deletion ? replacement.bind() : replacement.bind_append();
}

}  // namespace mergelint::plan
