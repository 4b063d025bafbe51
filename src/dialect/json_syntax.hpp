#pragma once

#include <string_view>

#include "dialect/dialect.hpp"

namespace mergelint {

/// What a table function may give for JSON that is no array.
inline constexpr std::string_view of_members = "a row for each member of an object";
inline constexpr std::string_view of_itself = "one row for a value that is no array";

/// How an engine reads JSON. In the forms, `{json}` stands for a document and `{path}` for a path in the engine's
/// style, `{each}` for that path to every element, `{item}` for what the path finds, `{text}` for a text, and `{alias}`
/// for the name of an array's rows.
struct JsonSyntax {
  enum class Paths {
    Colons,     ///< doc:a.b[0], which a cast turns into a scalar
    Arrows,     ///< doc -> 'a' -> 'b' ->> 0
    Dollar,     ///< '$.a.b[0]', as an argument
    Arguments,  ///< 'a', 'b', in a call on the document's text
  } paths = Paths::Dollar;
  /// How a path writes a key that is not a plain word.
  std::string_view quoted_key = ".\"{key}\"";

  /// Parses a text as JSON. Empty where JSON is kept as text.
  std::string_view parse;
  /// The same, giving NULL for a text that is not JSON; empty where there is none.
  std::string_view try_parse;
  std::string_view serialize = "{json}";
  /// Its functions take a text as they take JSON.
  bool reads_text = true;
  /// A column can have the JSON type.
  bool stores_json = true;
  /// Converts JSON to something that `=` accepts.
  std::string_view comparable = "{json}";

  /// JSON is compared and sorted by its value, not by its text.
  bool compares_values = false;
  /// Holds unless the item is an object or an array. Empty where `scalar` makes that needless, or there is no such
  /// test.
  std::string_view is_scalar;

  /// The text of a scalar, without its quotes; NULL for the JSON null.
  std::string_view scalar;
  /// `scalar` gives NULL for an object or an array, not its JSON.
  bool scalar_skips_containers = false;
  /// The JSON at a path. For Paths::Arguments, the text of an array's element.
  std::string_view item;
  /// `item` gives NULL for a scalar.
  bool item_skips_scalars = false;
  /// Prepares the text of an ISO 8601 time, or of a boolean, for a cast.
  std::string_view timestamp = "{text}";
  std::string_view zoned_timestamp = "{text}";
  std::string_view boolean = "{text}";

  /// A row for each element of an array.
  struct Elements {
    /// Its own table functions for that, which the binder models, separated by blanks.
    std::string_view functions;
    /// What stands for `{cross}` in the joins, unless the function is the first table of FROM.
    std::string_view cross = "CROSS JOIN ";
    std::string_view join;
    /// The form of the join that keeps a row whose array has no element.
    std::string_view outer_join;
    /// What stands for `{numbering}` and `{number}` in the joins, where positions are read.
    std::string_view numbering;
    std::string_view number;
    std::string_view value = "{alias}.value";
    /// Where `scalar` cannot read an element that is a scalar itself.
    std::string_view scalar;
    /// The element's position; empty where the engine has none.
    std::string_view position;
    int first_position = 0;
    /// The array is named as a column's field: alias.column.key.
    bool by_name = false;
    /// The rows that it gives for JSON that is no array; empty for none.
    std::string_view otherwise;
  } elements;
};

const JsonSyntax& json_syntax(Dialect dialect);

}  // namespace mergelint
