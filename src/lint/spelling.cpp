#include "lint/spelling.hpp"

#include <algorithm>

#include "analysis/on_condition.hpp"
#include "plan/walk.hpp"
#include "syntax/print/style.hpp"
#include "text/edit.hpp"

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

std::optional<std::string> spell_reference(const Context& context, plan::ColumnId id) {
  const plan::Merge& merge = context.merge();
  const bool of_target = analysis::target_position(id, merge).has_value();
  const std::string& qualifier = of_target ? merge.target_qualifier : merge.source_qualifier;
  const plan::Column& column = context.statement().columns[id];
  if (qualifier.empty() || column.key.empty() || column.rest) return std::nullopt;
  return qualifier + "." + spell_column(context, column.name, column.key);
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

std::optional<std::string> spell_qualified(const Context& context, const plan::Expr& expr) {
  if (const auto* ref = expr.as<plan::ColumnRef>()) return spell_reference(context, ref->id);
  if (const auto* cast = expr.as<plan::Cast>(); cast != nullptr && cast->implicit) {
    return spell_qualified(context, *cast->operand);
  }
  bool spelled = static_cast<bool>(expr.span);
  std::vector<Replacement> replacements;
  plan::walk(
      expr, {.expr = [&](const plan::Expr& part) {
        const auto* ref = part.as<plan::ColumnRef>();
        spelled = spelled && part.as<plan::Subquery>() == nullptr;
        if (ref == nullptr || std::ranges::find(replacements, part.span, &Replacement::span) != replacements.end())
          return;
        const std::optional<std::string> text = spell_reference(context, ref->id);
        spelled = spelled && text && expr.span.contains(part.span);
        if (spelled) replacements.push_back({part.span, *text});
      }});
  return spelled ? std::optional(replaced_text(expr.span, std::move(replacements))) : std::nullopt;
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
