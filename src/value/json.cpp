// Variants from and to JSON text.

#include <nlohmann/json.hpp>

#include "value/decimal.hpp"
#include "value/variant.hpp"

namespace mergelint {
namespace {

using Json = nlohmann::json;

/// Builds values from the parser's events, which carry each number's own digits.
class VariantBuilder final : public nlohmann::json_sax<Json> {
 public:
  Value result;

  bool null() override { return add(json_null()); }
  bool boolean(bool truth) override { return add(Value::boolean(truth)); }
  bool number_integer(int64_t number) override { return add(Value::integer(number)); }
  bool number_unsigned(uint64_t number) override { return add(exact_value({number, 0})); }
  bool number_float(double nearest, const std::string& digits) override {
    const bool has_exponent = digits.find_first_of("eE") != std::string::npos;
    const std::optional<Decimal> exact = has_exponent ? std::nullopt : parse_decimal(digits);
    return add(exact ? exact_value(*exact) : Value::floating(nearest));
  }
  bool string(std::string& text) override { return add(Value::text(text)); }
  bool binary(Json::binary_t& /*bytes*/) override { return false; }
  bool start_object(size_t /*size*/) override { return open(VariantShape::Object); }
  bool start_array(size_t /*size*/) override { return open(VariantShape::Array); }
  bool key(std::string& name) override {
    open_.back().members.push_back({std::move(name), {}});
    return true;
  }
  bool end_object() override { return add(make_object(close().members)); }
  bool end_array() override { return add(make_array(close().elements)); }
  bool parse_error(size_t /*offset*/, const std::string& /*token*/, const Json::exception& /*error*/) override {
    return false;
  }

 private:
  bool open(VariantShape shape) {
    check_nesting(open_.size() + 1);
    open_.push_back({.shape = shape});
    return true;
  }

  VariantNode close() {
    VariantNode node = std::move(open_.back());
    open_.pop_back();
    return node;
  }

  bool add(const Value& item) {
    if (open_.empty()) {
      result = to_variant(item);
    } else if (open_.back().shape == VariantShape::Array) {
      check_container_size(open_.back().elements.size() * sizeof(Value));
      open_.back().elements.push_back(to_variant(item));
    } else {
      open_.back().members.back().value = to_variant(item);
    }
    return true;
  }

  std::vector<VariantNode> open_;
};

std::string json_string(const std::string& text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

void append_json(std::string& json, const Value& item) {
  const Value value = unwrap(item);
  if (value.is_null()) {
    json += "null";
  } else if (value.kind() != TypeKind::Variant) {
    const bool is_bare = value.kind() == TypeKind::Boolean || is_numeric(value.kind());
    json += is_bare ? to_text(value) : json_string(to_text(value));
  } else {
    const VariantNode& node = value.as_variant();
    json += node.shape == VariantShape::Array ? '[' : '{';
    for (const Value& element : node.elements) {
      append_json(json, element);
      json += ',';
    }
    for (const VariantMember& member : node.members) {
      json += json_string(member.key);
      json += ':';
      append_json(json, member.value);
      json += ',';
    }
    if (json.back() == ',') json.pop_back();
    json += node.shape == VariantShape::Array ? ']' : '}';
  }
}

}  // namespace

std::optional<Value> parse_json(std::string_view text) {
  spend(128 + 8 * text.size());
  VariantBuilder builder;
  if (!Json::sax_parse(text.begin(), text.end(), &builder)) return std::nullopt;
  return std::move(builder.result);
}

std::string to_json(const Value& value) {
  spend(4 * size_of(value));
  std::string json;
  append_json(json, value);
  return json;
}

}  // namespace mergelint
