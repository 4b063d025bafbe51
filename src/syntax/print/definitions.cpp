// DDL, and the statements of a session.

#include "dialect/binding.hpp"
#include "syntax/print/names.hpp"
#include "syntax/print/printer.hpp"
#include "text/ascii.hpp"
#include "text/overloaded.hpp"

namespace mergelint::syntax {

std::string Printer::create(const ast::CreateMode& mode, std::string_view kind, const ast::QualifiedName& name) {
  const bool says_temporary = mode.temporary && !name.last().text.starts_with('#');
  return words({"CREATE", only_if(mode.or_replace, "OR REPLACE"), only_if(says_temporary, "TEMPORARY"),
                std::string(kind), only_if(mode.if_not_exists, "IF NOT EXISTS"), text(name)});
}

std::string Printer::text(const ast::ColumnDef& column) {
  std::string type = text(column.type);
  if (!column.collation.empty())
    type += " " + phrase("collation", {layout::protect(column.collation)},
                         is_word(column.collation) ? "COLLATE {0}" : "COLLATE '{0}'");
  if (column.computed) {
    const Texts parts{type, text(column.computed)};
    // One engine's form has no type, but a type that was parsed is not to be lost.
    const bool keeps_type = type.empty() || (column.type.span && !phrase("computed", {"", ""}).starts_with(' '));
    type = keeps_type ? words({type, "AS (" + parts[1] + ")"}) : phrase("computed", parts, "{0} AS ({1})");
  }
  std::string identity;
  if (column.identity) {
    identity = phrase("identity", {std::to_string(column.identity->start), std::to_string(column.identity->step)},
                      "IDENTITY({0}, {1})");
  }
  const bool names_not_null = column.not_null && !column.not_null_name.empty();
  return words({text(column.name), type, identity,
                column.default_value ? "DEFAULT " + text(*column.default_value, Precedence::Atom) : "",
                names_not_null ? "CONSTRAINT " + text(ast::Name{column.not_null_name, column.not_null_name}) : "",
                only_if(column.not_null, "NOT NULL")});
}

std::string Printer::text(const ast::Constraint& constraint) {
  if (constraint.has_action) refuse("the action of a foreign key", constraint.span);
  const std::string rule =
      constraint.check
          ? "CHECK (" + layout::hanging(text(constraint.check)) + ")"
          : words({pick(constraint.kind, {"PRIMARY KEY", "UNIQUE", "", "FOREIGN KEY"}),
                   only_if(constraint.nulls_not_distinct, "NULLS NOT DISTINCT"), list(constraint.columns)});
  return anchored(
      constraint.span,
      words({after("CONSTRAINT ", text(constraint.name)), rule, after("REFERENCES ", text(constraint.parent)),
             list(constraint.parent_columns), only_if(constraint.not_enforced, "NOT ENFORCED")}));
}

/// As clauses, or as a table's properties where the engine has those.
std::string Printer::layouts(const std::vector<ast::Layout>& all) {
  Texts clauses;
  Texts properties;
  for (const ast::Layout& own : all) {
    const bool clusters = own.kind == ast::Layout::Kind::Cluster;
    Texts keys = each(own.keys);
    const std::string listed = layout::joined(keys, ", ");
    for (std::string& key : keys) key = string(layout::finish(key).text());
    const std::string property =
        phrase(clusters ? "cluster property" : "partition property", {layout::joined(keys, ", ")});
    if (!property.empty()) {
      properties.push_back(anchored(own.span, property));
    } else if (keys.empty()) {
      clauses.push_back(clusters ? phrase("drop cluster", {}, "CLUSTER BY NONE") : "PARTITION BY NONE");
    } else if (clusters) {
      clauses.push_back(anchored(own.span, phrase("cluster", {listed}, "CLUSTER BY ({0})")));
    } else {
      clauses.push_back(anchored(
          own.span, phrase("partition", {listed}, keys.size() == 1 ? "PARTITION BY {0}" : "PARTITION BY ({0})")));
    }
  }
  return lines({lines(clauses), only_if(!properties.empty(), "WITH " + layout::bracketed(properties))});
}

std::string Printer::text(const ast::CreateTable& table) {
  if (table.self_filling) refuse("a table that its engine fills", table.name.span);
  if (table.incomplete) refuse("a table whose columns are not all known", table.name.span);
  if (!table.collation.empty()) refuse("a table's default collation", table.name.span);
  const std::string elements = layout::joined(
      {layout::joined(each(table.columns), ",\n"), layout::joined(each(table.constraints), ",\n")}, ",\n");
  const std::string head = words({create(table.mode, table.hybrid ? "HYBRID TABLE" : "TABLE", table.name),
                                  elements.empty() ? "" : layout::block(elements), after("LIKE ", text(table.like)),
                                  after("CLONE ", text(table.clone))});
  return lines({head, layouts(table.layouts)}) + after(" AS\n", text(table.query)) +
         only_if(table.with_no_data, "\nWITH NO DATA");
}

std::string Printer::text(const ast::CreateView& view) {
  return words({create(view.mode, "VIEW", view.name), list(view.columns), "AS\n" + text(view.query)});
}

std::string Printer::text(const ast::CreateStream& stream) {
  return words({create(stream.mode, "STREAM", stream.name), "ON TABLE", text(stream.on),
                only_if(stream.append_only, "APPEND_ONLY = TRUE"),
                only_if(stream.show_initial_rows, "SHOW_INITIAL_ROWS = TRUE")});
}

std::string Printer::text(const ast::CreateSequence& sequence) {
  return words({create(sequence.mode, "SEQUENCE", sequence.name), "START WITH", std::to_string(sequence.start),
                "INCREMENT BY", std::to_string(sequence.step)});
}

std::string Printer::text(const ast::AlterTable::Change& change) {
  using Alter = ast::AlterTable;
  return std::visit(
      Overloaded{
          [&](const ast::ColumnDef& column) { return phrase("add column", {text(column)}); },
          [&](const Alter::DropColumn& node) { return "DROP COLUMN " + text(node.name); },
          [&](const Alter::RenameColumn& node) { return "RENAME COLUMN " + text(node.from) + " TO " + text(node.to); },
          [&](const Alter::ChangeColumn& node) {
            const std::string name = text(node.name);
            return words({node.type ? phrase("set type", {name, text(node.type)}, "ALTER COLUMN {0} TYPE {1}")
                                    : "ALTER COLUMN " + name,
                          node.not_null ? pick(*node.not_null, {"DROP NOT NULL", "SET NOT NULL"}) : "",
                          node.default_value ? "SET DEFAULT " + text(*node.default_value, Precedence::Atom) : "",
                          only_if(node.drop_default, "DROP DEFAULT")});
          },
          [&](const ast::Constraint& constraint) { return "ADD " + text(constraint); },
          [&](const Alter::DropConstraint& node) {
            return node.kind ? "DROP " + text(ast::Constraint{*node.kind, node.name, node.columns})
                             : "DROP CONSTRAINT " + text(node.name);
          },
          [&](const ast::Layout& node) {
            const bool clusters = node.kind == ast::Layout::Kind::Cluster && !node.keys.empty();
            const std::string own = clusters ? phrase("set cluster", {layout::joined(each(node.keys), ", ")}) : "";
            const std::string usual = layouts({node});
            return !own.empty() ? own
                   : usual.starts_with("WITH (")
                       ? "SET PROPERTIES " + layout::on_one_line(usual.substr(6, usual.size() - 7))
                       : usual;
          },
          [&](const Alter::Rename& node) { return "RENAME TO " + text(node.to); },
          [&](const Alter::Swap& node) { return "SWAP WITH " + text(node.with); }},
      change);
}

std::string Printer::text(const ast::AlterTable& alter) {
  if (alter.changes.empty()) refuse("a change to no column, key or layout", alter.name.span);
  const std::string head = "ALTER TABLE " + text(alter.name);
  return alter.changes.size() == 1 ? head + " " + text(alter.changes[0]) : layout::clause(head, each(alter.changes));
}

std::string Printer::text(const ast::Drop& drop) {
  return words({"DROP", pick(drop.kind, {"TABLE", "VIEW", "STREAM", "SEQUENCE"}), only_if(drop.if_exists, "IF EXISTS"),
                layout::joined(each(drop.names), ", "), only_if(drop.cascade, "CASCADE")});
}

std::string Printer::text(const ast::Use& use) {
  if (use.kind == ast::Use::Kind::Other) refuse("the use of a role or a warehouse", use.name.span);
  if (use.kind == ast::Use::Kind::Default) return "USE " + text(use.name);
  const bool is_schema = use.kind == ast::Use::Kind::Schema;
  const std::string_view meaning = is_schema ? "use schema" : "use database";
  const std::string_view database = binding_facts(dialect_).use_chooses_schema ? "USE CATALOG {0}" : "USE DATABASE {0}";
  // A parsed one keeps its own words: an engine's form may be another kind of statement.
  return phrase(use.name.span ? "" : meaning, {text(use.name)}, is_schema ? "USE SCHEMA {0}" : database);
}

std::string Printer::text(const ast::Set& set) {
  if (set.items.size() != 1) refuse("a statement that sets several variables", {});
  const ast::Set::Item& item = set.items.front();
  const bool is_bare = item.name == "time zone" || item.name.find_first_of(" \t\n") == std::string::npos;
  const std::string name = layout::protect(is_bare ? item.name : quote_name(item.name, dialect_));
  if (item.type) {
    return item.value ? phrase("declare", {name, text(item.type), text(item.value)}, "DECLARE {0} {1} DEFAULT {2}")
                      : phrase("declare", {name, text(item.type)}, "DECLARE {0} {1}");
  }
  if (!item.value) refuse("a variable with no type and no value", {});
  if (!set.session_parameter) return phrase("set variable", {name, text(item.value)}, "LET {0} := {1}");
  // A value that is set without `=` is held as a string, whatever it is.
  const auto* literal = item.value->as<ast::Literal>();
  const Span own = item.value->span;
  if (own && literal != nullptr && literal->kind == ast::Literal::Kind::String &&
      equals_ignoring_case(own.text(), literal->text))
    return "SET " + name + " " + copied(own);
  return phrase("set parameter", {name, text(item.value)}, "SET {0} = {1}");
}

std::string Printer::text(const ast::Transaction& step) {
  return phrase(pick(step.kind, {"begin", "commit", "rollback"}), {}, "START TRANSACTION");
}

}  // namespace mergelint::syntax
