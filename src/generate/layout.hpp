#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "transpile/sql.hpp"

namespace mergelint::generate {

using transpile::indented;

/// For messages: "a, b and c". A long list is cut short.
std::string listing(const std::vector<std::string>& items, std::string_view last_word = "and");

/// A query in brackets.
std::string nested(std::string_view query);
/// `head a, b` if that is short, else the head and then an item on each line.
std::string stacked(std::string_view head, const std::vector<std::string>& items);
/// `head (a, b)`, on as many full lines as it takes.
std::string bracketed(std::string_view head, const std::vector<std::string>& items);
/// `a AND b` if that is short, else with a line for each.
std::string all_of(const std::vector<std::string>& conditions);
/// The same for OR, in brackets if there are several.
std::string any_of(const std::vector<std::string>& conditions);

}  // namespace mergelint::generate
