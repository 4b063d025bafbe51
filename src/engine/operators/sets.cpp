// Operators that compare whole rows: DISTINCT, set operations and recursive CTEs.

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "dialect/execution.hpp"
#include "engine/hash_index.hpp"
#include "engine/planner.hpp"
#include "text/error.hpp"
#include "text/ranges.hpp"

namespace mergelint::engine {
namespace {

/// Gives each distinct combination of some columns' values a number.
class Seen {
 public:
  explicit Seen(const Columns& columns) : columns_(columns), key_(columns.size()) {}

  void reset() { rows_.reset(key_.size()); }

  RowSet::Added add(Context& context) {
    for (size_t i = 0; i < key_.size(); ++i)
      key_[i] = context.key_of(context[columns_[i]], context.type_of(columns_[i]));
    return rows_.add(key_);
  }

 private:
  const Columns& columns_;
  std::vector<Value> key_;
  RowSet rows_;
};

/// One input of a set operation, whose columns are copied into the operation's own.
Operator make_branch(Planner& planner, const plan::Rel& rel, const Columns& into) {
  const std::vector<size_t> positions = planner.needed_positions(into);
  for (const size_t i : positions) planner.need(rel.columns[i]);
  return [&rel, &into, positions, input = planner.build(rel)](Context& context, Sink sink) {
    return input(context, [&] {
      spend(2 + positions.size());
      for (const size_t i : positions) context[into[i]] = context[rel.columns[i]];
      return sink();
    });
  };
}

Operator make_distinct(const Columns& columns, Operator rows) {
  return [seen = Seen(columns), input = std::move(rows)](Context& context, Sink sink) mutable {
    seen.reset();
    return input(context, [&] { return !seen.add(context).is_new || sink(); });
  };
}

/// INTERSECT and EXCEPT: counts each row in the other inputs, and lets those counts filter the first.
Operator make_counted_filter(const plan::Rel& rel, const plan::SetOperation& node, std::vector<Operator> inputs) {
  struct Count {
    size_t total = 0;
    size_t in_branch = 0;
  };
  return [&node, branches = std::move(inputs), seen = Seen(rel.columns), counts = Counted<Count>()](Context& context,
                                                                                                    Sink sink) mutable {
    const bool intersects = node.op == plan::SetOperation::Op::Intersect;
    const auto count_of_row = [&]() -> Count& {
      const RowSet::Added row = seen.add(context);
      return row.is_new ? counts.emplace_back() : counts[row.index];
    };
    seen.reset();
    counts.clear();
    for (size_t i = 1; i < branches.size(); ++i) {
      branches[i](context, [&] {
        ++count_of_row().in_branch;
        return true;
      });
      spend(counts.size());
      for (Count& count : counts) {
        const size_t in_branch = std::exchange(count.in_branch, 0);
        count.total = intersects && i > 1 ? std::min(count.total, in_branch) : count.total + in_branch;
      }
    }
    return branches[0](context, [&] {
      Count& count = count_of_row();
      const size_t earlier = count.in_branch++;
      const bool kept = (node.all || earlier == 0) && intersects == (earlier < count.total);
      return !kept || sink();
    });
  };
}

}  // namespace

Operator make_operator(Planner& planner, const plan::Rel& rel, const plan::Distinct& node) {
  planner.need(rel.columns);
  return make_distinct(rel.columns, planner.build(*node.input));
}

Operator make_operator(Planner& planner, const plan::Rel& rel, const plan::SetOperation& node) {
  const bool is_union = node.op == plan::SetOperation::Op::Union;
  if (!is_union || !node.all) planner.need(rel.columns);
  std::vector<Operator> branches =
      transformed(node.inputs, [&](const plan::RelPtr& input) { return make_branch(planner, *input, rel.columns); });
  if (!is_union) return make_counted_filter(rel, node, std::move(branches));
  Operator all = [inputs = std::move(branches)](Context& context, Sink sink) {
    return std::ranges::all_of(inputs, [&](const Operator& input) { return input(context, sink); });
  };
  return node.all ? std::move(all) : make_distinct(rel.columns, std::move(all));
}

Operator make_operator(Planner& planner, const plan::Rel& rel, const plan::Recursion& node) {
  planner.need(rel.columns);
  const size_t tally = planner.tally_for(rel.span);
  const std::shared_ptr<Rows> previous = planner.recursion_rows(node.id);
  Operator step = make_branch(planner, *node.step, rel.columns);
  return [&rel, &node, tally, previous, step = std::move(step),
          anchor = make_branch(planner, *node.anchor, rel.columns), seen = Seen(rel.columns),
          next = Rows()](Context& context, Sink sink) mutable {
    seen.reset();
    next.reset(rel.columns.size());
    const auto keep = [&] {
      if (!node.all && !seen.add(context).is_new) return true;
      context.count_row(tally);
      context.save(rel.columns, next.add());
      return sink();
    };
    if (!anchor(context, keep)) return false;
    const int most_rounds = execution(context.dialect()).recursion_rounds;
    for (int64_t round = 0; !next.empty(); ++round) {
      if (most_rounds > 0 && round > most_rounds) {
        throw SqlError(ErrorCode::Limit, fmt::format("the recursion goes on past {} rounds", most_rounds), rel.span);
      }
      std::swap(*previous, next);
      next.reset(rel.columns.size());
      take_steps(2);
      context.next_round();
      if (!step(context, keep)) return false;
    }
    return true;
  };
}

Operator make_operator(Planner& planner, const plan::Rel& rel, const plan::Previous& node) {
  return [&rel, rows = planner.recursion_rows(node.id)](Context& context, Sink sink) {
    for (size_t row = 0; row < rows->size(); ++row) {
      take_steps();
      context.load(rel.columns, (*rows)[row]);
      if (!sink()) return false;
    }
    return true;
  };
}

}  // namespace mergelint::engine
