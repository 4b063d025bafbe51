// The ways to read JSON that only some engines have, and what their table functions take for an array.

#include <algorithm>

#include "dialect/json_syntax.hpp"
#include "text/split.hpp"
#include "value/budget.hpp"
#include "value/cast.hpp"
#include "value/datetime/datetime_text.hpp"
#include "value/errors.hpp"
#include "value/functions/families.hpp"
#include "value/variant.hpp"

namespace mergelint::functions {
namespace {

/// A container's keys are in our order, and without the blanks of the text that it came from.
Value text_of(const Value& item, const CallContext& context) {
  if (is_container(item) && json_syntax(context.dialect).paths == JsonSyntax::Paths::Arguments)
    return Value::text(to_json(item));
  return cast(unwrap(item), {TypeKind::Text}, context.dialect);
}

/// A key that is a number also counts as a position.
Value step(const Value& from, std::string_view key) {
  if (!has_shape(from, VariantShape::Array)) return variant_member(from, key);
  if (key.starts_with('-')) throw_unmodelled("a negative index");
  TextCursor cursor(key);
  const std::optional<int64_t> index = cursor.take_number(9);
  return index && cursor.done() ? variant_element(from, *index) : Value();
}

Value at_keys(Arguments arguments, const CallContext& /*context*/) {
  Value item = document_of(arguments[0]);
  for (const Value& key : arguments.subspan(1)) {
    if (key.kind() == TypeKind::Boolean) throw_unmodelled("a flag after the keys of a path");
    item = step(item, to_text(key));
  }
  return item;
}

/// The path is an array of texts, or is written like one: '{a,0}'.
Value at_key_list(Arguments arguments, const CallContext& /*context*/) {
  Value item = document_of(arguments[0]);
  if (has_shape(arguments[1], VariantShape::Array)) {
    spend(size_of(arguments[1]));
    for (const Value& key : arguments[1].as_variant().elements) item = key.is_null() ? key : step(item, to_text(key));
    return item;
  }
  const std::string list = to_text(arguments[1]);
  if (!list.starts_with('{') || !list.ends_with('}') || list.find_first_of("\"\\{", 1) != std::string::npos) {
    throw_unmodelled("the path", list);
  }
  for (const std::string_view key : split(list, "{,}")) item = step(item, trim(key));
  return item;
}

template <Function::Body Find>
Value as_text(Arguments arguments, const CallContext& context) {
  return text_of(Find(arguments, context), context);
}

/// Text gives text, and so does an engine that has no JSON type.
Type query_type(const CallTypes& call) {
  const bool is_text = call.arguments[0].kind == TypeKind::Text || json_syntax(call.dialect).parse.empty();
  return {is_text ? TypeKind::Text : TypeKind::Variant};
}

Value query(Arguments arguments, const CallContext& context) {
  Value item = variant_path(document_of(arguments[0]), text_or(arguments, 1, "$"));
  const JsonSyntax& syntax = json_syntax(context.dialect);
  if (arguments[0].kind() != TypeKind::Text && !syntax.parse.empty()) return item;
  const bool is_absent = syntax.item_skips_scalars ? !is_container(item) : unwrap(item).is_null();
  return is_absent ? Value() : Value::text(to_json(item));
}

Value serialize(Arguments arguments, const CallContext& context) {
  const auto is_typed = [](const VariantMember& member) { return member.value.kind() != TypeKind::Variant; };
  if (arguments[0].kind() != TypeKind::Variant || std::ranges::any_of(arguments[0].as_variant().members, is_typed)) {
    throw_unmodelled("writing as JSON the value", to_text(arguments[0]));
  }
  // Trino writes such a number as a float.
  const Value scalar = unwrap(arguments[0]);
  const bool has_fraction =
      scalar.kind() == TypeKind::Float || (scalar.kind() == TypeKind::Decimal && scalar.as_decimal().scale > 0);
  if (!has_fraction || json_syntax(context.dialect).stores_json) return Value::text(to_json(arguments[0]));
  const std::string digits = to_text(Value::floating(scalar.as_double()));
  return Value::text(digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits);
}

Value serialize_with_null(Arguments arguments, const CallContext& context) {
  return arguments[0].is_null() ? Value::text("null") : serialize(arguments, context);
}

Value array_or_null(Arguments arguments, const CallContext& /*context*/) {
  return has_shape(arguments[0], VariantShape::Array) ? arguments[0] : Value();
}

Value array_or_error(Arguments arguments, const CallContext& /*context*/) {
  if (!has_shape(arguments[0], VariantShape::Array))
    throw_bad_value(quoted_excerpt(to_json(arguments[0])) + " is no array");
  return arguments[0];
}

Value array_or_members(Arguments arguments, const CallContext& context) {
  if (has_shape(arguments[0], VariantShape::Object)) throw_unmodelled("a row for each member of an object");
  return array_or_null(arguments, context);
}

Value array_or_itself(Arguments arguments, const CallContext& /*context*/) {
  return has_shape(arguments[0], VariantShape::Array) ? arguments[0] : make_array({arguments[0]});
}

Value element_text(Arguments arguments, const CallContext& context) {
  return is_container(arguments[0]) ? Value::text(to_json(arguments[0])) : text_of(arguments[0], context);
}

/// As OPENJSON numbers them.
int kind_number(const Value& json) {
  if (is_container(json)) return has_shape(json, VariantShape::Array) ? 4 : 5;
  const TypeKind kind = unwrap(json).kind();
  if (kind == TypeKind::Unknown || kind == TypeKind::Text) return kind == TypeKind::Text ? 1 : 0;
  return kind == TypeKind::Boolean ? 3 : 2;
}

Value element_kind(Arguments arguments, const CallContext& /*context*/) {
  return Value::integer(kind_number(arguments[0]));
}

Value json_kind(Arguments arguments, const CallContext& /*context*/) {
  constexpr std::string_view names[] = {"null", "string", "number", "boolean", "array", "object"};
  return Value::text(names[kind_number(arguments[0])]);
}

/// DuckDB's names.
Value json_type(Arguments arguments, const CallContext& /*context*/) {
  constexpr std::string_view names[] = {"NULL", "VARCHAR", "DOUBLE", "BOOLEAN", "ARRAY", "OBJECT"};
  const Value scalar = unwrap(arguments[0]);
  if (scalar.kind() == TypeKind::Integer) return Value::text(scalar.as_integer() < 0 ? "BIGINT" : "UBIGINT");
  return Value::text(names[kind_number(arguments[0])]);
}

Value utc_timestamp(Arguments arguments, const CallContext& /*context*/) {
  const std::optional<WrittenTimestamp> written = parse_timestamp(arguments[0].as_text());
  if (!written) throw_bad_value(quoted_excerpt(arguments[0].as_text()) + " is no ISO 8601 time");
  return Value::timestamp(written->zone.value_or(TimeZone()).instant_of(written->wall_clock), TimeZone::fixed(0));
}

constexpr Function json_read_table[] = {
    define({Fn::JsonAtKeys, "json_at_keys"}, "aa*", gives_variant, at_keys, MayBeNull | ReadsJson)
        .called(postgres, "jsonb_extract_path,json_extract_path"),
    define({Fn::JsonTextAtKeys, "json_text_at_keys"}, "aa*", gives_text, as_text<at_keys>,
           MayBeNull | MayFail | ReadsJson)
        .called(postgres, "jsonb_extract_path_text,json_extract_path_text")
        .called(redshift, "json_extract_path_text,json_extract_array_element_text"),
    define({Fn::JsonAtKeyList, "json_at_key_list"}, "va", gives_variant, at_key_list, MayBeNull | ReadsJson)
        .called(postgres, "#>"),
    define({Fn::JsonTextAtKeyList, "json_text_at_key_list"}, "va", gives_text, as_text<at_key_list>,
           MayBeNull | ReadsJson)
        .called(postgres, "#>>"),
    define({Fn::JsonQuery, "json_query"}, "a|t", query_type, query, MayBeNull | MayFail | ReadsJson)
        .called(bigquery | tsql | oracle)
        .called(bigquery, "json_extract"),
    define({Fn::JsonSerialize, "json_serialize"}, "a", gives_text, serialize, ReadsJson)
        .called(redshift)
        .called(trino, "json_format")
        .called(databricks, "to_json", 1),
    define({Fn::JsonSerializeNulls, "json_serialize_nulls"}, "a", gives_text, serialize_with_null,
           TakesNulls | ReadsJson)
        .called(bigquery, "to_json_string", 1),
    define({Fn::JsonArrayOrNull, "json_array_or_null"}, "v", gives_array, array_or_null, MayBeNull | ReadsJson)
        .called(all, "json array or null"),
    define("json_array_or_error", "v", gives_array, array_or_error, MayFail | ReadsJson)
        .called(all, "json array or error"),
    define({Fn::JsonArrayOrMembers, "json_array_or_members"}, "v", gives_array, array_or_members, MayBeNull | ReadsJson)
        .called(all, "json array or members"),
    define({Fn::JsonArrayOrItself, "json_array_or_itself"}, "v", gives_array, array_or_itself, ReadsJson)
        .called(all, "json array or itself"),
    define({Fn::JsonElementText, "json_element_text"}, "v", gives_text, element_text, MayBeNull | ReadsJson)
        .called(all, "json element text"),
    define("json_element_kind", "v", gives_integer, element_kind, ReadsJson).called(all, "json element kind"),
    define({Fn::JsonKind, "json_kind"}, "v", gives_text, json_kind, ReadsJson)
        .called(postgres, "jsonb_typeof,json_typeof"),
    define({Fn::JsonType, "json_type"}, "v", gives_text, json_type, ReadsJson).called(duckdb),
    define({Fn::UtcTimestamp, "utc_timestamp"}, "t", gives_zoned_timestamp, utc_timestamp, MayFail)
        .called(oracle, "to_utc_timestamp_tz"),
};

}  // namespace

std::span<const Function> json_read_functions() { return json_read_table; }

}  // namespace mergelint::functions
