#include <fmt/core.h>

#include "dialect/binding.hpp"
#include "dialect/word_list.hpp"
#include "syntax/convert/converter.hpp"
#include "syntax/convert/make.hpp"
#include "syntax/limits.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"

namespace mergelint::syntax {
namespace {

template <class Write>
Write under(ast::With with, Write write) {
  write.with = std::move(with);
  return write;
}

ast::Transaction transaction(Node node) {
  using Step = ast::Transaction::Kind;
  if (node.has("TO")) throw SqlError(ErrorCode::Unsupported, "savepoints are not modelled", node.span());
  bool is_named = false;
  for (const Node word : node.children()) {
    const std::string text = to_lower(word.span().text());
    if ((is_named && !is_listed("read isolation and", text)) || is_listed("work tran transaction name", text))
      word.mark_read();
    is_named = is_listed("tran transaction name", text);
  }
  if (node.has("BEGIN") || node.has("START")) return {Step::Begin};
  return {node.has("COMMIT") || node.has("END") ? Step::Commit : Step::Rollback};
}

ast::Drop::Kind dropped_kind(Node node) {
  using enum ast::Drop::Kind;
  if (node.has("TABLE")) return Table;
  if (node.has("VIEW")) return View;
  return node.has("STREAM") ? Stream : (node.has("SEQUENCE") ? Sequence : Table);
}

std::string variable_name(const ast::QualifiedName& name) {
  std::string text;
  for (const ast::Name& part : name.parts) {
    if (!text.empty()) text += '.';
    text += to_lower(part.text);
  }
  return text.starts_with('@') || text.starts_with('$') ? text.substr(1) : text;
}

}  // namespace

Converter::Descent::Descent(Converter& converter, size_t levels, Node at) : depth_(converter.depth_), levels_(levels) {
  if (depth_ + levels > limits::tree_depth) {
    throw SqlError(ErrorCode::Limit, fmt::format("operators and queries lie more than {} deep", limits::tree_depth),
                   at.token().span);
  }
  depth_ += levels;
}

std::unique_ptr<ast::Statement> Converter::statement(Node node) {
  const Node with_node = node.find(Rule::With);
  auto result = std::make_unique<ast::Statement>(
      ast::Statement{statement_node(with_node ? with_node.next() : node.first(), with_node), node.span()});
  if (!unmodelled_.empty() && (result->as<ast::Update>() != nullptr || result->as<ast::Delete>() != nullptr)) {
    throw SqlError(ErrorCode::Unsupported, fmt::format("{} is not modelled in this statement", unmodelled_),
                   node.span());
  }
  return result;
}

Converter::StatementNode Converter::statement_node(Node node, Node with_node) {
  switch (node.rule()) {
    case Rule::Merge: return under(with(with_node), merge(node));
    case Rule::Insert:
      if (is_upsert(node)) return under(with(with_node), upsert(node));
      return under(with(with_node), insert(node));
    case Rule::Update: return under(with(with_node), update(node));
    case Rule::DeleteFrom: return under(with(with_node), delete_from(node));
    case Rule::Query:
      if (node.has(Rule::With)) refuse("expected a query, found a second WITH", node.token().span);
      return query(node, with_node);
    case Rule::Truncate: return ast::Truncate{object_names(node)};
    case Rule::Create: return create(node);
    case Rule::AlterView:
      return ast::CreateView{object_name(node.find(Rule::ObjectName)),
                             {.or_replace = true},
                             element_names(node.find(Rule::TableElements)),
                             query(node.find(Rule::Query))};
    case Rule::AlterTable: return alter_table(node);
    case Rule::Optimize: {
      ast::AlterTable alter{object_name(node.find(Rule::ObjectName)), {}};
      if (const Node keys = node.find(Rule::Layout)) alter.changes.emplace_back(layout(keys));
      return alter;
    }
    case Rule::Drop: return ast::Drop{object_names(node), node.has("IF EXISTS"), dropped_kind(node)};
    case Rule::Use: return use(node);
    case Rule::Variables: return variables(node);
    default: return transaction(node);
  }
}

Converter::StatementNode Converter::create(Node node) {
  if (const Node definition = node.find(Rule::CreateTable)) return create_table(definition, node);
  if (const Node stream = node.find(Rule::CreateStream)) return create_stream(stream, node);
  if (const Node index = node.find(Rule::CreateIndex)) return create_index(index, node);
  if (const Node view = node.find(Rule::CreateView)) {
    return ast::CreateView{object_name(view.find(Rule::ObjectName)), create_mode(node, view),
                           element_names(view.find(Rule::TableElements)), query(view.find(Rule::Query))};
  }
  const Node sequence = node.find(Rule::CreateSequence);
  const std::span<const Token> options = sequence.find(Rule::Rest).peek();
  const auto [start, step] = start_and_step(options);
  return ast::CreateSequence{object_name(sequence.find(Rule::ObjectName)), create_mode(node, sequence), start, step,
                             stated_start(options).has_value()};
}

ast::CreateStream Converter::create_stream(Node node, Node create) {
  const Node own_name = node.find(Rule::ObjectName);
  ast::CreateStream stream{object_name(own_name), create_mode(create, node),
                           object_name(own_name.next().seek(Rule::ObjectName))};
  if (stream.on.empty()) throw SqlError(ErrorCode::Unsupported, "a stream without ON is not modelled", node.span());
  for (const Node setting : node.all(Rule::Setting)) {
    const std::string text = words(setting);
    if (text == "append_only = true" || text == "insert_only = true") stream.append_only = true;
    if (text == "show_initial_rows = true") stream.show_initial_rows = true;
  }
  return stream;
}

ast::Use Converter::use(Node node) {
  using Scope = ast::Use::Kind;
  const Node text = node.find(Terminal::String);
  ast::Use result{Scope::Other,
                  text ? ast::QualifiedName{identifier(*string(text, text.span()), text.span()), text.span()}
                       : object_name(node.find(Rule::ObjectName))};
  if (node.has("ROLE") || node.has("WAREHOUSE") || node.has("SECONDARY ROLES")) return result;
  result.kind = node.has("DATABASE") || node.has("CATALOG") ? Scope::Database : Scope::Default;
  // Databricks has DATABASE as another word for SCHEMA.
  if (node.has("DATABASE") && binding_facts(dialect_).use_chooses_schema) result.kind = Scope::Schema;
  if (node.has("SCHEMA") || result.name.parts.size() > 1) result.kind = Scope::Schema;
  return result;
}

Converter::StatementNode Converter::variables(Node node) {
  const Node first = node.find(Rule::Variable);
  if (const Node elements = first.find(Rule::TableElements)) {
    ast::CreateTable declared{object_name(first.find(Rule::ObjectName)), {.or_replace = true, .temporary = true}};
    add_elements(elements, declared);
    return declared;
  }
  const bool names_variable = node.has("VAR") || node.has("VARIABLE") || first.token().kind == TokenKind::Variable ||
                              (phrasing_.set_is_variable && !node.has("SESSION"));
  ast::Set set{node.has("ALTER SESSION") || (node.has("SET") && !names_variable), {}};
  for (const Node item : node.all(Rule::Variable)) variable(item, set);
  // In DECLARE a, b INT64 DEFAULT 0 the type and the value apply to all the names.
  if (node.has("DECLARE") && !first.first().next() && set.items.size() > 1) {
    Node last = first;
    while (last.next()) last = last.next();
    for (ast::Set::Item& item : set.items) {
      item.type = set.items.back().type;
      item.value = expression(last.find(Rule::Expression));
    }
  }
  return set;
}

/// Handles a SET without `=`, such as SET TIME ZONE, whose second word the grammar takes for a type.
void Converter::bare_setting(Node node, ast::Set::Item& item) {
  if (item.type && item.name == "time" && item.type->name == "zone") {
    item.name = "time zone";
    item.type.reset();
  }
  if (item.value) return;
  if (item.type)
    item.value = make_string(std::exchange(item.type, std::nullopt)->name, node.find(Rule::TypeName).span());
  if (const Node on = node.find("ON")) item.value = make_string("on", on.span());
  for (const Kind kind : {Kind(Terminal::String), Kind(Terminal::Number)}) {
    if (const Node text = node.find(kind)) item.value = make_string(std::string(text.text()), text.span());
  }
}

void Converter::variable(Node node, ast::Set& set) {
  ast::ExprPtr assigned = expression(node.find(Rule::Expression));
  if (!node.has(Rule::InsertColumns)) {
    set.items.push_back({variable_name(object_name(node.first())), std::move(assigned), std::nullopt});
    if (const Node type = node.find(Rule::TypeName)) set.items.back().type = type_name(type);
    if (set.session_parameter) bare_setting(node, set.items.back());
    return;
  }
  const std::vector<ast::QualifiedName> targets = object_names(node.first());
  const auto* row = assigned ? assigned->as<ast::Operation>() : nullptr;
  const bool pairs_up = row != nullptr && row->name == "row" && row->operands.size() == targets.size();
  for (size_t index = 0; index < targets.size(); ++index) {
    ast::ExprPtr value = pairs_up ? row->operands[index] : assigned;
    if (assigned && !pairs_up && targets.size() > 1)
      value = make_operation(fmt::format("item {} of {}", index + 1, words(node)), {}, assigned->span);
    set.items.push_back({variable_name(targets[index]), std::move(value)});
  }
}

}  // namespace mergelint::syntax
