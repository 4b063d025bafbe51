// Operators without an input: tables, literal rows, CTEs and views.

#include "engine/planner.hpp"
#include "engine/pruner.hpp"

namespace mergelint::engine {

Operator make_operator(Planner& planner, const plan::Rel& rel, const plan::Scan& node, const plan::ExprPtr& filter) {
  const std::vector<size_t> positions = planner.needed_positions(rel.columns);
  Pruner pruner(rel, filter.get(), {}, planner.statement().dialect);
  return [&rel, &node, positions, pruner = std::move(pruner)](Context& context, Sink sink) mutable {
    take_steps();
    const VersionPtr version = context.database().read(*node.table);
    if (!version) return true;
    const bool prunes = context.prunes() && version->partitions.size() > 1;
    if (prunes) pruner.start(context, nullptr);
    for (const StoredPartition& partition : version->partitions) {
      spend(2);
      if (prunes && !pruner.may_hold(context, *partition.data)) continue;
      for (size_t row = 0; row < partition.data->size(); ++row) {
        if (!partition.is_live(row)) continue;
        take_steps();
        context.load(rel.columns, positions, partition.data->row(row));
        if (!sink()) return false;
      }
    }
    return true;
  };
}

Operator make_operator(Planner& planner, const plan::Rel& rel, const plan::Values& node) {
  const std::vector<size_t> positions = planner.needed_positions(rel.columns);
  for (const auto& row : node.rows) {
    for (const size_t i : positions) planner.need(row[i]);
  }
  return [&rel, &node, positions](Context& context, Sink sink) {
    for (const auto& row : node.rows) {
      spend(units_per_step + positions.size());
      for (const size_t i : positions) context[rel.columns[i]] = context.evaluate(*row[i]);
      if (!sink()) return false;
    }
    return true;
  };
}

Operator make_operator(Planner& planner, const plan::Rel& rel, const plan::Shared& node) {
  const plan::Definition& definition = *node.definition;
  const std::vector<size_t> positions = planner.needed_positions(rel.columns);
  const std::shared_ptr<SharedRows> shared = planner.shared_rows(definition);
  for (const size_t i : positions) planner.need(definition.query->columns[i]);
  return [&rel, &definition, positions, shared, own_rows = Rows()](Context& context, Sink sink) mutable {
    // A correlated CTE's rows vary with the outer row, and its readers may interleave, so each keeps its own copy.
    Rows& rows = definition.correlated ? own_rows : shared->rows;
    if (definition.correlated || shared->run_number != context.run_number()) {
      collect(context, shared->query, definition.query->columns, rows);
      shared->run_number = context.run_number();
    }
    for (size_t row = 0; row < rows.size(); ++row) {
      take_steps();
      context.load(rel.columns, positions, {rows[row].data()});
      if (!sink()) return false;
    }
    return true;
  };
}

}  // namespace mergelint::engine
