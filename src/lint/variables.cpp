#include "lint/variables.hpp"

#include "analysis/conditions.hpp"
#include "analysis/expression.hpp"
#include "analysis/source_shape.hpp"
#include "plan/walk.hpp"
#include "syntax/ast/statement.hpp"

namespace mergelint::lint {
namespace {

bool is_set_to_constant(const Context& context, const std::string& name) {
  const script::Script& script = context.script();
  for (size_t i = context.index(); i-- > 0;) {
    if (script.statements()[i].kind != syntax::StatementKind::Set) continue;
    const ast::Statement* statement = script.try_parse(i);
    const auto* set = statement ? statement->as<ast::Set>() : nullptr;
    for (size_t item = 0; set && item < set->items.size(); ++item) {
      if (set->items[item].name != name) continue;
      if (!set->items[item].value || !script.always_precedes(i, context.index())) return false;
      const plan::Statement bound = context.timeline().bind(i);
      const plan::ExprPtr& value = bound.as<plan::Evaluate>()->values[item];
      return value && analysis::is_fixed(*value) && !plan::has_node<plan::Parameter>(*value);
    }
  }
  return false;
}

}  // namespace

bool has_open_parameter(const Context& context, const plan::Expr& expr) {
  return plan::any_expr(expr, [&](const plan::Expr& part) {
    const auto* parameter = part.as<plan::Parameter>();
    return parameter && !is_set_to_constant(context, parameter->name);
  });
}

Span unquoted_placeholder(const Context& context) {
  Span found;
  for (const plan::Expr* parameter : analysis::exprs_of<plan::Parameter>(context.statement())) {
    if (analysis::is_placeholder(*parameter) && parameter->span) found = parameter->span;
  }
  return found;
}

}  // namespace mergelint::lint
