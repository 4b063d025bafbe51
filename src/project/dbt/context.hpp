#pragma once

#include <string>

#include "project/dbt/files.hpp"

namespace mergelint::project::dbt {

/// What dbt gives a model's template, and what the template tells dbt.
class Context final : public syntax::jinja::Host {
 public:
  Context(const Files& files, const std::string& location, Dialect dialect, bool incremental);

  /// The model's table, as SQL.
  const std::string& table() const { return table_; }
  /// A setting, with its own template expanded; None if it is not set. Complete once the model is rendered.
  Value setting(std::string_view name);
  /// Takes these for the settings that are unknown or not set.
  void fill_settings(const Settings& resolved);
  bool has_unknown_setting() const;
  /// The model's first config() call; nowhere if it has none.
  Span config_call() const { return config_call_; }
  bool config_is_guessed() const { return config_is_guessed_; }

  std::optional<Value> variable(std::string_view name) override;
  std::optional<Value> call(std::string_view name, const syntax::jinja::Arguments& arguments, Span call_span,
                            bool guessed) override;
  std::optional<syntax::jinja::Macro> macro(std::string_view name) override { return files_.macro(name); }

 private:
  Value expanded(const Value& value);
  std::optional<Value> ref(const syntax::jinja::Arguments& arguments) const;
  std::optional<Value> source(const syntax::jinja::Arguments& arguments) const;
  std::optional<Value> var(const syntax::jinja::Arguments& arguments);
  std::optional<Value> common_macro(std::string_view name, const syntax::jinja::Arguments& arguments) const;

  const Files& files_;
  Dialect dialect_;
  bool incremental_;
  std::string table_;
  Settings settings_;
  Span config_call_;
  bool config_is_guessed_ = false;
  bool expanding_ = false;
};

/// A model's or a source table's name in derived SQL.
std::string sql_name(std::string_view name, Dialect dialect);
std::string source_table(const Files& files, const Described& table, Dialect dialect);

}  // namespace mergelint::project::dbt
