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
  if (definition.correlated) refuse("a CTE that reads a row of an outer query is not translated", definition.span);
  Written cte{claim_cte_name(writer, spell(definition.name, {}, writer.to))};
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
  const std::string head = recurs ? cte.sql + " " + bracketed(cte.names) : cte.sql;
  const Span start{definition.span.fragment, definition.span.begin - 1, definition.span.begin};
  with.definitions.push_back(writer.comments.anchored(start, head) + " AS (\n" + indented(query.sql) + "\n)");
  with.recursive = with.recursive || recurs;
  return with.known[&definition] = {cte.sql, query.names, query.partial};
}

WithScope::WithScope(Writer& writer) : writer_(writer), outer_(writer.with) {
  if (outer_ == nullptr) writer.with = &own_;
}

std::string WithScope::close() {
  writer_.with = outer_;
  if (own_.definitions.empty()) return {};
  const bool says_recursive = own_.recursive && writer_.offers(Construct::RecursiveKeyword);
  return (says_recursive ? "WITH RECURSIVE " : "WITH ") + joined(own_.definitions, ",\n") + "\n";
}

}  // namespace mergelint::transpile
