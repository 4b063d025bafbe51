// Converts ALTER TABLE, and the statements that amount to one.

#include "syntax/convert/converter.hpp"
#include "syntax/convert/make.hpp"
#include "syntax/scan/scanner.hpp"

namespace mergelint::syntax {
namespace {

using ast::AlterTable;

Kind verb_of(Node alteration) {
  const Node first = alteration.first();
  return first.is("WITH CHECK") || first.is("WITH NOCHECK") ? first.next().kind() : first.kind();
}

}  // namespace

AlterTable Converter::alter_table(Node node) {
  AlterTable alter{object_name(node.find(Rule::ObjectName)), {}};
  // In `ADD a INT, b INT` the verb carries over.
  Kind verb;
  for (const Node part : node.children()) {
    if (part.is(Rule::Alteration)) {
      verb = part.has(Rule::TableElement) ? verb_of(part) : Kind();
      alteration(part, alter);
    } else if (part.is(Rule::TableElement)) {
      alter_element(part, verb, alter);
    }
  }
  return alter;
}

void Converter::alteration(Node node, AlterTable& alter) {
  if (node.has("RENAME")) rename(node, alter);
  if (node.has("SWAP WITH")) alter.changes.emplace_back(AlterTable::Swap{object_name(node.find(Rule::ObjectName))});
  const size_t known = alter.changes.size();
  for (const Node parent : {node, node.find(Rule::TableElements), node.find(Rule::Properties)}) {
    for (const Node element : parent.all(Rule::TableElement)) alter_element(element, verb_of(node), alter);
    for (const Node keys : parent.all(Rule::Layout)) alter.changes.emplace_back(layout(keys));
  }
  if (!node.has("WITH NOCHECK")) return;
  // Existing rows go unchecked, so a CHECK or foreign key is not enforced on them. A unique key is always checked.
  for (size_t index = known; index < alter.changes.size(); ++index) {
    auto* added = std::get_if<ast::Constraint>(&alter.changes[index]);
    if (added != nullptr && (added->check || added->kind == ast::Constraint::Kind::ForeignKey))
      added->not_enforced = true;
  }
}

void Converter::rename(Node node, AlterTable& alter) {
  const Node from = node.find(Rule::Label);
  if (!from) {
    alter.changes.emplace_back(AlterTable::Rename{object_name(node.find(Rule::ObjectName))});
  } else if (!from.next()) {
    alter.changes.emplace_back(AlterTable::Rename{{{name(from)}, from.span()}});
  } else if (!node.has("CONSTRAINT")) {
    alter.changes.emplace_back(AlterTable::RenameColumn{name(from), name(from.next().next())});
  } else {
    alter.renamed_constraint.emplace(name_of(from.peek().front(), dialect_),
                                     name_of(from.next().next().peek().front(), dialect_));
  }
}

void Converter::alter_element(Node node, Kind verb, AlterTable& alter) {
  if (verb == Kind()) return;
  Element element = table_element(node);
  const bool switches_off =
      verb == "DISABLE" || verb == "NOCHECK" ||
      (verb != "ADD" && !element.column && (mentions(node, "DISABLE") || mentions(node, "NOVALIDATE")));
  if (verb == "DROP" || switches_off) {
    if (element.column && !switches_off) alter.changes.emplace_back(AlterTable::DropColumn{element.column->name});
    if (element.constraint_name)
      alter.changes.emplace_back(AlterTable::DropConstraint{element.constraint_name, {}, {}});
    for (ast::Constraint& dropped : element.constraints) {
      alter.changes.emplace_back(AlterTable::DropConstraint{dropped.name, dropped.kind, std::move(dropped.columns)});
    }
    return;
  }
  if (element.column && verb == "ADD") {
    alter.changes.emplace_back(std::move(*element.column));
  } else if (element.column) {
    ast::ColumnDef& column = *element.column;
    AlterTable::ChangeColumn change{
        column.name, {}, element.not_null, std::move(column.default_value), element.drops_default};
    if (!column.type.name.empty()) change.type = column.type;
    if (change.type || change.not_null || change.default_value || change.drop_default)
      alter.changes.emplace_back(std::move(change));
  } else if (verb != "ADD") {
    return;
  }
  for (ast::Constraint& added : element.constraints) alter.changes.emplace_back(std::move(added));
  // SQL Server's ADD CONSTRAINT name DEFAULT 0 FOR column
  for (const Node part : node.all(Rule::Attribute)) {
    if (!part.has("FOR")) continue;
    alter.changes.emplace_back(
        AlterTable::ChangeColumn{name(part.find(Rule::Name)), {}, {}, predicate(part.find(Rule::Predicate))});
  }
}

AlterTable Converter::create_index(Node node, Node create) {
  AlterTable alter{object_name(node.find(Rule::ObjectName)), {}};
  auto columns = key_columns(node.find(Rule::Keys));
  if (!has_modifier(create, "UNIQUE") || node.has("WHERE") || !columns || columns->empty()) return alter;
  ast::Constraint key{ast::Constraint::Kind::Unique,  {},           std::move(*columns), nullptr, false,
                      node.has("NULLS NOT DISTINCT"), create.span()};
  for (const Node word : node.all(Terminal::Other)) {
    if (word.token().is_name()) key.name = name(word);
  }
  alter.changes.emplace_back(std::move(key));
  return alter;
}

}  // namespace mergelint::syntax
