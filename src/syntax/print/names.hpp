#pragma once

#include <string>
#include <string_view>

#include "dialect/dialect.hpp"

namespace mergelint::syntax {

/// A name for new SQL: bare if that means the same, else quoted so that it still meets its other spellings. `key` is as
/// in ast::Name, or empty.
std::string spell_name(std::string_view text, std::string_view key, Dialect dialect);

/// Exactly this text, in the dialect's quotes.
std::string quote_name(std::string_view text, Dialect dialect);

/// Letters, digits and underscores, with no digit first.
bool is_word(std::string_view text);

}  // namespace mergelint::syntax
