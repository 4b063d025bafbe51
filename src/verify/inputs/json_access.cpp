#include "verify/inputs/json_access.hpp"

#include <algorithm>
#include <ranges>

#include "text/ascii.hpp"
#include "text/error.hpp"
#include "value/variant.hpp"

namespace mergelint::verify {

namespace {

constexpr std::string_view marker = "marker";
constexpr size_t marked_elements = 4;

Value call(const Function& function, const Value& first, std::span<const Value> others, Dialect dialect) {
  std::vector<Value> arguments{function.parameter_kind(0) == TypeKind::Text ? Value::text(to_json(first)) : first};
  arguments.insert(arguments.end(), others.begin(), others.end());
  const Type result;
  try {
    return function.evaluate(arguments, {.dialect = dialect, .result = result});
  } catch (const SqlError&) {
    return {};
  }
}

}  // namespace

Value nested_at(const PathPattern& path, Value inner, size_t copies) {
  for (const std::optional<std::string>& key : std::views::reverse(path))
    inner = key ? make_object({{*key, inner}}) : make_array(std::vector<Value>(copies, inner));
  return inner;
}

PathPattern parse_json_path(std::string_view text) {
  PathPattern path;
  if (text.starts_with('$')) text.remove_prefix(1);
  while (!text.empty()) {
    size_t end = 1;
    if (text[0] == '[') {
      end = std::min(text.find(']'), text.size() - 1) + 1;
      const bool quoted = end > 4 && !is_digit(text[1]);
      path.push_back(quoted ? std::optional<std::string>(text.substr(2, end - 4)) : std::nullopt);
    } else if (text[0] == '"') {
      end = std::min(text.find('"', 1), text.size());
      path.emplace_back(text.substr(1, end - 1));
      end = std::min(end + 1, text.size());
    } else if (text[0] != '.' && text[0] != ':') {
      end = std::min(text.find_first_of(".:["), text.size());
      path.emplace_back(text.substr(0, end));
    }
    text.remove_prefix(end);
  }
  return path;
}

std::optional<PathPattern> accessed_part(const Function& function, std::span<const Value> other_arguments,
                                         Dialect dialect) {
  constexpr size_t max_depth = 32;
  const Value marked = to_variant(Value::text(marker));
  if (other_arguments.empty()) {
    for (const PathPattern& shape : {PathPattern{"key"}, PathPattern{std::nullopt}}) {
      const Value container = nested_at(shape, marked, marked_elements);
      const Value result = call(function, container, {}, dialect);
      if (result == container || (function.has(ReadsJson) && result == Value::text(to_json(container))))
        return PathPattern{};
    }
    return std::nullopt;
  }

  PathPattern as_keys;
  PathPattern as_paths;
  for (const Value& argument : other_arguments) {
    const bool is_key = argument.kind() == TypeKind::Text;
    as_keys.push_back(is_key ? std::optional<std::string>(argument.as_text()) : std::nullopt);
    const PathPattern steps = is_key ? parse_json_path(argument.as_text()) : PathPattern{std::nullopt};
    as_paths.insert(as_paths.end(), steps.begin(), steps.end());
  }
  for (const PathPattern& path : {as_paths, as_keys}) {
    if (path.size() > max_depth) continue;
    const Value container = nested_at(path, marked, marked_elements);
    const std::string result = to_text(unwrap(call(function, container, other_arguments, dialect)));
    if (result == marker || result == to_json(marked)) return path;
  }
  return std::nullopt;
}

}  // namespace mergelint::verify
