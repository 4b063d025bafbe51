#include "verify/inputs/domain.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "dialect/quirks.hpp"
#include "dialect/semantics.hpp"
#include "text/error.hpp"
#include "text/ranges.hpp"
#include "value/cast.hpp"
#include "value/variant.hpp"
#include "verify/inputs/samples.hpp"
#include "verify/inputs/text_format.hpp"

namespace mergelint::verify {

namespace {

constexpr size_t common_ranks = 3;
constexpr size_t max_shared_hints = 2000;
constexpr size_t max_neighboured_hints = 24;

Value get_part(const Value& json, std::span<const std::optional<std::string>> path, size_t element) {
  if (path.empty()) return json;
  if (path[0]) return get_part(variant_member(json, *path[0]), path.subspan(1), element);
  if (!has_shape(json, VariantShape::Array) || json.as_variant().elements.empty()) return {};
  const std::vector<Value>& elements = json.as_variant().elements;
  return get_part(elements[element % elements.size()], path.subspan(1), element);
}

/// The JSON with the part at `path` set to `value`. A NULL value removes the member.
Value put_part(const Value& json, std::span<const std::optional<std::string>> path, const Value& value,
               size_t element) {
  if (path.empty()) return value;
  if (!path[0]) {
    std::vector<Value> elements =
        has_shape(json, VariantShape::Array) ? json.as_variant().elements : std::vector<Value>{};
    if (elements.empty()) elements.emplace_back();
    Value& chosen = elements[element % elements.size()];
    chosen = put_part(chosen, path.subspan(1), value, element);
    if (chosen.is_null()) chosen = json_null();
    return make_array(std::move(elements));
  }
  std::vector<VariantMember> members;
  if (has_shape(json, VariantShape::Object)) members = json.as_variant().members;
  std::erase_if(members, [&](const VariantMember& member) { return member.key == *path[0]; });
  const Value inner = put_part(variant_member(json, *path[0]), path.subspan(1), value, element);
  if (!inner.is_null()) members.push_back({*path[0], inner});
  return make_object(std::move(members));
}

Value as_json(const Value& cell) {
  return cell.kind() == TypeKind::Text ? parse_json(cell.as_text()).value_or(Value()) : cell;
}

}  // namespace

Domains::Domains(const InputSpace& space, int64_t clock) : space_(space), clock_(clock), pools_(space.slots().size()) {}

std::optional<Value> Domains::fit(SlotId id, const Value& value) const {
  const Slot& slot = space_.slot(id);
  const Dialect dialect = space_.dialect();
  if (value.is_null()) return slot.not_null ? std::nullopt : std::optional(value);
  try {
    if (value.kind() == TypeKind::Variant && !has_shape(value, VariantShape::Scalar))
      return slot.type.kind == TypeKind::Variant ? value
                                                 : assignment_cast(Value::text(to_json(value)), slot.type, dialect);
    Value scalar = unwrap(value);
    if (slot.shape == "array" && !semantics(dialect).variant_arrays)
      return scalar.kind() == slot.content ? std::optional(make_array({scalar})) : std::nullopt;
    const bool holds_text = slot.type.kind == TypeKind::Text;
    if (slot.content != slot.type.kind && slot.content != scalar.kind() && slot.content != TypeKind::Unknown &&
        !(is_numeric(slot.content) && is_numeric(scalar.kind()))) {
      if (const auto meant = try_cast(scalar, default_type(dialect, slot.content), dialect)) {
        scalar = *meant;
      } else if (scalar.kind() != TypeKind::Text) {
        return std::nullopt;
      }
    }
    if (slot.type.kind == TypeKind::Variant) {
      const bool native = is_numeric(scalar.kind()) || scalar.kind() == TypeKind::Boolean;
      return to_variant(native ? scalar : formatted(scalar, slot.format));
    }
    if (holds_text && scalar.kind() != TypeKind::Text) scalar = formatted(scalar, slot.format);
    if (!holds_text && slot.type.kind != TypeKind::Other && !try_cast(scalar, slot.type, dialect)) return std::nullopt;
    scalar = assignment_cast(scalar, slot.type, dialect);
    return scalar.is_null() && slot.not_null ? std::nullopt : std::optional(scalar);
  } catch (const SqlError&) {
    return std::nullopt;
  }
}

Value Domains::meaning(SlotId id, const Value& stored) const {
  const Slot& slot = space_.slot(id);
  Value scalar = unwrap(stored);
  if (scalar.kind() != TypeKind::Text || slot.content == TypeKind::Text) return scalar;
  try {
    return cast(scalar, default_type(space_.dialect(), slot.content), space_.dialect());
  } catch (const SqlError&) {
    return {};
  }
}

std::optional<Value> Domains::moved(SlotId id, const Value& stored, double amount) const {
  return fit(id, shifted(meaning(id, stored), amount));
}

Value Domains::get(const Case& values, const Cell& cell) const {
  const Slot& slot = space_.slot(cell.slot);
  const Value& stored = values[slot.input][cell.row][slot.column];
  return slot.path.empty() ? stored : get_part(as_json(stored), slot.path, cell.element);
}

void Domains::set(Case& values, const Cell& cell, const Value& value) const {
  const Slot& slot = space_.slot(cell.slot);
  const SlotId column = space_.inputs()[slot.input].columns[slot.column];
  Value& stored = values[slot.input].edit(cell.row)[slot.column];
  stored = slot.path.empty() ? value
                             : fit(column, put_part(as_json(stored), slot.path, value, cell.element)).value_or(stored);
}

/// An object of the members that are read, or an array with an element for each rank.
Value Domains::container(SlotId id, const std::vector<size_t>& ranks) {
  std::vector<VariantMember> members;
  for (const SlotId child : space_.slot(id).children) {
    if (const auto& key = space_.slot(child).path.back()) {
      if (!ranks.empty()) members.push_back({*key, plain(child, ranks[0])});
      continue;
    }
    return make_array(transformed(ranks, [&](size_t rank) { return plain(child, rank); }));
  }
  return make_object(std::move(members));
}

Value Domains::make_plain(SlotId id, size_t rank) {
  const Slot& slot = space_.slot(id);
  if (!slot.children.empty()) {
    size_t length = 1;
    for (const SlotId child : slot.children) length = std::max(length, space_.slot(child).elements);
    return fit(id, container(id, std::vector(length, rank))).value_or(Value());
  }
  if (slot.type.name == "uuid") return Value::text(fmt::format("00000000-0000-0000-0000-{:012}", rank + 1));
  Value sample = slot.names_zone && rank == 0 ? Value::text("UTC") : plain_sample(slot.content, rank, clock_);
  if (slot.shape == "array")
    sample = make_array({semantics(space_.dialect()).variant_arrays ? to_variant(sample) : sample});
  if (slot.shape == "object") sample = make_object({{"a", to_variant(sample)}});
  // If the sample does not fit a narrow type, fall back to one digit, then to a fraction.
  const auto digit = static_cast<int64_t>(rank % 9 + 1);
  for (const Value& value : {sample, Value::integer(digit), Value::decimal({digit, std::max(slot.type.scale, 1)})}) {
    if (auto fitted = fit(id, value)) return *fitted;
  }
  return {};
}

Value Domains::plain(SlotId id, size_t rank) {
  if (rank >= 2 * common_ranks) return make_plain(id, rank);
  std::vector<Value>& known = pools_[id].plain;
  while (known.size() <= rank) known.push_back(make_plain(id, known.size()));
  return known[rank];
}

void Domains::add(SlotId id, const Value& value, std::vector<Value>& values) const {
  spend(32 + 2 * values.size());
  if (const std::optional<Value> fitted = fit(id, value)) add_once(values, *fitted);
}

Domains::Pool& Domains::filled(SlotId id) {
  Pool& pool = pools_[id];
  if (std::exchange(pool.filled, true)) return pool;
  const Slot& slot = space_.slot(id);
  if (!slot.children.empty()) {
    add(id, container(id, {}), pool.hostile);
    for (const std::vector<size_t>& ranks : {std::vector<size_t>{0}, {0, 0}, {0, 1}, {1, 0, 2}})
      add(id, container(id, ranks), pool.near);
    return pool;
  }
  if (!slot.shape.empty() || (slot.type.kind == TypeKind::Other && unsigned_bits(slot.type.name) == 0)) return pool;

  std::vector<Value> hints = slot.hints;
  for (const SlotId related : space_.family(id)) {
    if (related != id && hints.size() < max_shared_hints)
      hints.insert(hints.end(), space_.slot(related).hints.begin(), space_.slot(related).hints.end());
    if (slot.content != TypeKind::Text) continue;
    for (const size_t length : space_.slot(related).lengths) {
      add(id, text_of_length(length), pool.near);
      add(id, text_of_length(length + 1), pool.near);
    }
  }
  for (size_t i = 0; i < hints.size(); ++i) {
    const bool is_junk = slot.content != TypeKind::Text && hints[i].kind() == TypeKind::Text;
    add(id, hints[i], is_junk && slot.content != slot.type.kind ? pool.near : pool.hinted);
    if (i >= max_neighboured_hints) continue;
    const Value meant = meaning(id, hints[i]);
    for (const Value& near : neighbours(meant.is_null() ? hints[i] : meant)) add(id, near, pool.near);
  }

  for (const Value& value : hostile_samples(slot.content, slot.type, clock_)) add(id, value, pool.hostile);
  if (slot.type.kind == TypeKind::Variant) pool.hostile.push_back(json_null());
  if (slot.type.kind == TypeKind::Text && slot.content != TypeKind::Text) {
    // Hostile texts: some fail to convert, and '01' converts to the same number as '1'.
    for (const char* text : {"x", "", "01"}) {
      const Value junk = Value::text(text);
      if (try_cast(junk, slot.type, space_.dialect()) == junk) pool.hostile.push_back(junk);
    }
  }
  return pool;
}

const std::vector<Value>& Domains::hinted(SlotId id) { return filled(id).hinted; }

Value Domains::draw(SlotId id, Rng& rng) {
  const size_t roll = rng.below(100);
  if (roll < 40) return plain(id, rng.below(common_ranks));
  if (roll < 55 && !space_.slot(id).not_null) return {};
  const Pool& pool = filled(id);
  if (roll < 72 && !pool.hinted.empty()) return rng.pick(pool.hinted);
  if (roll < 85 && !pool.near.empty()) return rng.pick(pool.near);
  if (roll >= 75 && !pool.hostile.empty()) return rng.pick(pool.hostile);
  return plain(id, rng.below(common_ranks));
}

std::vector<Value> Domains::listed(SlotId id, size_t most_of_a_kind) {
  std::vector<Value> values;
  if (!space_.slot(id).not_null) values.emplace_back();
  for (size_t rank = 0; rank < common_ranks; ++rank) values.push_back(plain(id, rank));
  const Pool& pool = filled(id);
  const size_t longest = std::max({pool.hinted.size(), pool.near.size(), pool.hostile.size()});
  for (size_t i = 0; i < std::min(longest, most_of_a_kind); ++i) {
    for (const auto* kind : {&pool.hinted, &pool.near, &pool.hostile}) {
      if (i < kind->size()) values.push_back((*kind)[i]);
    }
  }
  return values;
}

}  // namespace mergelint::verify
