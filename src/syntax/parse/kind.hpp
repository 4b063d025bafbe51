#pragma once

#include <cstdint>
#include <stdexcept>
#include <string_view>

#include "vocabulary.hpp"

namespace mergelint::syntax {

/// A token type or a rule of the grammar. A literal converts to its token type while compiling, so a keyword that the
/// grammar does not spell breaks the build.
struct Kind {
  constexpr Kind() = default;
  constexpr explicit Kind(size_t number) : id(static_cast<uint16_t>(number)) {}
  constexpr Kind(Terminal terminal) : id(static_cast<uint16_t>(terminal)) {}
  constexpr Kind(Rule rule) : id(static_cast<uint16_t>(token_count + static_cast<uint16_t>(rule))) {}
  consteval Kind(const char* literal) {
    const std::string_view wanted = literal;
    for (const std::string_view* spelling = spellings.data(); id < token_count; ++id) {
      if (spelling[id].size() == wanted.size() && spelling[id] == wanted) return;
    }
    throw std::logic_error("the grammar has no such literal");
  }

  constexpr bool operator==(const Kind&) const = default;
  constexpr bool is_rule() const { return id >= token_count; }
  /// Empty for all but literals.
  constexpr std::string_view spelling() const { return is_rule() ? std::string_view() : spellings[id]; }

  uint16_t id = 0;
};

}  // namespace mergelint::syntax
