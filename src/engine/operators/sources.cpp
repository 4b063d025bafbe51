// Operators without an input: tables, literal rows, CTEs and views.

#include "engine/planner.hpp"
#include "engine/pruner.hpp"

namespace mergelint::engine {
namespace {

class Scan final : public Operator {
 public:
  Scan(Planner& planner, const plan::Rel& rel, const plan::Expr* condition)
      : rel_(rel),
        positions_(planner.needed_positions(rel.columns)),
        pruner_(rel, condition, {}, planner.statement().dialect) {}

  bool run(Context& context, Sink sink) override {
    take_steps();
    const VersionPtr version = context.database().read(*rel_.as<plan::Scan>()->table);
    if (!version) return true;
    const bool prunes = context.prunes() && version->partitions.size() > 1;
    if (prunes) pruner_.start(context, nullptr);
    for (const StoredPartition& partition : version->partitions) {
      spend(2);
      if (prunes && !pruner_.may_hold(context, *partition.data)) continue;
      for (size_t row = 0; row < partition.data->size(); ++row) {
        if (!partition.is_live(row)) continue;
        take_steps();
        context.load(rel_.columns, positions_, partition.data->row(row));
        if (!sink()) return false;
      }
    }
    return true;
  }

 private:
  const plan::Rel& rel_;
  std::vector<size_t> positions_;
  Pruner pruner_;
};

class Values final : public Operator {
 public:
  Values(Planner& planner, const plan::Rel& rel, const plan::Values& node)
      : rel_(rel), node_(node), positions_(planner.needed_positions(rel.columns)) {
    for (const auto& row : node.rows) {
      for (const size_t i : positions_) planner.need(row[i].get());
    }
  }

  bool run(Context& context, Sink sink) override {
    for (const auto& row : node_.rows) {
      spend(units_per_step + positions_.size());
      for (const size_t i : positions_) context[rel_.columns[i]] = context.evaluate(*row[i]);
      if (!sink()) return false;
    }
    return true;
  }

 private:
  const plan::Rel& rel_;
  const plan::Values& node_;
  std::vector<size_t> positions_;
};

class Shared final : public Operator {
 public:
  Shared(Planner& planner, const plan::Rel& rel, const plan::Definition& definition)
      : rel_(rel),
        definition_(definition),
        positions_(planner.needed_positions(rel.columns)),
        shared_(planner.shared_rows(definition)) {
    for (const size_t i : positions_) planner.need(definition.query->columns[i]);
  }

  bool run(Context& context, Sink sink) override {
    // A correlated CTE's rows vary with the outer row, and its readers may interleave, so each keeps its own copy.
    Rows& rows = definition_.correlated ? own_rows_ : shared_->rows;
    if (definition_.correlated || shared_->run_number != context.run_number()) {
      shared_->query->collect(context, definition_.query->columns, rows);
      shared_->run_number = context.run_number();
    }
    for (size_t row = 0; row < rows.size(); ++row) {
      take_steps();
      context.load(rel_.columns, positions_, {rows[row].data()});
      if (!sink()) return false;
    }
    return true;
  }

 private:
  const plan::Rel& rel_;
  const plan::Definition& definition_;
  std::vector<size_t> positions_;
  std::shared_ptr<SharedRows> shared_;
  Rows own_rows_;
};

}  // namespace

OperatorPtr make_filtered_scan(Planner& planner, const plan::Rel& scan, const plan::Expr& condition) {
  return std::make_unique<Scan>(planner, scan, &condition);
}

OperatorPtr make_operator(Planner& planner, const plan::Rel& rel, const plan::Scan& /*node*/) {
  return std::make_unique<Scan>(planner, rel, nullptr);
}

OperatorPtr make_operator(Planner& planner, const plan::Rel& rel, const plan::Values& node) {
  return std::make_unique<Values>(planner, rel, node);
}

OperatorPtr make_operator(Planner& planner, const plan::Rel& rel, const plan::Shared& node) {
  return std::make_unique<Shared>(planner, rel, *node.definition);
}

}  // namespace mergelint::engine
