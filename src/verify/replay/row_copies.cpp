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

std::optional<Value> just_after(const Cell& /*order*/, const Value& time) { return beside(time, true); }

}  // namespace

RowCopies::RowCopies(Harness& harness, const IncrementalLoad& load, Slots order)
    : harness_(harness), load_(load), order_(std::move(order)) {
  for (const plan::ExprPtr& test : plan::conjuncts(load.load->as<plan::Merge>()->on)) {
    if (!test->as<plan::Compare>() || plan::columns_read(*test).size() < 2) continue;
    plan::for_each_operand(*test,
                           [&](const plan::ExprPtr& side) { unite(key_, harness.analysis.flow(*side).origins()); });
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
      const Timing moved = [&](const Cell&, const Value& time) { return shifted(time, days); };
      all.push_back(with_copies(values, identity, {&moved, 1}));
    }
  }
  add_around_bounds(values, all);
  add_with_old_row(values, all);
  Case& strangers = all.emplace_back(with_copies(values, Identity::Unrelated, {{just_after}}));
  for (const Cell& order : harness_.space.cells(values, order_)) make_old(strangers, order);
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
      const Timing at = [&](const Cell&, const Value&) { return bound; };
      const Timing next = [&](const Cell& order, const Value&) {
        const std::optional<Value> stored = harness_.domains.fit(order.slot, bound);
        return stored ? beside(harness_.domains.meaning(order.slot, *stored), is_later) : std::nullopt;
      };
      all.push_back(with_copies(values, Identity::OwnValues, {{at, next}}));
    }
  }
}

/// Each row in turn is old, as a lookup's row is, while the others have a new copy.
void RowCopies::add_with_old_row(const Case& values, std::vector<Case>& all) const {
  const std::vector<Cell> rows = harness_.space.cells(values, order_);
  for (size_t i = 0; rows.size() > 1 && i < std::min(rows.size(), most_old_rows); ++i) {
    const Timing others = [&](const Cell& order, const Value& time) {
      return order == rows[i] ? std::nullopt : beside(time, true);
    };
    make_old(all.emplace_back(with_copies(values, Identity::OwnKey, {&others, 1})), rows[i]);
  }
}

void RowCopies::make_old(Case& values, const Cell& order) const {
  const Domains& domains = harness_.domains;
  if (const auto old = domains.moved(order.slot, domains.get(values, order), long_ago))
    domains.set(values, order, *old);
}

Case RowCopies::with_copies(Case values, Identity identity, std::span<const Timing> timings) const {
  for (const Cell& order : harness_.space.cells(values, order_)) {
    if (order.row >= most_copied_rows) continue;
    const size_t input = harness_.space.slot(order.slot).input;
    for (const Timing& timing : timings) {
      const Value time = harness_.domains.meaning(values, order);
      const std::optional<Value> other = timing(order, time);
      const std::optional<Value> stored = harness_.domains.fit(order.slot, other);
      if (!stored) continue;
      std::optional<double> days;
      if (is_datetime(time.kind()) && is_datetime(other->kind()))
        days = static_cast<double>(other->as_micros() - time.as_micros()) / micros_per_day;
      values[input].add(copy_of(values[input][order.row]));
      set_apart(values, input, identity, days);
      harness_.domains.set(values, {order.slot, values[input].size() - 1}, *stored);
    }
  }
  return values;
}

/// Changes the input's last row, which is a copy. `days` is how far its time lies from its original's.
void RowCopies::set_apart(Case& values, size_t input, Identity identity, std::optional<double> days) const {
  Domains& domains = harness_.domains;
  const size_t row = values[input].size() - 1;
  for (SlotId id = 0; identity != Identity::Same && id < harness_.space.slots().size(); ++id) {
    const Slot& slot = harness_.space.slot(id);
    if (slot.input != input || !slot.children.empty() || !slot.live) continue;
    if (days && is_datetime(slot.content) && slot.path.empty()) {
      if (const auto moved = domains.moved(id, domains.get(values, {id, row}), *days))
        domains.set(values, {id, row}, *moved);
      continue;
    }
    const bool is_pinned = contains(pinned_, id);
    const bool is_own = (contains(key_, id) && (!is_pinned || slot.elements > 1)) ||
                        (identity == Identity::OwnValues && !contains(gated_, id)) ||
                        (identity == Identity::Unrelated && !is_pinned);
    // Of several elements, it is mostly the first that a filter tests.
    for (size_t element = slot.elements > 1 ? 1 : 0; is_own && element < slot.elements; ++element)
      domains.set(values, {id, row, element}, domains.plain(id, row + 2));
  }
}

}  // namespace mergelint::verify
