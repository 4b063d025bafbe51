#include "project/dbt/context.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "dialect/dbt_adapter.hpp"
#include "syntax/style.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "text/fragment.hpp"

namespace mergelint::project::dbt {
namespace {

using Kind = Value::Kind;
using syntax::jinja::Arguments;

bool is_text(const Value* value) { return value != nullptr && value->is(Kind::String) && value->known(); }

/// A setting of a source that is plain text, else the entry's name.
const std::string& plain_or_name(const Value& entry, std::string_view setting) {
  return is_text(entry.find(setting)) ? entry.find(setting)->text : under(entry, {"name"}).text;
}

std::string surrogate_key(const std::vector<Value>& fields, Dialect dialect) {
  std::string parts;
  for (const Value& field : fields) {
    parts += fmt::format("{}COALESCE(CAST({} AS {}), '_null_')", parts.empty() ? "" : " || '-' || ", field.printed(),
                         dbt_adapter(dialect).text_type);
  }
  return fmt::format("MD5({})", parts);
}

}  // namespace

std::string sql_name(std::string_view name, Dialect dialect) {
  return syntax::spell_name(name, to_lower(name), dialect);
}

std::string source_table(const Files& files, const Described& table, Dialect dialect) {
  const std::string& schema = plain_or_name(table.source, "schema");
  const std::string& name = plain_or_name(table.entry, "identifier");
  // Models have no schema here, so one of the same name would be taken for this table.
  if (files.model_location(name)) return sql_name(schema + "__" + name, dialect);
  return sql_name(schema, dialect) + "." + sql_name(name, dialect);
}

Context::Context(const Files& files, const std::string& location, Dialect dialect, bool incremental)
    : files_(files),
      dialect_(dialect),
      incremental_(incremental),
      table_(sql_name(model_name(location), dialect)),
      settings_(files.settings(location)) {}

Value Context::setting(std::string_view name) {
  const auto found = settings_.find(name);
  return found == settings_.end() ? Value::none() : expanded(Value(found->second));
}

bool Context::has_unknown_setting() const {
  return std::ranges::any_of(settings_, [](const auto& entry) { return !is_known(entry.second); });
}

void Context::fill_settings(const Settings& resolved) {
  for (const auto& [name, value] : resolved) {
    const Value own = setting(name);
    if (own.is(Kind::None) || !is_known(own)) settings_[name] = value;
  }
}

/// Strings in YAML and in hooks are templates too.
Value Context::expanded(const Value& value) {
  if (value.is(Kind::List)) {
    std::vector<Value> items;
    items.reserve(value.items().size());
    for (const Value& item : value.items()) items.push_back(expanded(item));
    Value list = Value::list(std::move(items));
    list.origin = value.origin;
    return list;
  }
  if (!value.is(Kind::String) || value.text.find('{') == std::string::npos || expanding_) return value;
  FragmentBuilder builder;
  builder.generate(value.text, value.origin);
  const auto text = builder.finish();
  expanding_ = true;
  Value result;
  try {
    const auto output = render(syntax::jinja::parse_template(text->whole()), text->whole(), *this, dialect_).main;
    const bool guessed = std::ranges::any_of(output.expansions, &syntax::jinja::Rendering::Range::guessed);
    result = guessed ? Value::unknown("setting") : Value::string(std::string(output.text->text()), value.origin);
  } catch (const SqlError&) {
    result = Value::unknown("setting");
  }
  expanding_ = false;
  return result.text == "True" || result.text == "False" ? Value::boolean(result.text == "True") : result;
}

std::optional<Value> Context::variable(std::string_view name) {
  if (name == "this") return Value::string(table_);
  if (name == "execute") return Value::boolean(true);
  if (name != "target") return std::nullopt;
  return Value::dict({Value::string("type"), Value::string(std::string(dbt_adapter(dialect_).type))});
}

std::optional<Value> Context::call(std::string_view name, const Arguments& arguments, Span call_span, bool guessed) {
  if (name == "config" && !expanding_) {
    if (!config_call_) config_call_ = call_span;
    config_is_guessed_ = config_is_guessed_ || guessed;
    for (const Value& all : arguments.positional) add_settings(settings_, all.items());
    add_settings(settings_, arguments.named);
    return Value::string("");
  }
  if (name == "is_incremental") return Value::boolean(incremental_ && setting("materialized").text == "incremental");
  if (name == "should_full_refresh") return Value::boolean(!incremental_);
  if (name == "ref") return ref(arguments);
  if (name == "source") return source(arguments);
  if (name == "var") return var(arguments);
  if (name == "log" || name == "print") return Value::string("");
  if (const Value* macro_name = arguments.find(0, "macro_name"); name == "adapter.dispatch" && is_text(macro_name)) {
    const std::string own = fmt::format("{}__{}", dbt_adapter(dialect_).type, macro_name->text);
    return Value::unknown(files_.macro(own) ? own : "default__" + macro_name->text);
  }
  return common_macro(name, arguments);
}

std::optional<Value> Context::ref(const Arguments& arguments) const {
  if (arguments.positional.empty() || !is_text(&arguments.positional.back())) return std::nullopt;
  std::string name = arguments.positional.back().text;
  for (const std::string_view spelling : {"v", "version"}) {
    if (const Value* version = arguments.find(SIZE_MAX, spelling)) name.append("_v").append(version->printed());
  }
  return Value::string(sql_name(name, dialect_));
}

std::optional<Value> Context::source(const Arguments& arguments) const {
  const Value* group = arguments.find(0, "source_name");
  const Value* name = arguments.find(1, "table_name");
  if (!is_text(group) || !is_text(name)) return std::nullopt;
  Described table{Value::dict({Value::string("name"), *name}), Value::dict({Value::string("name"), *group})};
  for (const Described& each : files_.described(name->text)) {
    if (under(each.source, {"name"}).text == group->text && under(each.entry, {"name"}).text == name->text)
      table = each;
  }
  return Value::string(source_table(files_, table, dialect_));
}

std::optional<Value> Context::var(const Arguments& arguments) {
  const Value* name = arguments.find(0, "name");
  if (!is_text(name)) return std::nullopt;
  if (const Value* value = files_.variable(name->text)) return expanded(*value);
  const Value* fallback = arguments.find(1, "default");
  return fallback ? std::optional(*fallback) : std::nullopt;
}

/// Macros of dbt and dbt_utils that make keys and groups, which a placeholder would hide.
std::optional<Value> Context::common_macro(std::string_view name, const Arguments& arguments) const {
  if (name == "dbt.current_timestamp") return Value::string("CURRENT_TIMESTAMP");
  if (name == "dbt_utils.generate_surrogate_key" || name == "dbt_utils.surrogate_key") {
    const Value* fields = arguments.find(0, "field_list");
    if (fields && fields->is(Kind::List) && !fields->items().empty())
      return Value::string(surrogate_key(fields->items(), dialect_));
  }
  if (const Value* count = arguments.find(0, "n"); name == "dbt_utils.group_by" && count) {
    const Value after = apply_operator("+", *count, Value::integer(1));
    const Value positions = syntax::jinja::range({{Value::integer(1), after}, {}});
    return Value::string("GROUP BY " + apply_filter("join", positions, {{Value::string(", ")}, {}}).printed());
  }
  return std::nullopt;
}

}  // namespace mergelint::project::dbt
