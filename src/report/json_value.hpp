#pragma once

#include <nlohmann/json.hpp>
#include <string>

/// For .cpp files only: the JSON library is slow to compile.
namespace mergelint::report {

using Json = nlohmann::ordered_json;

/// Indented and ended by a line break. Bytes that are not UTF-8, as a file's name may hold, become U+FFFD.
inline std::string json_text(const Json& value) {
  return value.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

inline Json text_or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

}  // namespace mergelint::report
