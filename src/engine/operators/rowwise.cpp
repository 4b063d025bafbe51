// Operators that take each row on its own.

#include "engine/lookup.hpp"
#include "engine/planner.hpp"

namespace mergelint::engine {
namespace {

class Filter final : public Operator {
 public:
  Filter(const plan::Expr& condition, OperatorPtr input) : condition_(condition), input_(std::move(input)) {}

  bool run(Context& context, Sink sink) override {
    return input_->feed(context, [&] { return !context.holds(&condition_) || sink(); });
  }

 private:
  const plan::Expr& condition_;
  OperatorPtr input_;
};

/// A filter in a correlated subquery whose input is the same for each outer row. It runs as a hash lookup.
class RepeatedFilter final : public Operator {
 public:
  RepeatedFilter(Planner& planner, const plan::Filter& node) : lookup_(planner, *node.input, node.condition) {}

  bool run(Context& context, Sink sink) override {
    if (run_number_ != context.run_number()) {
      lookup_.fill(context);
      run_number_ = context.run_number();
    }
    return lookup_.for_each_match(context, [&](size_t) { return sink(); });
  }

 private:
  Lookup lookup_;
  uint64_t run_number_ = 0;
};

class Project final : public Operator {
 public:
  Project(Planner& planner, const plan::Rel& rel, const plan::Project& node)
      : rel_(rel), node_(node), positions_(planner.needed_positions(rel.columns)) {
    for (const size_t i : positions_) planner.need(node.values[i].get());
    input_ = planner.build(*node.input);
  }

  bool run(Context& context, Sink sink) override {
    return input_->feed(context, [&] {
      spend(2 + positions_.size());
      for (const size_t i : positions_) context[rel_.columns[i]] = context.evaluate(*node_.values[i]);
      return sink();
    });
  }

 private:
  const plan::Rel& rel_;
  const plan::Project& node_;
  std::vector<size_t> positions_;
  OperatorPtr input_;
};

bool ignores_outer_rows(const plan::Rel& rel) {
  const auto* shared = rel.as<plan::Shared>();
  return rel.as<plan::Scan>() || (shared && !shared->definition->correlated);
}

}  // namespace

OperatorPtr make_operator(Planner& planner, const plan::Rel& /*rel*/, const plan::Filter& node) {
  planner.note_caps(node);
  if (planner.in_correlated_subquery() && ignores_outer_rows(*node.input)) {
    return std::make_unique<RepeatedFilter>(planner, node);
  }
  planner.need(node.condition.get());
  return std::make_unique<Filter>(*node.condition, planner.build_filtered(*node.input, node.condition));
}

OperatorPtr make_operator(Planner& planner, const plan::Rel& rel, const plan::Project& node) {
  return std::make_unique<Project>(planner, rel, node);
}

}  // namespace mergelint::engine
