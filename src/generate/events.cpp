#include "generate/events.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "dialect/json_syntax.hpp"
#include "engine/load/records.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "value/datetime/datetime_text.hpp"
#include "value/variant.hpp"

namespace mergelint::generate {
namespace {

/// One for each row that the event gives; NULL where that row lacks the attribute.
std::vector<Value> values_at(const Value& event, const Attribute& attribute) {
  std::vector<Value> values{event};
  for (const JsonPath& path : attribute.arrays) {
    std::vector<Value> elements;
    for (const Value& value : values) {
      const Value array = transpile::follow(value, path);
      if (has_shape(array, VariantShape::Array))
        std::ranges::copy(array.as_variant().elements, back_inserter(elements));
    }
    values = std::move(elements);
  }
  for (Value& value : values)
    value = attribute.position ? to_variant(Value::integer(0)) : transpile::follow(value, attribute.path);
  return values;
}

void add_value(Events::Seen& seen, const Value& value, size_t event) {
  seen.is_container = seen.is_container || is_container(value);
  if (!unwrap(value).is_null()) seen.values.emplace_back(value, event);
}

/// The key under which all the records hold an event; empty if they are events themselves.
std::string wrapping_key(const engine::Records& records, std::string_view payload_column) {
  for (const engine::Records::Column& column : records.columns) {
    const bool wraps =
        equals_ignoring_case(column.name, payload_column) && std::ranges::all_of(column.cells, is_container);
    if (wraps) return column.name;
  }
  return {};
}

bool is_word_part(char c) { return is_letter(c) || is_digit(c) || static_cast<unsigned char>(c) >= 0x80; }

std::string squeezed(std::string_view name) {
  std::string letters = to_lower(name);
  std::erase_if(letters, [](char c) { return !is_word_part(c); });
  return letters;
}

std::string singular(const std::string& noun) {
  if (noun.ends_with("ies")) return noun.substr(0, noun.size() - 3) + "y";
  if (noun.ends_with("sses") || noun.ends_with("xes")) return noun.substr(0, noun.size() - 2);
  return noun.ends_with('s') && !noun.ends_with("ss") ? noun.substr(0, noun.size() - 1) : noun;
}

std::vector<std::string> keys_of(const Attribute& attribute, bool in_singular) {
  std::vector<std::string> keys;
  const auto add = [&](const JsonPath& path) {
    for (const JsonStep& step : path) {
      if (const auto* key = std::get_if<std::string>(&step)) keys.push_back(*key);
    }
  };
  for (const JsonPath& array : attribute.arrays) {
    add(array);
    if (in_singular && !array.empty() && !keys.empty()) keys.back() = singular(keys.back());
  }
  add(attribute.path);
  return keys;
}

constexpr size_t date_size = 10;

bool is_iso_time(std::string_view text) {
  if (text.size() < date_size || text[4] != '-' || text[7] != '-') return false;
  try {
    return parse_timestamp(text).has_value();
  } catch (const SqlError&) {
    return false;
  }
}

Type scalar_type(const Value& scalar, Dialect dialect) {
  if (scalar.kind() != TypeKind::Text) return default_type(dialect, scalar.kind());
  const std::string_view text = scalar.as_text();
  if (!is_iso_time(text)) return {TypeKind::Text};
  if (text.size() == date_size) return {TypeKind::Date};
  return {.kind = TypeKind::Timestamp,
          .precision = 6,
          .zoned = text.find_first_of("Z+-", date_size) != std::string_view::npos};
}

}  // namespace

void Events::survey(const Value& value, const Attribute& attribute, std::map<std::string, size_t>& index) {
  constexpr size_t max_attributes = 10'000;
  const auto [entry, is_new] = index.emplace(attribute.text(), seen_.size());
  if (is_new) seen_.push_back({attribute});
  if (index.size() > max_attributes)
    throw InputError(fmt::format("{}: the events have more than {} attributes", events_.back().place, max_attributes));
  Seen& seen = seen_[entry->second];
  add_value(seen, value, events_.size() - 1);
  if (!is_container(value)) return;
  const VariantNode& node = value.as_variant();
  seen.has_parts = seen.has_parts || !node.members.empty() || !node.elements.empty();
  for (const VariantMember& member : node.members) survey(member.value, attribute.member(member.key), index);
  for (const Value& element : node.elements) survey(element, attribute.element(), index);
}

Events::Events(const std::vector<std::shared_ptr<const SourceFile>>& files, std::string_view payload_column) {
  std::map<std::string, size_t> index;
  for (const auto& file : files) {
    const engine::Records records = engine::read_records(*file, {});
    if (records.documents.empty()) throw InputError(fmt::format("{}: there is no JSON event in it", file->path()));
    const std::string wrapper = wrapping_key(records, payload_column);
    for (size_t i = 0; i < records.documents.size(); ++i) {
      const Value& record = records.documents[i];
      events_.push_back({wrapper.empty() ? record : variant_member(record, wrapper),
                         fmt::format("{}:{}", file->path(), records.lines[i])});
      if (!is_container(record)) throw InputError(fmt::format("{}: this is no JSON object", events_.back().place));
      survey(events_.back().document, {}, index);
    }
  }
  for (const Seen& each : seen_) {
    const std::vector<std::string> keys = keys_of(each.attribute, true);
    endings_.push_back(keys.empty() ? "" : squeezed(keys.back()));
  }
}

std::vector<std::pair<Attribute, Fit>> Events::fitting(std::string_view column_name) const {
  const std::string wanted = squeezed(column_name);
  std::vector<std::pair<Attribute, Fit>> found;
  for (size_t i = 0; i < seen_.size(); ++i) {
    const Fit fit = wanted.ends_with(endings_[i]) ? fit_of(seen_[i].attribute, column_name) : Fit::None;
    if (fit != Fit::None) found.emplace_back(seen_[i].attribute, fit);
  }
  return found;
}

std::optional<Events::Seen> Events::find(const Attribute& attribute) const {
  std::optional<Seen> seen;
  for (size_t event = 0; event < events_.size(); ++event) {
    for (const Value& value : values_at(events_[event].document, attribute)) {
      if (value.is_null()) continue;
      if (!seen) seen = Seen{attribute};
      add_value(*seen, value, event);
    }
  }
  return seen;
}

std::string Events::first_without(const Attribute& attribute) const {
  for (const Event& event : events_) {
    const std::vector<Value> values = values_at(event.document, attribute);
    if (std::ranges::any_of(values, [](const Value& value) { return unwrap(value).is_null(); })) return event.place;
  }
  return {};
}

Fit fit_of(const Attribute& attribute, std::string_view column_name) {
  if (attribute == Attribute().member(std::string(column_name))) return Fit::Exact;
  const std::string wanted = squeezed(column_name);
  Fit fit = Fit::None;
  for (const bool in_singular : {true, false}) {
    // `tags` is the array, and `tag` its element.
    if (!in_singular && attribute.path.empty()) break;
    const std::vector<std::string> keys = keys_of(attribute, in_singular);
    std::string ending;
    for (size_t first = keys.size(); first-- > 0;) {
      ending.insert(0, squeezed(keys[first]));
      if (ending == wanted) fit = std::min(fit, first == 0 ? Fit::Whole : Fit::Ending);
    }
  }
  return fit;
}

std::string column_name_for(const Attribute& attribute) {
  std::string name;
  for (const std::string& key : keys_of(attribute, true)) {
    for (size_t i = 0; i < key.size(); ++i) {
      const bool after_lower = i > 0 && (key[i - 1] != to_upper(key[i - 1]) || is_digit(key[i - 1]));
      const bool begins_word = i == 0 || !is_word_part(key[i - 1]) || (after_lower && key[i] != to_lower(key[i]));
      if (!is_word_part(key[i])) continue;
      if (begins_word && !name.empty()) name += '_';
      name += to_lower(key[i]);
    }
  }
  return name.empty() ? "value" : name;
}

Type type_for(const Events::Seen& seen, Dialect dialect) {
  if (seen.is_container) return {json_syntax(dialect).stores_json ? TypeKind::Variant : TypeKind::Text};
  Type type;
  for (const auto& [value, event] : seen.values) {
    const Type own = scalar_type(unwrap(value), dialect);
    const bool mixes = (is_numeric(type.kind) && is_numeric(own.kind)) ||
                       (is_datetime(type.kind) && is_datetime(own.kind)) || type.kind == own.kind;
    if (type.kind != TypeKind::Unknown && !mixes) return {TypeKind::Text};
    if (std::pair(own.kind, own.zoned) > std::pair(type.kind, type.zoned)) type = own;
  }
  return type.kind == TypeKind::Unknown ? Type{TypeKind::Text} : type;
}

}  // namespace mergelint::generate
