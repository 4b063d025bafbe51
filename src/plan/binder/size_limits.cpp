#include "plan/binder/size_limits.hpp"

#include <fmt/core.h>

#include <utility>

#include "plan/walk.hpp"
#include "text/error.hpp"

namespace mergelint::plan {
namespace {

constexpr size_t most_levels = 5'000;

void check_levels(size_t levels, Span span) {
  if (levels <= most_levels) return;
  throw SqlError(ErrorCode::Limit,
                 fmt::format("with the views and CTEs that it reads, it lies more than {} levels deep", most_levels),
                 span);
}

}  // namespace

size_t size_of(const Expr& expr, size_t cap) {
  size_t size = 1;
  for_each_operand(expr, [&](const ExprPtr& operand) {
    if (size < cap) size += size_of(*operand, cap - size);
  });
  return size;
}

void SizeLimits::repeat(const Expr& operand, size_t times) {
  if (times > 0) add_parts(size_of(operand, most_parts) * times, operand.span);
}

void SizeLimits::enter_expression(Span span) {
  add_parts(1, span);
  level_.deepest = std::max(level_.deepest, ++level_.depth);
  check_levels(nesting_ + level_.depth, span);
}

SizeLimits::Level SizeLimits::enter_query(Span span) {
  query_ = span;
  nesting_ += level_.depth + 1;
  check_levels(nesting_, span);
  return std::exchange(level_, {});
}

SizeLimits::Height SizeLimits::leave_query(const Level& outer, Span span) {
  const Height height = 1 + level_.deepest + level_.tallest_input;
  check_levels(height, span);
  nesting_ -= outer.depth + 1;
  level_ = outer;
  read(height);
  return height;
}

void SizeLimits::refuse_size(Span span) const {
  throw SqlError(ErrorCode::Limit, fmt::format("it expands to more than {} columns and operations", most_parts),
                 span ? span : query_);
}

}  // namespace mergelint::plan
