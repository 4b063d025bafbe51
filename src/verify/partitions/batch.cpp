#include "verify/partitions/batch.hpp"

#include <algorithm>

#include "plan/walk.hpp"
#include "verify/inputs/samples.hpp"
#include "verify/search/explorer.hpp"
#include "verify/search/row_edits.hpp"
#include "verify/search/shrink.hpp"
#include "verify/witness/trial.hpp"

namespace mergelint::verify {

namespace {

constexpr size_t search_budget = 400;

class Batches {
 public:
  Batches(Harness& harness, const plan::Statement& statement, const std::vector<size_t>& layout)
      : harness_(harness),
        merge_(std::get<plan::Merge>(statement.node)),
        trial_(statement, harness.sandbox, &harness.coverage),
        target_(harness.space.table(merge_.target.table->id)) {
    const InputSpace& space = harness.space;
    laid_out_ = space.family(space.inputs()[target_].columns[layout[0]]);
    for (const plan::ExprPtr& test : plan::conjuncts(merge_.on)) {
      const auto* equality = test->as<plan::Compare>();
      if (!equality || !plan::is_equality(equality->op)) continue;
      for (const auto& [own, other] :
           {std::pair(equality->left, equality->right), std::pair(equality->right, equality->left)}) {
        const std::vector<size_t> columns = target_columns(merge_, *own);
        const Flow& flow = harness.analysis.flow(*other);
        if (columns.size() != 1 || !target_columns(merge_, *other).empty() || flow.constant) continue;
        ties_.emplace_back(columns[0], other);
        for (const SlotId id : flow.origins()) {
          if (columns[0] == layout[0]) unite(laid_out_, space.family(id));
          if (!space.slot(id).tested && std::ranges::count(layout, columns[0]) == 0) unite(keys_, space.family(id));
        }
      }
    }
    for (const size_t column : layout) {
      const plan::ExprPtr carried = plan::carried_value(statement, merge_, column);
      if (carried && std::ranges::count(ties_, column, &Tie::first) == 0) ties_.emplace_back(column, carried);
    }
  }

  std::vector<Case> make(double step) {
    const std::optional<Case> single = find_match();
    if (!single) return {};
    // Every row of a long literal list would get a match, so no batch of a few could be made of it.
    constexpr size_t most_source_rows = 100;
    if (run_on(*single).trace.source.size() > most_source_rows) return {*single};
    for (const auto& [copies, apart] : {std::pair(4U, step), {4, -step}, {2, step}, {2, -step}, {2, 0.0}}) {
      if (const std::optional<Case> batch = multiply(*single, copies, apart)) return {*batch, *single};
    }
    return {*single};
  }

 private:
  const Run& run_on(const Case& values) {
    harness_.sandbox.load(values);
    trial_.reset();
    return trial_.first();
  }

  std::optional<Case> find_match() {
    const bool updates = std::ranges::any_of(
        merge_.clauses, [](const plan::Clause& clause) { return clause.match == plan::Match::Matched; });
    const auto matches = [&] {
      trial_.reset();
      const Run& run = trial_.first();
      return !run.result.error && run.trace.pairs.size() == 1 && (!updates || run.trace.pairs[0].clause);
    };
    Explorer explorer(harness_, {}, search_budget);
    for (size_t tried = 0; tried < search_budget; ++tried) {
      const Case* values = explorer.next();
      if (!values) break;
      if (matches()) {
        Case found = *values;
        if (tried == 0) return found;
        Slots kept = keys_;
        unite(kept, laid_out_);
        shrink(harness_, found, [&](Case& candidate) { return harness_.admit(candidate) && matches(); }, kept);
        return found;
      }
      Feedback feedback{.counts = !trial_.first().result.error, .after = trial_.left()};
      feedback.add(trial_.first().trace);
      explorer.learn(std::move(feedback));
    }
    return std::nullopt;
  }

  /// Adds the source's rows again, under other keys and perhaps another value of the layout column.
  bool add_copy(const Case& single, size_t rank, double step, Case& batch) {
    Domains& domains = harness_.domains;
    Case copy = single;
    std::vector<bool> changed(copy.size());
    Slots varied = keys_;
    if (step != 0) unite(varied, laid_out_);
    for (const Cell& cell : harness_.space.cells(copy, varied)) {
      const SlotId id = cell.slot;
      const size_t input = harness_.space.slot(id).input;
      if (input == target_ || !harness_.space.owner(id).has_free_rows()) continue;
      Value value = domains.plain(id, rank + 3);
      if (contains(laid_out_, id)) {
        const Value old = domains.meaning(copy, cell);
        value = step == 0 ? old : shifted(old, step).value_or(domains.plain(id, 4));
      }
      const std::optional<Value> fitted = domains.fit(id, domains.meaning(id, value));
      if (!fitted) return false;
      domains.set(copy, cell, *fitted);
      changed[input] = true;
    }
    for (size_t input = 0; input < copy.size(); ++input) {
      for (size_t row = 0; changed[input] && row < copy[input].size(); ++row) batch[input].add(copy[input][row]);
    }
    return true;
  }

  /// Gives the target one row for each row of the source.
  void match_target(const Case& single, Case& batch) {
    const std::vector<Value> matched_row = copy_of(single[target_][run_on(single).trace.pairs.at(0).target_row]);
    harness_.sandbox.load(batch);
    const engine::Rows source = trial_.rows(*merge_.source);
    batch[target_].reset(matched_row.size());
    for (size_t row = 0; row < source.size(); ++row) {
      std::vector<Value> cells = matched_row;
      for (const auto& [column, value] : ties_) {
        const SlotId id = harness_.space.inputs()[target_].columns[column];
        cells[column] = harness_.domains.fit(id, trial_.value(*value, {}, source[row])).value_or(cells[column]);
      }
      batch[target_].add(cells);
    }
  }

  std::optional<Case> multiply(const Case& single, size_t copies, double step) {
    Case batch = single;
    for (size_t rank = 1; rank < copies; ++rank) {
      if (!add_copy(single, rank, rank * 2 >= copies ? step : 0, batch)) return std::nullopt;
    }
    try {
      match_target(single, batch);
    } catch (const SqlError&) {
      return std::nullopt;
    }
    const Run& run = run_on(batch);
    return !run.result.error && run.trace.pairs.size() == copies ? std::optional(batch) : std::nullopt;
  }

  Harness& harness_;
  const plan::Merge& merge_;
  Trial trial_;
  size_t target_;
  /// Target columns, each with the expression over the source that it must equal.
  using Tie = std::pair<size_t, plan::ExprPtr>;
  std::vector<Tie> ties_;
  Slots keys_;
  Slots laid_out_;
};

}  // namespace

std::vector<size_t> target_columns(const plan::Merge& merge, const plan::Expr& expr) {
  std::vector<size_t> columns;
  for (const plan::ColumnId id : plan::columns_read(expr)) {
    if (const auto column = plan::find_position(merge.target.scan->columns, id)) columns.push_back(*column);
  }
  return columns;
}

std::vector<Case> sample_batches(Harness& harness, const plan::Statement& statement, const std::vector<size_t>& layout,
                                 double step) {
  return Batches(harness, statement, layout).make(step);
}

}  // namespace mergelint::verify
