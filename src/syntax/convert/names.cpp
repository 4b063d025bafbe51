#include <limits>

#include "syntax/convert/converter.hpp"
#include "syntax/convert/make.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/ascii.hpp"
#include "text/ranges.hpp"

namespace mergelint::syntax {

/// Converts a name, a label, a placeholder, or a string that serves as an alias.
ast::Name Converter::name(Node node) const {
  const Token& token = node.token();
  if (token.kind != TokenKind::String) return name_of(token, dialect_);
  ast::Name alias = make_name(string_value(token, dialect_), token.span);
  alias.quoted = true;
  return alias;
}

std::vector<ast::Name> Converter::names(Node node) const {
  return transformed(node.all(Rule::Label), [&](Node label) { return name(label); });
}

ast::QualifiedName Converter::object_name(Node node) {
  if (!node) return {};
  if (node.has(Terminal::Glued)) return parse_name(node.text(), dialect_, node.span());
  ast::QualifiedName result{{}, node.span()};
  for (const Node part : node.children()) {
    if (part.is(Rule::Name) || part.is(Rule::Label)) {
      append_names(result.parts, part.token(), dialect_);
    } else if (part.is(Rule::Expression)) {
      result.parts = identifier(*expression(part), node.span());
    } else if (part.is(Terminal::Variable)) {
      result.parts.push_back(make_name(part.text(), part.span()));
      // SQL Server's @name is a table in its own right; any other variable holds a table's name.
      result.parts.back().placeholder = !part.text().starts_with('@');
    } else if (part.is(".") && part.next().is(".")) {
      result.parts.push_back(make_name("", part.span()));
    }
  }
  if (node.first().is(":") && !result.empty()) result.parts.front().placeholder = true;
  if (result.empty()) refuse("expected a name", node.span());
  return result;
}

std::vector<ast::QualifiedName> Converter::object_names(Node parent) {
  return transformed(parent.all(Rule::ObjectName), [&](Node child) { return object_name(child); });
}

/// What IDENTIFIER(argument) names.
std::vector<ast::Name> Converter::identifier(const ast::Expr& argument, Span span) const {
  const auto* constant = argument.as<ast::Literal>();
  const auto* parameter = argument.as<ast::Parameter>();
  std::vector<ast::Name> parts;
  if (constant != nullptr && constant->kind == ast::Literal::Kind::String) {
    parts = parse_name(constant->text, dialect_, span).parts;
  } else if (parameter != nullptr && parameter->kind == ast::Parameter::Kind::TemplatedString) {
    parts = parse_name(parameter->name, dialect_, span).parts;
  }
  if (parts.empty()) {
    parts.push_back(make_name(argument.span.text(), span));
    parts.back().placeholder = true;
  }
  return parts;
}

/// From the string, or the parts of the name, after COLLATE.
std::string Converter::collation(Node first) const {
  while (first.next()) first = first.next();
  return name(first).text;
}

ast::TypeName Converter::type_name(Node node) {
  // The precision that the star in Oracle's NUMBER(*, 0) stands for.
  constexpr int widest_precision = 38;
  ast::TypeName type{{}, {}, node.span()};
  for (const Node part : node.children()) {
    if (part.is(Rule::Name) || part.is(Rule::Label)) {
      const std::string_view text = part.text();
      type.is_partial = !type.name.empty() && type.name != "pg_catalog";
      type.name = to_lower(part.token().kind == TokenKind::QuotedName ? text.substr(1, text.size() - 2) : text);
    } else if (part.next().is(Rule::TypeParameters) || part.is("INTERVAL")) {
      type.name = to_lower(part.token().span.text());
      type.is_partial = true;
    } else if (part.is(Rule::TypeWord) && !part.has("ARRAY")) {
      type.name += ' ';
      type.name += words(part);
    } else if (part.is("[") || part.is(Rule::TypeWord)) {
      return {"array", {}, node.span(), true};
    } else if (part.is(Rule::Group)) {
      int sign = 1;
      for (const Node token : part.all(Terminal::Other)) {
        if (token.text() == "*") type.arguments.push_back(widest_precision);
        if (token.token().spells("MAX")) type.arguments.push_back(-1);
        const auto number = leading_integer(token.tokens());
        if (number && *number <= std::numeric_limits<int>::max())
          type.arguments.push_back(sign * static_cast<int>(*number));
        sign = token.text() == "-" ? -1 : 1;
        type.is_partial =
            type.is_partial || !(number || sign < 0 || token.text() == "*" || token.token().spells("MAX"));
      }
    }
  }
  return type;
}

}  // namespace mergelint::syntax
