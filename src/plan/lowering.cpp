#include "plan/lowering.hpp"

#include <algorithm>

#include "catalog/path.hpp"
#include "dialect/binding.hpp"
#include "syntax/print/build.hpp"
#include "text/error.hpp"

namespace mergelint::plan {
namespace {

/// False if the joins cannot be flattened.
bool list_tables(const ast::Relation& from, RepeatedTarget& found) {
  const auto* joins = std::get_if<ast::Joins>(&from.node);
  if (joins == nullptr) {
    found.tables.push_back(&from);
    const auto* derived = std::get_if<ast::Derived>(&from.node);
    return derived != nullptr ? !derived->lateral : std::holds_alternative<ast::TableRef>(from.node);
  }
  bool is_plain = list_tables(*joins->first, found);
  for (const ast::JoinStep& step : joins->steps) {
    const bool is_inner = step.kind == ast::JoinKind::Inner || step.kind == ast::JoinKind::Cross;
    is_plain = list_tables(*step.right, found) && is_plain && is_inner && !step.natural && step.using_columns.empty();
    if (step.on) found.conditions.push_back(step.on);
  }
  return is_plain;
}

/// Their conjunction, which is TRUE for none. Null ones are passed over.
ast::ExprPtr conjunction(std::vector<ast::ExprPtr> tests, Span otherwise) {
  std::erase(tests, nullptr);
  if (tests.size() == 1) return tests.front();
  if (tests.empty()) return std::make_shared<ast::Expr>(ast::Literal{ast::Literal::Kind::Boolean, "true"}, otherwise);
  const Span span = tests.front()->span.through(tests.back()->span);
  return std::make_shared<ast::Expr>(ast::Logical{ast::Logical::Op::And, std::move(tests)}, span);
}

/// Takes the target out of the source. False if that would change the rows.
bool take_out(const RepeatedTarget& repeated, const ast::Update& update, ast::Merge& merge) {
  merge.target = *repeated.target;
  ast::RelationPtr others;
  for (const ast::Relation* table : repeated.tables) {
    if (table == repeated.target) continue;
    const auto copy = std::make_shared<ast::Relation>(*table);
    others = others ? build::join(others, ast::JoinKind::Cross, copy) : copy;
  }
  if (!others) return false;
  merge.source = *others;
  if (!merge.source.span) merge.source.span = update.from->span;
  std::vector<ast::ExprPtr> tests = repeated.conditions;
  if (repeated.is_plain) {
    tests.push_back(update.where);
    merge.on = conjunction(std::move(tests), update.from->span);
    return true;
  }
  // In `target LEFT JOIN source`, a row without a match is updated from NULLs.
  const auto& joins = std::get<ast::Joins>(update.from->node);
  const ast::JoinStep& step = joins.steps.front();
  RepeatedTarget right;
  if (repeated.tables.size() != 2 || joins.first.get() != repeated.target || step.kind != ast::JoinKind::Left ||
      !step.on || !list_tables(*step.right, right))
    return false;
  merge.on = step.on;
  merge.clauses.front().guard = update.where;
  merge.clauses.emplace_back(ast::MergeClause(merge.clauses.front())).match = ast::Match::NotMatchedBySource;
  return true;
}

ast::Merge lowered(const ast::Update& update, Span keyword, Dialect dialect) {
  const Span list = update.assignments.front().span.through(update.assignments.back().span);
  ast::Merge merge{.with = update.with,
                   .target = update.target,
                   .source = *update.from,
                   .on = conjunction({update.where}, update.from->span),
                   .clauses = {{.assignments = update.assignments, .span = list, .head = keyword}},
                   .returning = update.returning,
                   .keyword = keyword,
                   .on_keyword = keyword,
                   .form = LoadForm::UpdateFrom};
  const RepeatedTarget repeated = repeated_target(update.target, update.from, dialect);
  if (repeated.target != nullptr && !take_out(repeated, update, merge))
    throw SqlError(ErrorCode::Unsupported, "this join to the target of an UPDATE is not modelled", update.from->span);
  return merge;
}

ast::Merge lowered(const ast::Insert& insert, const ast::Statement* deletion, Span keyword) {
  return {.target = {ast::TableRef{insert.table}, std::nullopt, {}, insert.table.span},
          .source = {ast::Derived{insert.rows}, std::nullopt, {}, insert.rows ? insert.rows->span : keyword},
          .keyword = keyword,
          .on_keyword = keyword,
          .form = deletion ? LoadForm::DeleteInsert : LoadForm::Append,
          .insert = std::make_shared<const ast::Insert>(insert),
          .deletion = deletion ? std::make_shared<const ast::Delete>(*deletion->as<ast::Delete>()) : nullptr,
          .deletion_span = deletion ? deletion->span : Span()};
}

}  // namespace

void lower(ast::Statement& statement, const ast::Statement* deletion, Span keyword, Dialect dialect) {
  const auto* update = statement.as<ast::Update>();
  const auto* insert = statement.as<ast::Insert>();
  if (update != nullptr && update->from) {
    statement.node = lowered(*update, keyword, dialect);
  } else if (insert != nullptr && !insert->overwrite && (deletion == nullptr || deletion->as<ast::Delete>())) {
    statement.node = lowered(*insert, deletion, keyword);
    if (deletion != nullptr)
      statement.unparsed.insert(statement.unparsed.end(), deletion->unparsed.begin(), deletion->unparsed.end());
  } else if (!statement.as<ast::Merge>()) {
    throw SqlError(ErrorCode::Unsupported, "this form of load is not modelled", keyword);
  }
}

RepeatedTarget repeated_target(const ast::Relation& target, const ast::RelationPtr& from, Dialect dialect) {
  RepeatedTarget found;
  const auto* written = std::get_if<ast::TableRef>(&target.node);
  if (written == nullptr || !from) return found;
  found.is_plain = list_tables(*from, found);
  for (const ast::Relation* table : found.tables) {
    if (table->alias && !target.alias && written->name.parts.size() == 1 &&
        table->alias->key == written->name.last().key) {
      found.target = table;
      break;
    }
    const auto* ref = std::get_if<ast::TableRef>(&table->node);
    if (ref == nullptr || !binding_facts(dialect).from_repeats_target ||
        !catalog::may_be_same(catalog::path_of(ref->name), catalog::path_of(written->name)))
      continue;
    if (found.target == nullptr || !table->alias) found.target = table;
  }
  return found;
}

}  // namespace mergelint::plan
