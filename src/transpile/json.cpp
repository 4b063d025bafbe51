// JSON values and paths.

#include "transpile/writer.hpp"
#include "value/function.hpp"

namespace mergelint::transpile {
namespace {

[[noreturn]] void refuse_json(Span span) { refuse("this use of JSON is not translated", span); }

bool is_json(const plan::ExprPtr& expr) { return expr->type.kind == TypeKind::Variant; }

}  // namespace

std::optional<Sql> lower_json(Writer& writer, const plan::Expr& expr) {
  if (const auto* cast = expr.as<plan::Cast>();
      cast != nullptr && (is_json(cast->operand) || expr.type.kind == TypeKind::Variant)) {
    refuse_json(expr.span);
  }
  const auto* node = expr.as<plan::Call>();
  if (node == nullptr) return std::nullopt;
  const bool reads_json =
      node->function->parameter_kind(0) == TypeKind::Variant || node->function->name.starts_with("json");
  if (!reads_json && expr.type.kind != TypeKind::Variant) return std::nullopt;
  if (const std::optional<Value> known = folded(expr, writer.from)) return literal(writer, *known, expr.type);
  refuse_json(expr.span);
}

Sql store_json(Writer& writer, const plan::Expr& expr, const Type& column) {
  const bool is_kept =
      column.kind == expr.type.kind || column.kind == TypeKind::Unknown || expr.type.kind == TypeKind::Unknown;
  if (!is_kept) refuse_json(expr.span);
  return value(writer, expr);
}

}  // namespace mergelint::transpile
