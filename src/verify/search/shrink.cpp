#include "verify/search/shrink.hpp"

#include <algorithm>
#include <array>

#include "verify/search/row_edits.hpp"

namespace mergelint::verify {

namespace {

constexpr size_t plain_ranks = 3;
constexpr size_t max_rounds = 4;
/// Caps the rows loaded over all attempts to remove rows.
constexpr size_t max_row_removal_work = 20'000'000;
/// In units of a Budget.
constexpr uint64_t max_shrinking_work = 200'000'000;
/// Tables with more rows are simplified by whole columns, not cell by cell.
constexpr size_t max_rows_by_cell = 12;

class Simplifier {
 public:
  Simplifier(Harness& harness, Case& values, const CasePredicate& reproduces)
      : harness_(harness), values_(values), reproduces_(reproduces) {}

  /// One pass of simplifying values. Returns whether it changed anything.
  bool run() {
    changed_ = false;
    const InputSpace& space = harness_.space;
    Slots columns;
    for (const Input& input : space.inputs()) unite(columns, input.columns);
    reset_columns(columns);
    for (SlotId id = 0; id < space.slots().size(); ++id) {
      const size_t rows = values_[space.slot(id).input].size();
      for (size_t row = 0; row < rows && rows <= max_rows_by_cell; ++row) simplify_cell(id, row);
    }
    return changed_;
  }

 private:
  /// The plainest value of a slot. For an unmodelled type that is NULL, since no other value is sure to be valid.
  Value simplest(SlotId id) {
    const Slot& slot = harness_.space.slot(id);
    return slot.type.kind == TypeKind::Other && !slot.not_null ? Value() : harness_.domains.plain(id, 0);
  }

  bool take(Case& candidate) {
    if (!reproduces_(candidate) || row_count(candidate) > row_count(values_)) return false;
    values_ = std::move(candidate);
    changed_ = true;
    return true;
  }

  /// Resets these columns to plain values where the case allows it. Most do not matter, so many are tried at once.
  void reset_columns(std::span<const SlotId> columns) {
    Case candidate = values_;
    bool differs = false;
    for (const SlotId id : columns) {
      const Slot& slot = harness_.space.slot(id);
      if (is_metadata(slot) || slot.derived) continue;
      for (size_t row = 0; row < candidate[slot.input].size(); ++row) {
        Value& cell = candidate[slot.input].edit(row)[slot.column];
        differs = differs || cell != simplest(id);
        cell = simplest(id);
      }
    }
    if (!differs || take(candidate) || columns.size() == 1) return;
    reset_columns(columns.first(columns.size() / 2));
    reset_columns(columns.subspan(columns.size() / 2));
  }

  bool is_metadata(const Slot& slot) const { return harness_.space.inputs()[slot.input].is_metadata(slot.column); }

  Value get(const Case& from, SlotId id, size_t row) const {
    const Slot& slot = harness_.space.slot(id);
    return harness_.domains.get(id, from[slot.input][row][slot.column]);
  }

  void set(Case& into, SlotId id, size_t row, const Value& value) const {
    const Slot& slot = harness_.space.slot(id);
    Value& cell = into[slot.input].edit(row)[slot.column];
    cell = harness_.domains.put(id, cell, value);
  }

  void simplify_cell(SlotId id, size_t row) {
    Domains& domains = harness_.domains;
    const Value old = get(values_, id, row);
    if (old == simplest(id) || harness_.space.slot(id).derived || is_metadata(harness_.space.slot(id))) return;
    std::vector<Value> simpler;
    simpler.reserve(2 * plain_ranks);
    for (size_t rank = 0; rank < plain_ranks; ++rank) simpler.push_back(domains.plain(id, rank));
    const std::vector<Value>& hinted = domains.hinted(id);
    simpler.insert(simpler.end(), hinted.begin(),
                   hinted.begin() + static_cast<ptrdiff_t>(std::min(hinted.size(), plain_ranks)));

    for (const Value& value : simpler) {
      if (value == old) return;
      Case candidate = values_;
      if (replace_in_family(candidate, id, old, value) > 1 && take(candidate)) return;
      candidate = values_;
      set(candidate, id, row, value);
      if (take(candidate)) return;
    }
  }

  size_t replace_in_family(Case& candidate, SlotId id, const Value& old, const Value& value) {
    Domains& domains = harness_.domains;
    size_t replaced = 0;
    for (const SlotId related : harness_.space.family(id)) {
      for (size_t row = 0; row < candidate[harness_.space.slot(related).input].size(); ++row) {
        if (domains.meaning(related, get(candidate, related, row)) != domains.meaning(id, old)) continue;
        set(candidate, related, row,
            domains.fit(related, domains.meaning(id, value)).value_or(get(candidate, related, row)));
        ++replaced;
      }
    }
    return replaced;
  }

  Harness& harness_;
  Case& values_;
  const CasePredicate& reproduces_;
  bool changed_ = false;
};

/// Removes two rows that cannot be removed singly, such as an order and its line.
bool remove_pair(const InputSpace& space, Case& values, const CasePredicate& reproduces) {
  std::vector<std::pair<size_t, size_t>> rows;
  for (size_t input = 0; input < values.size(); ++input) {
    const size_t count = space.inputs()[input].has_free_rows() ? values[input].size() : 0;
    for (size_t row = 0; row < count && count > 1; ++row) rows.emplace_back(input, row);
  }
  for (size_t i = 0; i < rows.size() && rows.size() <= max_rows_by_cell; ++i) {
    for (size_t j = 0; j < i; ++j) {
      if (rows[i].first == rows[j].first) continue;
      Case candidate = values;
      for (const auto& [input, row] : {rows[i], rows[j]}) candidate[input] = without_rows(values[input], row);
      if (!reproduces(candidate) || row_count(candidate) >= row_count(values)) continue;
      values = std::move(candidate);
      return true;
    }
  }
  return false;
}

/// Puts each table's rows in order, where that makes no difference.
void sort_rows(const InputSpace& space, Case& values, const CasePredicate& reproduces) {
  for (size_t input = 0; input < values.size(); ++input) {
    if (values[input].size() < 2 || !space.inputs()[input].has_free_rows() || space.inputs()[input].changes) continue;
    std::vector<engine::Row> rows;
    rows.reserve(values[input].size());
    for (size_t row = 0; row < values[input].size(); ++row) rows.push_back(values[input][row]);
    std::ranges::sort(rows, [](engine::Row a, engine::Row b) { return engine::compare_rows(a, b) < 0; });
    Case candidate = values;
    candidate[input].reset(values[input].width());
    for (const engine::Row row : rows) candidate[input].add(row);
    if (reproduces(candidate)) values = std::move(candidate);
  }
}

/// Where two dates need only differ, the rows read best if the target holds the earlier one.
void make_target_older(Harness& harness, Case& values, const Slots& family, const CasePredicate& reproduces) {
  Case candidate = values;
  std::array<bool, 2> target_holds{};
  for (const SlotId id : family) {
    const Slot& slot = harness.space.slot(id);
    if (!is_datetime(slot.type.kind)) return;
    const std::array<Value, 2> dates{harness.domains.plain(id, 0), harness.domains.plain(id, 1)};
    for (size_t row = 0; row < values[slot.input].size(); ++row) {
      Value& cell = candidate[slot.input].edit(row)[slot.column];
      if (cell != dates[0] && cell != dates[1]) continue;
      const size_t rank = cell == dates[0] ? 0 : 1;
      if (harness.space.inputs()[slot.input].written) target_holds[rank] = true;
      cell = dates[1 - rank];
    }
  }
  if (target_holds[1] && !target_holds[0] && reproduces(candidate)) values = std::move(candidate);
}

/// Removes as many of these JSON members as it can while the case still reproduces.
void remove_members(Harness& harness, Case& values, std::span<const SlotId> members, const CasePredicate& reproduces) {
  if (members.empty()) return;
  Case candidate = values;
  for (const SlotId id : members) {
    const Slot& slot = harness.space.slot(id);
    for (size_t row = 0; row < candidate[slot.input].size(); ++row) {
      Value& cell = candidate[slot.input].edit(row)[slot.column];
      for (size_t element = 0; element < plain_ranks; ++element) {
        if (!harness.domains.get(id, cell, element).is_null()) cell = harness.domains.put(id, cell, {}, element);
      }
    }
  }
  if (reproduces(candidate) && row_count(candidate) == row_count(values)) {
    values = std::move(candidate);
  } else if (members.size() > 1) {
    remove_members(harness, values, members.first(members.size() / 2), reproduces);
    remove_members(harness, values, members.subspan(members.size() / 2), reproduces);
  }
}

void shrink_fully(Harness& harness, Case& values, const CasePredicate& reproduces, const Slots& kept) {
  Simplifier simplifier(harness, values, reproduces);
  for (size_t round = 0; round < max_rounds; ++round) {
    do {
      shrink_rows(harness.space, values, reproduces);
    } while (remove_pair(harness.space, values, reproduces));
    if (!simplifier.run()) break;
  }

  const auto is_needed = [&](SlotId id) {
    const auto lies_within = [&](SlotId part) {
      const Slot& inner = harness.space.slot(part);
      const Slot& outer = harness.space.slot(id);
      return inner.input == outer.input && inner.column == outer.column &&
             std::ranges::mismatch(outer.path, inner.path).in1 == outer.path.end();
    };
    return std::ranges::any_of(kept, lies_within);
  };
  Slots members;
  for (SlotId id = 0; id < harness.space.slots().size(); ++id) {
    const PathPattern& path = harness.space.slot(id).path;
    if (!path.empty() && path.back() && !is_needed(id)) members.push_back(id);
  }
  remove_members(harness, values, members, reproduces);
  for (SlotId id = 0; id < harness.space.slots().size(); ++id) {
    const Slot& slot = harness.space.slot(id);
    const bool is_later = !values[slot.input].empty() && is_datetime(slot.type.kind) &&
                          values[slot.input][0][slot.column] == harness.domains.plain(id, 1);
    if (is_later && harness.space.inputs()[slot.input].written)
      make_target_older(harness, values, harness.space.family(id), reproduces);
  }
  sort_rows(harness.space, values, reproduces);
}

}  // namespace

CasePredicate with_work_limit(CasePredicate reproduces) {
  return [unlimited = std::move(reproduces), last = Budget::units_spent() + max_shrinking_work](Case& values) {
    return Budget::units_spent() < last && unlimited(values);
  };
}

void shrink_rows(const InputSpace& space, Case& values, const CasePredicate& reproduces) {
  size_t work = 0;
  for (size_t before = SIZE_MAX; row_count(values) < before;) {
    before = row_count(values);
    for (size_t input = 0; input < values.size(); ++input) {
      const size_t least = space.inputs()[input].kind == Input::Kind::Table ? 0 : 1;
      for (size_t count = values[input].size(); count > 0; count = count == 3 ? 2 : count / 2) {
        for (size_t first = 0; first + count <= values[input].size() && values[input].size() - count >= least;) {
          work += row_count(values);
          if (work > max_row_removal_work) return;
          Case candidate = values;
          candidate[input] = without_rows(values[input], first, count);
          if (reproduces(candidate) && row_count(candidate) < row_count(values)) {
            values = std::move(candidate);
          } else {
            first += count;
          }
        }
      }
    }
  }
}

void shrink(Harness& harness, Case& values, const CasePredicate& reproduces, const Slots& kept) {
  // With thousands of tables even building candidates is slow, so the work limit ends all steps by an exception.
  struct OutOfWork {};
  const uint64_t last = Budget::units_spent() + max_shrinking_work;
  const auto reproduces_within_limit = [&](Case& candidate) {
    if (Budget::units_spent() >= last) throw OutOfWork();
    return reproduces(candidate);
  };
  try {
    shrink_fully(harness, values, reproduces_within_limit, kept);
  } catch (const OutOfWork&) {
    return;
  }
}

}  // namespace mergelint::verify
