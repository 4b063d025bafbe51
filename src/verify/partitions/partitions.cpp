#include "verify/partitions/partitions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "plan/walk.hpp"
#include "verify/partitions/batch.hpp"
#include "verify/partitions/synthetic_target.hpp"

namespace mergelint::verify {
namespace {

constexpr size_t max_layout_parts = 3;

void add_part(const plan::Merge& merge, const plan::ExprPtr& key, std::vector<LayoutPart>& parts) {
  const std::vector<size_t> columns = key ? target_columns(merge, *key) : std::vector<size_t>{};
  if (columns.size() == 1 && std::ranges::count(parts, columns[0], &LayoutPart::column) == 0 &&
      parts.size() < max_layout_parts)
    parts.push_back({columns[0], key.get()});
}

/// Partitioning comes first.
std::vector<LayoutPart> layout_parts(const plan::Merge& merge, Batch batch) {
  std::vector<LayoutPart> parts;
  for (const bool partitioning : {true, false}) {
    for (size_t i = 0; i < merge.target.layouts.size(); ++i) {
      if ((merge.target.table->layouts[i].kind == catalog::Layout::Kind::Partition) != partitioning) continue;
      for (const plan::ExprPtr& key : merge.target.layouts[i]) add_part(merge, key, parts);
    }
  }
  if (batch == Batch::New) return parts;
  for (const plan::ExprPtr& test : plan::conjuncts(merge.on)) {
    plan::for_each_operand(*test, [&](const plan::ExprPtr& side) {
      if (parts.empty()) add_part(merge, side, parts);
    });
  }
  return parts;
}

/// The steps up to the program's MERGE. Nullopt if one fails.
std::optional<engine::StorageCounts> run_to_merge(const Program& program, engine::Database& database,
                                                  engine::Environment environment, engine::MergeTrace& trace) {
  environment.prunes = true;
  for (const Program::Step& step : program.steps) {
    engine::Chooser chooser;
    const bool merges = step.statement->as<plan::Merge>() != nullptr;
    const engine::Result result =
        engine::PreparedStatement(*step.statement).run(database, environment, chooser, merges ? &trace : nullptr);
    if (result.error) break;
    if (merges) return result.storage;
    for (size_t i = 0; i < step.names.size(); ++i) environment.parameters[step.names[i]] = result.rows[0][i];
  }
  return std::nullopt;
}

/// Nullopt also if the source is empty. `batch` is the number of its rows.
std::optional<PartitionCounts> run_both(const Program& first, const Program& second, const engine::Database& database,
                                        const engine::Environment& environment) {
  std::array<engine::MergeTrace, 2> traces;
  std::array copies{database, database};
  const auto unchanged = run_to_merge(first, copies[0], environment, traces[0]);
  const auto changed = unchanged ? run_to_merge(second, copies[1], environment, traces[1]) : std::nullopt;
  const size_t rows = traces[1].source.size();
  if (!changed || unchanged->total == 0 || rows == 0) return std::nullopt;
  return PartitionCounts{.basis = Basis::Rows,
                         .batch = fmt::format("{} row{}", rows, rows == 1 ? "" : "s"),
                         .before = *unchanged,
                         .after = *changed,
                         .before_map = std::move(traces[0].partitions),
                         .after_map = std::move(traces[1].partitions)};
}

}  // namespace

std::optional<PartitionCounts> count_partitions(const plan::Statement& before, const Program& after,
                                                const CountOptions& options) {
  const std::array<Program, 2> programs{after, Program::of(before)};
  // The batch must match under the stricter ON. A script adds only a test that its own batch passes.
  const bool is_stricter = after.steps.size() == 1 && options.batch == Batch::New;
  const plan::Statement& model = is_stricter ? *after.steps[0].statement : before;
  std::vector<LayoutPart> parts = layout_parts(std::get<plan::Merge>(model.node), options.batch);
  const auto cannot_run = [](const plan::Statement* statement) { return unmodelled(*statement).has_value(); };
  if (parts.empty() || std::ranges::any_of(statements_of(programs), cannot_run)) return std::nullopt;
  Harness harness(programs, {.environment = options.environment});
  SyntheticTarget target(harness, model, std::move(parts), options.companions);

  for (const Case& batch : sample_batches(harness, model, target.columns(), target.step())) {
    harness.sandbox.load(batch);
    harness.sandbox.set_step_budget(options.environment.step_budget);
    engine::Database database = harness.sandbox.database();
    engine::MergeTrace trace;
    if (options.batch == Batch::Repeated && !run_to_merge(programs[1], database, harness.sandbox.environment(), trace))
      continue;
    const engine::Rows matched = rows_of(database, *plan::target_of(before)->table);
    if (matched.empty()) continue;
    database.put(target.build(matched));
    std::optional<PartitionCounts> counts = run_both(programs[1], after, database, harness.sandbox.environment());
    if (!counts) continue;
    counts->basis = target.is_from_catalog() ? Basis::Catalog : Basis::Synthetic;
    counts->batch = target.describe(matched);
    if (options.batch == Batch::Repeated) counts->batch += " a second time";
    counts->assumes = target.assumption(std::get<plan::Merge>(before.node));
    return counts;
  }
  return std::nullopt;
}

std::optional<PartitionCounts> count_partitions(const plan::Statement& before, const plan::Statement& after,
                                                const engine::Database& database,
                                                const engine::Environment& environment) {
  return run_both(Program::of(before), Program::of(after), database, environment);
}

}  // namespace mergelint::verify
