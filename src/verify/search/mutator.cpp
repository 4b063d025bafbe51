#include "verify/search/mutator.hpp"

#include "verify/inputs/samples.hpp"
#include "verify/search/row_edits.hpp"

namespace mergelint::verify {

namespace {

constexpr size_t usual_max_rows = 5;

}  // namespace

Mutator::Mutator(Harness& harness, Slots focus, Rng& rng)
    : harness_(harness),
      space_(harness.space),
      domains_(harness.domains),
      rng_(rng),
      focus_(std::move(focus)),
      gated_(harness.analysis.gated()),
      live_by_input_(space_.inputs().size()),
      unused_(space_.slots().size()) {
  const auto is_fixed = [&](SlotId id) { return space_.slot(id).derived || space_.owner(id).created; };
  std::erase_if(focus_, is_fixed);
  for (SlotId id = 0; id < space_.slots().size(); ++id) {
    if (space_.slot(id).live && !is_fixed(id)) live_by_input_[space_.slot(id).input].push_back(id);
  }
  for (size_t i = 0; i < live_by_input_.size(); ++i) {
    // The number of a table's rows can matter where none of its values do.
    const Input& input = space_.inputs()[i];
    if (live_by_input_[i].empty() && !input.created && !input.columns.empty()) live_by_input_[i] = {input.columns[0]};
    unite(live_, live_by_input_[i]);
  }
}

SlotId Mutator::pick_slot() { return rng_.pick(!focus_.empty() && rng_.chance(55) ? focus_ : live_); }

SlotId Mutator::pick_slot(size_t input) {
  for (size_t attempt = 0; attempt < 3 && !focus_.empty() && rng_.chance(60); ++attempt) {
    const SlotId id = rng_.pick(focus_);
    if (space_.slot(id).input == input) return id;
  }
  return rng_.pick(live_by_input_[input]);
}

Cell Mutator::pick_cell(Case& values, SlotId id, const Value* holding) {
  engine::Rows& rows = values[space_.slot(id).input];
  if (rows.empty()) rows.add(harness_.plain_row(space_.slot(id).input, 0));
  const Cell chosen{id, rng_.below(rows.size()), rng_.below(6)};
  for (size_t i = 0; holding && i < rows.size(); ++i) {
    const Cell cell{id, (chosen.row + i) % rows.size(), chosen.element};
    if (domains_.meaning(values, cell) == *holding) return cell;
  }
  return chosen;
}

void Mutator::set(Case& values, const Cell& cell, const Value& value) {
  domains_.set(values, cell, value);
  const Slot& slot = space_.slot(cell.slot);
  const std::optional<ChangeColumns>& changes = space_.inputs()[slot.input].changes;
  if (value.is_true() && changes && changes->is_update == slot.column) add_update(values, slot.input, cell.row);
}

/// Turns a stream's row into an update, by adding the other half of the DELETE and INSERT pair.
void Mutator::add_update(Case& values, size_t input, size_t row) {
  const Input& stream = space_.inputs()[input];
  const ChangeColumns& changes = *stream.changes;
  engine::Rows& rows = values[input];
  if (changes.pair_at(rows, row) || (row > 0 && changes.pair_at(rows, row - 1))) return;
  if (changes.is_update) rows.edit(row)[*changes.is_update] = Value::boolean(true);
  std::vector<Value> other = copy_of(rows[row]);
  const bool deletes = changes.deletes(other);
  if (changes.action) other[*changes.action] = Value::text(deletes ? "INSERT" : "DELETE");
  size_t column = rng_.below(other.size());
  for (size_t i = 0; i < other.size() && changes.holds(column); ++i)
    column = (column + other.size() - 1) % other.size();
  const Value first = domains_.plain(stream.columns[column], 0);
  if (!changes.holds(column))
    other[column] = other[column] == first ? domains_.plain(stream.columns[column], 1) : first;
  rows = with_row(rows, deletes ? row + 1 : row, other);
}

void Mutator::set_everywhere(Case& values, const Cell& cell, const Value& value) {
  const Value old = domains_.meaning(values, cell);
  const Value meant = domains_.meaning(cell.slot, value);
  for (const SlotId related : space_.family(cell.slot)) {
    const size_t rows = space_.rows_in(values, related);
    if (rows == 0 || (meant.is_null() && !value.is_null())) continue;
    const std::optional<Value> fitted =
        space_.slot(related).type == space_.slot(cell.slot).type ? value : domains_.fit(related, meant);
    for (size_t row = 0; fitted && row < rows; ++row) {
      const Cell other{related, row, cell.element};
      if (domains_.meaning(values, other) == old) set(values, other, *fitted);
    }
  }
  set(values, cell, value);
}

void Mutator::store(Case& values, const Cell& cell, const Value& value, size_t percent) {
  return rng_.chance(percent) ? set_everywhere(values, cell, value) : set(values, cell, value);
}

Value Mutator::another_value(const Case& values, const Cell& cell) {
  std::optional<Value> value;
  if (rng_.chance(25)) value = domains_.fit(cell.slot, step_from(domains_.meaning(values, cell), rng_.chance(50)));
  return value ? *value : domains_.draw(cell.slot, rng_);
}

void Mutator::redraw(Case& values, SlotId id) {
  const Cell cell = pick_cell(values, id);
  store(values, cell, another_value(values, cell), 30);
}

void Mutator::rotate(Case& values) {
  if (live_.empty()) return;
  const SlotId id = pick_slot();
  std::vector<Value>& left = unused_[id];
  if (left.empty()) left = domains_.listed(id);
  std::swap(left[rng_.below(left.size())], left.back());
  store(values, pick_cell(values, id), left.back(), 40);
  left.pop_back();
}

Value Mutator::meaning_in(const Case& values, SlotId id) const {
  return space_.rows_in(values, id) == 0 ? Value() : domains_.meaning(values, {id});
}

void Mutator::put(Case& values, SlotId id, const Value& value, Reach reach) {
  const size_t input = space_.slot(id).input;
  Cell cell = pick_cell(values, id);
  if (reach == Reach::JoinedCells) return set_everywhere(values, cell, value);
  if (reach == Reach::CopiedRow && space_.inputs()[input].has_free_rows()) {
    values[input].add(copy_of(values[input][cell.row]));
    cell.row = values[input].size() - 1;
    return set(values, cell, value);
  }
  for (size_t row = values[input].size(); row-- > 0;) set(values, {id, row, cell.element}, value);
}

void Mutator::contrast(Case& values) {
  constexpr size_t ranks = 6;
  for (size_t input = 0; input < values.size(); ++input) {
    for (const SlotId id : live_by_input_[input]) {
      const Slot& slot = space_.slot(id);
      if (!slot.path.empty() || !slot.children.empty() || is_gated(id) || space_.owner(id).is_metadata(slot.column))
        continue;
      for (size_t row = 0; row < values[input].size(); ++row)
        domains_.set(values, {id, row}, domains_.plain(id, rng_.below(ranks)));
    }
  }
}

void Mutator::borrow(Case& values, SlotId id) {
  const SlotId related = rng_.pick(space_.family(id));
  if (values[space_.slot(related).input].empty()) return;
  const Value value = domains_.meaning(values, pick_cell(values, related));
  if (const auto fitted = domains_.fit(id, value)) set(values, pick_cell(values, id), *fitted);
}

void Mutator::clone_row(Case& values, size_t input) {
  engine::Rows& rows = values[input];
  if (rows.empty() || rows.size() >= usual_max_rows) return;
  if (space_.inputs()[input].changes && rng_.chance(40)) return add_update(values, input, rng_.below(rows.size()));
  rows.add(copy_of(rows[rng_.below(rows.size())]));
  const size_t row = rows.size() - 1;
  for (size_t changes = rng_.below(7) / 2; changes > 0; --changes) {
    const SlotId id = pick_slot(input);
    set(values, {id, row}, rng_.chance(35) ? domains_.plain(id, row) : another_value(values, {id, row}));
  }
}

/// Copies related rows across all tables under a new key, such as an order together with its lines.
void Mutator::clone_entity(Case& values) {
  const Cell origin = pick_cell(values, pick_slot());
  const Value old = domains_.meaning(values, origin);
  const size_t rank = 1 + rng_.below(3);
  const Case before = values;
  for (size_t input = 0; input < values.size(); ++input) {
    if (!space_.inputs()[input].has_free_rows() || before[input].size() >= usual_max_rows) continue;
    if (space_.inputs()[input].written && rng_.chance(50)) continue;
    for (size_t row = 0; row < before[input].size() && values[input].size() == before[input].size(); ++row) {
      for (const SlotId related : space_.family(origin.slot)) {
        if (space_.slot(related).input != input || domains_.meaning(before, {related, row}) != old) continue;
        if (values[input].size() == before[input].size()) values[input].add(before[input][row]);
        set(values, {related, before[input].size()}, domains_.plain(related, rank));
      }
    }
  }
}

void Mutator::add_row(Case& values, size_t input) {
  if (values[input].size() < usual_max_rows) values[input].add(harness_.plain_row(input, rng_.below(3)));
}

void Mutator::remove_row(Case& values, size_t input) {
  const size_t least = space_.inputs()[input].kind == Input::Kind::Table ? 0 : 1;
  if (values[input].size() > least) values[input] = without_rows(values[input], rng_.below(values[input].size()));
}

/// Gives many columns of a row distinct values, so that a mix-up of two columns changes the result.
void Mutator::scramble(Case& values, size_t input) {
  const size_t row = pick_cell(values, live_by_input_[input][0]).row;
  const bool is_wild = rng_.chance(35);
  const size_t share = 20 + rng_.below(60);
  for (const SlotId id : live_by_input_[input]) {
    const Slot& slot = space_.slot(id);
    if (!slot.children.empty() || !rng_.chance(slot.tested ? share / 4 : share)) continue;
    set(values, {id, row}, is_wild ? domains_.draw(id, rng_) : domains_.plain(id, rng_.below(6)));
  }
}

void Mutator::swap_cells(Case& values, size_t input) {
  const Cell first = pick_cell(values, pick_slot(input));
  Cell second = first;
  second.slot = pick_slot(input);
  const auto one = domains_.fit(second.slot, domains_.meaning(values, first));
  const auto other = domains_.fit(first.slot, domains_.meaning(values, second));
  if (!one || !other) return;
  if (space_.inputs()[input].has_free_rows() && values[input].size() < usual_max_rows && rng_.chance(70)) {
    values[input].add(copy_of(values[input][first.row]));
  }
  set(values, second, *one);
  set(values, first, *other);
}

void Mutator::mutate(Case& values) {
  if (live_.empty()) return;
  const size_t roll = rng_.below(100);
  if (roll < 38) return redraw(values, pick_slot());
  if (roll < 45) return borrow(values, pick_slot());
  if (roll < 52) return clone_entity(values);

  // Pick among the inputs evenly, however many columns each has.
  size_t input = rng_.below(values.size());
  if (live_by_input_[input].empty() || rng_.chance(40)) input = space_.slot(pick_slot()).input;
  if (space_.inputs()[input].kind == Input::Kind::Parameter) return redraw(values, pick_slot(input));
  if (roll < 77) return clone_row(values, input);
  if (roll < 81) return add_row(values, input);
  if (roll < 90) return remove_row(values, input);
  if (roll < 97) return scramble(values, input);
  swap_cells(values, input);
}

}  // namespace mergelint::verify
