#include "generate/attribute.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "text/error.hpp"
#include "value/text_cursor.hpp"

namespace mergelint::generate {
namespace {

template <class List>
bool begins_with(const List& list, const List& start) {
  return start.size() <= list.size() && std::equal(start.begin(), start.end(), list.begin());
}

void append_path(std::string& text, const JsonPath& path) {
  for (const JsonStep& step : path) {
    if (const auto* key = std::get_if<std::string>(&step)) {
      if (!text.empty()) text += '.';
      text += !key->empty() && key->find_first_of(".[] ") == std::string::npos ? *key : '"' + *key + '"';
    } else {
      text += fmt::format("[{}]", std::get<int64_t>(step));
    }
  }
}

bool take_brackets(TextCursor& cursor, Attribute& attribute) {
  if (const std::optional<int64_t> index = cursor.take_number(9)) {
    attribute.path.emplace_back(*index);
    return cursor.take("]");
  }
  attribute = attribute.element();
  attribute.position = cursor.take("#");
  if (!attribute.position) cursor.take("*");
  return cursor.take("]") && (!attribute.position || cursor.done());
}

bool take_key(TextCursor& cursor, Attribute& attribute) {
  const bool quoted = cursor.take("\"");
  const std::string_view key = cursor.take_while([&](char c) { return quoted ? c != '"' : c != '.' && c != '['; });
  attribute.path.emplace_back(std::string(key));
  return !key.empty() && (!quoted || cursor.take("\""));
}

}  // namespace

Attribute Attribute::element() const {
  Attribute each{arrays};
  each.arrays.push_back(path);
  return each;
}

Attribute Attribute::member(std::string key) const {
  Attribute part = *this;
  part.path.emplace_back(std::move(key));
  return part;
}

bool Attribute::is_on_the_way_to(const Attribute& other) const { return begins_with(other.arrays, arrays); }

bool Attribute::holds(const Attribute& other) const {
  if (position || !is_on_the_way_to(other)) return false;
  return begins_with(arrays.size() == other.arrays.size() ? other.path : other.arrays[arrays.size()], path);
}

std::string Attribute::text() const {
  std::string written;
  for (const JsonPath& array : arrays) {
    append_path(written, array);
    written += position && &array == &arrays.back() ? "[#]" : "[]";
  }
  append_path(written, path);
  return written.empty() ? "$" : written;
}

Attribute parse_attribute(std::string_view text) {
  Attribute attribute;
  TextCursor cursor(text);
  if (text == "$" || text.starts_with("$.") || text.starts_with("$[")) cursor.take("$");
  bool readable = !text.empty();
  for (bool first = true; readable && !cursor.done(); first = false) {
    readable = cursor.take("[") ? take_brackets(cursor, attribute)
                                : (cursor.take(".") || first) && take_key(cursor, attribute);
  }
  if (readable) return attribute;
  throw InputError(fmt::format("'{}' is no path: write customer.name, phones[0], lines[].sku or lines[#]", text));
}

}  // namespace mergelint::generate
