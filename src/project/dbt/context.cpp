#include "project/dbt/context.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "dialect/dbt_adapter.hpp"
#include "project/dbt/strategy.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "text/fragment.hpp"
#include "text/ranges.hpp"

namespace mergelint::project::dbt {
namespace {

using Kind = Value::Kind;
using syntax::jinja::Arguments;
using syntax::jinja::Guess;

bool is_text(const Value* value) { return value != nullptr && value->is(Kind::String) && value->known(); }

std::string surrogate_key(const std::vector<Value>& fields, std::string_view for_null, Dialect dialect) {
  std::string parts;
  for (const Value& field : fields) {
    parts += fmt::format("{}COALESCE(CAST({} AS {}), '{}')", parts.empty() ? "" : " || '-' || ", field.printed(),
                         dbt_adapter(dialect).text_type, for_null);
  }
  return fmt::format("MD5({})", parts);
}

}  // namespace

std::optional<std::string> rendered(Span text, syntax::jinja::Host& host, syntax::jinja::Answers& answers,
                                    Dialect dialect, Guess refused) {
  try {
    const auto output = render(syntax::jinja::parse_template(text), text, host, answers, dialect).main;
    const auto is_refused = [&](const auto& range) { return range.guess >= refused; };
    if (std::ranges::any_of(output.expansions, is_refused)) return std::nullopt;
    return std::string(output.text->text());
  } catch (const SqlError&) {
    return std::nullopt;
  }
}

Context::Context(Inputs& inputs, syntax::jinja::Answers& answers, std::string table, Settings settings,
                 bool incremental)
    : inputs_(inputs),
      answers_(answers),
      adapter_type_(inputs.adapter().type),
      incremental_(incremental),
      table_(std::move(table)),
      settings_(std::move(settings)) {}

Value Context::setting(std::string_view name) {
  const auto found = settings_.find(name);
  return found == settings_.end() ? Value::none() : expanded(Value(found->second), answers_);
}

Value Context::hook(const Value& code) {
  syntax::jinja::Answers own = answers_;
  return expanded(code, own);
}

bool Context::has_unknown_setting() const {
  return std::ranges::any_of(settings_, [](const auto& entry) { return !is_known(entry.second); });
}

bool Context::is_disabled() {
  const Value enabled = setting("enabled");
  return enabled.is(Kind::Boolean) && enabled.number == 0;
}

syntax::jinja::Renderings Context::run(const syntax::jinja::Template& nodes, Span text) {
  syntax::jinja::Renderings output = render(nodes, text, *this, answers_, inputs_.dialect());
  if (!has_late_config_) return output;
  is_configured_ = true;
  return render(nodes, text, *this, answers_, inputs_.dialect());
}

std::string Context::why_for_another_adapter(const syntax::jinja::Template& nodes, Span text, const Settings& outer) {
  if (!has_read_target_) return {};
  for (const DbtAdapter& adapter : dbt_adapters()) {
    syntax::jinja::Answers answers = answers_;
    Context other(inputs_, answers, table_, outer, incremental_);
    other.adapter_type_ = adapter.type;
    other.run(nodes, text);
    const bool is_load = !incremental_ || other.setting("materialized").text == "incremental";
    if (is_load && !other.is_disabled())
      return fmt::format("it is enabled on {}, but not on {}", adapter.type, adapter_type_);
  }
  return {};
}

void Context::fill_settings(const Settings& resolved) {
  for (const auto& [name, value] : resolved) {
    const Value own = setting(name);
    if (own.is(Kind::None) || !is_known(own)) settings_[name] = value;
  }
}

/// Renders the Jinja in a value's strings: those in YAML and in hooks are templates too.
Value Context::expanded(const Value& value, syntax::jinja::Answers& answers) {
  if (value.is(Kind::List)) {
    std::vector<Value> items = transformed(value.items(), [&](const Value& item) { return expanded(item, answers); });
    Value list = Value::list(std::move(items));
    list.origin = value.origin;
    return list;
  }
  if (!value.is(Kind::String) || value.text.find('{') == std::string::npos || expanding_) return value;
  expanding_ = true;
  const auto text =
      rendered(generated_text(value.text, value.origin)->whole(), *this, answers, inputs_.dialect(), Guess::Text);
  expanding_ = false;
  if (!text) return Value::unknown("setting");
  return text == "True" || text == "False" ? Value::boolean(text == "True") : Value::string(*text, value.origin);
}

std::optional<Value> Context::variable(std::string_view name) {
  if (name == "this") return Value::string(table_);
  if (name == "execute") return Value::boolean(true);
  if (name != "target") return std::nullopt;
  has_read_target_ = true;
  return Value::dict({Value::string("type"), Value::string(std::string(adapter_type_))});
}

std::optional<syntax::jinja::Macro> Context::macro(std::string_view name) {
  const Macros::Definition* definition = inputs_.macro(name);
  return definition != nullptr ? std::optional(definition->macro) : std::nullopt;
}

void Context::note_unknown_preamble(std::string_view expression) {
  const std::string_view name = expression.substr(0, expression.find('('));
  const auto is_plain = [](char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '.'; };
  if (expanding_ || !hidden_config_.empty() || name == expression || !std::ranges::all_of(name, is_plain)) return;
  if (std::ranges::count(name, '.') < 2 && !never_configures(name.substr(0, name.find('.')))) hidden_config_ = name;
}

void Context::configure(const Arguments& arguments, Span call_span, Guess guess) {
  if (is_configured_) return;
  has_late_config_ = has_read_settings_;
  if (!config_call_) config_call_ = call_span;
  config_is_guessed_ = config_is_guessed_ || guess == Guess::Text;
  const auto add = [&](const std::vector<Value>& names_and_values) {
    add_settings(settings_, names_and_values);
    for (size_t at = 0; at < names_and_values.size(); at += 2)
      sets_own_materialization_ = sets_own_materialization_ || names_and_values[at].text == "materialized";
  };
  for (const Value& all : arguments.positional) {
    if (all.is(Kind::Unknown)) hidden_config_ = all.text.substr(0, all.text.find('('));
    add(all.items());
  }
  add(arguments.named);
}

std::optional<Value> Context::call(std::string_view name, const Arguments& arguments, Span call_span, Guess guess) {
  if (name == "config" && !expanding_) {
    configure(arguments, call_span, guess);
    return Value::string("");
  }
  if (name == "set_sql_header" && !arguments.positional.empty()) {
    settings_["sql_header"] = arguments.positional.front();
    return Value::string("");
  }
  has_read_settings_ = has_read_settings_ || name == "is_incremental" || name.starts_with("config.");
  if (name == "is_incremental") return Value::boolean(incremental_ && setting("materialized").text == "incremental");
  if (name == "should_full_refresh") return Value::boolean(!incremental_);
  if (const Value* key = arguments.find(0, "name");
      (name == "config.get" || name == "config.require") && is_text(key)) {
    if (Value value = setting(key->text); !value.is(Kind::None)) return value;
  }
  if (name == "ref") return ref(arguments);
  if (name == "source") return source(arguments);
  if (name == "var") return var(arguments);
  if (name == "env_var") return env_var(arguments);
  if (name == "log" || name == "print") return Value::string("");
  if (const Value* macro_name = arguments.find(0, "macro_name"); name == "adapter.dispatch" && is_text(macro_name)) {
    const std::string own = fmt::format("{}__{}", inputs_.adapter().type, macro_name->text);
    return Value::unknown(inputs_.macro(own) ? own : "default__" + macro_name->text);
  }
  return common_macro(name, arguments);
}

std::optional<Value> Context::ref(const Arguments& arguments) {
  if (arguments.positional.empty() || !is_text(&arguments.positional.back())) return std::nullopt;
  Question question{Question::Kind::Ref, arguments.positional.back().text};
  for (const std::string_view spelling : {"v", "version"}) {
    if (const Value* version = arguments.find(SIZE_MAX, spelling)) question.detail = version->printed();
  }
  return in_batch(inputs_.ask(std::move(question)).text, {}, arguments.positional.back().text);
}

std::optional<Value> Context::source(const Arguments& arguments) {
  const Value* group = arguments.find(0, "source_name");
  const Value* name = arguments.find(1, "table_name");
  if (!is_text(group) || !is_text(name)) return std::nullopt;
  return in_batch(inputs_.ask({Question::Kind::Source, name->text, group->text}).text, group->text, name->text);
}

/// The table, of which a microbatch model reads only the batch's rows if the table has an `event_time`.
Value Context::in_batch(const std::string& table, const std::string& group, const std::string& name) {
  const std::string start = incremental_ && !expanding_ ? batch_start(*this) : "";
  const std::string time = start.empty() ? "" : inputs_.ask({Question::Kind::EventTime, name, group}).text;
  return Value::string(time.empty() ? table : fmt::format("(SELECT * FROM {} WHERE {} >= {})", table, time, start));
}

std::optional<Value> Context::env_var(const Arguments& arguments) {
  const Value* fallback = arguments.find(1, "default");
  if (fallback == nullptr) return std::nullopt;
  inputs_.environment().has_met_default = true;
  return inputs_.environment().takes_defaults ? std::optional(*fallback) : std::nullopt;
}

std::optional<Value> Context::var(const Arguments& arguments) {
  const Value* name = arguments.find(0, "name");
  if (!is_text(name)) return std::nullopt;
  if (const Value* value = inputs_.files().variable(name->text)) return expanded(*value, answers_);
  const Value* fallback = arguments.find(1, "default");
  return fallback ? std::optional(*fallback) : std::nullopt;
}

/// Expands the dbt and dbt_utils macros that make keys and groups, which a placeholder would hide from the analysis.
std::optional<Value> Context::common_macro(std::string_view name, const Arguments& arguments) const {
  if (name == "dbt.current_timestamp") return Value::string("CURRENT_TIMESTAMP");
  if (name == "dbt_utils.generate_surrogate_key" || name == "dbt_utils.surrogate_key") {
    const Value* fields = arguments.find(0, "field_list");
    const Value* as_before = inputs_.files().variable("surrogate_key_treat_nulls_as_empty_strings");
    const bool is_old = name == "dbt_utils.surrogate_key" || (as_before != nullptr && as_before->truth() == true);
    if (fields && fields->is(Kind::List) && !fields->items().empty())
      return Value::string(
          surrogate_key(fields->items(), is_old ? "" : "_dbt_utils_surrogate_key_null_", inputs_.dialect()));
  }
  if (const Value* count = arguments.find(0, "n"); name == "dbt_utils.group_by" && count) {
    const Value after = apply_operator("+", *count, Value::integer(1));
    const Value positions = syntax::jinja::range({{Value::integer(1), after}, {}});
    return Value::string("GROUP BY " + apply_filter("join", positions, {{Value::string(", ")}, {}}).printed());
  }
  return std::nullopt;
}

}  // namespace mergelint::project::dbt
