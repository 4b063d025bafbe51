// Tests of what JSON holds, and changes to it.

#include <algorithm>

#include "text/ascii.hpp"
#include "text/ranges.hpp"
#include "value/budget.hpp"
#include "value/cast.hpp"
#include "value/errors.hpp"
#include "value/functions/families.hpp"
#include "value/variant.hpp"

namespace mergelint::functions {
namespace {

using enum VariantShape;

bool holds_json(const Value& whole, const Value& part) {
  spend(16);
  if (!is_container(part) || whole.is_null() || whole.as_variant().shape != part.as_variant().shape)
    return whole == part;
  const auto has_member = [&](const VariantMember& member) {
    return holds_json(variant_member(whole, member.key), member.value);
  };
  const auto has_element = [&](const Value& element) {
    return std::ranges::any_of(whole.as_variant().elements,
                               [&](const Value& each) { return holds_json(each, element); });
  };
  return std::ranges::all_of(part.as_variant().members, has_member) &&
         std::ranges::all_of(part.as_variant().elements, has_element);
}

/// At the top, an array also holds a bare scalar.
template <size_t Whole>
Value json_holds(Arguments arguments, const CallContext& /*context*/) {
  const Value& part = arguments[1 - Whole];
  const bool is_bare = has_shape(arguments[Whole], Array) && !is_container(part);
  return Value::boolean(holds_json(arguments[Whole], is_bare ? make_array({part}) : part));
}

Value has_key(Arguments arguments, const CallContext& context) {
  if (has_shape(arguments[0], Object))
    return Value::boolean(!variant_member(arguments[0], arguments[1].as_text()).is_null());
  return json_holds<0>(std::array{arguments[0], to_variant(arguments[1])}, context);
}

std::vector<Value> keys_in(const Value& list, const CallContext& context) {
  const Value array = cast(list, {.kind = TypeKind::Variant, .name = "array"}, context.dialect);
  if (!has_shape(array, Array)) throw_unmodelled("the keys", to_text(list));
  return transformed(array.as_variant().elements, [](const Value& key) { return Value::text(to_text(unwrap(key))); });
}

template <bool Sought>
Value has_keys(Arguments arguments, const CallContext& context) {
  return Value::boolean(Sought == std::ranges::any_of(keys_in(arguments[1], context), [&](const Value& key) {
                          return has_key(std::array{arguments[0], key}, context).is_true() == Sought;
                        }));
}

Value json_concat(Arguments arguments, const CallContext& /*context*/) {
  const bool are_objects = has_shape(arguments[0], Object) && has_shape(arguments[1], Object);
  VariantNode joined;
  for (const Value& each : arguments) {
    std::ranges::copy(each.as_variant().members, std::back_inserter(joined.members));
    std::ranges::copy(has_shape(each, Array) ? each.as_variant().elements : std::vector{each},
                      std::back_inserter(joined.elements));
  }
  return are_objects ? make_object(std::move(joined.members)) : make_array(std::move(joined.elements));
}

Value json_without(Arguments arguments, const CallContext& /*context*/) {
  if (arguments[1].kind() != TypeKind::Text) throw_unmodelled("deleting from JSON by", to_text(arguments[1]));
  if (!is_container(arguments[0])) throw_bad_value("nothing can be deleted from a scalar");
  VariantNode left = arguments[0].as_variant();
  std::erase(left.elements, to_variant(arguments[1]));
  std::erase_if(left.members, [&](const VariantMember& member) { return member.key == arguments[1].as_text(); });
  return left.shape == Object ? make_object(std::move(left.members)) : make_array(std::move(left.elements));
}

Value json_without_nulls(Arguments arguments, const CallContext& context) {
  if (!is_container(arguments[0])) return arguments[0];
  VariantNode left = arguments[0].as_variant();
  std::erase_if(left.members, [](const VariantMember& member) { return has_shape(member.value, Null); });
  for (VariantMember& member : left.members) member.value = json_without_nulls({&member.value, 1}, context);
  for (Value& element : left.elements) element = json_without_nulls({&element, 1}, context);
  return left.shape == Object ? make_object(std::move(left.members)) : make_array(std::move(left.elements));
}

Value set_at(const Value& json, Arguments path, const Value& value, bool creates) {
  if (path.empty()) return value;
  if (has_shape(json, Array)) throw_unmodelled("setting an element of a JSON array");
  const Value old = variant_member(json, path[0].as_text());
  if (!has_shape(json, Object) || (old.is_null() && (!creates || path.size() > 1))) return json;
  std::vector<VariantMember> members = json.as_variant().members;
  members.push_back({std::string(path[0].as_text()), set_at(old, path.subspan(1), value, creates)});
  return make_object(std::move(members));
}

Value json_set(Arguments arguments, const CallContext& context) {
  if (!is_container(arguments[0])) throw_bad_value("a scalar has no path");
  const std::vector<Value> path = keys_in(arguments[1], context);
  return path.empty() ? arguments[0]
                      : set_at(arguments[0], path, arguments[2], arguments.size() < 4 || arguments[3].is_true());
}

/// By RFC 7396, but what is no object is replaced by the patch as it is.
Value json_patched(Arguments arguments, const CallContext& context) {
  if (!has_shape(arguments[0], Object) || !has_shape(arguments[1], Object)) return arguments[1];
  std::vector<VariantMember> members = arguments[0].as_variant().members;
  for (const auto& [key, value] : arguments[1].as_variant().members) {
    const Value old = variant_member(arguments[0], key);
    std::erase_if(members, [name = key](const VariantMember& member) { return member.key == name; });
    if (!has_shape(value, Null))
      members.push_back({key, json_patched(std::array{old.is_null() ? make_object({}) : old, value}, context)});
  }
  return make_object(std::move(members));
}

/// The document, or its part at a key or a path.
Value json_part(Arguments arguments, const CallContext& context) {
  if (text_or(arguments, 1, "").starts_with('/')) throw_unmodelled("the JSON pointer", arguments[1].as_text());
  return arguments.size() == 1 ? arguments[0] : function_of(Fn::Arrow).body(arguments, context);
}

Value json_exists(Arguments arguments, const CallContext& context) {
  return Value::boolean(!json_part(arguments, context).is_null());
}

Value json_length(Arguments arguments, const CallContext& context) {
  const Value part = json_part(arguments, context);
  return part.is_null() ? part : Value::integer(std::ssize(part.as_variant().elements));
}

template <bool Fails>
Value json_keys(Arguments arguments, const CallContext& context) {
  const Value part = json_part(arguments, context);
  if (part.is_null()) return {};
  if (Fails && !has_shape(part, Object)) throw_bad_value("only an object has keys");
  std::vector<Value> keys =
      transformed(part.as_variant().members, [](const VariantMember& each) { return Value::text(each.key); });
  std::ranges::stable_sort(keys, {}, [](const Value& key) { return Fails ? key.as_text().size() : 0; });
  return make_array(std::move(keys));
}

Value json_type_at(Arguments arguments, const CallContext& context) {
  return function_of(Fn::JsonType).evaluate(std::array{json_part(arguments, context)}, context);
}

Value json_array_of(Arguments arguments, const CallContext& /*context*/) {
  return make_array(
      transformed(arguments, [](const Value& each) { return each.is_null() ? json_null() : to_variant(each); }));
}

Value without_path(const Value& json, Arguments path, const CallContext& context) {
  if (path.empty()) return json;
  if (has_shape(json, Array)) throw_unmodelled("deleting from a JSON array by a path");
  const Value inner = variant_member(json, path[0].as_text());
  if (inner.is_null()) return json;
  if (path.size() == 1) return json_without(std::array{json, path[0]}, context);
  return set_at(json, path.first(1), without_path(inner, path.subspan(1), context), false);
}

Value json_without_path(Arguments arguments, const CallContext& context) {
  if (!is_container(arguments[0])) throw_bad_value("a scalar has no path");
  return without_path(arguments[0], keys_in(arguments[1], context), context);
}

Value json_valid(Arguments arguments, const CallContext& /*context*/) {
  const bool is_valid = !document_of(arguments[0]).is_null();
  const std::string text = is_valid ? "" : to_lower(to_text(arguments[0]));
  if (text.find("nan") != std::string::npos || text.find("inf") != std::string::npos)
    throw_unmodelled("JSON that may hold NaN or an infinity");
  return Value::boolean(is_valid);
}

// The binder adds "of json" to a name where an argument is JSON.
constexpr Function json_edit_table[] = {
    run_only("json holds", "vv", gives_boolean, json_holds<0>).called(postgres, "@> of json"),
    run_only("json is within", "vv", gives_boolean, json_holds<1>).called(postgres, "<@ of json"),
    run_only("json has key", "vt", gives_boolean, has_key).called(postgres, "?,jsonb_exists"),
    run_only("json has any key", "va", gives_boolean, has_keys<true>).called(postgres, "?|"),
    run_only("json has all keys", "va", gives_boolean, has_keys<false>).called(postgres, "?&"),
    run_only("json concat", "vv", gives_variant, json_concat).called(postgres, "|| of json"),
    run_only("json without", "va", gives_variant, json_without).called(postgres, "- of json"),
    run_only("jsonb_strip_nulls", "v", gives_variant, json_without_nulls).called(postgres),
    run_only("jsonb_set", "vav|b", gives_variant, json_set).called(postgres),
    run_only("json patched", "vv", gives_variant, json_patched, TakesNulls).called(duckdb, "json_merge_patch"),
    run_only("json_exists", "vt", gives_boolean, json_exists).called(duckdb),
    run_only("json_array_length", "v|t", gives_count, json_length, MayBeNull).called(duckdb),
    run_only("json without path", "va", gives_variant, json_without_path).called(postgres, "#-"),
    run_only("json_keys", "v|t", gives_array, json_keys<false>, MayBeNull).called(duckdb),
    run_only("array of jsonb_object_keys", "v", gives_array, json_keys<true>).called(postgres),
    run_only("json type at", "vt", gives_text, json_type_at, MayBeNull).called(duckdb, "json_type", 2),
    run_only("json array of", "|a*", gives_variant, json_array_of, TakesNulls)
        .called(postgres, "jsonb_build_array")
        .called(duckdb, "json_array"),
    run_only("json_valid", "a", gives_boolean, json_valid).called(duckdb),
};

}  // namespace

std::span<const Function> json_edit_functions() { return json_edit_table; }

}  // namespace mergelint::functions
