#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

#include "value/type.hpp"
#include "value/variant.hpp"

namespace mergelint {
class Value;
}

/// SQL that reads JSON, in any dialect. Each function throws SqlError(Unsupported), with no place, where the engine has
/// no way to say it.
namespace mergelint::transpile {

struct JsonDocument {
  /// An operand: it needs no brackets.
  std::string sql;
  /// It is a text that holds JSON.
  bool is_text = false;
  /// How to read it where it is a scalar itself; empty for the engine's usual way.
  std::string scalar;
};

/// What stands at the path; NULL where there is nothing.
Value follow(Value json, const JsonPath& path);

/// The scalar at the path as a value of the type; NULL for the JSON null and where there is nothing. A text is never
/// cut short.
std::string json_scalar_sql(Dialect dialect, const JsonDocument& document, const JsonPath& path, const Type& type);
/// A scalar's text, as a cast to the type takes it.
std::string json_castable_sql(Dialect dialect, const std::string& text, const Type& type);
/// A cast that gives the value as a column of the type stores it.
std::string cast_sql(Dialect dialect, std::string_view sql, const Type& type);
/// What stands at the path, in the engine's JSON type if it has one.
std::string json_item_sql(Dialect dialect, const JsonDocument& document, const JsonPath& path);
/// The object or array at the path, as a text.
std::string json_text_sql(Dialect dialect, const JsonDocument& document, const JsonPath& path);

struct JsonElements {
  /// What to add to FROM, with its JOIN or its comma.
  std::string join;
  /// The same as the first table of FROM; equal to `join` if it cannot be that.
  std::string alone;
  JsonDocument element;
  /// Empty unless it was asked for.
  std::string position;
  int first_position = 0;
};

struct ElementOptions {
  std::string alias;
  bool numbered = false;
  /// A row without elements stays, with NULL for them.
  bool outer = false;
};

/// A row for each element of the array at the path.
JsonElements json_elements_sql(Dialect dialect, const JsonDocument& document, const JsonPath& path,
                               const ElementOptions& options);

}  // namespace mergelint::transpile
