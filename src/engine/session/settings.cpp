#include "engine/session/settings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "dialect/execution.hpp"
#include "dialect/zone_names.hpp"
#include "engine/session/builtins.hpp"
#include "syntax/outline/settings.hpp"
#include "syntax/parse/parser.hpp"
#include "text/ascii.hpp"
#include "value/cast.hpp"

namespace mergelint::engine {
namespace {

/// Whether the parameter changes results, but is modelled only at its default.
bool is_fixed_parameter(std::string_view name) {
  return name == "week_start" || name == "datefirst" || name == "dateformat" || name == "rowcount" ||
         name == "default_null_ordering" || name.ends_with("_input_format");
}

/// `value` is empty where the parameter is unset.
void set_parameter(SessionState& state, std::string_view name, std::string_view value, Span span) {
  std::string plain = to_lower(value);
  std::erase(plain, '\'');
  if (!name.empty() && name == duplicate_policy(state.dialect).setting) {
    state.environment.checks_duplicates = plain != "false";
  } else if (is_time_zone_parameter(name)) {
    state.environment.time_zone = time_zone_of_setting(value, state.dialect);
  } else if (is_fixed_parameter(name) && !plain.empty() && plain != "auto" && plain != "0") {
    throw SqlError(ErrorCode::Unsupported, fmt::format("only the default of {} is modelled", to_upper(name)), span);
  }
}

bool has_data(const SessionState& state, const ast::Call& call) {
  const ast::Expr& argument = *call.arguments[0].value;
  const auto* literal = argument.as<ast::Literal>();
  if (!literal) throw SqlError(ErrorCode::Unsupported, "the stream's name must be a constant", argument.span);
  return stream_has_data(state, literal->text, argument.span);
}

bool holds(const SessionState& state, const ast::Expr& condition) {
  if (const auto* negation = condition.as<ast::Not>()) return !holds(state, *negation->operand);
  if (const auto* logical = condition.as<ast::Logical>()) {
    const auto count = std::ranges::count_if(logical->operands, [&](const auto& part) { return holds(state, *part); });
    return logical->op == ast::Logical::Op::And ? count == std::ssize(logical->operands) : count > 0;
  }
  const auto* call = condition.as<ast::Call>();
  if (call && call->arguments.size() == 1 && equals_ignoring_case(call->name.back().text, "system$stream_has_data")) {
    return has_data(state, *call);
  }
  throw SqlError(ErrorCode::Unsupported, "a task's condition may only ask SYSTEM$STREAM_HAS_DATA", condition.span);
}

}  // namespace

std::optional<TimeZone> time_zone_of_setting(std::string_view value, Dialect dialect) {
  if (value.empty()) return std::nullopt;
  std::string name(value);
  std::erase_if(name, [](char c) { return c == '\'' || c == '"'; });
  const SessionTimeZone outside({}, dialect);
  return TimeZone::named(name, dialect);
}

void set_parameters(SessionState& state, const ast::Set& set) {
  for (const ast::Set::Item& item : set.items) {
    const Span value = item.value ? item.value->span : Span();
    set_parameter(state, item.name, value ? value.text() : "", value);
  }
}

void set_variable(SessionState& state, const std::string& name, const Value& value) {
  const auto type = state.variable_types.find(name);
  state.environment.parameters[name] =
      type == state.variable_types.end() ? value : assignment_cast(value, type->second, state.dialect);
}

void set_variables(SessionState& state, const ast::Set& set, Row values) {
  for (size_t i = 0; i < set.items.size(); ++i) {
    const ast::Set::Item& item = set.items[i];
    if (item.type) state.variable_types[item.name] = named_type(state.dialect, item.type->name, item.type->arguments);
    if (!item.value && !item.type) {
      state.environment.parameters.erase(item.name);
      continue;
    }
    set_variable(state, item.name, values[i]);
  }
}

void apply_task_parameters(SessionState& state, Span header) {
  for (const syntax::Setting& setting : syntax::settings_in(header, state.dialect)) {
    if (!setting.value.empty()) set_parameter(state, setting.name, setting.value, setting.span);
  }
}

bool is_task_due(const SessionState& state, Span header) {
  const Span condition = syntax::task_condition(header, state.dialect);
  return !condition || holds(state, *syntax::parse_expression(condition, state.dialect));
}

}  // namespace mergelint::engine
