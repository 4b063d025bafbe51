#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mergelint::generate {

/// For messages: "a, b and c". A long list is cut short.
std::string listing(const std::vector<std::string>& items, std::string_view last_word = "and");

}  // namespace mergelint::generate
