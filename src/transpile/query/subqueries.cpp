// Subqueries inside expressions.

#include <utility>

#include "dialect/quirks.hpp"
#include "text/ranges.hpp"
#include "transpile/query/block.hpp"

namespace mergelint::transpile {
namespace {

/// The values of a SELECT without FROM; null for any other.
const std::vector<plan::ExprPtr>* lone_row(const plan::Rel& rel) {
  const auto* project = rel.as<plan::Project>();
  return project != nullptr && project->input->columns.empty() && project->input->as<plan::Values>() != nullptr
             ? &project->values
             : nullptr;
}

/// EXISTS (SELECT a, b EXCEPT SELECT c, d) is how SQL Server's users write IS DISTINCT FROM. Null for anything else.
plan::ExprPtr as_row_comparison(const plan::Subquery& node, Span span) {
  const auto* operation = node.kind == plan::Subquery::Kind::Exists ? node.query->as<plan::SetOperation>() : nullptr;
  if (operation == nullptr || operation->op == plan::SetOperation::Op::Union || operation->inputs.size() != 2)
    return nullptr;
  const auto* left = lone_row(*operation->inputs[0]);
  const auto* right = lone_row(*operation->inputs[1]);
  if (left == nullptr || right == nullptr || left->size() != right->size()) return nullptr;
  const bool differs = operation->op == plan::SetOperation::Op::Except;
  const Type boolean{TypeKind::Boolean};
  plan::Logical all{differs ? plan::Logical::Op::Or : plan::Logical::Op::And};
  for (size_t i = 0; i < left->size(); ++i) {
    const plan::Compare test{differs ? plan::CompareOp::Distinct : plan::CompareOp::NotDistinct, (*left)[i],
                             (*right)[i]};
    all.operands.push_back(std::make_shared<const plan::Expr>(plan::Expr{test, boolean, true, (*left)[i]->span}));
  }
  return std::make_shared<const plan::Expr>(plan::Expr{std::move(all), boolean, true, span});
}

/// False also where IN would be NULL.
Sql in_as_exists(Writer& writer, const plan::Subquery& node) {
  WithScope scope(writer);
  const size_t qualifiers = writer.qualifiers.size();
  ++writer.depth;
  Range rows = close(writer, select_all(writer, *node.query), "listed", {});
  rows.query->with = scope.close();
  std::vector<Sql> tests;
  for (size_t i = 0; i < node.operands.size(); ++i) {
    const plan::Expr& own_value = *node.operands[i];
    const auto compared = [&](const Sql& sql) { return comparable(writer, sql, own_value.type, own_value.span); };
    tests.push_back(infix(compared(value(writer, own_value)), "=", compared(writer.bindings[rows.columns[i]].sql)));
  }
  --writer.depth;
  writer.qualifiers.resize(qualifiers);
  return exists(table_sql(rows.query, rows.qualifier), all_of(tests));
}

ast::QueryPtr inner_query(Writer& writer, const plan::Subquery& node) {
  std::vector<std::string> hidden;
  if (node.correlated.empty()) hidden = std::exchange(writer.qualifiers, {});
  ast::QueryPtr query =
      write_query(writer, *node.query, node.kind == plan::Subquery::Kind::Exists ? Use::Named : Use::Whole);
  if (node.correlated.empty()) writer.qualifiers = std::move(hidden);
  return query;
}

}  // namespace

Sql write_subquery(Writer& writer, const plan::Subquery& node, Span span, bool matches_only) {
  if (const plan::ExprPtr comparison = as_row_comparison(node, span)) {
    return matches_only ? condition(writer, comparison) : exact_condition(writer, *comparison);
  }
  if (node.kind == plan::Subquery::Kind::Scalar) return build::scalar(inner_query(writer, node));
  if (node.kind == plan::Subquery::Kind::Exists) return build::exists(inner_query(writer, node));

  const bool is_in = node.kind == plan::Subquery::Kind::Any && node.op == plan::CompareOp::Equal;
  const bool lacks_rows = node.operands.size() > 1 && !writer.offers(Construct::RowInSubquery);
  const plan::Expr& first = *node.operands.front();
  const bool is_folded = !compares_alike(writer, first.type, first.span);
  if (is_in && matches_only && (lacks_rows || is_folded)) return in_as_exists(writer, node);
  // DuckDB's gives NULL where any row of the subquery holds one, even a row that differs in another column.
  const bool blurs_nulls = node.operands.size() > 1 && quirks(writer.from).rows_are_values && !(is_in && matches_only);
  if (lacks_rows || blurs_nulls) writer.lacks(span, "IN over several columns that treats NULL alike");

  const std::vector<Sql> operands = values(writer, node.operands);
  const ast::ExprPtr left =
      operands.size() == 1 ? operands.front().tree : build::expr(ast::Operation{"row", trees(operands)});
  ast::QueryPtr query = inner_query(writer, node);
  const bool is_all = node.kind == plan::Subquery::Kind::All;
  if (!is_in && !(is_all && node.op == plan::CompareOp::NotEqual) && !writer.offers(Construct::QuantifiedComparison))
    writer.lacks(span, "ANY or ALL before a subquery");
  plan::CompareOp op = node.op;
  if (plan::is_null_safe(op)) op = plan::is_equality(op) ? plan::CompareOp::Equal : plan::CompareOp::NotEqual;
  const ast::Subquery::Kind kind = is_all ? ast::Subquery::Kind::All : ast::Subquery::Kind::Any;
  return build::expr(ast::Subquery{kind, std::move(query), left, op});
}

}  // namespace mergelint::transpile
