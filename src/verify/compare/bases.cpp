#include "verify/compare/bases.hpp"

#include <algorithm>

#include "text/ranges.hpp"

namespace mergelint::verify {

void Bases::offer(const Case& values, std::span<const uint64_t> acts) {
  constexpr size_t most_acts = 4;
  const auto reached = std::ranges::count_if(
      focus_.roots, [&](SiteId id) { return (harness_.coverage.hits().bits[id] & (seen::yes | seen::no)) != 0; });
  const std::pair worth(reached, -static_cast<ptrdiff_t>(std::max(row_count(values), values.size())));
  for (const uint64_t act : acts) {
    if (acting_.size() == most_acts && !acting_.contains(act)) continue;
    auto& [best, base] = acting_[act];
    if (!base.empty() && worth <= best) continue;
    best = worth;
    base = values;
  }
}

std::vector<Case> Bases::all(std::span<const Program> programs, std::span<const size_t> targets) {
  std::vector<Case> bases(3, harness_.plain_case());
  const Slots keys = harness_.key_slots(statements_of(programs));
  for (const size_t input : targets) {
    const std::vector<SlotId>& columns = harness_.space.inputs()[input].columns;
    bases[1][input].reset(columns.size());
    for (size_t i = 0; i < columns.size() && !bases[2][input].empty(); ++i) {
      if (!contains(keys, columns[i])) bases[2][input].edit(0)[i] = harness_.domains.plain(columns[i], 1);
    }
  }
  for (const auto& [act, best] : acting_) add_base(bases, best.second);
  return bases;
}

void add_base(std::vector<Case>& bases, const Case& values) {
  const auto is_it = [&](const Case& base) { return std::ranges::equal(base, values, engine::same_rows); };
  if (std::ranges::none_of(bases, is_it)) bases.push_back(values);
}

Case case_of_guess(Harness& harness, const std::vector<ProofAttempt::Row>& rows) {
  Case values = harness.plain_case();
  for (size_t i = 0; i < values.size(); ++i) {
    const Input& input = harness.space.inputs()[i];
    if (!input.has_free_rows()) continue;
    values[i].reset(input.columns.size());
    for (const ProofAttempt::Row& row : rows) {
      if (row.table_id != input.name) continue;
      std::vector<Value> cells = harness.plain_row(i, 0);
      for (size_t column = 0; column < cells.size(); ++column) {
        const std::optional<Value>& cell = row.cells[column];
        const bool is_null = cell && cell->is_null();
        cells[column] = is_null ? *cell : harness.domains.fit(input.columns[column], cell).value_or(cells[column]);
      }
      values[i].add(cells);
    }
  }
  return values;
}

}  // namespace mergelint::verify
