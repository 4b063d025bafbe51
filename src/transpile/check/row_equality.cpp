#include "transpile/check/row_equality.hpp"

#include <algorithm>
#include <cmath>

#include "value/variant.hpp"

namespace mergelint::transpile {
namespace {

Value plain(const Value& cell) {
  if (cell.kind() == TypeKind::Boolean) return Value::integer(cell.as_boolean() ? 1 : 0);
  // Where JSON is kept as text, it keeps its blanks too.
  const bool may_be_json = cell.kind() == TypeKind::Text && cell.as_text().find_first_of("{[") == 0;
  const Value json = may_be_json ? parse_json(cell.as_text()).value_or(cell) : cell;
  return json.kind() == TypeKind::Variant ? Value::text(to_json(json)) : cell;
}

bool is_close(const Value& a, const Value& b) {
  if (a == b) return true;
  if (!is_numeric(a.kind()) || !is_numeric(b.kind())) return false;
  const double x = a.as_double();
  const double y = b.as_double();
  const bool are_whole = is_exact(a.kind()) && is_exact(b.kind()) && x == std::floor(x) && y == std::floor(y);
  return !are_whole && std::isfinite(x) && std::abs(x - y) <= std::max(1e-9, std::abs(x) * 1e-12);
}

std::vector<std::vector<Value>> sorted(const engine::Rows& rows) {
  std::vector<std::vector<Value>> all(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) std::ranges::transform(rows[i], std::back_inserter(all[i]), plain);
  std::ranges::sort(all, [](const auto& a, const auto& b) { return engine::compare_rows(a, b) < 0; });
  return all;
}

}  // namespace

bool are_same_rows(const engine::Rows& a, const engine::Rows& b) {
  return std::ranges::equal(sorted(a), sorted(b),
                            [](const auto& x, const auto& y) { return std::ranges::equal(x, y, is_close); });
}

}  // namespace mergelint::transpile
