#include "verify/search/shrink.hpp"

#include <algorithm>
#include <array>
#include <ranges>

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

class Shrinker {
 public:
  Shrinker(Harness& harness, Case& values, const CasePredicate& reproduces)
      : space_(harness.space), domains_(harness.domains), values_(values), reproduces_(reproduces) {}

  void run(const Slots& kept) {
    for (size_t round = 0; round < max_rounds; ++round) {
      do {
        shrink_rows(space_, values_, reproduces_);
      } while (remove_pair());
      if (!simplify_values()) break;
    }

    Slots members;
    for (SlotId id = 0; id < space_.slots().size(); ++id) {
      const Slot& outer = space_.slot(id);
      const auto lies_within = [&](SlotId part) {
        const Slot& inner = space_.slot(part);
        return inner.input == outer.input && inner.column == outer.column &&
               std::ranges::mismatch(outer.path, inner.path).in1 == outer.path.end();
      };
      if (!outer.path.empty() && outer.path.back() && std::ranges::none_of(kept, lies_within)) members.push_back(id);
    }
    remove_members(members);
    for (SlotId id = 0; id < space_.slots().size(); ++id) {
      const Slot& slot = space_.slot(id);
      const bool is_later = !values_[slot.input].empty() && is_datetime(slot.type.kind) &&
                            values_[slot.input][0][slot.column] == domains_.plain(id, 1);
      if (is_later && space_.owner(id).written) make_target_older(space_.family(id));
    }
    sort_rows();
  }

 private:
  /// Removes two rows that cannot be removed singly, such as an order and its line.
  bool remove_pair() {
    std::vector<std::pair<size_t, size_t>> rows;
    for (size_t input = 0; input < values_.size(); ++input) {
      const size_t count = space_.inputs()[input].has_free_rows() ? values_[input].size() : 0;
      for (size_t row = 0; row < count && count > 1; ++row) rows.emplace_back(input, row);
    }
    for (size_t i = 0; i < rows.size() && rows.size() <= max_rows_by_cell; ++i) {
      for (size_t j = 0; j < i; ++j) {
        if (rows[i].first == rows[j].first) continue;
        Case candidate = values_;
        for (const auto& [input, row] : {rows[i], rows[j]}) candidate[input] = without_rows(values_[input], row);
        if (!reproduces_(candidate) || row_count(candidate) >= row_count(values_)) continue;
        values_ = std::move(candidate);
        return true;
      }
    }
    return false;
  }

  /// One pass of simplifying values. Returns whether it changed anything.
  bool simplify_values() {
    changed_ = false;
    Slots columns;
    for (const Input& input : space_.inputs()) unite(columns, input.columns);
    reset_columns(columns);
    for (SlotId id = 0; id < space_.slots().size(); ++id) {
      const size_t rows = space_.rows_in(values_, id);
      for (size_t row = 0; row < rows && rows <= max_rows_by_cell; ++row) simplify_cell(id, row);
    }
    return changed_;
  }

  /// The plainest value of a slot. For an unmodelled type that is NULL, since no other value is sure to be valid.
  Value simplest(SlotId id) {
    const Slot& slot = space_.slot(id);
    return slot.type.kind == TypeKind::Other && !slot.not_null ? Value() : domains_.plain(id, 0);
  }

  bool is_fixed(SlotId id) const {
    return space_.slot(id).derived || space_.owner(id).is_metadata(space_.slot(id).column);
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
    for (const Cell& cell : space_.cells(values_, columns)) {
      if (is_fixed(cell.slot)) continue;
      differs = differs || domains_.get(candidate, cell) != simplest(cell.slot);
      domains_.set(candidate, cell, simplest(cell.slot));
    }
    if (!differs || take(candidate) || columns.size() == 1) return;
    reset_columns(columns.first(columns.size() / 2));
    reset_columns(columns.subspan(columns.size() / 2));
  }

  void simplify_cell(SlotId id, size_t row) {
    const Value old = domains_.get(values_, {id, row});
    if (old == simplest(id) || is_fixed(id)) return;
    std::vector<Value> simpler{domains_.plain(id, 0), domains_.plain(id, 1), domains_.plain(id, 2)};
    std::ranges::copy(domains_.hinted(id) | std::views::take(plain_ranks), std::back_inserter(simpler));

    for (const Value& value : simpler) {
      if (value == old) return;
      Case candidate = values_;
      if (replace_in_family(candidate, id, old, value) > 1 && take(candidate)) return;
      candidate = values_;
      domains_.set(candidate, {id, row}, value);
      if (take(candidate)) return;
    }
  }

  size_t replace_in_family(Case& candidate, SlotId id, const Value& old, const Value& value) {
    size_t replaced = 0;
    for (const Cell& cell : space_.cells(candidate, space_.family(id))) {
      if (domains_.meaning(candidate, cell) != domains_.meaning(id, old)) continue;
      const std::optional<Value> fitted = domains_.fit(cell.slot, domains_.meaning(id, value));
      domains_.set(candidate, cell, fitted.value_or(domains_.get(candidate, cell)));
      ++replaced;
    }
    return replaced;
  }

  /// Removes as many of these JSON members as it can while the case still reproduces.
  void remove_members(std::span<const SlotId> members) {
    if (members.empty()) return;
    Case candidate = values_;
    for (Cell cell : space_.cells(values_, members)) {
      for (; cell.element < plain_ranks; ++cell.element) {
        if (!domains_.get(candidate, cell).is_null()) domains_.set(candidate, cell, {});
      }
    }
    if (reproduces_(candidate) && row_count(candidate) == row_count(values_)) {
      values_ = std::move(candidate);
    } else if (members.size() > 1) {
      remove_members(members.first(members.size() / 2));
      remove_members(members.subspan(members.size() / 2));
    }
  }

  /// Where two dates need only differ, the rows read best if the target holds the earlier one.
  void make_target_older(const Slots& family) {
    Case candidate = values_;
    std::array<bool, 2> target_holds{};
    for (const SlotId id : family) {
      const Slot& slot = space_.slot(id);
      if (!is_datetime(slot.type.kind)) return;
      const std::array<Value, 2> dates{domains_.plain(id, 0), domains_.plain(id, 1)};
      for (size_t row = 0; row < values_[slot.input].size(); ++row) {
        Value& cell = candidate[slot.input].edit(row)[slot.column];
        if (cell != dates[0] && cell != dates[1]) continue;
        const size_t rank = cell == dates[0] ? 0 : 1;
        if (space_.owner(id).written) target_holds[rank] = true;
        cell = dates[1 - rank];
      }
    }
    if (target_holds[1] && !target_holds[0] && reproduces_(candidate)) values_ = std::move(candidate);
  }

  /// Puts each table's rows in order, where that makes no difference.
  void sort_rows() {
    for (size_t input = 0; input < values_.size(); ++input) {
      const Input& table = space_.inputs()[input];
      if (values_[input].size() < 2 || !table.has_free_rows() || table.changes) continue;
      std::vector<engine::Row> rows(values_[input].size());
      for (size_t row = 0; row < rows.size(); ++row) rows[row] = values_[input][row];
      std::ranges::sort(rows, [](engine::Row a, engine::Row b) { return engine::compare_rows(a, b) < 0; });
      Case candidate = values_;
      candidate[input].reset(values_[input].width());
      for (const engine::Row row : rows) candidate[input].add(row);
      if (reproduces_(candidate)) values_ = std::move(candidate);
    }
  }

  const InputSpace& space_;
  Domains& domains_;
  Case& values_;
  const CasePredicate& reproduces_;
  bool changed_ = false;
};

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
  const CasePredicate reproduces_within_limit = [&](Case& candidate) {
    if (Budget::units_spent() >= last) throw OutOfWork();
    return reproduces(candidate);
  };
  try {
    Shrinker(harness, values, reproduces_within_limit).run(kept);
  } catch (const OutOfWork&) {
    return;
  }
}

}  // namespace mergelint::verify
