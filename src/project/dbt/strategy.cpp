#include "project/dbt/strategy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace mergelint::project::dbt {
namespace {

struct Known {
  LoadForm form{};
  /// dbt's macros that write its SQL, besides `get_merge_sql`.
  std::array<std::string_view, 2> macros;
};

constexpr Known strategies[] = {
    {LoadForm::Merge, {"get_incremental_merge_sql"}},
    {LoadForm::Append, {"get_incremental_append_sql"}},
    {LoadForm::DeleteInsert, {"get_incremental_delete_insert_sql", "get_delete_insert_merge_sql"}},
    {LoadForm::InsertOverwrite, {"get_incremental_insert_overwrite_sql", "get_insert_overwrite_merge_sql"}},
    {LoadForm::ReplaceWhere, {"get_incremental_replace_where_sql"}},
    {LoadForm::Microbatch, {"get_incremental_microbatch_sql"}},
};

LoadForm as_run(LoadForm form, const DbtAdapter& adapter, Context& context) {
  if (form == LoadForm::Microbatch) form = adapter.batch_strategy;
  const bool needs_key = form == LoadForm::Merge || form == LoadForm::DeleteInsert;
  if (needs_key && context.setting("unique_key").truth() == false) return LoadForm::Append;
  if (form == LoadForm::ReplaceWhere && context.setting("incremental_predicates").truth() == false)
    return LoadForm::Append;
  const bool appends = form == LoadForm::InsertOverwrite && !adapter.overwrites_whole_table &&
                       context.setting(adapter.overwritten_partitions).truth() == false;
  return appends ? LoadForm::Append : form;
}

}  // namespace

Strategy strategy_of(Inputs& inputs, Context& context) {
  const Value named = context.setting("incremental_strategy");
  if (!is_known(named)) return {.obstacle = "only dbt knows the model's incremental_strategy"};
  const bool by_default = named.is(Value::Kind::None) || named.text == "default";
  const auto* known = std::ranges::find_if(strategies, [&](const Known& each) {
    return by_default ? each.form == inputs.adapter().default_strategy : form_name(each.form) == named.text;
  });
  if (known == std::end(strategies))
    return {.obstacle = fmt::format("the incremental_strategy {} is not one of dbt's own", named.text)};

  Strategy strategy{known->form, as_run(known->form, inputs.adapter(), context)};
  if (by_default) strategy.form = strategy.runs_as;
  for (const std::string_view macro : known->macros) {
    if (!macro.empty() && inputs.own_macro(macro) != nullptr)
      strategy.obstacle = fmt::format("the project's own {} replaces the strategy", macro);
  }
  if (strategy.form == LoadForm::Microbatch && batch_start(context).empty())
    strategy.obstacle = "the model's event_time or batch_size is not known";
  return strategy;
}

std::string batch_start(Context& context) {
  constexpr std::pair<std::string_view, std::string_view> starts[] = {
      {"hour", "2025-06-14 11:00:00"},
      {"day", "2025-06-14 00:00:00"},
      {"month", "2025-05-01 00:00:00"},
      {"year", "2025-01-01 00:00:00"},
  };
  if (context.setting("incremental_strategy").text != "microbatch" || context.setting("event_time").truth() != true)
    return {};
  const Value size = context.setting("batch_size");
  for (const auto& [unit, start] : starts) {
    if (size.text == unit) return fmt::format("CAST('{}' AS TIMESTAMP)", start);
  }
  return {};
}

}  // namespace mergelint::project::dbt
