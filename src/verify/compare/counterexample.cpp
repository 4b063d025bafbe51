#include "verify/compare/counterexample.hpp"

#include <algorithm>
#include <numeric>

#include "verify/compare/difference.hpp"
#include "verify/search/row_edits.hpp"

namespace mergelint::verify {

namespace {

/// A counterexample shows about this many columns at most.
constexpr size_t few_columns = 6;

/// The columns whose values differ between two versions of a table that have as many rows.
std::vector<size_t> differing_columns(const engine::Rows& a, const engine::Rows& b) {
  std::vector<size_t> columns;
  if (a.size() != b.size() || engine::same_rows(a, b)) return columns;
  for (size_t column = 0; column < a.width(); ++column) {
    if (sorted_column(a, column) != sorted_column(b, column)) columns.push_back(column);
  }
  // If each column holds the same values but in other rows, show all the columns that vary.
  const bool moved = columns.empty();
  for (size_t column = 0; column < a.width() && moved; ++column) {
    const std::vector<Value> values = sorted_column(a, column);
    if (values.front() != values.back()) columns.push_back(column);
  }
  if (columns.size() > few_columns) columns.resize(few_columns);
  return columns;
}

}  // namespace

Counterexample make_counterexample(Harness& harness, std::span<const Program> programs, const Case& values,
                                   const CasePredicate& reproduces, const std::vector<size_t>& observed,
                                   const Slots& focus, std::array<OutcomeSet, 2> ends) {
  for (size_t side = 0; side < 2; ++side) {
    std::vector<Outcome>& own = ends[side].outcomes;
    const auto alone = std::ranges::find_if(own, [&](const Outcome& each) { return !ends[1 - side].has(each); });
    if (alone != own.end()) std::iter_swap(own.begin(), alone);
  }
  const Outcome& before = ends[0].outcomes[0];
  const Outcome& after = ends[1].outcomes[0];

  Slots always = harness.key_slots(statements_of(programs));
  if (focus.size() <= few_columns) unite(always, focus);
  for (size_t i = 0; i < observed.size() && before.error.has_value() == after.error.has_value(); ++i) {
    const Input& input = harness.space.inputs()[observed[i]];
    for (const size_t column : differing_columns(before.tables[i], after.tables[i])) {
      unite(always, {input.columns[column]});
      for (const auto& [table_id, assignment] : assignments_of(statements_of(programs))) {
        const Slots& reads = harness.analysis.flow(*assignment.value).reads;
        if (table_id == input.name && assignment.column == column && reads.size() <= few_columns) unite(always, reads);
      }
    }
  }

  Counterexample found{.example = example_of(harness, values, reproduces, always)};
  for (const size_t index : observed) {
    const Input& input = harness.space.inputs()[index];
    const Example::Table* given = found.example.find(input.name);
    std::vector<size_t> all(input.columns.size());
    std::iota(all.begin(), all.end(), 0);
    found.written.push_back({.table = input.table, .shown = given && !given->shown.empty() ? given->shown : all});
  }
  found.before = std::move(ends[0].outcomes);
  found.after = std::move(ends[1].outcomes);
  return found;
}

}  // namespace mergelint::verify
