// JSON, arrays and objects.

#include <algorithm>
#include <array>

#include "dialect/semantics.hpp"
#include "text/ascii.hpp"
#include "value/cast.hpp"
#include "value/errors.hpp"
#include "value/functions/families.hpp"
#include "value/variant.hpp"

namespace mergelint::functions {
namespace {

Value try_parse(Arguments arguments, const CallContext& /*context*/) {
  const std::string_view text = arguments[0].as_text();
  std::optional<Value> json = parse_json(text);
  if (json) return *std::move(json);
  // Snowflake also takes single quotes, bare keys and holes in arrays.
  const bool may_be_loose =
      trim(text).find_first_of("[{'") == 0 && trim(text).find_last_of("]}'") == trim(text).size() - 1;
  if (may_be_loose) throw_unmodelled("the loose JSON", text);
  return {};
}

Value parse(Arguments arguments, const CallContext& context) {
  Value json = try_parse(arguments, context);
  if (json.is_null() && !trim(arguments[0].as_text()).empty()) {
    throw_bad_value(quoted_excerpt(arguments[0].as_text()) + " is not JSON", /*bad_json=*/true);
  }
  return json;
}

Value write_json(Arguments arguments, const CallContext& /*context*/) { return Value::text(to_json(arguments[0])); }

Value wrap(Arguments arguments, const CallContext& /*context*/) { return to_variant(arguments[0]); }

/// Items of typed arrays and structs are of a type that is not tracked.
Type item_type(const CallTypes& call) {
  const Type& container = call.arguments[0];
  const bool holds_json = container.kind == TypeKind::Variant && container.name.empty();
  return {holds_json || semantics(call.dialect).variant_arrays ? TypeKind::Variant : TypeKind::Unknown};
}

Value member(Arguments arguments, const CallContext& /*context*/) {
  return variant_member(document_of(arguments[0]), arguments[1].as_text());
}

Value follow_path(Arguments arguments, const CallContext& /*context*/) {
  return variant_path(document_of(arguments[0]), arguments[1].as_text());
}

Value subscript(Arguments arguments, const CallContext& context) {
  const Value key = unwrap(arguments[1]);
  if (key.kind() == TypeKind::Text) return variant_member(arguments[0], key.as_text());
  if (key.is_null()) return {};
  const int64_t index = cast(key, {TypeKind::Integer, 10}, context.dialect).as_integer();
  if (index < 0 && context.result.kind != TypeKind::Variant) {
    if (const Function* item = find_function(context.dialect, "list_extract", 2))
      return item->evaluate(arguments, context);
  }
  if (index < 0) throw_unmodelled("a negative index");
  const std::vector<Value>& elements = arguments[0].as_variant().elements;
  if (context.result.kind == TypeKind::Variant) return variant_element(arguments[0], index);
  const int64_t offset = index - semantics(context.dialect).first_array_index;
  const bool is_checked = function_facts(context.dialect).checks_subscripts && arguments[1].kind() != TypeKind::Variant;
  if (is_checked && (offset < 0 || offset >= std::ssize(elements))) throw_bad_value("an index is outside its array");
  return variant_element(arguments[0], offset);
}

/// BigQuery's OFFSET(n) and its kin. A safe one is marked for the subscript by being a variant.
template <int First, bool Safe>
Value array_index(Arguments arguments, const CallContext& /*context*/) {
  if (arguments[0].as_integer() < First) throw_unmodelled("an index before the start of an array");
  const Value offset = Value::integer(arguments[0].as_integer() - First);
  return Safe ? to_variant(offset) : offset;
}

/// `->` takes a key, an index that may count from the end, or a path that starts with `$`.
Value arrow(Arguments arguments, const CallContext& /*context*/) {
  const Value& key = arguments[1];
  if (key.kind() != TypeKind::Integer) {
    const std::string name = to_text(key);
    return name.starts_with('$') ? variant_path(arguments[0], name) : variant_member(arguments[0], name);
  }
  if (!is_container(arguments[0])) throw_unmodelled("an index into a JSON scalar");
  const int64_t from = key.as_integer() < 0 ? std::ssize(arguments[0].as_variant().elements) : 0;
  return variant_element(arguments[0], from + key.as_integer());
}

template <Function::Body Find>
Value found_as_text(Arguments arguments, const CallContext& context) {
  const Value item = Find(arguments, context);
  Value scalar = unwrap(item);
  // DuckDB reads a number that has a point as a float.
  if (scalar.kind() == TypeKind::Decimal && scalar.as_decimal().scale > 0 &&
      semantics(context.dialect).float_text == FloatText::ShortestWithPoint)
    scalar = Value::floating(scalar.as_double());
  return cast(scalar, {TypeKind::Text}, context.dialect);
}

Value scalar_at_path(Arguments arguments, const CallContext& context) {
  const Value item = follow_path(arguments, context);
  return is_container(item) ? Value() : item;
}

template <VariantShape Shape>
Value is_shaped(Arguments arguments, const CallContext& /*context*/) {
  return Value::boolean(has_shape(arguments[0], Shape));
}

Value strip_null(Arguments arguments, const CallContext& /*context*/) {
  return has_shape(arguments[0], VariantShape::Null) ? Value() : arguments[0];
}

Value type_name(Arguments arguments, const CallContext& /*context*/) {
  if (is_container(arguments[0])) return Value::text(has_shape(arguments[0], VariantShape::Array) ? "ARRAY" : "OBJECT");
  const Value scalar = unwrap(arguments[0]);
  switch (scalar.kind()) {
    case TypeKind::Unknown: return Value::text("NULL_VALUE");
    case TypeKind::Text: return Value::text("VARCHAR");
    case TypeKind::Float: return Value::text("DOUBLE");
    case TypeKind::Timestamp:
      return Value::text(scalar.is_zoned() ? (scalar.has_own_zone() ? "TIMESTAMP_TZ" : "TIMESTAMP_LTZ")
                                           : "TIMESTAMP_NTZ");
    default: return Value::text(to_upper(kind_name(scalar.kind())));
  }
}

Value construct_array(Arguments arguments, const CallContext& context) {
  std::vector<Value> elements(arguments.begin(), arguments.end());
  if (semantics(context.dialect).variant_arrays) std::ranges::transform(elements, elements.begin(), to_variant);
  return make_array(std::move(elements));
}

template <bool KeepsNulls>
Value construct_object(Arguments arguments, const CallContext& context) {
  if (arguments.size() % 2 != 0) throw_bad_value("an object needs a value for each key");
  // Elsewhere this form makes a struct, whose fields keep their own types.
  const bool holds_json = KeepsNulls || semantics(context.dialect).variant_arrays;
  std::vector<VariantMember> members;
  for (size_t i = 0; i < arguments.size(); i += 2) {
    const Value& value = arguments[i + 1];
    if (arguments[i].is_null() || (value.is_null() && holds_json && !KeepsNulls)) continue;
    const Value item = holds_json ? (value.is_null() ? json_null() : to_variant(value)) : value;
    members.push_back({to_text(unwrap(arguments[i])), item});
  }
  return make_object(std::move(members));
}

Value array_size(Arguments arguments, const CallContext& /*context*/) {
  if (!has_shape(arguments[0], VariantShape::Array)) return {};
  return Value::integer(std::ssize(arguments[0].as_variant().elements));
}

Value array_contains(Arguments arguments, const CallContext& /*context*/) {
  if (!has_shape(arguments[1], VariantShape::Array)) return {};
  const std::vector<Value>& elements = arguments[1].as_variant().elements;
  spend(2 * elements.size());
  const bool found = std::ranges::find(elements, arguments[0]) != elements.end();
  return found || !arguments[0].is_null() ? Value::boolean(found) : Value();
}

template <bool SkipsNulls>
Value join_array(Arguments arguments, const CallContext& context) {
  if (!has_shape(arguments[0], VariantShape::Array)) throw_unmodelled("joining the value", to_text(arguments[0]));
  spend(8 * arguments[0].as_variant().elements.size());
  std::string joined;
  std::string_view separator;
  for (const Value& element : arguments[0].as_variant().elements) {
    if (SkipsNulls && element.is_null()) continue;
    joined.append(separator).append(cast(element, {TypeKind::Text}, context.dialect).as_text());
    separator = arguments[1].as_text();
    check_text_size(joined.size());
  }
  return Value::text(joined);
}

Value object_keys(Arguments arguments, const CallContext& /*context*/) {
  if (!has_shape(arguments[0], VariantShape::Object)) throw_bad_value("only an object has keys");
  std::vector<Value> keys;
  for (const VariantMember& item : arguments[0].as_variant().members) keys.push_back(to_variant(Value::text(item.key)));
  return make_array(std::move(keys));
}

const VariantNode& required(const Value& value, VariantShape shape) {
  if (!has_shape(value, shape))
    throw_bad_value(quoted_excerpt(to_text(value)) + " is not the array or object that is needed");
  return value.as_variant();
}

Value to_array(Arguments arguments, const CallContext& context) {
  return cast(arguments[0], {.kind = TypeKind::Variant, .name = "array"}, context.dialect);
}

Value concatenate_arrays(Arguments arguments, const CallContext& /*context*/) {
  std::vector<Value> elements;
  for (const Value& array : arguments) {
    const std::vector<Value>& more = required(array, VariantShape::Array).elements;
    check_container_size((elements.size() + more.size()) * sizeof(Value));
    elements.insert(elements.end(), more.begin(), more.end());
  }
  return make_array(std::move(elements));
}

Value append_to_array(Arguments arguments, const CallContext& context) {
  if (arguments[0].is_null()) return {};
  return concatenate_arrays(std::array{arguments[0], construct_array(arguments.subspan(1), context)}, context);
}

Value delete_members(Arguments arguments, const CallContext& /*context*/) {
  std::vector<VariantMember> members = required(arguments[0], VariantShape::Object).members;
  for (const Value& key : arguments.subspan(1)) {
    spend(4 * members.size());
    std::erase_if(members, [&](const VariantMember& item) { return item.key == key.as_text(); });
  }
  return make_object(std::move(members));
}

/// (object, key, value, whether the key may be there already)
Value insert_member(Arguments arguments, const CallContext& context) {
  if (arguments[0].is_null() || arguments[1].is_null()) return arguments[0];
  const bool replaces = arguments.size() > 3 && arguments[3].is_true();
  if (!replaces && !variant_member(arguments[0], arguments[1].as_text()).is_null()) {
    throw_bad_value("the object already has the key " + quoted_excerpt(arguments[1].as_text()));
  }
  std::vector<VariantMember> members = delete_members(arguments.first(2), context).as_variant().members;
  if (!arguments[2].is_null()) members.push_back({std::string(arguments[1].as_text()), arguments[2]});
  return make_object(std::move(members));
}

constexpr Function variant_table[] = {
    define({Fn::ParseJson, "parse_json"}, "t", gives_variant, parse, MayFail | MayBeNull | Converts)
        .called(snowflake | bigquery | databricks)
        .called(trino | redshift, "json_parse"),
    define({Fn::TryParseJson, "try_parse_json"}, "t", gives_variant, try_parse, MayBeNull | Converts)
        .called(snowflake | databricks),
    define({Fn::ToJson, "to_json"}, "v", gives_text, write_json, Converts).called(snowflake),
    define("to_variant", "a", gives_variant, wrap, Converts)
        .called(snowflake)
        .called(postgres, "to_jsonb")
        .written(databricks, "CAST({0} AS VARIANT)")
        .written(duckdb, "TO_JSON({0})"),
    define({Fn::Path, "path"}, "vt", item_type, member, MayBeNull).called(all),
    define({Fn::GetPath, "get_path"}, "vt", gives_variant, follow_path, MayBeNull).called(snowflake),
    define({Fn::Subscript, "subscript"}, "va", item_type, subscript, MayBeNull | MayFail)
        .called(all)
        .called(snowflake, "get"),
    define({Fn::Arrow, "->"}, "va", gives_variant, arrow, MayBeNull).called(postgres | duckdb),
    define({Fn::ArrowText, "->>"}, "va", gives_text, found_as_text<arrow>, MayBeNull).called(postgres | duckdb),
    define({Fn::JsonExtract, "json_extract"}, "at", gives_variant, follow_path, MayBeNull | ReadsJson)
        .called(duckdb | trino)
        .called(all, "json path"),
    define({Fn::JsonText, "json_text"}, "at", gives_text, found_as_text<follow_path>, MayBeNull | ReadsJson)
        .called(duckdb, "json_extract_string")
        .called(databricks, "get_json_object")
        .called(snowflake, "json_extract_path_text")
        .called(all, "json text"),
    define({Fn::JsonValue, "json_value"}, "at", gives_text, found_as_text<scalar_at_path>, MayBeNull | ReadsJson)
        .called(bigquery | tsql | oracle)
        .called(bigquery | trino, "json_extract_scalar"),
    define("is_null_value", "v", gives_boolean, is_shaped<VariantShape::Null>).called(snowflake),
    define("is_array", "v", gives_boolean, is_shaped<VariantShape::Array>).called(snowflake | redshift),
    define("is_object", "v", gives_boolean, is_shaped<VariantShape::Object>).called(snowflake | redshift),
    define("strip_null_value", "v", gives_variant, strip_null, MayBeNull).called(snowflake),
    define("typeof", "v", gives_text, type_name).called(snowflake),
    define({Fn::Array, "array"}, "|a*", gives_array, construct_array, TakesNulls)
        .called(all)
        .called(snowflake, "array_construct")
        .called(duckdb, "list_value"),
    define("object", "|a*", gives_object, construct_object<false>, TakesNulls)
        .called(all)
        .called(snowflake, "object_construct"),
    define("object_keeping_nulls", "|a*", gives_variant, construct_object<true>, TakesNulls)
        .called(snowflake, "object_construct_keep_null")
        .called(postgres, "jsonb_build_object"),
    run_only("json_object", "|a*", gives_variant, construct_object<true>, TakesNulls).called(duckdb),
    define("array_size", "v", gives_count, array_size, MayBeNull)
        .called(snowflake | databricks)
        .called(bigquery | duckdb, "array_length", 1)
        .called(trino | postgres, "cardinality")
        .called(postgres, "jsonb_array_length"),
    define("array_contains", "vv", gives_boolean, array_contains, TakesNulls | MayBeNull).called(snowflake),
    define("array_to_string", "vt", gives_text, join_array<false>, MayFail).called(snowflake),
    define("array_join", "vt", gives_text, join_array<true>)
        .called(postgres | bigquery, "array_to_string")
        .called(trino | databricks),
    define("to_array", "a", gives_array, to_array, MayBeNull | Converts).called(snowflake),
    define("array_cat", "vv*", gives_array, concatenate_arrays, MayFail)
        .called(snowflake)
        .called(bigquery, "array_concat"),
    define("array_append", "va", gives_array, append_to_array, MayFail | TakesNulls).called(snowflake | databricks),
    define("object_insert", "vtv|b", gives_object, insert_member, MayFail | TakesNulls).called(snowflake),
    define("object_delete", "vt*", gives_object, delete_members, MayFail).called(snowflake),
    define("offset", "i", gives_integer, array_index<0, false>).called(bigquery),
    define("ordinal", "i", gives_integer, array_index<1, false>).called(bigquery),
    define("safe_offset", "i", gives_variant, array_index<0, true>).called(bigquery),
    define("safe_ordinal", "i", gives_variant, array_index<1, true>).called(bigquery),
    define("object_keys", "v", gives_array, object_keys, MayFail).called(snowflake),
};

}  // namespace

Value document_of(const Value& value) {
  return value.kind() == TypeKind::Text ? parse_json(value.as_text()).value_or(Value()) : to_variant(value);
}

std::span<const Function> variant_functions() { return variant_table; }

}  // namespace mergelint::functions
