#include "lint/assumption_queries.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "analysis/layout.hpp"
#include "analysis/on_condition.hpp"
#include "lint/facts.hpp"
#include "lint/new_sql.hpp"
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
    source_ = tokens_between(context, syntax.source.span.begin, syntax.on_keyword.begin);
  }

  std::optional<AssumptionQuery> repeated_keys() const {
    std::vector<std::string> keys;
    std::vector<std::string> filters;
    for (const analysis::KeyPair& pair : on_.keys) {
      const std::optional<std::string> key = on_source(*pair.source);
      if (!key) return std::nullopt;
      if (std::ranges::find(keys, *key) != keys.end()) continue;
      keys.push_back(*key);
      if (!pair.null_safe) filters.push_back(fmt::format("{} IS NOT NULL", *key));
    }
    if (keys.empty()) return std::nullopt;
    for (const plan::ExprPtr& filter : on_.source_filters) {
      if (const auto sql = on_source(*filter)) filters.push_back(*sql);
    }
    const std::string where = filters.empty() ? "" : fmt::format("\nWHERE {}", fmt::join(filters, " AND "));
    return AssumptionQuery{
        "keys that the source holds more than once",
        fmt::format("{0}SELECT {1}, COUNT(*) AS copies\nFROM {2}{3}\nGROUP BY {1}\nHAVING COUNT(*) > 1", with_,
                    fmt::join(keys, ", "), source_, where)};
  }

  std::optional<AssumptionQuery> differing_values(const analysis::LayoutKey& key) const {
    const plan::ExprPtr carried = plan::carried_value(context_.statement(), merge_, key.column);
    const std::optional<std::string> value = carried ? on_source(*carried) : std::nullopt;
    if (!value || on_.keys.empty() || analysis::reads_target_column(*merge_.on, merge_, key.column))
      return std::nullopt;
    const ast::Relation& target = merge_.syntax->target;
    const std::string name = spell_target_column(context_, key.column);
    const std::string stored = target_column_sql(context_, key.column);
    std::string shown;
    for (const analysis::KeyPair& pair : on_.keys) {
      const auto sql =
          pair.target->as<plan::ColumnRef>() != nullptr ? spell_qualified(context_, *pair.target) : std::nullopt;
      if (sql) shown.append(*sql).append(", ");
    }
    return AssumptionQuery{
        fmt::format("matching rows whose {} differs or is NULL", name),
        fmt::format("{0}SELECT {1}{2} AS stored_value, {3} AS incoming_value\nFROM {4}{5}\nJOIN {6}\nON {7}\n"
                    "WHERE {2} <> {3} OR {2} IS NULL OR {3} IS NULL",
                    with_, shown, stored, *value, catalog::written_name(std::get<ast::TableRef>(target.node).name),
                    target.alias ? " " + merge_.target_qualifier : "", source_, merge_.syntax->on->span.text())};
  }

 private:
  /// As an operand.
  std::optional<std::string> on_source(const plan::Expr& value) const {
    std::optional<std::string> sql = spell_qualified(context_, value);
    if (!sql && merge_.source_qualifier.empty() && value.span) sql = value.span.text();
    return sql && sql->find(' ') != std::string::npos ? "(" + *sql + ")" : sql;
  }

  const Context& context_;
  const plan::Merge& merge_;
  const analysis::OnCondition& on_;
  std::string with_;
  std::string source_;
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
