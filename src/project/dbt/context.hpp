#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "project/dbt/inputs.hpp"
#include "syntax/jinja/render.hpp"

namespace mergelint::project::dbt {

/// What a template writes. Nullopt if it is malformed, or rests on a guess of the kind `refused` or a worse one.
std::optional<std::string> rendered(Span text, syntax::jinja::Host& host, syntax::jinja::Answers& answers,
                                    Dialect dialect, syntax::jinja::Guess refused);

/// The variables and functions that dbt gives a model's template. It also collects what config() sets.
class Context final : public syntax::jinja::Host {
 public:
  /// `settings` are those from outside the model's file.
  Context(Inputs& inputs, syntax::jinja::Answers& answers, std::string table, Settings settings, bool incremental);

  /// Renders the model. dbt collects the settings before it runs one, so they hold also above the config() call.
  syntax::jinja::Renderings run(const syntax::jinja::Template& nodes, Span text);
  /// For a disabled model: why it is not checked, if another `target.type` would make it a load; else empty.
  std::string why_for_another_adapter(const syntax::jinja::Template& nodes, Span text, const Settings& outer);

  /// The model's table, as SQL.
  const std::string& table() const { return table_; }
  /// A setting, with its own template expanded; None if it is not set. Complete once the model is rendered.
  Value setting(std::string_view name);
  const Settings& settings() const { return settings_; }
  /// Renders a hook. Guesses that this takes do not count against the model's own SQL.
  Value hook(const Value& code);
  /// Takes these for the settings that are unknown or not set.
  void fill_settings(const Settings& resolved);
  bool has_unknown_setting() const;
  bool is_disabled();

  /// The model's first config() call; nowhere if it has none.
  Span config_call() const { return config_call_; }
  bool config_is_guessed() const { return config_is_guessed_; }
  bool sets_own_materialization() const { return sets_own_materialization_; }
  /// A macro that cannot be followed and may call config(); empty if there is none.
  const std::string& hidden_config() const { return hidden_config_; }

  std::optional<Value> variable(std::string_view name) override;
  std::optional<Value> call(std::string_view name, const syntax::jinja::Arguments& arguments, Span call_span,
                            syntax::jinja::Guess guess) override;
  std::optional<syntax::jinja::Macro> macro(std::string_view name) override;
  void note_unknown_preamble(std::string_view expression) override;

 private:
  Value expanded(const Value& value, syntax::jinja::Answers& answers);
  void configure(const syntax::jinja::Arguments& arguments, Span call_span, syntax::jinja::Guess guess);
  std::optional<Value> ref(const syntax::jinja::Arguments& arguments);
  std::optional<Value> source(const syntax::jinja::Arguments& arguments);
  std::optional<Value> var(const syntax::jinja::Arguments& arguments);
  std::optional<Value> env_var(const syntax::jinja::Arguments& arguments);
  Value in_batch(const std::string& table, const std::string& group, const std::string& name);
  std::optional<Value> common_macro(std::string_view name, const syntax::jinja::Arguments& arguments) const;

  Inputs& inputs_;
  syntax::jinja::Answers& answers_;
  std::string_view adapter_type_;
  bool incremental_;
  std::string table_;
  Settings settings_;
  Span config_call_;
  bool config_is_guessed_ = false;
  bool sets_own_materialization_ = false;
  std::string hidden_config_;
  bool expanding_ = false;
  bool has_read_target_ = false;
  bool has_read_settings_ = false;
  /// config() was called after a setting was read.
  bool has_late_config_ = false;
  /// The settings are final, so config() does nothing.
  bool is_configured_ = false;
};

}  // namespace mergelint::project::dbt
