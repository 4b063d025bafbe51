#include "lint/variables.hpp"

#include "analysis/conditions.hpp"
#include "analysis/expression.hpp"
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
      return value && analysis::is_fixed(*value) && !analysis::contains<plan::Parameter>(*value);
    }
  }
  return false;
}

}  // namespace

bool has_open_parameter(const Context& context, const plan::Expr& expr) {
  return analysis::contains(expr, [&](const plan::Expr& part) {
    const auto* parameter = part.as<plan::Parameter>();
    return parameter && !is_set_to_constant(context, parameter->name);
  });
}

Span unquoted_placeholder(const Context& context) {
  Span found;
  plan::walk(context.statement(), {.expr = [&](const plan::Expr& expr) {
               if (analysis::is_placeholder(expr) && expr.span) found = expr.span;
             }});
  return found;
}

}  // namespace mergelint::lint
