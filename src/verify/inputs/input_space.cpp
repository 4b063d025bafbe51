#include "verify/inputs/input_space.hpp"

#include <algorithm>
#include <iterator>

#include "catalog/column_names.hpp"
#include "dialect/quirks.hpp"
#include "text/ranges.hpp"
#include "verify/inputs/element_type.hpp"

namespace mergelint::verify {

namespace {

/// Whether a type of this kind may hold values of another, as a text may hold dates.
bool is_container(TypeKind kind) {
  return kind == TypeKind::Unknown || kind == TypeKind::Text || kind == TypeKind::Variant || kind == TypeKind::Other;
}

}  // namespace

bool is_shape(const Type& type) {
  return type.kind == TypeKind::Variant && (type.name == "array" || type.name == "object");
}

void unite(Slots& into, const Slots& more) {
  if (more.size() == 1) {
    const auto place = std::ranges::lower_bound(into, more[0]);
    if (place == into.end() || *place != more[0]) into.insert(place, more[0]);
    return;
  }
  if (std::ranges::includes(into, more)) return;
  Slots both;
  both.reserve(into.size() + more.size());
  std::ranges::set_union(into, more, std::back_inserter(both));
  into = std::move(both);
}

bool overlap(const Slots& a, const Slots& b) {
  return std::ranges::any_of(a, [&](SlotId id) { return std::ranges::binary_search(b, id); });
}

size_t row_count(const Case& values) {
  size_t rows = 0;
  for (const engine::Rows& each : values) rows += each.size();
  return rows;
}

size_t longest_input(const Case& values) {
  return values.empty() ? 0 : std::ranges::max_element(values, {}, &engine::Rows::size)->size();
}

std::optional<size_t> InputSpace::find(Input::Kind kind, std::string_view name) const {
  for (auto [named, end] = inputs_by_name_.equal_range(name); named != end; ++named) {
    if (inputs_[named->second].kind == kind) return named->second;
  }
  return std::nullopt;
}

std::vector<Cell> InputSpace::cells(const Case& values, std::span<const SlotId> ids) const {
  std::vector<Cell> all;
  for (const SlotId id : ids) {
    for (size_t row = 0; row < rows_in(values, id); ++row) all.push_back({id, row});
  }
  return all;
}

size_t InputSpace::add_input(Input input) {
  inputs_by_name_.emplace(input.name, inputs_.size());
  inputs_.push_back(std::move(input));
  return inputs_.size() - 1;
}

SlotId InputSpace::add_slot(Slot slot) {
  slot.family_id = static_cast<SlotId>(slots_.size());
  if (!is_container(slot.type.kind)) slot.content = slot.type.kind;
  if (unsigned_bits(slot.type.name) > 0) slot.content = TypeKind::Integer;
  if (is_shape(slot.type)) slot.shape = slot.type.name;
  slots_.push_back(std::move(slot));
  return slots_.back().family_id;
}

size_t InputSpace::add_table(const catalog::TablePtr& table) {
  if (const auto found = find(Input::Kind::Table, table->id)) return *found;
  Input added{.kind = Input::Kind::Table, .name = table->id, .table = table, .changes = change_columns(*table)};
  added.columns.reserve(table->columns.size());
  for (size_t i = 0; i < table->columns.size(); ++i) {
    added.columns.push_back(add_slot({.input = inputs_.size(), .column = i, .type = table->columns[i].type}));
    if (const Type element = element_type(table->columns[i], dialect_); element.kind != TypeKind::Unknown)
      slots_.back().content = element.kind;
  }
  return add_input(std::move(added));
}

SlotId InputSpace::add_unknown(Input::Kind kind, const std::string& name, const Type& type) {
  if (const auto found = find(kind, name)) return inputs_[*found].columns[0];
  const SlotId id = add_slot({.input = inputs_.size(), .type = type});
  add_input({.kind = kind, .name = name, .columns = {id}});
  return id;
}

SlotId InputSpace::add_part(SlotId parent, const std::optional<std::string>& key) {
  for (const SlotId child : slots_[parent].children) {
    if (slots_[child].path.back() == key) return child;
  }
  Slot part{.input = slots_[parent].input, .column = slots_[parent].column, .path = slots_[parent].path};
  part.path.push_back(key);
  const catalog::TablePtr& table = inputs_[part.input].table;
  if (table && !key && part.path.size() == 1) part.type = element_type(table->columns[part.column], dialect_);
  if (part.type.kind == TypeKind::Unknown) part.type.kind = TypeKind::Variant;
  const SlotId id = add_slot(std::move(part));
  slots_[parent].children.push_back(id);
  return id;
}

SlotId InputSpace::head(SlotId id) {
  while (slots_[id].family_id != id) id = slots_[id].family_id = slots_[slots_[id].family_id].family_id;
  return id;
}

void InputSpace::join_families(SlotId a, SlotId b) {
  const SlotId first = head(a);
  const SlotId second = head(b);
  slots_[std::max(first, second)].family_id = std::min(first, second);
}

TypeKind InputSpace::guess_content(SlotId id) const {
  const Slots& related = family(id);
  for (const SlotId other : related) {
    if (slots_[other].content != TypeKind::Unknown) return slots_[other].content;
  }
  for (const SlotId other : related) {
    if (slots_[other].type.kind == TypeKind::Text) return TypeKind::Text;
  }
  for (const SlotId other : related) {
    if (!slots_[other].hints.empty()) return slots_[other].hints[0].kind();
  }
  const Slot& first = slots_[related[0]];
  if (!first.path.empty() && first.path.back()) return catalog::kind_by_name(*first.path.back());
  const Input& named = inputs_[first.input];
  return catalog::kind_by_name(named.table ? named.table->columns[first.column].name : named.name);
}

void InputSpace::settle() {
  families_.resize(slots_.size());
  for (SlotId id = 0; id < slots_.size(); ++id) {
    slots_[id].family_id = head(id);
    families_[slots_[id].family_id].push_back(id);
  }
  for (SlotId id = 0; id < slots_.size(); ++id) {
    Slot& open = slots_[id];
    if (open.content == TypeKind::Unknown && open.children.empty()) open.content = guess_content(id);
    if (open.type.kind != TypeKind::Unknown) continue;
    open.type = default_type(dialect_, open.children.empty() ? open.content : TypeKind::Variant);
  }
}

Case InputSpace::empty_case() const {
  return transformed(inputs_, [](const Input& each) { return engine::Rows(each.columns.size()); });
}

}  // namespace mergelint::verify
