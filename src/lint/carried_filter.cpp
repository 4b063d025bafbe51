// The remedies that repeat a constant bound in ON.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/expression.hpp"
#include "analysis/known_conditions.hpp"
#include "lint/new_sql.hpp"
#include "lint/pruning_remedies.hpp"
#include "lint/variables.hpp"
#include "plan/walk.hpp"
#include "value/function.hpp"

namespace mergelint::lint {
namespace {

using analysis::Bound;

bool bound_can_fail(const plan::Expr& value, Dialect dialect) {
  if (plan::constant_value(value, dialect)) return false;
  // A look-back from the clock stays within the calendar.
  if (analysis::reads_clock(value) && !plan::has_node<plan::Parameter>(value) && !plan::has_node<plan::Cast>(value))
    return false;
  return plan::any_expr(value, [](const plan::Expr& part) {
    const auto* cast = part.as<plan::Cast>();
    const auto* call = part.as<plan::Call>();
    return (call != nullptr && call->function->can_fail) ||
           (cast != nullptr && !is_widening_cast(cast->operand->type, part.type));
  });
}

std::optional<Finding::Note> doubt_about_copy(const Context& context, const plan::Expr& value) {
  if (!context.statement().span.contains(value.span))
    return Finding::Note{"a copy of this would stay behind when it is changed", value.span};
  if (context.found().derived && analysis::reads_clock(value)) {
    return Finding::Note{"dbt may build the batch in an earlier statement, so widen the bound by the time that takes",
                         value.span};
  }
  if (bound_can_fail(value, context.dialect()))
    return Finding::Note{"this can fail, and in ON it may run where it did not before", value.span};
  return std::nullopt;
}

}  // namespace

std::optional<Finding::Note> doubt_about_types(const LayoutMatch& match) {
  if (match.target->as<plan::ColumnRef>() == nullptr || match.source->as<plan::ColumnRef>() == nullptr)
    return Finding::Note{"the match is on more than two bare columns of one type", match.source->span};
  const Type& target = match.target->type;
  const Type& source = match.source->type;
  if (!match.target->type_known || !match.source->type_known)
    return Finding::Note{"without the DDL of both sides, the two columns may be ordered differently"};
  if (target.kind != source.kind || target.collation != source.collation || target.padded != source.padded ||
      target.zoned != source.zoned)
    return Finding::Note{"the two columns differ in type or collation", match.source->span};
  return std::nullopt;
}

bool can_be_copied(const Context& context, const Bound& bound) {
  if (analysis::tests_difference(bound.op)) return false;
  return std::ranges::all_of(bound.values, [&](const plan::ExprPtr& value) {
    const bool literal = plan::constant_value(*value, context.dialect()).has_value();
    return value->span && !has_positional_parameter(context, *value) &&
           analysis::prunes_by(*value, context.dialect()) &&
           (literal ? value->span.text().find_first_of("'0123456789") != std::string_view::npos
                    : context.statement().span.contains(value->span));
  });
}

std::optional<Remedy> repeat_bounds(const Context& context, const plan::Expr& subject, const std::vector<Bound>& bounds,
                                    std::string_view because) {
  const ast::ExprPtr subject_sql = qualified_sql(context, subject);
  if (!subject_sql) return std::nullopt;
  build::Exprs tests;
  std::set<std::string> seen;
  for (const Bound& bound : bounds) {
    const ast::ExprPtr test = bound_sql(context, subject_sql, bound);
    if (seen.insert(sql_text(context, test)).second) tests.push_back(test);
  }
  const ast::ExprPtr condition = build::all_of(tests);
  if (!condition) return std::nullopt;
  const Bound& first = bounds.front();
  Remedy remedy{extend_on(context, condition),
                {fmt::format("{} follows: {}", sql_text(context, condition), because),
                 first.span ? first.span : first.values.front()->span},
                context.found().derived ? "add the bound to the model's incremental_predicates"
                                        : "repeat the bound in ON, where the engine can prune by it"};
  for (const Bound& bound : bounds) {
    for (const plan::ExprPtr& value : bound.values) {
      if (auto doubt = doubt_about_copy(context, *value)) remedy.proposal.doubt = std::move(doubt);
    }
  }
  if (const Span open = remedy.proposal.doubt ? Span() : unquoted_placeholder(context))
    remedy.proposal.doubt = {"this may expand to more than a value, and so undo the filter", open};
  return remedy;
}

std::optional<Remedy> carry_filter(const Context& context, const LayoutMatch& match) {
  const analysis::Conditions known = analysis::both(context.source_conditions(), context.on().source_filters);
  const auto carry = [&](const plan::Expr& target, const plan::ExprPtr& source) -> std::optional<Remedy> {
    std::vector<Bound> bounds = source ? analysis::bounds_of(known, *source) : std::vector<Bound>();
    std::erase_if(bounds, [&](const Bound& bound) {
      return !can_be_copied(context, bound) || (match.null_safe && bound.op == plan::CompareOp::NotDistinct);
    });
    if (bounds.empty()) return std::nullopt;
    return repeat_bounds(context, target, bounds, "the source holds only such rows, and a match has the same value");
  };
  std::optional<Remedy> remedy = carry(*match.target, match.source);
  // The filter may be on what the layout makes of the column, such as its date.
  if (!remedy && match.target->as<plan::ColumnRef>() != nullptr && match.key.value->as<plan::ColumnRef>() == nullptr)
    remedy = carry(*match.key.value, analysis::substitute(match.key.value, [&](const auto&) { return match.source; }));
  if (remedy && !remedy->proposal.doubt) remedy->proposal.doubt = doubt_about_types(match);
  return remedy;
}

}  // namespace mergelint::lint
