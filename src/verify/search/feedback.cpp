#include "verify/search/feedback.hpp"

namespace mergelint::verify {
namespace {

uint64_t event(size_t step, size_t kind, std::optional<size_t> first, std::optional<size_t> second = std::nullopt) {
  const auto number = [](std::optional<size_t> clause) { return clause ? *clause + 1 : 0; };
  return (((step * 8 + kind) << 20U | number(first)) << 20U) | number(second);
}

}  // namespace

void Feedback::add(bool changed_rows) {
  if (changed_rows) acts.push_back(event(steps, 0, 0));
  events.push_back(event(steps++, 7, changed_rows ? 1 : 0));
}

void Feedback::add(const engine::MergeTrace& trace) {
  const size_t step = steps++;
  for (size_t clause = 0; clause < trace.fired.size(); ++clause) {
    if (trace.fired[clause]) acts.push_back(event(step, 0, clause));
  }
  for (size_t i = 0; i < trace.pairs.size(); ++i) {
    const engine::MergeTrace::Pair& pair = trace.pairs[i];
    events.push_back(event(step, 0, pair.clause));
    if (i == 0) continue;
    const engine::MergeTrace::Pair& previous = trace.pairs[i - 1];
    const size_t kind = previous.source_row == pair.source_row ? 1 : 2;
    events.push_back(event(step, previous.target_row == pair.target_row ? 3 : kind, previous.clause, pair.clause));
  }
  for (size_t i = 0; i < trace.unmatched_source.size(); ++i) {
    events.push_back(event(step, i == 0 ? 4 : 5, trace.unmatched_source[i].clause, trace.pairs.empty() ? 0 : 1));
  }
  for (const engine::MergeTrace::Unmatched& row : trace.unmatched_target) {
    events.push_back(event(step, 6, row.clause, trace.source.empty() ? 0 : 1));
  }
}

}  // namespace mergelint::verify
