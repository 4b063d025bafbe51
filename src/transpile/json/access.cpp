#include "transpile/json/access.hpp"

#include "dialect/json_syntax.hpp"
#include "dialect/semantics.hpp"
#include "dialect/word_list.hpp"
#include "text/split.hpp"
#include "value/function.hpp"
#include "value/text_cursor.hpp"

namespace mergelint::transpile {
namespace {

using Gives = JsonAccess::Gives;

[[noreturn]] void refuse_path(Span span) {
  refuse(span, "only a JSON path of constant keys and positions is translated");
}

/// In a list of keys, a number is taken for a position.
JsonStep listed_step(std::string_view key, Span span) {
  if (key.starts_with('-') || key.find_first_of("\"\\") != std::string_view::npos) refuse_path(span);
  TextCursor cursor(key);
  const std::optional<int64_t> index = cursor.take_number(9);
  return index && cursor.done() ? JsonStep(*index) : JsonStep(std::string(key));
}

void append_argument(JsonPath& path, const Function& function, const Value& argument, Dialect dialect, Span span) {
  if (argument.kind() == TypeKind::Integer && argument.as_integer() >= 0) {
    path.emplace_back(argument.as_integer());
    return;
  }
  if (argument.kind() != TypeKind::Text) refuse_path(span);
  const std::string_view text = argument.as_text();
  const bool is_arrow = function.is(Fn::Arrow, Fn::ArrowText);
  const bool arrows_take_paths = json_syntax(dialect).paths == JsonSyntax::Paths::Dollar;
  if (function.is(Fn::JsonAtKeyList, Fn::JsonTextAtKeyList)) {
    for (const std::string_view key : split(text, "{,}")) path.push_back(listed_step(trim(key), span));
  } else if (function.is(Fn::JsonAtKeys, Fn::JsonTextAtKeys)) {
    path.push_back(listed_step(text, span));
  } else if (arrows_take_paths && text.starts_with('/')) {
    refuse_path(span);
  } else if (function.is(Fn::Path, Fn::Subscript) || (is_arrow && !(arrows_take_paths && text.starts_with('$')))) {
    path.emplace_back(std::string(text));
  } else {
    append_path(path, text, span);
  }
}

std::optional<Gives> result_of(const plan::Expr& expr, Dialect from) {
  if (expr.calls(Fn::GetPath, Fn::Arrow, Fn::JsonExtract, Fn::JsonAtKeys, Fn::JsonAtKeyList)) return Gives::Json;
  if (expr.calls(Fn::ArrowText, Fn::JsonText, Fn::JsonTextAtKeys, Fn::JsonTextAtKeyList, Fn::JsonElementText))
    return Gives::Text;
  if (expr.calls(Fn::JsonValue)) return Gives::Scalar;
  if (expr.calls(Fn::JsonQuery)) return expr.type.kind == TypeKind::Text ? Gives::Container : Gives::Json;
  const bool is_step = expr.calls(Fn::Path, Fn::Subscript);
  return is_step && is_json(expr.type, from) ? std::optional(Gives::Json) : std::nullopt;
}

/// What PARSE_JSON, or a cast that does the same, reads; null for anything else.
const plan::Expr* parsed_text(const plan::Expr& expr, Dialect from) {
  if (expr.calls(Fn::ParseJson)) return expr.as<plan::Call>()->arguments[0].get();
  const auto* cast = expr.as<plan::Cast>();
  const bool parses = cast != nullptr && !cast->null_on_failure && is_json(expr.type, from) &&
                      cast->operand->type.kind != TypeKind::Variant && !semantics(from).variant_casts_wrap;
  return parses ? cast->operand.get() : nullptr;
}

/// The JSON that a cast to JSON, or a call that writes it out only for it to be read again, stands around.
const plan::Expr* inner_json(const plan::Expr& expr, Dialect from) {
  if (expr.calls(Fn::JsonSerialize)) return expr.as<plan::Call>()->arguments[0].get();
  const auto* cast = expr.as<plan::Cast>();
  const bool keeps = cast != nullptr && expr.type == Type{TypeKind::Variant} && is_json(cast->operand->type, from);
  return keeps ? cast->operand.get() : nullptr;
}

/// Whether the text that an access gives is only how the engine passes JSON on.
bool carries_json(const plan::Expr& expr, const JsonAccess& access, Dialect from) {
  return access.gives == Gives::Container || expr.calls(Fn::JsonElementText) ||
         json_syntax(from).paths == JsonSyntax::Paths::Arguments;
}

/// The constant of one of FLATTEN's options.
Value option(const plan::Rel& rel, size_t index, Dialect from) {
  Value known = constant_value(*rel.as<plan::Expand>()->arguments[index], from).value_or(Value());
  if (known.is_null()) refuse(rel.span, "only a FLATTEN with constant options is translated");
  return known;
}

JsonArray flattened(const plan::Rel& rel, Dialect from) {
  const std::string mode = to_lower(to_text(option(rel, 4, from)));
  if (option(rel, 3, from).is_true() || mode == "object") refuse(rel.span, "only a FLATTEN of one array is translated");
  JsonArray array{.access = as_json_access(*rel.as<plan::Expand>()->arguments[0], from),
                  .element = rel.columns[4],
                  .position = rel.columns[3],
                  .outer = option(rel, 2, from).is_true(),
                  .otherwise = mode == "array" ? "" : of_members};
  append_path(array.access.path, to_text(option(rel, 1, from)), rel.span);
  return array;
}

}  // namespace

bool is_json(const Type& type, Dialect dialect) {
  return type.kind == TypeKind::Variant && (type.name.empty() || semantics(dialect).variant_arrays);
}

void refuse_typed_array(Span span) { refuse(span, "typed arrays and structures are not translated"); }

void append_path(JsonPath& path, std::string_view text, Span span) {
  const std::optional<JsonPath> steps = parse_json_path(text);
  if (!steps) refuse_path(span);
  path.insert(path.end(), steps->begin(), steps->end());
}

std::optional<JsonAccess> json_access(const plan::Expr& expr, Dialect from) {
  const auto* call = expr.as<plan::Call>();
  const std::optional<Gives> gives = result_of(expr, from);
  if (!gives) return std::nullopt;
  JsonAccess access = as_json_access(*call->arguments.front(), from);
  const bool may_take_text = call->function->parameter_kind(0) != TypeKind::Variant;
  if (access.root == call->arguments.front().get() && access.root->type.kind == TypeKind::Unknown)
    access.root_is_text = may_take_text;
  for (size_t i = 1; i < call->arguments.size(); ++i) {
    const plan::Expr& argument = *call->arguments[i];
    append_argument(access.path, *call->function, constant_value(argument, from).value_or(Value()), from, expr.span);
  }
  access.gives = *gives;
  return access;
}

JsonAccess as_json_access(const plan::Expr& expr, Dialect from) {
  if (const plan::Expr* inner = inner_json(expr, from)) return as_json_access(*inner, from);
  if (const plan::Expr* text = parsed_text(expr, from)) {
    JsonAccess access = as_json_access(*text, from);
    access.root_is_text = access.root_is_text || access.root == text;
    return access;
  }
  std::optional<JsonAccess> access = json_access(expr, from);
  if (access && (access->gives == Gives::Json || carries_json(expr, *access, from))) {
    access->gives = Gives::Json;
    return *access;
  }
  if (expr.type.kind == TypeKind::Variant && !is_json(expr.type, from)) refuse_typed_array(expr.span);
  return {&expr, expr.type.kind == TypeKind::Text};
}

std::optional<JsonArray> json_array(const plan::Rel& rel, const plan::Statement& statement) {
  const Dialect from = statement.dialect;
  const auto* expand = rel.as<plan::Expand>();
  if (expand != nullptr && expand->kind == plan::Expand::Kind::Flatten) return flattened(rel, from);
  if (expand == nullptr || expand->kind != plan::Expand::Kind::Unnest ||
      !is_json(statement.columns[rel.columns[0]].type, from))
    return std::nullopt;
  const auto* call = expand->arguments[0]->as<plan::Call>();
  const auto* cast = expand->arguments[0]->as<plan::Cast>();
  if (call == nullptr && cast == nullptr) return std::nullopt;
  JsonArray array{as_json_access(call != nullptr ? *call->arguments[0] : *cast->operand, from), rel.columns[0],
                  rel.columns[1], expand->first_position};
  if (expand->arguments[0]->calls(Fn::JsonArrayOrMembers)) array.otherwise = of_members;
  if (expand->arguments[0]->calls(Fn::JsonArrayOrItself)) array.otherwise = of_itself;
  return array;
}

JsonDocument json_document(Writer& writer, const JsonAccess& access) {
  const JsonSyntax& syntax = json_syntax(writer.to);
  const Sql root = value(writer, *access.root);
  if (const auto json = writer.json_texts.find(root.tree); json != writer.json_texts.end())
    return {writer.text(json->second)};
  JsonDocument document{writer.text(root, ast::Precedence::Atom), access.root_is_text || !syntax.stores_json};
  if (syntax.item_skips_scalars && is_array_column(writer, *access.root)) document.scalar = document.sql;
  if (access.root_is_text && writer.from != writer.to && access.root->as<plan::ColumnRef>() != nullptr) {
    writer.job.note(access.root->span,
                    "a text that is read as JSON is taken to be that; any other may be an error on {}", writer.to);
  }
  return document;
}

bool is_array_column(const Writer& writer, const plan::Expr& expr) {
  const auto* column = expr.as<plan::ColumnRef>();
  return column != nullptr && writer.expanded_columns.contains(column->id);
}

}  // namespace mergelint::transpile
