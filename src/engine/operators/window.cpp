#include <algorithm>

#include "engine/operators/window_call.hpp"
#include "engine/planner.hpp"
#include "plan/walk.hpp"

namespace mergelint::engine {
namespace {

bool same_keys(const std::vector<plan::SortKey>& a, const std::vector<plan::SortKey>& b) {
  return std::ranges::equal(a, b, [](const plan::SortKey& x, const plan::SortKey& y) {
    return x.descending == y.descending && x.nulls_first == y.nulls_first && plan::same_expr(*x.value, *y.value);
  });
}

/// One PARTITION BY and ORDER BY, sorted once for all the calls that share it, so that they break ties alike.
class WindowSort {
 public:
  explicit WindowSort(const plan::WindowCall& call) : partition_keys_(call.partition_by.size()) {
    for (const plan::ExprPtr& key : call.partition_by) keys_.push_back({key});
    keys_.insert(keys_.end(), call.order_by.begin(), call.order_by.end());
  }

  bool same_as(const WindowSort& other) const {
    return partition_keys_ == other.partition_keys_ && same_keys(keys_, other.keys_);
  }

  void add_call(Planner& planner, const plan::WindowCall& call, plan::ColumnId column) {
    planner.need(keys_);
    planner.need(call.call);
    columns_.push_back(column);
    functions_.emplace_back(call, planner.statement().columns[column].type);
    if (!functions_.back().depends_on_ties()) return;
    const bool numbers_rows = call.kind == plan::WindowCall::Kind::RowNumber;
    places_ = std::max(places_, numbers_rows ? planner.cap_of(column) : SIZE_MAX);
  }

  void reset() {
    values_.reset(keys_.size());
    for (WindowFunction& function : functions_) function.reset();
  }

  void add_row(Context& context) {
    evaluate_keys(context, keys_, values_.add());
    for (WindowFunction& function : functions_) function.add_row(context);
  }

  void compute(Context& context, const Rows& rows) {
    sort_all_rows(order_, keys_, values_);
    for_each_tie(order_, std::span(keys_).first(partition_keys_), values_, [&](size_t first, size_t count) {
      compute_partition(context, rows, std::span(order_).subspan(first, count));
    });
  }

  const Order& order() const { return order_; }

  void load(Context& context, size_t row) const {
    for (size_t i = 0; i < columns_.size(); ++i) context[columns_[i]] = functions_[i].result(row);
  }

 private:
  void compute_partition(Context& context, const Rows& rows, std::span<uint32_t> members) {
    peers_.clear();
    for_each_tie(members, keys_, values_, [&](size_t first, size_t count) {
      peers_.resize(first + count, {static_cast<uint32_t>(first), static_cast<uint32_t>(first + count)});
      if (first < places_) break_tie(context.chooser(), members.subspan(first, count), rows, places_ - first);
    });
    for (WindowFunction& function : functions_) function.compute(context, {members, peers_, values_});
  }

  /// PARTITION BY, then ORDER BY.
  std::vector<plan::SortKey> keys_;
  size_t partition_keys_;
  Columns columns_;
  std::vector<WindowFunction> functions_;
  /// The order of ties matters only among this many leading rows of a partition.
  size_t places_ = 0;

  Rows values_;
  Order order_;
  Counted<WindowPartition::Peers> peers_;
};

class Window {
 public:
  Window(Planner& planner, const plan::Rel& rel, const plan::Window& node) {
    for (size_t i = 0; i < node.calls.size(); ++i) {
      const plan::ColumnId column = rel.columns[node.input->columns.size() + i];
      if (planner.is_needed(column)) sort_for(node.calls[i]).add_call(planner, node.calls[i], column);
    }
    columns_ = planner.needed_of(node.input->columns);
    input_ = planner.build(*node.input);
  }

  bool operator()(Context& context, Sink sink) {
    if (sorts_.empty()) return input_(context, sink);
    rows_.reset(columns_.size());
    for (WindowSort& sort : sorts_) sort.reset();
    drain(context, input_, [&] {
      context.save(columns_, rows_.add());
      for (WindowSort& sort : sorts_) sort.add_row(context);
    });
    for (WindowSort& sort : sorts_) sort.compute(context, rows_);
    for (const uint32_t row : sorts_[0].order()) {
      take_steps();
      context.load(columns_, rows_[row]);
      for (const WindowSort& sort : sorts_) sort.load(context, row);
      if (!sink()) return false;
    }
    return true;
  }

 private:
  WindowSort& sort_for(const plan::WindowCall& call) {
    WindowSort wanted(call);
    const auto found = std::ranges::find_if(sorts_, [&](const WindowSort& a) { return a.same_as(wanted); });
    return found != sorts_.end() ? *found : sorts_.emplace_back(std::move(wanted));
  }

  std::vector<WindowSort> sorts_;
  Columns columns_;
  Operator input_;
  Rows rows_;
};

}  // namespace

Operator make_operator(Planner& planner, const plan::Rel& rel, const plan::Window& node) {
  return Window(planner, rel, node);
}

}  // namespace mergelint::engine
