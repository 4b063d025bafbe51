#include "lint/assumption_queries.hpp"

#include <fmt/format.h>

#include <set>

#include "analysis/layout.hpp"
#include "analysis/on_condition.hpp"
#include "lint/probe/load_sql.hpp"
#include "lint/spelling.hpp"
#include "plan/walk.hpp"
#include "syntax/ast/statement.hpp"

namespace mergelint::lint {
namespace {

std::string with_ctes(const Context& context, const LoadSql& sql, ast::QueryPtr query,
                      syntax::Lines lines = syntax::Lines::AsNeeded) {
  query->with = sql.with();
  return syntax::print(ast::Statement{std::move(query)}, context.dialect(), lines);
}

/// Empty if it cannot be written.
std::string repeated_keys(const Context& context, const LoadSql& sql, syntax::Lines lines) {
  ast::Select select{.from = sql.source(), .group_by = ast::GroupBy()};
  build::Exprs filters;
  std::set<std::string> seen;
  for (const analysis::KeyPair& pair : context.on().keys) {
    const ast::ExprPtr key = sql.on_source(*pair.source);
    if (!key) return {};
    if (!seen.insert(sql_text(context, key)).second) continue;
    select.items.push_back({key});
    select.group_by->items.push_back(key);
    if (!pair.null_safe) filters.push_back(build::is_null(key, true));
  }
  if (seen.empty()) return {};
  for (const plan::ExprPtr& filter : context.on().source_filters) filters.push_back(sql.on_source(*filter));
  const ast::ExprPtr count = build::call("COUNT", {build::star()});
  select.items.push_back({count, build::name("copies")});
  select.where = build::all_of(filters);
  select.having = build::compare(count, ast::CompareOp::Greater, build::number(1));
  return with_ctes(context, sql, build::query(std::move(select)), lines);
}

std::optional<AssumptionQuery> differing_values(const Context& context, const LoadSql& sql, size_t column) {
  const plan::Merge& merge = context.merge();
  const plan::ExprPtr carried = plan::carried_value(context.statement(), merge, column);
  const ast::ExprPtr value = carried ? sql.on_source(*carried) : nullptr;
  if (!value || merge.target_name == nullptr || context.on().keys.empty() ||
      analysis::reads_target_column(*merge.on, merge, column))
    return std::nullopt;
  const ast::ExprPtr stored = target_column_sql(context, column);
  std::vector<ast::SelectItem> items;
  for (const analysis::KeyPair& pair : context.on().keys) {
    if (auto shown = pair.target->as<plan::ColumnRef>() ? qualified_sql(context, *pair.target) : nullptr)
      items.push_back({std::move(shown)});
  }
  items.push_back({stored, build::name("stored_value")});
  items.push_back({value, build::name("incoming_value")});
  const ast::RelationPtr pairs = build::join(sql.target(), ast::JoinKind::Inner, sql.source(), sql.on());
  const ast::ExprPtr differs = build::any_of(
      {build::compare(stored, ast::CompareOp::NotEqual, value), build::is_null(stored), build::is_null(value)});
  return AssumptionQuery{fmt::format("matching rows whose {} differs or is NULL", spell_target_column(context, column)),
                         with_ctes(context, sql, build::select(std::move(items), pairs, differs))};
}

}  // namespace

std::string repeated_keys_query(const Context& context) {
  if (!context.merge().syntax->on) return {};
  const LoadSql sql(context);
  return sql.with_text() ? "" : repeated_keys(context, sql, syntax::Lines::One);
}

std::vector<AssumptionQuery> assumption_queries(const Context& context) {
  std::vector<AssumptionQuery> queries;
  if (!context.merge().syntax->on) return queries;
  const LoadSql sql(context);
  if (std::string query = repeated_keys(context, sql, syntax::Lines::AsNeeded); !query.empty())
    queries.push_back({"keys that the source holds more than once", std::move(query)});
  for (const analysis::LayoutKey& key : analysis::layout_keys(context.merge())) {
    if (auto query = differing_values(context, sql, key.column)) queries.push_back(std::move(*query));
  }
  return queries;
}

}  // namespace mergelint::lint
