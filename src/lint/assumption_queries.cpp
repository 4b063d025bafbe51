#include "lint/assumption_queries.hpp"

#include <fmt/format.h>

#include <set>

#include "analysis/layout.hpp"
#include "analysis/on_condition.hpp"
#include "lint/facts.hpp"
#include "lint/spelling.hpp"
#include "plan/walk.hpp"
#include "syntax/ast/statement.hpp"
#include "syntax/scan/scanner.hpp"

namespace mergelint::lint {
namespace {

/// Up to its last token, so that a comment at its end cannot swallow what is put after it.
std::string_view tokens_between(const Context& context, uint32_t begin, uint32_t end) {
  const Span whole{context.statement().span.fragment, begin, end};
  const std::vector<syntax::Token> tokens = syntax::scan(whole, context.dialect());
  return tokens.size() < 2 ? "" : tokens.front().span.through(tokens[tokens.size() - 2].span).text();
}

class QueryWriter {
 public:
  explicit QueryWriter(const Context& context) : context_(context), merge_(context.merge()), on_(on_of(context)) {
    const ast::Merge& syntax = *merge_.syntax;
    with_ = tokens_between(context, context.statement().span.begin, syntax.keyword.begin);
    if (!with_.empty()) with_ += '\n';
    source_ = build::table(build::qualified(
        build::verbatim_name(tokens_between(context, syntax.source.span.begin, syntax.on_keyword.begin))));
  }

  std::optional<AssumptionQuery> repeated_keys() const {
    ast::Select select{.from = source_, .group_by = ast::GroupBy()};
    build::Exprs filters;
    std::set<std::string> seen;
    for (const analysis::KeyPair& pair : on_.keys) {
      const ast::ExprPtr key = on_source(*pair.source);
      if (!key) return std::nullopt;
      if (!seen.insert(sql_text(context_, key)).second) continue;
      select.items.push_back({key});
      select.group_by->items.push_back(key);
      if (!pair.null_safe) filters.push_back(build::is_null(key, true));
    }
    if (seen.empty()) return std::nullopt;
    for (const plan::ExprPtr& filter : on_.source_filters) filters.push_back(on_source(*filter));
    const ast::ExprPtr count = build::call("COUNT", {build::star()});
    select.items.push_back({count, build::name("copies")});
    select.where = build::all_of(filters);
    select.having = build::compare(count, ast::CompareOp::Greater, build::number(1));
    return AssumptionQuery{"keys that the source holds more than once", text_of(build::query(std::move(select)))};
  }

  std::optional<AssumptionQuery> differing_values(const analysis::LayoutKey& key) const {
    const plan::ExprPtr carried = plan::carried_value(context_.statement(), merge_, key.column);
    const ast::ExprPtr value = carried ? on_source(*carried) : nullptr;
    if (!value || on_.keys.empty() || analysis::reads_target_column(*merge_.on, merge_, key.column))
      return std::nullopt;
    const ast::ExprPtr stored = target_column_sql(context_, key.column);
    std::vector<ast::SelectItem> items;
    for (const analysis::KeyPair& pair : on_.keys) {
      if (auto shown = pair.target->as<plan::ColumnRef>() ? qualified_sql(context_, *pair.target) : nullptr)
        items.push_back({std::move(shown)});
    }
    items.push_back({stored, build::name("stored_value")});
    items.push_back({value, build::name("incoming_value")});
    const ast::Relation& target = merge_.syntax->target;
    const ast::RelationPtr pairs =
        build::join(build::table(std::get<ast::TableRef>(target.node).name, target.alias), ast::JoinKind::Inner,
                    source_, build::copy(merge_.syntax->on->span, context_.dialect()));
    const ast::ExprPtr differs = build::any_of(
        {build::compare(stored, ast::CompareOp::NotEqual, value), build::is_null(stored), build::is_null(value)});
    return AssumptionQuery{
        fmt::format("matching rows whose {} differs or is NULL", spell_target_column(context_, key.column)),
        text_of(build::select(std::move(items), pairs, differs))};
  }

 private:
  ast::ExprPtr on_source(const plan::Expr& value) const {
    const ast::ExprPtr sql = qualified_sql(context_, value);
    return !sql && merge_.source_qualifier.empty() ? written_sql(context_, value) : sql;
  }

  std::string text_of(ast::QueryPtr query) const {
    return with_ + syntax::print(ast::Statement{std::move(query)}, context_.dialect());
  }

  const Context& context_;
  const plan::Merge& merge_;
  const analysis::OnCondition& on_;
  /// Both as they are written, the source with its alias.
  std::string with_;
  ast::RelationPtr source_;
};

}  // namespace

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
