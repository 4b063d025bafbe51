#include "plan/binder/inference.hpp"

#include <algorithm>
#include <utility>

#include "catalog/column_names.hpp"

namespace mergelint::plan {
namespace {

constexpr int most_passes = 12;
constexpr size_t usual_columns = 16;

}  // namespace

Sketch& Inference::sketch(const catalog::TablePtr& found, bool may_guess_types) {
  Sketch*& entry = sketch_index_[found->id];
  if (entry == nullptr) {
    entry = &sketches_.emplace_back(Sketch{.found = found,
                                           .number = sketches_.size() + 1,
                                           .may_guess_types = guesses_types_ && (may_guess_types || !found->defined)});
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
  const size_t width = defined.size() + sketch.additions.size() + (sketch.is_open() ? 1 : 0);
  const bool fits = sketch.grown.use_count() == 1 && sketch.grown->columns.size() == width &&
                    sketch.grown->doubtful == (sketch.found->doubtful || sketch.contradicted);
  if (!fits) grow(sketch);
  for (size_t i = 0; types_fixed_ && i < width; ++i) {
    if (const auto slot = sketch.slot(i)) sketch.grown->columns[i].type = guessed_type(*slot);
  }
  return sketch.current = sketch.grown;
}

void Inference::grow(Sketch& sketch) {
  using Source = catalog::Column::Source;
  const std::vector<Sketch::Traits> before = std::exchange(sketch.traits, {});
  const bool had_rest = sketch.grown && sketch.grown->open;
  sketch.grown = std::make_shared<catalog::Table>(*sketch.found);
  catalog::Table& table = *sketch.grown;
  table.open = sketch.is_open();
  table.doubtful = table.doubtful || sketch.contradicted;
  table.columns.reserve(table.columns.size() + sketch.additions.size() + 1);
  sketch.traits.reserve(table.columns.capacity());

  const auto slot_for = [&](const catalog::Column& column, size_t rank = 0) -> std::optional<TypeSlot> {
    if (column.type_known || column.type.kind != TypeKind::Unknown || !sketch.may_guess_types) return std::nullopt;
    has_untyped_columns_ = true;
    return new_slot(column.name, rank);
  };
  for (size_t i = 0; i < table.columns.size(); ++i) {
    sketch.traits.push_back({before.empty() ? slot_for(table.columns[i]) : before[i].slot});
  }
  for (const bool positional : {true, false}) {
    for (size_t i = 0; i < sketch.additions.size(); ++i) {
      Sketch::Addition& addition = sketch.additions[i];
      if (addition.key.starts_with('$') != positional) continue;
      catalog::Column& column = table.columns.emplace_back(addition.name, addition.key);
      column.source = Source::Inferred;
      column.origin = addition.origin;
      if (!addition.slot) addition.slot = slot_for(column, sketch.number);
      sketch.traits.push_back({addition.slot, i});
    }
  }
  if (!table.open) return;
  table.columns.push_back({.name = "other_columns", .key = "*", .source = Source::Rest});
  sketch.traits.push_back({had_rest ? before.back().slot : slot_for(table.columns.back())});
}

Sketch::Addition* Inference::learn_column(Sketch& sketch, const ast::Name& name, bool guessed) {
  if (pass_ + 2 >= most_passes || sketch.found->find_column(name.key)) return nullptr;
  const auto [entry, is_new] = sketch.addition_index.try_emplace(name.key, sketch.additions.size());
  if (is_new) {
    sketch.additions.reserve(usual_columns);
    sketch.additions.emplace_back(name.text, name.key, name.span, guessed);
  }
  Sketch::Addition& addition = sketch.additions[entry->second];
  changed_ = changed_ || is_new || (addition.guessed && !guessed);
  addition.guessed = addition.guessed && guessed;
  return &addition;
}

void Inference::add_column(Sketch& sketch, const ast::Name& name, bool guessed) {
  postpone_types();
  learn_column(sketch, name, guessed);
}

std::optional<TypeSlot> Inference::await_column(Sketch& sketch, const ast::Name& name) {
  Sketch::Addition* addition = learn_column(sketch, name, false);
  if (addition == nullptr || pass_ > 0 || !sketch.may_guess_types) return std::nullopt;
  if (!addition->slot) addition->slot = new_slot(name.text, sketch.number);
  return addition->slot;
}

void Inference::contradict(Sketch& sketch, Problem problem) {
  if (sketch.contradicted) return;
  sketch.contradicted = true;
  postpone_types();
  changed_ = true;
  contradictions_.push_back(std::move(problem));
}

bool Inference::may_guess() {
  changed_ = changed_ || pass_ == 0;
  postpone_types();
  return pass_ > 0;
}

void Inference::mark_written(const std::string& id) {
  if (!written_.insert(id).second || !read_as_query_.contains(id)) return;
  changed_ = true;
  postpone_types();
}

bool Inference::may_read_as_query(const std::string& id) {
  read_as_query_.insert(id);
  return !written_.contains(id);
}

TypeSlot Inference::parameter_slot(const std::string& name) {
  const auto [entry, is_new] = parameter_slots_.try_emplace(name, slots_.size());
  return is_new ? new_slot(name) : entry->second;
}

TypeSlot Inference::new_slot(const std::string& name, size_t rank) {
  slots_.reserve(2 * usual_columns);
  Slot& slot = slots_.emplace_back(slots_.size());
  slot.name = name;
  slot.rank = rank;
  return slot.parent;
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

void Inference::hint(TypeSlot slot, TypeKind kind, Strength strength) {
  if (strength > slots_[root(slot)].strength) hint(slot, default_type(dialect_, kind), strength);
}

void Inference::link(TypeSlot a, TypeSlot b) {
  a = root(a);
  b = root(b);
  if (a == b) return;
  if (std::pair(slots_[b].rank, b) < std::pair(slots_[a].rank, a)) std::swap(a, b);
  if (types_fixed_ && guessed_type(a).kind != guessed_type(b).kind) retyped_ = true;
  slots_[b].parent = a;
  hint(a, slots_[b].type, slots_[b].strength);
}

const Type& Inference::guessed_type(TypeSlot slot) {
  Slot& group = slots_[root(slot)];
  if (group.type.kind == TypeKind::Unknown) group.type = default_type(dialect_, catalog::kind_by_name(group.name));
  return group.type;
}

bool Inference::is_outdated() const { return changed_ && pass_ < most_passes; }

bool Inference::needs_another_pass() {
  if (!changed_) {
    if (!has_untyped_columns_ || (types_fixed_ && !retyped_)) return false;
    types_fixed_ = true;
  } else if (pass_ == 0 && !types_postponed_) {
    types_fixed_ = has_untyped_columns_;
  }
  retyped_ = false;
  changed_ = false;
  for (Sketch& entry : sketches_) entry.current = nullptr;
  return ++pass_ <= most_passes;
}

}  // namespace mergelint::plan
