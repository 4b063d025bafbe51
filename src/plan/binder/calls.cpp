
#include "dialect/semantics.hpp"
#include "plan/binder/binder.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/ascii.hpp"
#include "value/aggregate.hpp"
#include "value/function.hpp"

namespace mergelint::plan {
namespace {

/// The index of the argument that may be a bare unit such as DAY, also for date functions that are not modelled.
std::optional<size_t> unit_argument(const Binder& binder, const Function* function, std::string_view name,
                                    size_t count) {
  if (function != nullptr) {
    if (function->date_part < 0) return std::nullopt;
    return static_cast<size_t>(function->date_part);
  }
  if (count < 2) return std::nullopt;
  if (name == "last_day") return 1;
  const bool about_dates = name.starts_with("date") || name.starts_with("time");
  for (const std::string_view verb : {"add", "diff", "diff_big", "trunc", "part", "name", "bucket"}) {
    if (!about_dates || !name.ends_with(verb)) continue;
    if (!binder.facts.date_part_last) return 0;
    return verb == "trunc" ? 1 : count - 1;
  }
  return std::nullopt;
}

ExprPtr unit_word(const Binder& binder, const ast::Expr& argument) {
  const auto* reference = argument.as<ast::Reference>();
  const auto* call = argument.as<ast::Call>();
  const bool is_word = reference != nullptr && reference->parts.size() == 1 && is_date_part(reference->parts[0].text);
  if (is_word) return make_constant(binder, Value::text(reference->parts.front().text), argument.span);
  if (call != nullptr && binder.facts.date_part_last && call->name.back().key == "week") {
    return make_constant(binder, Value::text(argument.span.text()), argument.span);
  }
  return nullptr;
}

ExprPtr decode(Binder& binder, const std::vector<ExprPtr>& arguments, Span span) {
  binder.limits.repeat(*arguments[0], (arguments.size() - 3) / 2);
  Case node;
  size_t next = 1;
  for (; next + 1 < arguments.size(); next += 2) {
    node.arms.push_back(
        {make_compare(binder, CompareOp::NotDistinct, arguments[0], arguments[next], span), arguments[next + 1]});
  }
  if (next < arguments.size()) node.otherwise = arguments[next];
  return make_case(binder, std::move(node), span);
}

/// Whether ISNULL differs from COALESCE, as it casts its second argument to the type of the first.
bool is_narrowed(const Expr& fallback, const Expr& first) {
  const Type& own = fallback.type;
  if (!first.type_known || !fallback.type_known) return false;
  if (first.type.kind == TypeKind::Integer) return own.kind == TypeKind::Decimal || own.kind == TypeKind::Float;
  if (first.type.kind == TypeKind::Decimal)
    return own.kind == TypeKind::Float || (own.kind == TypeKind::Decimal && own.scale > first.type.scale);
  if (first.type.kind == TypeKind::Date) return own.kind == TypeKind::Timestamp;
  if (first.type.kind != TypeKind::Text) return false;
  if (own.kind != TypeKind::Text) return is_numeric(own.kind) || is_datetime(own.kind);
  if (first.type.precision <= 0) return false;
  const auto* constant = fallback.as<Constant>();
  return (constant != nullptr ? std::ssize(constant->value.as_text()) : own.precision) > first.type.precision;
}

/// Binds functions that have their own plan nodes, such as COALESCE and IFF; null for any other.
ExprPtr special_form(Binder& binder, std::string_view name, const std::vector<ExprPtr>& arguments, Span span) {
  const size_t count = arguments.size();
  if (name == "isnull" && count == 2 && is_narrowed(*arguments[1], *arguments[0])) {
    return make_coalesce(
        binder, {arguments[0], make_cast(binder, arguments[1], arguments[0]->type, {}, arguments[1]->span)}, span);
  }
  const bool two_way_coalesce = name == "nvl" || name == "ifnull" || name == "isnull";
  if ((name == "coalesce" && count > 0) || (two_way_coalesce && count == 2)) {
    return make_coalesce(binder, arguments, span);
  }
  if (name == "isnull" && count == 1) return make_condition(IsNull{arguments[0]}, span);
  if ((name == "iff" || name == "if" || name == "iif") && (count == 2 || count == 3)) {
    return make_case(binder,
                     {{{as_condition(binder, arguments[0]), arguments[1]}}, count == 3 ? arguments[2] : nullptr}, span);
  }
  if (name == "nvl2" && count == 3) {
    return make_case(binder, {{{make_condition(IsNull{arguments[0], true}, span), arguments[1]}}, arguments[2]}, span);
  }
  if (name == "decode" && count >= 3) return decode(binder, arguments, span);
  if (name == "equal_null" && count == 2) {
    return make_compare(binder, CompareOp::NotDistinct, arguments[0], arguments[1], span);
  }
  const bool reads_array = (name == "json_query_array" || name == "json_extract_array") && (count == 1 || count == 2);
  if (reads_array && arguments[0]->type.kind != TypeKind::Text) {
    const ExprPtr item = count == 1 ? arguments[0] : make_call(binder, "json path", arguments, span);
    return make_call(binder, "json array or null", {item}, span);
  }
  const bool writes_struct = (name == "to_json" || name == "to_json_string") && count == 1 &&
                             !semantics(binder.dialect).variant_arrays && arguments[0]->type != Type{TypeKind::Variant};
  if (writes_struct) return make_opaque(std::string(name), arguments, true, span);
  if (name == "substring" && count == 2 && arguments[1]->type.kind == TypeKind::Text &&
      find_function(binder.dialect, "substring by pattern", 2) != nullptr)
    return make_call(binder, "substring by pattern", arguments, span);
  if (name == "age" && count == 1 && find_function(binder.dialect, name, 2) != nullptr)
    return make_call(binder, "age", {make_call(binder, "current_date", {}, span), arguments[0]}, span);
  if (name == "merge_action" && count == 0 && binder.merge_action) return binder.read(*binder.merge_action, span);
  if (name == "nextval" && count == 1) {
    const auto* sequence = arguments[0]->as<Constant>();
    if (sequence == nullptr || sequence->value.kind() != TypeKind::Text) return nullptr;
    const ast::QualifiedName named = syntax::parse_name(sequence->value.as_text(), binder.dialect);
    if (!named.empty()) return next_value(binder, named, span);
  }
  return nullptr;
}

/// MAKE_INTERVAL's arguments by their places; empty unless all have one of its names.
std::vector<ExprPtr> interval_parts(const Binder& binder, const ast::Call& call,
                                    const std::vector<ExprPtr>& arguments) {
  constexpr std::string_view names[] = {"years", "months", "weeks", "days", "hours", "mins", "secs"};
  std::vector<ExprPtr> parts(std::size(names), make_constant(binder, Value::integer(0)));
  for (size_t i = 0; i < arguments.size(); ++i) {
    const auto* name = std::ranges::find(names, call.arguments[i].name ? call.arguments[i].name->key : "");
    if (name == std::end(names)) return {};
    parts[static_cast<size_t>(name - names)] = arguments[i];
  }
  return parts;
}

}  // namespace

std::string function_name(const ast::Call& call) {
  if (call.name.size() == 1) return to_lower(call.name.front().text);
  std::string name;
  for (const ast::Name& part : call.name) {
    if (&part == &call.name.front() && part.key == "pg_catalog") continue;
    if (!name.empty()) name += '.';
    name += to_lower(part.text);
  }
  return name;
}

ExprPtr bind_call(Binder& binder, const Scope& scope, const ast::Call& call, Span span) {
  if (call.over) return bind_window(binder, scope, call, span);
  const std::string spelled = function_name(call);
  const std::string_view name = spelled;
  const Function* scalar = find_function(binder.dialect, name, call.arguments.size());
  if ((scalar == nullptr && is_aggregate_name(name)) || name == "grouping" || name == "grouping_id" || call.distinct ||
      call.filter || !call.order_by.empty()) {
    return bind_aggregate(binder, scope, call, span);
  }
  if (ExprPtr element = bind_expansion(binder, scope, call, span)) return element;

  const std::optional<size_t> unit = unit_argument(binder, scalar, name, call.arguments.size());
  std::vector<ExprPtr> arguments;
  arguments.reserve(call.arguments.size());
  std::string argument_names;
  for (const ast::Argument& argument : call.arguments) {
    ExprPtr value = unit == arguments.size() ? unit_word(binder, *argument.value) : nullptr;
    arguments.push_back(value ? value : bind_expr(binder, scope, *argument.value));
    if (argument.name) argument_names.append(" ").append(argument.name->key);
  }
  if (!argument_names.empty()) {
    if (name == "make_interval" && scalar != nullptr) {
      if (auto parts = interval_parts(binder, call, arguments); !parts.empty())
        return make_call(binder, spelled, std::move(parts), span);
    }
    return make_opaque(spelled + argument_names, std::move(arguments), is_known_deterministic(binder.dialect, name),
                       span);
  }
  if (ExprPtr form = special_form(binder, name, arguments, span)) return form;
  if (name == "greatest" || name == "least" || name == "nullif") unify(binder, arguments, Purpose::Compare);
  return make_call(binder, spelled, std::move(arguments), span);
}

}  // namespace mergelint::plan
