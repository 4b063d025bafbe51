
#include "transpile/functions/calls.hpp"
#include "value/function.hpp"

namespace mergelint::transpile {

Sql text_argument(Writer& writer, const plan::Call& node, size_t index) {
  const plan::Expr& given = *node.arguments[index];
  const Function& function = *node.function;
  Sql text = as_text(writer, given);
  if (given.type.kind == TypeKind::Boolean && function.has(Concatenates) &&
      function_facts(writer.from).concatenates_initials)
    return call(writer, "left", {text, whole(1)}, given.span);
  if (node.arguments.size() == 1 && function.is(Fn::Trim, Fn::RightTrim, Fn::UnpaddedLength)) return text;
  return with_padding(writer, text, given, sees_padding(writer.from, function, index, given.type));
}

Sql CallSite::sql(size_t index) const {
  const plan::Expr& given = argument(index);
  switch (node.function->parameter_kind(index)) {
    case TypeKind::Text:
      return given.type.kind == TypeKind::Binary ? value(writer, given) : text_argument(writer, node, index);
    case TypeKind::Integer: return as_count(writer, given);
    case TypeKind::Decimal:
    case TypeKind::Float: return as_number(writer, given);
    case TypeKind::Timestamp:
      return given.type.kind == TypeKind::Text ? stored(writer, given, timestamp_type) : value(writer, given);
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
  const Value known = index < count() ? writer.constant(argument(index)) : Value();
  if (known.kind() != TypeKind::Integer || known.as_integer() <= -largest || known.as_integer() >= largest)
    return std::nullopt;
  return known.as_integer();
}

std::optional<std::string> CallSite::known_text(size_t index) const {
  const Value known = index < count() ? writer.constant(argument(index)) : Value();
  return known.kind() == TypeKind::Text ? std::optional(std::string(known.as_text())) : std::nullopt;
}

std::string CallSite::constant_text(size_t index, std::string_view what) const {
  if (std::optional<std::string> text = known_text(index)) return std::move(*text);
  refuse(argument(index).span, "{} must be a constant to be translated", what);
}

}  // namespace mergelint::transpile
