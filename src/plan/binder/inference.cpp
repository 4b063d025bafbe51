#include "plan/binder/inference.hpp"

#include <algorithm>
#include <initializer_list>

#include "text/ascii.hpp"

namespace mergelint::plan {
namespace {

constexpr int most_passes = 12;

/// For a column that no use gives a type: it only makes the rows of a witness look natural.
TypeKind kind_by_name(std::string_view name) {
  const std::string lower = "_" + to_lower(name);
  const auto ends_in = [&](std::initializer_list<std::string_view> endings) {
    return std::any_of(endings.begin(), endings.end(), [&](std::string_view end) { return lower.ends_with(end); });
  };
  if (ends_in({"_at", "_ts", "time", "timestamp", "_dttm"})) return TypeKind::Timestamp;
  if (ends_in({"date", "_dt", "_day", "_on"})) return TypeKind::Date;
  if (lower.starts_with("_is_") || lower.ends_with("$isupdate")) return TypeKind::Boolean;
  if (ends_in({"id", "key", "_no", "_num", "count", "amount", "qty", "quantity", "price", "total", "version"})) {
    return TypeKind::Integer;
  }
  return TypeKind::Text;
}

}  // namespace

bool Sketch::is_guessed(const std::string& key) const {
  const auto entry = addition_index.find(key);
  return entry != addition_index.end() && additions[entry->second].guessed;
}

Sketch& Inference::sketch(const catalog::TablePtr& found, bool may_guess_types) {
  Sketch*& entry = sketch_index_[found->id];
  if (entry == nullptr) {
    entry = &sketches_.emplace_back(
        Sketch{.found = found, .may_guess_types = guesses_types_ && (may_guess_types || !found->defined)});
  }
  return *entry;
}

const catalog::TablePtr& Inference::current(Sketch& sketch) {
  if (sketch.current) return sketch.current;
  const auto untyped = [](const catalog::Column& column) { return column.type.kind == TypeKind::Unknown; };
  const auto& defined = sketch.found->columns;
  if (!sketch.is_open() && (!sketch.may_guess_types || std::none_of(defined.begin(), defined.end(), untyped))) {
    return sketch.current = sketch.found;
  }
  auto table = std::make_shared<catalog::Table>(*sketch.found);
  table->open = sketch.is_open();
  table->doubtful = table->doubtful || sketch.contradicted;
  for (const bool positional : {true, false}) {
    for (const Sketch::Addition& addition : sketch.additions) {
      if (addition.column.key.starts_with('$') == positional) table->columns.push_back(addition.column);
    }
  }
  if (table->open) {
    table->columns.push_back({.name = "other_columns", .key = "*", .source = catalog::Column::Source::Rest});
  }
  for (catalog::Column& column : table->columns) {
    if (const auto slot = column_slot(sketch, column); slot && types_fixed_) column.type = guessed_type(*slot);
  }
  return sketch.current = std::move(table);
}

bool Inference::add_column(Sketch& sketch, const ast::Name& name, bool guessed) {
  if (pass_ + 2 >= most_passes || sketch.found->find_column(name.key)) return false;
  const auto [entry, is_new] = sketch.addition_index.emplace(name.key, sketch.additions.size());
  if (is_new) {
    const catalog::Column column{
        .name = name.text, .key = name.key, .source = catalog::Column::Source::Inferred, .origin = name.span};
    sketch.additions.push_back({column, guessed});
  } else if (bool& was_guessed = sketch.additions[entry->second].guessed; was_guessed && !guessed) {
    was_guessed = false;
  } else {
    return false;
  }
  changed_ = true;
  return true;
}

void Inference::contradict(Sketch& sketch, Problem problem) {
  if (sketch.contradicted) return;
  sketch.contradicted = true;
  changed_ = true;
  contradictions_.push_back(std::move(problem));
}

bool Inference::may_guess() {
  changed_ = changed_ || pass_ == 0;
  return pass_ > 0;
}

void Inference::mark_written(const std::string& id) {
  if (written_.insert(id).second && read_as_query_.contains(id)) changed_ = true;
}

bool Inference::may_read_as_query(const std::string& id) {
  read_as_query_.insert(id);
  return !written_.contains(id);
}

std::optional<TypeSlot> Inference::column_slot(const Sketch& sketch, const catalog::Column& column) {
  if (column.type_known || !sketch.may_guess_types) return std::nullopt;
  const std::string id = sketch.found->id + "\n" + column.key;
  if (column.type.kind != TypeKind::Unknown && !slot_index_.contains(id)) return std::nullopt;
  has_untyped_columns_ = true;
  return slot_named(id, column.name);
}

TypeSlot Inference::slot_named(const std::string& id, const std::string& name) {
  const auto [entry, is_new] = slot_index_.emplace(id, slots_.size());
  if (is_new) slots_.push_back({.parent = slots_.size(), .name = name});
  return entry->second;
}

TypeSlot Inference::root(TypeSlot slot) {
  while (slots_[slot].parent != slot) slot = slots_[slot].parent = slots_[slots_[slot].parent].parent;
  return slot;
}

void Inference::hint(TypeSlot slot, const Type& type, Strength strength) {
  Slot& group = slots_[root(slot)];
  if (type.kind == TypeKind::Unknown || strength <= group.strength) return;
  // A function's result has a type only once its arguments do, so guesses lead to further guesses.
  if (types_fixed_ && guessed_type(slot).kind != type.kind) retyped_ = true;
  group.type = type;
  group.strength = strength;
}

void Inference::link(TypeSlot a, TypeSlot b) {
  a = root(a);
  b = root(b);
  if (a == b) return;
  if (b < a) std::swap(a, b);
  slots_[b].parent = a;
  hint(a, slots_[b].type, slots_[b].strength);
}

Type Inference::guessed_type(TypeSlot slot) {
  const Slot& group = slots_[root(slot)];
  return group.strength == Strength::None ? default_type(dialect_, kind_by_name(group.name)) : group.type;
}

bool Inference::needs_another_pass() {
  if (!changed_) {
    if (!has_untyped_columns_ || (types_fixed_ && !retyped_)) return false;
    types_fixed_ = true;
  }
  retyped_ = false;
  changed_ = false;
  for (Sketch& entry : sketches_) entry.current = nullptr;
  return ++pass_ <= most_passes;
}

}  // namespace mergelint::plan
