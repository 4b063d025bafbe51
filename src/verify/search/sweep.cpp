#include "verify/search/sweep.hpp"

#include <algorithm>
#include <ranges>

#include "verify/inputs/samples.hpp"

namespace mergelint::verify {
namespace {

using Reach = Mutator::Reach;

/// Used in place of a root's or a slot's id, for the task that tries Focus::entries.
constexpr uint32_t all_entries = UINT32_MAX;
/// With more tasks than this, slots that no test reads are changed several at a time.
constexpr size_t few_tasks = 6;
constexpr size_t values_of_a_kind = 24;
constexpr size_t few_values = 4;
constexpr size_t max_splits = 8;
constexpr size_t max_split_moves = 45;

}  // namespace

void Sweep::offer(const Case& values, const CaseCoverage& hits, std::span<const uint64_t> acts) {
  const size_t rows = row_count(values);
  std::shared_ptr<const Case> base;
  const auto is_smallest = [&](uint64_t act, SiteId root) {
    const auto [fewest, is_first] = smallest_.try_emplace({act, root}, rows);
    return is_first || rows < std::exchange(fewest->second, std::min(fewest->second, rows));
  };
  const auto task_for = [&](uint64_t act, SlotId id) -> Task* {
    if (!base) base = std::make_shared<const Case>(values);
    const auto [task, is_new] = tasks_.try_emplace({act, id}, Task{base});
    if (rows < row_count(*task->second.base)) task->second.base = base;
    if (!is_new) return nullptr;
    // Entries come first: no verdict is given while one is left.
    return id == all_entries ? waiting_.emplace_front(&task->second) : waiting_.emplace_back(&task->second);
  };
  for (const uint64_t act : acts) {
    spend(32 * focus_.roots.size());
    for (const SiteId root : focus_.roots) {
      if ((harness_.coverage.is_watched(root) && hits.bits[root] == 0) || !is_smallest(act, root)) continue;
      const Site& site = harness_.analysis.sites()[root];
      spend(64 * site.flow.reads.size());
      for (const SlotId id : site.flow.reads) {
        Task* task = mutator_.can_change(id) ? task_for(act, id) : nullptr;
        if (!task) continue;
        task->moves = moves_for(id, values, site.expr->as<plan::ColumnRef>() != nullptr);
        task->is_free = !mutator_.is_gated(id);
      }
    }
    Task* task = !focus_.entries.empty() && is_smallest(act, all_entries) ? task_for(act, all_entries) : nullptr;
    if (!task) continue;
    for (const Focus::Settings& entry : focus_.entries) task->moves.push_back({entry, Reach::AllRows});
    task->of_entries = true;
    entries_left_ += task->moves.size();
  }
}

void Sweep::offer_split(const Case& values, uint64_t kind) {
  if (splits_.size() == max_splits || splits_.contains(kind)) return;
  Task& task = splits_[kind] = {std::make_shared<const Case>(values)};
  for (SlotId id = 0; id < harness_.space.slots().size() && task.moves.size() < max_split_moves; ++id) {
    if (!mutator_.can_change(id) || !mutator_.is_gated(id)) continue;
    if (!harness_.space.slot(id).not_null) task.moves.push_back({{{id, Value()}}, Reach::AllRows});
    for (const bool upwards : {true, false}) {
      if (const auto fitted = harness_.domains.fit(id, step_from(mutator_.meaning_in(values, id), upwards)))
        task.moves.push_back({{{id, *fitted}}, Reach::AllRows});
    }
  }
  if (!task.moves.empty()) waiting_.push_back(&task);
}

/// The changes to try in one slot. `spans_rows` is set for an aggregate or a window, which needs rows that differ.
std::vector<Sweep::Move> Sweep::moves_for(SlotId id, const Case& base, bool spans_rows) {
  const bool is_gated = mutator_.is_gated(id);
  const bool is_joined = is_gated && harness_.space.family(id).size() > 1;
  std::vector<Value> values = harness_.domains.listed(id, values_of_a_kind);
  // Values near the base case's own are likely to pass the same filters.
  const std::vector<Value> near = is_gated ? neighbours(mutator_.meaning_in(base, id)) : std::vector<Value>();
  for (const Value& value : std::views::reverse(near)) {
    const std::optional<Value> fitted = harness_.domains.fit(id, value);
    if (!fitted) continue;
    values.erase(std::remove(values.begin() + 1, values.end(), *fitted), values.end());
    values.insert(values.begin() + 1, *fitted);
  }
  std::vector<Move> moves;
  for (size_t i = 0; i < values.size(); ++i) {
    const Focus::Settings settings{{id, values[i]}};
    if (spans_rows) moves.push_back({settings, Reach::CopiedRow});
    if (spans_rows && i >= few_values) continue;
    moves.push_back({settings, Reach::AllRows});
    if (is_joined) moves.push_back({settings, Reach::JoinedCells});
  }
  std::ranges::reverse(moves);
  return moves;
}

void Sweep::apply_next_move(Task& task, Case& values) {
  const Move& move = task.moves.back();
  for (const auto& [id, wanted] : move.settings) {
    const std::optional<Value> value = task.of_entries ? harness_.domains.fit(id, wanted) : wanted;
    if (value && mutator_.can_change(id)) mutator_.put(values, id, *value, move.reach);
  }
  task.moves.pop_back();
  if (task.of_entries) --entries_left_;
  if (!task.moves.empty()) waiting_.insert(task.of_entries ? waiting_.begin() : waiting_.end(), &task);
}

void Sweep::next(Case& values) {
  Task& first = *waiting_.front();
  const size_t others = first.is_free ? (waiting_.size() - 1) / few_tasks : 0;
  waiting_.pop_front();
  values = *first.base;
  if (rng_.chance(70)) mutator_.contrast(values);
  std::vector<Task*> tasks{&first};
  while (tasks.size() <= others && waiting_.front()->is_free && waiting_.front()->base == first.base) {
    tasks.push_back(waiting_.front());
    waiting_.pop_front();
  }
  for (Task* task : tasks) apply_next_move(*task, values);
}

}  // namespace mergelint::verify
