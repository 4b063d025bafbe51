#include "verify/replay/row_copies.hpp"

#include <algorithm>

#include "plan/walk.hpp"
#include "value/variant.hpp"
#include "verify/inputs/samples.hpp"
#include "verify/search/row_edits.hpp"

namespace mergelint::verify {
namespace {

constexpr size_t most_copied_rows = 4;
constexpr size_t most_bounds = 3;
constexpr size_t most_old_rows = 6;
constexpr double long_ago = -40;

/// A second later or earlier, or else a day or one unit.
std::optional<Value> beside(const Value& time, bool is_later) {
  if (time.kind() != TypeKind::Timestamp) return step_from(time, is_later);
  return Value::timestamp(time.as_micros() + (is_later ? micros_per_second : -micros_per_second));
}

std::optional<Value> just_after(SlotId /*order*/, size_t /*row*/, const Value& time) { return beside(time, true); }

}  // namespace

RowCopies::RowCopies(Harness& harness, const IncrementalLoad& load, Slots order)
    : harness_(harness), load_(load), order_(std::move(order)) {
  for (const plan::ExprPtr& test : plan::conjuncts(load.load->as<plan::Merge>()->on)) {
    if (!test->as<plan::Compare>() || plan::columns_read(*test).size() < 2) continue;
    plan::for_each_operand(*test, [&](const plan::ExprPtr& side) {
      const Flow& flow = harness.analysis.flow(*side);
      unite(key_, flow.carriers.empty() ? flow.reads : flow.carriers);
    });
  }
  for (const Site& site : harness.analysis.sites()) {
    // A filter on a row's number reads the columns that tell rows apart.
    if (!site.gate || !site.atom || site.flow.counts) continue;
    unite(gated_, site.flow.reads);
    const auto is_constant = [&](SiteId operand) { return harness.analysis.sites()[operand].flow.constant; };
    if (site.expr->as<plan::ColumnRef>() || std::ranges::any_of(site.operands, is_constant))
      unite(pinned_, site.flow.reads);
  }
}

std::vector<Case> RowCopies::of(const Case& values) const {
  std::vector<Case> all;
  for (const Identity identity : {Identity::Same, Identity::OwnKey}) {
    all.push_back(with_copies(values, identity, {{just_after}}));
    for (const double days : {-1.0, -5.0, long_ago, 1.0}) {
      const Timing moved = [&](SlotId, size_t, const Value& time) { return shifted(time, days); };
      all.push_back(with_copies(values, identity, {&moved, 1}));
    }
  }
  add_around_bounds(values, all);
  add_with_old_row(values, all);
  Case& strangers = all.emplace_back(with_copies(values, Identity::Unrelated, {{just_after}}));
  for (const OrderedRow& row : rows_of(values)) make_old(strangers, row);
  return all;
}

/// Two copies that a slice separates, by as little as it can.
void RowCopies::add_around_bounds(const Case& values, std::vector<Case>& all) const {
  std::vector<Value> bounds;
  for (const plan::Expr* each : load_.bounds) {
    const Value bound = unwrap(harness_.coverage.last(harness_.coverage.hits(), *harness_.analysis.find(each)));
    if (!bound.is_null() && bounds.size() < most_bounds && std::ranges::count(bounds, bound) == 0)
      bounds.push_back(bound);
  }
  for (const Value& bound : bounds) {
    for (const bool is_later : {false, true}) {
      const Timing at = [&](SlotId, size_t, const Value&) { return bound; };
      const Timing next = [&](SlotId order, size_t, const Value&) {
        const std::optional<Value> stored = harness_.domains.fit(order, bound);
        return stored ? beside(harness_.domains.meaning(order, *stored), is_later) : std::nullopt;
      };
      all.push_back(with_copies(values, Identity::OwnValues, {{at, next}}));
    }
  }
}

/// Each row in turn is old, as a lookup's row is, while the others have a new copy.
void RowCopies::add_with_old_row(const Case& values, std::vector<Case>& all) const {
  const std::vector<OrderedRow> rows = rows_of(values);
  for (size_t i = 0; rows.size() > 1 && i < std::min(rows.size(), most_old_rows); ++i) {
    const Timing others = [&](SlotId order, size_t row, const Value& time) {
      return OrderedRow(order, row) == rows[i] ? std::nullopt : beside(time, true);
    };
    make_old(all.emplace_back(with_copies(values, Identity::OwnKey, {&others, 1})), rows[i]);
  }
}

std::vector<RowCopies::OrderedRow> RowCopies::rows_of(const Case& values) const {
  std::vector<OrderedRow> rows;
  for (const SlotId id : order_) {
    for (size_t row = 0; row < values[harness_.space.slot(id).input].size(); ++row) rows.emplace_back(id, row);
  }
  return rows;
}

void RowCopies::make_old(Case& values, OrderedRow row) const {
  const Slot& slot = harness_.space.slot(row.first);
  Value& cell = values[slot.input].edit(row.second)[slot.column];
  if (const std::optional<Value> old = shifted(harness_.domains.meaning(row.first, cell), long_ago))
    cell = harness_.domains.fit(row.first, *old).value_or(cell);
}

Case RowCopies::with_copies(Case values, Identity identity, std::span<const Timing> timings) const {
  for (const SlotId id : order_) {
    const Slot& slot = harness_.space.slot(id);
    engine::Rows& rows = values[slot.input];
    for (size_t row = 0, end = std::min(rows.size(), most_copied_rows); row < end; ++row) {
      for (const Timing& timing : timings) {
        std::vector<Value> copy = copy_of(rows[row]);
        const Value time = harness_.domains.meaning(id, copy[slot.column]);
        const std::optional<Value> other = timing(id, row, time);
        const std::optional<Value> stored = other ? harness_.domains.fit(id, *other) : std::nullopt;
        if (!stored) continue;
        std::optional<double> days;
        if (is_datetime(time.kind()) && is_datetime(other->kind()))
          days = static_cast<double>(other->as_micros() - time.as_micros()) / micros_per_day;
        set_apart(copy, slot.input, identity, rows.size() + 2, days);
        copy[slot.column] = *stored;
        rows.add(copy);
      }
    }
  }
  return values;
}

/// `rank` picks the plain values, and `days` is how far the copy's time lies from its row's.
void RowCopies::set_apart(std::vector<Value>& copy, size_t input, Identity identity, size_t rank,
                          std::optional<double> days) const {
  Domains& domains = harness_.domains;
  for (SlotId id = 0; identity != Identity::Same && id < harness_.space.slots().size(); ++id) {
    const Slot& slot = harness_.space.slot(id);
    if (slot.input != input || !slot.children.empty() || !slot.live) continue;
    Value& cell = copy[slot.column];
    if (days && is_datetime(slot.content) && slot.path.empty()) {
      const std::optional<Value> moved = shifted(domains.meaning(id, cell), *days);
      if (moved) cell = domains.fit(id, *moved).value_or(cell);
      continue;
    }
    const bool is_pinned = std::ranges::binary_search(pinned_, id);
    const bool is_own = (std::ranges::binary_search(key_, id) && (!is_pinned || slot.elements > 1)) ||
                        (identity == Identity::OwnValues && !std::ranges::binary_search(gated_, id)) ||
                        (identity == Identity::Unrelated && !is_pinned);
    // Of several elements, it is mostly the first that a filter tests.
    for (size_t element = slot.elements > 1 ? 1 : 0; is_own && element < slot.elements; ++element)
      cell = domains.put(id, cell, domains.plain(id, rank), element);
  }
}

}  // namespace mergelint::verify
