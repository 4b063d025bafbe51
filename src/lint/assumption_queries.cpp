#include "lint/assumption_queries.hpp"

#include <fmt/format.h>

#include <set>

#include "analysis/layout.hpp"
#include "analysis/on_condition.hpp"
#include "lint/facts.hpp"
#include "lint/probe/load_sql.hpp"
#include "lint/spelling.hpp"
#include "plan/walk.hpp"
#include "syntax/ast/statement.hpp"

namespace mergelint::lint {
namespace {

class QueryWriter {
 public:
  explicit QueryWriter(const Context& context, syntax::Lines lines = syntax::Lines::AsNeeded)
      : context_(context), merge_(context.merge()), on_(on_of(context)), sql_(context), lines_(lines) {}

  std::optional<AssumptionQuery> repeated_keys() const {
    ast::Select select{.from = sql_.source(), .group_by = ast::GroupBy()};
    build::Exprs filters;
    std::set<std::string> seen;
    for (const analysis::KeyPair& pair : on_.keys) {
      const ast::ExprPtr key = sql_.on_source(*pair.source);
      if (!key) return std::nullopt;
      if (!seen.insert(sql_text(context_, key)).second) continue;
      select.items.push_back({key});
      select.group_by->items.push_back(key);
      if (!pair.null_safe) filters.push_back(build::is_null(key, true));
    }
    if (seen.empty()) return std::nullopt;
    for (const plan::ExprPtr& filter : on_.source_filters) filters.push_back(sql_.on_source(*filter));
    const ast::ExprPtr count = build::call("COUNT", {build::star()});
    select.items.push_back({count, build::name("copies")});
    select.where = build::all_of(filters);
    select.having = build::compare(count, ast::CompareOp::Greater, build::number(1));
    return AssumptionQuery{"keys that the source holds more than once", text_of(build::query(std::move(select)))};
  }

  std::optional<AssumptionQuery> differing_values(const analysis::LayoutKey& key) const {
    const plan::ExprPtr carried = plan::carried_value(context_.statement(), merge_, key.column);
    const ast::ExprPtr value = carried ? sql_.on_source(*carried) : nullptr;
    if (!value || merge_.target_name == nullptr || on_.keys.empty() ||
        analysis::reads_target_column(*merge_.on, merge_, key.column))
      return std::nullopt;
    const ast::ExprPtr stored = target_column_sql(context_, key.column);
    std::vector<ast::SelectItem> items;
    for (const analysis::KeyPair& pair : on_.keys) {
      if (auto shown = pair.target->as<plan::ColumnRef>() ? qualified_sql(context_, *pair.target) : nullptr)
        items.push_back({std::move(shown)});
    }
    items.push_back({stored, build::name("stored_value")});
    items.push_back({value, build::name("incoming_value")});
    const ast::RelationPtr pairs = build::join(sql_.target(), ast::JoinKind::Inner, sql_.source(), sql_.on());
    const ast::ExprPtr differs = build::any_of(
        {build::compare(stored, ast::CompareOp::NotEqual, value), build::is_null(stored), build::is_null(value)});
    return AssumptionQuery{
        fmt::format("matching rows whose {} differs or is NULL", spell_target_column(context_, key.column)),
        text_of(build::select(std::move(items), pairs, differs))};
  }

 private:
  std::string text_of(ast::QueryPtr query) const {
    query->with = sql_.with();
    return syntax::print(ast::Statement{std::move(query)}, context_.dialect(), lines_);
  }

  const Context& context_;
  const plan::Merge& merge_;
  const analysis::OnCondition& on_;
  LoadSql sql_;
  syntax::Lines lines_;
};

}  // namespace

std::string repeated_keys_query(const Context& context) {
  if (!context.merge().syntax->on || LoadSql(context).with_text()) return {};
  return QueryWriter(context, syntax::Lines::One).repeated_keys().value_or(AssumptionQuery()).sql;
}

std::vector<AssumptionQuery> assumption_queries(const Context& context) {
  std::vector<AssumptionQuery> queries;
  if (!context.merge().syntax->on) return queries;
  const QueryWriter writer(context);
  if (auto query = writer.repeated_keys()) queries.push_back(std::move(*query));
  for (const analysis::LayoutKey& key : analysis::layout_keys(context.merge())) {
    if (auto query = writer.differing_values(key)) queries.push_back(std::move(*query));
  }
  return queries;
}

}  // namespace mergelint::lint
