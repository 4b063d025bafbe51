#include <fmt/core.h>

#include "transpile/functions/calls.hpp"
#include "value/function.hpp"

namespace mergelint::transpile {

CallSite::CallSite(Writer& statement_writer, const plan::Expr& call_expr, const plan::Call& call_node)
    : writer(statement_writer), expr(call_expr), node(call_node), name(call_node.function->name) {}

Sql CallSite::sql(size_t index) const {
  const plan::Expr& given = argument(index);
  switch (node.function->parameter_kind(index)) {
    case TypeKind::Text: return given.type.kind == TypeKind::Binary ? value(writer, given) : as_text(writer, given);
    case TypeKind::Integer: return as_count(writer, given);
    case TypeKind::Decimal:
    case TypeKind::Float: return as_number(writer, given);
    case TypeKind::Timestamp:
      return given.type.kind == TypeKind::Text ? stored(writer, given, {TypeKind::Timestamp}) : value(writer, given);
    default: return value(writer, given);
  }
}

std::vector<Sql> CallSite::all_sql() const {
  std::vector<Sql> arguments;
  arguments.reserve(count());
  for (size_t i = 0; i < count(); ++i) arguments.push_back(sql(i));
  return arguments;
}

std::optional<int64_t> CallSite::known_integer(size_t index) const {
  // Lowerings add to these and multiply them.
  constexpr int64_t largest = 1'000'000'000'000;
  const std::optional<Value> known = index < count() ? constant_value(argument(index), writer.from) : std::nullopt;
  if (!known || known->kind() != TypeKind::Integer) return std::nullopt;
  return known->as_integer() > -largest && known->as_integer() < largest ? std::optional(known->as_integer())
                                                                         : std::nullopt;
}

std::optional<std::string> CallSite::known_text(size_t index) const {
  const std::optional<Value> known = index < count() ? constant_value(argument(index), writer.from) : std::nullopt;
  return known && known->kind() == TypeKind::Text ? std::optional(std::string(known->as_text())) : std::nullopt;
}

std::string CallSite::constant_text(size_t index, std::string_view what) const {
  if (std::optional<std::string> text = known_text(index)) return std::move(*text);
  refuse(fmt::format("{} must be a constant to be translated", what), argument(index).span);
}

std::optional<Sql> CallSite::try_use(std::string_view meaning, const std::vector<Sql>& arguments) const {
  return try_call(writer, meaning, arguments);
}

Sql CallSite::use(std::string_view meaning, const std::vector<Sql>& arguments) const {
  return call(writer, meaning, arguments, expr.span);
}

void CallSite::give_up() const { writer.give_up(expr.span); }

}  // namespace mergelint::transpile
