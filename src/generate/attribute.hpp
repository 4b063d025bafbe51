#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "transpile/json/reading.hpp"

namespace mergelint::generate {

/// A place in an event: `customer.name`, `phones[0]`, `lines[].sku` for each element's, `lines[#]` for its position.
struct Attribute {
  /// The arrays on the way, each from an element of the one before.
  std::vector<JsonPath> arrays;
  /// From an element of the last array, or from the event.
  JsonPath path;
  bool position = false;

  bool operator==(const Attribute&) const = default;

  /// Any element of the array that stands here.
  Attribute element() const;
  Attribute member(std::string key) const;
  /// Whether the other is this, or a part of it.
  bool holds(const Attribute& other) const;
  /// Whether its arrays are the first of the other's.
  bool is_on_the_way_to(const Attribute& other) const;
  /// As the user writes it.
  std::string text() const;
};

/// Throws InputError.
Attribute parse_attribute(std::string_view text);

}  // namespace mergelint::generate
