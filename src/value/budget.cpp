#include "value/budget.hpp"

#include <fmt/core.h>

#include "text/error.hpp"

namespace mergelint {
namespace {

constexpr uint64_t units_between_reports = units_per_step << 16U;
/// Sums of units cannot overflow below this.
constexpr uint64_t most_steps = uint64_t{1} << 56U;

}  // namespace

Budget::Budget(uint64_t steps, uint64_t bytes, const Progress* progress)
    : outer_(meter.current),
      number_(++meter.budgets),
      first_(meter.spent),
      steps_(std::min(steps, most_steps)),
      bytes_(static_cast<int64_t>(std::min<uint64_t>(bytes, INT64_MAX))),
      progress_(progress) {
  meter.current = this;
  arm();
}

Budget::~Budget() {
  meter.current = outer_;
  meter.next_check = UINT64_MAX;
  meter.most_held = INT64_MAX;
  if (outer_) outer_->arm();
}

void Budget::arm() const {
  meter.next_check = std::min(meter.spent + units_between_reports, first_ + steps_ * units_per_step);
  meter.most_held = bytes_;
}

void Budget::check_work() {
  if (meter.spent - first_ > steps_ * units_per_step) {
    exceeded_ = true;
    throw SqlError(ErrorCode::Limit, fmt::format("the statement takes more than {} steps", steps_));
  }
  if (progress_ && *progress_) (*progress_)(steps());
  arm();
}

void Budget::refuse_memory() {
  exceeded_ = true;
  constexpr int64_t megabyte = 1'000'000;
  throw SqlError(ErrorCode::Limit, fmt::format("the statement and the tables need more than {} MB of memory",
                                               std::max<int64_t>(bytes_ / megabyte, 1)));
}

}  // namespace mergelint
