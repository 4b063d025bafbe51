#include "verify/compare/counterexample.hpp"

#include <algorithm>

#include "verify/compare/difference.hpp"

namespace mergelint::verify {

namespace {

/// A counterexample shows about this many columns at most.
constexpr size_t few_columns = 6;

std::vector<Value> sorted_column(const engine::Rows& rows, size_t column) {
  std::vector<Value> values;
  values.reserve(rows.size());
  for (size_t row = 0; row < rows.size(); ++row) values.push_back(rows[row][column]);
  std::ranges::sort(values, engine::is_less);
  return values;
}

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

  Slots always = focus.size() <= few_columns ? focus : Slots{};
  for (const plan::Statement* statement : statements_of(programs)) {
    if (const auto* merge = statement->as<plan::Merge>()) unite(always, harness.key_slots(*merge));
  }
  for (size_t i = 0; i < observed.size() && before.error.has_value() == after.error.has_value(); ++i) {
    const Input& input = harness.space.inputs()[observed[i]];
    for (const size_t column : differing_columns(before.tables[i], after.tables[i])) {
      unite(always, {input.columns[column]});
      for (const Program& program : programs) {
        for_each_assignment(program, [&](const std::string& table_id, const plan::Assignment& assignment) {
          const Slots& reads = harness.analysis.flow(*assignment.value).reads;
          if (table_id == input.name && assignment.column == column && reads.size() <= few_columns)
            unite(always, reads);
        });
      }
    }
  }

  Counterexample found{.example = example_of(harness, values, reproduces, always)};
  for (const size_t index : observed) {
    const Input& input = harness.space.inputs()[index];
    const Example::Table* given = found.example.find(input.name);
    Example::Table written{.table = input.table, .shown = given ? given->shown : std::vector<size_t>{}};
    for (size_t column = 0; column < input.columns.size() && (!given || given->shown.empty()); ++column) {
      written.shown.push_back(column);
    }
    found.written.push_back(std::move(written));
  }
  found.before = std::move(ends[0].outcomes);
  found.after = std::move(ends[1].outcomes);
  return found;
}

}  // namespace mergelint::verify
