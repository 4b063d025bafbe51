#include <algorithm>

#include "plan/walk.hpp"
#include "text/ranges.hpp"
#include "verify/witness/search.hpp"

namespace mergelint::verify {

namespace {

bool changes_row(const plan::Merge& merge, std::optional<size_t> clause) {
  return clause && (merge.clauses[*clause].action == plan::Action::Update ||
                    merge.clauses[*clause].action == plan::Action::Delete);
}

/// Adds the largest parts of `expr` that read the source and not the target.
void add_source_parts(const plan::Merge& merge, const plan::ExprPtr& expr, std::vector<plan::ExprPtr>& parts) {
  const std::vector<plan::ColumnId> read = plan::columns_read(*expr);
  const auto of_source = [&](plan::ColumnId id) { return plan::find_position(merge.source->columns, id).has_value(); };
  if (!read.empty() && std::ranges::all_of(read, of_source)) return parts.push_back(expr);
  plan::for_each_operand(*expr, [&](const plan::ExprPtr& operand) { add_source_parts(merge, operand, parts); });
}

}  // namespace

Goal multi_match_goal() {
  return {.holds = [](Trial& trial) {
    const Run& run = trial.first();
    if (run.result.error) return run.failed_with(ErrorCode::MultiMatch);
    std::optional<size_t> last_changed;
    for (const engine::MergeTrace::Pair& pair : run.trace.pairs) {
      if (changes_row(trial.merge(), pair.clause) && std::exchange(last_changed, pair.target_row) == pair.target_row)
        return true;
    }
    return false;
  }};
}

Goal duplicate_insert_goal(const plan::Merge& merge, std::vector<plan::ExprPtr> source_key) {
  if (source_key.empty()) add_source_parts(merge, merge.on, source_key);
  Goal goal{.about = source_key};
  for (size_t i = 0; i < merge.clauses.size(); ++i) {
    if (merge.clauses[i].action == plan::Action::Insert) goal.clauses.push_back(i);
  }
  goal.holds = [key = std::move(source_key)](Trial& trial) {
    // An enforced key stops the second copy, which is the same fault.
    const Run& run = trial.first();
    if (run.result.error && !run.failed_with(ErrorCode::Constraint)) return false;
    std::vector<std::vector<Value>> inserted;
    for (const engine::MergeTrace::Unmatched& row : run.trace.unmatched_source) {
      if (!row.clause || trial.merge().clauses[*row.clause].action != plan::Action::Insert) continue;
      std::vector<Value> values = transformed(
          key, [&](const plan::ExprPtr& part) { return trial.value(*part, {}, run.trace.source[row.row]); });
      if (std::ranges::any_of(values, &Value::is_null)) continue;
      if (std::ranges::find(inserted, values) != inserted.end()) return true;
      inserted.push_back(std::move(values));
    }
    return false;
  };
  return goal;
}

}  // namespace mergelint::verify
