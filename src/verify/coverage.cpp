#include "verify/coverage.hpp"

#include <algorithm>
#include <bit>

#include "value/variant.hpp"

namespace mergelint::verify {

namespace {

Seen order_bit(long long order) {
  if (order == 0) return seen::equal;
  return order < 0 ? seen::less : seen::greater;
}

}  // namespace

Coverage::Coverage(const Survey& survey)
    : watched_(std::bit_ceil(2 * survey.sites().size() + 1)),
      reading_{std::vector<Seen>(survey.sites().size()), std::vector<Value>(survey.sites().size()),
               std::vector<uint32_t>(survey.sites().size())},
      rows_(survey.sites().size()),
      tried_(survey.sites().size()),
      counted_(survey.sites().size()),
      most_rows_(survey.sites().size()) {
  telling_.reserve(survey.sites().size());
  for (const Site& site : survey.sites()) {
    const void* node = site.expr ? static_cast<const void*>(site.expr) : site.rel;
    const bool compares = site.expr && site.expr->as<plan::Compare>();
    const bool calls = site.expr && site.expr->as<plan::Call>() && !site.operands.empty();
    place_of(node) = {node, static_cast<SiteId>(telling_.size()), calls,
                      compares || calls ? site.operands.data() : nullptr};
    // A column or a constant does nothing new that the expression around it would not show.
    const bool tells = site.atom || !site.expr || (!site.expr->as<plan::ColumnRef>() && !site.flow.constant);
    telling_.push_back(tells ? static_cast<Seen>(~seen::varied) : Seen{0});
  }
}

Coverage::Watched& Coverage::place_of(const void* node) {
  const size_t mask = watched_.size() - 1;
  size_t place = (std::hash<const void*>()(node) * 0x9E3779B97F4A7C15ULL >> 32U) & mask;
  while (watched_[place].node != node && watched_[place].node != nullptr) place = (place + 1) & mask;
  return watched_[place];
}

void Coverage::evaluated(const plan::Expr& expr, const Value& value) {
  ++work_;
  const Watched& site = place_of(&expr);
  if (!site.node) return;
  Seen& bits = reading_.bits[site.id];
  Value& last = reading_.last[site.id];
  if (site.calls && !value.is_null()) {
    if (value != reading_.last[site.operands[0]]) bits |= seen::changed;
    if (!last.is_null() && value != last) bits |= seen::varied;
  }
  last = value;
  if (value.is_null()) {
    bits |= seen::null;
    return;
  }
  bits |= value.kind() == TypeKind::Boolean && !value.as_boolean() ? seen::no : seen::yes;
  if (value.is_true()) ++reading_.passes[site.id];
  if (!site.operands || site.calls) return;
  const Value& left = reading_.last[site.operands[0]];
  const Value& right = reading_.last[site.operands[1]];
  if (left.is_null() || right.is_null()) return;
  bits |= order_bit(left.kind() == right.kind() ? compare(left, right) : compare(unwrap(left), unwrap(right)));
}

void Coverage::produced(const plan::Rel& rel, size_t rows) {
  work_ += rows;
  const Watched& site = place_of(&rel);
  if (!site.node) return;
  reading_.bits[site.id] |=
      rows == 0 ? seen::null : static_cast<Seen>(seen::yes | order_bit(static_cast<long long>(rows) - 2));
  rows_[site.id] = std::max(rows_[site.id], rows);
}

void Coverage::begin_case() {
  std::ranges::fill(reading_.bits, 0);
  std::ranges::fill(reading_.passes, 0);
  std::ranges::fill(rows_, 0);
}

bool Coverage::end_case(bool counts) {
  bool is_new = false;
  for (size_t id = 0; id < tried_.size(); ++id) {
    const Seen bits = reading_.bits[id];
    is_new = is_new || (bits & telling_[id] & ~(counts ? counted_[id] : tried_[id])) != 0;
    tried_[id] |= bits;
    if (!counts) continue;
    counted_[id] |= bits;
    most_rows_[id] = std::max(most_rows_[id], rows_[id]);
  }
  return is_new;
}

}  // namespace mergelint::verify
