#include "analysis/row_paths.hpp"

#include <map>

#include "analysis/expression.hpp"
#include "plan/walk.hpp"

namespace mergelint::analysis {
namespace {

using plan::ExprPtr;
using plan::Rel;
using Passages = std::vector<Passage>;

constexpr int most_plan_steps = 300;
constexpr size_t largest_value = 200;

/// Stops at the limit, since shared operands can make a small graph a huge tree.
bool is_small(const plan::Expr& expr, size_t& size) {
  bool small = ++size <= largest_value;
  plan::for_each_operand(expr, [&](const ExprPtr& operand) { small = small && is_small(*operand, size); });
  return small;
}

class Follower {
 public:
  Follower(const plan::Statement& statement, const std::function<bool(const catalog::Table&)>& wanted)
      : statement_(statement), wanted_(wanted) {}

  Passages follow(const Rel& rel) {
    if (++steps_ > most_plan_steps) return {};
    if (const auto* scan = rel.as<plan::Scan>()) return wanted_(*scan->table) ? Passages{start(rel)} : Passages();
    if (const auto* join = rel.as<plan::Join>()) return through_join(*join);
    const auto* set = rel.as<plan::SetOperation>();
    const auto* sort = rel.as<plan::Sort>();
    if (rel.as<plan::Group>() || rel.as<plan::Recursion>() || (sort && sort->limit) ||
        (set && (set->op != plan::SetOperation::Op::Union || set->paired_by_guess))) {
      return {};
    }
    Passages found;
    plan::for_each_input(rel, [&](const plan::RelPtr& input) {
      for (Passage& passage : follow(*input)) {
        step(rel, *input, passage);
        found.push_back(std::move(passage));
      }
    });
    return found;
  }

 private:
  Passage start(const Rel& scan) const {
    Passage passage{.scan = &scan};
    for (const plan::ColumnId id : scan.columns) passage.values[id] = reference_to(statement_, id);
    return passage;
  }

  void step(const Rel& rel, const Rel& input, Passage& passage) {
    if (const auto* filter = rel.as<plan::Filter>()) add_filter(filter->condition, passage);
    if (const auto* window = rel.as<plan::Window>()) number(*window, rel, passage);
    const auto* project = rel.as<plan::Project>();
    if (!project && !rel.as<plan::Shared>() && !rel.as<plan::SetOperation>()) return;
    decltype(passage.values) values;
    for (size_t i = 0; i < rel.columns.size(); ++i) {
      const ExprPtr value =
          passage.over_scan(project ? project->values[i] : reference_to(statement_, input.columns[i]));
      if (size_t size = 0; value && is_small(*value, size)) values[rel.columns[i]] = value;
    }
    passage.values = std::move(values);
  }

  /// A row's number stands for itself until a filter reads it.
  void number(const plan::Window& window, const Rel& rel, Passage& passage) {
    for (size_t i = 0; i < window.calls.size(); ++i) {
      const plan::WindowCall& call = window.calls[i];
      if (call.kind != plan::WindowCall::Kind::RowNumber && call.kind != plan::WindowCall::Kind::Rank &&
          call.kind != plan::WindowCall::Kind::DenseRank) {
        continue;
      }
      const plan::ColumnId id = rel.columns[window.input->columns.size() + i];
      passage.values[id] = reference_to(statement_, id);
      Numbering& numbering = numberings_[{passage.scan, id}] = {&call, call.order_by, passage.conditions};
      for (plan::SortKey& key : numbering.order) key.value = passage.over_scan(key.value);
    }
  }

  void add_filter(const ExprPtr& filter, Passage& passage) const {
    for (const ExprPtr& condition : plan::conjuncts(filter)) {
      const ExprPtr own = passage.over_scan(condition);
      const std::vector<plan::ColumnId> read = own ? plan::columns_read(*own) : std::vector<plan::ColumnId>();
      const auto numbering = read.size() == 1 ? numberings_.find({passage.scan, read[0]}) : numberings_.end();
      if (numbering != numberings_.end() && !passage.deduplication) {
        passage.deduplication = numbering->second.call;
        passage.order = numbering->second.order;
        passage.conditions_before = numbering->second.before;
      } else if (own && !contains<plan::Subquery>(*own) && !may_be_volatile(*own)) {
        passage.conditions.push_back(own);
      } else {
        passage.partial = true;
      }
    }
  }

  Passages through_join(const plan::Join& join) {
    using Kind = plan::Join::Kind;
    Passages found = follow(*join.first);
    for (const plan::Join::Step& step : join.steps) {
      const bool drops = step.kind == Kind::Semi || step.kind == Kind::Anti;
      const Passages right = drops ? Passages() : follow(*step.right);
      for (Passage& passage : found) passage.partial = passage.partial || drops || !right.empty();
      const bool joins_itself = !found.empty();
      for (const Passage& passage : right)
        found.emplace_back(passage).partial |= joins_itself || step.kind == Kind::Left;
      for (const ExprPtr& condition : plan::conjuncts(step.kind == Kind::Inner ? step.condition : nullptr)) {
        for (Passage& passage : found) {
          if (const ExprPtr own = passage.over_scan(condition)) passage.conditions.push_back(own);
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

ExprPtr Passage::over_scan(const ExprPtr& expr) const {
  return substitute(expr, [&](const ExprPtr& reference) {
    const auto found = values.find(reference->as<plan::ColumnRef>()->id);
    return found == values.end() ? nullptr : found->second;
  });
}

Passages passages(const plan::Statement& statement, const std::function<bool(const catalog::Table&)>& wanted) {
  return Follower(statement, wanted).follow(*statement.as<plan::Merge>()->source);
}

}  // namespace mergelint::analysis
