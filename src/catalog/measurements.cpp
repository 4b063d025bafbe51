#include "catalog/measurements.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "syntax/ast/ast.hpp"
#include "text/ascii.hpp"
#include "value/csv.hpp"

namespace mergelint::catalog {
namespace {

/// In the order of the enumerators.
constexpr std::array<std::string_view, 8> measure_names{"source key", "matched key", "inserted key", "table key",
                                                        "column",     "target size", "order",        "key order"};

std::string_view last_part(std::string_view id) { return id.substr(id.rfind('.') + 1); }

/// Whether one path is the end of the other: they may start from different folders.
bool may_be_same_file(std::string_view saved, std::string_view here) {
  while (here.starts_with("../")) here.remove_prefix(3);
  if (saved.size() < here.size()) std::swap(saved, here);
  const size_t start = saved.size() - here.size();
  return equals_ignoring_case(saved.substr(start), here) && (start == 0 || saved[start - 1] == '/');
}

bool measures_order(const Measurement& each) {
  return each.measure == Measure::Order || each.measure == Measure::KeyOrder;
}

/// The column by which a join would prune best. Null if the average value of each lies in over a tenth of the table.
const Measurement* best_order(std::span<const Measurement> all, const Table& table) {
  const auto rank = [&](const Measurement& order) {
    const bool changes = std::ranges::any_of(
        all, [&](const Measurement& each) { return each.shows_change() && each.subject == order.subject; });
    return std::tuple(order.measure != Measure::KeyOrder, changes, order.depth);
  };
  const Measurement* best = nullptr;
  for (const Measurement& each : all) {
    if (!measures_order(each) || each.partitions == 0 || each.depth * 10 > static_cast<double>(each.partitions))
      continue;
    if ((table.open || table.find_column(each.subject)) && (best == nullptr || rank(each) < rank(*best))) best = &each;
  }
  return best;
}

bool leads_layout(const Table& table, const std::string& column) {
  if (table.layouts.empty() || table.layouts.front().parts.empty()) return false;
  const Layout::Part& first = table.layouts.front().parts.front();
  const auto* plain = first.expression != nullptr ? first.expression->as<ast::Reference>() : nullptr;
  return (plain != nullptr ? plain->parts.back().key : first.column) == column;
}

}  // namespace

std::string_view measure_name(Measure measure) { return measure_names.at(static_cast<size_t>(measure)); }

std::optional<Measure> find_measure(std::string_view name) {
  const auto* found = std::ranges::find(measure_names, loose_name(name), loose_name);
  if (found == measure_names.end()) return std::nullopt;
  return static_cast<Measure>(found - measure_names.begin());
}

void Measurements::add(Measurement measurement) {
  std::vector<Measurement>& own = by_target_[measurement.target];
  if (own.empty()) targets_.emplace(last_part(measurement.target), measurement.target);
  own.push_back(std::move(measurement));
}

std::span<const Measurement> Measurements::of_target(std::string_view id) const {
  const auto found = by_target_.find(id);
  if (found == by_target_.end()) return {};
  return found->second;
}

std::vector<const Measurement*> Measurements::of_loads(std::string_view file, std::string_view target) const {
  std::vector<const Measurement*> found;
  const auto [first, last] = targets_.equal_range(last_part(target));
  for (auto named = first; named != last; ++named) {
    for (const Measurement& each : of_target(named->second)) {
      if (!is_of_target(each.measure) && may_be_same_file(each.file, file)) found.push_back(&each);
    }
  }
  return found;
}

void Measurements::apply(const Path& path, Table& table) const {
  if (empty() || table.kind != Table::Kind::Table || table.temporary) return;
  const std::span<const Measurement> all = of_target(id_of(path));
  if (const Measurement* order = table.layouts.empty() ? best_order(all, table) : nullptr) {
    table.infer_column(order->subject.substr(order->subject.starts_with('"') ? 1 : 0), order->subject);
    table.layouts.push_back({Layout::Kind::Ordered, {{nullptr, order->subject}}, order->origin});
  }
  Statistics& statistics = table.statistics;
  for (const Measurement& each : all) {
    if (each.measure == Measure::Size && each.rows >= statistics.rows.value_or(0)) {
      statistics.rows = each.rows;
      if (!statistics.average_depth) statistics.origin = each.origin;
    } else if (measures_order(each) && each.partitions > 1 && leads_layout(table, each.subject)) {
      statistics = {statistics.rows, each.partitions, each.depth, each.origin};
    }
  }
}

}  // namespace mergelint::catalog
