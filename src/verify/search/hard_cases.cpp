#include "verify/search/hard_cases.hpp"

#include <algorithm>

#include "verify/inputs/hard_samples.hpp"

namespace mergelint::verify {
namespace {

void set_in_all_rows(Harness& harness, Case& values, SlotId id, const Value& value) {
  const Slot& slot = harness.space.slot(id);
  const std::optional<Value> fitting = harness.domains.fit(id, value);
  for (size_t row = 0; fitting && row < values[slot.input].size(); ++row) {
    Value& cell = values[slot.input].edit(row)[slot.column];
    cell = harness.domains.put(id, cell, *fitting);
  }
}

/// Two texts that are joined give the same as two others, if a separator moves from the end of one into the next.
bool shift_separators(Harness& harness, const Case& base, const Slots& slots, const std::function<bool(Case&)>& visit) {
  for (const SlotId first : slots) {
    for (const SlotId second : slots) {
      const Slot& slot = harness.space.slot(first);
      if (first == second || slot.input != harness.space.slot(second).input) continue;
      std::vector<Value> separators{Value::text("")};
      std::ranges::copy_if(slot.hints, std::back_inserter(separators),
                           [](const Value& hint) { return hint.kind() == TypeKind::Text; });
      for (const Value& separator : separators) {
        const std::string between(separator.as_text());
        Case values = base;
        for (const SlotId id : slots) {
          if (harness.space.slot(id).input == slot.input) continue;
          if (harness.space.slot(id).family_id == slot.family_id)
            set_in_all_rows(harness, values, id, Value::text("1"));
          if (harness.space.slot(id).family_id == harness.space.slot(second).family_id)
            set_in_all_rows(harness, values, id, Value::text("2" + between + "3"));
        }
        set_in_all_rows(harness, values, first, Value::text("1" + between + "2"));
        set_in_all_rows(harness, values, second, Value::text("3"));
        if (!visit(values)) return false;
      }
    }
  }
  return true;
}

}  // namespace

void for_each_hard_case(Harness& harness, std::span<const Case> bases, const Slots& slots, std::span<const Value> leads,
                        const std::function<bool(Case&)>& visit) {
  constexpr size_t most_shifted_slots = 24;
  for (const Case& base : bases) {
    if (slots.size() <= most_shifted_slots && !shift_separators(harness, base, slots, visit)) return;
  }
  std::vector<std::vector<Value>> samples;
  size_t longest = 0;
  for (const SlotId id : slots) {
    const Slot& slot = harness.space.slot(id);
    std::vector<Value>& own = samples.emplace_back(leads.begin(), leads.end());
    std::ranges::copy(hard_samples(slot.content, slot.hints), std::back_inserter(own));
    longest = std::max(longest, own.size());
  }
  Rng rng;
  for (size_t rank = 0; rank < longest; ++rank) {
    for (const Case& base : bases) {
      Case mixed = base;
      for (size_t i = 0; i < slots.size(); ++i) {
        if (!samples[i].empty() && rng.below(3) != 0) set_in_all_rows(harness, mixed, slots[i], rng.pick(samples[i]));
        if (rank >= samples[i].size()) continue;
        Case values = base;
        set_in_all_rows(harness, values, slots[i], samples[i][rank]);
        if (!visit(values)) return;
      }
      if (slots.size() > 1 && !visit(mixed)) return;
    }
  }
}

}  // namespace mergelint::verify
