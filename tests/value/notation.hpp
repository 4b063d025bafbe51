#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "text/error.hpp"
#include "value/cast.hpp"
#include "value/variant.hpp"

/// A short way to write values, types and outcomes in tables of cases.
namespace mergelint::test {

/// `decimal(5,2)`
inline Type type(Dialect dialect, std::string_view text) {
  std::vector<int> arguments;
  for (size_t at = text.find('('); at != std::string_view::npos; at = text.find(',', at + 1)) {
    arguments.push_back(std::stoi(std::string(text.substr(at + 1))));
  }
  return named_type(dialect, text.substr(0, text.find('(')), arguments);
}

/// `null`, `12.5`, `'text'`, `json {"a":1}`, or a type and a text: `date 2025-01-31`.
inline Value value(Dialect dialect, std::string_view text) {
  if (text == "null") return {};
  if (text.starts_with('\'')) return Value::text(text.substr(1, text.size() - 2));
  const size_t space = text.find(' ');
  if (space == std::string_view::npos) return parse_number(dialect, text);
  if (text.starts_with("json ")) return *parse_json(text.substr(space));
  return cast(Value::text(text.substr(space + 1)), type(dialect, text.substr(0, space)), dialect);
}

inline constexpr std::string_view fails = "<fails>";
inline constexpr std::string_view unmodelled = "<unmodelled>";

/// The result as a cell, or one of the two above.
template <class Compute>
std::string outcome(Compute compute) {
  try {
    return to_text(compute());
  } catch (const SqlError& error) {
    return std::string(error.code == ErrorCode::Unsupported ? unmodelled : fails);
  }
}

}  // namespace mergelint::test
