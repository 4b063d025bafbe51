#include "verify/replay/arrivals.hpp"

#include <algorithm>
#include <ranges>

#include "plan/walk.hpp"
#include "text/ranges.hpp"
#include "verify/search/row_edits.hpp"

namespace mergelint::verify {
namespace {

/// More cuts of one case seldom show anything new.
constexpr size_t most_cuts = 4;

}  // namespace

Arrivals::Arrivals(Harness& harness, const IncrementalLoad& load, const ReplayGoal& goal)
    : harness_(harness), space_(harness.space), goal_(goal) {
  for (const plan::ExprPtr& test : plan::conjuncts(load.load->as<plan::Merge>()->on)) {
    const auto* compare = test->as<plan::Compare>();
    if (compare == nullptr || !plan::is_equality(compare->op) || plan::columns_read(*test).size() < 2) continue;
    for (const plan::ExprPtr& side : {compare->left, compare->right})
      unite(key_, harness.analysis.flow(*side).carriers);
  }
  for (const IncrementalLoad::Order& each : load.order) {
    const std::optional<size_t> input = harness.space.find(Input::Kind::Table, each.table_id);
    const auto is_of_table = [&](SlotId id) { return harness.space.slot(id).input == input; };
    if (!input || std::ranges::any_of(order_, is_of_table)) continue;
    const SlotId id = harness.space.inputs()[*input].columns[each.column];
    harness.space.slot(id).not_null = true;
    unite(order_, {id});
  }
}

std::vector<Arrival> Arrivals::of(const Case& values) const {
  std::vector<Arrival> all{{values, values}};
  if (goal_.starts_empty) {
    for (size_t input = 0; input < values.size(); ++input) {
      if (space_.inputs()[input].has_free_rows()) all[0].first[input].reset(values[input].width());
    }
    return all;
  }
  // Rows that are there at the first build have happened by then.
  const auto is_from_future = [&](const Arrival& arrival) {
    return std::ranges::any_of(space_.cells(arrival.first, order_), [&](const Cell& cell) {
      const Value time = harness_.domains.meaning(arrival.first, cell);
      return is_datetime(time.kind()) && time.as_micros() >= harness_.sandbox.environment().clock;
    });
  };
  if (goal_.drift != Drift::RepeatedRows) {
    add_in_order(values, all);
    if (goal_.late_rows || order_.empty()) add_in_any_order(values, all);
  }
  if (goal_.changed_rows) add_changes(values, all);
  std::erase_if(all, is_from_future);
  return all;
}

void Arrivals::add_in_order(const Case& values, std::vector<Arrival>& all) const {
  const std::vector<Cell> cells = space_.cells(values, order_);
  std::vector<Value> times =
      transformed(cells, [&](const Cell& cell) { return harness_.domains.meaning(values, cell); });
  std::ranges::sort(times, engine::is_less);
  times.erase(std::ranges::unique(times).begin(), times.end());
  for (size_t later = 1; later < times.size() && later <= most_cuts; ++later) {
    const size_t cut = times.size() - later;
    Arrival& arrival = all.emplace_back(Arrival{values, values});
    if (is_datetime(times[cut].kind())) arrival.resumes = times[cut].as_micros();
    for (const SlotId id : order_) arrival.first[space_.slot(id).input].reset(space_.owner(id).columns.size());
    for (const Cell& cell : cells) {
      const size_t input = space_.slot(cell.slot).input;
      if (engine::is_less(harness_.domains.meaning(values, cell), times[cut]))
        arrival.first[input].add(values[input][cell.row]);
    }
  }
}

/// Each of the first few rows of each table in turn is the one that comes later.
void Arrivals::add_in_any_order(const Case& values, std::vector<Arrival>& all) const {
  for (size_t input = 0; input < values.size(); ++input) {
    if (!space_.inputs()[input].has_free_rows()) continue;
    for (size_t row = 0; row < std::min(values[input].size(), most_cuts); ++row)
      all.emplace_back(Arrival{values, values}).first[input] = without_rows(values[input], row);
  }
}

/// The table's own key, or else its columns that the load's key comes from.
std::vector<size_t> Arrivals::key_of(size_t input) const {
  const catalog::Table& table = *space_.inputs()[input].table;
  if (!table.keys.empty()) return key_columns(table, table.keys.front());
  std::vector<size_t> columns;
  for (const SlotId id : key_) {
    if (space_.slot(id).input == input) columns.push_back(space_.slot(id).column);
  }
  return columns;
}

/// Takes another row of a table, under the newest row's key, for what the newest row was at first.
void Arrivals::add_changes(const Case& values, std::vector<Arrival>& all) const {
  for (size_t input = 0; input < values.size(); ++input) {
    const engine::Rows& rows = values[input];
    if (!space_.inputs()[input].has_free_rows() || rows.size() < 2) continue;
    const auto ordered = std::ranges::find(order_, input, [&](SlotId id) { return space_.slot(id).input; });
    const auto is_older = [&](size_t a, size_t b) {
      if (ordered == order_.end()) return a < b;
      return engine::is_less(harness_.domains.meaning(values, {*ordered, a}),
                             harness_.domains.meaning(values, {*ordered, b}));
    };
    const auto all_rows = std::views::iota(size_t{0}, rows.size());
    const size_t newest = std::ranges::max(all_rows, is_older);
    const bool is_alone =
        std::ranges::all_of(all_rows, [&](size_t row) { return row == newest || is_older(row, newest); });
    const std::vector<size_t> key = key_of(input);
    if (!is_alone || key.empty()) continue;
    for (size_t old = 0; old < std::min(rows.size(), most_cuts); ++old) {
      if (old == newest) continue;
      Arrival& arrival = all.emplace_back(Arrival{values, values});
      for (const size_t column : key) arrival.first[input].edit(old)[column] = rows[newest][column];
      arrival.first[input] = without_rows(arrival.first[input], newest);
      arrival.second[input] = without_rows(rows, old);
    }
  }
}

Case Arrivals::new_rows(const Arrival& arrival) const {
  Case rows = arrival.second;
  for (const SlotId id : order_) {
    const size_t input = space_.slot(id).input;
    rows[input] = rows_not_in(arrival.second[input], arrival.first[input]);
  }
  return rows;
}

}  // namespace mergelint::verify
