#include "plan/binder/inference.hpp"

#include <algorithm>
#include <utility>

#include "catalog/column_names.hpp"

namespace mergelint::plan {
namespace {

constexpr int most_passes = 12;
constexpr size_t usual_columns = 16;

}  // namespace

InferredTable& Inference::inferred(const catalog::TablePtr& found, bool may_guess_types) {
  InferredTable*& entry = table_index_[found->id];
  if (entry == nullptr) {
    entry =
        &tables_.emplace_back(InferredTable{.found = found,
                                            .number = tables_.size() + 1,
                                            .may_guess_types = guesses_types_ && (may_guess_types || !found->defined)});
  }
  return *entry;
}

const catalog::TablePtr& Inference::current(InferredTable& inferred) {
  if (inferred.current) return inferred.current;
  const auto untyped = [](const catalog::Column& column) { return column.type.kind == TypeKind::Unknown; };
  const auto& defined = inferred.found->columns;
  if (!inferred.is_open() && (!inferred.may_guess_types || std::ranges::none_of(defined, untyped))) {
    return inferred.current = inferred.found;
  }
  const size_t width = defined.size() + inferred.additions.size() + (inferred.is_open() ? 1 : 0);
  const bool fits = inferred.grown.use_count() == 1 && inferred.grown->columns.size() == width &&
                    inferred.grown->uncertain == (inferred.found->uncertain || inferred.contradicted);
  if (!fits) grow(inferred);
  for (size_t i = 0; types_fixed_ && i < width; ++i) {
    if (const auto slot = inferred.slot(i)) inferred.grown->columns[i].type = guessed_type(*slot);
  }
  return inferred.current = inferred.grown;
}

void Inference::grow(InferredTable& inferred) {
  using Source = catalog::Column::Source;
  const std::vector<InferredTable::Traits> before = std::exchange(inferred.traits, {});
  const bool had_rest = inferred.grown && inferred.grown->open;
  inferred.grown = std::make_shared<catalog::Table>(*inferred.found);
  catalog::Table& table = *inferred.grown;
  table.open = inferred.is_open();
  table.uncertain = table.uncertain || inferred.contradicted;
  table.columns.reserve(table.columns.size() + inferred.additions.size() + 1);
  inferred.traits.reserve(table.columns.capacity());

  const auto slot_for = [&](const catalog::Column& column, size_t rank = 0) -> std::optional<TypeSlot> {
    if (column.type_known || column.type.kind != TypeKind::Unknown || !inferred.may_guess_types) return std::nullopt;
    has_untyped_columns_ = true;
    return new_slot(column.name, rank);
  };
  for (size_t i = 0; i < table.columns.size(); ++i) {
    inferred.traits.push_back({before.empty() ? slot_for(table.columns[i]) : before[i].slot});
  }
  for (const bool positional : {true, false}) {
    for (size_t i = 0; i < inferred.additions.size(); ++i) {
      InferredTable::Addition& addition = inferred.additions[i];
      if (addition.key.starts_with('$') != positional) continue;
      catalog::Column& column = table.columns.emplace_back(addition.name, addition.key);
      column.source = Source::Inferred;
      column.origin = addition.origin;
      if (!addition.slot) addition.slot = slot_for(column, inferred.number);
      inferred.traits.push_back({addition.slot, i});
    }
  }
  if (!table.open) return;
  table.columns.push_back({.name = "other_columns", .key = "*", .source = Source::Rest});
  inferred.traits.push_back({had_rest ? before.back().slot : slot_for(table.columns.back())});
}

InferredTable::Addition* Inference::learn_column(InferredTable& inferred, const ast::Name& name, bool guessed) {
  if (pass_ + 2 >= most_passes || inferred.found->find_column(name.key)) return nullptr;
  const auto [entry, is_new] = inferred.addition_index.try_emplace(name.key, inferred.additions.size());
  if (is_new) {
    inferred.additions.reserve(usual_columns);
    inferred.additions.emplace_back(name.text, name.key, name.span, guessed);
  }
  InferredTable::Addition& addition = inferred.additions[entry->second];
  changed_ = changed_ || is_new || (addition.guessed && !guessed);
  addition.guessed = addition.guessed && guessed;
  return &addition;
}

void Inference::add_column(InferredTable& inferred, const ast::Name& name, bool guessed) {
  postpone_types();
  learn_column(inferred, name, guessed);
}

std::optional<TypeSlot> Inference::await_column(InferredTable& inferred, const ast::Name& name) {
  InferredTable::Addition* addition = learn_column(inferred, name, false);
  if (addition == nullptr || pass_ > 0 || !inferred.may_guess_types) return std::nullopt;
  if (!addition->slot) addition->slot = new_slot(name.text, inferred.number);
  return addition->slot;
}

void Inference::contradict(InferredTable& inferred, Problem problem) {
  if (inferred.contradicted) return;
  inferred.contradicted = true;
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
  // A changed guess can change the types of functions over it, so another pass is needed.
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
  for (InferredTable& entry : tables_) entry.current = nullptr;
  return ++pass_ <= most_passes;
}

}  // namespace mergelint::plan
