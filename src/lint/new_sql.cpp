#include "lint/new_sql.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/nullability.hpp"
#include "dialect/conditions.hpp"
#include "dialect/merge_syntax.hpp"
#include "lint/facts.hpp"
#include "lint/spelling.hpp"
#include "syntax/print/style.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/one_line.hpp"

namespace mergelint::lint {
namespace {

constexpr std::string_view one_is_null = "OR ({0} IS NULL AND {1} IS NOT NULL) OR ({0} IS NOT NULL AND {1} IS NULL)";

std::string_view bound_symbol(plan::CompareOp op) {
  switch (op) {
    case plan::CompareOp::Less: return "<";
    case plan::CompareOp::LessOrEqual: return "<=";
    case plan::CompareOp::Greater: return ">";
    case plan::CompareOp::GreaterOrEqual: return ">=";
    default: return "=";
  }
}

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

std::string target_column_sql(const Context& context, size_t column) {
  return fmt::format("{}.{}", context.merge().target_qualifier, spell_target_column(context, column));
}

std::string operand_sql(const Context& context, const plan::Expr& value) {
  if (const auto* cast = value.as<plan::Cast>(); cast && cast->implicit) return operand_sql(context, *cast->operand);
  if (const auto* reference = value.as<plan::ColumnRef>()) {
    const plan::Column& column = context.statement().columns[reference->id];
    return spell_qualified(context, value).value_or(spell_column(context, column.name, column.key));
  }
  const bool is_closed = value.as<plan::Constant>() || value.as<plan::Cast>() || value.as<plan::Coalesce>();
  return !value.span || is_closed ? std::string(value.span.text()) : fmt::format("({})", value.span.text());
}

std::string bound_sql(std::string_view subject, const analysis::Bound& bound) {
  std::vector<std::string_view> values;
  values.reserve(bound.values.size());
  for (const plan::ExprPtr& value : bound.values) values.push_back(value->span.text());
  if (values.size() == 1) return fmt::format("{} {} {}", subject, bound_symbol(bound.op), values.front());
  return fmt::format("{} IN ({})", subject, fmt::join(values, ", "));
}

std::string differs_sql(const Context& context, std::string_view a, std::string_view b) {
  if (condition_facts(context.dialect()).distinct_from) return fmt::format("{} IS DISTINCT FROM {}", a, b);
  return fmt::format("({} <> {} {})", a, b, fmt::format(one_is_null, a, b));
}

std::vector<Replacement> make_null_safe(const Context& context, const plan::Expr& comparison) {
  const auto* compare = comparison.as<plan::Compare>();
  const Span token = compare ? operator_of(*compare, comparison.span, context.dialect()) : Span();
  if (!token) return {};
  const bool equal = compare->op == plan::CompareOp::Equal;
  const Span left = compare->left->span;
  const Span right = compare->right->span;
  const auto styled = [&](std::string_view sql) {
    return syntax::in_case_of(context.merge().syntax->keyword, sql, context.dialect());
  };
  if (condition_facts(context.dialect()).distinct_from) {
    return {{token, fmt::format("{}{}{}", left.end == token.begin ? " " : "",
                                styled(equal ? "IS NOT DISTINCT FROM" : "IS DISTINCT FROM"),
                                right.begin == token.end ? " " : "")}};
  }
  const std::string nulls = equal ? fmt::format(" OR ({} IS NULL AND {} IS NULL))", left.text(), right.text())
                                  : fmt::format(" {})", fmt::format(one_is_null, left.text(), right.text()));
  return {{left.start(), "("}, {right.finish(), styled(nulls)}};
}

std::string not_true_sql(const Context& context, const std::vector<plan::ExprPtr>& conditions) {
  const ConditionFacts facts = condition_facts(context.dialect());
  const plan::Expr& first = *conditions.front();
  const auto* compare = conditions.size() == 1 ? first.as<plan::Compare>() : nullptr;
  if (compare && compare->op == plan::CompareOp::Equal && operator_of(*compare, first.span, context.dialect())) {
    const std::string_view left = compare->left->span.text();
    const std::string_view right = compare->right->span.text();
    if (nullability_of(context).of(first).never()) return fmt::format("{} <> {}", left, right);
    if (facts.distinct_from) return fmt::format("{} IS DISTINCT FROM {}", left, right);
  }
  std::vector<std::string_view> texts;
  for (const plan::ExprPtr& condition : conditions) {
    // The halves of a BETWEEN share their text.
    if (texts.empty() || texts.back() != condition->span.text()) texts.push_back(condition->span.text());
  }
  if (facts.conditions_are_values) return fmt::format("NOT COALESCE({}, FALSE)", fmt::join(texts, " AND "));
  return fmt::format("CASE WHEN {} THEN 1 ELSE 0 END = 0", fmt::join(texts, " AND "));
}

std::vector<Replacement> guard_with(const Context& context, size_t clause, std::string_view condition) {
  const ast::MergeClause* written = context.merge().clauses[clause].syntax;
  const bool has_guards =
      !rejects(context.dialect(), MergeForm::AndGuard) || !rejects(context.dialect(), MergeForm::WhereGuard);
  if (!written || condition.empty() || !has_guards) return {};
  return syntax::add_guard(*context.merge().syntax, *written, condition, context.dialect());
}

}  // namespace mergelint::lint
