#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "value/budget.hpp"
#include "value/value.hpp"

namespace mergelint {

enum class VariantShape { Scalar, Object, Array, Null };

struct VariantMember {
  std::string key;
  Value value;
};

/// What a Variant value holds. The items of JSON are Variants themselves, or NULL for a missing array element; those
/// of an engine's typed arrays and structs are plain values.
struct VariantNode {
  VariantShape shape = VariantShape::Null;
  Value scalar;
  std::vector<Value> elements;
  /// Sorted by key, with no key twice.
  std::vector<VariantMember> members;
  int depth = 0;
  /// Of a container: its size_of().
  uint32_t size = 0;
};

/// The JSON null, which is not SQL's NULL.
Value json_null();
/// Wraps a scalar. NULL and Variants come back unchanged.
Value to_variant(const Value& value);
/// Throws SqlError(Limit) past 256, so that recursion over a value is bounded.
void check_nesting(size_t depth);
/// The same for an array or object of more than 64 MB.
void check_container_size(size_t bytes);
/// About the bytes of a value that shares nothing. An array may hold another many times, and be far larger than the
/// memory that it takes.
size_t size_of(const Value& value);
/// Both check the nesting and the size. Of two members with one key, the later stays.
Value make_array(std::vector<Value> elements);
Value make_object(std::vector<VariantMember> members);

bool has_shape(const Value& value, VariantShape shape);
/// An array or an object.
bool is_container(const Value& value);
/// The scalar inside a Variant, and NULL for the JSON null. Anything else comes back unchanged.
Value unwrap(const Value& value);

/// These give NULL where there is no such item, or the value is no such container.
Value variant_member(const Value& object, std::string_view key);
Value variant_element(const Value& array, int64_t index_from_zero);

/// A member's key, or an element's position from 0.
using JsonStep = std::variant<std::string, int64_t>;
using JsonPath = std::vector<JsonStep>;
/// Reads `a.b[0]."c d"`, with or without a leading `$`. Nullopt if it has wildcards or filters.
std::optional<JsonPath> parse_json_path(std::string_view text);
/// Follows such a path. Throws SqlError(Unsupported) for any other.
Value variant_path(const Value& root, std::string_view path);

/// Nullopt if the text is not JSON.
std::optional<Value> parse_json(std::string_view text);
/// Compact, with keys in order.
std::string to_json(const Value& value);

struct FlattenOptions {
  std::string path;
  bool recursive = false;
  bool objects = true;
  bool arrays = true;
};

/// The columns of Snowflake's FLATTEN, but for SEQ.
struct FlattenedRow {
  Value key;
  Value path;
  Value index;
  Value value;
  Value container;
};

/// No rows for NULL, a scalar or an empty container: OUTER is the caller's. UNNEST reads VariantNode::elements.
Counted<FlattenedRow> flatten(const Value& input, const FlattenOptions& options);

}  // namespace mergelint
