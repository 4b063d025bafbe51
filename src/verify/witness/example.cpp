// Turns a case into an Example, choosing the columns to show.

#include <algorithm>

#include "text/ranges.hpp"
#include "verify/search/shrink.hpp"

namespace mergelint::verify {
namespace {

/// Whether the columns matter: the case stops reproducing when they get other values, in all rows or in one of several
/// equal rows.
bool matter(Harness& harness, const Case& values, std::span<const SlotId> columns, const CasePredicate& reproduces) {
  const size_t input = harness.space.slot(columns[0]).input;
  const engine::Rows& rows = values[input];
  Case everywhere = values;
  Case in_one_row = values;
  for (const SlotId id : columns) {
    const size_t column = harness.space.slot(id).column;
    Value other = harness.domains.plain(id, 5);
    if (other == rows[0][column]) other = harness.domains.plain(id, 4);
    bool uniform = true;
    for (size_t row = 0; row < rows.size(); ++row) {
      everywhere[input].edit(row)[column] = other;
      uniform = uniform && rows[row][column] == rows[0][column];
    }
    if (uniform) in_one_row[input].edit(0)[column] = other;
  }
  return !reproduces(everywhere) || (rows.size() > 1 && !reproduces(in_one_row));
}

void add_those_that_matter(Harness& harness, const Case& values, std::span<const SlotId> columns,
                           const CasePredicate& reproduces, Slots& found) {
  if (columns.empty() || !matter(harness, values, columns, reproduces)) return;
  if (columns.size() == 1) return unite(found, {columns[0]});
  add_those_that_matter(harness, values, columns.first(columns.size() / 2), reproduces, found);
  add_those_that_matter(harness, values, columns.subspan(columns.size() / 2), reproduces, found);
}

std::optional<int64_t> needed_clock(Harness& harness, Case values, const CasePredicate& reproduces) {
  const auto reads_clock = [](const Site& site) {
    const auto* call = site.as<plan::Call>();
    return call && call->function->volatility == Volatility::Clock;
  };
  if (std::ranges::none_of(harness.analysis.sites(), reads_clock)) return std::nullopt;
  const int64_t clock = harness.sandbox.environment().clock;
  bool needed = false;
  for (const int64_t days : {1, 200, 10'000}) {
    harness.sandbox.set_clock(clock + days * (micros_per_day + micros_per_second));
    needed = needed || !reproduces(values);
  }
  harness.sandbox.set_clock(clock);
  return needed ? std::optional(clock) : std::nullopt;
}

}  // namespace

catalog::TablePtr with_settled_types(const InputSpace& space, const Input& input) {
  auto table = std::make_shared<catalog::Table>(*input.table);
  for (size_t i = 0; i < table->columns.size(); ++i) table->columns[i].type = space.slot(input.columns[i]).type;
  return table;
}

Example example_of(Harness& harness, const Case& values, const CasePredicate& reproduces, const Slots& always) {
  const InputSpace& space = harness.space;
  Slots shown;
  for (const SlotId id : always) unite(shown, {space.owner(id).columns[space.slot(id).column]});

  Example example{.clock = needed_clock(harness, values, reproduces), .time_zone = SessionTimeZone::of_clock()};
  for (size_t i = 0; i < values.size(); ++i) {
    const Input& input = space.inputs()[i];
    const auto is_change = [&](SlotId id) { return input.is_metadata(space.slot(id).column); };
    Slots open;
    std::ranges::copy_if(input.columns, std::back_inserter(open), [&](SlotId id) {
      return space.slot(id).live && !values[i].empty() && !is_change(id) && !contains(shown, id);
    });
    add_those_that_matter(harness, values, open, reproduces, shown);
    std::vector<size_t> columns;
    for (size_t column = 0; column < input.columns.size(); ++column) {
      const SlotId id = input.columns[column];
      if (is_change(id) ? column != input.changes->row_id : contains(shown, id)) columns.push_back(column);
    }
    if (input.kind == Input::Kind::Table) {
      if (!input.created) example.tables.push_back({with_settled_types(space, input), values[i], std::move(columns)});
    } else if (values[i].size() == 1) {
      (input.kind == Input::Kind::Parameter ? example.parameters : example.functions)
          .push_back({input.name, values[i][0][0], space.slot(input.columns[0]).type, !columns.empty()});
    }
  }
  return example;
}

engine::Rows rows_by_name(const Example::Table& from, const catalog::Table& to, engine::Row model) {
  engine::Rows rows(to.columns.size(), from.rows.size());
  for (size_t row = 0; row < rows.size(); ++row) {
    std::ranges::copy(model, rows.edit(row).begin());
    for (size_t i = 0; i < rows.width(); ++i) {
      if (const auto same = from.table->find_column(to.columns[i].key)) rows.edit(row)[i] = from.rows[row][*same];
    }
  }
  return rows;
}

const Example::Table* Example::find(std::string_view table_id) const {
  return find_or_null(tables, [&](const Table& each) { return each.table->id == table_id; });
}

}  // namespace mergelint::verify
