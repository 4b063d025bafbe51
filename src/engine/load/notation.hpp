#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "value/datetime/datetime_text.hpp"

/// Numbers and dates as people write them, respelled as SQL reads them. Nullopt for a text that is no such thing.
namespace mergelint::engine {

/// Takes thousands separators, an exponent, a typeset or trailing minus, and an accountant's brackets.
std::optional<std::string> plain_number(std::string_view text, char decimal_mark);

/// `day_first` settles `03/04/2025`. The time and zone that may follow are kept as they are.
std::optional<std::string> iso_datetime(std::string_view text, bool day_first);

}  // namespace mergelint::engine
