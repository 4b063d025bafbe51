// Queries, and what they read.

#include <algorithm>

#include "dialect/constructs.hpp"
#include "dialect/merge_syntax.hpp"
#include "dialect/word_list.hpp"
#include "syntax/print/printer.hpp"
#include "text/ascii.hpp"
#include "text/overloaded.hpp"

namespace mergelint::syntax {
namespace {

/// Whether it can be an input of UNION without brackets.
bool is_bare_term(const ast::Query& query) {
  const bool is_term =
      std::holds_alternative<ast::Select>(query.body) || std::holds_alternative<ast::Values>(query.body);
  return is_term && query.with.ctes.empty() && query.order_by.empty() && !query.limit.count && !query.limit.offset;
}

bool sees_left_side(const ast::Relation& relation) {
  const auto* derived = std::get_if<ast::Derived>(&relation.node);
  return derived != nullptr ? derived->lateral : std::holds_alternative<ast::TableFunction>(relation.node);
}

}  // namespace

std::string Printer::text(const ast::Query& query) {
  refuse_unparsed(query.unparsed);
  const auto* plain = std::get_if<ast::Select>(&query.body);
  if (plain != nullptr && !plain->unmodelled.empty()) return copied(query.span);
  const ast::Limit& limit = query.limit;
  const bool has_top = plain != nullptr && limit.count && !limit.offset && !phrase("top", {"1"}).empty();
  const std::string top = has_top ? words({phrase("top", {text(limit.count)}), only_if(limit.percent, "PERCENT"),
                                           only_if(limit.with_ties, "WITH TIES")})
                                  : "";
  const std::string with = text(query.with);
  const std::string body =
      std::visit(Overloaded{[&](const ast::Select& node) { return select(node, top); },
                            [&](const ast::QueryPtr& inner) { return layout::block(text(inner)); },
                            // It may end in a comment.
                            [&](const ast::Verbatim& node) { return text(node) + layout::own_line(); },
                            [&](const auto& node) { return text(node); }},
                 query.body);
  return lines({with, body, layout::clause("ORDER BY", each(query.order_by)), has_top ? "" : text(limit)});
}

std::string Printer::text(const ast::With& with) {
  return after(with.recursive ? "WITH RECURSIVE " : "WITH ", layout::joined(each(with.ctes), ",\n"));
}

std::string Printer::text(const ast::Cte& cte) {
  if (!cte.query && cte.name.placeholder) return text(cte.name);
  if (!cte.query) refuse("a CTE that is no query", cte.name.span);
  return words({text(cte.name), list(cte.columns), "AS", layout::block(text(cte.query))});
}

std::string Printer::select(const ast::Select& node, const std::string& top) {
  const std::string head =
      words({"SELECT", only_if(node.distinct.has_value(), "DISTINCT"), after("ON ", list(node.distinct_on)), top});
  std::string group;
  if (node.group_by)
    group = node.group_by->all ? "GROUP BY ALL" : layout::clause("GROUP BY", each(node.group_by->items));
  return lines({layout::clause(head, each(node.items)),
                layout::clause(node.into_temporary ? "INTO TEMPORARY" : "INTO", each(node.into)),
                after("FROM ", text(node.from)), headed("WHERE", node.where), group, headed("HAVING", node.having),
                layout::clause("WINDOW", each(node.windows)), headed("QUALIFY", node.qualify)});
}

std::string Printer::text(const ast::SelectItem& item) {
  return anchored(item.span, text(item.value) + after(" AS ", text(item.alias)));
}

std::string Printer::text(const ast::NamedWindow& window) {
  const std::string spec = text(window.spec);
  return text(window.name) + " AS " + (spec.ends_with(')') ? spec : "(" + spec + ")");
}

std::string Printer::text(const ast::Values& node) {
  Texts rows;
  for (const std::vector<ast::ExprPtr>& row : node.rows) {
    const Texts cells = each(row);
    const std::string line = "(" + layout::joined(cells, ", ") + ")";
    rows.push_back(layout::is_one_line(line) ? line : layout::bracketed(cells));
  }
  return layout::clause("VALUES", rows);
}

bool Printer::is_one_row(const ast::Query& query) {
  const auto* node = std::get_if<ast::Select>(&query.body);
  if (node == nullptr || node->where || node->group_by || node->having || node->qualify || !is_bare_term(query))
    return false;
  const auto* from = node->from ? std::get_if<ast::TableRef>(&node->from->node) : nullptr;
  return !node->from || (from != nullptr && from->name.last().text == phrase("one row"));
}

std::string Printer::text(const ast::SetOperation& node) {
  const std::string word =
      words({pick(node.op, {"UNION", "INTERSECT", phrase("except")}),
             node.all ? "ALL" : only_if(!offers(dialect_, Construct::BareSetOperation), "DISTINCT"),
             only_if(node.by_name, "BY NAME")});
  // Rows that are built in the place of VALUES get a line each.
  const bool lists_rows =
      !node.keyword && std::ranges::all_of(node.inputs, [&](const ast::QueryPtr& input) { return is_one_row(*input); });
  Texts inputs;
  for (const ast::QueryPtr& input : node.inputs) {
    std::string own = text(input);
    if (const size_t from = lists_rows ? own.find("\nFROM ") : std::string::npos; from != std::string::npos)
      own[from] = ' ';
    inputs.push_back(is_bare_term(*input) ? own : layout::block(own));
  }
  return layout::joined(inputs, "\n" + anchored(node.keyword, word) + (lists_rows ? " " : "\n"));
}

std::string Printer::text(const ast::Limit& limit) {
  const std::string offset = text(limit.offset);
  if (!limit.count) return offset.empty() ? offset : phrase("offset", {offset}, "OFFSET {0}");
  const std::string count = text(*limit.count, Precedence::Sum);
  if (limit.percent || limit.with_ties) {
    return words({only_if(limit.offset != nullptr, "OFFSET " + offset + " ROWS"), "FETCH FIRST", count,
                  only_if(limit.percent, "PERCENT"), limit.with_ties ? "ROWS WITH TIES" : "ROWS ONLY"});
  }
  return limit.offset ? phrase("limit and offset", {count, offset})
                      : phrase("limit", {count}, "FETCH FIRST {0} ROWS ONLY");
}

std::string Printer::text(const ast::Relation& relation) {
  const auto* joins = std::get_if<ast::Joins>(&relation.node);
  if (joins == nullptr || relation.alias) return table(relation);
  std::string all = table(*joins->first);
  for (const ast::JoinStep& step : joins->steps) all += (step.verbatim.starts_with(',') ? "" : "\n") + text(step);
  return all;
}

/// One item of FROM, with its alias.
std::string Printer::table(const ast::Relation& relation, bool implies_lateral) {
  std::string numbering;
  const std::string source = std::visit(
      Overloaded{[&](const ast::TableRef& node) {
                   if (node.other_version || node.sampled) refuse("a table's version or sample", relation.span);
                   // The name does not say whether it stood in TABLE(...).
                   const Span own = relation.span;
                   const bool is_wrapped = own && own.contains(node.name.span) && own.end > node.name.span.end &&
                                           to_lower(own.text()).starts_with("table");
                   return is_wrapped ? copied(own) : text(node.name);
                 },
                 [&](const ast::Stage&) { return copied(relation.span); },
                 [&](const ast::Derived& node) {
                   return only_if(node.lateral && !implies_lateral, "LATERAL ") + layout::nested(text(node.query));
                 },
                 [&](const ast::TableFunction& node) {
                   using Numbering = ast::TableFunction::Numbering;
                   if (!node.defined_columns.empty()) refuse("the types of a table function's columns", relation.span);
                   if (node.numbering == Numbering::Offset)
                     numbering = "WITH OFFSET" + after(" AS ", text(node.numbering_alias));
                   // Where there are no stages, the parser takes one for a function.
                   const bool is_stage = node.call.name.front().text.starts_with('@');
                   return phrase(is_stage ? "" : "table function", {text(node.call, relation.span)}, "{0}") +
                          only_if(node.numbering == Numbering::Ordinality, " WITH ORDINALITY");
                 },
                 [&](const ast::Joins& node) { return layout::block(text(ast::Relation{node})); },
                 [&](const ast::Reshaped& node) {
                   if (!is_listed("PIVOT UNPIVOT MATCH_RECOGNIZE CHANGETABLE", node.construct))
                     refuse(node.construct, relation.span);
                   return copied(relation.span);
                 }},
      relation.node);
  const std::string alias = after(rejects(dialect_, MergeForm::AliasWithAs) ? "" : "AS ", text(relation.alias));
  return anchored(relation.span, words({source, alias, list(relation.column_aliases), numbering}));
}

std::string Printer::text(const ast::JoinStep& step) {
  using Kind = ast::JoinKind;
  if (!step.verbatim.empty()) return anchored(step.span, layout::protect(step.verbatim));
  if (step.kind == Kind::AsOf) refuse("ASOF JOIN", step.span);
  const ast::Relation& right = *step.right;
  std::string apply;
  if (!step.on && step.using_columns.empty() && !step.natural && sees_left_side(right)) {
    const auto* function = std::get_if<ast::TableFunction>(&right.node);
    const bool has_views = !phrase("lateral view").empty();
    const bool is_view =
        right.column_aliases.empty() ? has_views && step.kind == Kind::Left : has_views || !right.alias;
    if (is_view && function != nullptr && function->numbering == ast::TableFunction::Numbering::None &&
        (step.kind == Kind::Left || step.kind == Kind::Cross)) {
      return anchored(
          step.span, words({"LATERAL VIEW", only_if(step.kind == Kind::Left, "OUTER"), text(function->call, right.span),
                            text(right.alias), layout::clause("AS", each(right.column_aliases))}));
    }
    if (step.kind == Kind::Cross) apply = phrase("cross apply");
    if (step.kind == Kind::Left) apply = phrase("outer apply");
  }
  const std::string join =
      pick(step.kind, {"JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN", "CROSS JOIN", "SEMI JOIN", "ANTI JOIN"});
  std::string line = words({only_if(step.natural, "NATURAL"), apply.empty() ? join : apply,
                            table(right, !apply.empty()), after("USING ", list(step.using_columns))});
  if (step.on) {
    const std::string on = "ON " + text(step.on);
    line += layout::fits_on_a_line(line.substr(line.rfind('\n') + 1) + on) ? " " + on : "\n" + layout::indented(on);
  }
  return anchored(step.span, line);
}

}  // namespace mergelint::syntax
