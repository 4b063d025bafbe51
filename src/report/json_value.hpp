#pragma once

#include <algorithm>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "text/edit.hpp"
#include "text/encoding.hpp"

namespace mergelint::lint {
struct Witness;
}

namespace mergelint::driver {
struct PlacedFinding;
}

/// For .cpp files only: the JSON library is slow to compile.
namespace mergelint::report {

using Json = nlohmann::ordered_json;

/// Indented and ended by a line break. Bytes that are not UTF-8, as a file or its name may hold, become U+FFFD.
inline std::string json_text(const Json& value) {
  return value.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

/// Edits that would lose bytes that way are left out, since applying them would damage the file.
inline bool fits_json(const std::vector<FileEdit>& edits) {
  return std::ranges::all_of(edits, is_utf8, &FileEdit::text);
}

inline Json text_or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

/// As `check` prints it.
Json finding_json(const driver::PlacedFinding& finding);
Json witness_json(const lint::Witness& witness);

}  // namespace mergelint::report
