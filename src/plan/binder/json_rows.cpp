#include "plan/binder/json_rows.hpp"

#include "dialect/json_syntax.hpp"
#include "dialect/word_list.hpp"
#include "syntax/parse/json_columns.hpp"
#include "text/ascii.hpp"
#include "value/function.hpp"

namespace mergelint::plan {
namespace {

/// Builds the relation that has a row for each element of one array. The caller adds the columns.
class Elements {
 public:
  /// `policy` names the `json_array_or_...` function, which says what JSON that is no array gives.
  Elements(Binder& binder, const std::string& policy, ExprPtr json, int first_position, Span span)
      : binder_(binder), span_(span) {
    const ColumnId element = binder.add_column({"value", "value", {TypeKind::Variant}, true, false, span});
    const ColumnId position = binder.add_column(
        {"ordinality", "ordinality", default_type(binder.dialect, TypeKind::Integer), true, false, span});
    bound_.rel =
        make_rel(Expand{Expand::Kind::Unnest, {make_call(binder, policy, {std::move(json)}, span)}, first_position},
                 {element, position}, span);
  }

  ExprPtr element() const { return binder_.read(bound_.rel->columns[0], span_); }
  ExprPtr position() const { return binder_.read(bound_.rel->columns[1], span_); }
  ExprPtr of_element(const std::string& function) const { return make_call(binder_, function, {element()}, span_); }

  void add(const std::string& name, ExprPtr value) { add({.text = name, .key = name}, std::move(value)); }
  void add(const ast::Name& name, ExprPtr value) {
    const auto* column = value->as<ColumnRef>();
    const ColumnId id = column != nullptr ? column->id : bound_.rel->columns[0];
    bound_.columns.push_back({.name = name.text, .key = name.key, .id = id, .value = std::move(value)});
    bound_.placed = bound_.columns.size();
  }

  Bound take() { return std::move(bound_); }

 private:
  Binder& binder_;
  Span span_;
  Bound bound_;
};

const std::string* literal_text(const ast::Call& call, size_t index) {
  const auto* literal = index < call.arguments.size() ? call.arguments[index].value->as<ast::Literal>() : nullptr;
  return literal != nullptr ? &literal->text : nullptr;
}

ExprPtr at_path(Binder& binder, const std::string& function, ExprPtr json, std::string_view path, Span span) {
  return make_call(binder, function, {std::move(json), make_constant(binder, Value::text(path))}, span);
}

/// The path of the array in `$.lines[*]`; empty if the path is more than keys and positions before that.
std::string_view array_path(std::string_view path) {
  if (!path.starts_with('$') || !path.ends_with("[*]")) return {};
  path.remove_suffix(3);
  return path.find_first_of("*?(") == std::string_view::npos ? path : "";
}

/// Binds jsonb_array_elements and its variants, and a strict, silent jsonb_path_query of an array's elements.
std::optional<Bound> array_elements(Binder& binder, const Scope& scope, const ast::Call& call, bool numbered,
                                    Span span) {
  const std::string name = function_name(call);
  const std::vector<ast::Argument>& arguments = call.arguments;
  const bool is_query = name == "jsonb_path_query";
  if (is_query) {
    const bool is_silent = arguments.size() == 3 && arguments[2].name && arguments[2].name->key == "silent" &&
                           literal_text(call, 2) != nullptr && *literal_text(call, 2) == "true";
    if (!is_silent || literal_text(call, 1) == nullptr || *literal_text(call, 1) != "strict $[*]") return std::nullopt;
  } else if (arguments.size() != 1) {
    return std::nullopt;
  }
  Elements rows(binder, is_query ? "json array or null" : "json array or error",
                bind_expr(binder, scope, *arguments[0].value), 1, span);
  rows.add(is_query ? name : "value",
           name.ends_with("_text") ? at_path(binder, "json text", rows.element(), "$", span) : rows.element());
  if (numbered) rows.add("ordinality", rows.position());
  return rows.take();
}

Bound variant_explode(Binder& binder, const Scope& scope, const ast::Call& call, Span span) {
  Elements rows(binder, "json array or members", bind_expr(binder, scope, *call.arguments[0].value), 0, span);
  rows.add("pos", rows.position());
  rows.add("key", make_cast(binder, make_constant(binder, {}), {TypeKind::Text}, {}, span));
  rows.add("value", rows.element());
  return rows.take();
}

std::optional<Bound> open_json(Binder& binder, const Scope& scope, const ast::Call& call, Span span) {
  const std::string* path = literal_text(call, 1);
  if (call.arguments.size() != 1 && (path == nullptr || !path->starts_with('$'))) return std::nullopt;
  const ExprPtr json = bind_expr(binder, scope, *call.arguments[0].value);
  Elements rows(binder, "json array or members",
                at_path(binder, "json path", json, path != nullptr ? *path : "$", span), 0, span);
  rows.add("key", make_cast(binder, rows.position(), {TypeKind::Text}, {}, span));
  rows.add("value", rows.of_element("json element text"));
  rows.add("type", rows.of_element("json element kind"));
  return rows.take();
}

std::optional<Bound> json_table(Binder& binder, const Scope& scope, const ast::Call& call, Span span) {
  const std::string* written = literal_text(call, 1);
  const std::string_view path = written != nullptr ? array_path(*written) : "";
  const std::vector<syntax::JsonColumn> columns =
      syntax::parse_json_columns(call.arguments[2].value->span, binder.dialect);
  if (path.empty() || columns.empty()) return std::nullopt;
  const ExprPtr json = bind_expr(binder, scope, *call.arguments[0].value);
  Elements rows(binder, "json array or itself", at_path(binder, "json path", json, path, span), 1, span);
  for (const syntax::JsonColumn& column : columns) {
    if (column.is_ordinality) {
      rows.add(column.name, rows.position());
      continue;
    }
    const ExprPtr value =
        at_path(binder, column.is_json ? "json_query" : "json_value", rows.element(), column.path, span);
    const Type type = named_type(binder.dialect, column.type.name, column.type.arguments);
    const bool is_text = type.kind == TypeKind::Text && !type.padded;
    rows.add(column.name, is_text ? value : make_cast(binder, value, type, {.null_on_failure = true}, span));
  }
  return rows.take();
}

}  // namespace

std::optional<Bound> bind_json_rows(Binder& binder, const Scope& scope, const ast::Call& call, bool numbered,
                                    Span span) {
  const std::string name = function_name(call);
  const size_t count = call.arguments.size();
  if (!is_listed(json_syntax(binder.dialect).elements.functions, name) || count == 0) return std::nullopt;
  if (name == "variant_explode")
    return count == 1 ? variant_explode(binder, scope, call, span) : std::optional<Bound>();
  if (name == "openjson") return count <= 2 ? open_json(binder, scope, call, span) : std::nullopt;
  if (name == "json_table") return count == 3 ? json_table(binder, scope, call, span) : std::nullopt;
  return array_elements(binder, scope, call, numbered, span);
}

Bound bind_named_array(Binder& binder, const Scope& scope, const ast::QualifiedName& name, const ast::Name& element) {
  Elements rows(binder, "json array or null", bind_reference(binder, scope, name.parts, name.span), 0, name.span);
  rows.add(element, rows.element());
  return rows.take();
}

bool holds_json(const ast::Expr& written, const Expr& bound) {
  if (const auto* call = bound.as<Call>()) return call->function->is(Fn::JsonArrayOrNull);
  const auto* cast = written.as<ast::Cast>();
  std::string type = cast != nullptr ? to_lower(cast->type.span.text()) : "";
  std::erase_if(type, is_space);
  return type == "array(json)" || type == "json[]";
}

}  // namespace mergelint::plan
