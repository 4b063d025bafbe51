#include "value/variant.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "text/error.hpp"
#include "value/budget.hpp"
#include "value/errors.hpp"
#include "value/text_cursor.hpp"

namespace mergelint {
namespace {

Value container(VariantNode node) {
  size_t size = sizeof(Value);
  const auto contain = [&](const Value& item) {
    if (item.kind() == TypeKind::Variant) node.depth = std::max(node.depth, item.as_variant().depth);
    size += size_of(item);
  };
  for (const Value& element : node.elements) contain(element);
  for (const VariantMember& member : node.members) {
    contain(member.value);
    size += member.key.size();
  }
  check_nesting(static_cast<size_t>(++node.depth));
  check_container_size(size);
  node.size = static_cast<uint32_t>(size);
  spend(8 * node.elements.size() + 32 * node.members.size());
  return Value::variant(std::move(node));
}

std::optional<std::string_view> take_quoted(TextCursor& cursor) {
  for (const std::string_view quote : {"\"", "'"}) {
    if (!cursor.take(quote)) continue;
    const std::string_view key = cursor.take_while([&](char c) { return c != quote[0] && c != '\\'; });
    return cursor.take(quote) ? std::optional(key) : std::nullopt;
  }
  return std::nullopt;
}

/// Nullopt if the step is not a plain key or index.
std::optional<JsonStep> take_step(TextCursor& cursor) {
  if (cursor.take("[")) {
    const std::optional<int64_t> index = cursor.take_number(9);
    const std::optional<std::string_view> key = index ? std::nullopt : take_quoted(cursor);
    if ((!index && !key) || !cursor.take("]")) return std::nullopt;
    return index ? JsonStep(*index) : JsonStep(std::string(*key));
  }
  if (!cursor.take(".")) cursor.take(":");
  const bool is_quoted = cursor.rest().find_first_of("\"'") == 0;
  const std::optional<std::string_view> key = is_quoted ? take_quoted(cursor) : cursor.take_while([](char c) {
    return std::string_view(".[]:*?(@# ").find(c) == std::string_view::npos;
  });
  return key && (is_quoted || !key->empty()) ? std::optional(JsonStep(std::string(*key))) : std::nullopt;
}

std::string member_path(const std::string& parent, const std::string& key) {
  const bool is_plain = !key.empty() && !is_digit(key[0]) &&
                        std::ranges::all_of(key, [](char c) { return is_letter(c) || is_digit(c) || c == '_'; });
  if (!is_plain) return fmt::format("{}['{}']", parent, key);
  return parent.empty() ? key : fmt::format("{}.{}", parent, key);
}

void flatten_into(Counted<FlattenedRow>& rows, const Value& input, const std::string& path,
                  const FlattenOptions& options) {
  if (input.kind() != TypeKind::Variant) return;
  const auto emit = [&](Value key, Value index, const Value& item, const std::string& item_path) {
    spend(64 + item_path.size());
    rows.push_back({std::move(key), Value::text(item_path), std::move(index), item, input});
    if (options.recursive) flatten_into(rows, item, item_path, options);
  };
  const VariantNode& node = input.as_variant();
  for (int64_t index = 0; options.arrays && index < std::ssize(node.elements); ++index) {
    const Value& element = node.elements[static_cast<size_t>(index)];
    if (!element.is_null()) emit({}, Value::integer(index), element, fmt::format("{}[{}]", path, index));
  }
  if (!options.objects) return;
  for (const VariantMember& member : node.members) {
    emit(Value::text(member.key), {}, member.value, member_path(path, member.key));
  }
}

}  // namespace

void check_nesting(size_t depth) {
  constexpr size_t limit = 256;
  if (depth > limit) throw SqlError(ErrorCode::Limit, fmt::format("a value is nested more than {} deep", limit));
}

void check_container_size(size_t bytes) {
  if (bytes > size_t{64} << 20U) throw SqlError(ErrorCode::Limit, "an array or object would be larger than 64 MB");
}

size_t size_of(const Value& value) {
  if (value.kind() == TypeKind::Text || value.kind() == TypeKind::Binary) return sizeof(Value) + value.as_text().size();
  if (value.kind() != TypeKind::Variant) return sizeof(Value);
  const VariantNode& node = value.as_variant();
  return node.size > 0 ? node.size : size_of(node.scalar);
}

Value json_null() { return Value::variant({}); }

Value to_variant(const Value& value) {
  if (value.is_null() || value.kind() == TypeKind::Variant) return value;
  return Value::variant({.shape = VariantShape::Scalar, .scalar = value});
}

Value make_array(std::vector<Value> elements) {
  return container({.shape = VariantShape::Array, .elements = std::move(elements)});
}

Value make_object(std::vector<VariantMember> members) {
  if (std::ranges::adjacent_find(members, std::greater_equal<>(), &VariantMember::key) != members.end()) {
    // Backwards, so that the last of equal keys is the one that stays.
    std::ranges::reverse(members);
    std::ranges::stable_sort(members, {}, &VariantMember::key);
    members.erase(std::ranges::unique(members, {}, &VariantMember::key).begin(), members.end());
  }
  return container({.shape = VariantShape::Object, .members = std::move(members)});
}

bool has_shape(const Value& value, VariantShape shape) {
  return value.kind() == TypeKind::Variant && value.as_variant().shape == shape;
}

bool is_container(const Value& value) {
  return has_shape(value, VariantShape::Array) || has_shape(value, VariantShape::Object);
}

Value unwrap(const Value& value) {
  const bool is_leaf = has_shape(value, VariantShape::Scalar) || has_shape(value, VariantShape::Null);
  return is_leaf ? value.as_variant().scalar : value;
}

Value variant_member(const Value& object, std::string_view key) {
  if (object.kind() != TypeKind::Variant) return {};
  const std::vector<VariantMember>& members = object.as_variant().members;
  const auto found = std::ranges::lower_bound(members, key, std::less<>(), &VariantMember::key);
  return found != members.end() && found->key == key ? found->value : Value();
}

Value variant_element(const Value& array, int64_t index_from_zero) {
  if (array.kind() != TypeKind::Variant) return {};
  const std::vector<Value>& elements = array.as_variant().elements;
  if (index_from_zero < 0 || index_from_zero >= std::ssize(elements)) return {};
  return elements[static_cast<size_t>(index_from_zero)];
}

std::optional<JsonPath> parse_json_path(std::string_view text) {
  TextCursor cursor(text);
  if (text == "$" || text.starts_with("$.") || text.starts_with("$[")) cursor.take("$");
  JsonPath path;
  while (!cursor.done()) {
    std::optional<JsonStep> step = take_step(cursor);
    if (!step) return std::nullopt;
    path.push_back(*std::move(step));
  }
  return path;
}

Value variant_path(const Value& root, std::string_view path) {
  const std::optional<JsonPath> steps = parse_json_path(path);
  if (!steps) throw_unmodelled("the path", path);
  Value current = root;
  for (const JsonStep& step : *steps) {
    const auto* key = std::get_if<std::string>(&step);
    current = key != nullptr ? variant_member(current, *key) : variant_element(current, std::get<int64_t>(step));
  }
  return current;
}

Counted<FlattenedRow> flatten(const Value& input, const FlattenOptions& options) {
  Counted<FlattenedRow> rows;
  flatten_into(rows, variant_path(input, options.path), options.path, options);
  return rows;
}

}  // namespace mergelint
