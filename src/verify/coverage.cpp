#include "verify/coverage.hpp"

#include <algorithm>

#include "value/variant.hpp"

namespace mergelint::verify {

namespace {

Seen order_bit(long long order) {
  if (order == 0) return seen::equal;
  return order < 0 ? seen::less : seen::greater;
}

}  // namespace

Coverage::Coverage(const Survey& survey)
    : survey_(survey),
      reading_{std::vector<Seen>(survey.sites().size()), std::vector<Value>(survey.sites().size())},
      rows_(survey.sites().size()),
      tried_(survey.sites().size()),
      counted_(survey.sites().size()),
      most_rows_(survey.sites().size()) {}

void Coverage::evaluated(const plan::Expr& expr, const Value& value) {
  const std::optional<SiteId> id = survey_.find(&expr);
  if (!id) return;
  reading_.last[*id] = value;
  Seen& bits = reading_.bits[*id];
  if (value.is_null()) {
    bits |= seen::null;
    return;
  }
  bits |= value.kind() == TypeKind::Boolean && !value.as_boolean() ? seen::no : seen::yes;
  if (!expr.as<plan::Compare>()) return;
  const std::vector<SiteId>& operands = survey_.sites()[*id].operands;
  const Value& left = reading_.last[operands[0]];
  const Value& right = reading_.last[operands[1]];
  if (left.is_null() || right.is_null()) return;
  bits |= order_bit(left.kind() == right.kind() ? compare(left, right) : compare(unwrap(left), unwrap(right)));
}

void Coverage::produced(const plan::Rel& rel, size_t rows) {
  const std::optional<SiteId> id = survey_.find(&rel);
  if (!id) return;
  reading_.bits[*id] |=
      rows == 0 ? seen::null : static_cast<Seen>(seen::yes | order_bit(static_cast<long long>(rows) - 2));
  rows_[*id] = std::max(rows_[*id], rows);
}

void Coverage::begin_case() {
  std::ranges::fill(reading_.bits, 0);
  std::ranges::fill(rows_, 0);
}

bool Coverage::end_case(bool counts) {
  bool is_new = false;
  for (size_t id = 0; id < tried_.size(); ++id) {
    const Seen bits = reading_.bits[id];
    const Site& site = survey_.sites()[id];
    // A column or a constant does nothing new that the expression around it would not show.
    const bool telling = site.atom || !site.expr || (!site.expr->as<plan::ColumnRef>() && !site.flow.constant);
    is_new = is_new || (telling && (bits & ~(counts ? counted_[id] : tried_[id])) != 0);
    tried_[id] |= bits;
    if (!counts) continue;
    counted_[id] |= bits;
    most_rows_[id] = std::max(most_rows_[id], rows_[id]);
  }
  return is_new;
}

}  // namespace mergelint::verify
