#include "verify/compare/weak_spots.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "dialect/quirks.hpp"
#include "dialect/semantics.hpp"
#include "plan/walk.hpp"
#include "value/functions/families.hpp"

namespace mergelint::verify {
namespace {

/// Whether it depends on which of two texts comes first, where the engine's order is not the executor's. Any order will
/// do for columns of one collation.
bool orders_by_locale(const plan::Expr& expr, Dialect dialect) {
  const auto* test = expr.as<plan::Compare>();
  if (test == nullptr || plan::is_equality(test->op) || plan::is_equality(plan::opposite(test->op))) return false;
  const Type& left = test->left->type;
  const Type& right = test->right->type;
  const bool has_locale = quirks(dialect).orders_texts_by_locale || semantics(dialect).ignores_case ||
                          !left.collation.empty() || !right.collation.empty();
  const bool has_constant = test->left->as<plan::Constant>() || test->right->as<plan::Constant>();
  return left.kind == TypeKind::Text && right.kind == TypeKind::Text && has_locale &&
         (has_constant || left.collation != right.collation);
}

/// Empty for what the search is thorough on.
std::string_view weakness_of(const Site& site, bool is_own, Dialect dialect) {
  const plan::Expr& expr = *site.expr;
  if (is_own && orders_by_locale(expr, dialect)) return "the order of texts";
  if (site.flow.constant && !site.flow.timed) return "";
  if (expr.type_known && expr.type.kind == TypeKind::Float) return "floats";
  if (expr.type_known && (expr.type.kind == TypeKind::Time || expr.type.kind == TypeKind::Interval)) return "calendars";
  TypeKind from = TypeKind::Unknown;
  if (const auto* cast = expr.as<plan::Cast>()) {
    const Type& own = cast->operand->type;
    if (cast->null_on_failure && is_exact(own.kind) && is_exact(expr.type.kind)) return "rounding";
    if (is_widening_cast(own, expr.type) ||
        (own.kind == TypeKind::Text && own.kind == expr.type.kind && cast->implicit))
      return "";
    if (is_exact(own.kind) && is_exact(expr.type.kind)) return is_injective_cast(own, expr.type) ? "" : "rounding";
    from = own.kind;
  } else if (const auto* call = expr.as<plan::Call>()) {
    const Function& function = *call->function;
    if (call->arguments.empty() || function.volatility == Volatility::Volatile ||
        function.is(Fn::NullIf, Fn::Greatest, Fn::Least, Fn::GreatestSkippingNulls, Fn::LeastSkippingNulls,
                    Fn::ZeroIfNull, Fn::NullIfZero))
      return "";
    if (function.has(UsesRegex) || function.is(Fn::Like, Fn::Ilike, Fn::LikeAny, Fn::IlikeAny, Fn::LikeAll))
      return "patterns";
    if (function.has(ReadsJson)) return "JSON";
    for (const plan::ExprPtr& argument : call->arguments) from = std::max(from, argument->type.kind);
    const auto varies = [](const plan::ExprPtr& factor) { return !plan::columns_read(*factor).empty(); };
    if (function.is(Fn::Multiply) && std::ranges::all_of(call->arguments, varies)) return "products";
    const bool is_sum = function.is(Fn::Add, Fn::Subtract, Fn::Multiply, Fn::Negate);
    const bool may_join_texts =
        function.is(Fn::Add) && from == TypeKind::Unknown && semantics(dialect).plus_concatenates;
    if (is_sum && from <= TypeKind::Float && !may_join_texts) return "";
  } else {
    // Cases give it one result for equal arguments, but their types may choose another function of that name.
    const auto* opaque = expr.as<plan::Opaque>();
    const auto is_cast = [](const plan::ExprPtr& argument) { return argument->as<plan::Cast>() != nullptr; };
    return opaque != nullptr && is_own && std::ranges::any_of(opaque->arguments, is_cast) ? "unknown functions" : "";
  }
  const TypeKind widest = std::max(from, expr.type.kind);
  if (widest >= TypeKind::Variant) return widest == TypeKind::Other ? "unknown types" : "JSON";
  if (widest >= TypeKind::Date) return "calendars";
  return is_numeric(widest) ? "rounding" : "text functions";
}

const plan::AggregateCall* statistic_in(const plan::Rel& rel) {
  const plan::AggregateCall* found = nullptr;
  const auto look = [&](const plan::AggregateCall& call) {
    if (call.function != nullptr && functions::is_statistic(*call.function)) found = &call;
  };
  if (const auto* group = rel.as<plan::Group>()) std::ranges::for_each(group->calls, look);
  if (const auto* window = rel.as<plan::Window>()) std::ranges::for_each(window->calls, look, &plan::WindowCall::call);
  return found;
}

}  // namespace

std::optional<Doubt> find_weak_spot(const Harness& harness, const Suspects& suspects) {
  const std::vector<Site>& sites = harness.analysis.sites();
  const auto doubt = [](std::string_view weakness, Span span) {
    return Doubt{fmt::format("no case told them apart, but it was not proved, and with {} a search can miss the one "
                             "value that matters: {}",
                             weakness, excerpt(span)),
                 span};
  };
  const auto differs = [&](const auto& part) {
    const std::optional<SiteId> id = harness.analysis.find(&part);
    return id && suspects[*id].differs;
  };
  for (SiteId id = 0; id < sites.size(); ++id) {
    if (const plan::Rel* rel = sites[id].rel; rel && rel->as<plan::Recursion>()) {
      bool is_changed = false;
      plan::walk(*rel, {[&](const plan::Rel& part) { is_changed = is_changed || differs(part); },
                        [&](const plan::Expr& part) { is_changed = is_changed || differs(part); }});
      if (is_changed) return doubt("recursion", rel->span);
    }
    if (const plan::AggregateCall* call =
            sites[id].rel && suspects[id].differs ? statistic_in(*sites[id].rel) : nullptr)
      return doubt("statistics", call->span);
    if (!sites[id].expr || !suspects[id].any) continue;
    const std::string_view weakness = weakness_of(sites[id], suspects[id].differs, harness.space.dialect());
    if (!weakness.empty()) return doubt(weakness, sites[id].expr->span);
  }
  return std::nullopt;
}

}  // namespace mergelint::verify
