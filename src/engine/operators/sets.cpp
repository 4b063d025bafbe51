// Operators that compare whole rows: DISTINCT, set operations and recursive CTEs.

#include <fmt/format.h>

#include <algorithm>

#include "dialect/execution.hpp"
#include "engine/hash_index.hpp"
#include "engine/planner.hpp"
#include "text/error.hpp"

namespace mergelint::engine {
namespace {

/// Gives each distinct combination of some columns' values a number.
class Seen {
 public:
  explicit Seen(const Columns& columns) : columns_(columns), key_(columns.size()) {}

  void reset() { rows_.reset(key_.size()); }

  RowSet::Added add(Context& context) {
    context.save_keys(columns_, key_);
    return rows_.add(key_);
  }

 private:
  const Columns& columns_;
  std::vector<Value> key_;
  RowSet rows_;
};

/// One input of a set operation, whose columns are copied into the operation's own.
class Branch {
 public:
  Branch(Planner& planner, const plan::Rel& input, const Columns& into)
      : from_(input.columns), into_(into), positions_(planner.needed_positions(into)) {
    for (const size_t i : positions_) planner.need(from_[i]);
    input_ = planner.build(input);
  }

  bool run(Context& context, Sink sink) {
    return input_->run(context, [&] {
      spend(2 + positions_.size());
      for (const size_t i : positions_) context[into_[i]] = context[from_[i]];
      return sink();
    });
  }

 private:
  const Columns& from_;
  const Columns& into_;
  std::vector<size_t> positions_;
  OperatorPtr input_;
};

class Distinct final : public Operator {
 public:
  Distinct(const Columns& columns, OperatorPtr input) : seen_(columns), input_(std::move(input)) {}

  bool run(Context& context, Sink sink) override {
    seen_.reset();
    return input_->run(context, [&] { return !seen_.add(context).is_new || sink(); });
  }

 private:
  Seen seen_;
  OperatorPtr input_;
};

std::vector<Branch> branches_of(Planner& planner, const plan::Rel& rel, const plan::SetOperation& node) {
  std::vector<Branch> branches;
  branches.reserve(node.inputs.size());
  for (const plan::RelPtr& input : node.inputs) branches.emplace_back(planner, *input, rel.columns);
  return branches;
}

class UnionAll final : public Operator {
 public:
  explicit UnionAll(std::vector<Branch> branches) : branches_(std::move(branches)) {}

  bool run(Context& context, Sink sink) override {
    return std::ranges::all_of(branches_, [&](Branch& branch) { return branch.run(context, sink); });
  }

 private:
  std::vector<Branch> branches_;
};

/// INTERSECT and EXCEPT: counts each row in the other inputs, and lets those counts filter the first.
class CountedFilter final : public Operator {
 public:
  CountedFilter(const plan::Rel& rel, const plan::SetOperation& node, std::vector<Branch> branches)
      : intersects_(node.op == plan::SetOperation::Op::Intersect),
        all_(node.all),
        branches_(std::move(branches)),
        seen_(rel.columns) {}

  bool run(Context& context, Sink sink) override {
    seen_.reset();
    counts_.clear();
    for (size_t i = 1; i < branches_.size(); ++i) {
      branches_[i].run(context, [&] {
        ++count_of(context).in_branch;
        return true;
      });
      spend(counts_.size());
      for (Count& count : counts_) {
        const size_t in_branch = std::exchange(count.in_branch, 0);
        count.total = intersects_ && i > 1 ? std::min(count.total, in_branch) : count.total + in_branch;
      }
    }
    return branches_[0].run(context, [&] {
      Count& count = count_of(context);
      const size_t earlier = count.in_branch++;
      const bool kept = (all_ || earlier == 0) && intersects_ == (earlier < count.total);
      return !kept || sink();
    });
  }

 private:
  struct Count {
    size_t total = 0;
    size_t in_branch = 0;
  };

  Count& count_of(Context& context) {
    const RowSet::Added row = seen_.add(context);
    if (row.is_new) counts_.emplace_back();
    return counts_[row.index];
  }

  bool intersects_;
  bool all_;
  std::vector<Branch> branches_;
  Seen seen_;
  Counted<Count> counts_;
};

class Recursion final : public Operator {
 public:
  Recursion(Planner& planner, const plan::Rel& rel, const plan::Recursion& node)
      : rel_(rel),
        tally_(planner.tally_for(rel.span)),
        all_(node.all),
        previous_(planner.recursion_rows(node.id)),
        step_(planner, *node.step, rel.columns),
        anchor_(planner, *node.anchor, rel.columns),
        seen_(rel.columns) {}

  bool run(Context& context, Sink sink) override {
    seen_.reset();
    next_.reset(rel_.columns.size());
    const auto keep = [&] {
      if (!all_ && !seen_.add(context).is_new) return true;
      context.count_row(tally_);
      context.save(rel_.columns, next_.add());
      return sink();
    };
    if (!anchor_.run(context, keep)) return false;
    const int most_rounds = execution(context.dialect()).recursion_rounds;
    for (int64_t round = 0; !next_.empty(); ++round) {
      if (most_rounds > 0 && round > most_rounds) {
        throw SqlError(ErrorCode::Limit, fmt::format("the recursion goes on past {} rounds", most_rounds), rel_.span);
      }
      std::swap(*previous_, next_);
      next_.reset(rel_.columns.size());
      take_steps(2);
      context.next_round();
      if (!step_.run(context, keep)) return false;
    }
    return true;
  }

 private:
  const plan::Rel& rel_;
  size_t tally_;
  bool all_;
  std::shared_ptr<Rows> previous_;
  Branch step_;
  Branch anchor_;
  Seen seen_;
  Rows next_;
};

class Previous final : public Operator {
 public:
  Previous(const Columns& columns, std::shared_ptr<Rows> rows) : columns_(columns), rows_(std::move(rows)) {}

  bool run(Context& context, Sink sink) override { return replay(context, columns_, *rows_, sink); }

 private:
  const Columns& columns_;
  std::shared_ptr<Rows> rows_;
};

}  // namespace

OperatorPtr make_operator(Planner& planner, const plan::Rel& rel, const plan::Distinct& node) {
  planner.need(rel.columns);
  return std::make_unique<Distinct>(rel.columns, planner.build(*node.input));
}

OperatorPtr make_operator(Planner& planner, const plan::Rel& rel, const plan::SetOperation& node) {
  const bool is_union = node.op == plan::SetOperation::Op::Union;
  if (!is_union || !node.all) planner.need(rel.columns);
  if (!is_union) return std::make_unique<CountedFilter>(rel, node, branches_of(planner, rel, node));
  OperatorPtr all = std::make_unique<UnionAll>(branches_of(planner, rel, node));
  if (node.all) return all;
  return std::make_unique<Distinct>(rel.columns, std::move(all));
}

OperatorPtr make_operator(Planner& planner, const plan::Rel& rel, const plan::Recursion& node) {
  planner.need(rel.columns);
  return std::make_unique<Recursion>(planner, rel, node);
}

OperatorPtr make_operator(Planner& planner, const plan::Rel& rel, const plan::Previous& node) {
  return std::make_unique<Previous>(rel.columns, planner.recursion_rows(node.id));
}

}  // namespace mergelint::engine
