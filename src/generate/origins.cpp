#include "generate/origins.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "dialect/semantics.hpp"
#include "generate/listing.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "text/ranges.hpp"
#include "value/cast.hpp"
#include "value/variant.hpp"

namespace mergelint::generate {
namespace {

/// Whether to cast a source's value, so that it is compared as it will be stored.
bool needs_cast(const catalog::Column& from, const catalog::Column& to) {
  const auto is_modelled = [](const catalog::Column& column) {
    return column.type_known && column.type.kind != TypeKind::Other;
  };
  if (!is_modelled(from) || !is_modelled(to) || is_widening_cast(from.type, to.type)) return false;
  if (to.type.kind == TypeKind::Text) return from.type.kind != TypeKind::Text || from.type.name != to.type.name;
  if (is_exact(from.type.kind) && is_exact(to.type.kind)) return !is_injective_cast(from.type, to.type);
  return from.type.kind != to.type.kind || (to.type.kind != TypeKind::Variant && to.type.kind != TypeKind::Binary);
}

bool fits_type(const Value& value, const Type& type, Dialect dialect) {
  if (type.kind == TypeKind::Variant || type.kind == TypeKind::Unknown || type.kind == TypeKind::Other) return true;
  const Value scalar = unwrap(value);
  if (scalar.kind() == TypeKind::Variant) return type.kind == TypeKind::Text;
  try {
    assignment_cast(Value::text(to_text(scalar)), type, dialect);
    return true;
  } catch (const SqlError& error) {
    return error.code == ErrorCode::Unsupported;
  }
}

/// `phones` for `phones[0].number`.
Attribute up_to_position(Attribute attribute) {
  JsonPath& path = attribute.path;
  path.erase(std::ranges::find_if(path, [](const JsonStep& step) { return std::holds_alternative<int64_t>(step); }),
             path.end());
  return attribute;
}

}  // namespace

Origins::Origins(const Request& request, const NamedTable& source, Load& load)
    : source_(source), load_(load), events_(request.samples, request.variant) {
  if (request.variant.empty()) return;
  const Dialect dialect = load.dialect;
  const bool is_unlisted = source.table.open && !source.find(request.variant, dialect);
  const catalog::Column payload = is_unlisted
                                      ? typed_column(request.variant, dialect)
                                      : source.table.columns[source.require(request.variant, "--variant", dialect)];
  const TypeKind kind = payload.type_known ? payload.type.kind : TypeKind::Unknown;
  const bool is_typed = kind == TypeKind::Variant && !payload.type.name.empty() && !semantics(dialect).variant_arrays;
  if (is_typed ||
      (kind != TypeKind::Variant && kind != TypeKind::Text && kind != TypeKind::Unknown && kind != TypeKind::Other)) {
    throw Refusal("--variant names {}, but that is neither JSON nor a text", payload.name);
  }
  load.payload = column_sql(payload, dialect);
  load.payload_is_text = kind == TypeKind::Text;

  if (request.flatten.empty()) return;
  const Attribute array = parse_attribute(request.flatten);
  flattened_ = array.path.empty() && !array.arrays.empty() ? Attribute{array.arrays} : array.element();
  if (!events_.empty() && !events_.find(*flattened_)) {
    throw Refusal("--flatten names {}, but no sample event has elements there", request.flatten);
  }
}

std::vector<catalog::Column> Origins::columns_of_events() {
  const Attribute row = flattened_.value_or(Attribute());
  std::vector<catalog::Column> columns;
  std::vector<Attribute> taken;
  for (const Events::Seen& seen : events_.seen()) {
    const Attribute& attribute = seen.attribute;
    const bool is_array = events_.find(attribute.element()).has_value();
    const bool is_split = is_array ? attribute.element().is_on_the_way_to(row) : seen.has_parts;
    if (is_split || std::ranges::any_of(taken, [&](const Attribute& whole) { return whole.holds(attribute); }))
      continue;
    std::string name = column_name_for(attribute);
    while (std::ranges::count(columns, name, &catalog::Column::key) > 0) name += '_';
    columns.push_back({.name = name, .key = name, .type = type_for(seen, load_.dialect), .type_known = true});
    taken.push_back(attribute);
    map(columns.back(), "$." + attribute.text());
  }
  return columns;
}

void Origins::reserve(const std::vector<catalog::Column>& columns) {
  for (const catalog::Column& column : columns) {
    for (const auto& [attribute, fit] : events_.fitting(column.name)) {
      if (fit <= Fit::Whole) reserved_.push_back(attribute);
    }
  }
}

/// Beside a payload, a number that the source gives its rows is not the event's.
std::optional<size_t> Origins::source_column(const catalog::Column& column) const {
  const std::optional<size_t> index = source_.find_like(column);
  return index && !load_.payload.empty() && source_.table.columns[*index].identity ? std::nullopt : index;
}

std::vector<Attribute> Origins::best_attributes(const catalog::Column& column) const {
  std::vector<Attribute> best;
  Fit best_fit = Fit::Ending;
  for (const auto& [attribute, fit] : events_.fitting(column.name)) {
    const bool is_elsewhere = flattened_ && !attribute.is_on_the_way_to(*flattened_);
    const bool is_taken = fit == Fit::Ending && std::ranges::count(reserved_, attribute) > 0;
    if (fit > best_fit || is_elsewhere || is_taken) continue;
    if (std::exchange(best_fit, fit) != fit) best.clear();
    best.push_back(attribute);
  }
  return best;
}

/// Engines print a plain name in capitals, but few events have such keys.
std::vector<Attribute> Origins::guessed_attributes(const catalog::Column& column) {
  const bool is_folded = !column.key.starts_with('"') && column.name == to_upper(column.name);
  const std::string key = is_folded ? to_lower(column.name) : column.name;
  guessed_ = true;
  std::vector<Attribute> attributes;
  for (Attribute level = flattened_.value_or(Attribute());; level.arrays.pop_back()) {
    attributes.push_back(level.member(key));
    if (level.arrays.empty()) return attributes;
  }
}

bool Origins::is_shown(const catalog::Column& column) const {
  return mapped_.contains(column.key) || source_column(column) || !best_attributes(column).empty();
}

std::optional<Field> Origins::find(const catalog::Column& column) {
  const Dialect dialect = load_.dialect;
  if (const auto mapped = mapped_.find(column.key); mapped != mapped_.end()) {
    const std::string& origin = mapped->second;
    if (const auto index = source_.find(origin, dialect)) return from_column(source_.table.columns[*index], column);
    if (!load_.payload.empty()) return from_attributes({parse_attribute(origin)}, column);
    if (!source_.table.open) source_.require(origin, "--map", dialect);
    return from_column(typed_column(origin, dialect), column);
  }
  const std::vector<Attribute> attributes = best_attributes(column);
  const std::optional<size_t> own = source_column(column);
  if (own && (attributes.empty() || fit_of(attributes.front(), column.name) == Fit::Ending)) {
    return from_column(source_.table.columns[*own], column);
  }
  if (attributes.size() > 1) {
    throw Refusal("{} could come from {}: choose with --map {}={}", column.name,
                  listing(transformed(attributes, &Attribute::text), "or"), column.name, attributes.front().text());
  }
  if (!attributes.empty()) return from_attributes(attributes, column);
  if (!events_.empty()) return std::nullopt;
  const bool is_payload = equals_ignoring_case(column_sql(column, dialect), load_.payload);
  if (!load_.payload.empty() && !is_payload) return from_attributes(guessed_attributes(column), column);
  if (!source_.table.open) return std::nullopt;
  return from_column({.name = column.name, .key = column.key, .origin = column.origin}, column);
}

Field Origins::require(std::string_view typed, std::string_view flag, const Type& assumed) {
  const Dialect dialect = load_.dialect;
  catalog::Column wanted = typed_column(typed, dialect);
  if (const auto index = source_.find(typed, dialect)) return from_column(source_.table.columns[*index], wanted);
  if (!load_.payload.empty()) {
    std::vector<Attribute> attributes{parse_attribute(typed)};
    if (!events_.find(attributes.front()) && best_attributes(wanted).size() == 1) attributes = best_attributes(wanted);
    const std::optional<Events::Seen> seen = events_.find(attributes.front());
    const Type type = seen ? type_for(*seen, dialect) : assumed;
    if (seen || (events_.empty() && type.kind != TypeKind::Unknown)) {
      const std::string name = column_name_for(attributes.front());
      return from_attributes(attributes, {.name = name, .key = name, .type = type, .type_known = true}).value();
    }
    if (!source_.table.open) {
      throw Refusal("{} names {}, which is no column of {} or {}, and {}", flag, typed, load_.target, source_.sql,
                    events_.empty() ? "an attribute's type takes --sample to tell" : "is in no sample event");
    }
  }
  if (!source_.table.open) source_.require(typed, flag, dialect);
  return from_column(wanted, wanted);
}

Field Origins::system_column(std::string_view name, TypeKind kind) {
  const catalog::Column column{.name = std::string(name),
                               .key = to_lower(name),
                               .type = {kind},
                               .type_known = true,
                               .not_null = catalog::Trust::Enforced};
  return from_column(column, column);
}

Field Origins::from_column(const catalog::Column& found, const catalog::Column& wanted) {
  const bool converts = needs_cast(found, wanted);
  const catalog::Column& typed = converts || !found.type_known ? wanted : found;
  return named({.column = column_sql(found, load_.dialect),
                .type = typed.type_known ? typed.type : Type(),
                .converts = converts,
                .stored_kind = found.type.kind,
                .nullable = !found.not_null},
               converts ? wanted : found);
}

std::optional<Field> Origins::from_attributes(std::vector<Attribute> attributes, const catalog::Column& wanted) {
  const std::optional<Events::Seen> seen = events_.find(attributes.front());
  if (!seen && !events_.empty()) return std::nullopt;
  Field field{.attributes = std::move(attributes), .is_container = seen && seen->is_container};
  field.nullable = !field.attributes.front().position;
  if (seen) field.type = type_for(*seen, load_.dialect);
  if (wanted.type_known) field.type = wanted.type;
  return named(std::move(field), wanted);
}

Field Origins::named(Field field, const catalog::Column& like) {
  const auto is_rival = [&](const auto& given) {
    const Field& other = given.first;
    if (!equals_ignoring_case(other.name, field.name)) return false;
    const bool is_same = other.origin() == field.origin() && other.converts == field.converts &&
                         (other.type == field.type || (!field.column.empty() && !field.converts));
    return !is_same;
  };
  field.name = column_sql(like, load_.dialect);
  for (int number = 2; std::ranges::any_of(given_, is_rival); ++number) {
    const std::string name = fmt::format("{}_{}", column_name_for(Attribute().member(like.name)), number);
    field.name = column_sql({.name = name, .key = name}, load_.dialect);
  }
  given_.emplace_back(field, like);
  return field;
}

void Origins::choose_row() {
  Attribute& row = load_.row;
  row = flattened_.value_or(Attribute());
  for (const auto& [field, column] : given_) {
    for (const Attribute& attribute : field.attributes) {
      if (attribute.is_on_the_way_to(row)) continue;
      if (!row.is_on_the_way_to(attribute)) {
        throw Refusal("{} comes from {}, beside the array {}: two arrays side by side take a table each", column.name,
                      attribute.text(), row.text());
      }
      row.arrays = attribute.arrays;
    }
  }
}

void Origins::check_values(const Field& field, const catalog::Column& column, std::vector<std::string>& faults) const {
  const std::optional<Events::Seen> seen =
      field.attributes.empty() ? std::nullopt : events_.find(field.attributes.front());
  if (!seen) return;
  const auto misfit = std::ranges::find_if(
      seen->values, [&](const auto& value) { return !fits_type(value.first, field.type, load_.dialect); });
  if (misfit != seen->values.end()) {
    constexpr size_t longest = 60;
    const std::string value = to_json(misfit->first);
    faults.push_back(fmt::format("{}: {} is {}, which does not fit {} {}", events_.place_of(misfit->second),
                                 field.origin(), value.size() > longest ? "a long value" : value, column.name,
                                 type_sql(load_.dialect, field.type)));
  }
  const bool is_skipped = std::ranges::count(load_.required, field.name, &Field::name) > 0;
  // An event that deletes a row seldom holds more than its key.
  if (!column.not_null || is_skipped || load_.deletes) return;
  if (const std::string place = events_.first_without(seen->attribute); !place.empty()) {
    faults.push_back(fmt::format("{}: {} is missing or null, but {} is NOT NULL", place, field.origin(), column.name));
  }
}

void Origins::note_unread() {
  std::vector<Attribute> attributes_read;
  std::set<std::string> columns_read;
  for (const auto& [field, column] : given_) {
    columns_read.insert(field.column);
    for (const Attribute& attribute : field.attributes) attributes_read.push_back(up_to_position(attribute));
  }
  std::vector<std::string> unread;
  for (const Events::Seen& seen : events_.seen()) {
    const auto holds = [&](const Attribute& read) { return read.holds(seen.attribute); };
    if (!seen.has_parts && std::ranges::none_of(attributes_read, holds)) unread.push_back(seen.attribute.text());
  }
  if (!unread.empty()) {
    load_.note("new in the sample events, and stored in no column: {}", listing(unread));
  }
  if (!load_.payload.empty()) return;
  for (const catalog::Column& column : source_.table.columns) {
    const std::string sql = column_sql(column, load_.dialect);
    const bool is_own = !source_.table.stream_of || source_.table.stream_of->find_column(column.key);
    if (is_own && !columns_read.contains(sql)) unread.push_back(sql);
  }
  if (!unread.empty()) load_.note("not read from {}: {}", source_.sql, listing(unread));
}

void Origins::finish() {
  choose_row();
  std::vector<std::string> faults;
  for (const auto& [field, column] : given_) check_values(field, column, faults);
  if (!faults.empty()) throw Refusal("{}", fmt::join(faults, "\n"));
  if (guessed_) {
    load_.note(
        "keys are guessed from the columns' names, and a key in another case reads as NULL: --sample FILE checks them");
  }
  note_unread();
}

}  // namespace mergelint::generate
