#pragma once

#include <optional>
#include <string_view>

#include "transpile/json/reading.hpp"
#include "transpile/writer.hpp"

/// The engines' many ways to read a path, brought to one form. Where the new engine stores no JSON, every JSON value is
/// a text that holds it.
namespace mergelint::transpile {

struct JsonAccess {
  /// JSON, or a text that holds it.
  const plan::Expr* root = nullptr;
  bool root_is_text = false;
  JsonPath path;
  enum class Gives {
    Json,
    Text,       ///< A scalar without its quotes, or a container's JSON.
    Scalar,     ///< The same, but NULL for a container.
    Container,  ///< A container's JSON, as a text; NULL for a scalar.
  } gives = Gives::Json;
};

/// Whether its values are JSON in the original, and not typed arrays or structures.
bool is_json(const Type& type, Dialect dialect);

[[noreturn]] void refuse_typed_array(Span span);

/// Nullopt unless the expression reads a path. Refuses a path that is computed, or is more than keys and positions.
std::optional<JsonAccess> json_access(const plan::Expr& expr, Dialect from);
/// Any JSON, as the path that gives it; the path is empty for a value that none does.
JsonAccess as_json_access(const plan::Expr& expr, Dialect from);
/// Appends `a.b[0]`, with or without a leading `$`.
void append_path(JsonPath& path, std::string_view text, Span span);

/// An array whose elements become rows.
struct JsonArray {
  JsonAccess access;
  plan::ColumnId element = 0;
  plan::ColumnId position = 0;
  int first_position = 0;
  bool outer = false;
  /// The rows that the original gives for a value that is no array; empty for none.
  std::string_view otherwise;
};

/// Nullopt for a node that expands no JSON. Refuses one that expands more than an array.
std::optional<JsonArray> json_array(const plan::Rel& rel, const plan::Statement& statement);

/// The access's root in the new dialect.
JsonDocument json_document(Writer& writer, const JsonAccess& access);
/// Whether it is the element, or the position, that an array's rows give.
bool is_array_column(const Writer& writer, const plan::Expr& expr);

}  // namespace mergelint::transpile
