#include "lint/spelling.hpp"

#include <optional>

#include "analysis/names.hpp"
#include "analysis/on_condition.hpp"
#include "analysis/source_shape.hpp"
#include "plan/walk.hpp"
#include "syntax/print/style.hpp"

namespace mergelint::lint {
namespace {

/// The last column in ON, as it is written.
std::optional<std::string_view> model_name(const Context& context) {
  std::optional<std::string_view> name;
  for (const plan::Expr* column : analysis::exprs_of<plan::ColumnRef>(*context.merge().on)) {
    if (column->span) name = column->span.text().substr(column->span.text().rfind('.') + 1);
  }
  return name;
}

std::string spell_like_on(const Context& context, std::string_view name, std::string_view key) {
  const std::string_view model = context.once([&] { return model_name(context); }).value_or(name);
  return syntax::spell_name_like(name, key, context.statement().span, model, context.dialect());
}

ast::ExprPtr reference_sql(const Context& context, plan::ColumnId id) {
  const plan::Merge& merge = context.merge();
  const bool of_target = analysis::target_position(id, merge).has_value();
  const std::string& qualifier = of_target ? merge.target_qualifier : merge.source_qualifier;
  const plan::Column& column = context.column(id);
  if (qualifier.empty() || column.key.empty() || column.rest) return nullptr;
  return build::column(build::verbatim_name(qualifier), build::verbatim_name(spell_column(context, id)));
}

}  // namespace

std::string spell_column(const Context& context, plan::ColumnId id) {
  return spell_like_on(context, context.column(id).name, context.column(id).key);
}

std::string spell_target_column(const Context& context, size_t column) {
  return spell_like_on(context, context.target_column(column).name, context.target_column(column).key);
}

ast::ExprPtr target_column_sql(const Context& context, size_t column) {
  return build::column(build::verbatim_name(context.merge().target_qualifier),
                       build::verbatim_name(spell_target_column(context, column)));
}

ast::ExprPtr written_sql(const Context& context, const plan::Expr& expr) {
  return expr.span ? build::copy(expr.span, context.dialect()) : nullptr;
}

ast::ExprPtr with_columns(const Context& context, const plan::Expr& expr,
                          const std::function<ast::ExprPtr(const plan::Expr& column)>& replacement) {
  if (expr.as<plan::ColumnRef>()) return replacement(expr);
  if (const auto* cast = expr.as<plan::Cast>(); cast != nullptr && cast->implicit)
    return with_columns(context, *cast->operand, replacement);
  if (!expr.span || plan::has_node<plan::Subquery>(expr)) return nullptr;
  std::vector<std::pair<Span, ast::ExprPtr>> columns;
  for (const plan::Expr* column : analysis::exprs_of<plan::ColumnRef>(expr)) {
    columns.emplace_back(column->span, replacement(*column));
    if (!columns.back().second || !expr.span.contains(column->span)) return nullptr;
  }
  return build::copy(expr.span, context.dialect(), std::move(columns));
}

ast::ExprPtr qualified_sql(const Context& context, const plan::Expr& expr) {
  return with_columns(context, expr, [&](const plan::Expr& column) {
    return reference_sql(context, column.as<plan::ColumnRef>()->id);
  });
}

std::string sql_text(const Context& context, const ast::ExprPtr& sql) {
  return sql ? syntax::print(*sql, context.dialect(), syntax::Lines::One, ast::Precedence::And) : "";
}

std::string target_name(const Context& context) {
  const auto* ref = std::get_if<ast::TableRef>(&context.merge().syntax->target.node);
  if (ref == nullptr) return context.target().name;
  std::string name;
  for (const ast::Name& part : ref->name.parts) {
    if (&part != &ref->name.parts.front()) name += '.';
    name += part.quoted ? syntax::spell_name(part.text, part.key, context.dialect()) : part.text;
  }
  return name;
}

std::string listed_names(const Context& context, std::span<const plan::ExprPtr> values) {
  return analysis::listed(analysis::names_of(context.statement(), values));
}

}  // namespace mergelint::lint
