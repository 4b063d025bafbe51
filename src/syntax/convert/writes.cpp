// Converts MERGE, INSERT, UPDATE and DELETE.

#include <algorithm>

#include "dialect/execution.hpp"
#include "syntax/convert/converter.hpp"
#include "syntax/convert/make.hpp"
#include "syntax/scan/scanner.hpp"

namespace mergelint::syntax {
namespace {

using ast::Shorthand;

ast::Match match_of(Node node) {
  if (!node.has("NOT")) return ast::Match::Matched;
  return node.has("SOURCE") ? ast::Match::NotMatchedBySource : ast::Match::NotMatched;
}

/// Whether a placeholder may stand for several of the INSERT's columns, or for several values if the counts differ.
bool has_spliced_list(const ast::MergeClause& clause) {
  const auto is_spliced = [](const ast::QualifiedName& name) { return name.last().placeholder && !name.last().quoted; };
  if (std::ranges::any_of(clause.insert_columns, is_spliced)) return true;
  return clause.insert_columns.size() != clause.insert_values.size() &&
         std::ranges::any_of(clause.insert_values, [](const ast::ExprPtr& value) { return is_placeholder(*value); });
}

}  // namespace

ast::Merge Converter::merge(Node node) {
  ast::Merge result;
  result.keyword = node.first().span();
  result.schema_evolution = node.has("WITH SCHEMA EVOLUTION");
  result.has_into = node.has("INTO");
  if (const Node top = node.find(Rule::Top)) result.top = atom(top.first().next());
  result.target = target(node.find(Rule::Target));
  const Node source = node.find(Rule::MergeSource);
  const ast::RelationPtr rows = joined(source);
  if (unmodelled_.empty()) {
    result.source = std::move(*rows);
  } else {
    result.source = {ast::Reshaped{std::exchange(unmodelled_, {}), rows}, rows->alias, {}, rows->span};
  }
  result.on_keyword = source.next().span();
  result.on = expression(node.find(Rule::Condition));
  result.using_columns = names(node.find(Rule::Names));
  for (const Node part : node.children()) {
    if (part.is(Rule::MergeClause) && !part.find("THEN").next().is(Terminal::Placeholder)) {
      result.clauses.push_back(merge_clause(part));
      // A placeholder that ends a list of assignments may as well be the next clause.
      if (!result.incomplete && result.clauses.back().incomplete)
        result.incomplete = part.tokens().back().is_bare_placeholder();
    } else if (part.is("REMOVE DUPLICATES") && !part.tokens().empty()) {
      result.remove_duplicates = true;
    } else if (part.is(Rule::MergeClause) || part.is(Terminal::Placeholder) || part.is("REMOVE DUPLICATES")) {
      result.incomplete = true;
    }
  }
  result.returning = returning(node.find(Rule::Returning));
  return result;
}

ast::MergeClause Converter::merge_clause(Node node) {
  ast::MergeClause clause;
  const Node match = node.find(Rule::MergeMatch);
  clause.match = match_of(match);
  clause.by_target = match.has("TARGET");
  clause.span = node.span();
  clause.head = node.span().through(match.span());
  clause.guard = expression(node.find(Rule::Guard));

  const Node action = node.find("THEN").next();
  if (action.is(Rule::MergeUpdate)) {
    clause.action = ast::Action::Update;
    clause.incomplete = !assignments(action.find(Rule::Assignments), clause.assignments);
    shorthand(action, clause);
  } else if (action.is(Rule::MergeInsert)) {
    clause.action = ast::Action::Insert;
    merge_insert(action, clause);
  } else if (action.is("ERROR")) {
    clause.action = ast::Action::Error;
    clause.error_message = expression(node.find(Rule::Expression));
  } else {
    clause.action = action.is("DELETE") ? ast::Action::Delete : ast::Action::Nothing;
  }

  if (const Node trailing = node.find(Rule::Where)) {
    if (clause.guard) refuse("a clause cannot have both AND and WHERE", trailing.first().span());
    clause.guard = where(trailing);
    clause.guard_is_where = true;
  }
  clause.delete_where = where(node.find(Rule::DeleteWhere));
  return clause;
}

void Converter::merge_insert(Node node, ast::MergeClause& clause) {
  const Node row = node.find(Rule::InsertValues);
  clause.insert_columns = object_names(node.find(Rule::InsertColumns));
  clause.insert_values = expressions(row.find(Rule::Expressions));
  clause.incomplete = node.has(Terminal::Placeholder) || row.has(Terminal::Placeholder) || has_spliced_list(clause);
  if (const Node overriding = node.find(Rule::Overriding)) {
    using Overriding = ast::MergeClause::Overriding;
    clause.overriding = overriding.has("OVERRIDING USER VALUE") ? Overriding::User : Overriding::System;
  }
  shorthand(node, clause);
}

void Converter::shorthand(Node action, ast::MergeClause& clause) const {
  const Node pairing = action.find(Rule::Pairing);
  if (!action.first().next()) clause.shorthand = Shorthand::Bare;
  if (action.has(Rule::EveryColumn)) clause.shorthand = Shorthand::Star;
  if (action.has("ROW")) clause.shorthand = Shorthand::Row;
  if (action.has("DEFAULT VALUES")) clause.shorthand = Shorthand::DefaultValues;
  if (pairing.has("ALL BY NAME")) clause.shorthand = Shorthand::AllByName;
  if (pairing.has("BY NAME")) clause.shorthand = Shorthand::ByName;
  if (pairing.has("BY POSITION")) clause.shorthand = Shorthand::ByPosition;
  clause.excepted = names(action.find(Rule::EveryColumn).find(Rule::Names));
}

ast::Relation Converter::target(Node node) {
  const Node rows = node.find(Rule::Subquery);
  const Node stored = node.find(Rule::ObjectName);
  ast::Relation result = rows ? ast::Relation{.node = ast::Derived{subquery(rows)}, .span = rows.span()}
                              : ast::Relation{.node = ast::TableRef{object_name(stored)}, .span = stored.span()};
  table_alias(node.find(Rule::TableAlias), result);
  return result;
}

bool Converter::assignments(Node node, std::vector<ast::Assignment>& into) {
  bool complete = !node.has(Terminal::Placeholder);
  for (const Node item : node.all(Rule::Assignment)) {
    const Node right = item.find(Rule::Expression);
    ast::Assignment assignment{object_names(item), expression(right), item.span()};
    const Node symbol = item.first().next();
    if (!item.has("=")) {
      const ast::ExprPtr old = make_expr(ast::Reference{assignment.columns.front().parts}, item.first().span());
      assignment.value = make_operation(std::string(symbol.text().substr(0, 1)), {old, assignment.value}, item.span());
    }
    const Node more = item.find(Rule::Assignments);
    if (more) assignment.span = symbol.span().through(right.span());
    into.push_back(std::move(assignment));
    complete = assignments(more, into) && complete;
  }
  return complete;
}

std::optional<ast::Returning> Converter::returning(Node node) {
  if (!node) return std::nullopt;
  // Of two OUTPUT clauses only the first is kept, which is the one that writes to a table.
  ast::Returning result{select_items(node), node.has("OUTPUT"), {}, node.span()};
  // No plan says where the rows go, so the name must also stay unparsed.
  if (const Node into = node.find(Rule::ObjectName))
    result.into = parse_name(into.span().text(), dialect_, into.span());
  return result;
}

ast::Insert Converter::insert(Node node) {
  ast::Insert result;
  result.table = object_name(node.find(Rule::ObjectName));
  result.columns = names(node.find(Rule::Names));
  result.rows = query(node.find(Rule::Query));
  result.overwrite = node.has("OVERWRITE");
  result.by_name = node.find(Rule::Pairing).has("BY NAME");
  result.returning = returning(node.find(Rule::Returning));
  for (const Kind clause :
       std::initializer_list<Kind>{"OR REPLACE", "OR IGNORE", "PARTITION", "REPLACE WHERE", "ON DUPLICATE"}) {
    if (node.has(clause)) result.unmodelled = clause.spelling();
  }
  return result;
}

bool Converter::is_upsert(Node insert) const {
  return insert.has(Rule::OnConflict) || (execution(dialect_).conflicts == ConflictRule::DistinctFirst &&
                                          (insert.has("OR REPLACE") || insert.has("OR IGNORE")));
}

ast::Merge Converter::upsert(Node node) {
  ast::Insert rows = insert(node);
  const Node clause = node.find(Rule::OnConflict);
  const Span keyword = node.first().span();
  const Span query = rows.rows ? rows.rows->span : keyword;
  ast::Merge result{.target = {ast::TableRef{rows.table}, std::nullopt, {}, rows.table.span},
                    .source = {ast::Derived{rows.rows}, make_name("excluded", query.finish()), {}, query},
                    .returning = std::exchange(rows.returning, std::nullopt),
                    .keyword = keyword,
                    .form = LoadForm::OnConflict};
  if (const Node alias = node.find(Rule::Name)) result.target.alias = name(alias);
  ast::Conflict& conflict = result.conflict.emplace();
  ast::MergeClause& action = result.clauses.emplace_back();
  if (clause) {
    conflict.span = clause.first().span();
    Node part = clause.find("ON CONFLICT").next();
    for (; !part.is("DO NOTHING") && !part.is("DO UPDATE SET"); part = part.next()) {
      conflict.span = conflict.span.through(part.span());
      for (const Node key : part.all(Rule::Key)) conflict.keys.push_back(expression(key.first()));
      if (part.is(Rule::Where)) conflict.index_where = where(part);
      if (part.is("ON CONSTRAINT")) conflict.constraint = name(part.next());
    }
    action.action = part.is("DO NOTHING") ? ast::Action::Nothing : ast::Action::Update;
    action.head = part.span();
    action.span = action.head.through(clause.span());
    action.incomplete = !assignments(clause.find(Rule::Assignments), action.assignments);
    action.guard = where(part.seek(Rule::Where));
  } else {
    rows.unmodelled.clear();
    conflict.span = action.head = action.span = node.first().next().span();
    action.action = node.has("OR IGNORE") ? ast::Action::Nothing : ast::Action::Update;
    if (action.action == ast::Action::Update) action.shorthand = Shorthand::Star;
  }
  result.on_keyword = conflict.span;
  result.insert = std::make_shared<const ast::Insert>(std::move(rows));
  return result;
}

ast::Update Converter::update(Node node) {
  ast::Update result;
  if (node.count(Rule::Relation) > 1) refuse("this statement has a second FROM", node.span());
  if (node.has(Rule::Top)) unmodelled_ = "TOP";
  result.target = target(node.find(Rule::Target));
  if (!assignments(node.find(Rule::Assignments), result.assignments)) unmodelled_ = unmodelled_placeholder;
  result.from = relation(node.find(Rule::Relation));
  result.where = where(node.find(Rule::Where));
  result.returning = returning(node.find(Rule::Returning));
  return result;
}

ast::Delete Converter::delete_from(Node node) {
  ast::Delete result;
  if (node.has(Rule::Top)) unmodelled_ = "TOP";
  result.target = target(node.find(Rule::Target));
  if (result.target.alias && result.target.alias->placeholder && !node.has(Rule::Where))
    unmodelled_ = unmodelled_placeholder;
  result.from = relation(node.find(Rule::Relation));
  result.where = where(node.find(Rule::Where));
  result.returning = returning(node.find(Rule::Returning));
  return result;
}

}  // namespace mergelint::syntax
