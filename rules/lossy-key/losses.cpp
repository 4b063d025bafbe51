#include "losses.hpp"

#include <algorithm>
#include <unordered_set>

#include "analysis/expression.hpp"
#include "analysis/naming_hints.hpp"
#include "dialect/semantics.hpp"
#include "lint/facts.hpp"
#include "plan/walk.hpp"
#include "value/function.hpp"

namespace mergelint::rules::lossy_key {
namespace {

using Loss = LossyCast::Kind;

constexpr int single_precision = 7;
constexpr int digits_of_double = 15;

std::optional<Loss> loss_of(const Type& from, const Type& to, bool implicit) {
  const auto exceeds = [](int size, int limit) { return size < 0 || size > limit; };
  if (to.kind == TypeKind::Float && is_exact(from.kind)) {
    const int digits = to.precision == single_precision ? single_precision : digits_of_double;
    if (exceeds(from.precision, digits)) return Loss::ToFloat;
  }
  if (is_exact(to.kind)) {
    const int kept = to.kind == TypeKind::Integer ? 0 : to.scale;
    const bool has_more = from.kind == TypeKind::Float || (from.kind == TypeKind::Decimal && from.scale > kept);
    if (kept >= 0 && has_more) return Loss::DropsFraction;
  }
  if (from.kind == TypeKind::Timestamp && to.kind == TypeKind::Date) return Loss::DropsTime;
  if (from.kind != TypeKind::Text) return std::nullopt;
  if (to.kind == TypeKind::Text && to.precision >= 0 && exceeds(from.precision, to.precision)) return Loss::CutsText;
  // An explicit cast of text to a number is taken to be meant.
  return implicit && is_numeric(to.kind) ? std::optional(Loss::ParsesText) : std::nullopt;
}

class GlueFinder {
 public:
  explicit GlueFinder(const lint::Context& context) : context_(context), lineage_(lint::lineage_of(context)) {}

  std::optional<GluedParts> find(const plan::Expr& key) {
    std::vector<const plan::Expr*> pending{&key};
    std::unordered_set<const plan::Expr*> seen;
    while (!pending.empty()) {
      const plan::Expr* next = pending.back();
      pending.pop_back();
      for (const analysis::Origin& origin : lineage_.origins(*next)) {
        if (origin.kind != analysis::Origin::Kind::Computed || !origin.value || !seen.insert(origin.value).second)
          continue;
        if (std::optional<GluedParts> glued = in_concatenation(*origin.value)) return glued;
        plan::for_each_operand(*origin.value, [&](const plan::ExprPtr& operand) { pending.push_back(operand.get()); });
      }
    }
    return std::nullopt;
  }

 private:
  /// Adds the operands of a concatenation to `parts`. False if `expr` is not one.
  bool add_parts(const plan::Expr& expr, std::vector<plan::ExprPtr>& parts) const {
    const auto* call = expr.as<plan::Call>();
    if (!call) return false;
    const bool empty_separator = call->function->is(Fn::ConcatWs, Fn::ConcatWsSkippingNulls) &&
                                 text_of(*call->arguments.front()) == Value::text("");
    const bool plus = call->function->is(Fn::Add) && expr.type_known && expr.type.kind == TypeKind::Text;
    if (!call->function->is(Fn::ConcatOperator, Fn::Concat, Fn::ConcatSkippingNulls) && !plus && !empty_separator)
      return false;
    for (const plan::ExprPtr& argument : call->arguments) {
      if (!add_parts(*argument, parts)) parts.push_back(argument);
    }
    return true;
  }

  std::optional<Value> text_of(const plan::Expr& expr) const { return plan::constant_value(expr, context_.dialect()); }

  std::optional<GluedParts> in_concatenation(const plan::Expr& expr) const {
    std::vector<plan::ExprPtr> parts;
    if (!add_parts(expr, parts)) return std::nullopt;
    plan::ExprPtr open;
    for (const plan::ExprPtr& part : parts) {
      if (text_of(*part) == Value::text("")) continue;
      if (!has_free_width(*part)) {
        open = nullptr;
      } else if (open) {
        return GluedParts{&expr, open, part};
      } else {
        open = part;
      }
    }
    return std::nullopt;
  }

  /// Whether the part's text varies in length. True only for a column, perhaps trimmed, cased or defaulted.
  bool has_free_width(const plan::Expr& part) const {
    const plan::Expr& inner = analysis::without_casts(part);
    if (part.type.padded || plan::constant_value(part, context_.dialect())) return false;
    if (const auto* coalesce = inner.as<plan::Coalesce>()) return has_free_width(*coalesce->operands.front());
    if (const auto* call = inner.as<plan::Call>()) {
      const bool keeps_width = call->function->is(Fn::Upper, Fn::Lower, Fn::Trim);
      return keeps_width && call->arguments.size() == 1 && has_free_width(*call->arguments.front());
    }
    return inner.as<plan::ColumnRef>() && std::ranges::all_of(lineage_.origins(inner), is_free_column);
  }

  static bool is_free_column(const analysis::Origin& origin) {
    if (!origin.table) return false;
    const catalog::Column& column = origin.column();
    if (analysis::names_time(column.name) || analysis::names_fixed_code(column.name)) return false;
    constexpr int longest_code = 3;
    const Type& type = column.type;
    const bool short_code = type.precision >= 0 && type.precision <= longest_code;
    return !column.type_known || is_numeric(type.kind) ||
           (type.kind == TypeKind::Text && !type.padded && type.name.empty() && !short_code);
  }

  const lint::Context& context_;
  const analysis::Lineage& lineage_;
};

}  // namespace

std::optional<LossyCast> lossy_cast_in(const lint::Context& context, const plan::ExprPtr& key) {
  plan::ExprPtr value = key;
  for (;;) {
    const auto* cast = value->as<plan::Cast>();
    const auto* call = value->as<plan::Call>();
    const bool to_date = call && call->function->is(Fn::ToDate) && call->arguments.size() == 1;
    if (!cast && !to_date) return std::nullopt;
    const plan::ExprPtr operand = cast ? cast->operand : call->arguments.front();
    const std::optional<Loss> loss = loss_of(operand->type, value->type, cast && cast->implicit);
    const bool fails_instead = loss == Loss::CutsText && !semantics(context.dialect()).cast_truncates_text;
    if (loss && operand->type_known && !fails_instead) return LossyCast{*loss, value, operand};
    value = operand;
  }
}

std::optional<GluedParts> glued_parts_in(const lint::Context& context, const plan::Expr& key) {
  return GlueFinder(context).find(key);
}

}  // namespace mergelint::rules::lossy_key
