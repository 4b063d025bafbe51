// Expressions, and the precedence that decides their brackets.

#include <algorithm>

#include "dialect/word_list.hpp"
#include "syntax/print/names.hpp"
#include "syntax/print/printer.hpp"
#include "text/ascii.hpp"
#include "text/overloaded.hpp"

namespace mergelint::syntax {
namespace {

using ast::Precedence;

bool is_infix(const ast::Operation& node) {
  return node.operands.size() == 2 && (!is_letter(node.name.front()) || node.name == "div");
}

bool is_pattern_test(std::string_view name) { return is_listed("like ilike rlike glob", name) || name == "similar to"; }

Precedence precedence_of(const ast::Operation& node) {
  const std::string& name = node.name;
  if (name == "+" || name == "-" || name == "negate") return Precedence::Sum;
  if (is_listed("* / % // div", name)) return Precedence::Product;
  if (is_pattern_test(name) || name == "~") return Precedence::Predicate;
  if (is_infix(node) || is_listed("collate concat", name) || name == "at time zone") return Precedence::Mixed;
  if (is_listed("path subscript interval extract row array object rollup cube", name) || name == "grouping sets" ||
      name == "next value" || name == "outer join mark") {
    return Precedence::Atom;
  }
  // Any other is copied from its file, and may be a test.
  return Precedence::Predicate;
}

std::string_view symbol_of(ast::CompareOp op) {
  constexpr std::string_view symbols[] = {"=", "<>", "<", "<=", ">", ">=", "IS NOT DISTINCT FROM", "IS DISTINCT FROM"};
  return symbols[static_cast<size_t>(op)];
}

/// A step of a path that holds a dot or a placeholder, which the parser makes a subscript.
bool is_path_key(const ast::Expr& key) {
  const auto* literal = key.as<ast::Literal>();
  const bool is_text =
      literal != nullptr ? literal->kind == ast::Literal::Kind::String : key.as<ast::Parameter>() != nullptr;
  return is_text && key.span && !key.span.text().ends_with('\'');
}

/// The parser holds an option of a call, such as ON OVERFLOW, as an argument that has no text of its own.
bool has_option(const ast::Call& call) {
  return std::ranges::any_of(call.arguments, [](const ast::Argument& argument) {
    return argument.name && argument.name->span && argument.name->span == argument.value->span;
  });
}

}  // namespace

Precedence precedence(const ast::Expr& expr) {
  using Kind = ast::Subquery::Kind;
  return std::visit(
      Overloaded{
          [](const ast::Logical& node) { return node.op == ast::Logical::Op::Or ? Precedence::Or : Precedence::And; },
          [](const ast::Not&) { return Precedence::Not; }, [](const ast::Compare&) { return Precedence::Predicate; },
          [](const ast::Is&) { return Precedence::Predicate; },
          [](const ast::Between&) { return Precedence::Predicate; },
          [](const ast::InList&) { return Precedence::Predicate; },
          [](const ast::Subquery& node) {
            return node.kind == Kind::Scalar || node.kind == Kind::Array ? Precedence::Atom : Precedence::Predicate;
          },
          [](const ast::Literal& node) {
            return node.kind == ast::Literal::Kind::Number && node.text.starts_with('-') ? Precedence::Sum
                                                                                         : Precedence::Atom;
          },
          [](const ast::Operation& node) { return precedence_of(node); },
          [](const ast::Verbatim& node) { return node.precedence; }, [](const auto&) { return Precedence::Atom; }},
      expr.node);
}

std::string Printer::text(const ast::Expr& expr, Precedence least) {
  if (const auto* name = expr.as<ast::Reference>(); name != nullptr && name_places != nullptr)
    (*name_places)[name->parts.front().span.begin] = least;
  spend(1);
  std::string own = std::visit([&](const auto& node) { return text(node, expr.span); }, expr.node);
  own = anchored(expr.span, std::move(own));
  return precedence(expr) < least ? "(" + own + ")" : own;
}

std::string Printer::headed(std::string_view head, const ast::ExprPtr& condition) {
  if (!condition) return {};
  const std::string own = text(*condition);
  return std::string(head) + " " + (precedence(*condition) <= Precedence::And ? layout::hanging(own) : own);
}

std::string Printer::text(const ast::Literal& node, Span span) {
  switch (node.kind) {
    case ast::Literal::Kind::Null: return "NULL";
    case ast::Literal::Kind::Boolean: return to_upper(node.text);
    case ast::Literal::Kind::Binary: return "X" + string(node.text);
    // The node lacks a suffix that gives the type, as in 10L.
    case ast::Literal::Kind::Number: return span && is_digit(span.text().front()) ? copied(span) : node.text;
    case ast::Literal::Kind::String: break;
  }
  // A stage or a table that is passed to a function is held as a string.
  return span && span.text() == node.text ? copied(span) : string(node.text);
}

std::string Printer::text(const ast::Reference& node, Span span) { return text(ast::QualifiedName{node.parts, span}); }

std::string Printer::text(const ast::Parameter& node, Span span) {
  if (span) return copied(span);
  return node.kind == ast::Parameter::Kind::Variable ? phrase("parameter", {node.name}) : string(node.name);
}

std::string Printer::text(const ast::Positional& node) {
  return layout::joined({dotted(node.qualifier), "$" + std::to_string(node.position)}, ".");
}

std::string Printer::text(const ast::Star& node, Span span) {
  if (node.filtered) return copied(span);
  Texts replaced;
  for (const ast::Star::Replace& item : node.replaced) replaced.push_back(text(item.value) + " AS " + text(item.name));
  Texts renamed;
  for (const ast::Star::Rename& item : node.renamed) renamed.push_back(text(item.from) + " AS " + text(item.to));
  return words({layout::joined({dotted(node.qualifier), "*"}, "."),
                after(phrase("all columns but", {}, "EXCLUDE") + " ", list(node.excluded)),
                only_if(!replaced.empty(), "REPLACE " + layout::bracketed(replaced)),
                only_if(!renamed.empty(), "RENAME " + layout::bracketed(renamed))});
}

std::string Printer::text(const ast::Not& node) {
  const auto* subquery = node.operand->as<ast::Subquery>();
  const bool is_exists = subquery != nullptr && subquery->kind == ast::Subquery::Kind::Exists;
  return "NOT " + text(*node.operand, is_exists ? Precedence::Predicate : Precedence::Atom);
}

std::string Printer::text(const ast::Logical& node) {
  const std::string word = node.op == ast::Logical::Op::And ? "AND " : "OR ";
  Texts parts;
  // An AND inside an OR gets brackets for the reader's sake.
  for (const ast::ExprPtr& operand : node.operands) parts.push_back(layout::hanging(text(*operand, Precedence::Not)));
  std::string line = layout::joined(parts, " " + word);
  return layout::fits_on_a_line(line) ? line : layout::joined(parts, "\n" + word);
}

std::string Printer::text(const ast::Compare& node) {
  // Only the symbols are sure to bind more loosely than `||`.
  const Precedence least = node.op >= ast::CompareOp::NotDistinct ? Precedence::Sum : Precedence::Mixed;
  return words({text(*node.left, least), std::string(symbol_of(node.op)), text(*node.right, least)});
}

std::string Printer::text(const ast::Is& node) {
  return words({text(*node.operand, Precedence::Sum), node.negated ? "IS NOT" : "IS",
                pick(node.test, {"NULL", "TRUE", "FALSE"})});
}

std::string Printer::text(const ast::Between& node) {
  return words({text(*node.operand, Precedence::Sum), only_if(node.negated, "NOT"), "BETWEEN",
                text(*node.low, Precedence::Sum), "AND", text(*node.high, Precedence::Sum)});
}

std::string Printer::text(const ast::InList& node) {
  return words({text(*node.operand, Precedence::Sum), node.negated ? "NOT IN" : "IN", list(node.items)});
}

std::string Printer::text(const ast::Subquery& node) {
  using Kind = ast::Subquery::Kind;
  const std::string rows = layout::nested(text(node.query));
  if (!node.operand) return pick(node.kind, {"", "EXISTS ", "ARRAY"}) + rows;
  std::string test = std::string(symbol_of(node.op)) + (node.kind == Kind::Any ? " ANY" : " ALL");
  if (node.kind == Kind::Any && node.op == ast::CompareOp::Equal) test = "IN";
  if (node.kind == Kind::All && node.op == ast::CompareOp::NotEqual) test = "NOT IN";
  return words({text(*node.operand, Precedence::Sum), test, rows});
}

std::string Printer::text(const ast::Case& node) {
  Texts parts;
  for (const ast::Case::Arm& arm : node.arms) {
    // A placeholder that stands for whole arms is both halves of one.
    const auto* name = arm.when->as<ast::Reference>();
    const bool is_spliced = name != nullptr && name->parts.front().placeholder && arm.when->span == arm.then->span;
    parts.push_back(is_spliced ? text(arm.when)
                               : "WHEN " + layout::hanging(text(arm.when)) + " THEN " + text(arm.then));
  }
  parts.push_back(after("ELSE ", text(node.otherwise)));
  const std::string head = words({"CASE", text(node.operand)});
  std::string line = words({head, words(parts), "END"});
  return layout::fits_on_a_line(line) ? line : lines({head, layout::indented(lines(parts)), "END"});
}

std::string Printer::text(const ast::Cast& node) {
  // CONVERT with a style is held as a cast of the styled text.
  const auto* styled = node.operand->as<ast::Operation>();
  if (styled != nullptr && styled->name == "date style") return text(node.operand);
  const Span type = node.type.span;
  const Span operand = node.operand->span;
  // DATE '...' and JSON '...' do not mean what a cast does on every engine.
  if (type && operand && type.end <= operand.begin && trim(Span{type.fragment, type.end, operand.begin}.text()).empty())
    return text(node.type) + " " + text(node.operand);
  return (node.null_on_failure ? phrase("cast or null", {}, "TRY_CAST") : "CAST") + "(" + text(node.operand) + " AS " +
         text(node.type) + ")";
}

std::string Printer::text(const ast::Call& node, Span span) {
  const ast::Name& function = node.name.back();
  const bool is_method = node.name.size() == 2 && node.name[0].key == "method" && node.name[0].span.text().size() == 1;
  if (has_option(node) || is_method) return copied(span);
  if (function.key == "position" && node.name.size() == 1 && node.arguments.size() == 2) {
    return "POSITION(" + text(*node.arguments[0].value, Precedence::Sum) + " IN " +
           text(*node.arguments[1].value, Precedence::Sum) + ")";
  }
  Texts arguments;
  for (const ast::Argument& argument : node.arguments) {
    const std::string value = text(argument.value);
    // The name of a parameter is never quoted for being a keyword.
    const std::string name =
        argument.name && !argument.name->quoted ? layout::protect(argument.name->text) : text(argument.name);
    const bool is_alias = function.key == "struct" || (argument.name && argument.value->span && argument.name->span &&
                                                       argument.name->span.begin > argument.value->span.begin);
    // A table that is passed by name is held as one string, with that name.
    const bool is_whole = name.empty() || (argument.name->span && argument.value->span.contains(argument.name->span));
    arguments.push_back(is_whole ? value : is_alias ? words({value, "AS", name}) : words({name, "=>", value}));
  }
  const std::string order = after("ORDER BY ", layout::joined(each(node.order_by), ", "));
  const bool orders_after = is_listed("listagg percentile_cont percentile_disc mode", function.key) ||
                            arguments.empty() || !phrase("within group").empty();
  if (node.distinct && !arguments.empty()) arguments.front().insert(0, "DISTINCT ");

  const bool ignores_inside =
      node.ignore_nulls && !arguments.empty() && phrase("ignore nulls", {"", ""}).ends_with(')');
  if (ignores_inside) arguments.back() += " IGNORE NULLS";
  if (!orders_after) arguments.back() += after(" ", order);
  const bool is_plain = node.name.size() == 1 && !function.quoted;
  const std::string name = is_plain ? layout::protect(function.text) : dotted(node.name);
  return words({name + layout::bracketed(arguments), only_if(node.ignore_nulls && !ignores_inside, "IGNORE NULLS"),
                only_if(orders_after && !order.empty(), "WITHIN GROUP (" + order + ")"),
                node.filter ? "FILTER (WHERE " + layout::hanging(text(node.filter)) + ")" : "",
                after("OVER ", text(node.over))});
}

std::string Printer::field(const ast::Expr& base, const std::string& key) {
  const std::string step = layout::protect(is_word(key) ? key : quote_name(key, dialect_));
  const auto* path = base.as<ast::Operation>();
  const bool continues = path != nullptr && path->name == "path";
  return continues ? text(base) + "." + step : phrase("field", {text(base, Precedence::Atom), step}, "({0}).{1}");
}

std::string Printer::text(const ast::Operation& node, Span span) {
  const std::string& name = node.name;
  const auto operand = [&](size_t i, Precedence least = Precedence::Atom) { return text(*node.operands[i], least); };
  const auto word = [&](size_t i) { return node.operands[i]->as<ast::Literal>()->text; };
  if (is_infix(node)) {
    const Precedence own = precedence_of(node);
    const auto* left = node.operands[0]->as<ast::Operation>();
    const bool chains =
        own == Precedence::Sum || name == "*" || name == "/" || (name == "||" && left != nullptr && left->name == name);
    return words({operand(0, chains ? own : Precedence::Atom), to_upper(name),
                  operand(1, own == Precedence::Sum ? Precedence::Product : Precedence::Atom)});
  }
  if (is_pattern_test(name)) {
    return words({operand(0, Precedence::Sum), to_upper(name), operand(1),
                  node.operands.size() > 2 ? "ESCAPE " + operand(2) : ""});
  }
  if (name == "concat") {
    Texts parts;
    for (size_t i = 0; i < node.operands.size(); ++i) parts.push_back(operand(i));
    const std::string symbol = phrase("concatenation", {}, "||") + " ";
    std::string line = layout::joined(parts, " " + symbol);
    return layout::fits_on_a_line(line) ? line : layout::joined(parts, "\n  " + symbol);
  }
  if (name == "negate") return "-" + operand(0);
  if (name == "path") return field(*node.operands[0], word(1));
  if (name == "subscript" && is_path_key(*node.operands[1])) return copied(span);
  // These are not copied, since their spans also cover a NOT that the tree holds around them.
  const auto test = [&](const std::string& rest) { return operand(0, Precedence::Sum) + " " + rest; };
  if (name == "is json" || name == "is nan") return test(to_upper(name));
  if (name == "between symmetric") return test("BETWEEN SYMMETRIC " + operand(1) + " AND " + operand(2));
  if (name == "in unnest") return test("IN UNNEST(" + operand(1, Precedence::Or) + ")");
  if (name == "in collection") {
    const std::vector<ast::ExprPtr> items(node.operands.begin() + 1, node.operands.end());
    const bool is_bare =
        items.size() == 1 && !trim(Span{span.fragment, span.begin, items[0]->span.begin}.text()).ends_with('(');
    return test("IN " + (is_bare ? operand(1) : list(items)));
  }
  if (name == "subscript") return operand(0) + "[" + operand(1, Precedence::Or) + "]";
  if (name == "at time zone") return operand(0) + " AT TIME ZONE " + operand(1);
  if (name == "outer join mark") return operand(0) + "(+)";
  if (name == "next value") return "NEXT VALUE FOR " + operand(0);
  if (name == "extract") return "EXTRACT(" + to_upper(word(0)) + " FROM " + operand(1, Precedence::Or) + ")";
  if (name == "interval") {
    const Precedence least = phrase("interval of a sum").empty() ? Precedence::Atom : Precedence::Sum;
    return words({"INTERVAL", operand(0, least), node.operands.size() > 1 ? to_upper(word(1)) : ""});
  }
  if (name == "array") return phrase("array", {layout::joined(each(node.operands), ", ")}, "ARRAY[{0}]");
  if (name == "row") return only_if(node.operands.size() == 1, "ROW") + layout::bracketed(each(node.operands));
  if (name == "rollup" || name == "cube" || name == "grouping sets") return to_upper(name) + " " + list(node.operands);
  if (name != "object") return copied(span);
  Texts members;
  for (size_t i = 0; i + 1 < node.operands.size(); i += 2)
    members.push_back(operand(i) + ": " + operand(i + 1, Precedence::Or));
  // `{}` may be a placeholder.
  return members.empty() ? "{ }" : "{" + layout::joined(members, ", ") + "}";
}

std::string Printer::text(const ast::Lambda& node) {
  return (node.parameters.size() == 1 ? text(node.parameters.front()) : list(node.parameters)) + " -> " +
         text(node.body);
}

std::string Printer::text(const ast::OrderItem& item) {
  return words({text(item.value), only_if(item.descending, "DESC"),
                item.nulls_first ? pick(*item.nulls_first, {"NULLS LAST", "NULLS FIRST"}) : ""});
}

std::string Printer::text(const ast::FrameBound& bound) {
  return words(
      {bound.offset ? text(*bound.offset, Precedence::Sum) : "",
       pick(bound.kind, {"UNBOUNDED PRECEDING", "PRECEDING", "CURRENT ROW", "FOLLOWING", "UNBOUNDED FOLLOWING"})});
}

std::string Printer::text(const ast::WindowSpec& window) {
  const std::optional<ast::Frame>& frame = window.frame;
  if (frame && frame->has_exclusion) return copied(window.span);
  const Texts parts{text(window.base), layout::clause("PARTITION BY", each(window.partition_by)),
                    layout::clause("ORDER BY", each(window.order_by)),
                    frame ? words({pick(frame->unit, {"ROWS", "RANGE", "GROUPS"}), "BETWEEN", text(frame->start), "AND",
                                   text(frame->end)})
                          : ""};
  std::string line = words(parts);
  if (window.base && line == parts.front()) return line;
  return layout::fits_on_a_line(line + "ROW_NUMBER()") ? "(" + line + ")" : layout::block(lines(parts));
}

}  // namespace mergelint::syntax
