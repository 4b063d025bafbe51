#include "lint/new_sql.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "dialect/advice.hpp"
#include "dialect/conditions.hpp"
#include "dialect/merge_syntax.hpp"
#include "plan/walk.hpp"
#include "syntax/print/style.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/edit.hpp"
#include "text/one_line.hpp"

namespace mergelint::lint {
namespace {

/// The operator's token; nowhere unless it alone stands between the operands.
Span operator_of(const plan::Compare& compare, Span whole, Dialect dialect) {
  const Span left = compare.left->span;
  const Span right = compare.right->span;
  if (!whole || !whole.contains(left) || !whole.contains(right) || left.end > right.begin) return {};
  for (const syntax::Token& token : syntax::scan({whole.fragment, left.end, right.begin}, dialect)) {
    const std::string_view text = token.span.text();
    if (text == "=" || text == "==" || text == "<>" || text == "!=") return token.span;
  }
  return {};
}

}  // namespace

std::string excerpt(Span span) { return span ? on_one_line(span.text()) : "a value"; }

bool copies_file_text(const Context& context, const ast::Expr& sql) {
  return std::ranges::all_of(syntax::print_pieces(sql, context.dialect()), [](const syntax::PrintedPiece& piece) {
    return !piece.copied || piece.source.text().empty() || file_edit({piece.source, ""});
  });
}

bool has_positional_parameter(const Context& context, const plan::Expr& value) {
  const bool is_in_string =
      context.script().outline().scopes[context.found().scope].kind == syntax::Scope::Kind::String;
  const bool counts_names = is_in_string && advice(context.dialect()).binds_by_position;
  return plan::any_expr(value, [&](const plan::Expr& part) {
    const std::string_view text = part.as<plan::Parameter>() && part.span ? part.span.text() : "";
    return text.starts_with('?') || (counts_names && text.starts_with(':'));
  });
}

ast::ExprPtr operand_sql(const Context& context, const plan::Expr& value) {
  if (const auto* cast = value.as<plan::Cast>(); cast && cast->implicit) return operand_sql(context, *cast->operand);
  const auto* reference = value.as<plan::ColumnRef>();
  if (reference == nullptr) return written_sql(context, value);
  if (ast::ExprPtr qualified = qualified_sql(context, value)) return qualified;
  return build::column(build::verbatim_name(spell_column(context, reference->id)));
}

ast::ExprPtr bound_sql(const Context& context, const ast::ExprPtr& subject, const analysis::Bound& bound) {
  build::Exprs values;
  for (const plan::ExprPtr& value : bound.values) {
    if (!values.emplace_back(written_sql(context, *value))) return nullptr;
  }
  if (values.size() > 1) return build::expr(ast::InList{subject, std::move(values)});
  const auto op = plan::is_equality(bound.op) ? ast::CompareOp::Equal : bound.op;
  return build::compare(subject, op, values.front());
}

std::vector<Replacement> make_null_safe(const Context& context, const plan::Expr& comparison) {
  const auto* compare = comparison.as<plan::Compare>();
  const Span token = compare ? operator_of(*compare, comparison.span, context.dialect()) : Span();
  if (!token) return {};
  const bool equal = compare->op == plan::CompareOp::Equal;
  const Span left = compare->left->span;
  const Span right = compare->right->span;
  const Span keyword = context.merge().syntax->keyword;
  const Dialect dialect = context.dialect();
  if (condition_facts(dialect).distinct_from) {
    return {
        {token, fmt::format("{}{}{}", left.end == token.begin ? " " : "",
                            syntax::in_case_of(keyword, equal ? "IS NOT DISTINCT FROM" : "IS DISTINCT FROM", dialect),
                            right.begin == token.end ? " " : "")}};
  }
  const ast::ExprPtr safe = build::compare(dialect, written_sql(context, *compare->left),
                                           equal ? ast::CompareOp::NotDistinct : ast::CompareOp::Distinct,
                                           written_sql(context, *compare->right));
  // Its first case is the comparison that stands there.
  const Span written = left.through(right);
  std::get<ast::Logical>(safe->node).operands.front() = build::verbatim(written, ast::Precedence::Predicate);
  return copies_file_text(context, *safe) ? syntax::wrap(written, *safe, keyword, dialect) : std::vector<Replacement>();
}

ast::ExprPtr not_true_sql(const Context& context, const std::vector<plan::ExprPtr>& conditions) {
  const ConditionFacts facts = condition_facts(context.dialect());
  const plan::Expr& first = *conditions.front();
  const auto* compare = conditions.size() == 1 ? first.as<plan::Compare>() : nullptr;
  if (compare && compare->op == plan::CompareOp::Equal && operator_of(*compare, first.span, context.dialect())) {
    const bool is_plain = context.nullability().of(first).never();
    if (is_plain || facts.distinct_from) {
      return build::compare(written_sql(context, *compare->left),
                            is_plain ? ast::CompareOp::NotEqual : ast::CompareOp::Distinct,
                            written_sql(context, *compare->right));
    }
  }
  build::Exprs parts;
  Span last;
  for (const plan::ExprPtr& condition : conditions) {
    if (!condition->span) return nullptr;
    // The halves of a BETWEEN share their text.
    if (std::exchange(last, condition->span) != condition->span) parts.push_back(written_sql(context, *condition));
  }
  const ast::ExprPtr all = build::all_of(parts);
  if (facts.conditions_are_values)
    return build::negation(build::call("COALESCE", {all, build::constant(context.dialect(), Value::boolean(false))}));
  return build::equal(build::case_when({{all, build::number(1)}}, build::number(0)), build::number(0));
}

std::vector<Replacement> guard_with(const Context& context, size_t clause, const ast::ExprPtr& condition) {
  const ast::MergeClause* written = context.merge().clauses[clause].syntax;
  const bool has_guards =
      !rejects(context.dialect(), MergeForm::AndGuard) || !rejects(context.dialect(), MergeForm::WhereGuard);
  if (!written || !condition || !has_guards || !copies_file_text(context, *condition)) return {};
  return syntax::add_guard(*context.merge().syntax, *written, *condition, context.dialect());
}

}  // namespace mergelint::lint
