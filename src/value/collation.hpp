#pragma once

#include "value/value.hpp"

namespace mergelint {

/// What is ignored when two texts are compared, grouped or sorted.
struct TextComparison {
  bool ignores_case = false;
  bool ignores_leading_blanks = false;
  bool ignores_trailing_blanks = false;
  /// False for a collation that may ignore something else, such as accents.
  bool modelled = true;

  bool operator==(const TextComparison&) const = default;
  bool is_exact() const { return *this == TextComparison{}; }
};

/// By the type's collation and padding, else by the engine's default. Exact for a known type that is not Text.
TextComparison text_comparison(Dialect dialect, const Type& type);

/// Two values are equal under `rule` when their keys are. A value that is not a text is its own key.
/// Throws SqlError(Unsupported) if the rule is not modelled.
Value comparison_key(const Value& value, TextComparison rule);

}  // namespace mergelint
