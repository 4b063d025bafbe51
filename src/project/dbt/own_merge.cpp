#include "project/dbt/own_merge.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "syntax/outline/outline.hpp"
#include "text/ascii.hpp"
#include "text/fragment.hpp"
#include "text/ranges.hpp"

namespace mergelint::project::dbt {
namespace {

using syntax::jinja::Arguments;
using Texts = std::vector<std::string>;

constexpr std::string_view query_mark = "model__dbt_tmp";

Texts texts_of(const Value& list) { return transformed(as_list(list), &Value::printed); }

/// The columns that dbt updates, given the model's two lists.
Texts updated_columns(const Value& listed, const Value& excluded, Texts all) {
  if (listed.truth() == true) return texts_of(listed);
  for (const std::string& name : texts_of(excluded))
    std::erase_if(all, [&](const std::string& column) { return equals_ignoring_case(column, name); });
  return all;
}

/// Gives the macro its arguments, and the parts of dbt that such macros call.
class MacroHost final : public syntax::jinja::Host {
 public:
  MacroHost(const Macros::Definition& macro, Context& context, Texts columns)
      : macro_(macro), context_(context), columns_(std::move(columns)) {}

  /// dbt's own MERGE for the model.
  std::string usual(const Value& key, const Value& predicates) {
    Texts tests = texts_of(predicates);
    for (const std::string& column : texts_of(key))
      tests.push_back(fmt::format("DBT_INTERNAL_SOURCE.{0} = DBT_INTERNAL_DEST.{0}", column));
    const Texts sets = transformed(
        updated_columns(context_.setting("merge_update_columns"), context_.setting("merge_exclude_columns"), columns_),
        [](const std::string& column) { return fmt::format("{0} = DBT_INTERNAL_SOURCE.{0}", column); });
    return fmt::format(
        "MERGE INTO {} AS DBT_INTERNAL_DEST USING {} AS DBT_INTERNAL_SOURCE ON ({}) WHEN MATCHED THEN UPDATE SET {} "
        "WHEN NOT MATCHED THEN INSERT ({}) VALUES (DBT_INTERNAL_SOURCE.{})",
        context_.table(), query_mark, fmt::join(tests, ") AND ("), fmt::join(sets, ", "), fmt::join(columns_, ", "),
        fmt::join(columns_, ", DBT_INTERNAL_SOURCE."));
  }

  std::optional<Value> variable(std::string_view name) override {
    if (name != "dest_columns") return context_.variable(name);
    return Value::list(transformed(columns_, [](const std::string& column) {
      return Value::dict(
          {Value::string("name"), Value::string(column), Value::string("quoted"), Value::string(column)});
    }));
  }

  std::optional<Value> call(std::string_view name, const Arguments& arguments, Span call_span,
                            syntax::jinja::Guess guess) override {
    const auto given = [&](size_t position, std::string_view keyword) {
      const Value* value = arguments.find(position, keyword);
      return value != nullptr ? *value : Value::none();
    };
    if (name == "config.get" || name == "config.require") {
      const Value setting = context_.setting(given(0, "name").text);
      return setting.is(Value::Kind::None) ? given(1, "default") : setting;
    }
    if (name == "adapter.quote" || name == "snowflake_dml_explicit_transaction") return given(0, "");
    if (name == "get_quoted_csv") return Value::string(fmt::format("{}", fmt::join(texts_of(given(0, "")), ", ")));
    if (name == "get_merge_update_columns") {
      return Value::list(transformed(updated_columns(given(0, ""), given(1, ""), columns_),
                                     [](const std::string& column) { return Value::string(column); }));
    }
    if (name == "dbt.get_merge_sql" || name == "dbt.default__get_merge_sql" || name == "default__get_merge_sql")
      return Value::string(usual(given(2, "unique_key"), given(4, "incremental_predicates")));
    return name == "config" ? std::nullopt : context_.call(name, arguments, call_span, guess);
  }

  std::optional<syntax::jinja::Macro> macro(std::string_view name) override {
    return name == "own_merge" ? macro_.macro : context_.macro(name);
  }

 private:
  const Macros::Definition& macro_;
  Context& context_;
  Texts columns_;
};

/// Empty if the macro's result rests on a guess.
std::string output_of(MacroHost& host, Dialect dialect) {
  const std::string call = fmt::format(
      "{{{{ own_merge(this, '{}', config.get('unique_key'), dest_columns, config.get('incremental_predicates')) }}}}",
      query_mark);
  syntax::jinja::Answers answers;
  return rendered(generated_text(call, {})->whole(), host, answers, dialect, syntax::jinja::Guess::Arm).value_or("");
}

/// Equal for two spellings of dbt's MERGE.
std::string squeezed(std::string_view sql) {
  std::string text = to_lower(sql);
  std::erase_if(text, [](char c) { return is_space(c) || c == ';'; });
  constexpr std::string_view source = "dbt_internal_source.";
  for (size_t at = text.find(source); at != std::string::npos; at = text.find(source, at))
    text.erase(at, source.size());
  return text;
}

}  // namespace

OwnMerge run_own_merge(const Macros::Definition& macro, Context& context, const Texts& columns, Dialect dialect) {
  // A few columns tell whether the macro does anything of its own, and are far quicker to run it on.
  const Value key = context.setting("unique_key");
  Texts few = texts_of(key);
  few.emplace_back("another_column");
  MacroHost trial(macro, context, std::move(few));
  if (squeezed(output_of(trial, dialect)) == squeezed(trial.usual(key, context.setting("incremental_predicates"))))
    return {OwnMerge::Kind::Usual};
  if (columns.empty()) return {};

  MacroHost host(macro, context, columns);
  const auto text = generated_text(output_of(host, dialect), {});
  syntax::Outline written = syntax::outline(text->whole(), dialect);
  std::erase_if(written.statements, [](const auto& each) { return each.kind == syntax::StatementKind::Transaction; });
  if (written.statements.size() != 1 || written.statements[0].kind != syntax::StatementKind::Merge ||
      written.statements[0].templated) {
    return {};
  }
  const std::string_view sql = written.statements[0].span.text();
  const size_t mark = sql.find(query_mark);
  if (mark == std::string_view::npos || mark != sql.rfind(query_mark)) return {};
  return {OwnMerge::Kind::Other, std::string(sql.substr(0, mark)), std::string(sql.substr(mark + query_mark.size()))};
}

}  // namespace mergelint::project::dbt
