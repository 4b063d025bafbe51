#pragma once

#include <optional>
#include <string_view>

#include "transpile/json_sql.hpp"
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

/// Nullopt unless the expression reads a path. Refuses a path that is computed, or is more than keys and positions.
std::optional<JsonAccess> json_access(const Writer& writer, const plan::Expr& expr);
/// Any JSON, as the path that gives it; the path is empty for a value that none does.
JsonAccess as_json_access(const Writer& writer, const plan::Expr& expr);
/// Appends `a.b[0]`, with or without a leading `$`.
void append_path(JsonPath& path, std::string_view text, Span span);

/// The access's root in the new dialect.
JsonDocument json_document(Writer& writer, const JsonAccess& access);
/// Whether it is the element, or the position, that an array's rows give.
bool is_array_column(const Writer& writer, const plan::Expr& expr);

}  // namespace mergelint::transpile
