// JSON values, paths and casts.

#include <fmt/core.h>

#include <set>

#include "dialect/json_syntax.hpp"
#include "dialect/semantics.hpp"
#include "plan/walk.hpp"
#include "text/fill_in.hpp"
#include "transpile/functions/calls.hpp"
#include "transpile/json/access.hpp"
#include "value/cast.hpp"
#include "value/function.hpp"
#include "value/variant.hpp"

namespace mergelint::transpile {
namespace {

using Gives = JsonAccess::Gives;

[[noreturn]] void refuse_json(Span span) { refuse(span, "this use of JSON is not translated"); }

/// One of the forms of JsonSyntax, whose one hole is called `name`.
Sql fill_named(Dialect to, std::string_view form, const char* name, const Sql& argument) {
  return build::fill(fill_in(form, fmt::arg(name, "{0}")), {&argument.tree, 1}, to);
}

class JsonWriter : Site {
 public:
  explicit JsonWriter(const Site& site) : Site(site) {}

  Sql constant(const Value& json) const {
    if (json.is_null()) return "NULL";
    if (json.kind() != TypeKind::Variant) return literal(writer, json);
    return parse(text_literal(writer, to_json(json)), true);
  }

  /// `is_valid` says that the text is known to be JSON.
  Sql parse(const Sql& text, bool is_valid) const {
    if (!syntax_.stores_json && (is_valid || syntax_.parse.empty())) return text;
    return as_stored(fill_named(writer.to, syntax_.parse, "text", text));
  }

  Sql try_parse(const Sql& text) const {
    if (syntax_.try_parse.empty()) writer.lacks(span, "way to read JSON that gives NULL for other texts");
    return fill_named(writer.to, syntax_.try_parse, "text", text);
  }

  Sql read(const JsonAccess& access) const {
    const JsonDocument document = json_document(writer, access);
    // Both write JSON without blanks, with sorted keys, and numbers by their value.
    const bool is_alike = writer.keeps_engine() || (json_syntax(writer.from).paths == JsonSyntax::Paths::Colons &&
                                                    syntax_.paths == JsonSyntax::Paths::Colons);
    if (access.gives != Gives::Json && !is_alike) {
      writer.job.differ(Difference::JsonText, {span, "strings are read alike"},
                        "where the JSON holds a number such as 1.50 or an object, {} gives another text than {}",
                        writer.to, writer.from);
    }
    switch (access.gives) {
      case Gives::Json: return item(access, document);
      case Gives::Text: return any_text(access, document);
      case Gives::Scalar: return scalar_only(access, document);
      case Gives::Container: break;
    }
    return container_only(access, document);
  }

  /// Goes by the scalar's text, which every engine can give.
  Sql converted(const JsonAccess& access, const Type& type, bool null_on_failure) const {
    if (type.kind == TypeKind::Binary || type.kind == TypeKind::Other) {
      if (writer.from != writer.to) refuse_json(span);
      return {cast_sql(writer.to, writer.text(read(access)), type)};
    }
    if (type.kind == TypeKind::Text) return convert(writer, read(access), text_type, type, span, null_on_failure);
    const JsonDocument document = json_document(writer, access);
    const bool skips = access.gives == Gives::Scalar && !syntax_.is_scalar.empty();
    const Sql text = skips ? scalar_only(access, document) : scalar(access, document);
    const std::string castable = json_castable_sql(writer.to, writer.text(text), type);
    if (castable == writer.text(text)) return convert(writer, text, text_type, type, span, null_on_failure);
    // Only an engine without dates has a form for them, which gives a time.
    if (type.kind == TypeKind::Date) return convert(writer, {castable}, timestamp_type, type, span);
    return cast(castable, type, null_on_failure);
  }

  Sql serialized(const plan::Expr& json) const {
    if (writer.from != writer.to) {
      differ(Difference::JsonText, "{} writes an object's JSON with its own blanks and order of keys", writer.to);
    }
    const Sql sql = value(writer, json);
    return syntax_.stores_json ? fill_named(writer.to, syntax_.serialize, "json", sql) : sql;
  }

 private:
  /// A text, where the engine stores no JSON.
  Sql as_stored(const Sql& json) const { return syntax_.stores_json ? json : stored_text(writer, json); }

  /// Arrows are operators, which the engines rank differently.
  Sql path_sql(const std::string& sql, bool has_operator) const {
    return build::verbatim(sql, has_operator && syntax_.paths == JsonSyntax::Paths::Arrows ? ast::Precedence::Mixed
                                                                                           : ast::Precedence::Atom);
  }

  Sql item(const JsonAccess& access, const JsonDocument& document) const {
    const bool loses_scalars = syntax_.item_skips_scalars || syntax_.paths == JsonSyntax::Paths::Arguments;
    if (loses_scalars && !access.path.empty() && writer.from != writer.to) {
      writer.lacks(span, "way to pass on a scalar as JSON: put a cast on the path");
    }
    return as_stored(path_sql(json_item_sql(writer.to, document, access.path), !access.path.empty()));
  }

  Sql scalar(const JsonAccess& access, const JsonDocument& document) const {
    if (access.path.empty() && syntax_.item_skips_scalars && document.scalar.empty()) {
      writer.lacks(span, "JSON value that is a scalar: put the cast on the path");
    }
    Sql text = path_sql(json_scalar_sql(writer.to, document, access.path, text_type), true);
    const bool drops_empty = semantics(writer.from).empty_string_is_null && !semantics(writer.to).empty_string_is_null;
    return drops_empty ? function_call("NULLIF", {text, "''"}) : text;
  }

  Sql any_text(const JsonAccess& access, const JsonDocument& document) const {
    Sql text = scalar(access, document);
    if (!syntax_.scalar_skips_containers || (access.path.empty() && !document.scalar.empty())) return text;
    return function_call("COALESCE", {text, {json_text_sql(writer.to, document, access.path)}});
  }

  Sql scalar_only(const JsonAccess& access, const JsonDocument& document) const {
    Sql text = scalar(access, document);
    if (syntax_.scalar_skips_containers) return text;
    return when(is_scalar(access, document), text);
  }

  Sql container_only(const JsonAccess& access, const JsonDocument& document) const {
    const std::string text = json_text_sql(writer.to, document, access.path);
    if (syntax_.item_skips_scalars) return {text};
    const Sql test =
        syntax_.scalar_skips_containers ? is_null(scalar(access, document), true) : is_scalar(access, document);
    return when(test, "NULL", text);
  }

  Sql is_scalar(const JsonAccess& access, const JsonDocument& document) const {
    if (syntax_.is_scalar.empty()) writer.lacks(span, "way to read a path that tells a scalar from an object");
    return fill_named(writer.to, syntax_.is_scalar, "item", item(access, document));
  }

  const JsonSyntax& syntax_ = json_syntax(writer.to);
};

/// From JSON to another type.
Sql from_json(Writer& writer, const plan::Expr& json, const Type& type, bool null_on_failure, Span span) {
  const JsonWriter out(Site{writer, span});
  if (type.kind == TypeKind::Text && !semantics(writer.from).variant_casts_unwrap) {
    return convert(writer, out.serialized(json), text_type, type, span);
  }
  JsonAccess access = as_json_access(json, writer.from);
  access.gives = Gives::Text;
  return out.converted(access, type, null_on_failure);
}

/// From another type to JSON.
Sql into_json(Writer& writer, const plan::Expr& expr, const Type& type, bool null_on_failure, Span span) {
  if (!is_json(type, writer.from)) refuse_typed_array(span);
  const JsonWriter out(Site{writer, span});
  const bool parses = expr.type.kind == TypeKind::Text && !semantics(writer.from).variant_casts_wrap;
  const std::optional<Value> known = constant_value(expr, writer.from);
  const std::optional<Value> json = known ? try_cast(*known, type, writer.from) : std::nullopt;
  if (json) return parses && !json->is_null() ? out.parse(value(writer, expr), true) : out.constant(*json);
  if (!parses) {
    // The engines write dates and bytes differently.
    const TypeKind kind = expr.type.kind;
    const bool wraps = type.name.empty() && (is_exact(kind) || kind == TypeKind::Boolean || kind == TypeKind::Text ||
                                             (kind == TypeKind::Unknown && semantics(writer.from).variant_casts_wrap));
    const std::optional<Sql> wrapped = wraps ? try_call(writer, "to_variant", {value(writer, expr)}) : std::nullopt;
    if (!wrapped) refuse(span, "only a constant, a text, a boolean or an exact number is translated into JSON");
    return *wrapped;
  }
  return null_on_failure ? out.try_parse(value(writer, expr)) : out.parse(value(writer, expr), false);
}

std::optional<Sql> lower_cast(Writer& writer, const plan::Expr& expr, const plan::Cast& cast) {
  const plan::Expr& operand = *cast.operand;
  const bool is_from_json = operand.type.kind == TypeKind::Variant;
  if (is_from_json && expr.type.kind == TypeKind::Variant) {
    const bool is_array = expr.type.name == "array" && semantics(writer.from).variant_arrays;
    if (is_array && has_form(writer.to, "as array", 1))
      return call(writer, "as array", {value(writer, operand)}, expr.span);
    if (!is_json(operand.type, writer.from) || !expr.type.name.empty()) refuse_json(expr.span);
    return value(writer, operand);
  }
  if (is_from_json) return from_json(writer, operand, expr.type, cast.null_on_failure, expr.span);
  if (expr.type.kind == TypeKind::Variant)
    return into_json(writer, operand, expr.type, cast.null_on_failure, expr.span);
  // OPENJSON gives a position as a text.
  const auto* inner = operand.as<plan::Cast>();
  if (inner != nullptr && expr.type.kind == TypeKind::Integer && inner->operand->type.kind == TypeKind::Integer &&
      is_array_column(writer, *inner->operand)) {
    return value(writer, *inner->operand);
  }
  const std::optional<JsonAccess> access = json_access(operand, writer.from);
  if (!access || access->gives == Gives::Container) return std::nullopt;
  return JsonWriter(Site{writer, expr.span}).converted(*access, expr.type, cast.null_on_failure);
}

/// COALESCE(JSON_VALUE(x, p), JSON_QUERY(x, p)) is the text of whatever is there.
std::optional<Sql> lower_either(Writer& writer, const plan::Expr& expr, const plan::Coalesce& choices) {
  if (choices.operands.size() != 2) return std::nullopt;
  std::optional<JsonAccess> first = json_access(*choices.operands[0], writer.from);
  const std::optional<JsonAccess> second = json_access(*choices.operands[1], writer.from);
  if (!first || !second || first->gives != Gives::Scalar || second->gives != Gives::Container ||
      first->path != second->path || !plan::same_expr(*first->root, *second->root)) {
    return std::nullopt;
  }
  first->gives = Gives::Text;
  return JsonWriter(Site{writer, expr.span}).read(*first);
}

/// `TYPE(x) NOT IN ('array', 'object')`, in the words of any engine's JsonSyntax::is_scalar.
std::optional<Sql> lower_scalar_test(Writer& writer, const plan::Not& node) {
  const auto* list = node.operand->as<plan::InList>();
  const auto* call = list != nullptr ? list->operand->as<plan::Call>() : nullptr;
  const std::string_view form = json_syntax(writer.to).is_scalar;
  if (call == nullptr || call->arguments.empty() || form.empty()) return std::nullopt;
  const auto constant = [&](const plan::ExprPtr& expr) { return to_text(writer.constant(*expr)); };
  std::set<std::string> words;
  for (const plan::ExprPtr& item : list->items) words.insert(constant(item));
  bool is_test = (call->function->is(Fn::JsonKind) && words == std::set<std::string>{"array", "object"}) ||
                 (call->function->is(Fn::JsonType) && words == std::set<std::string>{"ARRAY", "OBJECT"});
  if (call->function->is(Fn::Left) && constant(call->arguments[1]) == "1" && words == std::set<std::string>{"[", "{"}) {
    call = call->arguments[0]->as<plan::Call>();
    is_test = call != nullptr && (call->function->is(Fn::ToJson, Fn::JsonSerialize));
  }
  if (!is_test) return std::nullopt;
  return fill_named(writer.to, form, "item", value(writer, *call->arguments[0]));
}

std::optional<Sql> lower_call(Writer& writer, const plan::Expr& expr, const plan::Call& call) {
  const JsonWriter out(Site{writer, expr.span});
  if (const std::optional<JsonAccess> access = json_access(expr, writer.from)) return out.read(*access);
  const bool reads_json = call.function->parameter_kind(0) == TypeKind::Variant || call.function->has(ReadsJson) ||
                          call.function->is(Fn::UtcTimestamp);
  if (!reads_json && expr.type.kind != TypeKind::Variant) return std::nullopt;
  if (expr.type.kind == TypeKind::Variant && !is_json(expr.type, writer.from)) refuse_typed_array(expr.span);

  const std::optional<Value> known = constant_value(expr, writer.from);
  const bool is_valid = known && !known->is_null();
  if (call.function->is(Fn::ParseJson) && (is_valid || call.arguments[0]->as<plan::Constant>() == nullptr)) {
    return out.parse(as_text(writer, *call.arguments[0]), is_valid);
  }
  if (known) return out.constant(*known);
  if (call.function->is(Fn::TryParseJson)) return out.try_parse(as_text(writer, *call.arguments[0]));
  if (call.function->is(Fn::ToJson, Fn::JsonSerialize)) return out.serialized(*call.arguments[0]);
  if (call.function->is(Fn::JsonSerializeNulls))
    return function_call("COALESCE", {out.serialized(*call.arguments[0]), "'null'"});
  if (call.function->is(Fn::UtcTimestamp)) {
    const Sql text = as_text(writer, *call.arguments[0]);
    if (std::optional<Sql> own = try_call(writer, call.function->name, {text})) return own;
    return cast_to(writer, {json_castable_sql(writer.to, writer.text(text), expr.type)}, expr.type, expr.span);
  }
  refuse_json(expr.span);
}

}  // namespace

Sql stored_text(Writer& writer, const Sql& json) {
  Sql text = fill_named(writer.to, json_syntax(writer.to).serialize, "json", json);
  if (text.tree != json.tree) writer.json_texts.emplace(text.tree, json);
  return text;
}

std::optional<Sql> lower_json(Writer& writer, const plan::Expr& expr) {
  if (const auto* cast = expr.as<plan::Cast>()) return lower_cast(writer, expr, *cast);
  if (const auto* call = expr.as<plan::Call>()) return lower_call(writer, expr, *call);
  if (const auto* choices = expr.as<plan::Coalesce>()) return lower_either(writer, expr, *choices);
  if (const auto* opposite = expr.as<plan::Not>()) return lower_scalar_test(writer, *opposite);
  if (const auto* test = expr.as<plan::Compare>()) {
    for (const plan::ExprPtr& side : {test->left, test->right}) require_comparable_json(writer, side->type, expr.span);
  }
  if (const auto* list = expr.as<plan::InList>()) require_comparable_json(writer, list->operand->type, expr.span);
  const auto* constant = expr.as<plan::Constant>();
  if (constant == nullptr || constant->value.kind() != TypeKind::Variant) return std::nullopt;
  if (!is_json(expr.type, writer.from)) refuse_typed_array(expr.span);
  return JsonWriter(Site{writer, expr.span}).constant(constant->value);
}

Sql store_json(Writer& writer, const plan::Expr& expr, const Type& column) {
  if (column.kind == expr.type.kind || column.kind == TypeKind::Unknown || expr.type.kind == TypeKind::Unknown)
    return value(writer, expr);
  if (column.kind == TypeKind::Variant) return into_json(writer, expr, column, false, expr.span);
  const Type unsized{.kind = TypeKind::Text, .name = column.name};
  return from_json(writer, expr, column.kind == TypeKind::Text ? unsized : column, false, expr.span);
}

void require_comparable_json(const Writer& writer, const Type& type, Span span) {
  const bool is_alike =
      writer.from == writer.to || (json_syntax(writer.from).compares_values && json_syntax(writer.to).compares_values);
  if (type.kind != TypeKind::Variant || is_alike) return;
  refuse(span, "{} does not compare or sort JSON as {} does: cast it to a type first", writer.to, writer.from);
}

}  // namespace mergelint::transpile
