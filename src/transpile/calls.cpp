// Chooses how a call is written: by a lowering of its family, by the engine's own name for it, or as its value.

#include <fmt/core.h>

#include <algorithm>

#include "dialect/conditions.hpp"
#include "dialect/semantics.hpp"
#include "dialect/word_list.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "transpile/writer.hpp"
#include "value/function.hpp"

namespace mergelint::transpile {
namespace {

/// TO_DATE(x) and its kin, without a format.
std::optional<Sql> lower_conversion(Writer& writer, const plan::Expr& expr, const plan::Call& node) {
  std::string_view name = node.function->name;
  const bool tries = name.starts_with("try_");
  if (tries) name.remove_prefix(4);
  if (!is_listed("to_text to_number to_double to_boolean to_date to_time to_timestamp to_zoned_timestamp", name))
    return std::nullopt;
  const plan::Expr& argument = *node.arguments.front();
  const bool only_sizes = name == "to_number" &&
                          std::all_of(node.arguments.begin() + 1, node.arguments.end(),
                                      [](const plan::ExprPtr& each) { return each->type.kind == TypeKind::Integer; });
  const bool is_epoch = is_numeric(argument.type.kind) && is_datetime(expr.type.kind);
  if ((node.arguments.size() > 1 && !only_sizes) || is_epoch || expr.type.kind == TypeKind::Unknown)
    return std::nullopt;
  if (argument.type.kind == TypeKind::Variant && !tries) return store_json(writer, argument, expr.type);
  return convert(writer, value(writer, argument), argument.type, expr.type, expr.span, tries);
}

/// GREATEST and LEAST, of which some engines skip NULLs and the others give NULL.
std::optional<Sql> lower_extreme(Writer& writer, const plan::Expr& expr, const plan::Call& node) {
  const std::string_view name = node.function->name;
  const std::string_view plain = name.substr(0, name.find('_'));
  if (plain != "greatest" && plain != "least") return std::nullopt;
  const std::vector<Sql> arguments = arguments_of(writer, node);
  if (arguments.size() == 1) return arguments.front();
  if (std::optional<Sql> same = try_call(writer, name, arguments)) return same;
  if (!is_repeatable(expr)) refuse("these arguments cannot be written twice", expr.span);
  std::vector<Sql> parts;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const auto* constant = node.arguments[i]->as<plan::Constant>();
    const bool never_null = constant != nullptr && !constant->value.is_null();
    if (name == plain) {
      if (!never_null) parts.push_back(is_null(arguments[i], true));
      continue;
    }
    // Any of the others can stand in for a NULL.
    std::vector<Sql> choices = arguments;
    std::rotate(choices.begin(), choices.begin() + static_cast<std::ptrdiff_t>(i), choices.end());
    parts.push_back(never_null ? arguments[i] : function_call("COALESCE", choices));
  }
  if (name != plain) return function_call(to_upper(plain), parts);
  return choice(std::vector<Arm>{{all_of(parts), function_call(to_upper(plain), arguments)}});
}

/// The engine's function of the same meaning, with its result brought to the original's kind.
Sql same_function(Writer& writer, const plan::Expr& expr, const plan::Call& node) {
  Sql sql = call(writer, node.function->name, arguments_of(writer, node), expr.span);
  if (expr.type.kind == TypeKind::Boolean && !condition_facts(writer.to).conditions_are_values &&
      node.function->name != "nullif") {
    sql.binds = std::min(sql.binds, Binds::Predicate);
  }
  std::vector<Type> types;
  std::vector<Value> constants;
  for (const plan::ExprPtr& argument : node.arguments) {
    types.push_back(argument->type);
    constants.push_back(folded(*argument, writer.from).value_or(Value()));
  }
  const Type given = node.function->result_type(types, writer.to, constants);
  const bool is_known = given.kind != TypeKind::Unknown && expr.type.kind != TypeKind::Unknown;
  return is_known && given.kind != expr.type.kind ? cast_to(writer, sql, expr.type, expr.span) : sql;
}

Sql lowered(Writer& writer, const plan::Expr& expr, const plan::Call& node) {
  for (const auto lower : {lower_date, lower_text, lower_number, lower_conversion, lower_extreme}) {
    if (std::optional<Sql> sql = lower(writer, expr, node)) return std::move(*sql);
  }
  return same_function(writer, expr, node);
}

/// Whether the call may give an empty text, for an engine that would have made that NULL.
bool may_be_empty(const plan::Expr& expr, const plan::Call& node) {
  if (expr.type.kind != TypeKind::Text || is_listed("upper lower initcap reverse nullif to_text", node.function->name))
    return false;
  return !node.function->name.starts_with("concat") ||
         std::ranges::none_of(node.arguments, [](const plan::ExprPtr& part) {
           return part->as<plan::Constant>() != nullptr && !part->as<plan::Constant>()->value.is_null();
         });
}

}  // namespace

std::vector<Sql> arguments_of(Writer& writer, const plan::Call& node) {
  std::vector<Sql> arguments;
  for (const plan::ExprPtr& argument : node.arguments) {
    const TypeKind given = argument->type.kind;
    switch (node.function->parameter_kind(arguments.size())) {
      case TypeKind::Text:
        arguments.push_back(given == TypeKind::Binary ? value(writer, *argument) : as_text(writer, *argument));
        break;
      case TypeKind::Integer: arguments.push_back(as_count(writer, *argument)); break;
      case TypeKind::Decimal:
      case TypeKind::Float: arguments.push_back(as_number(writer, *argument)); break;
      case TypeKind::Timestamp:
        arguments.push_back(given == TypeKind::Text ? stored(writer, *argument, {TypeKind::Timestamp})
                                                    : value(writer, *argument));
        break;
      default: arguments.push_back(value(writer, *argument));
    }
  }
  return arguments;
}

Sql write_call(Writer& writer, const plan::Expr& expr, const plan::Call& node) {
  const auto as_constant = [&]() -> std::optional<Sql> {
    const std::optional<Value> known = folded(expr, writer.from);
    return known ? std::optional(typed_literal(writer, *known, expr.type, expr.span)) : std::nullopt;
  };
  // TO_DATE('2024-04-22', ...) is one engine's way to write a constant.
  const bool reads_text = !node.arguments.empty() && node.arguments.front()->as<plan::Constant>() != nullptr &&
                          node.arguments.front()->type.kind == TypeKind::Text;
  if (reads_text && (is_datetime(expr.type.kind) || expr.type.kind == TypeKind::Binary)) {
    if (std::optional<Sql> constant = as_constant()) return std::move(*constant);
  }
  try {
    Sql sql = lowered(writer, expr, node);
    const bool nulls_differ = semantics(writer.from).empty_string_is_null && !semantics(writer.to).empty_string_is_null;
    return nulls_differ && may_be_empty(expr, node) ? function_call("NULLIF", std::vector<Sql>{sql, {"''"}}) : sql;
  } catch (const SqlError&) {
    if (std::optional<Sql> constant = as_constant()) return std::move(*constant);
    throw;
  }
}

Sql write_unknown(Writer& writer, std::string_view name, std::span<const plan::ExprPtr> arguments, Span span) {
  std::string_view written = span ? span.text() : "";
  written.remove_prefix(std::min(written.find_first_not_of("( \t\r\n"), written.size()));
  const std::string_view head = trim(written.substr(0, written.find('(')));
  const bool is_call = equals_ignoring_case(head, name) && name.find(' ') == std::string_view::npos;
  if (!is_call) refuse("this expression is not translated", span);
  if (!writer.job.options.allow_unknown_functions) {
    refuse(fmt::format("the function {} is not known, so what it does on {} is not either", head, writer.engine()),
           span);
  }
  writer.job.unknown_functions.insert(std::string(name));
  if (head.size() == written.size()) return {std::string(head)};
  std::vector<Sql> parts;
  for (const plan::ExprPtr& argument : arguments) {
    const auto* constant = argument->as<plan::Constant>();
    const bool is_unit = constant != nullptr && constant->value.kind() == TypeKind::Text && argument->span &&
                         argument->span.text() == constant->value.as_text();
    parts.push_back(is_unit ? Sql{std::string(argument->span.text())} : value(writer, *argument));
  }
  return function_call(head, parts);
}

}  // namespace mergelint::transpile
