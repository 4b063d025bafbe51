#include "driver/verify/declarations.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "dialect/type_names.hpp"
#include "driver/verify/bound_pair.hpp"
#include "script/dependents.hpp"
#include "syntax/ast/statement.hpp"
#include "syntax/outline/signs.hpp"
#include "text/ascii.hpp"
#include "text/ranges.hpp"

namespace mergelint::driver {
namespace {

/// The type that the statement gives to the column whose name stands at `name`; else null.
const ast::TypeName* type_at(Span name, const ast::Statement& statement) {
  if (const auto* create = statement.as<ast::CreateTable>()) {
    for (const ast::ColumnDef& column : create->columns) {
      if (column.name.span == name) return &column.type;
    }
  } else if (const auto* alter = statement.as<ast::AlterTable>()) {
    for (const ast::AlterTable::Change& change : alter->changes) {
      const auto* added = std::get_if<ast::ColumnDef>(&change);
      if (added != nullptr && added->name.span == name) return &added->type;
      const auto* changed = std::get_if<ast::AlterTable::ChangeColumn>(&change);
      if (changed != nullptr && changed->name.span == name && changed->type) return &*changed->type;
    }
  }
  return nullptr;
}

const ast::TypeName* column_type(const catalog::Table& table, const catalog::Column& column,
                                 const project::Document& document) {
  for (const Span name : {column.altered, column.origin}) {
    if (!name) continue;
    for (const script::Script* script : script::scripts_around(table, document.script(), document.library())) {
      for (size_t index = 0; index < script->statements().size(); ++index) {
        const ast::Statement* ddl =
            script->statements()[index].span.contains(name) ? script->try_parse(index) : nullptr;
        if (const ast::TypeName* type = ddl != nullptr ? type_at(name, *ddl) : nullptr) return type;
      }
    }
  }
  return nullptr;
}

/// The text of the variable's type at a statement; nowhere if it has none.
Span declaration_of(const script::Script& script, size_t index, const std::string& name) {
  if (const ast::TypeName* type = variable_type(script, index, name)) return type->span;
  // An item of a DECLARE section is no statement unless it gives a value.
  return script.has_variable(index, name) ? syntax::section_type(script.outline(), script.statements()[index], name)
                                          : Span();
}

/// The approximate types of a program's scratch columns. A Type holds all that bears on storing a text, and a column
/// that copies another's name and type changes nothing.
std::map<std::string, Span> scratch_types(const BoundPair& pair, size_t side) {
  const verify::Program& program = pair.program(side);
  std::set<const catalog::Table*> lasting;
  std::set<const catalog::Table*> scratch;
  for (const plan::Statement* statement : program.statements()) {
    for (const catalog::TablePtr& table : statement->tables)
      (std::ranges::count(program.scratch, table->id) > 0 ? scratch : lasting).insert(table.get());
  }
  std::map<std::string, Span> types;
  for (const catalog::Table* table : scratch) {
    for (const catalog::Column& column : table->columns) {
      if (column.type.kind == TypeKind::Text) continue;
      const std::string type = approximate_type(*table, column, pair.document(side));
      const auto has_it = [&](const catalog::Table* other) {
        const std::optional<size_t> twin = other->find_column(column.key);
        return twin && approximate_type(*other, other->columns[*twin], pair.document(side)) == type;
      };
      if (!type.empty() && std::ranges::none_of(lasting, has_it)) {
        Span& place = types[type];
        if (!place || column.origin.begin < place.begin) place = column.origin;
      }
    }
  }
  return types;
}

}  // namespace

std::string approximate_type(const catalog::Table& table, const catalog::Column& column,
                             const project::Document& document) {
  const Dialect dialect = document.script().dialect();
  const ast::TypeName* type = column_type(table, column, document);
  if (type == nullptr)
    return std::string(is_approximate_type(dialect, column.type_name, false) ? column.type_name : "");
  if (type->is_partial) {
    std::string words = to_lower(type->span.text());
    std::erase_if(words, is_space);
    return words;
  }
  if (!is_approximate_type(dialect, type->name, !type->arguments.empty())) return {};
  return type->arguments.empty() ? type->name : fmt::format("{}({})", type->name, fmt::join(type->arguments, ","));
}

const ast::TypeName* variable_type(const script::Script& script, size_t index, std::string_view name) {
  for (size_t at = index + 1; at-- > 0;) {
    if (script.statements()[at].kind != syntax::StatementKind::Set || script.routine_of(at) != script.routine_of(index))
      continue;
    const auto* set = script.try_parse_as<ast::Set>(at);
    const auto declares = [&](const ast::Set::Item& item) { return item.name == name && item.type; };
    if (const ast::Set::Item* item = set != nullptr ? find_or_null(set->items, declares) : nullptr) return &*item->type;
  }
  return nullptr;
}

std::optional<verify::Doubt> unlike_declarations(const BoundPair& pair) {
  const Dialect dialect = pair.document(0).script().dialect();
  if (dialect != pair.document(1).script().dialect() || pair.compared(0).empty() || pair.compared(1).empty())
    return std::nullopt;
  std::set<std::string> names;
  for (const plan::Statement& statement : pair.statements()) {
    for (const plan::ParameterMention& mention : statement.parameter_mentions) names.insert(mention.name);
  }
  for (const std::string& name : names) {
    const Span before = declaration_of(pair.document(0).script(), pair.compared(0).back(), name);
    const Span after = declaration_of(pair.document(1).script(), pair.compared(1).back(), name);
    if (before && after && !same_text(before, after, dialect))
      return verify::Doubt{fmt::format("the scripts declare {} with other types, which is not modelled", name), after};
  }
  const std::array types{scratch_types(pair, 0), scratch_types(pair, 1)};
  for (const size_t side : {1U, 0U}) {
    for (const auto& [type, place] : types[side]) {
      if (!types[1 - side].contains(type))
        return verify::Doubt{fmt::format("only one script stages rows as {}, which is not modelled in full", type),
                             place};
    }
  }
  return std::nullopt;
}

}  // namespace mergelint::driver
