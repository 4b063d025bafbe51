#include "syntax/jinja/value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "syntax/scan/placeholder.hpp"
#include "text/ascii.hpp"

namespace mergelint::syntax::jinja {
namespace {

constexpr size_t heaviest_value = size_t{1} << 20U;
constexpr int deepest_value = 32;
constexpr size_t longest_description = 160;

Value container(Value::Kind kind, std::vector<Value> items) {
  Value value{.kind = kind};
  for (const Value& item : items) {
    value.weight += item.weight;
    value.depth = std::max(value.depth, item.depth + 1);
  }
  if (value.weight > heaviest_value || value.depth > deepest_value) return Value::unknown("list");
  value.contents = std::make_shared<const std::vector<Value>>(std::move(items));
  return value;
}

std::string describe_all(const std::vector<Value>& values) {
  std::string text;
  for (const Value& value : values) text.append(text.empty() ? "" : ",").append(value.described());
  return text;
}

const Value* find_pair(const std::vector<Value>& pairs, std::string_view key) {
  for (size_t at = pairs.size(); at >= 2; at -= 2) {
    const Value& name = pairs[at - 2];
    if (name.is(Value::Kind::String) ? name.text == key : name.printed() == key) return &pairs[at - 1];
  }
  return nullptr;
}

}  // namespace

Value Value::unknown(std::string_view expression) {
  Value value{.text = std::string(expression.substr(0, longest_description))};
  // Two long expressions that start alike must not become one placeholder.
  if (expression.size() > longest_description) {
    const auto mix = [](uint32_t hash, char c) { return hash * 31 + static_cast<unsigned char>(c); };
    value.text += std::to_string(std::accumulate(expression.begin(), expression.end(), 0U, mix));
  }
  return value;
}

Value Value::string(std::string value, Span written) {
  if (value.size() > heaviest_value) return unknown("text");
  const size_t size = value.size();
  return {.kind = Kind::String, .text = std::move(value), .weight = size + 1, .origin = written};
}

Value Value::list(std::vector<Value> items) { return container(Kind::List, std::move(items)); }
Value Value::dict(std::vector<Value> keys_and_values) { return container(Kind::Dict, std::move(keys_and_values)); }

bool Value::known() const { return kind != Kind::Unknown && text.find("{{") == std::string::npos; }

std::optional<bool> Value::truth() const {
  if (!known()) return std::nullopt;
  return number != 0 || !text.empty() || !items().empty();
}

std::string Value::printed() const {
  switch (kind) {
    case Kind::None: return undefined ? "" : "None";
    case Kind::Boolean: return number != 0 ? "True" : "False";
    case Kind::Integer: return std::to_string(number);
    case Kind::String: return text;
    case Kind::List: {
      std::string all;
      for (const Value& item : items()) {
        const std::string_view quote = item.is(Kind::String) ? "'" : "";
        all.append(all.empty() ? "" : ", ").append(quote).append(item.printed()).append(quote);
      }
      return "[" + all + "]";
    }
    case Kind::Unknown:
    case Kind::Dict: break;
  }
  // The placeholder must stay one token, also inside a SQL string, and yet tell `f('<')` from `f('>')`.
  std::string name;
  for (const char c : described()) {
    if (is_name_part(c) || std::string_view(".,()[]|+-*").find(c) != std::string::npos) {
      name += c;
    } else {
      name += is_space(c) || c == '{' || c == '}' ? "_" : fmt::format("_{:02x}", static_cast<unsigned char>(c));
    }
  }
  return (!name.empty() && is_name_start(name.front()) ? "{{ " : "{{ _") + name + " }}";
}

std::string Value::described() const {
  if (contents) return unknown("[" + describe_all(*contents) + "]").text;
  return kind == Kind::Unknown ? text : unknown(printed()).text;
}

const std::vector<Value>& Value::items() const {
  static const std::vector<Value> no_items;
  return contents ? *contents : no_items;
}

const Value* Value::find(std::string_view key) const { return is(Kind::Dict) ? find_pair(items(), key) : nullptr; }

std::optional<bool> equal(const Value& a, const Value& b) {
  if (!a.known() || !b.known()) return std::nullopt;
  if (a.kind != b.kind || a.undefined != b.undefined || a.number != b.number || a.text != b.text ||
      a.items().size() != b.items().size())
    return false;
  for (size_t i = 0; i < a.items().size(); ++i) {
    if (const auto same = equal(a.items()[i], b.items()[i]); same != true) return same;
  }
  return true;
}

const Value* Arguments::find(size_t position, std::string_view name) const {
  if (const Value* value = find_pair(named, name)) return value;
  return position < positional.size() ? &positional[position] : nullptr;
}

std::string Arguments::described() const {
  return "(" + describe_all(positional) + (positional.empty() || named.empty() ? "" : ",") + describe_all(named) + ")";
}

}  // namespace mergelint::syntax::jinja
