#include <fmt/core.h>

#include "syntax/convert/converter.hpp"
#include "syntax/convert/make.hpp"
#include "text/ascii.hpp"

namespace mergelint::syntax {
namespace {

using ast::SetOperation;

bool is_limited(const ast::Limit& limit) { return limit.count || limit.offset; }

SetOperation set_operator(Node node) {
  // BigQuery's FULL UNION stays unread, as the tree cannot tell it from a UNION BY NAME that wants the same columns.
  SetOperation::Op op = SetOperation::Op::Union;
  if (!node.has("UNION") && (node.has("EXCEPT") || node.has("MINUS"))) op = SetOperation::Op::Except;
  if (node.has("INTERSECT")) op = SetOperation::Op::Intersect;
  return {op, node.has("ALL"), node.has("BY NAME"), {}, node.span()};
}

bool same_operator(const SetOperation& a, const SetOperation& b) {
  return a.op == b.op && a.all == b.all && a.by_name == b.by_name;
}

/// Adds an input to the query's set operation if that is `open` and has the same operator, else to a new one.
void extend(ast::QueryPtr& query, bool open, Node symbol, ast::QueryPtr right) {
  SetOperation operation = set_operator(symbol);
  const Span span = query->span.through(right->span);
  if (!open || !same_operator(std::get<SetOperation>(query->body), operation)) {
    operation.inputs.push_back(query);
    query = make_query(std::move(operation), span);
  }
  std::get<SetOperation>(query->body).inputs.push_back(std::move(right));
  query->span = span;
}

size_t changes_of_operator(Node query) {
  size_t changes = 0;
  std::optional<SetOperation> previous;
  for (const Node symbol : query.all(Rule::SetOperator)) {
    if (!previous || !same_operator(*previous, set_operator(symbol))) ++changes;
    previous = set_operator(symbol);
  }
  return changes;
}

/// The name of a trailing clause that reshapes the query's rows, such as FOR XML; else empty.
std::string_view reshaping_option(Node query) {
  for (const Node option : query.all(Rule::QueryOption)) {
    if (option.has("FOR XML") || option.has("FOR JSON")) return option.first().kind().spelling();
    if (option.has("|>")) return "pipe syntax";
  }
  return {};
}

}  // namespace

ast::QueryPtr Converter::query(Node node, Node with_node) {
  if (!node) return nullptr;
  const Descent descent(*this, 1 + changes_of_operator(node), node);
  ast::With ctes = with(with_node);
  Node term = node.find(Rule::QueryTerm);
  // A SELECT's TOP belongs with the ORDER BY that follows it, so the two stay one query.
  const bool is_bare_select = term.has(Rule::Select);
  ast::QueryPtr result = set_operations(term, false);
  std::vector<ast::OrderItem> order = order_by(node.find(Rule::OrderBy));
  ast::Limit bound = limit(node);

  const bool adds = !ctes.ctes.empty() || !order.empty() || is_limited(bound);
  const bool has_own = !result->with.ctes.empty() || !result->order_by.empty() || is_limited(result->limit);
  if (adds && has_own && !is_bare_select) result = make_query(std::move(result), node.span());
  if (!ctes.ctes.empty()) result->with = std::move(ctes);
  if (!order.empty()) result->order_by = std::move(order);
  if (is_limited(bound)) {
    if (is_limited(result->limit)) refuse("a query cannot have both TOP and a limit", node.span());
    result->limit = std::move(bound);
  }
  result->span = (with_node ? with_node : node).span().through(node.span());
  const std::string_view reshaping = reshaping_option(node);
  if (reshaping.empty()) return result;
  ast::RelationPtr rows = make_relation(ast::Derived{std::move(result)}, node.span());
  return select_all(make_relation(ast::Reshaped{std::string(reshaping), std::move(rows)}, node.span()));
}

ast::QueryPtr Converter::subquery(Node node) {
  ast::QueryPtr result = query(node.find(Rule::Query));
  auto* select = result ? std::get_if<ast::Select>(&result->body) : nullptr;
  if (select != nullptr && !select->into.empty()) select->unmodelled = "INTO in a subquery";
  return result;
}

ast::With Converter::with(Node node) {
  ast::With result{node.has("RECURSIVE"), {}};
  for (const Node cte : node.children()) {
    if (cte.is(Terminal::Placeholder)) result.ctes.push_back({name(cte), {}, nullptr});
    if (!cte.is(Rule::Cte)) continue;
    const Node spliced = cte.find(Terminal::Placeholder);
    result.ctes.push_back({name(cte.first()), names(cte.find(Rule::Names)),
                           spliced ? select_all(placeholder_table(spliced)) : subquery(cte.find(Rule::Subquery))});
  }
  return result;
}

/// Joins the terms from left to right, and leaves `term` at the last. A run of one operator is one node.
ast::QueryPtr Converter::set_operations(Node& term, bool only_intersections) {
  const auto next_input = [&] {
    return phrasing_.intersect_first && !only_intersections ? set_operations(term, true) : query_term(term);
  };
  ast::QueryPtr result = next_input();
  for (bool open = false; term.next().is(Rule::SetOperator); open = true) {
    const Node symbol = term.next();
    if (only_intersections && !symbol.has("INTERSECT")) break;
    term = symbol.next();
    extend(result, open, symbol, next_input());
  }
  return result;
}

ast::QueryPtr Converter::query_term(Node node) {
  const Node head = node.first();
  if (head.is(Rule::Select)) return select(head);
  if (head.is(Rule::Subquery)) {
    ast::QueryPtr inner = subquery(head);
    inner->span = head.span();
    return inner;
  }
  if (head.is("TABLE")) return select_all(make_relation(ast::TableRef{object_name(head.next())}, node.span()));
  if (head.is(Rule::Values)) {
    if (!head.next()) return values(head);
    ast::RelationPtr rows = make_relation(ast::Derived{values(head)}, node.span());
    rows->alias = name(node.find(Rule::Name));
    rows->column_aliases = names(node.find(Rule::Names));
    return select_all(std::move(rows));
  }
  if (!head.next()) return select_all(placeholder_table(head));
  ast::QueryPtr result = select(head.next());
  std::get<ast::Select>(result->body).unmodelled = unmodelled_placeholder;
  return result;
}

ast::QueryPtr Converter::values(Node node) {
  ast::Values result;
  for (const Node row : node.find(Rule::Expressions).children()) {
    const Node cells = row.only(Rule::Bracketed);
    Exprs items = expressions(cells);
    items.insert(items.begin(), expression(cells ? cells.find(Rule::Condition) : row));
    // A placeholder in the place of a row may be any number of them.
    if (!cells && is_placeholder(*items.front())) return select_all(placeholder_table(row));
    result.rows.push_back(std::move(items));
  }
  return make_query(std::move(result), node.span());
}

ast::Limit Converter::limit(Node query) {
  const Node fetch = query.find(Rule::Fetch);
  if (query.count(Rule::Limit) + query.count(Rule::Fetch) > 1 || query.count(Rule::Offset) > 1) {
    refuse("a query can have only one limit and one offset", query.span());
  }
  ast::Limit result{expression(query.find(Rule::Limit).find(Rule::Expression)),
                    expression(query.find(Rule::Offset).find(Rule::Expression)), fetch.has("WITH TIES"),
                    fetch.has("PERCENT")};
  if (fetch) {
    const Node count = fetch.find(Rule::Value);
    result.count = count ? value(count) : make_one(fetch.span());
  }
  return result;
}

ast::QueryPtr Converter::select(Node node) {
  std::string outer = std::exchange(unmodelled_, {});
  ast::QueryPtr query = make_query(ast::Select{}, node.span());
  auto& result = std::get<ast::Select>(query->body);
  select_list(node.find(Rule::SelectList), result, query->limit);
  for (const Node clause : node.children()) select_clause(clause, result);
  if (result.items.empty()) result.items.push_back({make_expr(ast::Star{}, node.span()), std::nullopt, node.span()});
  result.unmodelled = std::exchange(unmodelled_, std::move(outer));
  return query;
}

void Converter::select_list(Node node, ast::Select& select, ast::Limit& limit) {
  const Node quantifier = node.first().next();
  if (quantifier.is("DISTINCT") || quantifier.is("DISTINCT ON")) select.distinct = quantifier.token().span;
  select.distinct_on = expressions(node.find(Rule::Expressions));
  if (const Node top = node.find(Rule::Top)) {
    limit = {atom(top.first().next()), nullptr, top.has("WITH TIES"), top.has("PERCENT")};
  }
  if (node.has("AS STRUCT")) unmodelled_ = "SELECT AS STRUCT";
  if (node.has("AS VALUE")) unmodelled_ = "SELECT AS VALUE";
  select.items = select_items(node);
  const Node into = node.find(Rule::Into);
  select.into = object_names(into);
  select.into_temporary = into.has("INTO TEMP") || into.has("INTO TEMPORARY");
}

void Converter::select_clause(Node node, ast::Select& select) {
  const auto once = [&](bool seen) {
    if (seen) refuse(fmt::format("this query has a second {}", to_upper(words(node.first()))), node.first().span());
  };
  switch (node.rule()) {
    case Rule::SelectList: break;
    case Rule::From: select.from = relation(node.find(Rule::Relation)); break;
    case Rule::Where:
    case Rule::Having:
    case Rule::Qualify: {
      ast::ExprPtr& filter = node.is(Rule::Where)    ? select.where
                             : node.is(Rule::Having) ? select.having
                                                     : select.qualify;
      once(filter != nullptr);
      filter = where(node);
      break;
    }
    case Rule::GroupBy:
      once(select.group_by.has_value());
      select.group_by = group_by(node);
      break;
    case Rule::Windows:
      for (const Node alias : node.all(Rule::Name))
        select.windows.push_back({name(alias), window(alias.next().next())});
      break;
    case Rule::ConnectBy: unmodelled_ = "CONNECT BY"; break;
    default: unmodelled_ = unmodelled_placeholder;
  }
}

std::vector<ast::SelectItem> Converter::select_items(Node parent) {
  std::vector<ast::SelectItem> items;
  items.reserve(parent.count(Rule::SelectItem));
  for (const Node item : parent.children()) {
    if (item.is(Rule::SelectItem)) items.push_back(select_item(item));
    if (item.is(Terminal::Placeholder)) items.push_back({placeholder(item), std::nullopt, item.span()});
  }
  return items;
}

ast::SelectItem Converter::select_item(Node node) {
  const Node head = node.first();
  if (head.is(Rule::Star)) return {star(head, {}, head.span()), std::nullopt, node.span()};
  ast::SelectItem item{expression(head), std::nullopt, node.span()};
  const Node alias = head.next().is("AS") ? head.next().next() : head.next();
  if (alias.is(Rule::Names)) {
    unmodelled_ = "a function that yields several columns";
  } else if (alias) {
    item.alias = name(alias);
  } else if (auto* equation = std::get_if<ast::Compare>(&item.value->node);
             equation != nullptr && phrasing_.loose_aliases && equation->op == ast::CompareOp::Equal) {
    const auto* text = equation->left->as<ast::Literal>();
    if (const ast::Name* column = bare_name(*equation->left)) item.alias = *column;
    if (text != nullptr) item.alias = make_name(text->text, equation->left->span);
    if (item.alias) item.value = std::exchange(equation->right, nullptr);
  }
  return item;
}

ast::GroupBy Converter::group_by(Node node) {
  ast::GroupBy result{{}, node.has("ALL"), node.span()};
  for (const Node item : node.all(Rule::GroupItem)) result.items.push_back(group_item(item));
  if (node.has("WITH ROLLUP") || node.has("WITH CUBE")) {
    result.items = {make_operation(node.has("WITH CUBE") ? "cube" : "rollup", std::move(result.items), node.span())};
  }
  return result;
}

ast::ExprPtr Converter::group_item(Node node) {
  if (node.first().is(Rule::Expression)) return expression(node.first());
  const Descent descent(*this, 1, node);
  Exprs sets;
  for (const Node item : node.all(Rule::GroupItem)) sets.push_back(group_item(item));
  return make_operation(node.has("( )") ? "row" : words(node.first()), std::move(sets), node.span());
}

}  // namespace mergelint::syntax
