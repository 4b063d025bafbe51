#pragma once

#include <optional>
#include <vector>

#include "verify/inputs/input_space.hpp"
#include "verify/search/rng.hpp"

namespace mergelint::verify {

/// The values worth trying in each slot. All are as the slot stores them, and fit its type.
class Domains {
 public:
  /// Call InputSpace::settle() first.
  Domains(const InputSpace& space, int64_t clock);

  /// The `rank`th plain value: 1, 2, 3; 'a', 'b', 'c'; and so on. Slots of one content share them, so that joins match.
  /// Never NULL, unless the type is not modelled.
  Value plain(SlotId id, size_t rank);
  /// The constants that the statements use with the slot or its family.
  const std::vector<Value>& hinted(SlotId id);
  /// A random value: mostly a plain one; else a constant or its neighbour, NULL, or a boundary value.
  Value draw(SlotId id, Rng& rng);
  /// The values that draw() can give, the commonest first; never empty. It takes at most `most_of_a_kind` each of the
  /// constants, their neighbours and the boundary values.
  std::vector<Value> listed(SlotId id, size_t most_of_a_kind = SIZE_MAX);

  /// A scalar as the slot would store it; nullopt if it cannot.
  std::optional<Value> fit(SlotId id, const Value& value) const;
  std::optional<Value> fit(SlotId id, const std::optional<Value>& value) const {
    return value ? fit(id, *value) : value;
  }
  /// The scalar that a stored value stands for, such as the date in a text; NULL if there is none.
  Value meaning(SlotId id, const Value& stored) const;
  Value meaning(const Case& values, const Cell& cell) const { return meaning(cell.slot, get(values, cell)); }
  /// A stored number or time, moved by so many units or days; nullopt if the slot cannot hold that.
  std::optional<Value> moved(SlotId id, const Value& stored, double amount) const;

  /// Reads or replaces the slot's value within its column, which may hold JSON.
  Value get(const Case& values, const Cell& cell) const;
  void set(Case& values, const Cell& cell, const Value& value) const;

 private:
  struct Pool {
    std::vector<Value> plain;
    bool filled = false;
    std::vector<Value> hinted;
    std::vector<Value> near;
    std::vector<Value> hostile;
  };

  Pool& filled(SlotId id);
  void add(SlotId id, const Value& value, std::vector<Value>& values) const;
  Value make_plain(SlotId id, size_t rank);
  Value container(SlotId id, const std::vector<size_t>& ranks);

  const InputSpace& space_;
  int64_t clock_;
  std::vector<Pool> pools_;
};

}  // namespace mergelint::verify
