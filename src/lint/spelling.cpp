#include "lint/spelling.hpp"

#include <optional>

#include "analysis/on_condition.hpp"
#include "plan/walk.hpp"
#include "syntax/print/style.hpp"

namespace mergelint::lint {
namespace {

/// The last column in ON, as it is written. For Context::shared.
struct ModelName {
  explicit ModelName(const Context& context) {
    plan::walk(*context.merge().on, {.expr = [&](const plan::Expr& expr) {
      if (expr.as<plan::ColumnRef>() == nullptr || !expr.span) return;
      text = expr.span.text().substr(expr.span.text().rfind('.') + 1);
    }});
  }

  std::optional<std::string_view> text;
};

ast::ExprPtr reference_sql(const Context& context, plan::ColumnId id) {
  const plan::Merge& merge = context.merge();
  const bool of_target = analysis::target_position(id, merge).has_value();
  const std::string& qualifier = of_target ? merge.target_qualifier : merge.source_qualifier;
  const plan::Column& column = context.statement().columns[id];
  if (qualifier.empty() || column.key.empty() || column.rest) return nullptr;
  return build::column(build::verbatim_name(qualifier),
                       build::verbatim_name(spell_column(context, column.name, column.key)));
}

}  // namespace

std::string spell_column(const Context& context, std::string_view name, std::string_view key) {
  return syntax::spell_name_like(name, key, context.statement().span, context.shared<ModelName>().text.value_or(name),
                                 context.dialect());
}

std::string spell_target_column(const Context& context, size_t column) {
  const catalog::Column& target = context.merge().target.table->columns[column];
  return spell_column(context, target.name, target.key);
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
  bool is_whole = static_cast<bool>(expr.span);
  std::vector<std::pair<Span, ast::ExprPtr>> columns;
  plan::walk(expr, {.expr = [&](const plan::Expr& part) {
               is_whole = is_whole && part.as<plan::Subquery>() == nullptr;
               if (!is_whole || part.as<plan::ColumnRef>() == nullptr) return;
               columns.emplace_back(part.span, replacement(part));
               is_whole = columns.back().second && expr.span.contains(part.span);
             }});
  return is_whole ? build::copy(expr.span, context.dialect(), std::move(columns)) : nullptr;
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
  if (ref == nullptr) return context.merge().target.table->name;
  std::string name;
  for (const ast::Name& part : ref->name.parts) {
    if (&part != &ref->name.parts.front()) name += '.';
    name += part.quoted ? syntax::spell_name(part.text, part.key, context.dialect()) : part.text;
  }
  return name;
}

}  // namespace mergelint::lint
