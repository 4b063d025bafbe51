#include "transpile/sql.hpp"

#include <algorithm>

#include "text/ranges.hpp"

namespace mergelint::transpile {
namespace {

std::optional<ast::Name> alias_of(std::string_view alias) {
  return alias.empty() ? std::nullopt : std::optional(build::verbatim_name(alias));
}

}  // namespace

Sql::Sql(std::string atom) {
  const ast::Precedence precedence = atom.starts_with('-') ? ast::Precedence::Sum : ast::Precedence::Atom;
  tree = build::verbatim(std::move(atom), precedence);
}

std::string_view Sql::atom() const {
  const auto* node = as<ast::Verbatim>();
  return node != nullptr && !node->pieces.front().operand ? std::string_view(node->pieces.front().text) : "";
}

build::Exprs trees(std::span<const Sql> parts) { return transformed(parts, &Sql::tree); }

Sql anchored(Span original, const Sql& sql) {
  return sql.empty() ? sql : std::make_shared<ast::Expr>(ast::Expr{sql.tree->node, original});
}

Sql as_test(const Sql& sql) {
  if (sql.is_test()) return sql;
  return build::expr(ast::Verbatim{{{.operand = sql.tree, .least = ast::Precedence::Or}}, ast::Precedence::Predicate});
}

Sql column_sql(std::string_view name) { return build::column(build::verbatim_name(name)); }

Sql column_sql(std::string_view qualifier, std::string_view name) {
  return build::column(build::verbatim_name(qualifier), build::verbatim_name(name));
}

Sql infix(const Sql& left, std::string_view symbol, const Sql& right) {
  // In the order of ast::CompareOp.
  constexpr std::string_view comparisons[] = {"=", "<>", "<", "<=", ">", ">="};
  const auto* const found = std::ranges::find(comparisons, symbol);
  if (found == std::end(comparisons)) return build::infix(left.tree, std::string(symbol), right.tree);
  return build::compare(left.tree, static_cast<ast::CompareOp>(found - comparisons), right.tree);
}

Sql negative(const Sql& number) { return build::expr(ast::Operation{"negate", {number.tree}}); }

Sql function_call(std::string_view name, const std::vector<Sql>& arguments) {
  return build::call(name, trees(arguments));
}

Sql concatenate(const std::vector<Sql>& parts) {
  return parts.size() == 1 ? parts.front() : build::expr(ast::Operation{"concat", trees(parts)});
}

Sql choice(const std::vector<Arm>& arms) {
  std::vector<ast::Case::Arm> tested;
  for (const Arm& arm : arms) {
    if (arm.when.empty())
      return tested.empty() ? arm.then
                            : build::case_when(std::move(tested), arm.then.is_null() ? nullptr : arm.then.tree);
    tested.push_back({arm.when.tree, arm.then.tree});
  }
  return build::case_when(std::move(tested));
}

ast::QualifiedName object_name(std::string_view name) { return build::qualified(build::verbatim_name(name)); }

std::vector<ast::Name> name_list(std::span<const std::string> names) {
  return transformed(names, [](const std::string& name) { return build::verbatim_name(name); });
}

ast::SelectItem select_item(const Sql& value, std::string_view alias) { return {value.tree, alias_of(alias)}; }

ast::RelationPtr table_sql(std::string_view name, std::string_view alias) {
  return build::table(object_name(name), alias_of(alias));
}

ast::RelationPtr table_sql(ast::QueryPtr rows, std::string_view alias) {
  return build::derived(std::move(rows), alias_of(alias));
}

}  // namespace mergelint::transpile
