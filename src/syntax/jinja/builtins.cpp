#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <utility>

#include "syntax/jinja/value.hpp"
#include "text/ascii.hpp"
#include "text/ranges.hpp"

namespace mergelint::syntax::jinja {
namespace {

using Kind = Value::Kind;
/// Sums and products of numbers up to this size cannot overflow.
constexpr long long largest_operand = 1'000'000'000;
constexpr long long longest_range = 10'000;

std::optional<Value> arithmetic(std::string_view op, long long a, long long b) {
  if (op == "<") return Value::boolean(a < b);
  if (op == ">") return Value::boolean(a > b);
  if (op == "<=") return Value::boolean(a <= b);
  if (op == ">=") return Value::boolean(a >= b);
  if (std::max(std::llabs(a), std::llabs(b)) > largest_operand) return std::nullopt;
  if (op == "+") return Value::integer(a + b);
  if (op == "-") return Value::integer(a - b);
  if (op == "*") return Value::integer(a * b);
  if (a < 0 || b <= 0) return std::nullopt;
  if (op == "//") return Value::integer(a / b);
  return op == "%" ? std::optional(Value::integer(a % b)) : std::nullopt;
}

std::optional<bool> contains(const Value& whole, const Value& part) {
  if (!whole.known() || !part.known()) return std::nullopt;
  if (whole.is(Kind::String)) return whole.text.find(part.printed()) != std::string_view::npos;
  if (whole.is(Kind::Dict)) return whole.find(part.printed()) != nullptr;
  std::optional<bool> found = false;
  for (const Value& item : whole.items()) {
    const auto same = equal(item, part);
    if (same == true) return true;
    if (!same) found.reset();
  }
  return found;
}

std::optional<Value> known_operation(std::string_view op, const Value& left, const Value& right) {
  if (op == "and" || op == "or") {
    const bool deciding = op == "or";
    if (const auto first = left.truth()) return *first == deciding ? left : right;
    return right.is(Kind::Boolean) && right.truth() == deciding ? std::optional(right) : std::nullopt;
  }
  if (op == "==" || op == "!=" || op == "in") {
    const auto holds = op == "in" ? contains(right, left) : equal(left, right);
    return holds ? std::optional(Value::boolean(*holds != (op == "!="))) : std::nullopt;
  }
  if (op == "~" || (op == "+" && (left.is(Kind::String) || right.is(Kind::String)))) {
    return Value::string(left.printed() + right.printed(), left.origin);
  }
  if (op == "+" && left.is(Kind::List) && right.is(Kind::List)) {
    std::vector<Value> items = left.items();
    items.insert(items.end(), right.items().begin(), right.items().end());
    return Value::list(std::move(items));
  }
  return left.is(Kind::Integer) && right.is(Kind::Integer) ? arithmetic(op, left.number, right.number) : std::nullopt;
}

Value split(const std::string& text, const std::string& separator) {
  std::vector<Value> parts;
  for (size_t at = 0; at <= text.size();) {
    const size_t end = std::min(text.find(separator, at), text.size());
    parts.push_back(Value::string(text.substr(at, end - at)));
    at = end + separator.size();
  }
  return Value::list(std::move(parts));
}

Value join(const Value& list, const Value& separator) {
  if (list.items().size() * separator.weight > size_t{1} << 20U) return Value::unknown("text");
  return Value::string(fmt::to_string(fmt::join(transformed(list.items(), &Value::printed), separator.printed())));
}

std::optional<Value> string_filter(std::string_view name, const Value& subject, const std::vector<Value>& arguments) {
  const std::string& text = subject.text;
  if (name == "lower") return Value::string(to_lower(text), subject.origin);
  if (name == "upper") return Value::string(to_upper(text), subject.origin);
  if (long long number = 0;
      name == "int" && !text.empty() &&
      std::from_chars(text.data(), text.data() + text.size(), number).ptr == text.data() + text.size()) {
    return Value::integer(number);
  }
  if (arguments.empty()) {
    return name == "trim" || name == "strip" ? std::optional(Value::string(std::string(trim(text)))) : std::nullopt;
  }
  const Value& first = arguments.front();
  if (name == "join" && first.is(Kind::List)) return join(first, subject);
  if (!subject.known() || !first.known() || first.text.empty()) return std::nullopt;
  if (name != "replace" && arguments.size() > 1) return std::nullopt;
  if (name == "startswith") return Value::boolean(text.starts_with(first.text));
  if (name == "endswith") return Value::boolean(text.ends_with(first.text));
  if (name == "split") return split(text, first.text);
  if (name != "replace" || arguments.size() != 2) return std::nullopt;
  const Value parts = split(text, first.text);
  return parts.known() ? join(parts, arguments[1]) : parts;
}

std::optional<Value> list_filter(std::string_view name, const Value& subject, const Arguments& arguments) {
  const std::vector<Value>& items = subject.items();
  if (name == "join" && arguments.named.empty() && arguments.positional.size() < 2) {
    return join(subject, arguments.positional.empty() ? Value::string("") : arguments.positional.front());
  }
  if (name == "map" && arguments.positional.size() + arguments.named.size() / 2 == 1) {
    const Value* attribute = arguments.find(SIZE_MAX, "attribute");
    if (attribute == nullptr && arguments.positional.empty()) return std::nullopt;
    return Value::list(transformed(items, [&](const Value& item) {
      return attribute != nullptr ? element(item, *attribute) : apply_filter(arguments.positional[0].text, item, {});
    }));
  }
  if (name == "length" || (name == "count" && arguments.positional.empty()))
    return Value::integer(static_cast<long long>(items.size()));
  if (name == "first" || name == "last") return element(subject, Value::integer(name == "first" ? 0 : -1));
  return name == "list" ? std::optional(subject) : std::nullopt;
}

std::optional<Value> dict_filter(std::string_view name, const Value& subject, const Arguments& arguments) {
  if (const Value* key = arguments.find(0, "key"); name == "get" && key && key->known()) {
    const Value* found = subject.find(key->printed());
    if (!found) found = arguments.find(1, "default");
    return found ? *found : Value::none();
  }
  if (name != "items" && name != "keys" && name != "values") return std::nullopt;
  std::vector<Value> result;
  for (size_t at = 0; at + 1 < subject.items().size(); at += 2) {
    const Value& key = subject.items()[at];
    const Value& value = subject.items()[at + 1];
    result.push_back(name == "items" ? Value::list({key, value}) : name == "keys" ? key : value);
  }
  return Value::list(std::move(result));
}

}  // namespace

Value apply_operator(std::string_view op, const Value& left, const Value& right) {
  if (auto result = known_operation(op, left, right)) return std::move(*result);
  return Value::unknown(left.described().append(op).append(right.described()));
}

Value apply_filter(std::string_view name, const Value& subject, const Arguments& arguments) {
  std::optional<Value> result;
  if (name == "safe" || name.starts_with("as_") || (name == "int" && subject.is(Kind::Integer)) ||
      (name == "default" && subject.truth() == true)) {
    result = subject;
  } else if (name == "default" && subject.undefined && !arguments.positional.empty()) {
    result = arguments.positional.front();
  } else if (name == "string" && subject.known()) {
    result = Value::string(subject.printed(), subject.origin);
  } else if (subject.is(Kind::String) && arguments.named.empty()) {
    result = string_filter(name, subject, arguments.positional);
  } else if (subject.is(Kind::List)) {
    result = list_filter(name, subject, arguments);
  } else if (subject.is(Kind::Dict)) {
    result = dict_filter(name, subject, arguments);
  }
  if (result) return std::move(*result);
  return Value::unknown(subject.described().append(".").append(name).append(arguments.described()));
}

Value apply_test(std::string_view name, const Value& subject) {
  if (!subject.is(Kind::Unknown)) {
    if (name == "defined" || name == "undefined") return Value::boolean((name == "undefined") == subject.undefined);
    if (name == "none") return Value::boolean(subject.is(Kind::None) && !subject.undefined);
    if (name == "string") return Value::boolean(subject.is(Kind::String));
    if (name == "mapping") return Value::boolean(subject.is(Kind::Dict));
    if (name == "iterable" || name == "sequence") return Value::boolean(subject.contents || subject.is(Kind::String));
  }
  return Value::unknown(subject.described().append(" is ").append(name));
}

Value element(const Value& subject, const Value& key) {
  if (subject.is(Kind::List) && key.is(Kind::Integer)) {
    const auto size = static_cast<long long>(subject.items().size());
    const long long index = key.number < 0 ? key.number + size : key.number;
    if (index >= 0 && index < size) return subject.items()[static_cast<size_t>(index)];
  }
  if (const Value* found = key.known() ? subject.find(key.printed()) : nullptr) return *found;
  if (subject.complete && key.known()) return Value::missing();
  return Value::unknown(subject.described() + "." + key.described());
}

Value range(const Arguments& arguments) {
  const std::vector<Value>& bounds = arguments.positional;
  const auto small = [](const Value& bound) {
    return bound.is(Kind::Integer) && std::llabs(bound.number) <= largest_operand;
  };
  if (bounds.empty() || bounds.size() > 2 || !std::ranges::all_of(bounds, small)) return Value::unknown("range");
  const long long first = bounds.size() == 2 ? bounds.front().number : 0;
  if (bounds.back().number - first > longest_range) return Value::unknown("range");
  std::vector<Value> numbers;
  for (long long n = first; n < bounds.back().number; ++n) numbers.push_back(Value::integer(n));
  return Value::list(std::move(numbers));
}

}  // namespace mergelint::syntax::jinja
