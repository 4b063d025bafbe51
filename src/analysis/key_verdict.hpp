#pragma once

#include <cstddef>
#include <string_view>

namespace mergelint::analysis {

/// Whether the source is unique on ON's key, weakest first. Evidence means that there is evidence against it.
enum class KeyVerdict { Evidence, Unknown, Declared, Proven };

constexpr std::string_view verdict_name(KeyVerdict verdict) {
  constexpr std::string_view names[] = {"evidence", "unknown", "declared", "proven"};
  return names[static_cast<size_t>(verdict)];
}

}  // namespace mergelint::analysis
