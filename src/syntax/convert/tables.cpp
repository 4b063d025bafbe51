#include "dialect/word_list.hpp"
#include "syntax/convert/converter.hpp"
#include "syntax/convert/make.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"

namespace mergelint::syntax {
namespace {

using ast::Constraint;

/// Whether the element is SQL Server's `INDEX name (columns)`, which parses like a column called index.
bool is_inline_index(Node element) {
  const Node type = element.find(Rule::TypeName);
  if (!type || !equals_ignoring_case(element.first().text(), "INDEX")) return false;
  const Node brackets = type.find(Rule::Group);
  if (brackets) return !leading_integer(brackets.tokens().subspan(1)) && !mentions(brackets, "MAX");
  return mentions(element, "CLUSTERED") || mentions(element, "NONCLUSTERED") || mentions(element, "COLUMNSTORE") ||
         (type.next().first().has("UNIQUE") && type.next().first().has(Rule::Keys));
}

void expand_serial(ast::ColumnDef& column) {
  for (const auto& [serial, integer] :
       {std::pair{"serial", "integer"}, {"bigserial", "bigint"}, {"smallserial", "smallint"}}) {
    if (column.type.name != serial) continue;
    column.type.name = integer;
    column.identity = ast::ColumnDef::Identity{};
    column.not_null = true;
  }
}

/// In `DEFAULT 'x' COLLATE 'en'` the collation is the column's.
void set_default(ast::ColumnDef& column, ast::ExprPtr value) {
  auto* operation = std::get_if<ast::Operation>(&value->node);
  if (operation != nullptr && operation->name == "collate") {
    column.collation = operation->operands.back()->as<ast::Literal>()->text;
    value = std::exchange(operation->operands.front(), nullptr);
  }
  column.default_value = std::move(value);
}

/// From DEFAULT_DDL_COLLATION = 'x', DEFAULT COLLATE 'x' or DEFAULT COLLATION x among a table's options.
std::string default_collation(Node table) {
  for (const Node option : table.children()) {
    if (!option.is(Rule::Setting) && !option.is(Rule::Skipped)) continue;
    const std::string text = to_lower(option.span().text());
    if (!text.starts_with("default_ddl_collation") && text != "collate" && text != "collation") continue;
    const Node value = option.is(Rule::Setting) ? option : option.next();
    std::string name = value ? std::string(value.tokens().back().span.text()) : std::string();
    std::erase_if(name, [](char c) { return c == '\'' || c == '"'; });
    return name;
  }
  return {};
}

bool is_linear(const ast::Call& call) { return call.name.size() == 1 && call.name.front().key == "linear"; }

}  // namespace

ast::CreateTable Converter::create_table(Node node, Node create) {
  ast::CreateTable table{object_name(node.find(Rule::ObjectName)), create_mode(create, node)};
  table.hybrid = has_modifier(create, "HYBRID");
  table.self_filling = has_modifier(create, "DYNAMIC EXTERNAL FOREIGN STREAMING LIVE EVENT");
  table.incomplete = node.has("USING TEMPLATE") || node.has("INHERITS");
  const Node elements = node.find(Rule::TableElements);
  add_elements(elements, table);
  if (elements) table.elements = elements.span();
  for (const Node part : node.children()) {
    if (part.is(Rule::Origin)) {
      (part.has("CLONE") || part.has("COPY") ? table.clone : table.like) = object_name(part.find(Rule::ObjectName));
      table.self_filling = table.self_filling || part.has("PARTITION OF");
    }
    for (const Node property : part.all(Rule::Layout)) table.layouts.push_back(layout(property));
    if (!part.is(Rule::Layout)) continue;
    table.layouts.push_back(layout(part));
    // Hive's PARTITIONED BY (day DATE) also defines the column.
    for (const Node key : part.all(Rule::Key)) {
      const Node column = key.first().only(Rule::Name);
      if (column && key.has(Rule::TypeName))
        table.columns.push_back({name(column), type_name(key.find(Rule::TypeName))});
    }
  }
  table.query = node.has(Rule::Subquery) ? subquery(node.find(Rule::Subquery)) : query(node.find(Rule::Query));
  table.with_no_data = node.has("WITH NO DATA");
  table.collation = default_collation(node);
  // An external table's column expressions only say how to read its files, and its constraints are not checked.
  if (has_modifier(create, "EXTERNAL FOREIGN")) {
    for (ast::ColumnDef& column : table.columns) {
      column.computed.reset();
      column.not_null = false;
    }
  }
  return table;
}

void Converter::add_elements(Node elements, ast::CreateTable& table) {
  for (const Node node : elements.all(Rule::TableElement)) {
    if (node.has("LIKE")) table.like = object_name(node.find(Rule::ObjectName));
    Element element = table_element(node);
    table.incomplete = table.incomplete || element.incomplete;
    std::move(element.constraints.begin(), element.constraints.end(), std::back_inserter(table.constraints));
    if (!element.column) continue;
    if (element.is_sort_key) {
      const ast::ExprPtr key = make_expr(ast::Reference{{element.column->name}}, element.column->name.span);
      table.layouts.push_back({ast::Layout::Kind::Cluster, {key}, node.span()});
    }
    table.columns.push_back(std::move(*element.column));
  }
}

Converter::Element Converter::table_element(Node node) {
  Element element;
  if (const Node written = node.find(Rule::Constraint)) constraint(written, element);
  if (const Node head = node.find(Rule::Label)) {
    const bool is_field = head.next() && head.next().token().span.text() == ".";
    if (is_field || is_inline_index(node)) return element;
    const Node type = node.find(Rule::TypeName);
    if (head.token().is_bare_placeholder() && !type) {
      element.incomplete = true;
    } else {
      element.column = {name(head), type ? type_name(type) : ast::TypeName{}};
      expand_serial(*element.column);
    }
  }
  for (const Node part : node.all(Rule::Attribute)) {
    attribute(part, element);
    const bool counts =
        part.has("IDENTITY") || part.has("AS IDENTITY") || part.has("AUTOINCREMENT") || part.has("AUTO_INCREMENT");
    if (counts && element.column) {
      element.column->identity = start_and_step({part.peek().end(), node.peek().end()});
    }
  }
  if (element.column && element.not_null) element.column->not_null = *element.not_null;
  return element;
}

void Converter::attribute(Node node, Element& element) {
  const Node head = node.first();
  const bool is_foreign_key =
      !element.constraints.empty() && element.constraints.back().kind == Constraint::Kind::ForeignKey;
  if (head.is(Rule::Constraint)) constraint(head, element);
  if (head.is("REFERENCES")) {
    if (!is_foreign_key || !element.constraints.back().parent.empty()) constraint(node, element);
    references(node, element.constraints.back());
  }
  if (head.is(Terminal::Placeholder)) element.incomplete = true;
  if (head.is("NOT ENFORCED") || head.is("DISABLE") || head.is("NOVALIDATE") || head.is("NOT VALID")) {
    if (element.constraints.empty()) element.not_null.reset();
    for (Constraint& written : element.constraints) written.not_enforced = true;
  }
  if (head.is("DEFERRABLE") || head.is("INITIALLY DEFERRED")) {
    if (element.constraints.empty()) element.not_null.reset();
    if (!element.constraints.empty()) element.constraints.back().not_enforced = true;
  }
  if (!element.column) return;
  ast::ColumnDef& column = *element.column;
  if (head.is("NOT NULL") || head.is("SET NOT NULL")) element.not_null = true;
  if (head.is("NOT NULL") && element.constraint_name) column.not_null_name = element.constraint_name->key;
  if (head.is("NULL") || head.is("DROP NOT NULL")) element.not_null = false;
  if (head.is("DROP DEFAULT")) element.drops_default = true;
  if (head.is("SORTKEY")) element.is_sort_key = true;
  if (head.is("COLLATE")) column.collation = collation(head);
  if (head.next().is(Rule::TypeName)) column.type = type_name(head.next());
  if (head.is("AS")) {
    column.computed = predicate(head.next());
  } else if (head.next().is(Rule::Predicate)) {
    set_default(column, predicate(head.next()));
  }
}

/// Converts REFERENCES. The grammar takes what follows the parent's name, such as ON DELETE, for more attributes.
void Converter::references(Node attribute, Constraint& key) {
  key.parent = object_name(attribute.find(Rule::ObjectName));
  key.span = key.span.through(attribute.span());
  std::string last;
  for (Node part = attribute.next(); part; part = part.next()) {
    const std::string word = to_lower(part.peek().front().span.text());
    const bool is_list = last.empty() && word == "(";
    const bool is_option = is_listed("on delete update cascade restrict no action set match full simple partial", word);
    if (!is_list && !is_option && (last != "set" || word != "null")) break;
    for (const Token& token : part.tokens()) {
      if (is_list && token.kind != TokenKind::Symbol) append_names(key.parent_columns, token, dialect_);
      key.has_action = key.has_action || (!is_list && (token.spells("cascade") || token.spells("set")));
    }
    key.span = key.span.through(part.span());
    last = word;
  }
}

void Converter::constraint(Node node, Element& element) {
  if (node.has("CONSTRAINT")) {
    element.constraint_name = name(node.find(Rule::Name));
    return;
  }
  Constraint result{Constraint::Kind::ForeignKey, std::exchange(element.constraint_name, std::nullopt)};
  if (node.has("PRIMARY KEY")) result.kind = Constraint::Kind::PrimaryKey;
  if (node.has("UNIQUE")) result.kind = Constraint::Kind::Unique;
  if (node.has("CHECK")) result.kind = Constraint::Kind::Check;
  if (const Node keys = node.find(Rule::Keys)) {
    auto columns = key_columns(keys);
    if (!columns) return;
    result.columns = std::move(*columns);
  } else if (element.column) {
    result.columns.push_back(element.column->name);
  }
  result.check = expression(node.find(Rule::Expression));
  result.nulls_not_distinct = node.has("NULLS NOT DISTINCT");
  result.span = node.span();
  element.constraints.push_back(std::move(result));
}

/// Nothing unless every key is a plain column.
std::optional<std::vector<ast::Name>> Converter::key_columns(Node keys) const {
  std::vector<ast::Name> columns;
  for (const Node key : keys.all(Rule::Key)) {
    const Node column = key.first().only(Rule::Name);
    if (!column || key.has("WITHOUT OVERLAPS")) return std::nullopt;
    columns.push_back(name(column));
  }
  return columns;
}

ast::Layout Converter::layout(Node node) {
  const bool partitions = node.first().kind().spelling().starts_with("PARTITION");
  ast::Layout result{partitions ? ast::Layout::Kind::Partition : ast::Layout::Kind::Cluster,
                     expressions(node.find(Rule::Expressions)), node.span()};
  for (const Node key : node.all(Rule::Key)) result.keys.push_back(expression(key.first()));
  for (const Node text : node.find(Rule::Array).find(Rule::Expressions).children())
    result.keys.push_back(quoted_key(text));
  const auto* call = result.keys.size() == 1 ? result.keys.front()->as<ast::Call>() : nullptr;
  if (call != nullptr && is_linear(*call)) result.keys = values_of(*call);
  return result;
}

/// Trino writes each key in a string: 'month(shipped)'. One that cannot be read stays a string.
ast::ExprPtr Converter::quoted_key(Node text) {
  const Span span = text.span();
  if (!text.only(Terminal::String)) return expression(text);
  try {
    const ParseTree tree = parse_tree({span.fragment, span.begin + 1, span.end - 1}, dialect_, Rule::WholeKey);
    return expression(Node::root(tree).first());
  } catch (const SqlError&) {
    return expression(text);
  }
}

}  // namespace mergelint::syntax
