#include "analysis/row_paths.hpp"

#include <map>

#include "analysis/expression.hpp"
#include "plan/walk.hpp"

namespace mergelint::analysis {
namespace {

using plan::ExprPtr;
using plan::Rel;
using RowPaths = std::vector<RowPath>;

constexpr int most_plan_steps = 300;
constexpr size_t largest_value = 200;

/// Stops at the limit, since shared operands can make a small graph a huge tree.
bool is_small(const plan::Expr& expr, size_t& size) {
  bool small = ++size <= largest_value;
  plan::for_each_operand(expr, [&](const ExprPtr& operand) { small = small && is_small(*operand, size); });
  return small;
}

class PathTracer {
 public:
  PathTracer(const plan::Statement& statement, const std::function<bool(const catalog::Table&)>& wanted)
      : statement_(statement), wanted_(wanted) {}

  RowPaths follow(const Rel& rel) {
    if (++steps_ > most_plan_steps) return {};
    if (const auto* scan = rel.as<plan::Scan>()) return wanted_(*scan->table) ? RowPaths{start(rel)} : RowPaths();
    if (const auto* join = rel.as<plan::Join>()) return through_join(*join);
    const auto* set = rel.as<plan::SetOperation>();
    const auto* sort = rel.as<plan::Sort>();
    if (rel.as<plan::Group>() || rel.as<plan::Recursion>() || (sort && sort->limit) ||
        (set && (set->op != plan::SetOperation::Op::Union || set->paired_by_guess))) {
      return {};
    }
    RowPaths found;
    plan::for_each_input(rel, [&](const plan::RelPtr& input) {
      for (RowPath& row_path : follow(*input)) {
        step(rel, *input, row_path);
        found.push_back(std::move(row_path));
      }
    });
    return found;
  }

 private:
  RowPath start(const Rel& scan) const {
    RowPath row_path{.scan = &scan};
    for (const plan::ColumnId id : scan.columns) row_path.values[id] = reference_to(statement_, id);
    return row_path;
  }

  void step(const Rel& rel, const Rel& input, RowPath& row_path) {
    if (const auto* filter = rel.as<plan::Filter>()) add_filter(filter->condition, row_path);
    if (const auto* window = rel.as<plan::Window>()) number(*window, rel, row_path);
    const auto* project = rel.as<plan::Project>();
    if (!project && !rel.as<plan::Shared>() && !rel.as<plan::SetOperation>()) return;
    decltype(row_path.values) values;
    for (size_t i = 0; i < rel.columns.size(); ++i) {
      const ExprPtr value =
          row_path.over_scan(project ? project->values[i] : reference_to(statement_, input.columns[i]));
      if (size_t size = 0; value && is_small(*value, size)) values[rel.columns[i]] = value;
    }
    row_path.values = std::move(values);
  }

  /// Records the ranking calls of a window, so that a later filter on one is seen as a deduplication.
  void number(const plan::Window& window, const Rel& rel, RowPath& row_path) {
    for (size_t i = 0; i < window.calls.size(); ++i) {
      const plan::WindowCall& call = window.calls[i];
      using enum plan::WindowCall::Kind;
      if (call.kind != RowNumber && call.kind != Rank && call.kind != DenseRank) continue;
      const plan::ColumnId id = rel.columns[window.input->columns.size() + i];
      row_path.values[id] = reference_to(statement_, id);
      Numbering& numbering = numberings_[{row_path.scan, id}] = {&call, call.order_by, row_path.conditions};
      for (plan::SortKey& key : numbering.order) key.value = row_path.over_scan(key.value);
    }
  }

  void add_filter(const ExprPtr& filter, RowPath& row_path) const {
    for (const ExprPtr& condition : plan::conjuncts(filter)) {
      const ExprPtr own = row_path.over_scan(condition);
      const std::vector<plan::ColumnId> read = own ? plan::columns_read(*own) : std::vector<plan::ColumnId>();
      const auto numbering = read.size() == 1 ? numberings_.find({row_path.scan, read[0]}) : numberings_.end();
      if (numbering != numberings_.end() && !row_path.deduplication) {
        row_path.deduplication = numbering->second.call;
        row_path.order = numbering->second.order;
        row_path.conditions_before = numbering->second.before;
      } else if (own && !plan::has_node<plan::Subquery>(*own) && !may_be_volatile(*own)) {
        row_path.conditions.push_back(own);
      } else {
        row_path.partial = true;
      }
    }
  }

  RowPaths through_join(const plan::Join& join) {
    using Kind = plan::Join::Kind;
    RowPaths found = follow(*join.first);
    for (const plan::Join::Step& step : join.steps) {
      const bool drops = step.kind == Kind::Semi || step.kind == Kind::Anti;
      const RowPaths right = drops ? RowPaths() : follow(*step.right);
      for (RowPath& row_path : found) row_path.partial = row_path.partial || drops || !right.empty();
      const bool joins_itself = !found.empty();
      for (const RowPath& row_path : right)
        found.emplace_back(row_path).partial |= joins_itself || step.kind == Kind::Left;
      for (const ExprPtr& condition : plan::conjuncts(step.kind == Kind::Inner ? step.condition : nullptr)) {
        for (RowPath& row_path : found) {
          if (const ExprPtr own = row_path.over_scan(condition)) row_path.conditions.push_back(own);
        }
      }
    }
    return found;
  }

  struct Numbering {
    const plan::WindowCall* call = nullptr;
    std::vector<plan::SortKey> order;
    Conditions before;
  };

  const plan::Statement& statement_;
  const std::function<bool(const catalog::Table&)>& wanted_;
  std::map<std::pair<const Rel*, plan::ColumnId>, Numbering> numberings_;
  int steps_ = 0;
};

}  // namespace

ExprPtr RowPath::over_scan(const ExprPtr& expr) const {
  return substitute(expr, [&](const ExprPtr& reference) {
    const auto found = values.find(reference->as<plan::ColumnRef>()->id);
    return found == values.end() ? nullptr : found->second;
  });
}

RowPaths row_paths(const plan::Statement& statement, const std::function<bool(const catalog::Table&)>& wanted) {
  return PathTracer(statement, wanted).follow(*statement.as<plan::Merge>()->source);
}

}  // namespace mergelint::analysis
