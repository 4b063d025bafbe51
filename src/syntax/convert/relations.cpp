#include <algorithm>
#include <utility>

#include "syntax/convert/converter.hpp"
#include "syntax/convert/make.hpp"
#include "text/ascii.hpp"

namespace mergelint::syntax {
namespace {

using ast::JoinKind;

JoinKind join_kind(Node join) {
  if (join.has("CROSS JOIN") || join.has("CROSS APPLY")) return JoinKind::Cross;
  if (join.has("OUTER APPLY")) return JoinKind::Left;
  JoinKind kind = JoinKind::Inner;
  for (const Node word : join.all(Rule::JoinWord)) {
    if (word.has("ASOF")) return JoinKind::AsOf;
    if (word.has("LEFT")) kind = JoinKind::Left;
    if (word.has("RIGHT")) kind = JoinKind::Right;
    if (word.has("FULL")) kind = JoinKind::Full;
    if (kind == JoinKind::Right && (word.has("SEMI") || word.has("ANTI")))
      refuse("expected JOIN after RIGHT", word.span());
    if (word.has("SEMI")) kind = JoinKind::Semi;
    if (word.has("ANTI")) kind = JoinKind::Anti;
  }
  return kind;
}

ast::RelationPtr make_joins(ast::RelationPtr first, std::vector<ast::JoinStep> steps, Span span) {
  if (steps.empty()) return first;
  return make_relation(ast::Joins{std::move(first), std::move(steps)}, span);
}

ast::JoinStep cross_join(ast::RelationPtr right, Span span) {
  return {JoinKind::Cross, std::move(right), {}, {}, false, span};
}

ast::Joins* unaliased_joins(ast::Relation& relation) {
  return relation.alias ? nullptr : std::get_if<ast::Joins>(&relation.node);
}

/// Whether there is a RIGHT or FULL join. Only then does it matter that a comma binds less tightly than JOIN.
bool preserves_right_side(const ast::Joins& joins) {
  return std::ranges::any_of(joins.steps, [](const ast::JoinStep& step) {
    return step.kind == JoinKind::Right || step.kind == JoinKind::Full;
  });
}

}  // namespace

ast::RelationPtr Converter::relation(Node node) {
  if (!node) return nullptr;
  const Descent descent(*this, 1, node);
  ast::RelationPtr first;
  std::vector<ast::JoinStep> steps;
  for (const Node part : node.children()) {
    ast::RelationPtr item = joined(part);
    ast::Joins* joins = part.first().next() ? unaliased_joins(*item) : nullptr;
    std::vector<ast::JoinStep> later;
    if (joins != nullptr && (!first || !preserves_right_side(*joins))) {
      later = std::move(joins->steps);
      item = std::exchange(joins->first, nullptr);
    }
    if (first) {
      steps.push_back(cross_join(std::move(item), later.empty() ? part.span() : part.first().span()));
    } else {
      first = std::move(item);
    }
    std::move(later.begin(), later.end(), std::back_inserter(steps));
  }
  return make_joins(std::move(first), std::move(steps), node.span());
}

ast::RelationPtr Converter::joined(Node node) {
  const Descent descent(*this, node.count(Rule::JoinCondition), node);
  ast::RelationPtr first = table(node.first());
  std::vector<ast::JoinStep> steps;
  for (Node part = node.first().next(); part; part = part.next()) {
    switch (part.rule()) {
      case Rule::Join: steps.push_back(join(part)); break;
      case Rule::Table: steps.push_back(cross_join(table(part), part.span())); break;
      case Rule::JoinCondition: close_join(part, steps); break;
      default: unmodelled_ = unmodelled_placeholder; steps.push_back(cross_join(placeholder_table(part), part.span()));
    }
  }
  return make_joins(std::move(first), std::move(steps), node.span());
}

ast::JoinStep Converter::join(Node node) {
  ast::JoinStep step{join_kind(node), nullptr, nullptr, {}, node.has("NATURAL"), node.span()};
  if (node.has("LATERAL VIEW")) {
    step.kind = node.has("OUTER") ? JoinKind::Left : JoinKind::Cross;
    step.right = lateral_view(node);
    return step;
  }
  if (node.has("POSITIONAL JOIN")) unmodelled_ = "POSITIONAL JOIN";
  step.right = table(node.find(Rule::Table), node.has("CROSS APPLY") || node.has("OUTER APPLY"));
  join_condition(node.find(Rule::JoinCondition), step);
  return step;
}

ast::RelationPtr Converter::lateral_view(Node node) {
  ast::RelationPtr view = table_function(named(node.find(Rule::Named)));
  // The table's alias comes first, but never after AS.
  Node part = node.find(Rule::Named).next();
  if (part && !part.is("AS")) view->alias = name(std::exchange(part, part.next()));
  for (; part; part = part.next()) {
    if (!part.is("AS")) view->column_aliases.push_back(name(part));
  }
  return view;
}

void Converter::join_condition(Node node, ast::JoinStep& step) {
  step.on = expression(node.find(Rule::Condition));
  for (const Node column : node.all(Rule::UsingColumn)) step.using_columns.push_back(names(column).back());
}

/// Gives the condition to the last join that lacks one, and nests the joins after that.
void Converter::close_join(Node condition, std::vector<ast::JoinStep>& steps) {
  auto open = std::find_if(steps.rbegin(), steps.rend(), [](const ast::JoinStep& step) {
    return !step.on && step.using_columns.empty() && !step.natural && step.kind != JoinKind::Cross;
  });
  if (open == steps.rend()) {
    if (steps.empty() || steps.back().kind != JoinKind::Cross)
      refuse("this condition belongs to no JOIN", condition.first().span());
    open = steps.rbegin();
    open->kind = JoinKind::Inner;
  }
  std::vector<ast::JoinStep> nested(std::make_move_iterator(open.base()), std::make_move_iterator(steps.end()));
  steps.erase(open.base(), steps.end());
  ast::JoinStep& step = steps.back();
  const Span inner = nested.empty() ? step.right->span : step.right->span.through(nested.back().span);
  step.right = make_joins(std::move(step.right), std::move(nested), inner);
  step.span = step.span.through(condition.span());
  join_condition(condition, step);
}

ast::RelationPtr Converter::placeholder_table(Node node) const {
  return make_relation(ast::TableRef{{{name(node)}, node.span()}}, node.span());
}

ast::RelationPtr Converter::table(Node node, bool lateral) {
  const Descent descent(*this, 1 + node.count(Rule::TableOption), node);
  ast::RelationPtr result = table_source(node.find(Rule::TableSource), lateral || node.has("LATERAL"));
  for (const Node part : node.children()) {
    if (part.is(Rule::TableOption)) table_option(part, result);
    if (part.is(Rule::TableAlias)) table_alias(part, *result);
  }
  return result;
}

ast::RelationPtr Converter::table_source(Node node, bool lateral) {
  const Node head = node.first();
  const Span span = node.span();
  if (head.is(Rule::Subquery)) return make_relation(ast::Derived{subquery(head), lateral}, span);
  if (head.is(Rule::Values)) return make_relation(ast::Derived{values(head), lateral}, span);
  if (head.is(Terminal::Stage) || head.is(Terminal::String)) return make_relation(ast::Stage{}, span);
  const auto spanning = [span](ast::RelationPtr inner) {
    if (!inner->alias) inner->span = span;
    return inner;
  };
  if (head.is("(")) return spanning(relation(head.next()));
  if (head.is("TABLE (")) return spanning(table_function(argument(head.next()).value));
  ast::QualifiedName stored = object_name(node.find(Rule::ObjectName));
  if (const Node arguments = node.find(Rule::Call))
    return make_relation(ast::TableFunction{call(arguments, std::move(stored.parts))}, span);
  if (!head.is("CHANGETABLE ( CHANGES")) return make_relation(ast::TableRef{std::move(stored)}, span);
  return make_relation(
      ast::Reshaped{"CHANGETABLE", make_relation(ast::TableRef{std::move(stored)}, head.next().span())}, span);
}

/// What TABLE(...) or LATERAL VIEW reads.
ast::RelationPtr Converter::table_function(const ast::ExprPtr& source) {
  const Span span = source->span;
  if (auto* function = std::get_if<ast::Call>(&source->node))
    return make_relation(ast::TableFunction{std::move(*function)}, span);
  if (auto* rows = std::get_if<ast::Subquery>(&source->node))
    return make_relation(ast::Derived{std::move(rows->query)}, span);
  if (source->as<ast::Literal>() != nullptr || source->as<ast::Parameter>() != nullptr) {
    return make_relation(ast::TableRef{{identifier(*source, span), span}}, span);
  }
  return table_function(make_call("table", {source}, span));
}

void Converter::table_option(Node node, ast::RelationPtr& relation) {
  const Node head = node.first();
  auto* stored = std::get_if<ast::TableRef>(&relation->node);
  auto* function = std::get_if<ast::TableFunction>(&relation->node);
  if (head.is(Rule::Reshape)) {
    const Span span = relation->span.through(head.find(Rule::Group).span());
    relation = make_relation(ast::Reshaped{to_upper(head.first().text()), relation}, span);
    table_alias(head.find(Rule::TableAlias), *relation);
  } else if (head.is(Rule::Version) || head.is(Rule::Sample)) {
    if (stored != nullptr) {
      (head.is(Rule::Sample) || head.has("PARTITION") ? stored->sampled : stored->other_version) = true;
    } else {
      unmodelled_ = to_upper(words(head.first()));
    }
  } else if (function != nullptr && head.is("WITH (")) {
    function->defined_columns = element_names(node);
  } else if (head.is("WITH ORDINALITY") || head.is("WITH OFFSET")) {
    if (function == nullptr) {
      unmodelled_ = to_upper(words(head));
      return;
    }
    using Numbering = ast::TableFunction::Numbering;
    function->numbering = head.is("WITH OFFSET") ? Numbering::Offset : Numbering::Ordinality;
    if (const Node alias = node.find(Rule::Name)) function->numbering_alias = name(alias);
  }
}

void Converter::table_alias(Node node, ast::Relation& relation) const {
  if (!node) return;
  relation.alias = name(node.has("AS") ? node.first().next() : node.first());
  const Node columns = node.find(Rule::TableElements);
  // SQL Server's old form of a hint looks like a list of columns.
  if (!columns || words(columns) == "( nolock )") return;
  auto* function = std::get_if<ast::TableFunction>(&relation.node);
  const bool defines = function != nullptr && columns.find(Rule::TableElement).has(Rule::TypeName);
  (defines ? function->defined_columns : relation.column_aliases) = element_names(columns);
}

std::vector<ast::Name> Converter::element_names(Node parent) const {
  std::vector<ast::Name> list;
  for (const Node element : parent.all(Rule::TableElement)) {
    if (const Node column = element.find(Rule::Label)) list.push_back(name(column));
  }
  return list;
}

}  // namespace mergelint::syntax
