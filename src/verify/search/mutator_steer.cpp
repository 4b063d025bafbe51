// Directed mutations: changes a case so that a chosen test or expression gives a wanted result.

#include <array>
#include <cmath>

#include "engine/context.hpp"
#include "plan/constants.hpp"
#include "value/variant.hpp"
#include "verify/inputs/samples.hpp"
#include "verify/search/mutator.hpp"
#include "verify/search/row_edits.hpp"

namespace mergelint::verify {

namespace {

/// The most rows that a table is grown to, to pass a test such as `COUNT(*) > 100`.
constexpr double max_grown_rows = 128;
constexpr double max_grown_text = 5000;

/// The orders of its operands under which a comparison is true.
Seen true_orders(plan::CompareOp op) {
  const auto bit = [&](int order, Seen value) { return plan::satisfies(op, order) ? value : Seen{0}; };
  return bit(-1, seen::less) | bit(0, seen::equal) | bit(1, seen::greater);
}

double seconds_between(const Value& from, const Value& to) {
  return static_cast<double>(to.as_micros() - from.as_micros()) / micros_per_second;
}

}  // namespace

void Mutator::steer(Case& values, const CaseCoverage& hits, SiteId test, Seen wanted) {
  const std::vector<Site>& sites = harness_.analysis.sites();
  const Site& site = sites[test];
  if (rng_.chance(10)) return perturb(values, site.flow);
  if (wanted == seen::null) return steer_null(values, site.flow, true);
  if (site.expr->as<plan::Compare>()) return steer_comparison(values, hits, site, wanted);
  if (const auto* is_null = site.expr->as<plan::IsNull>()) {
    return steer_null(values, sites[site.operands[0]].flow, (wanted == seen::yes) != is_null->negated);
  }
  if (site.expr->as<plan::InList>() && wanted == seen::yes && site.operands.size() > 1) {
    const SiteId item = site.operands[1 + rng_.below(site.operands.size() - 1)];
    const Flow& listed = sites[item].flow;
    return aim(values, hits, site.operands[0],
               listed.constant ? listed.constants[0] : harness_.coverage.last(hits, item));
  }
  if (!site.flow.carriers.empty()) return aim(values, hits, test, Value::boolean(wanted == seen::yes));
  if (site.expr->as<plan::Call>() && site.operands.size() > 1 && wanted == seen::yes) {
    // For LIKE and similar functions, aim at a text that is built from the pattern.
    const Value& pattern = harness_.coverage.last(hits, site.operands[1 + rng_.below(site.operands.size() - 1)]);
    const std::vector<Value> near = neighbours(pattern);
    return aim(values, hits, site.operands[0], near.empty() || rng_.chance(20) ? pattern : rng_.pick(near));
  }
  perturb(values, site.flow);
}

void Mutator::steer_comparison(Case& values, const CaseCoverage& hits, const Site& test, Seen wanted) {
  const std::vector<Site>& sites = harness_.analysis.sites();
  Seen orders = wanted;
  if (wanted == seen::yes || wanted == seen::no) {
    const Seen when_true = true_orders(std::get<plan::Compare>(test.expr->node).op);
    orders = wanted == seen::yes ? when_true : static_cast<Seen>(~when_true);
  }
  constexpr std::array<Seen, 3> all_orders{seen::less, seen::equal, seen::greater};
  Seen order = 0;
  while ((order & orders) == 0) order = rng_.pick(all_orders);

  size_t side = rng_.below(2);
  const Flow& chosen = sites[test.operands[side]].flow;
  const Flow& opposite = sites[test.operands[1 - side]].flow;
  if ((chosen.reads.empty() && !chosen.counts) ||
      (!chosen.direct && opposite.direct && !opposite.carriers.empty() && rng_.chance(70))) {
    side = 1 - side;
  }
  const Value other = unwrap(harness_.coverage.last(hits, test.operands[1 - side]));
  if (other.is_null()) return steer_null(values, sites[test.operands[1 - side]].flow, false);
  std::optional<Value> goal = other;
  if (order != seen::equal) {
    const bool upwards = (order == seen::greater) == (side == 0);
    goal = step_from(other, upwards);
    if (const auto far = rng_.chance(20) ? shifted(other, upwards ? 400 : -400) : std::nullopt) goal = far;
  }
  if (goal) aim(values, hits, test.operands[side], *goal);
}

void Mutator::steer_null(Case& values, const Flow& flow, bool to_null) {
  const Slots& slots = flow.carriers.empty() || rng_.chance(15) ? flow.reads : flow.carriers;
  if (slots.empty()) return mutate(values);
  const SlotId id = rng_.pick(slots);
  const size_t input = space_.slot(id).input;
  if (live_by_input_[input].empty()) return mutate(values);
  const Value null;
  if (!to_null) {
    const Cell cell = pick_cell(values, id, &null);
    // It may be NULL for want of a partner in an outer join.
    if (!domains_.get(values, cell).is_null()) return borrow(values, pick_slot(input));
    return set(values, cell, domains_.plain(id, rng_.below(2)));
  }
  if (space_.slot(id).not_null || rng_.chance(25)) {
    return rng_.chance(60) ? remove_row(values, input) : redraw(values, pick_slot(input));
  }
  store(values, pick_cell(values, id), null, 25);
}

void Mutator::perturb(Case& values, const Flow& flow) {
  if (flow.reads.empty()) return mutate(values);
  const SlotId id = rng_.pick(flow.reads);
  const size_t input = space_.slot(id).input;
  if (live_by_input_[input].empty()) return mutate(values);
  if (space_.inputs()[input].kind == Input::Kind::Parameter || rng_.chance(70)) return redraw(values, id);
  return rng_.chance(50) ? clone_row(values, input) : remove_row(values, input);
}

void Mutator::grow(Case& values, const Flow& flow, size_t rows) {
  if (live_.empty()) return;
  const size_t input =
      space_.slot(flow.reads.empty() || rng_.chance(30) ? rng_.pick(live_) : rng_.pick(flow.reads)).input;
  if (!space_.inputs()[input].has_free_rows() || values[input].empty()) return;
  const std::vector<Value> row = copy_of(values[input][rng_.below(values[input].size())]);
  const SlotId varied = flow.reads.empty() || rng_.chance(50) ? pick_slot(input) : rng_.pick(flow.reads);
  const bool varies = space_.slot(varied).input == input && rng_.chance(60);
  values[input].reset(row.size());
  for (size_t i = 0; i < rows; ++i) {
    values[input].add(row);
    if (varies && i > 0) set(values, {varied, i}, domains_.plain(varied, i));
  }
}

/// Guesses at the input that gives `wanted`, where the input `cell` gave `got`.
std::optional<Value> Mutator::invert(const Value& cell, const Value& got, const Value& wanted) {
  const double sign = rng_.chance(65) ? 1 : -1;
  if ((is_datetime(got.kind()) && is_datetime(wanted.kind())) ||
      (got.kind() == TypeKind::Time && wanted.kind() == TypeKind::Time)) {
    constexpr std::array<double, 3> units_per_second{1.0 / 86'400, 1, 1000};
    const double unit = is_datetime(cell.kind()) ? units_per_second[0] : rng_.pick(units_per_second);
    return shifted(cell, sign * seconds_between(got, wanted) * unit);
  }
  if (wanted.kind() == TypeKind::Text) {
    const std::vector<Value> near = neighbours(wanted);
    return !near.empty() && rng_.chance(60) ? rng_.pick(near)
                                            : Value::text(std::string(rng_.below(6), 'a').append(wanted.as_text()));
  }
  if (!is_numeric(got.kind()) || !is_numeric(wanted.kind())) return std::nullopt;
  const double gap = wanted.as_double() - got.as_double();
  if (cell.kind() == TypeKind::Text) {
    const double length = static_cast<double>(cell.as_text().size()) + gap;
    return length >= 0 && length <= max_grown_text ? std::optional(text_of_length(static_cast<size_t>(length)))
                                                   : std::nullopt;
  }
  if (is_datetime(cell.kind())) {
    constexpr std::array<double, 9> days_per_unit{1, 1, 1, 7, 30.5, 365.25, 1.0 / 24, 1.0 / 1440, 1.0 / 86'400};
    return shifted(cell, sign * gap * rng_.pick(days_per_unit));
  }
  if (is_numeric(cell.kind()) && got.as_double() != 0 && rng_.chance(35)) {
    return shifted(cell, cell.as_double() * gap / got.as_double());
  }
  return shifted(cell, sign * gap);
}

void Mutator::aim(Case& values, const CaseCoverage& hits, SiteId expr, const Value& wanted) {
  const Flow& flow = harness_.analysis.sites()[expr].flow;
  if (wanted.is_null()) return steer_null(values, flow, true);
  const Value got = unwrap(harness_.coverage.last(hits, expr));
  if (flow.counts && is_numeric(wanted.kind()) && (flow.carriers.empty() || rng_.chance(50))) {
    const double rows = wanted.as_double();
    if (rows >= 1 && rows <= max_grown_rows) return grow(values, flow, static_cast<size_t>(std::ceil(rows)));
    return perturb(values, flow);
  }
  const bool carried = !flow.carriers.empty() && (flow.reads.size() == flow.carriers.size() || rng_.chance(75));
  if (!carried && (flow.direct || flow.reads.empty())) return perturb(values, flow);
  const SlotId id = rng_.pick(carried ? flow.carriers : flow.reads);
  if (live_by_input_[space_.slot(id).input].empty()) return mutate(values);

  const Cell cell = pick_cell(values, id, &got);
  const Value held = domains_.meaning(values, cell);
  const bool as_it_is = flow.direct ? held == got || rng_.chance(60) : rng_.chance(carried ? 40 : 10);
  const std::optional<Value> fitted = domains_.fit(id, as_it_is ? wanted : invert(held, got, wanted).value_or(wanted));
  return fitted ? store(values, cell, *fitted, 45) : perturb(values, flow);
}

}  // namespace mergelint::verify
