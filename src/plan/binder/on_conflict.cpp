// Binds INSERT ... ON CONFLICT as a MERGE from its proposed rows, which are named `excluded`.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "dialect/execution.hpp"
#include "plan/binder/binder.hpp"
#include "plan/walk.hpp"
#include "text/error.hpp"
#include "text/ranges.hpp"

namespace mergelint::plan {
namespace {

/// The value as the column would hold it. A text's length and an integer's size are checked only on storing.
ExprPtr as_stored(const ExprPtr& value, const catalog::Column& column) {
  if (!column.type_known || (!value->type_known && !value->as<Constant>() && !value->as<Parameter>())) return value;
  Type type = column.type;
  if (type.kind == TypeKind::Text && !type.padded)
    type.precision = value->type.kind == type.kind ? value->type.precision : -1;
  if (type == value->type || (type.kind == TypeKind::Integer && value->type.kind == type.kind)) return value;
  if (const auto* constant = value->as<Constant>(); constant != nullptr && constant->value.is_null())
    return make_expr(*constant, type, true, value->span);
  return make_expr(Cast{.operand = value, .implicit = true}, type, true, value->span);
}

class ConflictBinder {
 public:
  ConflictBinder(Binder& binder, const ast::Merge& syntax)
      : binder_(binder),
        syntax_(syntax),
        written_(*syntax.conflict),
        rule_(execution(binder.dialect).conflicts),
        target_(bind_target(binder, syntax.insert->table, syntax.target.alias)),
        merge_(merge_head(syntax, target_.target)) {}

  Merge bind() {
    bind_rows();
    const Scope target_alone(target_.range);
    bind_keys(target_alone);
    merge_.clauses.push_back(bind_action(syntax_.clauses.front()));
    merge_.clauses.push_back(bind_insertion());
    merge_.source = proposed_rows();
    if (written_.deduplicates) keep_one_per_key();
    merge_.conflict = std::move(conflict_);
    merge_.returning = bind_returning(binder_, target_alone, target_, syntax_.returning);
    return std::move(merge_);
  }

 private:
  const catalog::Table& table() const { return *target_.target.table; }

  /// As in psycopg's `VALUES %s`.
  bool has_rows_from_outside() const {
    const ast::QueryPtr& query = syntax_.insert->rows;
    const auto* values = query ? std::get_if<ast::Values>(&query->body) : nullptr;
    return values != nullptr && values->rows.size() == 1 && values->rows[0].size() == 1 &&
           (!query->span.text().ends_with(')') ||
            (syntax_.insert->columns.size() != 1 && values->rows[0][0]->as<ast::Reference>() != nullptr));
  }

  void bind_rows() {
    if (has_rows_from_outside()) {
      insert_.rows = read_unmodelled(binder_, "a list of rows that is given at run time", merge_.source_span).rel;
    } else {
      insert_ = bind_inserted_rows(binder_, target_, *syntax_.insert);
    }
    is_incomplete_ = syntax_.insert->rows && std::ranges::all_of(insert_.assignments, &Assignment::defaulted);
    type_listed_rows();
    excluded_.name = {merge_.source_qualifier};
    excluded_.qualified_only = rule_ == ConflictRule::DistinctFirst || table().open;
    for (size_t i = 0; i < table().columns.size(); ++i) {
      const catalog::Column& column = table().columns[i];
      const Assignment* given = assignment_to(i);
      ExprPtr value = given != nullptr ? given->value : make_constant(binder_, Value());
      if (is_incomplete_ || (given == nullptr && (table().open || column.computed != nullptr)))
        value = make_opaque("the proposed " + column.name, {}, false, {});
      // DuckDB converts a query's values only as it stores them.
      const bool is_raw = rule_ == ConflictRule::DistinctFirst && given != nullptr && !given->defaulted;
      values_.push_back(is_raw ? value : as_stored(value, column));
      const ColumnId id = binder_.add_column(*values_.back(), column.name, column.key, column.origin);
      excluded_.columns.push_back({column.name, column.key, id});
    }
  }

  const Assignment* assignment_to(size_t column) const {
    return find_or_null(insert_.assignments, [&](const Assignment& each) { return each.column == column; });
  }

  /// The columns of a VALUES list have no type, so each cell is converted by itself.
  void type_listed_rows() {
    const auto* listed = insert_.rows->as<Values>();
    conflict_.is_listed = listed != nullptr;
    if (listed == nullptr || listed->rows.empty()) return;
    Values typed = *listed;
    for (Assignment& assignment : insert_.assignments) {
      if (assignment.defaulted) continue;
      const ColumnId id = assignment.value->as<ColumnRef>()->id;
      const catalog::Column& column = table().columns[assignment.column];
      const size_t at = *find_position(insert_.rows->columns, id);
      for (std::vector<ExprPtr>& row : typed.rows) row[at] = as_stored(row[at], column);
      binder_.result.columns[id] = {column.name, column.key, column.type, column.type_known, false, merge_.source_span};
      assignment.value = binder_.read(id);
    }
    insert_.rows = make_rel(std::move(typed), insert_.rows->columns, insert_.rows->span);
  }

  std::vector<size_t> columns_of(const catalog::Key& key) const {
    return transformed(key.columns,
                       [&](const std::string& name) { return table().find_column(name).value_or(SIZE_MAX); });
  }

  /// The columns that the statement names; nullopt if it names an expression, or one that is not known yet.
  std::optional<std::vector<size_t>> named_columns() {
    std::vector<size_t> columns;
    for (const ast::ExprPtr& key : written_.keys) {
      const auto* name = key->as<ast::Reference>();
      if (name == nullptr || name->parts.size() != 1 || is_bare_placeholder(name->parts[0])) return std::nullopt;
      if (const auto index = written_column(binder_, target_, {name->parts, key->span}).index)
        columns.push_back(*index);
    }
    return columns.size() == written_.keys.size() ? std::optional(columns) : std::nullopt;
  }

  void bind_keys(const Scope& target_alone) {
    const std::optional<std::vector<size_t>> named = named_columns();
    for (const catalog::Key& key : table().keys) {
      const std::vector<size_t> columns = columns_of(key);
      const bool is_meant = written_.constraint
                                ? key.constraint_name == written_.constraint->key
                                : named && (named->empty() ? key.trust == catalog::Trust::Enforced
                                                           : std::ranges::is_permutation(*named, columns));
      if (!is_meant || std::ranges::count(columns, SIZE_MAX) > 0) continue;
      add_key(columns, key.nulls_repeat || key.primary || key.trust != catalog::Trust::Enforced);
    }
    if (written_.constraint && conflict_.keys.empty()) add_key_by_usual_name();
    const bool is_covered = !conflict_.keys.empty();
    check_target(named.has_value(), is_covered);
    if (!is_covered && named && !named->empty()) add_key(*named, true);

    std::vector<ExprPtr> ways = transformed(conflict_.keys, [&](const Conflict::Key& key) { return equality(key); });
    if (!is_covered && (ways.empty() || written_.index_where)) ways = {unmodelled_match(target_alone)};
    merge_.on = make_logical(Logical::Op::Or, ways, written_.span);
  }

  void add_key(const std::vector<size_t>& columns, bool nulls_repeat) {
    for (Conflict::Key& known : conflict_.keys) {
      if (!std::ranges::is_permutation(known.columns, columns)) continue;
      known.nulls_repeat = known.nulls_repeat && nulls_repeat;
      return;
    }
    const auto value = [&](size_t column) { return excluded_.columns[column].id; };
    conflict_.keys.push_back({columns, transformed(columns, value), nulls_repeat});
  }

  /// PostgreSQL names a constraint after its table and its columns, unless the DDL names it.
  void add_key_by_usual_name() {
    for (const catalog::Key& key : table().keys) {
      const std::string usual = syntax_.insert->table.last().key +
                                (key.primary ? "_pkey" : fmt::format("_{}_key", fmt::join(key.columns, "_")));
      if (key.constraint_name.empty() && key.trust == catalog::Trust::Enforced && usual == written_.constraint->key)
        add_key(columns_of(key), key.nulls_repeat || key.primary);
    }
  }

  void check_target(bool names_columns, bool is_covered) {
    const bool updates = syntax_.clauses.front().action == ast::Action::Update;
    const bool is_omitted = written_.keys.empty() && !written_.constraint;
    if (rule_ == ConflictRule::DistinctFirst && (written_.constraint || written_.index_where))
      binder_.invalid("ON CONFLICT takes only a list of columns here", written_.span);
    if (is_omitted && updates && (rule_ == ConflictRule::RowByRow || conflict_.keys.size() > 1))
      binder_.invalid("DO UPDATE needs the columns of a unique key after ON CONFLICT", written_.span);
    if (is_covered || !names_columns || written_.keys.empty() || written_.index_where || !table().defined ||
        table().open || table().kind != catalog::Table::Kind::Table)
      return;
    binder_.invalid(fmt::format("no primary key or whole unique index of {} has just the columns {}", table().name,
                                written_.keys.front()->span.through(written_.keys.back()->span).text()),
                    written_.span, !table().uncertain);
  }

  ExprPtr equality(const Conflict::Key& key) const {
    std::vector<ExprPtr> tests;
    tests.reserve(key.columns.size());
    for (size_t i = 0; i < key.columns.size(); ++i) {
      tests.push_back(make_compare(binder_, key.nulls_repeat ? CompareOp::Equal : CompareOp::NotDistinct,
                                   binder_.read(target_.target.scan->columns[key.columns[i]], written_.span),
                                   binder_.read(key.values[i], written_.span), written_.span));
    }
    return make_logical(Logical::Op::And, tests, written_.span);
  }

  /// ON, where the catalog does not hold the index: a partial one, one on expressions, or any of a table without DDL.
  ExprPtr unmodelled_match(const Scope& target_alone) {
    conflict_.keys.clear();
    if (written_.keys.empty()) {
      binder_.unmodelled("ON CONFLICT with a unique key that is not known", written_.span, true,
                         Problem::Cause::UnknownColumns);
      return as_condition(binder_, make_opaque("conflict", {}, false, written_.span));
    }
    binder_.unmodelled("a partial index, or one on an expression,", written_.span, true);
    Scope proposed(excluded_);
    proposed.ranges[0].qualified_only = false;
    proposed.ranges[0].name = target_.range.name;
    std::vector<ExprPtr> tests;
    tests.reserve(written_.keys.size());
    for (const ast::ExprPtr& key : written_.keys) {
      tests.push_back(make_compare(binder_, CompareOp::Equal, bind_expr(binder_, target_alone, *key),
                                   bind_expr(binder_, proposed, *key), key->span));
    }
    if (written_.index_where) {
      tests.push_back(bind_condition(binder_, target_alone, written_.index_where));
      tests.push_back(bind_condition(binder_, proposed, written_.index_where));
    }
    return make_logical(Logical::Op::And, tests, written_.span);
  }

  Clause bind_action(const ast::MergeClause& written) {
    Clause clause{.match = Match::Matched,
                  .action = written.action == ast::Action::Update ? Action::Update : Action::Nothing,
                  .incomplete = written.incomplete,
                  .syntax = &written,
                  .span = written.span,
                  .head = written.head};
    if (written.incomplete) binder_.unmodelled("a placeholder for columns", written.span, true);
    Scope both;
    both.ranges = {target_.range, excluded_};
    // Without DDL, `excluded.x` shows that the table has an x.
    if (table().open) both.ranges[1].star_sources = target_.range.star_sources;
    clause.guard = bind_condition(binder_, both, written.guard);
    clause.assignments = bind_assignments(binder_, both, target_, written.assignments);
    if (written.shorthand == ast::Shorthand::None) return clause;
    // INSERT OR REPLACE sets the columns that it lists. Those of the key are equal already.
    for (const Assignment& given : insert_.assignments) {
      if (!given.defaulted)
        clause.assignments.push_back({given.column, binder_.read(excluded_.columns[given.column].id, written.span)});
    }
    return clause;
  }

  /// Whether ON or DO UPDATE reads the proposed value.
  bool is_read(size_t column, const Clause& action) const {
    const auto reads_it = [&](const ExprPtr& value) {
      return value && has_node<ColumnRef>(
                          *value, [&](const ColumnRef& read) { return read.id == excluded_.columns[column].id; });
    };
    return reads_it(merge_.on) || reads_it(action.guard) ||
           std::ranges::any_of(action.assignments, reads_it, &Assignment::value);
  }

  /// A default stays out of the source, unless something else reads it too.
  bool is_proposed(size_t column) const {
    const Assignment* given = assignment_to(column);
    return (given != nullptr && !given->defaulted) || is_read(column, merge_.clauses.front());
  }

  Clause bind_insertion() const {
    Clause clause = insert_clause(syntax_, insert_, is_incomplete_);
    for (Assignment& each : clause.assignments) {
      if (is_proposed(each.column))
        each = {each.column, binder_.read(excluded_.columns[each.column].id, merge_.source_span)};
    }
    return clause;
  }

  RelPtr proposed_rows() {
    Project project{insert_.rows};
    std::vector<ColumnId> columns;
    for (size_t i = 0; i < values_.size(); ++i) {
      if (!is_proposed(i)) continue;
      project.values.push_back(values_[i]);
      columns.push_back(excluded_.columns[i].id);
    }
    // ORDER BY says which row of a key comes first. A Project above it drops the keys that are not selected.
    const auto* outer = insert_.rows->as<Project>();
    if (outer != nullptr && outer->input->as<Sort>() && !syntax_.insert->rows->order_by.empty()) {
      for (ExprPtr& value : project.values) value = substituted(value, insert_.rows->columns, outer->values);
      project.input = outer->input;
    }
    if (const auto* sort = project.input->as<Sort>()) {
      for (const SortKey& key : sort->keys) {
        const ColumnId column = projected(binder_, project, columns, key.value);
        conflict_.order.push_back({binder_.read(column), key.descending, key.nulls_first});
      }
    }
    return make_rel(std::move(project), std::move(columns), merge_.source_span);
  }

  void keep_one_per_key() {
    const Conflict::Key& key = conflict_.keys.at(0);
    WindowCall call{.kind = WindowCall::Kind::RowNumber, .call = {.name = "row_number"}, .order_by = conflict_.order};
    std::vector<ExprPtr> kept;
    for (size_t i = 0; i < key.columns.size(); ++i) {
      call.partition_by.push_back(binder_.read(key.values[i]));
      if (rule_ == ConflictRule::RowByRow && key.nulls_repeat && !table().columns[key.columns[i]].not_null)
        kept.push_back(make_condition(IsNull{call.partition_by.back()}, {}));
    }
    const ColumnId number =
        binder_.add_column(Column{"row_in_key", "row_in_key", default_type(binder_.dialect, TypeKind::Integer), true});
    kept.insert(kept.begin(), make_compare(binder_, CompareOp::Equal, binder_.read(number),
                                           make_constant(binder_, Value::integer(1)), {}));
    std::vector<ColumnId> columns = merge_.source->columns;
    columns.push_back(number);
    merge_.source = make_filter(make_rel(Window{merge_.source, {std::move(call)}}, std::move(columns), {}),
                                make_logical(Logical::Op::Or, kept, {}));
  }

  Binder& binder_;
  const ast::Merge& syntax_;
  const ast::Conflict& written_;
  ConflictRule rule_;
  BoundTarget target_;
  Merge merge_;
  Insert insert_;
  /// It is not known which columns the rows fill.
  bool is_incomplete_ = false;
  Conflict conflict_;
  /// Both are parallel to the target's columns.
  Range excluded_;
  std::vector<ExprPtr> values_;
};

}  // namespace

Merge bind_on_conflict(Binder& binder, const ast::Merge& syntax) {
  if (execution(binder.dialect).conflicts == ConflictRule::None) {
    throw SqlError(ErrorCode::Unsupported, fmt::format("{} has no ON CONFLICT", engine_name(binder.dialect)),
                   syntax.conflict->span);
  }
  bind_with(binder, nullptr, syntax.with);
  return ConflictBinder(binder, syntax).bind();
}

}  // namespace mergelint::plan
