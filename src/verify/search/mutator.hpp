#pragma once

#include <optional>
#include <vector>

#include "verify/harness.hpp"

namespace mergelint::verify {

/// Changes cases. The results may break constraints.
class Mutator {
 public:
  /// `focus` is varied more than the other live slots.
  Mutator(Harness& harness, Slots focus, Rng& rng);

  // mutator.cpp
  /// One change to a value or to the rows.
  void mutate(Case& values);
  /// Gives some slot the next of its listed values, so that each is tried in turn.
  void rotate(Case& values);

  /// Gives distinct values to the columns that no test reads, so that a write to the wrong one changes the result.
  void contrast(Case& values);
  /// Where put() puts a value: in all the input's rows; in one row and the cells that join to it; in a copy of a row.
  enum class Reach { AllRows, JoinedCells, CopiedRow };
  void put(Case& values, SlotId id, const Value& value, Reach reach);

  /// What the slot stands for in its input's first row; NULL if there is none.
  Value meaning_in(const Case& values, SlotId id) const;
  bool can_change(SlotId id) const { return contains(live_, id); }
  /// Whether a filter, a join condition or a guard reads the slot.
  bool is_gated(SlotId id) const { return contains(gated_, id); }

  // mutator_steer.cpp
  /// Tries to make a test give `wanted`, from what it gave on this case.
  void steer(Case& values, const CaseCoverage& hits, SiteId test, Seen wanted);
  /// Tries to make an expression give a value.
  void aim(Case& values, const CaseCoverage& hits, SiteId expr, const Value& wanted);
  /// Changes something that an expression reads.
  void perturb(Case& values, const Flow& flow);

 private:
  SlotId pick_slot();
  SlotId pick_slot(size_t input);
  /// Adds a row if the input has none. Prefers a cell that holds `holding`.
  Cell pick_cell(Case& values, SlotId id, const Value* holding = nullptr);
  /// Setting a stream's METADATA$ISUPDATE also adds the other half of the update.
  void set(Case& values, const Cell& cell, const Value& value);
  /// Also sets every cell of the slot's family that held the same value, so that rows still join.
  void set_everywhere(Case& values, const Cell& cell, const Value& value);
  /// Does that in `percent` of the calls, and otherwise sets the one cell.
  void store(Case& values, const Cell& cell, const Value& value, size_t percent);
  /// A value from the slot's domain, or one beside the cell's own, which is likely to pass the same filters.
  Value another_value(const Case& values, const Cell& cell);
  void redraw(Case& values, SlotId id);
  void borrow(Case& values, SlotId id);
  void clone_row(Case& values, size_t input);
  void clone_entity(Case& values);
  void add_row(Case& values, size_t input);
  void remove_row(Case& values, size_t input);
  void scramble(Case& values, size_t input);
  void swap_cells(Case& values, size_t input);
  void add_update(Case& values, size_t input, size_t row);

  void steer_comparison(Case& values, const CaseCoverage& hits, const Site& test, Seen wanted);
  void steer_null(Case& values, const Flow& flow, bool to_null);
  void grow(Case& values, const Flow& flow, size_t rows);
  std::optional<Value> invert(const Value& cell, const Value& got, const Value& wanted);

  Harness& harness_;
  const InputSpace& space_;
  Domains& domains_;
  Rng& rng_;
  Slots focus_;
  Slots live_;
  Slots gated_;
  std::vector<Slots> live_by_input_;
  /// For each slot, the values that rotate() has yet to use.
  std::vector<std::vector<Value>> unused_;
};

}  // namespace mergelint::verify
