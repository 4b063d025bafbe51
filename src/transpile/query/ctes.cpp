// CTEs, gathered into the one WITH that every engine allows.

#include <utility>

#include "syntax/scan/scanner.hpp"
#include "transpile/query/block.hpp"

namespace mergelint::transpile {

bool is_recursive(const plan::Definition& definition) {
  const plan::Rel* rel = definition.query.get();
  if (const auto* renamed = rel->as<plan::Project>()) rel = renamed->input.get();
  return rel->as<plan::Recursion>() != nullptr;
}

std::string claim_cte_name(Writer& writer, std::string_view wanted) {
  std::vector<std::string> taken = writer.with->names;
  for (const catalog::TablePtr& table : writer.statement.tables) {
    const ast::QualifiedName name = syntax::parse_name(table->name, writer.from);
    if (!name.empty()) taken.push_back(name.last().text);
  }
  return writer.with->names.emplace_back(unused_name(wanted, taken));
}

const Written& define(Writer& writer, const plan::Definition& definition) {
  WithClause& with = *writer.with;
  if (const auto found = with.known.find(&definition); found != with.known.end()) return found->second;
  if (definition.correlated) refuse(definition.span, "a CTE that reads a row of an outer query is not translated");
  Written cte{.name = claim_cte_name(writer, spell(definition.name, {}, writer.to))};
  const bool recurs = is_recursive(definition);
  for (const plan::ColumnId id : definition.query->columns) {
    cte.names.push_back(unused_name(name_of(writer, id).empty() ? "value" : name_of(writer, id), cte.names));
  }
  std::vector<std::string> qualifiers = std::exchange(writer.qualifiers, {});
  const Written* const outer = std::exchange(writer.recursion, recurs ? &cte : nullptr);
  const Block block = select_all(writer, *definition.query);
  writer.recursion = outer;
  writer.qualifiers = std::move(qualifiers);

  const Written query = render(writer, block, Use::Named, recurs ? cte.names : std::vector<std::string>());
  ast::Cte written{build::verbatim_name(cte.name), recurs ? name_list(cte.names) : std::vector<ast::Name>(),
                   query.query};
  if (definition.span) written.name.span = {definition.span.fragment, definition.span.begin - 1, definition.span.begin};
  with.clause.ctes.push_back(std::move(written));
  with.clause.recursive = with.clause.recursive || (recurs && writer.offers(Construct::RecursiveKeyword));
  return with.known[&definition] = {nullptr, query.names, query.partial, cte.name};
}

WithScope::WithScope(Writer& writer) : writer_(writer), outer_(writer.with) {
  if (outer_ == nullptr) writer.with = &own_;
}

ast::With WithScope::close() {
  writer_.with = outer_;
  return own_.clause;
}

}  // namespace mergelint::transpile
