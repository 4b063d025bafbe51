#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/rows.hpp"
#include "plan/statement.hpp"
#include "verify/inputs/json_access.hpp"
#include "verify/inputs/stream_changes.hpp"

namespace mergelint::verify {

using SlotId = uint32_t;
/// Sorted and unique.
using Slots = std::vector<SlotId>;

void unite(Slots& into, const Slots& more);
bool overlap(const Slots& a, const Slots& b);
inline bool contains(const Slots& slots, SlotId id) { return std::ranges::binary_search(slots, id); }

/// Adds the item, unless the list has it or is full.
template <class Item>
void add_once(std::vector<Item>& items, const Item& item, size_t most = SIZE_MAX) {
  if (items.size() < most && std::ranges::find(items, item) == items.end()) items.push_back(item);
}

/// A variant type that holds only arrays, or only objects.
bool is_shape(const Type& type);

/// Something that a case gives values to. A parameter is a table of one cell. An opaque function is a table of one
/// column, whose rows are the results that it can give.
struct Input {
  enum class Kind { Table, Parameter, Function } kind{};
  /// The table's id, or the parameter's or function's name.
  std::string name;
  catalog::TablePtr table;
  std::vector<SlotId> columns;
  /// Of a table that is read as a stream.
  std::optional<ChangeColumns> changes;
  bool written = false;
  /// The programs create it: it starts empty.
  bool created = false;

  bool is_metadata(size_t column) const { return changes && changes->holds(column); }
  bool has_free_rows() const { return kind == Kind::Table && !created; }
};

/// One thing that a search can vary: a column of an input, or a part of the JSON in one.
struct Slot {
  size_t input = 0;
  size_t column = 0;
  /// The path within the column's JSON; empty for the column itself.
  PathPattern path;
  std::vector<SlotId> children;
  Type type;
  /// What its values stand for: a text or a variant may hold a date. Unknown before InputSpace::settle().
  TypeKind content = TypeKind::Unknown;
  /// The format of dates that are held as text: see accepted_format().
  std::string format;
  /// "array" or "object" where its JSON must be one.
  std::string shape;
  /// Of an array's element: how many there must be for each constant subscript to find one.
  size_t elements = 1;
  /// Constants that it is compared with or computed with, and lengths at which its texts are cut.
  std::vector<Value> hints;
  std::vector<size_t> lengths;
  /// Slots that are compared with or assigned to each other form a family (by union-find), and share their values.
  SlotId family_id = 0;
  bool not_null = false;
  bool names_zone = false;
  /// It is compared with a constant.
  bool tested = false;
  /// A statement fills it with generated values, such as UUIDs.
  bool drawn = false;
  /// Its values can affect the outcome.
  bool live = false;
  /// The generator does not choose its values: they follow from the other columns.
  bool derived = false;
};

/// One test case: rows for every input, parallel to InputSpace::inputs().
using Case = std::vector<engine::Rows>;
size_t row_count(const Case& values);
/// The most rows that one input has.
size_t longest_input(const Case& values);

/// Where one value of a case lies. `element` indexes an array in the slot's JSON.
struct Cell {
  SlotId slot = 0;
  size_t row = 0;
  size_t element = 0;

  bool operator==(const Cell&) const = default;
};

/// All that can vary between the cases of some statements.
class InputSpace {
 public:
  explicit InputSpace(Dialect dialect) : dialect_(dialect) {}

  Dialect dialect() const { return dialect_; }
  const std::vector<Input>& inputs() const { return inputs_; }
  Input& input(size_t index) { return inputs_[index]; }
  const std::vector<Slot>& slots() const { return slots_; }
  const Slot& slot(SlotId id) const { return slots_[id]; }
  Slot& slot(SlotId id) { return slots_[id]; }
  std::optional<size_t> find(Input::Kind kind, std::string_view name) const;
  /// The index of a table that was added.
  size_t table(std::string_view id) const { return *find(Input::Kind::Table, id); }
  const Input& owner(SlotId id) const { return inputs_[slots_[id].input]; }
  /// How many rows the slot's input has.
  size_t rows_in(const Case& values, SlotId id) const { return values[slots_[id].input].size(); }
  /// Each of the slots, in each row of its input.
  std::vector<Cell> cells(const Case& values, std::span<const SlotId> ids) const;

  /// Each adds the input or the part unless it is there already.
  size_t add_table(const catalog::TablePtr& table);
  SlotId add_unknown(Input::Kind kind, const std::string& name, const Type& type);
  SlotId add_part(SlotId parent, const std::optional<std::string>& key);

  void join_families(SlotId a, SlotId b);
  /// Once all is added: gives every slot a content and a type, and lists the families.
  void settle();
  /// The slots of its family, itself included.
  const Slots& family(SlotId id) const { return families_[slots_[id].family_id]; }

  /// No rows at all.
  Case empty_case() const;

 private:
  size_t add_input(Input input);
  SlotId add_slot(Slot slot);
  SlotId head(SlotId id);
  TypeKind guess_content(SlotId id) const;

  Dialect dialect_;
  std::vector<Input> inputs_;
  std::multimap<std::string, size_t, std::less<>> inputs_by_name_;
  std::vector<Slot> slots_;
  std::vector<Slots> families_;
};

}  // namespace mergelint::verify
